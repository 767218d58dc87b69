import functools
import shutil

import pytest
from hypothesis import settings

import freefall_lib as ff
from scripts.notebooks import NOTEBOOKS, RAIZ
from scripts.recorrido import como_en_la_notebook, recorrer

settings.register_profile("curso", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("curso")


@pytest.fixture
def datos():
    return ff.datos_de_ejemplo()


@pytest.fixture
def modelo(datos):
    return ff.caida_libre(datos, g=(5, 15), sigma_t=0.02)


def copiar_el_curso(destino):
    sobrantes = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info")
    return shutil.copytree(RAIZ, destino / "curso", ignore=sobrantes)


@pytest.fixture
def copia(tmp_path):
    """Una copia del proyecto, para las órdenes que lo modifican."""
    return copiar_el_curso(tmp_path)


@pytest.fixture(scope="session")
def ejecutada():
    """`ejecutada("04")` da las variables de esa notebook, que se ejecuta una sola vez."""

    @functools.cache
    def ejecutar(numero):
        (ruta,) = [ruta for ruta in NOTEBOOKS if ruta.name.startswith(numero)]
        espacio = {}
        with como_en_la_notebook():
            espacio["exploradores"] = recorrer(ruta, espacio)
        return espacio

    return ejecutar

import functools
import shutil
from contextlib import ExitStack
from unittest import mock

import pytest
from hypothesis import settings

import freefall_lib as ff
from scripts.notebooks import RAIZ
from tests.lecciones.numeros import Notebook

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
def notebook_ejecutada():
    """`notebook_ejecutada("04")` da esa `Notebook`, que se ejecuta una sola vez."""
    return functools.cache(Notebook)


@pytest.fixture(scope="session")
def ejecutada(notebook_ejecutada):
    """`ejecutada("04")` da las variables de esa notebook."""
    return lambda numero: notebook_ejecutada(numero).espacio


@pytest.fixture
def para_cambiar(notebook_ejecutada):
    """Como `notebook_ejecutada`, pero al terminar la prueba le repone sus variables."""
    with ExitStack() as al_terminar:

        def prestar(numero):
            notebook = notebook_ejecutada(numero)
            al_terminar.enter_context(mock.patch.dict(notebook.espacio))
            notebook.volver_a(len(notebook.celdas))  # La prueba trabaja sobre copias.
            return notebook

        yield prestar

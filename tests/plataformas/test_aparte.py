""".ci/aparte, en un proyecto mínimo: solo deja de correr lo que no puede dar otra cosa."""

import os
import shutil
import subprocess

import pytest

from scripts.notebooks import RAIZ

PRUEBA = "from freefall_lib import G\ndef test_g():\n    assert G == 9.8\n"
VACIOS = "conftest.py pyproject.toml scripts/a.py notebooks/01.ipynb tests/conftest.py"
VACIOS += " tests/referencias.py tests/nbval.cfg tests/lecciones/numeros.py"


@pytest.fixture
def escribir(tmp_path):
    def escribir(nombre, texto=""):
        (tmp_path / nombre).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / nombre).write_text(texto)

    for nombre in VACIOS.split():
        escribir(nombre)
    escribir("freefall_lib/__init__.py", "G = 9.8")
    escribir("tests/motor/test_g.py", PRUEBA)
    return escribir


@pytest.fixture
def correr(tmp_path):
    (tmp_path / ".ci").mkdir()
    programa = shutil.copy(RAIZ / ".ci/aparte", tmp_path / ".ci")
    (tmp_path / ".venv").symlink_to(RAIZ / ".venv")

    def correr(**variables):
        variables |= {"XDG_CACHE_HOME": str(tmp_path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        orden = [programa, "tests/motor"]
        salida = subprocess.run(orden, env=os.environ | variables, capture_output=True, text=True)
        if salida.returncode:
            return "falla"
        return "pasa" if "passed" in salida.stdout else "no corre"

    return correr


def test_vuelve_a_correr_si_cambia_algo_que_las_pruebas_ven(escribir, correr):
    assert correr() == "pasa"
    escribir("notebooks/01.ipynb", "Otra lección.")
    assert correr() == "no corre"
    escribir("freefall_lib/datos/nuevos.csv")
    assert correr() == "pasa"
    escribir("freefall_lib/__init__.py", "G = 10")
    assert correr() == "falla"
    assert correr() == "falla"  # Una falla no deja constancia.


LEE_UNA = "def test_leer():\n    open('notebooks/01.ipynb')\n"
RECORRE_TODAS = """import glob, pytest
@pytest.mark.parametrize("ruta", glob.glob("notebooks/*"))
def test_leer(ruta):
    open(ruta)
"""


@pytest.mark.parametrize("prueba", [LEE_UNA, RECORRE_TODAS], ids=["una", "todas"])
def test_una_prueba_que_lee_lecciones_falla_aunque_se_pidan_solo_otras(escribir, correr, prueba):
    escribir("tests/motor/test_leccion.py", prueba)
    assert correr(PYTEST_ADDOPTS="-k test_g") == "falla"

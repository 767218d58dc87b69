"""Chromium contra el JupyterLab de `python curso.py`."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.notebooks import NOTEBOOKS, RAIZ
from scripts.rendimiento.web import SIN_RED, jupyterlab

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def carpeta(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="session")
def direccion(carpeta):
    with jupyterlab(carpeta) as url:
        yield url


@pytest.fixture(scope="session")
def navegador():
    """Si está, usa la variante de Chromium sin ventanas, que gasta menos procesador."""
    programa = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=programa, args=SIN_RED)


@pytest.fixture
def pagina(navegador):
    with navegador.new_context(viewport={"width": 1250, "height": 2000}) as contexto:
        yield contexto.new_page()


@pytest.fixture
def ejecutar_todo(pagina, direccion):
    """Abre una notebook de la carpeta del curso, dado su nombre, y la ejecuta entera."""

    def ejecutar(nombre):
        pagina.goto(direccion.replace(NOTEBOOKS[0].name, nombre) + "&reset")
        panel = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        pagina.wait_for_function(f"{panel}?.session?.kernel?.status === 'idle'", timeout=90_000)
        pagina.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")

    return ejecutar


@pytest.fixture
def ejecutar_celdas(ejecutar_todo, carpeta, tmp_path):
    """Arma una notebook con esas celdas de código, tras importar `ff`, y la ejecuta entera."""

    def ejecutar(*celdas):
        importar = f"import sys; sys.path.insert(0, {str(RAIZ)!r}); import freefall_lib as ff"
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(celda) for celda in (importar, *celdas)],
            metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        )
        nbformat.write(notebook, carpeta / "notebooks" / f"{tmp_path.name}.ipynb")
        ejecutar_todo(f"{tmp_path.name}.ipynb")

    return ejecutar

"""Chromium contra el JupyterLab de `python curso.py`."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.notebooks import RAIZ
from scripts.rendimiento.web import SIN_RED, jupyterlab

expect.set_options(timeout=30_000)

KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
CERRAR_TODO = """async () => {
    for (const panel of [...jupyterapp.shell.widgets("main")]) panel.dispose();
    await jupyterapp.serviceManager.sessions.shutdownAll();
}"""


def esperar_al_kernel(pagina):
    pagina.wait_for_function(f"{KERNEL}?.status === 'idle'", timeout=90_000)


def ordenar(pagina, orden, **argumentos):
    """Ejecuta un comando de JupyterLab."""
    ejecutar = "pedido => jupyterapp.commands.execute(...pedido).then(() => 0)"
    pagina.evaluate(ejecutar, [orden, argumentos])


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


@pytest.fixture(scope="session")
def pestana(navegador, direccion):
    """JupyterLab se carga una sola vez, porque eso tarda varios segundos."""
    pestana = navegador.new_page()
    pestana.goto(direccion)
    esperar_al_kernel(pestana)  # El de la notebook 1, que la dirección abre sola.
    return pestana


@pytest.fixture
def pagina(pestana):
    """JupyterLab, sin notebooks ni kernels de otra prueba."""
    pestana.evaluate(CERRAR_TODO)
    pestana.set_viewport_size({"width": 1250, "height": 2000})
    return pestana


@pytest.fixture
def ejecutar_todo(pagina):
    """Abre una notebook de la carpeta del curso, dado su nombre, y la ejecuta entera."""

    def ejecutar(nombre):
        ordenar(pagina, "docmanager:open", path=f"notebooks/{nombre}")
        esperar_al_kernel(pagina)
        ordenar(pagina, "notebook:run-all-cells")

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

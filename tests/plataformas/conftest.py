"""Chromium contra el JupyterLab de `python curso.py`."""

import json
import re
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.notebooks import NOTEBOOKS, RAIZ

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def carpeta(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="session")
def direccion(carpeta):
    shutil.copytree(RAIZ / "notebooks", carpeta / "notebooks")  # JupyterLab guarda solo.
    ajustes = carpeta / "ajustes/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    ajustes.parent.mkdir(parents=True)
    ajustes.write_text(json.dumps({"windowingMode": "none"}))  # Todas las celdas en la página.
    opciones = [
        "--no-browser",
        f"--ServerApp.root_dir={carpeta}",
        f"--LabApp.user_settings_dir={carpeta / 'ajustes'}",
        f"--LabApp.workspaces_dir={carpeta / 'espacios'}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    registro = carpeta / "registro.txt"
    with registro.open("w") as salida:
        servidor = subprocess.Popen([sys.executable, RAIZ / "curso.py", *opciones], stderr=salida)
    try:
        for _ in range(120):
            if url := re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w{48}", registro.read_text()):
                break
            time.sleep(0.5)
        yield url[0]
    finally:
        servidor.terminate()
        servidor.wait(30)


@pytest.fixture
def pagina():
    sin_red = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        navegador = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=sin_red
        )
        yield navegador.new_page(viewport={"width": 1250, "height": 2000})
        navegador.close()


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

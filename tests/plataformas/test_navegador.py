"""Chromium contra el JupyterLab de `python curso.py`. Con CAPTURAS=carpeta guarda imágenes."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.notebooks import NOTEBOOKS, RAIZ, leer, tiene

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def direccion(tmp_path_factory):
    carpeta = tmp_path_factory.mktemp("lab")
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


def ejecutar_todo(pagina, direccion, ruta):
    pagina.goto(direccion.replace(NOTEBOOKS[0].name, ruta.name) + "&reset")
    panel = "window.jupyterapp?.shell.currentWidget?.sessionContext"
    pagina.wait_for_function(f"{panel}?.session?.kernel?.status === 'idle'", timeout=90_000)
    pagina.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")


def test_sin_la_clave_no_se_entra(direccion):
    assert NOTEBOOKS[0].name in direccion
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(direccion.split("/lab")[0] + "/api/contents")


@pytest.mark.parametrize("ruta", NOTEBOOKS, ids=lambda ruta: ruta.stem)
def test_deslizadores_formulas_y_soluciones(pagina, direccion, ruta):
    ejecutar_todo(pagina, direccion, ruta)
    celdas = leer(ruta)["cells"]
    exploradores = pagina.locator(".widget-vbox:has(.widget-slider)")
    expect(exploradores).to_have_count(json.dumps(celdas).count("ff.explorar("))
    for explorador in exploradores.all():
        imagen, texto = explorador.locator("img"), explorador.locator("pre")
        for control in explorador.locator(".noUi-handle").all():
            for tecla in "Home", "End":
                if control.get_attribute("aria-valuenow") == control.get_attribute(
                    "aria-valuemax" if tecla == "End" else "aria-valuemin"
                ):
                    continue
                figura, cifras = imagen.get_attribute("src"), texto.inner_text()
                control.press(tecla)
                expect(imagen).not_to_have_attribute("src", figura)
                expect(imagen).to_have_count(1)
                if ruta in NOTEBOOKS[2:]:  # En las primeras, una combinación puede dar lo mismo.
                    expect(texto).not_to_have_text(cifras)
                if carpeta := os.environ.get("CAPTURAS"):
                    explorador.screenshot(path=f"{carpeta}/{ruta.stem[:2]}_{time.time():.2f}.png")

    plegadas = pagina.locator(".jp-MarkdownOutput details")
    assert plegadas.count() >= sum(tiene(celda, "solucion") for celda in celdas)
    expect(pagina.locator("details[open]")).to_have_count(0)
    solucion = plegadas.filter(has=pagina.locator("pre")).first
    solucion.locator("summary").click()
    expect(solucion.locator("pre")).to_be_visible()
    expect(pagina.locator("details mjx-container").first).to_be_attached()
    expect(pagina.locator(".jp-MarkdownOutput", has_text="$")).to_have_count(0)
    expect(pagina.locator("mjx-merror, [data-mime-type$='error']")).to_have_count(0)
    for mensaje in pagina.locator("[data-mime-type$='stderr']").all_inner_texts():
        assert all("Aviso: " in linea for linea in mensaje.strip().splitlines()), mensaje

    if carpeta := os.environ.get("CAPTURAS"):
        pagina.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        pagina.set_viewport_size({"width": 1250, "height": 16_000})
        pagina.locator(".jp-WindowedPanel-viewport").screenshot(path=f"{carpeta}/{ruta.stem}.png")


def test_subir_una_tabla(pagina, direccion):
    ejecutar_todo(pagina, direccion, NOTEBOOKS[5])
    caja = pagina.locator(".widget-vbox:has(.widget-upload)")
    for nombre, contenido, esperado, figuras in [
        (
            "<b>año.csv",
            "h (cm);t (ms)\n40;288\n85;414\n130;517\n175;596\n200;640",
            "Modelo ideal",
            1,
        ),
        ("$x$.csv", "<i>uno,$a$ y $b$\n1,2", "«<i>uno», «$a$ y $b$»", 0),
    ]:
        with pagina.expect_file_chooser() as dialogo:
            caja.locator("button").click()
        dialogo.value.set_files(
            {"name": nombre, "mimeType": "text/csv", "buffer": contenido.encode()}
        )
        expect(caja).to_contain_text(f"Archivo: {nombre}")
        expect(caja).to_contain_text(esperado)
        expect(caja.locator("img")).to_have_count(figuras)
        expect(caja.locator("pre *")).to_have_count(0)

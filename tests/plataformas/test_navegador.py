"""Chromium contra el JupyterLab de `python curso.py`. Con CAPTURAS=carpeta guarda imágenes."""

import json
import os
import time
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from scripts.notebooks import NOTEBOOKS, leer, tiene


def test_sin_la_clave_no_se_entra(direccion):
    assert NOTEBOOKS[0].name in direccion
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(direccion.split("/lab")[0] + "/api/contents")


@pytest.mark.parametrize("ruta", NOTEBOOKS, ids=lambda ruta: ruta.stem)
def test_deslizadores_formulas_y_soluciones(pagina, ejecutar_todo, ruta):
    ejecutar_todo(ruta.name)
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

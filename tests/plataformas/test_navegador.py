"""El aula en un navegador. Con CAPTURAS=carpeta recorre todo el curso y guarda imágenes."""

import json
import os
import time
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from scripts.notebooks import NOTEBOOKS, leer, tiene
from tests.plataformas.conftest import ordenar


def test_sin_la_clave_no_se_entra(direccion):
    assert NOTEBOOKS[0].name in direccion
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(direccion.split("/lab")[0] + "/api/contents")


def test_una_respuesta_se_escribe_como_dice_la_notebook_1(pagina):
    ordenar(pagina, "docmanager:open", path=f"notebooks/{NOTEBOOKS[0].name}")
    celdas = pagina.locator(".jp-Cell")
    cuantas = len(leer(NOTEBOOKS[0])["cells"])
    respuesta = pagina.locator(".jp-MarkdownCell", has_text="Respuesta:").first
    respuesta.locator("em").click(timeout=120_000)
    pagina.keyboard.press("Enter")
    expect(respuesta.locator(".cm-focused")).to_be_visible()
    pagina.keyboard.type("adda ")  # Sin el cursor, «a» agrega una celda y «dd» la borra.
    pagina.keyboard.press("Shift+Enter")
    expect(respuesta.locator(".jp-MarkdownOutput")).to_contain_text("adda")
    expect(celdas).to_have_count(cuantas)

    pagina.keyboard.type("dd")
    expect(celdas).to_have_count(cuantas - 1)
    pagina.keyboard.press("Escape")
    pagina.keyboard.press("z")
    expect(celdas).to_have_count(cuantas)


RECORRIDAS = NOTEBOOKS if "CAPTURAS" in os.environ else NOTEBOOKS[2:4]
# Anota cada texto que muestra un explorador, para saber qué cuadros llegaron a la página.
ANOTAR = """explorador => {
    window.vistos = []
    new MutationObserver(() => {
        const texto = explorador.querySelector("pre").innerText
        if (texto !== vistos.at(-1)) vistos.push(texto)
    }).observe(explorador.lastElementChild, {childList: true, subtree: true})
}"""


def ver_la_animacion(pagina, explorador):
    """Desde el primer valor, tiene que mostrar todos los demás y parar en el último."""
    control = explorador.locator(".noUi-handle")
    restantes = control.get_attribute("aria-valuemax")
    explorador.evaluate(ANOTAR)
    explorador.locator(".fa-play").click()
    expect(control).to_have_attribute("aria-valuenow", restantes, timeout=180_000)
    expect(explorador.locator(".fa-play")).to_be_visible()
    pagina.wait_for_function(f"vistos.length === {restantes}")
    assert not any("Sin resultado" in texto for texto in pagina.evaluate("vistos"))


@pytest.mark.parametrize("ruta", RECORRIDAS, ids=lambda ruta: ruta.stem)
def test_deslizadores_formulas_y_soluciones(pagina, ejecutar_todo, ruta):
    ejecutar_todo(ruta.name)
    celdas = leer(ruta)["cells"]
    exploradores = pagina.locator(".widget-vbox:has(.widget-slider)")
    expect(exploradores).to_have_count(json.dumps(celdas).count("ff.explorar("))
    if ruta in NOTEBOOKS[2:4]:  # La cadena que se vuelve histograma, y ABC entre los datos.
        ver_la_animacion(pagina, exploradores.first)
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


LENTO = """import time
def lento(ax, a):
    time.sleep(2)  # Cuatro tics del botón.
    return f"cuadro {a}."
ff.explorar(lento, a=ff.deslizador("a", range(50), animado=True))"""


def test_con_un_kernel_lento_no_se_acumulan_cuadros(pagina, ejecutar_celdas):
    pagina.set_viewport_size({"width": 800, "height": 900})
    ejecutar_celdas(LENTO)
    explorador = pagina.locator(".widget-vbox")
    assert explorador.locator(".noUi-base").bounding_box()["width"] > 100  # Queda lugar a la pista.
    expect(explorador.get_by_title("reproduce")).to_be_visible()
    explorador.evaluate(ANOTAR)
    explorador.locator(".fa-play").click()
    pagina.wait_for_function("vistos.length >= 3")
    explorador.locator(".fa-pause").click()
    al_pausar = pagina.evaluate("vistos.length")
    explorador.locator(".noUi-handle").press("End")  # Se atiende después de todo lo pendiente.
    expect(explorador).to_contain_text("cuadro 49.")
    *animados, _ = pagina.evaluate("vistos")
    assert animados == [f"cuadro {a + 1}." for a in range(len(animados))]
    assert len(animados) <= al_pausar + 1
    explorador.locator(".fa-stop").click()
    expect(explorador).to_contain_text("cuadro 0.")


DESLIZADOR = """h = [1, 2]
def ver(ax, a):
    ax.plot(h, [x / (2 - a) for x in h], label=r"$\\tau$")
    ax.set(xlabel="altura", ylabel="tiempo")
    return f"a = {a}, h = {h}"
ff.explorar(ver, a=ff.deslizador("a", [0, 1, 2]))"""
FIGURA = """for h in [0.5, 2.5]: pass
with ff.figura() as ax:
    ax.plot([0, 1])
    ax.set(xlabel="x", ylabel="y")"""
EJERCICIO = """def mi_rango(muestras, verdaderos):
    while True:
        muestras = muestras + verdaderos[0]
ff.verificar("rango", mi_rango)"""


def test_un_deslizador_no_se_desactualiza_ni_queda_mudo(pagina, ejecutar_celdas):
    ejecutar_celdas(DESLIZADOR, FIGURA, EJERCICIO)
    salidas = pagina.locator(".jp-OutputArea")
    expect(salidas.filter(has_text="no termina")).to_contain_text("En mi_rango, línea")
    figura = pagina.locator(".jp-RenderedImage img")
    assert figura.evaluate("imagen => imagen.naturalWidth / imagen.width") == 2

    explorador = pagina.locator(".widget-vbox")
    control, imagen = explorador.locator(".noUi-handle"), explorador.locator("img")
    control.press("ArrowRight")
    expect(explorador).to_contain_text("a = 1, h = [1, 2]")
    expect(explorador.get_by_role("img", name="tiempo en función de altura")).to_be_attached()
    control.press("End")
    expect(explorador).to_contain_text("ax.plot(h, [x / (2 - a)")
    expect(imagen).to_be_hidden()
    control.press("Home")
    expect(imagen).to_be_visible()

    ordenar(pagina, "docmanager:save")
    pagina.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    pagina.reload()
    expect(salidas.filter(has_text="ejecutar todas las celdas")).to_be_visible()
    expect(explorador).to_have_count(0)

"""Un explorador, con el dedo, con el teclado y con una red lenta."""

import io
import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from PIL import Image, ImageChops
from playwright.sync_api import expect

from scripts.recorrido import evaluar
from tests.plataformas.web.ayudas import a_la_vista
from tests.plataformas.web.clase import EXPLORADOR


def test_los_cuadros_son_los_de_la_notebook(abrir, clase, edicion):
    vivo, explorador = evaluar(EXPLORADOR, {}), abrir(clase, 1366).locator("#explorador-1")
    for vivo.controles["largo"].index in range(9):  # noqa: B020
        explorador.get_by_role("slider", name="L &lt; 4").fill(str(vivo.controles["largo"].index))
        figura, texto = a_la_vista(explorador)
        assert texto.split() == BeautifulSoup(vivo.texto.value, "html.parser").text.split()
        ambas = edicion() / "imagenes" / Path(figura).name, io.BytesIO(vivo.imagen.value)
        assert not ImageChops.difference(*(Image.open(i).convert("RGB") for i in ambas)).getbbox()


def test_en_un_telefono_los_paneles_se_apilan_sin_achicar_la_letra(abrir, clase):
    explorador = abrir(f"{clase}#explorador-1", 390).locator("#explorador-1")
    explorador.get_by_label("Valor siguiente").tap()
    assert a_la_vista(explorador)[1].split() == ["<b>3", "m"]
    ancho, alto = explorador.locator("img").evaluate("i => [i.naturalWidth, i.naturalHeight]")
    assert alto > ancho and explorador.locator("img").bounding_box()["height"] > 0.75 * alto / 2


@pytest.mark.parametrize("ancho", [390, 1366])
def test_el_foco_trae_el_explorador_entero_y_nada_lo_tapa(abrir, clase, ancho):
    pagina = abrir(clase, ancho)
    explorador = pagina.locator("#explorador-1")
    for lado in "end", "start":  # El deslizador queda en un borde de la pantalla.
        explorador.locator("input").evaluate(f"e => e.scrollIntoView({{block: '{lado}'}})")
        explorador.locator(".reiniciar").evaluate("e => e.focus({preventScroll: true})")
        pagina.keyboard.press("Shift+Tab")
        expect(explorador).to_be_in_viewport(ratio=0.99)
        expect(pagina.locator(".back-to-top")).to_be_hidden()
        assert explorador.locator("input").evaluate(
            "e => { const {x, y} = e.getBoundingClientRect();"
            "return document.elementFromPoint(x + 150, y + 5) === e }"
        )


@pytest.mark.parametrize("dx, dy, valor", [(0, -20, "1"), (-20, 0, "0")])
def test_el_dedo_mueve_el_deslizador_solo_si_va_de_costado(abrir, clase, dx, dy, valor):
    pagina = abrir(f"{clase}#explorador-1", 390, is_mobile=True)
    control, dedo = (
        pagina.locator("input[type=range]").first,
        pagina.context.new_cdp_session(pagina),
    )
    control.evaluate("c => c.scrollIntoView({block: 'center'})")
    caja = control.bounding_box()
    for n, tipo in enumerate(["touchStart", *["touchMove"] * 12, "touchEnd"]):
        punto = {"x": caja["x"] + 240 + n * dx, "y": caja["y"] + 18 + n * dy}
        puntos = [] if tipo == "touchEnd" else [punto]
        dedo.send("Input.dispatchTouchEvent", {"type": tipo, "touchPoints": puntos})
    expect(control).to_have_value(valor)
    expect(pagina.locator("#explorador-1 pre")).to_have_text(f"<b>{int(valor) + 1} m")
    assert dx or control.bounding_box()["y"] < caja["y"] - 100


@pytest.mark.parametrize("numero, valores", [(0, ["3", "0"]), (1, ["0", "1"])])
@pytest.mark.parametrize("borde", ["center", "end"])
def test_tres_toques_en_el_mismo_lugar_caen_en_el_mismo_boton(abrir, clase, numero, valores, borde):
    pagina = abrir(clase, 390)
    explorador = pagina.locator("#explorador-3")
    boton = explorador.get_by_label("Valor siguiente").nth(numero)
    boton.evaluate(f"b => b.scrollIntoView({{block: '{borde}'}})")
    caja = boton.bounding_box()
    for _ in range(3):
        pagina.touchscreen.tap(caja["x"] + caja["width"] / 2, caja["y"] + caja["height"] / 2)
        a_la_vista(explorador)
        assert boton.bounding_box() == pytest.approx(caja, abs=1)
    assert [control.input_value() for control in explorador.locator("input").all()] == valores
    if borde == "end":  # Como lo encuentra quien viene leyendo.
        expect(explorador.locator("img")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("y", [80, 620])
def test_reproducir_deja_la_figura_a_la_vista(abrir, clase, y):
    pagina = abrir(clase, 390)
    boton = pagina.locator(".reproducir")
    boton.evaluate(f"b => scrollBy(0, b.getBoundingClientRect().top - {y})")
    pagina.touchscreen.tap(boton.bounding_box()["x"] + 20, y + 10)
    expect(pagina.locator("#explorador-2 img")).to_be_in_viewport(ratio=1)
    expect(pagina.locator("#explorador-2 pre")).to_have_text("n = 4")


def cuadro(explorador, numero):
    """El nombre de su imagen."""
    return Path(json.loads(explorador.get_attribute("data-cuadros"))["cuadros"][numero]["src"]).name


def test_un_control_movido_antes_de_que_llegue_el_guion_cambia_figura_y_texto(abrir, clase):
    pagina = abrir("about:blank", 1366)
    explorador = pagina.locator("#explorador-1")
    retenidos = []
    pagina.route("**/explorador.js*", lambda pedido: retenidos.append(pedido))
    with pagina.expect_request("**/explorador.js*"):
        pagina.goto(clase, wait_until="commit")
    explorador.locator("input").press("End")
    retenidos[0].continue_()
    expect(explorador.locator("pre")).to_have_text("<b>9 m")
    assert a_la_vista(explorador)[0].endswith(cuadro(explorador, 8))


def test_en_una_red_lenta_el_ultimo_cuadro_no_espera_a_los_demas(abrir, clase):
    pagina = abrir(clase, 1366)
    explorador = pagina.locator("#explorador-1")
    ultimo = cuadro(explorador, 8)
    pagina.route(lambda url: url.endswith(".webp") and ultimo not in url, lambda pedido: None)
    for _ in range(6):
        explorador.locator("input").press("ArrowRight")
    expect(explorador.locator("pre")).to_have_text("<b>8 m")
    expect(explorador).to_have_attribute("aria-busy", "true")
    pagina.clock.install()
    pagina.clock.pause_at("2100-01-01")  # No llega gracias a que venza un plazo.
    explorador.locator("input").press("ArrowRight")
    expect(explorador.locator("img")).to_have_attribute("src", f"../imagenes/{ultimo}")


def test_una_imagen_que_no_llega_no_detiene_la_animacion(abrir, clase):
    pagina = abrir(clase, 1366)
    explorador = pagina.locator("#explorador-2")
    pagina.route(f"**/{cuadro(explorador, 0)}", lambda pedido: None)
    pagina.clock.install()
    pagina.clock.pause_at("2100-01-01")
    explorador.locator("input").press("Home")
    explorador.get_by_text("Reproducir").click()
    pagina.clock.run_for(9000)
    expect(explorador.locator("pre")).to_have_text("n = 2")
    pagina.clock.run_for(1600)
    expect(explorador.locator("pre")).not_to_have_text("n = 2")


def test_una_falla_no_deja_la_figura_vieja(abrir, clase):
    pagina = abrir(clase, 1366)
    explorador = pagina.locator("#explorador-1")
    pagina.route("**/*.webp", lambda pedido: pedido.abort())
    explorador.locator("input").press("End")
    expect(explorador).to_contain_text("No se pudo cargar")
    expect(explorador.locator("img")).to_be_hidden()
    pagina.unroute("**/*.webp")
    explorador.locator("input").press("ArrowLeft")
    expect(explorador.locator("img")).to_be_visible()


def test_una_animacion_corre_sola_al_verse_y_se_detiene_al_tocarla(abrir, clase):
    pagina = abrir(clase, 1366, reduced_motion="no-preference")
    explorador = pagina.locator("#explorador-2")
    expect(pagina.locator(".reproducir")).to_have_count(1)
    explorador.evaluate(
        "e => { window.vistos = []; e.oninput = ({target}) => vistos.push(target.value) }"
    )
    explorador.scroll_into_view_if_needed()
    expect(explorador.locator("pre")).to_have_text("n = 4")
    assert pagina.evaluate("vistos") == ["0", "1", "2"]
    pagina.clock.install()
    pagina.clock.pause_at("2100-01-01")
    explorador.get_by_text("Reproducir").click()
    pagina.clock.run_for(600)
    expect(explorador.locator("pre")).to_have_text("n = 2")
    explorador.locator("input").press("ArrowRight")
    pagina.clock.run_for(5000)
    expect(explorador.locator("pre")).to_have_text("n = 3")


def test_un_enlace_abre_un_explorador_solo(abrir, clase):
    pagina = abrir(clase, 1920)
    pagina.get_by_text("Ver solo").first.click()
    expect(pagina.locator("section > :not(section):visible")).to_have_count(1)
    pagina.keyboard.press("ArrowRight")
    expect(pagina.locator("#explorador-1 pre")).to_have_text("<b>3 m")
    assert pagina.locator("#explorador-1 img").bounding_box()["width"] > 1800
    pagina.keyboard.press("Escape")
    expect(pagina.get_by_text("¿Cuánto mide?")).to_be_visible()

"""El modo aula, en un proyector y solo con el teclado."""

import pytest
from playwright.sync_api import expect


def teclear(pagina, *teclas):
    for tecla in teclas:
        pagina.keyboard.press(tecla)


def test_el_interruptor_oculta_el_codigo_y_agranda_la_letra(abrir, clase):
    pagina = abrir(clase, 1920)
    teclear(pagina, "Tab", "Enter", "Tab", "Enter")  # «Saltar al contenido» y «Modo aula».
    parrafo = pagina.get_by_text("Su período es")
    assert parrafo.evaluate("p => parseFloat(getComputedStyle(p).fontSize)") > 30
    teclear(pagina, "s", "ArrowDown", "Enter", "PageDown")
    expect(pagina.get_by_alt_text("código anterior")).to_be_in_viewport(ratio=1)
    expect(pagina.locator(".highlight:visible")).to_have_count(0)
    teclear(pagina, "c")
    expect(pagina.locator(".highlight:visible")).to_have_count(1)
    teclear(pagina, "Escape")
    expect(pagina.get_by_text("¿Cuánto mide?")).to_be_visible()
    teclear(pagina, "a")
    expect(pagina.get_by_text("Subió")).to_be_hidden()


@pytest.mark.parametrize(
    "adelante, atras",
    [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft"), ("ArrowDown", "ArrowUp")],
)
def test_lo_que_sigue_a_una_votacion_espera_a_que_se_lo_pida(abrir, clase, adelante, atras):
    pagina = abrir(f"{clase}?aula", 1920)
    resultado = pagina.get_by_alt_text("código anterior")
    for _ in range(20):  # Con la tecla apretada, se detiene en la votación.
        pagina.keyboard.down(adelante)
    pagina.keyboard.up(adelante)
    pagina.reload()
    expect(pagina.locator(".voto").last).to_be_in_viewport(ratio=1)
    expect(resultado).to_be_hidden()
    teclear(pagina, adelante)
    assert resultado.bounding_box()["height"] > 0.7 * 1080
    expect(pagina.get_by_text("Subió")).to_be_hidden()
    teclear(pagina, atras)
    expect(resultado).to_be_hidden()


def test_el_deslizador_sigue_a_mano_mientras_se_leen_las_preguntas(abrir, clase):
    pagina = abrir(f"{clase}?aula#explorador-1", 1920)
    teclear(pagina, "Tab", "ArrowRight", "PageDown", "Tab", "ArrowRight")
    expect(pagina.locator("#explorador-1 pre")).to_have_text("<b>4 m")
    for parte in pagina.locator("#explorador-1"), pagina.get_by_text("¿Cuánto mide?"):
        expect(parte).to_be_in_viewport(ratio=1)
    teclear(pagina, "PageDown")
    expect(pagina.get_by_text("Un murciélago", exact=True)).to_be_hidden()
    teclear(pagina, "PageDown")
    expect(pagina.get_by_text("Un murciélago", exact=True)).to_be_in_viewport(ratio=1)


def test_avanzar_no_abre_una_pista_ni_una_solucion(abrir, clase):
    pagina = abrir(f"{clase}?aula#ejercicios", 1920)
    teclear(pagina, "PageDown", "PageDown", "Enter")
    expect(pagina.get_by_text("Vuela de noche")).to_be_hidden()
    expect(pagina.locator("details[open] summary")).to_have_text("Solución")


def test_tras_elegir_una_seccion_las_flechas_siguen_de_a_un_paso(abrir, clase):
    pagina = abrir(f"{clase}?aula", 1920)
    teclear(pagina, "s", "ArrowDown", "ArrowDown", "Escape")  # Cierra el menú, y nada más.
    expect(pagina.locator(".actual").first).to_contain_text("El péndulo")
    teclear(pagina, "s", "ArrowDown", "ArrowDown", "Enter")
    expect(pagina.locator(".actual").first).to_contain_text("Una animación")
    for n, tecla in enumerate(["ArrowRight", "ArrowDown", " "], start=1):
        teclear(pagina, tecla)
        expect(pagina.locator(".actual")).to_have_text(f"Un párrafo de relleno, el {n}.")


def test_un_explorador_solo_se_mueve_con_las_teclas_de_la_leccion(abrir, clase):
    pagina = abrir(f"{clase}?solo#explorador-1", 1920)
    explorador = pagina.locator("#explorador-1")
    for tecla, largo in ("ArrowRight", 3), (" ", 4), ("PageDown", 5), ("ArrowLeft", 4):
        teclear(pagina, tecla)
        expect(explorador.locator("pre")).to_have_text(f"<b>{largo} m")
        explorador.locator("img").click()  # El deslizador pierde el foco.
    assert pagina.evaluate("document.documentElement.scrollHeight") < 1.05 * 1080
    expect(explorador).to_be_in_viewport(ratio=1)


def test_cada_figura_aparece_junto_con_lo_que_imprimio(abrir, clase):
    pagina = abrir(f"{clase}?aula#dos-figuras", 1920)
    for numero in 1, 2:
        pie = pagina.locator("pre.salida", has_text=f"Pie {numero}")
        expect(pie).to_be_hidden()
        teclear(pagina, "PageDown")
        expect(pie).to_be_in_viewport(ratio=1)
        expect(pagina.get_by_alt_text(f"Figura {numero}")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("ancho", [1366, 1920])
def test_las_respuestas_se_leen_con_el_explorador_a_la_vista(abrir, clase, ancho):
    pagina = abrir(f"{clase}?aula#explorador-3", ancho)
    teclear(pagina, "PageDown", "PageDown", "PageDown")
    for parte in pagina.locator("details[open]"), pagina.locator("#explorador-3"):
        expect(parte).to_be_in_viewport(ratio=1)
    assert pagina.locator("#explorador-3 img").bounding_box()["height"] > 100
    teclear(pagina, "PageUp")
    expect(pagina.get_by_text("¿Por qué?")).to_be_in_viewport(ratio=1)


def test_en_un_telefono_se_ven_todos_los_botones(abrir, clase):
    pagina = abrir(f"{clase}?aula", 390)
    for boton in pagina.locator("#barra button").all():
        expect(boton).to_be_in_viewport(ratio=1)
    pagina.get_by_role("button", name="Secciones").tap()
    pagina.get_by_role("button", name="Dos figuras").tap()
    expect(pagina.get_by_text("Siguen dos.")).to_be_in_viewport()
    pagina.get_by_role("button", name="Salir").tap()
    expect(pagina.locator("#barra")).to_be_hidden()

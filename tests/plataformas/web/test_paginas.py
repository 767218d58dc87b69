"""Las dos ediciones, el camino a la notebook, el buscador y las fórmulas."""

import io
import shutil
from itertools import groupby
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.ordenes.ayudas import agregar_notebook, ordenar
from tests.plataformas.web.ayudas import TEX_SIN_COMPONER, construir, revisar_enlaces
from tests.plataformas.web.clase import codigo, texto
from tests.plataformas.web.motores import en_firefox, en_webkit

con_cada_edicion = pytest.mark.parametrize("opciones", [[], ["--sin-soluciones"]])


@con_cada_edicion
def test_solo_la_edicion_completa_trae_las_soluciones(edicion, opciones):
    sitio = edicion(*opciones)
    archivos = {ruta.name: ruta.read_bytes() for ruta in sitio.rglob("*") if ruta.is_file()}
    leccion = {"mi clase.html", "mi clase.ipynb", "mi clase.ipynb.js"}
    resueltos = set() if opciones else {*leccion, "indice.js"}
    assert {nombre for nombre in archivos if b"murci" in archivos[nombre]} == resueltos
    assert {nombre for nombre in archivos if b"Vuela de noche" in archivos[nombre]} == leccion
    assert ("Quedó: completar".encode() in archivos["mi clase.html"]) == bool(opciones)
    assert {r.name for r in edicion().glob("imagenes/*")} <= set(archivos)  # Los mismos cuadros.
    for aviso in b"Pradyun Gedam", b"Sphinx team", b"SIL OPEN FONT LICENSE", b"Chris Ferdinandi":
        assert aviso in archivos["licencias.html"]


@con_cada_edicion
def test_solo_la_edicion_completa_trae_la_evaluacion_y_la_guia(edicion, opciones):
    sitio = edicion(*opciones)
    archivos = {ruta.name: ruta.read_bytes() for ruta in sitio.rglob("*") if ruta.is_file()}
    con_el_examen = {nombre for nombre in archivos if b"ornitorrinco" in archivos[nombre]}
    assert con_el_examen == (set() if opciones else {"evaluacion.html", "indice.js"})
    reservados = {"docentes.html", "evaluacion.html", "evaluacion_1.png", "Evaluacion_2.png"}
    assert reservados & set(archivos) == (set() if opciones else reservados)
    assert "informe_modelo.html" in archivos
    revisar_enlaces(sitio)


@con_cada_edicion
def test_con_el_dedo_y_sin_servidor_de_la_portada_a_la_notebook(abrir, breve, edicion, opciones):
    pagina = abrir((edicion(*opciones) / "index.html").as_uri(), 390)
    expect(pagina.locator(".lecciones li")).to_have_text("El péndulo Va y viene")
    pagina.locator(".lecciones a").tap()
    pagina.locator(".toc-header-icon").tap()
    pagina.locator(".toc-tree").get_by_text("1.1 ★ Contar").tap()
    expect(pagina.locator("#__toc")).not_to_be_checked()
    pagina.get_by_text("Resolverlo en la notebook").first.tap()
    pasos = pagina.locator(".abrir[open]")
    expect(pasos).to_contain_text("(Runtime → Run all), y bajar hasta «1.1 ★ Contar»")
    colab = urlsplit(pasos.get_by_text("Abrir Colab").get_attribute("href"))
    assert colab.netloc == "colab.research.google.com"
    assert (colab.path == "/") == ("«Subir»" in pasos.inner_text()) == bool(opciones)
    with pagina.expect_download() as descarga:
        pasos.get_by_text("Descargar la notebook").tap()
    copia = breve.with_name(f"colab{len(opciones)}") / descarga.value.suggested_filename
    ordenar("colab", copia.parent, *opciones, en=breve)
    assert descarga.value.path().read_bytes() == copia.read_bytes()


def test_lo_que_escribio_el_docente_se_ve_como_lo_escribio(abrir, clase):
    pagina = abrir(clase, 390)
    expect(pagina.locator("pre.salida").first).to_have_text("<i>```$x$")
    expect(pagina.locator("details.codigo summary")).to_have_text("Plegada")
    expect(pagina.get_by_alt_text("El montaje")).to_have_js_property("naturalWidth", 7)
    expect(pagina.locator("article")).not_to_contain_text("Mayús")
    expect(pagina.locator(".formula.cortado.sigue")).to_have_count(1)
    expect(pagina.locator(".toc-tree mover")).to_have_count(1)
    assert not pagina.evaluate(TEX_SIN_COMPONER)


def test_el_buscador_muestra_el_pasaje_y_lleva_a_el(abrir, edicion):
    pagina = abrir((edicion() / "index.html").as_uri(), 1366)
    for consulta, pasaje in [
        ("Burn-in", "El burn-in a <b>."),
        ("periodos SU", "Su período es"),
        ("a <b>", "El burn-in"),
        ("burnin", "El burn-in"),
        ("montecarlo", "Monte Carlo"),
        ("chi cuadrado", "Monte Carlo"),
        ("ejercicio 1.2", "1.2 ★ Programar"),
    ]:
        pagina.get_by_placeholder("Buscar").fill(consulta)
        pagina.keyboard.press("Enter")
        expect(pagina.locator("#resultados li")).to_contain_text([pasaje])
        pagina.locator("#resultados a").click()
        expect(pagina.locator(":target")).to_contain_text(pasaje)
        expect(pagina.locator(":target")).to_be_in_viewport(ratio=1)


def test_el_buscador_no_halla_lo_plegado_ni_lo_que_no_esta(abrir, edicion):
    pagina = abrir((edicion() / "search.html").as_uri(), 390)
    for consulta in "noche", "ESS", "burn-out", "([*\\", "<img src=x>x":
        pagina.get_by_label("Qué buscar").fill(consulta)
        pagina.keyboard.press("Enter")
        expect(pagina.get_by_role("status")).to_have_text(f"Ninguna sección habla de «{consulta}».")
        pagina.wait_for_load_state()


@pytest.mark.parametrize("motor", ["chromium", en_firefox, en_webkit])
def test_los_acentos_quedan_justo_sobre_su_letra(abrir, clase, edicion, tmp_path, motor):
    """Con letras de 200 píxeles. Sin corregir, WebKit deja 120 entre la t y su barra."""
    formulas = abrir(clase, 1366).locator("article math:has(mover)")
    shutil.copytree(edicion() / "_static", tmp_path, dirs_exist_ok=True)
    muestra = tmp_path / "muestra.html"
    muestra.write_text(
        '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="pagina.css">'
        + "".join(
            f'<div style="position: fixed; top: 150px; left: {100 + 400 * n}px; font-size: 182px">'
            f"{formula}</div>"
            for n, formula in enumerate(formulas.evaluate_all("fs => fs.map(f => f.outerHTML)"))
        ),
        "utf-8",
    )
    captura = motor(muestra) if callable(motor) else abrir(muestra.as_uri(), 1366).screenshot()
    tinta = np.asarray(Image.open(io.BytesIO(captura)).convert("L")) < 128
    for letra in tinta[:, :400], tinta[:, 400:800]:
        _, acento, hueco, cuerpo, _ = (len(list(filas)) for _, filas in groupby(letra.any(axis=1)))
        assert acento < 40 and hueco < 40 and cuerpo > 100


@pytest.mark.parametrize(
    "celda, mensaje",
    [
        (codigo("1 / 0"), "mi clase.ipynb, celda 2: ZeroDivisionError"),
        (texto("<IMG src=falta.png>"), "mi clase.ipynb muestra «falta.png»"),
    ],
)
def test_una_falla_se_nombra_y_no_se_escribe_el_sitio(breve, tmp_path, celda, mensaje):
    curso = shutil.copytree(breve, tmp_path / "curso")
    agregar_notebook(curso, "mi clase.ipynb", codigo("1"), celda)
    salida = construir(curso, tmp_path / "sitio")
    assert mensaje in salida.stderr
    assert "Traceback" not in salida.stderr and not list(tmp_path.glob("sitio/*"))

"""Las partes de `python curso.py web` que no necesitan a Sphinx ni un navegador."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.web.destino import entregar, revisar
from scripts.web.piezas import texto_impreso
from scripts.web.valores import CUADROS, elegir, numeros


@pytest.mark.parametrize(
    "texto, esperados",
    [
        ("1. Con $g = 9.25$.\n2. ¿Y con cero?", {9.25, 0}),
        ("Con −20 ms", {-20, -0.02}),
        (r"$10\,000$ o 2 000 pasos, hasta 1e-3", {10_000, 2000, 0.001}),
        ("El 50 % de $h_0$, entre 5 y 15", {50, 0.5, 5, 15}),
    ],
)
def test_los_numeros_que_nombra_una_pregunta(texto, esperados):
    assert numeros(texto) == esperados


@given(st.lists(st.integers(1, 60), min_size=1, max_size=4), st.data())
def test_quedan_los_extremos_el_inicial_y_el_nombrado(largos, azar):
    controles = [[f"{i / 4:g}" for i in range(largo)] for largo in largos]
    iniciales = [azar.draw(st.integers(0, largo - 1)) for largo in largos]
    nombrado = azar.draw(st.integers(0, largos[0] - 1))
    elegidos = elegir(controles, iniciales, f"¿Qué pasa en {nombrado / 4}?")
    for largo, inicial, indices in zip(largos, iniciales, elegidos):
        assert indices == sorted(set(indices)) and {0, inicial, largo - 1} <= set(indices)
    assert nombrado in elegidos[0]
    total, entero = math.prod(map(len, elegidos)), math.prod(largos)
    assert total == entero if entero <= CUADROS else CUADROS / 2 < total <= CUADROS


def test_los_valores_con_nombre_quedan_todos():
    nombres, cifras = [f"opción {i}" for i in range(30)], list(map(str, range(30)))
    assert list(map(len, elegir([nombres, cifras], [0, 0], ""))) == [30, 10]
    with pytest.raises(ValueError, match="27000 figuras"):
        elegir([nombres] * 3, [0] * 3, "")


def test_lo_impreso_es_texto_y_sus_numeros_no_se_cortan():
    assert texto_impreso("\r10 %\r<b>500 000</b>\ng   9.9 ± 0.3\n").replace("\xa0", "~") == (
        '<span class="frase">&lt;b&gt;500~000&lt;/b&gt;</span>\n'
        '<span class="fila">g   9.9~±~0.3</span>'
    )


def publicar(carpeta, pagina, con_soluciones=True):
    (nuevo := carpeta.with_name(f"con {pagina}")).mkdir()
    (nuevo / pagina).write_text("del curso")
    revisar(carpeta, con_soluciones)
    entregar(nuevo, carpeta, con_soluciones)


def test_no_se_escribe_sobre_lo_ajeno(tmp_path):
    (tmp_path / "index.html").write_text("mío")
    for carpeta, motivo in (tmp_path, "no escribió"), (tmp_path / "index.html", "No se puede"):
        with pytest.raises(SystemExit, match=motivo):
            revisar(carpeta, True)
    assert [ruta.read_text() for ruta in tmp_path.iterdir()] == ["mío"]


def test_un_sitio_reemplaza_al_anterior_y_respeta_lo_agregado(tmp_path):
    publicar(sitio := tmp_path / "sitio", "vieja.html")
    (sitio / "CNAME").write_text("propio")
    publicar(sitio, "nueva.html", con_soluciones=False)
    with pytest.raises(SystemExit, match="edición sin soluciones"):
        publicar(sitio, "resuelta.html")
    with pytest.raises(SystemExit, match="CNAME no lo escribió"):
        publicar(sitio, "CNAME", con_soluciones=False)
    archivos = {ruta.name: ruta.read_text() for ruta in sitio.glob("[!.]*")}
    assert archivos == {"CNAME": "propio", "nueva.html": "del curso"}

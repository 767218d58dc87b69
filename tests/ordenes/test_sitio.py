"""Las partes de `python curso.py web` que no necesitan a Sphinx ni un navegador."""

import math
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

import freefall_lib as ff
from freefall_lib.figuras.lienzo import Lienzo
from scripts.notebooks import NOTEBOOKS, leer
from scripts.web import abrir, apilado, cache
from scripts.web.cuadros import MAXIMO_DE_CUADROS, elegir
from scripts.web.destino import entregar, revisar
from scripts.web.piezas import texto_impreso


@given(st.lists(st.integers(1, 400), min_size=1, max_size=4), st.data())
def test_van_todos_los_valores_o_al_menos_los_extremos_y_el_inicial(largos, azar):
    iniciales = [azar.draw(st.integers(0, largo - 1)) for largo in largos]
    elegidos = elegir(largos, iniciales)
    for largo, inicial, indices in zip(largos, iniciales, elegidos):
        assert indices == sorted(set(indices)) and {0, inicial, largo - 1} <= set(indices)
    total, entero = math.prod(map(len, elegidos)), math.prod(largos)
    assert (
        total == entero <= MAXIMO_DE_CUADROS or MAXIMO_DE_CUADROS / 2 < total <= MAXIMO_DE_CUADROS
    )


def test_demasiados_controles_se_rechazan():
    with pytest.raises(ValueError, match="2187 figuras"):
        elegir([30] * 7, [5] * 7)


def test_lo_impreso_es_texto_y_sus_numeros_no_se_cortan():
    assert texto_impreso("\r10 %\r<b>500 000</b>\ng   9.9 ± 0.3\n").replace("\xa0", "~") == (
        '<span class="frase">&lt;b&gt;500~000&lt;/b&gt;</span>\n'
        '<span class="fila">g   9.9~±~0.3</span>'
    )


def test_se_apilan_los_paneles_pero_no_los_de_una_esquina(datos, tmp_path, monkeypatch):
    monkeypatch.setattr(Lienzo, "png", Lienzo.png)  # Para deshacer lo que sigue.
    apilado.instalar(str(tmp_path))
    modelo = ff.caida_libre(datos, g=(5, 15), t0=(-0.2, 0.2), sigma_t=0.02)
    ff.dibujar_esquina(ff.metropolis_hastings(modelo))
    assert not list(tmp_path.iterdir())
    with ff.figura(2) as ejes:
        ejes[0].plot([0, 1], label="recta")
    (angosta,) = tmp_path.iterdir()
    with Image.open(angosta) as imagen:
        assert imagen.height > imagen.width
    assert ejes[0].get_position().y0 == ejes[1].get_position().y0  # Puede guardarse después.


def publicar(carpeta, pagina, con_soluciones=True):
    nuevo = carpeta.with_name(f"con {pagina}")
    nuevo.mkdir()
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
    sitio = tmp_path / "sitio"
    publicar(sitio, "vieja.html")
    (sitio / "CNAME").write_text("propio")
    publicar(sitio, "nueva.html", con_soluciones=False)
    with pytest.raises(SystemExit, match="edición sin soluciones"):
        publicar(sitio, "resuelta.html")
    with pytest.raises(SystemExit, match="CNAME no lo escribió"):
        publicar(sitio, "CNAME", con_soluciones=False)
    archivos = {ruta.name: ruta.read_text() for ruta in sitio.glob("[!.]*")}
    assert archivos == {"CNAME": "propio", "nueva.html": "del curso"}


def test_un_archivo_de_la_evaluacion_no_viaja_en_una_descarga(tmp_path, monkeypatch):
    monkeypatch.setattr("scripts.archivos.CARPETA", tmp_path)
    Image.new("RGB", (7, 7)).save(tmp_path / "evaluación 1.png")
    notebook = new_notebook(cells=[new_code_cell("open('evaluación 1.png')")])
    with pytest.raises(ValueError, match="evaluación 1.png"):
        abrir.escribir_descarga(notebook, tmp_path / "a.ipynb", con_soluciones=False)
    assert not (tmp_path / "a.ipynb").exists()
    abrir.escribir_descarga(notebook, tmp_path / "a.ipynb", con_soluciones=True)
    assert (tmp_path / "a.ipynb").exists()


@pytest.mark.parametrize(
    "archivo, influye",
    [
        ("notebooks/medido.csv", True),
        ("notebooks/fotos/montaje.png", True),
        ("freefall_lib/nucleo/caida.py", True),
        ("freefall_lib/datos/puente.csv", True),
        ("scripts/web/cuadros.py", True),
        ("notebooks/otra.ipynb", False),
        ("freefall_lib/__pycache__/a.pyc", False),
        ("docs/web.md", False),
    ],
)
def test_la_huella_depende_de_lo_que_puede_cambiar_un_resultado(
    tmp_path, monkeypatch, archivo, influye
):
    monkeypatch.setattr(cache, "RAIZ", tmp_path / "curso")
    monkeypatch.setattr(cache, "distributions", list)
    ruta = cache.RAIZ / archivo
    ruta.parent.mkdir(parents=True)
    huellas = {cache.huella([])}
    for contenido in "1", "2":
        ruta.write_text(contenido)
        huellas.add(cache.huella([]))
    monkeypatch.setattr(cache, "RAIZ", shutil.copytree(cache.RAIZ, tmp_path / "mudado"))
    huellas.add(cache.huella([]))
    assert len(huellas) == (3 if influye else 1)


def test_la_huella_depende_del_codigo_y_de_los_paquetes(monkeypatch):
    huellas = {cache.huella([new_code_cell(codigo)]) for codigo in ("g = 9.8", "g = 1.6")}
    todos_menos_uno = [paquete for paquete in cache.distributions() if paquete.name != "torch"]
    monkeypatch.setattr(cache, "distributions", lambda: todos_menos_uno)
    huellas.add(cache.huella([new_code_cell("g = 9.8")]))
    assert len(huellas) == 3


def test_se_guardan_las_lecciones_pero_no_lo_que_lee_de_afuera():
    for ruta in NOTEBOOKS:
        codigo = [celda for celda in leer(ruta)["cells"] if celda["cell_type"] == "code"]
        assert cache.se_puede_guardar(codigo), ruta.name
    for codigo in "leer('https://example.org/a.csv')", "%run otra", "x = 1\n!ls":
        assert not cache.se_puede_guardar([new_code_cell(codigo)])


def test_lo_guardado_se_recupera_si_esta_sano_y_se_poda_lo_mas_viejo(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CARPETA", tmp_path / "guardado")
    (tmp_path / "hecho").mkdir()
    (tmp_path / "hecho/salida").write_text("9.81")
    for numero, clave in enumerate("abcd"):
        cache.guardar(clave, tmp_path / "hecho")
        os.utime(cache.CARPETA / f"{clave}{cache.EXTENSION}", (numero, numero))
    assert cache.recuperar("a", tmp_path / "recuperado")
    assert (tmp_path / "recuperado/salida").read_text() == "9.81"
    (cache.CARPETA / "ajeno.zip").touch()
    os.utime(cache.CARPETA / "ajeno.zip", (0, 0))
    cache.podar(1)
    assert {ruta.stem for ruta in cache.CARPETA.iterdir()} == {"a", "c", "d", "ajeno"}
    sano = (cache.CARPETA / f"c{cache.EXTENSION}").read_bytes()
    for roto in sano[:20], sano.replace(b"9.81", b"1.62"):
        (cache.CARPETA / f"c{cache.EXTENSION}").write_bytes(roto)
        assert not cache.recuperar("c", tmp_path / "otro")

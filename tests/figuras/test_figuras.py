import base64
import io
import re
import warnings

import numpy as np
import pytest
import torch
from PIL import Image

import freefall_lib as ff
from freefall_lib.figuras import lienzo as modulo
from freefall_lib.figuras.lienzo import Lienzo


@pytest.fixture
def mostradas(monkeypatch):
    """La imagen y los metadatos de cada figura que se muestra."""
    lista = []

    def anotar(datos, metadata, raw):
        imagen = Image.open(io.BytesIO(base64.b64decode(datos["image/png"])))
        lista.append((imagen, metadata["image/png"]))

    monkeypatch.setattr(modulo, "display", anotar)
    return lista


def leyenda(ax):
    return ax.get_legend_handles_labels()[1]


def test_la_figura_es_nitida_y_lleva_su_descripcion(mostradas):
    with ff.figura() as ax:
        ax.plot([0, 1], label="recta")
        ax.set(title="Una prueba", xlabel=r"$\tau$ (s)", ylabel="densidad")
    [(imagen, datos)] = mostradas
    assert imagen.width == 2 * datos["width"]
    assert imagen.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert datos["alt"] == "Gráfico «Una prueba»: densidad en función de tau (s). Leyenda: recta."


@pytest.mark.parametrize("tipo, firma", [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")])
def test_se_guarda_en_cada_formato(tmp_path, mostradas, tipo, firma):
    with ff.figura(archivo=tmp_path / f"año.{tipo}") as ax:
        ax.plot([0, 1])
    assert (tmp_path / f"año.{tipo}").read_bytes().startswith(firma) and mostradas


def test_lo_guardado_lleva_los_datos_la_leyenda_y_las_formulas(tmp_path, mostradas):
    with ff.figura(archivo=tmp_path / "a.svg") as ax:
        ax.plot([0, 1], color="#123456", label=r"$\tau$")
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert svg.count("#123456") == 2 and "legend_1" in svg
    assert "DejaVuSans-Oblique" in svg  # La letra griega, en cursiva.


@pytest.mark.parametrize("archivo, causa", [("a.jpg", ".svg"), ("no_existe/a.png", "carpeta")])
def test_un_archivo_imposible_se_rechaza(archivo, causa):
    with pytest.raises(ValueError, match=causa), ff.figura(archivo=archivo):
        pass


def test_una_formula_mal_escrita_se_explica():
    with pytest.raises(ValueError, match="rótulos"), ff.figura() as ax:
        ax.set_xlabel(r"$\x/$")


def test_el_area_del_histograma_es_la_fraccion_visible():
    ax = Lienzo().ejes[0]
    ff.dibujar_histograma(ax, np.linspace(0, 10, 10_000), "ABC", limites=(2, 5))
    x, y = ax.lines[0].get_data()
    assert np.trapezoid(y, x) == pytest.approx(0.3, abs=1e-3)
    assert leyenda(ax) == ["histograma (70 % fuera del gráfico)"]


@pytest.mark.parametrize(
    "ejes, rotulo",
    [
        ({}, "ABC"),
        ({"xlim": (10, 5)}, "ABC (50 % fuera del gráfico)"),
        ({"ylim": (0, 0.05)}, "ABC (sube hasta 0.1)"),
    ],
)
def test_un_histograma_recortado_despues_lo_dice(ejes, rotulo):
    ax = Lienzo().ejes[0]
    ff.dibujar_histograma(ax, np.linspace(0, 10, 100_000), "ABC", "ABC")
    ax.set(**ejes)
    assert leyenda(ax) == [rotulo]


def test_el_valle_dice_cuantas_propuestas_muestra(modelo):
    abc = ff.abc_rechazo(modelo, n_propuestas=20_000, cuantil=0.04, semilla=1)
    ax = Lienzo().ejes[0]
    ff.dibujar_distancias(ax, abc)
    assert [len(linea.get_xdata()) for linea in ax.lines[:2]] == [1500, 500]
    cifras = [re.sub(r"\s", "", rotulo) for rotulo in leyenda(ax)[:2]]
    assert cifras == ["rechazadas:19200(enlafigura,1500)", "aceptadas:800(enlafigura,500)"]


def test_lo_observado_no_se_marca_como_la_verdad():
    ax = Lienzo().ejes[0]
    ff.marcar(ax, 1)
    ff.marcar(ax, torch.tensor(2.0), "medido", estilo="observado")
    assert ax.lines[0].get_color() != ax.lines[1].get_color()
    with pytest.raises(ValueError, match="observado"):
        ff.marcar(ax, 1, estilo="rojo")


def test_la_esquina_pide_elegir_entre_muchas_incognitas(tmp_path, mostradas):
    priors = {f"x{i}": (-1, 1) for i in range(14)}
    modelo = ff.Modelo(priors, [0.0], lambda **x: sum(x.values()) + torch.randn_like(x["x0"]))
    with warnings.catch_warnings(action="ignore", category=ff.Aviso):
        abc = ff.abc_rechazo(modelo, n_propuestas=5000, cuantil=0.1, semilla=1)
    with pytest.raises(ValueError, match="14 incógnitas.*nombres="):
        ff.dibujar_esquina(abc)
    ff.dibujar_esquina(abc, ["x3", "x9"], archivo=tmp_path / "esquina.pdf")
    assert "x9 en función de x3" in mostradas[0][1]["alt"]
    assert (tmp_path / "esquina.pdf").exists()


@pytest.mark.parametrize("burn_in, rotulos", [(0, []), (10, ["burn-in"])])
def test_la_traza_nombra_el_burn_in_solo_si_lo_hay(modelo, burn_in, rotulos):
    with warnings.catch_warnings(action="ignore", category=ff.Aviso):
        mcmc = ff.metropolis_hastings(
            modelo, ancho=0.8, inicial=10, n_pasos=50, burn_in=burn_in, n_cadenas=9, semilla=1
        )
    ax = Lienzo().ejes[0]
    ff.dibujar_traza(ax, mcmc)
    assert leyenda(ax) == rotulos and len(ax.lines) == 4

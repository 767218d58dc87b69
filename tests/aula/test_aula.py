import io

import numpy as np
import pytest
from PIL import Image

import freefall_lib as ff
from freefall_lib.aula.lienzo import Lienzo


def pixeles(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


@pytest.mark.parametrize("ejes_fijos", [True, False])
def test_mover_da_la_misma_imagen_que_dibujar_de_cero(ejes_fijos):
    def dibujar(ax, a):
        ax.plot([0, 1], [0, a], label="recta")
        if ejes_fijos:
            ax.set_ylim(0, 9)

    explorador = ff.explorar(dibujar, a=ff.deslizador("a", [8, 2]))
    explorador.controles["a"].value = 2
    nuevo = Lienzo()
    dibujar(nuevo.ejes[0], 2)
    assert (pixeles(explorador.imagen.value) != pixeles(nuevo.png())).mean() < 0.002


def test_el_area_del_histograma_es_la_fraccion_visible():
    ax = Lienzo().ejes[0]
    ff.dibujar_histograma(ax, np.linspace(0, 10, 10_000), "ABC", limites=(2, 5))
    x, y = ax.lines[0].get_data()
    assert np.trapezoid(y, x) == pytest.approx(0.3, abs=1e-3)


def test_un_nombre_con_signos_de_formula_se_dibuja_como_texto():
    modelo = ff.Modelo({"p": (0, 9)}, [0], None, lambda p: -((p - 4) ** 2), {"p": r"$\x/$"})
    lienzo = Lienzo()
    ff.dibujar_posterior(lienzo.ejes[0], ff.posterior_en_grilla(modelo), "p", etiqueta=r"$\x$")
    assert lienzo.png().startswith(b"\x89PNG")

"""Lo que afirma la notebook 4, contra cuentas independientes."""

import numpy as np
import pytest
from scipy import stats

from freefall_lib.figuras.lienzo import Lienzo
from scripts.recorrido import como_en_la_notebook, evaluar
from tests.lecciones.numeros import sin_pintar
from tests.referencias import posterior_de_g


@pytest.mark.parametrize("epsilon", [0.002, 0.02, 0.2, 1.0])
def test_la_curva_exacta_de_abc_es_la_de_scipy(epsilon, ejecutada):
    with como_en_la_notebook():
        _, desvio = ejecutada("04")["abc_exacto"](epsilon)
    assert float(desvio) == pytest.approx(posterior_de_g(epsilon=epsilon).std(), rel=2e-3)


def ladrillos(pilas):
    """Cuántos hay en cada pila, y cuántos de ellos son naranjas, según el eje de la figura."""
    techo = int(pilas.get_yticklabels()[-1].get_text())
    centros = np.arange(5.125, 15, 0.25)
    pisos = (np.arange(techo) + 0.5) / techo
    puntos = [(g, piso) for g in centros for piso in pisos]
    rellenos = [relleno.get_paths()[0] for relleno in pilas.collections[:2]]
    return [r.contains_points(puntos).reshape(len(centros), -1).sum(axis=1) for r in rellenos]


@pytest.mark.parametrize("epsilon", [0.01, 0.025, 0.1])
def test_la_figura_de_dos_caidas_acepta_lo_que_dice_la_chi_cuadrado(epsilon, ejecutada):
    g = np.linspace(5, 15, 2001)
    ideales = np.sqrt(2 * np.array([0.5, 2.5]) / g[:, None])
    desajuste = ((ideales - [0.326, 0.6915]) ** 2).sum(axis=1) / 0.02**2
    p = stats.ncx2.cdf((epsilon / 0.02) ** 2, 2, desajuste)
    plano, pilas = Lienzo(2).ejes
    with como_en_la_notebook():
        ejecutada("04")["ver_circulo"](plano, pilas, epsilon=epsilon)

    grises, naranjas = (np.hypot(*(x.get_xydata() - [0.6915, 0.326]).T) for x in plano.lines[:2])
    assert naranjas.max() <= epsilon < grises.min()
    assert len(naranjas) == pytest.approx(5000 * p.mean(), abs=4 * (5000 * p.mean()) ** 0.5)
    todas, elegidas = ladrillos(pilas)
    assert (todas.sum(), elegidas.sum()) == (5000, len(naranjas))
    desvio = np.cov(g, aweights=p, ddof=0) ** 0.5
    dibujado = np.cov(np.arange(40) / 4, aweights=elegidas, ddof=0) ** 0.5
    assert dibujado == pytest.approx(desvio, rel=4 / (2 * len(naranjas)) ** 0.5)


def test_los_intentos_que_nombra_el_texto(ejecutada):
    g, _, distancia = ejecutada("04")["leidos"]
    assert (distancia[:9] <= 0.025).tolist() == [False] * 5 + [True] + [False] * 3
    assert abs(g[5] - g[8]) < 0.3


def test_las_figuras_cuentan_lo_que_hizo_el_bucle(para_cambiar):
    """Se cambia el bucle y se ejecuta una sola figura, sin pasar por las celdas intermedias."""
    notebook = para_cambiar("04")
    bucle = notebook.cambio("range(5000)", "range(1000)").codigo.replace("0.025", "0.04")
    for titulo in "Figura: todos los intentos", "Figura: cada experimento es un punto":
        with sin_pintar(), como_en_la_notebook() as impreso:
            evaluar(bucle, notebook.espacio)
            evaluar(notebook.celdas[notebook.buscar(titulo)], notebook.espacio)
        aceptadas = len(notebook.espacio["aceptadas"])
        assert f"Con ε = 0.04 s, se aceptan {aceptadas} de 1000." in impreso.getvalue()

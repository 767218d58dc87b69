"""Lo que afirma la notebook 3, contra cuentas independientes."""

import re

import numpy as np
import pytest
from scipy import integrate, stats

import freefall_lib as ff
from freefall_lib.figuras.lienzo import Lienzo
from scripts.recorrido import evaluar
from tests.lecciones.numeros import sin_pintar
from tests.referencias import posterior_de_g


@pytest.fixture
def leccion(ejecutada):
    return ejecutada("03")


def test_el_bucle_de_diez_lineas_muestrea_la_posterior(leccion):
    muestras, exacta = leccion["muestras"], posterior_de_g()
    error = exacta.std() / ff.ess(muestras) ** 0.5
    assert float(muestras.mean()) == pytest.approx(exacta.mean(), abs=4 * error)
    assert float(muestras.std()) == pytest.approx(exacta.std(), abs=4 * error)


def repetidas(leccion):
    return np.diff(leccion["muestras"].numpy(), prepend=leccion["inicial"]) == 0


def dibujar(espacio, paso):
    """Los dos paneles de la cadena, y el texto que los acompaña."""
    decision, pila = Lienzo(2).ejes
    with sin_pintar():
        return decision, pila, espacio["ver_paso"](decision, pila, paso)


def test_sin_las_repeticiones_el_histograma_es_mas_chato(leccion):
    """Un valor se abandona con probabilidad ∫ q(g′|g) mín(1, r) dg′, que es menor en el pico."""
    g = np.linspace(8.5, 11.5, 301)
    p = np.array([float(leccion["posterior"](valor)) for valor in g.tolist()])
    sin_repetir = stats.norm.pdf(g[:, None], g, 0.8) * np.minimum(p[:, None], p)
    desvio = np.cov(g, aweights=sin_repetir.sum(axis=1), ddof=0) ** 0.5
    assert desvio > 1.06 * posterior_de_g().std()
    nuevas = leccion["muestras"].numpy()[~repetidas(leccion)]
    assert nuevas.std() == pytest.approx(desvio, abs=4 * desvio / ff.ess(nuevas) ** 0.5)


def test_los_pasos_que_nombra_el_texto(leccion):
    def paso(n):
        desde, hacia = leccion["muestras"][n - 2], leccion["propuestas"][n - 1]
        r = leccion["posterior"](hacia) / leccion["posterior"](desde)
        return round(float(r), 2), repetidas(leccion)[n - 1]

    assert paso(8) == (0.44, True) and paso(4) == (0.66, False)
    assert repetidas(leccion).sum() > 2500


def test_los_caminantes_terminan_dos_a_uno(leccion):
    assert (leccion["en_alto"], leccion["en_bajo"]) == pytest.approx((1600, 800), abs=2)


def test_los_anchos_que_nombra_el_texto(leccion):
    ess = {ancho: cadena.ess("g") for ancho, cadena in leccion["cadenas"].items()}
    assert [ancho for ancho in ess if ess[ancho] > 400] == [0.3, 0.5, 0.8, 1.2, 2]
    assert max(ess, key=ess.get) in (0.8, 1.2) and ess[0.01] < 15
    assert not leccion["cuatro"].duda() and leccion["lentas"].r_hat("g") > 2


@pytest.fixture
def notebook(para_cambiar):
    return para_cambiar("03")


def cambiar_el_bucle(notebook, viejo, nuevo):
    """Con toda la notebook ya ejecutada, vuelve a ejecutar solo la celda del algoritmo."""
    with sin_pintar():
        evaluar(notebook.cambio(viejo, nuevo).codigo, notebook.espacio)
    return notebook.espacio


CAMBIOS = [
    ("inicial = 9.5", "inicial = 12"),
    ("inicial = 9.5", "inicial = 7"),
    ("range(5000)", "range(1000)"),
    ("ancho = 0.8", "ancho = 30"),
    ("range(5000)", "range(5)"),
]


@pytest.mark.parametrize("viejo, nuevo", CAMBIOS[:3])
def test_ninguna_figura_muere_con_otro_bucle(notebook, viejo, nuevo):
    assert notebook.probar(notebook.cambio(viejo, nuevo)) is None


@pytest.mark.parametrize("viejo, nuevo", CAMBIOS)
def test_la_figura_dibuja_la_cadena_que_dejo_el_bucle(notebook, viejo, nuevo):
    espacio = cambiar_el_bucle(notebook, viejo, nuevo)
    muestras = espacio["muestras"].tolist()
    _, pila, _ = dibujar(espacio, 20)
    ladrillos = [contorno.get_extents() for contorno in pila.collections[0].get_paths()]
    assert len({(ladrillo.x0, ladrillo.y0) for ladrillo in ladrillos}) == len(muestras[:20])
    for ladrillo, g in zip(ladrillos, muestras):
        assert pila.get_xlim()[0] <= ladrillo.x0 <= g < ladrillo.x1 <= pila.get_xlim()[1]

    _, pila, texto = dibujar(espacio, 5000)
    assert pila.get_title() == f"Las {len(muestras)} muestras anotadas"
    ultimo_paso = [float(numero) for numero in re.findall(r"-?\d+\.\d+", texto)[-3:]]
    esperado = [muestras[-2], float(espacio["propuestas"][-1]), muestras[-1]]
    assert ultimo_paso == pytest.approx(esperado, abs=0.005)


def test_la_campana_es_la_de_la_propuesta(leccion):
    """Después de toda la notebook: ninguna otra celda le cambia el ancho."""
    decision, _, _ = dibujar(leccion, 8)
    g, y = decision.collections[0].get_paths()[0].vertices.T
    altura = y - y.min()
    campana = stats.norm.pdf(g, float(leccion["muestras"][6]), 0.8)
    borde = altura > 0
    assert altura[borde] / altura.max() == pytest.approx(campana[borde] / campana.max())


def test_si_el_bucle_fallo_la_figura_dice_que_volver_a_ejecutar(notebook):
    with pytest.raises(ZeroDivisionError):
        cambiar_el_bucle(notebook, "inicial = 9.5", "inicial = 30")
    with pytest.raises(ValueError, match="volver a ejecutar la celda del algoritmo"):
        dibujar(notebook.espacio, 8)


def test_la_nube_le_da_a_cada_pico_su_parte(leccion):
    t, fotos = leccion["instantes"].numpy(), leccion["fotos"].numpy()
    g = np.linspace(5, 15, 10_001)
    log_v = stats.norm.logpdf(fotos, 0.1 * np.cos(np.sqrt(g[:, None]) * t), 0.01).sum(axis=1)
    for etapa, (beta, nube) in enumerate(leccion["nubes"].items(), start=1):
        p = np.exp(beta * log_v)
        parte = integrate.trapezoid(p * (g < 8), g) / integrate.trapezoid(p, g)
        error = 0.5 * (2 * etapa / len(nube)) ** 0.5  # Cada etapa pesa y vuelve a sortear.
        assert float((nube < 8).double().mean()) == pytest.approx(parte, abs=4 * error)
    assert parte == pytest.approx(0.45, abs=0.01)
    assert leccion["caminata"].muestras("g").min() > 8 and not leccion["caminata"].duda()

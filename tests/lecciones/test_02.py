"""Lo que dibuja y afirma la notebook 2, contra cuentas independientes."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from scripts.notebooks import NOTEBOOKS, fuente, leer
from scripts.recorrido import como_en_la_notebook, evaluar
from tests.referencias import por_cuadratura

G = np.linspace(5, 15, 4001)


def densidades(datos, g):
    return stats.norm.pdf(datos.tiempos.numpy(), np.sqrt(2 * datos.alturas.numpy() / g), 0.02)


@pytest.mark.parametrize("g", [9.0, 9.7, 9.9])
def test_los_segmentos_son_las_densidades_y_el_punto_es_su_producto(ejecutada, g):
    e, (curva, producto) = ejecutada("02"), Figure().subplots(1, 2)
    with como_en_la_notebook():
        e["ver_verosimilitud"](curva, producto, g)
    exactas = densidades(e["datos"], g)
    assert [float(texto.get_text()) for texto in curva.texts] == pytest.approx(exactas, abs=0.05)
    assert producto.lines[-1].get_xydata()[-1] == pytest.approx([g, exactas.prod() / 1e6])


def test_la_posterior_es_el_producto_y_de_a_una_caida_da_lo_mismo(ejecutada):
    e = ejecutada("02")
    cada_una = densidades(e["datos"], G[:, None])
    pares = [(e["etapas"][n], cada_una[:, :n].prod(1)) for n in range(6)]
    pares += [(e["posterior"], cada_una.prod(1))]
    pares += [(e["otra_posterior"], cada_una.prod(1) * stats.norm.pdf(G, 9, 0.3))]
    for densidad, producto in pares:
        exacta = por_cuadratura(G, producto)
        with como_en_la_notebook():
            resumen = [float(x) for x in e["resumir"](densidad)]
        assert resumen == pytest.approx(
            [exacta.mean(), exacta.std(), *exacta.ppf([0.05, 0.95])], abs=0.01
        )


def test_la_tabla_escrita_a_mano_es_la_de_la_cuenta(ejecutada):
    e = ejecutada("02")
    (celda,) = [c for c in map(fuente, leer(NOTEBOOKS[1])["cells"]) if "| suma |" in c]
    filas = re.findall(r"(?m)^\| (\d.*) \|$", celda.replace("\N{NO-BREAK SPACE}", ""))
    escrita = np.array([fila.replace("?", "nan").split("|") for fila in filas], dtype=float)
    g = escrita[:, 0]
    verosimilitud = densidades(e["datos"], g[:, None]).prod(1)
    posterior = verosimilitud / verosimilitud.sum()
    exacta = np.column_stack([g, [0.2] * 5, verosimilitud, 0.2 * verosimilitud, posterior])
    dados = ~np.isnan(escrita)
    assert escrita[dados] == pytest.approx(exacta[dados], rel=0.015, abs=0.0005)
    assert e["posteriores"].numpy() == pytest.approx(posterior)


@pytest.mark.parametrize("centro, desvio", [(9, 0.3), (8, 0.2), (11.5, 0.5)])
def test_la_figura_multiplica_en_una_g_y_divide_por_la_evidencia(ejecutada, centro, desvio):
    e = ejecutada("02")
    multiplicar, dividir = Figure().subplots(1, 2)
    with como_en_la_notebook():
        e["ver_producto"](multiplicar, dividir, centro, desvio)
    g = multiplicar.collections[0].get_offsets()[0, 0]
    prior = stats.norm(centro, desvio)
    millones = densidades(e["datos"], g).prod() / 1e6
    producto = prior.pdf(g) * millones
    evidencia = np.trapezoid(prior.pdf(G) * densidades(e["datos"], G[:, None]).prod(1), G) / 1e6
    cuentas = {
        multiplicar: [prior.pdf(g), millones, producto],
        dividir: [producto, evidencia, producto / evidencia],
    }
    for ax, esperados in cuentas.items():
        escritos = re.split("[×÷≈]", ax.texts[0].get_text().splitlines()[-1])
        assert list(map(float, escritos)) == pytest.approx(esperados, rel=0.04)


@pytest.mark.parametrize("caidas", [0, 1, 5])
def test_cada_curva_del_abanico_es_un_cuantil_de_la_densidad_que_tiene_al_lado(ejecutada, caidas):
    e = ejecutada("02")
    abanico, densidad = Figure().subplots(1, 2)
    with como_en_la_notebook():
        e["ver_abanico"](abanico, densidad, caidas)
    exacta = por_cuadratura(G, densidades(e["datos"], G[:, None])[:, :caidas].prod(1))
    cuantiles = exacta.ppf(np.linspace(0.025, 0.975, 20))
    h, t = abanico.lines[1].get_xydata().T
    al_final = h == np.nanmax(h)
    assert 2 * h[al_final] / t[al_final] ** 2 == pytest.approx(cuantiles, abs=0.02)
    assert densidad.lines[1].get_xdata() == pytest.approx(cuantiles, abs=0.02)


@pytest.mark.parametrize("suma, sirve", [("sum()", False), ("sum(dim=-1)", True)])
def test_lo_que_pasa_el_ejercicio_2_2_sirve_en_una_grilla(ejecutada, suma, sirve):
    (celda,) = [c for c in map(fuente, leer(NOTEBOOKS[1])["cells"]) if "con_una_columna" in c]
    cuenta = f"-(((tiempos - (2 * alturas / g) ** 0.5) / sigma_t) ** 2).{suma} / 2"
    with como_en_la_notebook():
        veredicto = evaluar(celda.replace("...", cuenta), dict(ejecutada("02")))
    assert bool(veredicto) == sirve, veredicto

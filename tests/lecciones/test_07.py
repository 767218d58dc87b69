"""Lo que afirma la notebook 7. Las cifras de la red, que nbval no compara, se controlan aquí."""

import math
import random

import numpy as np
import pytest
import torch
from matplotlib.figure import Figure
from scipy import stats

from scripts.recorrido import como_en_la_notebook


@pytest.fixture
def nb(ejecutada):
    espacio = ejecutada("07")
    with como_en_la_notebook():
        torch.manual_seed(0)
        yield espacio


def caidas_con_numpy(g, viento, altura, azar, cantidad=4000, dt=0.01):
    """Otro simulador: el método de Heun, con el viento interpolado. Da tiempos en cuadros."""
    forma = np.broadcast_shapes(np.shape(g), np.shape(viento), (cantidad,))
    y, v, llegada = np.zeros(
        (3, *forma), np.float32
    )  # La precisión simple alcanza, y es más rápida.
    g, viento = np.float32(g), np.float32(viento)
    rho = math.exp(-dt / 0.2)
    u = viento * np.float32(azar.normal(size=cantidad))
    while (y < altura).any():
        siguiente = rho * u + viento * math.sqrt(1 - rho**2) * np.float32(
            azar.normal(size=cantidad)
        )
        antes = g - 0.13 * abs(v - u) * (v - u)
        relativa = v + antes * dt - siguiente
        nueva = v + (antes + g - 0.13 * abs(relativa) * relativa) * dt / 2
        avance = (v + nueva) * dt / 2
        llegada += dt * np.clip((altura - y) / avance, 0, 1)
        y, v, u = y + avance, nueva, siguiente
    return 240 * llegada


def momentos(x, p):
    media = np.average(x, weights=p)
    return media, np.sqrt(np.average((x - media) ** 2, weights=p))


@pytest.fixture(scope="module")
def referencia(ejecutada):
    """La media y el desvío de cada incógnita, sin usar el código de la notebook."""
    cuadros = (240 * ejecutada("07")["observados"]).round().reshape(3, 8).numpy()
    g, viento = np.linspace(9.68, 10.12, 12), np.linspace(0.35, 1.35, 11)
    log_v, azar = 0, np.random.default_rng(0)
    for altura, observados in zip([0.5, 1.5, 2.5], cuadros):
        caidas = caidas_con_numpy(g[:, None, None], viento[:, None], altura, azar)
        for n in observados:  # El video cuenta n cuadros con probabilidad 1 − |t − n|.
            log_v = log_v + np.log(np.clip(1 - abs(caidas - n), 1e-30, 1).mean(-1, dtype=float))
    p = np.exp(log_v - log_v.max())
    return {"g": momentos(g, p.sum(1)), "viento": momentos(viento, p.sum(0))}


def test_el_simulador_es_exacto_sin_rafagas(nb):
    g = torch.tensor([[5.0], [9.81], [15]])
    for k in 0.13, 0.26:
        exactos = np.arccosh(np.exp(k * nb["ALTURAS"].numpy())) / np.sqrt(k * g.numpy())
        assert nb["tiempos_de_llegada"](g, 0 * g, k=k).numpy() == pytest.approx(exactos, abs=1e-4)


def test_el_bucle_simple_y_el_de_tensores_simulan_lo_mismo(nb):
    random.seed(0)
    de_a_una = [len(nb["una_caida"](2.5, 9.81, 0.8)) - random.random() for _ in range(500)]
    juntas = 1000 * nb["tiempos_de_llegada"](nb["g_real"].expand(500, 1), nb["viento_real"])
    assert stats.ks_2samp(de_a_una, juntas[:, -8:].flatten()).pvalue > 0.001


def test_con_rafagas_coincide_con_otro_simulador_de_paso_fino(nb):
    g, viento = torch.full((1500, 1), 9.81), torch.full((1500, 1), 2.0)
    cuadros = 240 * nb["tiempos_de_llegada"](g, viento).reshape(-1, 3, 8)
    for i, altura in enumerate([0.5, 1.5, 2.5]):
        finos = caidas_con_numpy(9.81, 2.0, altura, np.random.default_rng(i), 12_000, dt=0.002)
        assert stats.ks_2samp(cuadros[:, i].flatten(), finos).pvalue > 0.001


@pytest.mark.parametrize("i, nombre", [(0, "g"), (1, "viento")])
def test_el_conteo_y_la_red_coinciden_con_una_referencia_independiente(nb, referencia, i, nombre):
    media, desvio = referencia[nombre]
    p = nb["marginales"][nombre].numpy()
    assert max(p[0], p[-1]) < 0.005  # La grilla abarca la posterior.
    conteo = momentos(nb["valores"][nombre].numpy(), p)
    red = float(nb["q"].mean[0, i]), float(nb["q"].stddev[0, i])
    for otra_media, otro_desvio in conteo, red:
        assert otra_media == pytest.approx(media, abs=0.3 * desvio)
        assert otro_desvio == pytest.approx(desvio, rel=0.15)


def test_la_red_cubre_entre_el_87_y_el_94_por_ciento(nb):
    verdaderos, nuevos = nb["modelo"].simular_del_prior(4000, semilla=100)
    q = nb["posterior"](nuevos)
    cubre = (abs(verdaderos - q.mean) / q.stddev < stats.norm.ppf(0.95)).double().mean(0)
    assert ((cubre > 0.87) & (cubre < 0.94)).all()


def test_los_intentos_se_ordenan_como_dice_el_texto(nb, referencia):
    def desvio(metodo, nombre, cuantil=0.005):
        return nb["corridas"][metodo].filtrar(cuantil=cuantil).resumen(nombre).desvio

    assert nb["corridas"]["sin resumir"].resumen("viento").intervalo[1] < 0.8
    assert 1 < desvio("regresión", "g") / referencia["g"][1] < 1.6
    assert 1.7 < desvio("regresión", "viento") / referencia["viento"][1] < 2.4
    assert desvio("a mano", "g") > 2 * desvio("regresión", "g")
    assert referencia["viento"][1] < desvio("a mano", "viento") < desvio("regresión", "viento")
    assert desvio("regresión", "g", 0.02) < desvio("a mano", "g", 0.0025)
    assert desvio("a mano", "viento", 0.0025) < desvio("regresión", "viento", 0.0025)
    assert nb["corridas"]["sin resumir"].filtrar(cuantil=0.0025).resumen("viento").media < 0.4


def test_los_rangos_de_abc_forman_una_loma(nb):
    rangos = (nb["muestras_de_abc"](nb["a_mano"]) < nb["verdaderos"]).double().mean(0)[:, 0]
    cajas = rangos.histc(bins=5, min=0, max=1)
    assert cajas[2] > 2 * max(cajas[0], cajas[-1])


@pytest.mark.parametrize("k, minimo, maximo", [(0.13, 1, 9), (0.065, 95, 100), (0.26, 65, 85)])
def test_la_tendencia_tiene_potencia_y_pocas_falsas_alarmas(nb, k, minimo, maximo):
    tiempos = nb["simular"](nb["g_real"].expand(300, 1), nb["viento_real"], k)
    con_la_media, con_la_tendencia = nb["alarmas"](tiempos)
    assert minimo <= con_la_tendencia <= maximo
    assert con_la_media <= 0.6 * con_la_tendencia


def test_la_tendencia_es_una_correlacion_que_no_depende_de_g(nb):
    alturas, tiempos = nb["ALTURAS"].numpy(), nb["observados"]
    esperada = np.corrcoef(alturas, tiempos.numpy() / np.arccosh(np.exp(0.13 * alturas)))[0, 1]
    for factor in 1, 1.3:
        assert float(nb["mirar"](factor * tiempos)[1]) == pytest.approx(esperada)


def test_el_control_de_la_figura_atrapa_al_simulador_equivocado(nb):
    def debajo(_, observado, replicas):
        return (replicas < observado).double().mean(0)

    assert (abs(debajo(*nb["nuestra"]) - 0.5) < 0.475).all()
    media, tendencia = debajo(*nb["pelotas"][0.26])
    assert 0.025 < media < 0.975 < tendencia
    assert debajo(*nb["pelotas"][0.16])[1] < 0.95
    assert nb["pelotas"][0.13][0].mean[0, 0] - nb["pelotas"][0.16][0].mean[0, 0] > 0.1


def test_ningun_histograma_de_los_deslizadores_queda_cortado(nb):
    cuadros = [("ver_pelota", k) for k in nb["pelotas"]]
    cuadros += [("ver_abc", nombre, c) for nombre in nb["corridas"] for c in (0.0025, 0.005, 0.02)]
    for funcion, *valores in cuadros:
        ejes = Figure().subplots(2)
        nb[funcion](*ejes, *valores)
        for ax in ejes:
            assert ax.viewLim.contains(*ax.dataLim.min), valores
            assert ax.viewLim.contains(*ax.dataLim.max), valores

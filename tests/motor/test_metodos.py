"""Los tres métodos, contra cuadraturas y fórmulas cerradas."""

from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import freefall_lib as ff
from tests.referencias import H, T, coincide, por_cuadratura, posterior_de_g

mcmc = partial(ff.metropolis_hastings, semilla=1)
con_ambos = pytest.mark.parametrize(
    "metodo", [ff.posterior_en_grilla, mcmc], ids=["grilla", "mcmc"]
)


def test_la_grilla_da_la_tabla_del_ejemplo(modelo):
    grilla = ff.posterior_en_grilla(modelo)
    r = grilla.resumen("g")
    tabla = [9.92574, 0.32342, 9.40762, 10.47076, 11.7433]
    assert [r.media, r.desvio, *r.intervalo, grilla.log_evidencia] == pytest.approx(tabla, abs=3e-4)
    assert torch.trapezoid(*reversed(grilla.densidad("g"))) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("semilla", range(5))
def test_mcmc_sin_opciones(modelo, semilla):
    resultado = ff.metropolis_hastings(modelo, semilla=semilla)
    assert resultado.ess("g") >= 10_000
    coincide(resultado.resumen("g"), posterior_de_g())


@pytest.mark.parametrize("ancho, tasa", [(0.15, 0.85), (0.5, 0.58), (0.8, 0.43), (5, 0.08)])
def test_mcmc_con_ancho(modelo, ancho, tasa):
    resultado = mcmc(modelo, ancho=ancho, inicial=10, n_pasos=5000, burn_in=500, n_cadenas=20)
    assert resultado.muestras("g").shape == (20, 4500)
    assert resultado.tasa_aceptacion == pytest.approx(tasa, abs=0.015)
    coincide(resultado.resumen("g"), posterior_de_g())


def test_la_historia_explica_cada_paso(modelo):
    recorrido, propuestas, acepta = mcmc(modelo, ancho=0.8, inicial=9).historia("g")
    assert (recorrido[:, 0] == 9).all()
    assert torch.equal(recorrido[:, 1:], torch.where(acepta, propuestas, recorrido[:, :-1]))


def test_el_factor_de_hastings_corrige_una_propuesta_asimetrica(modelo):
    def proponer(actual):
        paso = 0.3 + 0.5 * torch.randn_like(actual)
        return actual + paso, -2 * 0.3 * paso[:, 0] / 0.5**2

    coincide(mcmc(modelo, propuesta=proponer).resumen("g"), posterior_de_g())


@pytest.mark.filterwarnings("ignore:El resultado es más ancho")
@pytest.mark.parametrize(
    "epsilon, n, tasa",
    [(0.01, 8e6, 6.33e-5), (0.02, 2e6, 0.0017652), (0.05, 5e5, 0.070097), (0.2, 1e5, 0.65856)],
)
def test_abc_da_la_posterior_exacta_de_su_epsilon(modelo, epsilon, n, tasa):
    abc = ff.abc_rechazo(modelo, n_propuestas=n, epsilon=epsilon, semilla=1)
    assert abc.tasa_aceptacion == pytest.approx(tasa, abs=5 * (tasa / n) ** 0.5)
    coincide(abc.resumen("g"), posterior_de_g(epsilon=epsilon))


def test_abc_con_la_estadistica_suficiente(modelo, datos):
    x = (2 * datos.alturas).sqrt()
    abc = ff.abc_rechazo(modelo, cuantil=0.002, estadistica=lambda t: t @ x, semilla=1)
    assert len(abc.muestras("g")) == pytest.approx(1000, abs=2)
    coincide(abc.resumen("g"), posterior_de_g())


def test_un_problema_que_no_es_la_caida():
    """Conteos de Poisson con prior gamma: la posterior es otra gamma."""
    conteos = torch.tensor([3.0, 1, 4, 2])
    modelo = ff.Modelo(
        {"tasa": torch.distributions.Gamma(2.0, 0.5)},
        conteos,
        simular=lambda tasa: torch.poisson(tasa.expand(-1, 4)),
        log_verosimilitud=lambda tasa: torch.distributions.Poisson(tasa).log_prob(conteos).sum(-1),
    )
    abc = ff.abc_rechazo(modelo, epsilon=0.5, estadistica=lambda c: c.sum(-1), semilla=1)
    for resultado in ff.posterior_en_grilla(modelo), mcmc(modelo), abc:
        coincide(resultado.resumen("tasa"), stats.gamma(12, scale=1 / 4.5))


@con_ambos
def test_correlacion_extrema(metodo):
    desvios = torch.tensor([0.01, 1, 100]).double()
    covarianza = (0.9999 + 0.0001 * torch.eye(3).double()) * desvios * desvios[:, None]
    normal = torch.distributions.MultivariateNormal(desvios, covarianza)
    modelo = ff.Modelo(
        {"a": (-5, 5), "b": (-50, 50), "c": (-2000, 2000)},
        [0],
        log_verosimilitud=lambda a, b, c: normal.log_prob(torch.cat([a, b, c], 1)),
    )
    resultado = metodo(modelo)
    for nombre, desvio in zip("abc", desvios.tolist()):
        coincide(resultado.resumen(nombre), stats.norm(desvio, desvio))


@con_ambos
def test_una_posterior_curva(metodo):
    def log_v(a, b):
        return -(a**2) / 2 - ((b - a**2) / 0.1) ** 2 / 2

    modelo = ff.Modelo({"a": (-10, 10), "b": (-10, 100)}, [0], log_verosimilitud=log_v)
    coincide(metodo(modelo).resumen("a"), stats.norm())


@con_ambos
def test_dos_picos_estrechos_conservan_su_peso(metodo):
    def log_v(a):
        return torch.logaddexp(-(((a - 5) / 0.02) ** 2) / 2, 1 - ((a + 3) / 0.02) ** 2 / 2)

    x = torch.linspace(-10, 10, 20_001).double()
    resultado = metodo(ff.Modelo({"a": (-10, 10)}, [0], log_verosimilitud=log_v))
    exacta = por_cuadratura(x.numpy(), log_v(x).exp().numpy())
    assert resultado.resumen("a").media == pytest.approx(exacta.mean(), abs=0.15)


@con_ambos
def test_ruido_desconocido_con_cinco_datos(metodo, datos):
    """Asimétrica y de colas anchas: al integrar σ queda una potencia de la suma de cuadrados."""
    g = np.linspace(5, 15, 4001)
    suma = ((T - np.sqrt(2 * H / g[:, None])) ** 2).sum(1)
    exacta = por_cuadratura(g, suma**-2 * stats.gamma(2).sf(suma / (2 * 0.5**2)))
    coincide(metodo(ff.caida_libre(datos, g=(5, 15))).resumen("g"), exacta)


@pytest.mark.filterwarnings("ignore:La posterior de")
@con_ambos
def test_una_sola_altura_no_distingue_g_del_retardo(metodo):
    """La posterior es una cresta fina y curva, y la de g queda plana entre dos bordes."""
    modelo = ff.caida_libre(
        ff.Experimento(1.5, [0.553] * 20), g=(5, 15), sigma_t=0.002, t0=(-0.1, 0.1)
    )
    g = np.linspace(5, 15, 4001)
    retardo = stats.norm(0.553 - np.sqrt(3 / g), 0.002 / 20**0.5)
    coincide(metodo(modelo).resumen("g"), por_cuadratura(g, retardo.cdf(0.1) - retardo.cdf(-0.1)))


@pytest.mark.filterwarnings("ignore:La medición")
@given(st.floats(7, 13), st.floats(-5, -2), st.integers(2, 200), st.integers(0, 999))
def test_cualquier_experimento(g, log_sigma, n, semilla):
    azar, sigma = np.random.default_rng(semilla), 10**log_sigma
    h = azar.uniform(1, 3, n)
    t = np.sqrt(2 * h / g) + sigma * azar.normal(size=n)
    modelo = ff.caida_libre(ff.Experimento(h, t), g=(2, 20), sigma_t=sigma)
    exacta = posterior_de_g(h, t, sigma, entre=(g - 450 * sigma, g + 450 * sigma))
    coincide(ff.posterior_en_grilla(modelo).resumen("g"), exacta)
    coincide(mcmc(modelo).resumen("g"), exacta)


def cobertura(metodo, n):
    """De los intervalos del 90 %, en errores de Monte Carlo desde lo prometido.

    Las g verdaderas quedan lejos de los bordes: así no pasa un método que devuelva el prior.
    """
    aciertos, azar = 0, np.random.default_rng(12345)
    for i, g in enumerate(azar.uniform(7, 12, n)):
        datos = ff.Experimento(H, azar.normal(np.sqrt(2 * H / g), 0.02))
        bajo, alto = (
            metodo(ff.caida_libre(datos, g=(5, 15), sigma_t=0.02), i).resumen("g").intervalo
        )
        aciertos += bajo <= g <= alto
    return (aciertos / n - 0.9) / (0.09 / n) ** 0.5


def desde_el_prior(**opciones):
    """Las cadenas parten de lejos, así que solo cubren bien si de verdad se mueven."""
    partidas = torch.linspace(5.5, 14.5, 64)
    return lambda modelo, i: ff.metropolis_hastings(
        modelo, inicial=partidas, n_cadenas=64, n_pasos=100, burn_in=60, semilla=i, **opciones
    )


def abc_con_la_suma(modelo, i):
    opciones = {"n_propuestas": 2e4, "cuantil": 0.01, "estadistica": lambda t: t.sum(-1)}
    return ff.abc_rechazo(modelo, semilla=i, **opciones)


@pytest.mark.filterwarnings("ignore::freefall_lib.Aviso")
@pytest.mark.parametrize(
    "metodo",
    [
        lambda m, _: ff.posterior_en_grilla(m),
        desde_el_prior(),
        desde_el_prior(ancho=0.8),
        abc_con_la_suma,
    ],
    ids=["grilla", "mcmc", "mcmc con ancho", "abc"],
)
def test_los_intervalos_del_90_cubren_el_90(metodo):
    """Y no más: un intervalo que cubre de sobra también es un error."""
    assert abs(cobertura(metodo, 300)) < 3


@pytest.mark.filterwarnings("ignore::freefall_lib.Aviso")
def test_unas_cadenas_quietas_no_pasarian_esa_prueba():
    assert cobertura(desde_el_prior(ancho=1e-9), 100) > 3

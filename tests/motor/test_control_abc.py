"""El control de ABC, que solo ve el simulador, contra el ancho verdadero que da la grilla."""

import dataclasses

import numpy as np
import pytest
import torch
from scipy import stats
from torch import distributions as dist

import freefall_lib as ff


def caidas(n, azar, **opciones):
    h = np.linspace(0.5, 2.5, n)
    datos = ff.Experimento(h, azar.normal(np.sqrt(2 * h / azar.uniform(7, 13)), 0.02))
    return ff.caida_libre(datos, **{"g": (5, 15), "sigma_t": 0.02} | opciones)


def sorteos_de(familia, prior, observados):
    observados = torch.as_tensor(observados).double()
    return ff.Modelo(
        {"a": prior},
        observados,
        lambda a: familia(a.expand(-1, len(observados))).sample(),
        lambda a: familia(a).log_prob(observados).sum(1),
    )


CASOS = {
    "5 caídas": lambda azar: caidas(5, azar),
    "20 caídas": lambda azar: caidas(20, azar),
    "ruido desconocido": lambda azar: caidas(20, azar, sigma_t=(0.001, 0.1)),
    "retardo desconocido": lambda azar: caidas(10, azar, t0=(-0.1, 0.1)),
    "conteos": lambda azar: sorteos_de(dist.Poisson, dist.Gamma(2.0, 0.5), azar.poisson(3, 4)),
    "monedas": lambda azar: sorteos_de(dist.Bernoulli, (0, 1), azar.random(10) < 0.6),
    "dato débil": lambda azar: sorteos_de(
        lambda a: dist.Normal(a, 0.5), (-1, 1), azar.normal(0, 0.7, 1)
    ),
    "colas de Cauchy": lambda azar: sorteos_de(
        lambda a: dist.Cauchy(a, 1), (-10, 10), azar.standard_cauchy(15)
    ),
    "dos picos": lambda azar: sorteos_de(
        lambda a: dist.Normal(a**2, 0.3), (-3, 3), azar.normal(4, 0.3, 2)
    ),
}


@pytest.mark.filterwarnings("ignore::freefall_lib.Aviso")
def test_casi_nunca_se_equivoca():
    azar, buenos, malos = np.random.default_rng(0), [], []
    for semilla in range(8):
        for armar in CASOS.values():
            modelo = armar(azar)
            solo_simula = dataclasses.replace(modelo, log_verosimilitud=None)
            abc = ff.abc_rechazo(solo_simula, n_propuestas=1e5, cuantil=0.004, semilla=semilla)
            grilla = ff.posterior_en_grilla(modelo)
            exceso = max(abc.resumen(n).desvio / grilla.resumen(n).desvio for n in modelo.priors)
            if not 1.15 < exceso < 1.4:
                (buenos if exceso < 1.15 else malos).append(bool(abc.falla()))
    print(f"Objetados: {sum(buenos)} de {len(buenos)} buenos y {sum(malos)} de {len(malos)} malos.")
    assert len(buenos) > 20 and np.mean(buenos) < 0.05
    assert len(malos) > 8 and np.mean(malos) > 0.8


@pytest.mark.parametrize("n, opciones", [(119, {}), (20, {"sigma_t": (0.005, 0.05)})])
def test_sin_tolerancia_se_niega_y_el_remedio_sirve(n, opciones):
    modelo = caidas(n, np.random.default_rng(1), **opciones)
    with pytest.raises(ValueError, match="más ancho.*estadística.*cuantil=0.002"):
        ff.abc_rechazo(modelo, n_propuestas=2e5, semilla=1)
    with pytest.warns(ff.Aviso, match="más ancho"):
        assert ff.abc_rechazo(modelo, n_propuestas=2e5, cuantil=0.002, semilla=1).n_aceptadas == 400
    x = torch.linspace(1, 5, n).double().sqrt()

    def resumir(t):
        pendiente = t @ x / (x @ x)
        return torch.stack([pendiente, (t - pendiente[:, None] * x).std(1)], 1)[
            :, : len(modelo.priors)
        ]

    abc = ff.abc_rechazo(
        modelo,
        n_propuestas=1e6 if opciones else 2e5,
        cuantil=0.0005,
        estadistica=resumir,
        semilla=1,
    )
    for nombre in modelo.priors:
        exacto = ff.posterior_en_grilla(modelo).resumen(nombre)
        assert abc.resumen(nombre).desvio == pytest.approx(exacto.desvio, rel=0.25)


@pytest.mark.parametrize("semilla", range(4))
def test_las_colas_anchas_no_tapan_un_resultado_ancho(semilla):
    modelo = CASOS["colas de Cauchy"](np.random.default_rng(semilla))
    with pytest.raises(ValueError, match="más ancho"):
        ff.abc_rechazo(modelo, n_propuestas=1e5, semilla=semilla)


@pytest.mark.parametrize("semilla", range(8))
def test_el_tope_de_una_uniforme_con_su_maximo_no_se_objeta(semilla):
    y = np.random.default_rng(semilla).uniform(0, 37, 10)
    modelo = ff.Modelo({"L": (0, 100)}, y, lambda L: L * torch.rand(len(L), 10))
    abc = ff.abc_rechazo(modelo, estadistica=lambda x: x.amax(1), semilla=semilla)
    exacta = stats.truncpareto(9, 100 / y.max(), scale=y.max())
    assert abc.resumen("L").desvio == pytest.approx(exacta.std(), rel=0.25)
    with pytest.raises(ValueError, match="al menos"):  # El mínimo, en cambio, informa poco.
        ff.abc_rechazo(modelo, n_propuestas=1e5, estadistica=lambda x: x.amin(1), semilla=semilla)


@pytest.mark.parametrize("ruido, causa", [(0, "no tiene ruido"), (0.001, "no se parecen")])
def test_un_simulador_con_menos_ruido_que_los_datos(datos, ruido, causa):
    def simular(g):
        return (2 * datos.alturas / g).sqrt() + ruido * torch.randn(len(g), 5)

    modelo = ff.Modelo({"g": (5, 15)}, datos.tiempos, simular)
    with pytest.raises(ValueError, match=causa):
        ff.abc_rechazo(modelo, semilla=1)
    with pytest.warns(ff.Aviso, match=causa):
        ff.abc_rechazo(modelo, cuantil=0.002, semilla=1)

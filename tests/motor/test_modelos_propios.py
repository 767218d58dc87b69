"""Modelos como los escribe la gente: corren, o el mensaje nombra la causa."""

import copy
import math
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import stats
from scipy.integrate import odeint
from torch import distributions as dist

import freefall_lib as ff
from tests.referencias import coincide, por_cuadratura

METODOS = {
    "grilla": ff.posterior_en_grilla,
    "mcmc": lambda modelo: ff.metropolis_hastings(modelo, semilla=1),
    "abc": lambda modelo: ff.abc_rechazo(modelo, semilla=1),
}
con_los_tres = pytest.mark.parametrize("metodo", METODOS.values(), ids=METODOS)
doble = torch.DoubleTensor


def medido(prior, valor, ruido):
    return ff.Modelo(
        {"a": prior},
        [valor],
        lambda a: a + ruido * torch.randn_like(a),
        lambda a: -(((a - valor) / ruido) ** 2) / 2,
    )


@con_los_tres
def test_un_prior_log_uniforme(metodo):
    prior = dist.TransformedDistribution(dist.Uniform(math.log(0.01), 2.0), dist.ExpTransform())
    x = np.linspace(0.01, math.e**2, 100_001)
    exacta = por_cuadratura(x, stats.norm(1, 0.25).pdf(x) / x)
    coincide(metodo(medido(prior, 1, 0.25)).resumen("a"), exacta)


@con_los_tres
@pytest.mark.parametrize(
    "prior", [dist.Normal(torch.zeros(1), 1), dist.Independent(dist.Normal(torch.zeros(1), 1), 1)]
)
def test_un_prior_de_forma_uno(metodo, prior):
    coincide(metodo(medido(prior, 1, 1)).resumen("a"), stats.norm(0.5, 0.5**0.5))


@con_los_tres
def test_la_velocidad_de_la_luz(metodo):
    c = 299_792_458
    r = metodo(medido(dist.Normal(doble([c]), 5), c + 4, 5)).resumen("a")
    assert (r.media - c, r.desvio) == pytest.approx((2, 5 / 2**0.5), abs=0.02 + 5 * r.error_mc)


@con_los_tres
def test_un_valor_diminuto_sale_en_notacion_cientifica(metodo):
    r = metodo(medido((0, 1e-18), 1.6e-19, 2e-20)).resumen("a")
    assert repr(r).startswith(("a = 1.6", "a = 1.5")) and repr(r).count("e-19") == 4


@con_los_tres
@pytest.mark.parametrize("prior", [(0, 1), dist.Beta(1.0, 1.0)])
def test_un_simulador_de_enteros_y_una_probabilidad_pegada_al_uno(metodo, prior):
    def simular(p):
        return (torch.rand(len(p), 10) < p).sum(1)

    modelo = ff.Modelo({"p": prior}, [10], simular, lambda p: 10 * p.log())
    coincide(metodo(modelo).resumen("p"), stats.beta(11, 1))


@pytest.mark.parametrize(
    "prior, causa",
    [
        (stats.norm(0, 1), "es de SciPy"),
        (dist.Normal(299_792_458.0, 5.0), "set_default_dtype"),
        (dist.Normal(torch.zeros(2), 1), "una sola variable"),
        (dist.Poisson(3.0), "continuo"),
        (dist.LogNormal(5000.0, 1.0), "es el logaritmo del valor típico"),
    ],
)
def test_un_prior_que_no_sirve(prior, causa):
    with pytest.raises(ValueError, match=causa):
        medido(prior, 0, 1)


@pytest.mark.parametrize(
    "simular, causa",
    [
        (lambda a: a + torch.randn(2), "mismo ruido en todas las filas"),
        (lambda a: math.sqrt(a) + torch.randn(2), r"(?s)math.sqrt.a.*forma \(500, 1\)"),
        (lambda a: torch.randn(2) if a > 1 else torch.zeros(2), "un solo valor"),
        (lambda b: b, "con estos nombres: a"),
        (lambda a, sigma: a, "a, sigma: falta o sobra un prior"),
        (lambda a: math.exp(a * torch.ones(2)), r"math.exp\(a"),
        (lambda a: None, "return"),
    ],
)
def test_un_simulador_mal_escrito(simular, causa):
    modelo = ff.Modelo({"a": (0, 4)}, [1, 2], simular)
    for usar in ff.abc_rechazo, lambda m: m.simular_del_prior(10):
        with pytest.raises(ValueError, match=causa):
            usar(modelo)


Y = doble([1.0, 2.1, 2.9])


@pytest.mark.parametrize(
    "log_v, se_ve",
    [
        (lambda a: dist.Normal(a, doble([1, 0, 1])).log_prob(Y).sum(1), "parameter scale"),
        (lambda a: dist.Normal(a * doble([1, math.nan, 3]), 1).log_prob(Y).sum(1), "parameter loc"),
        (lambda a: -((Y - a * doble([1, math.nan, 3])) ** 2).sum(1), "da NaN.*con a = "),
        (lambda a: -((Y[:, None] - a) ** 2).sum(1), r"Y\[:, None\].*\(500, 1\)"),
        (lambda a: -((pd.Series(Y) - a) ** 2).sum(1), r"pd.Series.*\(500, 1\)"),
        (lambda a: odeint(lambda y, t: -a * y, 1, [0, 1]), r"odeint.*\(500, 1\)"),
    ],
)
def test_una_verosimilitud_que_falla_muestra_donde_y_con_que(log_v, se_ve):
    with pytest.raises(ValueError, match=f"(?s)^log_verosimilitud .*{se_ve}") as error:
        ff.metropolis_hastings(ff.Modelo({"a": (0, 4)}, Y, None, log_v))
    assert "Achicar" not in str(error.value)


@pytest.mark.parametrize("metodo", ["grilla", "mcmc"])
@pytest.mark.parametrize("forma", [0.01, 0.001])
def test_un_prior_gamma_amontonado_en_el_cero(metodo, forma):
    prior = dist.Gamma(forma, 1.0)
    modelo = ff.Modelo({"a": prior}, [0], None, lambda a: 10 * a.log() - 4 * a)
    coincide(METODOS[metodo](modelo).resumen("a"), stats.gamma(10 + forma, scale=1 / 5))


@con_los_tres
@pytest.mark.parametrize("escala", [1e23, 1e-23, 1e-34])
def test_un_prior_extremo_en_precision_simple(metodo, escala):
    r = metodo(medido(dist.Normal(5 * escala, 0.3 * escala), 6 * escala, 0.4 * escala)).resumen("a")
    coincide(r, stats.norm(5.36 * escala, 0.24 * escala))


def lecturas(valores, prior, ruido):
    return ff.Modelo(
        {"a": prior},
        valores,
        lambda a: a + ruido * torch.randn(len(a), len(valores), dtype=a.dtype),
        lambda a: -(((valores - a) / ruido) ** 2).sum(1) / 2,
    )


@pytest.mark.parametrize("metodo", METODOS)
def test_unos_datos_en_precision_simple_se_rechazan_solo_si_importa(metodo):
    correr = METODOS[metodo]
    if metodo == "abc":
        correr = partial(ff.abc_rechazo, estadistica=lambda x: x.mean(1), semilla=1)
    ruidos = np.random.default_rng(0).normal(0, 0.05, 10)
    rydberg, prior = doble(10973731.57 + ruidos), (10973730, 10973733)
    with pytest.raises(ValueError, match="precisión simple"):
        correr(lecturas(rydberg.float(), prior, 0.05))
    for valores, limites in (rydberg, prior), (doble(981 + ruidos).float(), (980, 982)):
        r, centro = correr(lecturas(valores, limites, 0.05)).resumen("a"), valores.double().mean()
        assert (r.media - centro, r.desvio) == pytest.approx((0, 0.0158), abs=2e-4 + 5 * r.error_mc)


def test_una_estadistica_con_azar_no_se_toma_por_cifras_perdidas():
    def con_ruido(datos):
        return datos + 0.2 * torch.randn_like(datos)

    abc = ff.abc_rechazo(medido((-9, 9), 0.5, 1), estadistica=con_ruido, cuantil=0.002, semilla=1)
    assert abc.resumen("a").desvio == pytest.approx(1.04**0.5, abs=5 * abc.resumen("a").error_mc)


def test_tambien_importan_las_cifras_de_x():
    t = 2_460_000.5 + np.linspace(0, 3, 20)
    y, t = doble(2 * (t - t[0])), torch.tensor(t, dtype=torch.float32)
    modelo = ff.Modelo({"a": (0, 4)}, y, None, lambda a: -1e4 * ((y - a * (t - t[0])) ** 2).sum(1))
    with pytest.raises(ValueError, match="precisión simple"):
        ff.posterior_en_grilla(modelo)


def test_buscar_picos_no_evalua_justo_en_el_borde_del_prior():
    def log_v(a):
        raiz = torch.linalg.cholesky(a[:, :, None] ** 2)[:, 0]  # Falla si a² se redondea a cero.
        return 10 * raiz.log() - 40 * a

    mcmc = ff.metropolis_hastings(ff.Modelo({"a": (0, 4)}, [0], None, log_v), semilla=1)
    coincide(mcmc.resumen("a"), stats.gamma(11, scale=1 / 40))


def test_la_grilla_no_imprime_la_evidencia(modelo):
    assert "evidencia" not in repr(ff.posterior_en_grilla(modelo))


@pytest.mark.parametrize(
    "metodo", [ff.posterior_en_grilla, lambda m: ff.metropolis_hastings(m, ancho=1, inicial=0.5)]
)
@pytest.mark.parametrize(
    "sin_log", [lambda a: torch.exp(-(((a - 0.4) / 0.05) ** 2)), lambda a: a**7 * (1 - a) ** 3]
)
def test_una_verosimilitud_sin_logaritmo(metodo, sin_log):
    with pytest.raises(ValueError, match="faltarle el logaritmo"):
        metodo(ff.Modelo({"a": (0, 1)}, [0], None, sin_log))


@pytest.mark.parametrize("log_v", [lambda a: 0 * a, lambda a: 3 * a, lambda a: 50 - (a - 0.5) ** 2])
def test_un_logaritmo_positivo_no_se_confunde_con_eso(log_v):
    x = np.linspace(0, 1, 10_001)
    grilla = ff.posterior_en_grilla(ff.Modelo({"a": (0, 1)}, [0], None, log_v))
    coincide(grilla.resumen("a"), por_cuadratura(x, np.exp(log_v(x))))


@con_los_tres
def test_el_costo_cuenta_todo(metodo):
    filas, base = [], medido((-5, 5), 1, 0.5)

    def contando(funcion):
        return lambda a: filas.append(len(a)) or funcion(a)

    modelo = ff.Modelo(base.priors, [1], contando(base.simular), contando(base.log_verosimilitud))
    assert metodo(modelo).costo == sum(filas)


@con_los_tres
@pytest.mark.parametrize("copiar", [copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))])
def test_un_resultado_se_puede_copiar_y_guardar(metodo, copiar, modelo):
    resultado = metodo(modelo)
    copia = copiar(resultado)
    assert repr(copia) == repr(resultado) == repr(metodo(copia.modelo))


def test_comparar_no_es_un_str_que_colab_mostraria_entre_comillas(modelo):
    tabla = ff.comparar({"grilla": ff.posterior_en_grilla(modelo)}, "g")
    assert not isinstance(tabla, str) and str(tabla) == repr(tabla) and "\ngrilla " in str(tabla)

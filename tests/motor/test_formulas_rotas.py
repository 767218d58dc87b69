"""Una fórmula rota no es «imposible», y la función del estudiante y el motor no se estorban."""

import math

import numpy as np
import pytest
import torch
from scipy import stats
from torch import distributions as dist

import freefall_lib as ff
from tests.referencias import H, T, coincide, por_cuadratura, posterior_de_g

METODOS = {
    "grilla": ff.posterior_en_grilla,
    "mcmc": lambda modelo: ff.metropolis_hastings(modelo, semilla=1),
}
con_los_dos = pytest.mark.parametrize("metodo", METODOS.values(), ids=METODOS)
doble = torch.DoubleTensor


def con_verosimilitud(priors, log_v):
    return ff.Modelo(priors, [0], log_verosimilitud=log_v)


def chi2_del_ejemplo(g):
    return (((doble(T) - (2 * doble(H) / g) ** 0.5) / 0.02) ** 2).sum(dim=1)


@con_los_dos
def test_olvidar_logits_da_el_error_de_torch(metodo):
    x, exitos = doble([-2, -1, 0, 1, 2]), doble([1, 5, 10, 15, 19])

    def modelo(opcion):
        return con_verosimilitud(
            {"a": (-5, 5), "b": (-5, 5)},
            lambda a, b: dist.Binomial(20, **{opcion: a + b * x}).log_prob(exitos).sum(1),
        )

    with pytest.raises(ValueError, match=r"(?s)falló con a = .*, b = .*Expected parameter probs"):
        metodo(modelo("probs"))
    b = metodo(modelo("logits")).resumen("b")
    assert (b.media, b.desvio) == pytest.approx((1.36, 0.25), abs=0.02)


@con_los_dos
def test_un_error_porcentual_con_un_punto_negativo(metodo):
    x = torch.arange(0, 101, 10).double()
    y = 2 * x - 10

    def modelo(desvio):
        def log_v(a, b):
            curva = a * x + b
            return (-0.5 * ((y - curva) / desvio(curva)) ** 2 - desvio(curva).log()).sum(1)

        return con_verosimilitud({"a": (0, 5), "b": (-50, 50)}, log_v)

    with pytest.raises(ValueError, match=r"(?s)da NaN en 2\d\d de 500.*con a = .*log_v.isnan"):
        metodo(modelo(lambda curva: 0.05 * curva))
    b = metodo(modelo(lambda curva: 0.05 * curva.abs())).resumen("b")
    assert (b.media, b.desvio) == pytest.approx((-10, 0.4), abs=0.1)


@con_los_dos
def test_una_mezcla_con_una_uniforme_y_su_remedio(metodo):
    azar = np.random.default_rng(0)
    y = np.append(azar.uniform(0, 5, 60), azar.normal(8, 0.5, 40))

    def modelo(**opciones):
        def log_v(tope):
            fondo = dist.Uniform(0, tope, **opciones).log_prob(doble(y)).exp()
            pico = dist.Normal(8, 0.5).log_prob(doble(y)).exp()
            return (0.6 * fondo + 0.4 * pico).log().sum(1)

        return con_verosimilitud({"tope": (1, 20)}, log_v)

    with pytest.raises(ValueError, match=r"(?s)within the support.*validate_args=False"):
        metodo(modelo())
    topes = np.linspace(4.5, 7, 20_001)
    densidades = 0.6 * stats.uniform(0, topes[:, None]).pdf(y) + 0.4 * stats.norm(8, 0.5).pdf(y)
    exacta = por_cuadratura(topes, densidades.prod(axis=1))
    coincide(metodo(modelo(validate_args=False)).resumen("tope"), exacta)


@con_los_dos
@pytest.mark.filterwarnings("ignore:La posterior de a se apoya")
def test_la_linea_que_sugiere_el_mensaje_sirve(metodo):
    def rota(a):
        return -(((a - 1).sqrt() - 1) ** 2) / 2

    with pytest.raises(ValueError, match="da NaN") as error:
        metodo(con_verosimilitud({"a": (0, 4)}, rota))
    linea = str(error.value).splitlines()[-1].replace("return", "").strip()
    arreglada = con_verosimilitud(
        {"a": (0, 4)}, lambda a: eval(linea, {"torch": torch, "log_v": rota(a)})
    )
    a = np.linspace(1, 4, 20_001)
    coincide(metodo(arreglada).resumen("a"), por_cuadratura(a, stats.norm((a - 1) ** 0.5).pdf(1)))


@con_los_dos
def test_un_nan_raro_en_el_prior_se_rechaza_solo_si_toca_a_la_posterior(metodo):
    def medido(valor):
        return con_verosimilitud({"a": (-1, 999)}, lambda a: -((a - valor) ** 2) / 2 + 0 * a.sqrt())

    coincide(metodo(medido(50)).resumen("a"), stats.norm(50, 1))
    with pytest.raises(ValueError, match="da NaN .* vecinos de la posterior"):
        metodo(medido(0))


@con_los_dos
@pytest.mark.parametrize("desvio", [0.5, 1.0])
def test_no_se_evalua_donde_no_llegan_ni_el_prior_ni_la_posterior(metodo, desvio):
    """Con g < 0, torch se quejaría; y el desvío desconocido alarga el templado."""

    def log_v(g, sigma):
        return dist.Normal((2 * doble(H) / g).sqrt(), sigma / 2).log_prob(doble(T)).sum(1)

    priors = {"g": dist.Normal(9.8, desvio), "sigma": (0, 0.1)}
    g = np.linspace(5, 15, 2001)
    sigma = np.linspace(1e-3, 0.05, 300)[:, None, None]
    densidad = stats.norm(np.sqrt(2 * H / g[:, None]), sigma).pdf(T).prod(axis=2).sum(axis=0)
    exacta = por_cuadratura(g, densidad * stats.norm(9.8, desvio).pdf(g))
    coincide(metodo(con_verosimilitud(priors, log_v)).resumen("g"), exacta)


TIEMPOS = torch.arange(8).double()
TENSIONES = doble([4.89, 2.93, 1.76, 1.19, 0.57, 0.31, 0.21, 0.29])


def ruido(tau, sigma):
    return dist.Normal(5 * torch.exp(-TIEMPOS / tau), sigma)


@con_los_dos
@pytest.mark.parametrize(
    "log_v, causa",
    [
        (lambda tau, s: -ruido(tau, s).log_prob(TENSIONES).sum(1), "crecer sin límite"),
        (lambda tau, s: ((ruido(tau, s).mean - TENSIONES) / s).sum(1) - 9, "crecer sin límite"),
        (lambda tau, s: ruido(tau, s).log_prob(ruido(2, 1).mean).sum(1), "se redujo a un punto"),
        (lambda tau, s: dist.Poisson(tau).log_prob(TENSIONES).sum(1), "todos los demás puntos"),
        (lambda tau, s: math.exp(-TIEMPOS / tau), "(?s)todos los demás puntos.*como math"),
    ],
)
def test_otros_descuidos(metodo, log_v, causa):
    with pytest.raises(ValueError, match=causa) as error:
        metodo(con_verosimilitud({"tau": (0.5, 5), "s": (0, 1)}, log_v))
    assert "validate_args" not in str(error.value)


@pytest.mark.parametrize("sumar", [lambda x: x.sum(1), lambda x: x.sum(1, keepdim=True)])
def test_la_linea_que_se_sugiere_ante_un_error_de_torch_sirve(sumar):
    def log_v(sigma, **opciones):
        return sumar(dist.Normal(0, sigma, **opciones).log_prob(TENSIONES))

    priors = {"sigma": dist.Normal(1.0, 2.0)}
    with pytest.raises(ValueError, match="validate_args=False") as error:
        ff.posterior_en_grilla(con_verosimilitud(priors, log_v))
    linea = str(error.value).splitlines()[-1].replace("return", "").strip()

    def arreglada(sigma):
        nombres = {"log_v": log_v(sigma, validate_args=False), "es_posible": sigma > 0}
        return eval(linea, {"torch": torch} | nombres)

    s = np.linspace(0.1, 15, 10_001)
    densidad = stats.norm(0, s[:, None]).pdf(TENSIONES).prod(axis=1) * stats.norm(1, 2).pdf(s)
    grilla = ff.posterior_en_grilla(con_verosimilitud(priors, arreglada))
    coincide(grilla.resumen("sigma"), por_cuadratura(s, densidad))


def test_un_ancho_enorme_no_evalua_en_el_borde_del_prior():
    modelo = con_verosimilitud({"s": (0, 9)}, lambda s: dist.Normal(0, s**2).log_prob(doble([1])))
    mcmc = ff.metropolis_hastings(modelo, ancho=9, inicial=1, n_pasos=4000, n_cadenas=16, semilla=1)
    s = np.linspace(0.01, 9, 9001)
    coincide(mcmc.resumen("s"), por_cuadratura(s, stats.norm(0, s**2).pdf(1)))


@pytest.mark.parametrize("nombre", [*METODOS, "abc"])
def test_la_caida_sabe_que_una_g_negativa_es_imposible(nombre, datos):
    metodo = METODOS.get(nombre, lambda modelo: ff.abc_rechazo(modelo, semilla=1))
    modelo = ff.caida_libre(datos, g=dist.Normal(9.8, 8.0), sigma_t=0.02)
    assert metodo(modelo).resumen("g").media == pytest.approx(9.926, abs=0.05)


def test_un_simulador_roto_y_su_remedio():
    def roto(a):
        return (a - 1).sqrt() + 0.1 * torch.randn_like(a)

    with pytest.raises(ValueError, match="simular da NaN") as error:
        ff.abc_rechazo(ff.Modelo({"a": (0, 4)}, [1], roto))
    linea = str(error.value).splitlines()[-1].replace("return", "").strip()
    arreglado = ff.Modelo(
        {"a": (0, 4)}, [1], lambda a: eval(linea, {"torch": torch, "simulados": roto(a)})
    )
    a = np.linspace(1, 4, 20_001)
    exacta = por_cuadratura(a, stats.norm((a - 1) ** 0.5, 0.1).pdf(1))
    coincide(ff.abc_rechazo(arreglado, semilla=1).resumen("a"), exacta)


@pytest.mark.parametrize("valor", [-math.inf, math.nan])
def test_templar_una_nube_imposible(valor):
    modelo = con_verosimilitud({"a": (0, 1)}, lambda a: torch.full_like(a, valor))
    with pytest.raises(ValueError, match="No se puede pesar la nube"):
        list(ff.templar(modelo))


@pytest.mark.parametrize(
    "ruido",
    [
        lambda a: torch.randn(a.shape, generator=torch.manual_seed(0)),
        lambda a: torch.manual_seed(0) and doble(np.random.normal(size=a.shape)),
        lambda a: doble(np.random.default_rng(0).normal(size=a.shape)),
    ],
)
def test_un_simulador_que_vuelve_a_sembrar_se_rechaza(ruido):
    with pytest.raises(ValueError, match="los mismos números en cada llamada"):
        ff.abc_rechazo(ff.Modelo({"a": (0, 4)}, [1], lambda a: a + ruido(a)), semilla=0)


@con_los_dos
def test_sembrar_en_la_verosimilitud_no_cambia_nada(metodo):
    def log_v(g):
        torch.manual_seed(1)
        return -chi2_del_ejemplo(g) / 2

    resumen = metodo(con_verosimilitud({"g": (5, 15)}, log_v)).resumen("g")
    sin_sembrar = con_verosimilitud({"g": (5, 15)}, lambda g: -chi2_del_ejemplo(g) / 2)
    assert resumen == metodo(sin_sembrar).resumen("g")
    coincide(resumen, posterior_de_g())


def test_sembrar_en_la_estadistica_no_cambia_nada(modelo):
    sembrando = ff.abc_rechazo(modelo, estadistica=lambda t: torch.manual_seed(0) and t, semilla=1)
    assert sembrando.resumen("g") == ff.abc_rechazo(modelo, semilla=1).resumen("g")


def con_dot(g):
    h, t = doble(H).float(), doble(T).float()
    x = torch.sqrt(2 * h)
    return -(t.dot(t) - 2 * x.dot(t) / g**0.5 + x.dot(x) / g) / 2 / 0.02**2


def con_una_capa(g):
    capa = torch.nn.Linear(1, 5, bias=False)
    capa.weight.data = doble(2 * H).sqrt().float()[:, None]
    return -(((capa(g.float() ** -0.5) - doble(T)) / 0.02) ** 2).sum(1) / 2


def con_func_grad(g):
    return torch.func.grad(lambda x: -(x**2 * chi2_del_ejemplo(g)).sum() / 4)(g[:, 0] ** 0)


def con_autograd(g):
    x = torch.ones(len(g), dtype=g.dtype, requires_grad=True)
    return torch.autograd.grad(-(x**2 * chi2_del_ejemplo(g)).sum() / 4, x)[0]


@pytest.mark.parametrize("log_v", [con_dot, con_una_capa, con_func_grad, con_autograd])
def test_los_controles_no_rompen_un_modelo_valido(log_v):
    mcmc = ff.metropolis_hastings(con_verosimilitud({"g": (5, 15)}, log_v), semilla=1)
    coincide(mcmc.resumen("g"), posterior_de_g())


LOGISTICA = dist.TransformedDistribution(dist.Uniform(0.0, 1.0), dist.SigmoidTransform().inv)


@pytest.mark.parametrize("nombre", [*METODOS, "abc"])
@pytest.mark.parametrize(
    "prior, densidad, dato",
    [
        (dist.Gumbel(0.0, 1.0), stats.gumbel_r().pdf, 1),
        (LOGISTICA, stats.logistic().pdf, 1),
        (dist.Weibull(1.0, 2.0), stats.weibull_min(2).pdf, 1),
        (dist.VonMises(3.0, 2.0), stats.vonmises(2, 3).pdf, 3.2),
    ],
)
def test_priors_con_inversas_y_con_vueltas(nombre, prior, densidad, dato):
    metodo = METODOS.get(nombre, lambda modelo: ff.abc_rechazo(modelo, semilla=1))
    modelo = ff.Modelo(
        {"a": prior},
        [dato],
        lambda a: a + 0.3 * torch.randn_like(a),
        lambda a: -(((a - dato) / 0.3) ** 2) / 2,
    )
    a = np.linspace(dato - 2, dato + 2, 20_001)
    exacta = por_cuadratura(a, densidad(a) * stats.norm(dato, 0.3).pdf(a))
    coincide(metodo(modelo).resumen("a"), exacta)

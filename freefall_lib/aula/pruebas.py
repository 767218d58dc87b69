"""Una prueba por ejercicio, con una pista para cada error clásico. ¡Contiene las respuestas!

Las tolerancias de las pruebas al azar son de más de cinco errores de Monte Carlo.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..experimento.fisica import tiempo_de_caida

PRUEBAS: dict[str, Callable[[Callable], None]] = {}
ALTURAS, SIGMA = torch.tensor([0.4, 0.9, 1.3, 2.2]).double(), torch.tensor(0.03).double()
EJE = "La cuenta va sobre el eje equivocado: hace falta un número por fila, con dim=-1."


class Pista(Exception):
    """La respuesta no es correcta, y este es el motivo probable."""


def prueba(funcion: Callable[[Callable], None]) -> Callable[[Callable], None]:
    """Registra una prueba con el nombre de su ejercicio."""
    PRUEBAS[funcion.__name__] = funcion
    return funcion


def _tensor(valor: Any) -> Tensor:
    if isinstance(valor, list | tuple):
        valor = [x.tolist() if isinstance(x, Tensor) else x for x in valor]
    return torch.from_numpy(np.array(valor.tolist() if isinstance(valor, Tensor) else valor, float))


def _exigir(condicion: Any, pista: str) -> None:
    if not condicion:
        raise Pista(pista)


def _cotejar(respuesta: Any, correcto: Any, errores: dict[str, Any], rtol: float = 1e-3) -> None:
    """Acepta el valor correcto; si coincide con el de un error conocido, da esa pista."""
    obtenido = _tensor(respuesta).squeeze()
    for pista, valor in [("", correcto), *errores.items()]:
        valor = _tensor(valor).squeeze()
        if valor.shape == obtenido.shape and obtenido.allclose(valor, rtol, 1e-6, equal_nan=True):
            return _exigir(not pista, pista)
    raise Pista("El resultado no es el esperado: conviene probar un caso pequeño a mano.")


def _revisar_simulaciones(respuesta: Any, ideales: Tensor, n: int) -> None:
    ruido = _tensor(respuesta)
    compartido = (
        "Todas las simulaciones comparten un mismo sorteo del ruido: hace falta uno por dato."
    )
    _exigir(ruido.shape != ideales.shape, compartido)
    _exigir(ruido.shape == (n, len(ideales)), "Debe haber una fila por experimento simulado.")
    ruido = ruido - ideales
    _exigir(ruido.abs().max() > 1e-6, "Falta sumar el ruido.")
    desvio = ruido.std(0).mean()
    _exigir(desvio > 1e-7, compartido)
    _exigir(ruido.T.corrcoef()[0, 1] < 0.5, "Los datos de un experimento comparten el mismo ruido.")
    _exigir(abs(desvio / SIGMA**2 - 1) > 0.1, "El ruido se multiplica por σ, no por σ².")
    _exigir(
        abs(desvio / SIGMA - 1) < 0.04,
        "El desvío del ruido no es el σ recibido. ¿Se usó ese argumento? ¿Y torch.randn, que es "
        "normal, en lugar de torch.rand?",
    )
    _exigir(ruido.mean(0).abs().max() < 0.1 * SIGMA, "El valor medio no es el de la fórmula ideal.")


def _revisar_log_verosimilitud(respuesta: Any, residuos: Tensor) -> None:
    obtenido, exacto = _tensor(respuesta).flatten(), -0.5 * (residuos / SIGMA).square().sum(1)
    _exigir(obtenido.shape == exacto.shape, "Falta sumar sobre las mediciones, con dim=-1.")
    relativo = exacto - exacto[0]  # Una constante sumada no cambia la posterior.
    errores = {
        "El residuo al cuadrado se divide por σ², no por σ.": relativo * SIGMA,
        "Falta el signo menos: un residuo grande debe bajar la verosimilitud.": -relativo,
        "Falta el factor ½ de la gaussiana.": 2 * relativo,
        "Los términos se suman; no se promedian.": relativo / residuos.shape[1],
    }
    _cotejar(obtenido - obtenido[0], relativo, errores)


@prueba
def simulador(f: Callable) -> None:
    g = _tensor(3.7)
    _revisar_simulaciones(f(g, ALTURAS, SIGMA, 5000), tiempo_de_caida(ALTURAS, g), 5000)


@prueba
def estimador(f: Callable) -> None:
    x, t = (2 * ALTURAS).sqrt(), tiempo_de_caida(ALTURAS, 8) + SIGMA * torch.randn(7, 4)
    pendiente, respuesta = t @ x / (x @ x), _tensor(f(ALTURAS, t))
    _exigir(respuesta.numel() == 7, EJE)
    errores = {"Esa es la pendiente: falta pasar a g.": pendiente, "Eso es √g.": 1 / pendiente}
    _cotejar(respuesta, pendiente**-2, errores)


@prueba
def log_verosimilitud(f: Callable) -> None:
    valores, t = _tensor([7, 6, 9, 12]), tiempo_de_caida(ALTURAS, 8) + SIGMA * torch.randn(4)
    respuesta = [f(g, ALTURAS, t, SIGMA) for g in valores]
    _revisar_log_verosimilitud(respuesta, t - tiempo_de_caida(ALTURAS, valores[:, None]))


@prueba
def grilla(f: Callable) -> None:
    for resta in (0, 2000):
        respuesta = f(lambda x, resta=resta: -2 * (x - 3) ** 2 - resta, 0.0, 8.0, 401)
        _exigir(len(respuesta) == 2, "Hay que devolver dos cosas: los valores y la densidad.")
        x, densidad = map(_tensor, respuesta)
        _exigir(densidad.sum() > 0, "La exponencial dio cero: antes hay que restar el máximo.")
        _exigir(abs(densidad.sum() - 1) > 0.01, "Suma 1, pero una densidad debe tener área 1.")
        _exigir(
            abs(torch.trapezoid(densidad, x) - 1) < 0.01, "Falta normalizar: el área debe ser 1."
        )
        _cotejar(densidad, (-2 * (x - 3) ** 2).exp() * math.sqrt(2 / math.pi), {}, rtol=0.01)


@prueba
def aceptacion(f: Callable) -> None:
    actual, nuevo = _tensor([-3, -3, -900, 2]), _tensor([-4, -1, -900.5, -math.inf])
    r = (nuevo - actual).exp()
    errores = {
        "El cociente está invertido: va la propuesta sobre el punto actual.": (1 / r).clamp(max=1),
        "Una probabilidad no pasa de 1: falta el mínimo.": r,
        "Eso es un logaritmo: falta la exponencial.": r.log().clamp(max=1),
    }
    respuesta = _tensor([f(*par) for par in zip(actual, nuevo)])
    _exigir(not respuesta.isnan().any(), "Dio 0/0: restar los logaritmos antes de la exponencial.")
    _cotejar(respuesta, r.clamp(max=1), errores)


@prueba
def metropolis(f: Callable) -> None:
    # El objetivo es una distribución de Laplace, de media 3 y desvío 1/√2.
    cadena = _tensor(f(lambda x: -2 * abs(_tensor(x) - 3) - 5, 2.0, 1.5, 20_000)).flatten()
    lejania, saltos = (cadena - 3).abs(), cadena.diff()
    repite, se_escapa = (saltos == 0).sum() > 0.01 * len(saltos), (lejania > 25).any()
    _exigir(saltos.any(), "La cadena nunca se mueve: revisar la propuesta y la comparación.")
    _exigir((lejania.diff() > 0).any(), "Nunca baja: se compara u con ln r; debe ser ln u < ln r.")
    _exigir(saltos.min() < 0 < saltos.max(), "Solo va hacia un lado: el salto debe ser normal.")
    _exigir(not (se_escapa and repite), "La cadena huye del pico: el cociente está invertido.")
    _exigir(not se_escapa, "Se acepta todo: comparar u con r, o ln u con ln r.")
    _exigir(repite, "Faltan los pasos rechazados: tras un rechazo se repite el valor actual.")
    _exigir(len(cadena) in (20_000, 20_001), "Debe haber un valor por paso, sin quitar el burn-in.")
    _exigir(
        abs(cadena.mean() - 3) < 0.08 and abs(cadena.std() * math.sqrt(2) - 1) < 0.12,
        "La distribución no es la pedida. ¿Es u uniforme? ¿Se actualizan el punto y su log_p?",
    )


@prueba
def distancia(f: Callable) -> None:
    simulados = torch.randn(7, 4).double()
    respuesta, d = _tensor(f(simulados, ALTURAS)), simulados - ALTURAS
    _exigir(respuesta.numel() == 7, EJE)
    errores = {
        "Falta la raíz cuadrada.": d.square().sum(1),
        "Los cuadrados se suman; no se promedian.": d.square().mean(1).sqrt(),
        "Esa suma valores absolutos; la euclídea suma cuadrados.": d.abs().sum(1),
    }
    _cotejar(respuesta, d.norm(dim=1), errores)


@prueba
def abc(f: Callable) -> None:
    def simular(valores: Any) -> Tensor:
        medias = _tensor(valores)
        es_columna = medias.shape[1:] == (1,) or medias.numel() == 1
        _exigir(es_columna, "simular espera una columna de propuestas: propuestas[:, None].")
        return medias.reshape(-1, 1) + 0.3 * torch.randn(medias.numel(), 2)

    try:
        aceptadas = _tensor(f(simular, _tensor([3, 3]), 1.0, 6.0, 40_000, 0.3)).flatten()
    except IndexError:
        raise Pista(EJE) from None
    # Integrando la gaussiana sobre el círculo de radio ε: se acepta el 4.74 %, con desvío 0.238.
    _exigir(len(aceptadas) > 2, f"No queda casi ninguna. ¿Van de bajo a alto? {EJE}")
    _exigir(len(aceptadas) < 30_000, "Quedan casi todas: se aceptan las de distancia ≤ ε.")
    _exigir(abs(aceptadas.mean() - 3) < 0.03, "Hay que devolver las propuestas aceptadas.")
    _exigir(
        abs(len(aceptadas) / 40_000 - 0.0474) < 0.006 and abs(aceptadas.std() - 0.238) < 0.025,
        "Revisar el prior y la distancia: es la euclídea, con su raíz cuadrada.",
    )


@prueba
def cobertura(f: Callable) -> None:
    bajos, altos = torch.zeros(10).double(), torch.ones(10).double()
    verdaderos = _tensor([-1, 2, 3] + [0.5] * 7)
    errores = {
        "Falta mirar el extremo superior.": 0.9,
        "Falta mirar el extremo inferior.": 0.8,
        "Deben cumplirse las dos condiciones: &, no |.": 1,
        "Se pide una fracción, no una cantidad.": 7,
        "Se pide una fracción, no un porcentaje.": 70,
    }
    _cotejar(f(bajos, altos, verdaderos), 0.7, errores)


@prueba
def pendulo(f: Callable) -> None:
    g = _tensor([[7], [6], [9]])
    ideales = 2 * math.pi * (ALTURAS / g).sqrt()
    periodos = ideales[0] + SIGMA * torch.randn(4)
    modelo = f(ALTURAS, periodos, SIGMA)
    _exigir(modelo.simular and modelo.log_verosimilitud, "El modelo necesita las dos funciones.")
    _revisar_simulaciones(modelo.simular(g=g[:1].repeat(5000, 1)), ideales[0], 5000)
    _revisar_log_verosimilitud(modelo.log_verosimilitud(g=g), periodos - ideales)


@prueba
def tiempo_con_h0(f: Callable) -> None:
    g, h0 = _tensor(9.0), _tensor(0.05)
    errores = {
        "Falta restar lo que tarda en llegar a la primera puerta.": tiempo_de_caida(
            ALTURAS + h0, g
        ),
        "La pelota recorre h además de h0.": tiempo_de_caida(ALTURAS - h0, g, h0=h0),
    }
    _cotejar(f(ALTURAS, g, h0), tiempo_de_caida(ALTURAS, g, h0=h0), errores)


@prueba
def probabilidades(f: Callable) -> None:
    log_z = _tensor([900, 902, 897])
    errores = {
        "La exponencial desbordó: antes hay que restar el máximo.": log_z * math.nan,
        "Se normalizan las evidencias, no sus logaritmos.": log_z / log_z.sum(),
        "Falta normalizar: deben sumar 1.": (log_z - 902).exp(),
    }
    _cotejar(f(log_z), log_z.softmax(0), errores)


@prueba
def rango(f: Callable) -> None:
    muestras, verdaderos = torch.randn(7, 50).double(), torch.randn(7).double()
    respuesta, debajo = _tensor(f(muestras, verdaderos)), (verdaderos > muestras.T).double().mean(0)
    _exigir(respuesta.numel() == 7, EJE)
    errores = {"Se cuentan las de abajo.": 1 - debajo, "Se pide una fracción.": 50 * debajo}
    _cotejar(respuesta, debajo, errores)


@prueba
def correccion(f: Callable) -> None:
    s = torch.randn(5000).double()
    valores = 9 + 2 * s + 0.1 * torch.randn(5000)
    b = torch.stack([s, valores]).cov()[0, 1] / s.var()
    errores = {
        "El signo está al revés: la corrección se resta.": valores + b * (s - 0.5),
        "Hay que restar la estadística observada.": valores - b * s,
    }
    _cotejar(f(valores, s, _tensor(0.5)), valores - b * (s - 0.5), errores)

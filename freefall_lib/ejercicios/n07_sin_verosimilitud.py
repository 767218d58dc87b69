"""Los ejercicios de la notebook 7."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from .cotejo import cotejar, prueba, vector
from .respuesta import exigir, numeros

CONSTANTE_DE_LA_NORMAL = math.log(2 * math.pi) / 2
TOLERANCIA_DE_LA_CONSTANTE = 0.005  # Alcanza con escribirla con dos decimales.


@prueba
def rango(f: Callable) -> None:
    def correcta(muestras: Tensor, verdaderos: Tensor) -> Tensor:
        return (muestras < verdaderos[:, None]).double().mean(-1)

    casos = [
        (vector([3, 1, 4, 2, 6], [9, 7, 5, 8, 2]), vector(1.5, 7.5)),
        (vector([4, 1, 9], [2, 8, 3], [7, 5, 6], [0, -2, 1]), vector(5, 2.5, 8, -3)),
    ]
    errores = {
        "Se pide una fracción, no una cantidad.": lambda muestras, verdaderos: (
            correcta(muestras, verdaderos) * muestras.shape[1]
        ),
        "Hay que dividir por el largo de una fila.": lambda muestras, verdaderos: (
            (muestras < verdaderos[:, None]).sum(-1) / len(muestras)
        ),
        "Cada fila va con su verdadero, no con el primero.": lambda muestras, verdaderos: correcta(
            muestras, verdaderos[:1]
        ),
    }
    cotejar(f, correcta, casos, errores, formula="la fracción de cada fila menor que su verdadero")


@prueba
def correccion(f: Callable) -> None:
    def pendiente(g: Tensor, s: Tensor) -> Tensor:
        centradas = s - s.mean()
        return (centradas * (g - g.mean())).sum() / centradas.square().sum()

    def con(calcular_b: Callable) -> Callable:
        return lambda g, s, observada: g - calcular_b(g, s) * (s - observada)

    correcta = con(pendiente)
    casos = [
        (vector(9, 10.5, 10, 12), vector(1, 2, 3, 5), vector(2.5)[0]),
        (vector(5, 3.5, 4, 1, 2.2, 0), vector(-0.2, 0.1, 0.3, 0.8, 0.4, 1.5), vector(-0.3)[0]),
    ]
    errores = {
        "El signo está al revés: la corrección se resta.": con(lambda g, s: -pendiente(g, s)),
        "La pendiente se divide por la varianza de S, no por la de g.": con(
            lambda g, s: pendiente(s, g)
        ),
        "Va la pendiente, no la correlación.": con(
            lambda g, s: pendiente(g, s) * s.std() / g.std()
        ),
        "La recta tiene ordenada: hay que restar las medias.": con(lambda g, s: g @ s / (s @ s)),
        "La covarianza usa n, y la varianza, n − 1.": con(
            lambda g, s: pendiente(g, s) * (len(s) - 1) / len(s)
        ),
        "La covarianza usa n − 1, y la varianza, n.": con(
            lambda g, s: pendiente(g, s) * len(s) / (len(s) - 1)
        ),
        "A S se le resta la observada, no su media.": lambda g, s, _: correcta(g, s, s.mean()),
    }
    formula = "g − b (S − observada), con b = covarianza de g y S / varianza de S"
    nombres = "valores", "estadisticas", "observada"
    cotejar(f, correcta, casos, errores, formula=formula, nombres=nombres)


@prueba
def perdida(f: Callable) -> None:
    def constante(verdaderos: Tensor) -> Tensor:
        """Lo que da la respuesta sin error y con desvío 1."""
        return numeros(f(verdaderos, torch.ones_like(verdaderos), verdaderos))

    def relativa(medias: Tensor, desvios: Tensor, verdaderos: Tensor) -> Tensor:
        return numeros(f(medias, desvios, verdaderos)) - constante(verdaderos)

    def con(termino: Callable) -> Callable:
        return lambda medias, desvios, verdaderos: termino(verdaderos - medias, desvios).mean()

    casos = [
        (vector(9, 10.5, 12), vector(0.5, 2, 0.3), vector(9.4, 8, 12.2)),
        (vector(0.7, 1.1), vector(0.2, 0.4), vector(0.2, 1.4)),
        (vector(3, -1, 2, 6), vector(1.7, 3, 0.8, 4), vector(5, 0.5, 1.7, -2)),
    ]
    errores = {
        "Falta ln desvío, que castiga la vaguedad.": con(
            lambda residuo, desvio: (residuo / desvio) ** 2 / 2
        ),
        "Falta el factor ½.": con(lambda residuo, desvio: (residuo / desvio) ** 2 + desvio.log()),
        "/ 2 * desvío**2 no es / (2 * desvío**2).": con(
            lambda residuo, desvio: (residuo * desvio) ** 2 / 2 + desvio.log()
        ),
        "Va ln desvío, no ln varianza.": con(
            lambda residuo, desvio: (residuo / desvio) ** 2 / 2 + 2 * desvio.log()
        ),
    }
    correcta = con(lambda residuo, desvio: (residuo / desvio) ** 2 / 2 + desvio.log())
    formula = "el promedio de (verdadero − media)² / (2 desvío²) + ln desvío"
    cotejar(relativa, correcta, casos, errores, que="y sin la constante", formula=formula)
    _, _, verdaderos = casos[0]
    suya = constante(verdaderos).item()
    diferencia = min(abs(suya), abs(suya - CONSTANTE_DE_LA_NORMAL))
    pista = f"Solo falla la constante: da {suya:.4g}, y es ½ ln 2π = 0.9189. Se la puede omitir."
    exigir(diferencia < TOLERANCIA_DE_LA_CONSTANTE, pista)

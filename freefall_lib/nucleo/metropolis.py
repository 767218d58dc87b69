"""Metropolis-Hastings: una caminata que visita cada zona en proporción a su probabilidad."""

from collections.abc import Callable, Iterator
from itertools import cycle

import torch
from torch import Tensor

# Da el logaritmo de la posterior, sin normalizar, en cada punto.
LogP = Callable[[Tensor], Tensor]
# Recibe los puntos actuales. Da los propuestos y el logaritmo del factor de Hastings,
# ln q(actual | propuesto) − ln q(propuesto | actual), que es cero si es simétrica.
Propuesta = Callable[[Tensor], tuple[Tensor, Tensor | float]]


def pasos_de_metropolis(
    log_posterior: Callable[[Tensor], Tensor], proponer: Propuesta, actual: Tensor
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Avanza muchas cadenas a la vez, sin fin: `actual` tiene una fila por cadena."""
    log_actual = log_posterior(actual)
    while True:
        # 1. Proponer un punto nuevo.
        propuesta, log_hastings = proponer(actual)
        # 2. Comparar su posterior con la del punto actual.
        log_propuesta = log_posterior(propuesta)
        log_r = log_propuesta - log_actual + log_hastings
        # 3. Aceptar con probabilidad min(1, r).
        u = torch.rand_like(log_r)
        acepta = u.log() < log_r
        actual = torch.where(acepta[:, None], propuesta, actual)
        log_actual = torch.where(acepta, log_propuesta, log_actual)
        # 4. Anotar dónde está la cadena, se haya movido o no.
        yield actual, propuesta, acepta


def salto_gaussiano(ancho: Tensor) -> Propuesta:
    """La propuesta clásica: el punto actual más un ruido de desvío `ancho`."""
    return lambda actual: (actual + ancho * torch.randn_like(actual), 0.0)


def salto_por_diferencias(nube: Tensor) -> Propuesta:
    """Salta una fracción de lo que separa a dos puntos de la nube (evolución diferencial).

    Es simétrica, y hereda de la nube la escala y las correlaciones de cada pico.
    """

    def proponer(actual: Tensor) -> tuple[Tensor, float]:
        uno, otro = nube[torch.randint(len(nube), (2, len(actual)))]
        fraccion = torch.rand_like(actual[:, :1]) ** 2
        return actual + fraccion * (uno - otro), 0.0

    return proponer


def por_turnos(*propuestas: Propuesta) -> Propuesta:
    """Usa una propuesta distinta en cada paso."""
    turnos = cycle(propuestas)
    return lambda actual: next(turnos)(actual)

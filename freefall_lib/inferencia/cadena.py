"""El algoritmo de Metropolis-Hastings y su propuesta clásica."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor

# Recibe los puntos actuales. Da los propuestos y el logaritmo del factor de Hastings,
# ln q(actual | propuesto) − ln q(propuesto | actual), o None si es simétrica.
Propuesta = Callable[[Tensor], tuple[Tensor, Tensor | None]]


def pasos_de_metropolis(
    log_posterior: Callable[[Tensor], Tensor], proponer: Propuesta, actual: Tensor
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Avanza muchas cadenas a la vez, sin fin: `actual` tiene una fila por cadena."""
    log_actual = log_posterior(actual)
    while True:
        # Los números u se sortean de a cien pasos, que es más rápido.
        for log_u in torch.rand(100, len(actual), dtype=torch.float64).log():
            # 1. Proponer un punto nuevo.
            propuesta, log_hastings = proponer(actual)
            # 2. Comparar su posterior con la del punto actual.
            log_propuesta = log_posterior(propuesta)
            log_r = log_propuesta - log_actual
            if log_hastings is not None:  # Solo hace falta si la propuesta es asimétrica.
                log_r = log_r + log_hastings
            # 3. Aceptar con probabilidad min(1, r).
            acepta = log_u < log_r
            actual = torch.where(acepta.unsqueeze(1), propuesta, actual)
            log_actual = torch.where(acepta, log_propuesta, log_actual)
            # 4. Anotar dónde está la cadena, se haya movido o no.
            yield actual, propuesta, acepta


def salto_gaussiano(ancho: Tensor) -> Propuesta:
    """La propuesta clásica, simétrica: el punto actual más un ruido de desvío `ancho`."""
    return lambda actual: (actual.addcmul(ancho, torch.randn_like(actual)), None)

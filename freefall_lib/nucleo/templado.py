"""El templado: encuentra la posterior encendiendo la verosimilitud de a poco.

Una «nube» de puntos sigue a prior × verosimilitudᵝ mientras β va de 0 (el prior) a 1 (la
posterior). Con β pequeño los valles son poco profundos, y la nube se reparte entre los picos.
"""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from torch import Tensor

from .metropolis import LogP, pasos_de_metropolis, salto_por_diferencias
from .modelo import ModeloBasico

PUNTOS = 1024  # Los de la nube.
FRACCION_EFECTIVA = 1 / 6  # Al subir β, el peso debe seguir repartido en esta parte de la nube.
PASOS_PARA_SEPARAR = 20
REBAJA = 0.7  # Lo que queda de un aumento de β que resultó demasiado grande.


def separar_copias(log_p: LogP, nube: Tensor) -> Tensor:
    """Cada punto de la nube es una cadena, y da unos pasos."""
    pasos = pasos_de_metropolis(log_p, salto_por_diferencias(nube), nube)
    for _paso in range(PASOS_PARA_SEPARAR):
        nube, _, _ = next(pasos)
    return nube


def templar(
    modelo: ModeloBasico, nube: Tensor | None = None, mover: Callable = separar_copias
) -> Iterator[tuple[float, Tensor]]:
    """Da β y la nube de cada etapa. La primera nube, si no se indica, se sortea del prior."""
    beta = 0.0
    nube = modelo.prior.muestrear(PUNTOS) if nube is None else nube
    yield beta, nube
    while beta < 1:
        # 1. Subir β, pero no tanto que todo el peso quede en unos pocos puntos.
        log_v = modelo.evaluar_en(nube)
        if not log_v.max().isfinite():
            raise ValueError(
                "No se puede pesar la nube: la log-verosimilitud da NaN en algún punto, o −∞ en "
                "todos. Revisar la fórmula y los priors."
            )
        aumento = mayor_aumento(log_v, 1 - beta)
        beta = beta + aumento
        # 2. Copiar cada punto en proporción a su peso: los peores desaparecen.
        nube = remuestrear(nube, torch.softmax(aumento * log_v, dim=0))
        # 3. Separar las copias con unos pasos de Metropolis-Hastings.
        nube = mover(partial(modelo.log_posterior, beta=beta), nube)
        yield beta, nube


def mayor_aumento(log_v: Tensor, aumento: float) -> float:
    """Achica el aumento de β hasta que los pesos quedan bien repartidos."""
    buscados = FRACCION_EFECTIVA * log_v.isfinite().sum()
    while puntos_efectivos(torch.softmax(aumento * log_v, dim=0)) < buscados:
        aumento = REBAJA * aumento
    return aumento


def puntos_efectivos(pesos: Tensor) -> Tensor:
    """Son n si los n pesos son iguales, y 1 si uno solo se lleva todo."""
    return 1 / (pesos**2).sum()


def remuestrear(nube: Tensor, pesos: Tensor) -> Tensor:
    """Pone los pesos en fila, y toma un punto en cada una de unas marcas equiespaciadas."""
    marcas = (torch.arange(PUNTOS, dtype=torch.float64) + 0.5) / PUNTOS
    return nube[torch.searchsorted(pesos.cumsum(dim=0), marcas)]

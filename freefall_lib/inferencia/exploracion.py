"""Encuentra dónde está la masa de la posterior, para ubicar la grilla y ajustar las cadenas."""

from collections.abc import Callable
from functools import partial
from itertools import islice

import torch
from torch import Tensor

from .cadena import Propuesta, pasos_de_metropolis
from .modelo import Modelo
from .propuestas import Campana, Mezcla, parece_campana, por_turnos, salto_por_diferencias


def nube_de_la_posterior(modelo: Modelo) -> Tensor:
    """Puntos repartidos más o menos como la posterior, por estrecha o torcida que sea."""
    nube = _templar(modelo, 512, Campana.ajustada, pasos_por_etapa=6)
    if parece_campana(modelo.log_posterior, nube):
        return nube
    # Es una posterior difícil, y la nube pudo perder una parte: se empieza de nuevo con más medios.
    return _templar(modelo, 2048, Mezcla, pasos_por_etapa=30)


def _templar(
    modelo: Modelo, cantidad: int, sorteo: Callable[[Tensor], Propuesta], pasos_por_etapa: int
) -> Tensor:
    """Parte del prior y deja entrar los datos de a poco (Monte Carlo secuencial).

    La verosimilitud se eleva a un peso que crece de 0 a 1. En cada etapa se duplican los mejores
    puntos y se los separa con unos pasos de Metropolis.
    """
    nube, peso = _puntos_posibles(modelo, cantidad), 0.0
    while peso < 1:
        log_v = modelo.log_posterior(nube) - modelo.prior.log_densidad(nube)
        # El mayor aumento del peso que no deja toda la importancia en unos pocos puntos.
        aumento = 1 - peso
        while 1 / (importancia := (aumento * log_v).softmax(0)).square().sum() < len(nube) / 4:
            aumento /= 2
        peso += aumento
        marcas = (torch.arange(cantidad) + 0.5) / cantidad
        nube = nube[torch.searchsorted(importancia.cumsum(0), marcas)]
        proponer = por_turnos(sorteo(nube), salto_por_diferencias(nube))
        pasos = pasos_de_metropolis(partial(modelo.log_posterior, peso=peso), proponer, nube)
        *_, (nube, _, _) = islice(pasos, pasos_por_etapa)
    return nube


def _puntos_posibles(modelo: Modelo, cantidad: int) -> Tensor:
    """Puntos del prior con los que los datos no son imposibles."""
    for intentos in (cantidad, 1000 * cantidad):
        puntos = modelo.prior.muestrear(intentos)
        puntos = puntos[modelo.log_posterior(puntos).isfinite()]
        if len(puntos) >= cantidad / 8:
            return puntos[:cantidad]
    raise ValueError(
        "La verosimilitud es cero o NaN en casi todo el prior: revisar su fórmula y los límites."
    )

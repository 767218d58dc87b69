"""Un problema de inferencia: qué se ignora, qué se observó y cómo se relacionan."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Distribution


@dataclass(frozen=True, eq=False)
class ModeloBasico:
    """Un prior por incógnita, los datos, y un simulador, una verosimilitud o ambos.

    Las dos funciones reciben cada incógnita por su nombre, como una columna de m valores.
    `simular` da m filas de datos. `log_verosimilitud` da m números, y −∞ significa «imposible».
    """

    priors: Mapping[str, Any]
    observados: Tensor
    simular: Any = None
    log_verosimilitud: Any = None

    @cached_property
    def prior(self) -> "PriorConjunto":
        """El de todas las incógnitas juntas."""
        return PriorConjunto(self.priors.values())

    def simular_en(self, puntos: Tensor) -> Tensor:
        """Un experimento simulado por cada punto."""
        return self.llamar(self.simular, puntos)

    def evaluar_en(self, puntos: Tensor) -> Tensor:
        """El logaritmo de la verosimilitud de cada punto."""
        return self.llamar(self.log_verosimilitud, puntos).reshape(-1)

    def log_posterior(self, puntos: Tensor, beta: float = 1.0) -> Tensor:
        """La regla de Bayes sin normalizar: ln prior + ln verosimilitud. β es para el templado."""
        # Lo que el prior prohíbe, como un desvío negativo, es imposible y no hace falta evaluarlo.
        log_p = torch.full((len(puntos),), -math.inf, dtype=torch.float64)
        admitidos = self.prior.admite(puntos)
        if admitidos.any():
            dentro = puntos[admitidos]
            log_p[admitidos] = self.prior.log_densidad(dentro) + beta * self.evaluar_en(dentro)
        return log_p

    def llamar(self, funcion: Callable[..., Tensor], puntos: Tensor) -> Tensor:
        """Le pasa a la función una copia de cada columna, con el nombre de su incógnita."""
        columnas = puntos.clone().split(1, dim=1)
        argumentos = dict(zip(self.priors, columnas))
        return funcion(**argumentos)


class PriorConjunto:
    """Las incógnitas son independientes a priori: sus densidades se multiplican."""

    def __init__(self, priors: Iterable[Distribution]) -> None:
        self.priors: list[Any] = list(priors)

    def muestrear(self, cantidad: int) -> Tensor:
        """Sortea puntos del prior."""
        columnas = [prior.sample((cantidad,)).reshape(-1).double() for prior in self.priors]
        return torch.stack(columnas, dim=1)

    def admite(self, puntos: Tensor) -> Tensor:
        """Para cada punto, si todas sus incógnitas tienen un valor que su prior permite."""
        permitidos = [prior.support.check(x) for prior, x in zip(self.priors, puntos.T)]
        return torch.stack(permitidos).all(dim=0)

    def log_densidad(self, puntos: Tensor) -> Tensor | float:
        """La suma del ln prior de cada incógnita, para puntos admitidos."""
        return sum(prior.log_prob(x) for prior, x in zip(self.priors, puntos.T))

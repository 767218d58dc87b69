"""El prior: una distribución independiente para cada incógnita."""

import math
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Distribution, Uniform

from .entradas import numero


def distribucion(prior: Any, nombre: str) -> Distribution:
    """Convierte un par (mínimo, máximo) en una uniforme; una distribución queda como está."""
    if isinstance(prior, Distribution):
        if prior.batch_shape or prior.event_shape or getattr(prior.support, "is_discrete", False):
            raise ValueError(f"El prior de {nombre} debe ser continuo y de una sola variable.")
        return prior
    if not isinstance(prior, tuple | list) or len(prior) != 2:
        raise ValueError(
            f"El prior de {nombre} debe ser un par (mínimo, máximo) o una distribución de "
            f"torch.distributions; es {prior!r}."
        )
    bajo, alto = (numero(limite, f"Cada límite del prior de {nombre}") for limite in prior)
    if bajo >= alto:
        raise ValueError(
            f"El prior de {nombre} es {prior}: el mínimo debe ser menor que el máximo."
        )
    return Uniform(*torch.tensor([bajo, alto], dtype=torch.float64))


def limites(prior: Distribution) -> tuple[float, float]:
    """El menor y el mayor valor que admite un prior; pueden ser infinitos."""
    bajo = getattr(prior.support, "lower_bound", -math.inf)
    return float(bajo), float(getattr(prior.support, "upper_bound", math.inf))


class PriorConjunto:
    """Trabaja con matrices de puntos: una fila por punto y una columna por incógnita."""

    def __init__(self, priors: Mapping[str, Distribution]) -> None:
        self._priors = list(priors.values())
        bajo, alto = torch.tensor([limites(p) for p in self._priors], dtype=torch.float64).T
        # El borde mismo queda fuera: allí muchas densidades no están definidas.
        self.bajo, self.alto = bajo.nextafter(alto), alto.nextafter(bajo)
        # Las uniformes aportan una constante, que se calcula una sola vez.
        anchos = [float(p.high - p.low) for p in self._priors if isinstance(p, Uniform)]
        self._log_constante = torch.tensor(-sum(map(math.log, anchos)), dtype=torch.float64)
        self._otros = [(j, p) for j, p in enumerate(self._priors) if not isinstance(p, Uniform)]

    def muestrear(self, cantidad: int) -> Tensor:
        """Sortea puntos del prior."""
        return torch.stack([p.sample((cantidad,)) for p in self._priors], dim=1).double()

    def log_densidad(self, puntos: Tensor) -> Tensor:
        """El logaritmo de la densidad, para puntos que están dentro de los límites."""
        total = self._log_constante
        for j, prior in self._otros:
            total = total + prior.log_prob(puntos[:, j])
        return total

"""Un cambio de variables que manda al infinito los bordes del prior.

Las campanas describen mal una posterior cortada por un borde o apretada contra el cero. En la
variable nueva, u, no hay bordes, y un desvío se mide en escala logarítmica.

Φ es la acumulada de la normal, a y b son los bordes del prior de una incógnita x, y «típico» es la
mediana de ese prior:

    con dos bordes   x = a + (b − a) Φ(u)                    un prior uniforme se vuelve normal
    con uno          x = a + (típico − a) Φ(u) / (1 − Φ(u))
    sin ninguno      x = u
"""

import math

import torch
from torch import Tensor

from ..nucleo.modelo import ModeloBasico
from .validacion import ConContador

SORTEOS_PARA_LO_TIPICO = 101
MENOR_TIPICO = 0.01  # En proporción a la distancia media al borde.
# Φ no llega a 0 ni a 1, para no evaluar justo en un borde; y su cuadrado tampoco da 0.
MENOR_PHI = 1e-150
MAYOR_PHI = 1 - 1e-15


class SinBordes(ModeloBasico):
    """El mismo modelo, como función de u."""

    def __init__(self, modelo: ConContador) -> None:
        super().__init__(modelo.priors, modelo.observados)
        self.original = modelo
        prior = modelo.prior
        # Cada uno de estos tensores tiene un valor por incógnita.
        self.con_un_borde = prior.hay_bajo ^ prior.hay_alto
        self.con_algun_borde = prior.hay_bajo | prior.hay_alto
        self.borde = torch.where(prior.hay_bajo, prior.bajo, prior.alto)
        self.escala = torch.where(
            self.con_un_borde, self._hasta_lo_tipico(), prior.alto - self.borde
        )

    def log_posterior(self, puntos: Tensor, beta: float = 1.0) -> Tensor:
        """La densidad de u es la de x por |dx/du|. Ningún u cae fuera del prior."""
        x, divisor = self._transformar(puntos)
        # Con uno o con dos bordes, dx/du es proporcional a exp(−u²/2) / divisor². Sin bordes, es 1.
        log_derivadas = -0.5 * puntos.square() - 2 * divisor.log()
        log_jacobiano = log_derivadas @ self.con_algun_borde.double()
        log_prior = self.original.prior.log_densidad(x) + log_jacobiano
        return log_prior + beta * self.original.evaluar_en(x)

    def evaluar_en(self, puntos: Tensor) -> Tensor:
        """La verosimilitud no es una densidad de u, así que no lleva la derivada."""
        return self.original.evaluar_en(self.a_x(puntos))

    def sortear(self, cantidad: int) -> Tensor:
        """Puntos del prior, en la variable u."""
        return self.a_u(self.original.prior.muestrear(cantidad))

    def a_x(self, u: Tensor) -> Tensor:
        """Vuelve a las incógnitas del modelo."""
        x, _ = self._transformar(u)
        return x

    def a_u(self, x: Tensor) -> Tensor:
        """La transformación inversa."""
        fraccion = ((x - self.borde) / self.escala).clamp(min=MENOR_PHI)
        phi = torch.where(self.con_un_borde, fraccion / (1 + fraccion), fraccion)
        u = torch.special.ndtri(phi.clamp(max=MAYOR_PHI))
        return torch.where(self.con_algun_borde, u, x)

    def _transformar(self, u: Tensor) -> tuple[Tensor, Tensor]:
        """x, y el divisor de su fórmula: 1 − Φ(u) con un solo borde, y 1 en los demás casos."""
        phi = torch.erfc(u / -math.sqrt(2)) / 2
        phi = phi.clamp(MENOR_PHI, MAYOR_PHI)
        divisor = torch.where(self.con_un_borde, 1 - phi, 1.0)
        x = self.borde + self.escala * phi / divisor
        return torch.where(self.con_algun_borde, x, u), divisor

    def _hasta_lo_tipico(self) -> Tensor:
        """Del borde a la mediana del prior, o algo más si el prior se amontona contra el borde."""
        prior = self.original.prior
        distancias = (prior.muestrear(SORTEOS_PARA_LO_TIPICO) - self.borde).abs()
        mediana = distancias.median(dim=0).values
        tipica = torch.maximum(mediana, MENOR_TIPICO * distancias.mean(dim=0))
        return torch.where(prior.hay_bajo, tipica, -tipica)

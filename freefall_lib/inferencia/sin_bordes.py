"""Un cambio de variables que manda al infinito los bordes del prior.

Las campanas describen mal una posterior cortada por un borde o apretada contra el cero. En la
variable nueva, u, no hay bordes, y un desvío se mide en escala logarítmica.
"""

import torch
from torch import Tensor

from .posterior import LogPosterior


class SinBordes:
    """La misma posterior, como función de u.

    Con dos bordes, x = a + (b − a) Φ(u), donde Φ es la acumulada de la normal: así un prior
    uniforme se vuelve normal. Con uno, x = borde ± eᵘ. Sin ninguno, x = u.
    """

    def __init__(self, posterior: LogPosterior) -> None:
        self.original = posterior
        bajo, alto = posterior.prior.bajo, posterior.prior.alto
        hay_bajo, hay_alto = posterior.prior.hay_bajo, posterior.prior.hay_alto
        self.dos, self.alguno = hay_bajo & hay_alto, hay_bajo | hay_alto
        self.borde = torch.where(hay_bajo, bajo, alto)
        self.escala = torch.where(self.dos, alto - bajo, torch.where(hay_bajo, 1.0, -1.0))

    def __call__(self, u: Tensor, beta: float = 1.0) -> Tensor:
        """La densidad de u es la de x por |dx/du|."""
        x, log_derivada = self._transformar(u)
        return self.original(x, beta) + log_derivada.sum(dim=-1)

    def log_verosimilitud(self, u: Tensor) -> Tensor:
        """No es una densidad de u, así que no lleva la derivada."""
        return self.original.log_verosimilitud(self.a_x(u))

    def a_x(self, u: Tensor) -> Tensor:
        """Vuelve a las incógnitas del modelo."""
        return self._transformar(u)[0]

    def a_u(self, x: Tensor) -> Tensor:
        """La transformación inversa."""
        fraccion = ((x - self.borde) / self.escala).clamp(min=1e-300)
        u = torch.where(
            self.dos, torch.special.ndtri(fraccion.clamp(max=1 - 1e-15)), fraccion.log()
        )
        return torch.where(self.alguno, u, x)

    def _transformar(self, u: Tensor) -> tuple[Tensor, Tensor]:
        """x y ln |dx/du|, salvo una constante."""
        fraccion = torch.where(self.dos, torch.erfc(-u / 2**0.5) / 2, torch.exp(u))
        x = torch.where(self.alguno, self.borde + self.escala * fraccion, u)
        return x, torch.where(self.dos, -(u**2) / 2, u) * self.alguno

"""Propuestas hechas a la medida de una nube de puntos parecida a la posterior."""

from collections.abc import Callable
from itertools import cycle

import torch
from torch import Tensor

from .cadena import Propuesta, pasos_de_metropolis


def propuesta_ajustada(log_posterior: Callable[[Tensor], Tensor], nube: Tensor) -> Propuesta:
    """Sortea de una campana si con eso alcanza; si no, alterna varias campanas con saltos."""
    if parece_campana(log_posterior, nube):
        return Campana.ajustada(nube)
    return por_turnos(Mezcla(nube), salto_por_diferencias(nube))


def parece_campana(log_posterior: Callable[[Tensor], Tensor], nube: Tensor) -> bool:
    """Si la mayor parte de la nube acepta un sorteo de la campana ajustada a ella."""
    _, _, acepta = next(pasos_de_metropolis(log_posterior, Campana.ajustada(nube), nube))
    return bool(acepta.sum() > 0.65 * len(nube))


def por_turnos(*propuestas: Propuesta) -> Propuesta:
    """Usa una propuesta distinta en cada paso."""
    turnos = cycle(propuestas)
    return lambda actual: next(turnos)(actual)


def centro_y_forma(nube: Tensor, pesos: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """La media y la matriz triangular L tal que L Lᵀ es la covarianza; una por fila de `pesos`."""
    pesos = nube.new_ones(len(nube)) if pesos is None else pesos
    pesos = (pesos / pesos.sum(-1, keepdim=True))[..., None]
    centro = (pesos * nube).sum(-2)
    desvios = nube - centro[..., None, :]
    covarianza = desvios.mT @ (pesos * desvios) + (1e-13 * nube.var(0)).diag()
    return centro, torch.linalg.cholesky(covarianza)


class Campana:
    """Sortea sin mirar dónde está la cadena, así que necesita el factor de Hastings.

    Es una t de Student con 4 grados de libertad: sus colas anchas evitan que la cadena se atasque
    lejos del centro. Con una pila de centros y formas, representa varias campanas a la vez.
    """

    def __init__(self, centro: Tensor, forma: Tensor) -> None:
        self.centro, self.forma = centro[..., None], 0.9 * forma
        self.inversa = self.forma.inverse()
        self._reserva: list[tuple[Tensor, Tensor]] = []

    @staticmethod
    def ajustada(nube: Tensor) -> "Campana":
        """La campana con el centro y la forma de la nube."""
        return Campana(*centro_y_forma(nube))

    def __call__(self, actual: Tensor) -> tuple[Tensor, Tensor]:
        cadenas = actual.shape[0]
        if not self._reserva:  # Como no dependen de la cadena, se sortean varios pasos de una vez.
            puntos = self.sortear(cadenas * max(1, 4096 // cadenas))
            self._reserva = list(zip(puntos.split(cadenas), self.log_q(puntos).split(cadenas)))
        propuesta, log_q = self._reserva.pop()
        return propuesta, self.log_q(actual).sub_(log_q)

    def sortear(self, cantidad: int) -> Tensor:
        """Puntos al azar, uno por fila: cada uno es una normal sobre la raíz de una χ²₄/4."""
        # Todo sale de uniformes de precisión simple, que son las más rápidas de sortear.
        u = torch.rand(2 + self.forma.shape[-1], cantidad, dtype=torch.float32).double() + 2**-25
        normal, chi2 = 2**0.5 * torch.erfinv(2 * u[2:] - 1), -2 * torch.log(u[0] * u[1])
        return (self.centro + self.forma @ (normal * (chi2 / 4).rsqrt())).mT

    def log_q(self, puntos: Tensor) -> Tensor:
        """El logaritmo de la densidad en cada fila, salvo una constante."""
        z = self.inversa @ (puntos.T - self.centro)
        return z.mul_(z).sum(-2).add_(4).log_().mul_(-(4 + puntos.shape[1]) / 2)


class Mezcla(Campana):
    """Varias campanas, que juntas siguen una posterior curva, asimétrica o de varios picos."""

    def __init__(self, nube: Tensor) -> None:
        cantidad = min(32, len(nube) // 50)
        # Cada campana parte de un punto de la nube; luego se reparten los puntos y se reajustan.
        _, forma = centro_y_forma(nube)
        centros = nube[torch.randperm(len(nube))[:cantidad]]
        formas, self.pesos = forma.expand(cantidad, -1, -1) / 3, nube.new_ones(cantidad)
        for _ in range(20):
            super().__init__(centros, formas)
            # Redondear impide que la última cifra, que cambia con el procesador, se amplifique.
            reparto = (2 * self._log_q_de_cada_una(nube)).softmax(0).round(decimals=1) + 1e-9
            centros, formas = centro_y_forma(nube, reparto)
            self.pesos = reparto.sum(1) + len(nube) / cantidad / 2
        super().__init__(centros, formas)

    def sortear(self, cantidad: int) -> Tensor:
        """Elige una campana para cada punto y sortea de ella."""
        marcas = self.pesos.sum() * torch.rand(cantidad, dtype=torch.float64)
        cual = torch.searchsorted(self.pesos.cumsum(0), marcas)
        return super().sortear(cantidad)[cual, torch.arange(cantidad)]

    def log_q(self, puntos: Tensor) -> Tensor:
        """La densidad de la mezcla es la suma de las de sus campanas."""
        return self._log_q_de_cada_una(puntos).logsumexp(0)

    def _log_q_de_cada_una(self, puntos: Tensor) -> Tensor:
        alturas = self.pesos.log() - self.forma.diagonal(dim1=1, dim2=2).log().sum(1)
        return super().log_q(puntos) + alturas[:, None]


def salto_por_diferencias(nube: Tensor) -> Propuesta:
    """Salta una fracción de lo que separa a dos puntos de la nube (evolución diferencial).

    Es simétrica, y hereda de la nube la escala y las correlaciones. El salto entero, que sale
    una de cada cuatro veces, permite pasar de un pico de la posterior a otro.
    """

    def proponer(actual: Tensor) -> tuple[Tensor, None]:
        uno, otro = nube[torch.randint(len(nube), (2, len(actual)))]
        fraccion = (torch.rand_like(actual[:, :1]) / 0.75).clamp(max=1) ** 3
        return actual + fraccion * (uno - otro), None

    return proponer

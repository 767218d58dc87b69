"""Los priors del usuario: se los revisa, se los pasa a doble precisión y se buscan sus bordes."""

import copy
import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Distribution, TransformedDistribution, Uniform, VonMises

from ..nucleo.modelo import PriorConjunto
from .entradas import numero

SORTEOS_DE_PRUEBA = 100
MENOR_ANCHO_EN_PRECISION_SIMPLE = 1e-5  # Relativo al valor típico del prior.
MARGEN_DE_REDONDEO = 1e-12  # Relativo.


class PriorConBordes(PriorConjunto):
    """El prior del núcleo, que además sabe dónde empieza y dónde termina cada incógnita."""

    def __init__(self, priors: Iterable[Distribution]) -> None:
        super().__init__(priors)
        bordes = [limites(prior) for prior in self.priors]
        bajo, alto = torch.tensor(bordes, dtype=torch.float64).T
        self.hay_bajo = bajo.isfinite()
        self.hay_alto = alto.isfinite()
        # El borde mismo queda fuera: allí muchas densidades no están definidas.
        self.bajo = bajo.nextafter(alto)
        self.alto = alto.nextafter(bajo)
        # Las uniformes aportan una constante; las demás, un término que depende del punto.
        uniformes = [prior for prior in self.priors if type(prior) is Uniform]
        self._constante = -sum(math.log(prior.high - prior.low) for prior in uniformes)
        self._otros = [
            (j, _sin_validar(prior))
            for j, prior in enumerate(self.priors)
            if type(prior) is not Uniform
        ]

    def bordes_o(self, desde: Tensor, hasta: Tensor) -> tuple[Tensor, Tensor]:
        """Los bordes de cada incógnita; donde falta uno, el valor de `desde` o de `hasta`."""
        desde = torch.where(self.hay_bajo, self.bajo, desde)
        hasta = torch.where(self.hay_alto, self.alto, hasta)
        return desde, hasta

    def muestrear(self, cantidad: int) -> Tensor:
        puntos = super().muestrear(cantidad)
        for j, prior in self._otros:
            if isinstance(prior, VonMises):  # torch sortea entre −π y π, y no en nuestra vuelta.
                puntos[:, j] = self.bajo[j] + (puntos[:, j] - self.bajo[j]) % math.tau
        return puntos.clamp(self.bajo, self.alto)

    def admite(self, puntos: Tensor) -> Tensor:
        return (puntos.clamp(self.bajo, self.alto) == puntos).all(dim=1)

    def log_densidad(self, puntos: Tensor) -> Tensor | float:
        terminos = (prior.log_prob(puntos[:, j, None]).reshape(-1) for j, prior in self._otros)
        return sum(terminos, self._constante)


def limites(prior: Distribution) -> tuple[float, float]:
    """El menor y el mayor valor que admite un prior; pueden ser infinitos."""
    if isinstance(prior, VonMises):  # Su densidad se repite sin fin: se toma una sola vuelta.
        centro = float(prior.loc)
        return centro - math.pi, centro + math.pi
    if type(prior) is TransformedDistribution:  # torch no lleva los límites a la nueva variable.
        bordes = torch.tensor(limites(prior.base_dist), dtype=torch.float64)
        for transformar in prior.transforms:
            bordes = transformar(bordes)
        bajo, alto = sorted(bordes.tolist())
        # Se los corre hacia adentro, para que al deshacer la transformación no queden afuera.
        bajo *= 1 + math.copysign(MARGEN_DE_REDONDEO, bajo)
        alto *= 1 - math.copysign(MARGEN_DE_REDONDEO, alto)
        return bajo, alto
    soporte = getattr(prior.support, "base_constraint", prior.support)
    bajo = getattr(soporte, "lower_bound", -math.inf)
    alto = getattr(soporte, "upper_bound", math.inf)
    return float(bajo), float(alto)


def distribucion(prior: Any, nombre: str) -> Distribution:
    """Convierte un par (mínimo, máximo) en una uniforme; una distribución queda como está."""
    if isinstance(prior, Distribution):
        _exigir_una_variable_continua(prior, nombre)
        return _en_doble(prior)
    if hasattr(prior, "rvs"):
        raise ValueError(
            f"El prior de {nombre} es de SciPy y debe ser de torch. Por ejemplo, "
            "scipy.stats.norm(9.8, 0.5) se escribe torch.distributions.Normal(9.8, 0.5)."
        )
    par = prior.tolist() if hasattr(prior, "tolist") else prior
    if not isinstance(par, tuple | list) or len(par) != 2:
        raise ValueError(
            f"El prior de {nombre} debe ser un par (mínimo, máximo) o una distribución de "
            f"torch.distributions; es {prior!r}. Un valor conocido no va entre los priors."
        )
    bajo, alto = (numero(limite, f"Cada límite del prior de {nombre}") for limite in par)
    if bajo >= alto:
        raise ValueError(f"El prior de {nombre} es {par}: el mínimo debe ser menor que el máximo.")
    return Uniform(*torch.tensor([bajo, alto], dtype=torch.float64))


def _en_doble(parte: Any) -> Any:
    """Una copia en doble precisión: en la simple, el cuadrado de 3e22 o de 1e-35 ya no cabe.

    Las transformaciones se comparten sin copiarlas, porque una copia pierde su inversa.
    """
    if isinstance(parte, Tensor) and parte.is_floating_point():
        return parte.detach().double()
    if not isinstance(parte, Distribution):
        return parte
    copia = copy.copy(parte)
    for nombre, valor in vars(parte).items():
        vars(copia)[nombre] = _en_doble(valor)
    return copia


def _sin_validar(prior: Distribution) -> Distribution:
    """Una copia que no revisa los valores que recibe, lo que lleva más tiempo que evaluarlos."""
    copia = copy.copy(prior)
    Distribution.__init__(copia, prior.batch_shape, prior.event_shape, validate_args=False)
    return copia


def _exigir_una_variable_continua(prior: Distribution, nombre: str) -> None:
    with torch.random.fork_rng(devices=[]):
        sorteos = _en_doble(prior).sample((SORTEOS_DE_PRUEBA,))
        es_simple = prior.sample().dtype != torch.float64
    es_discreto = getattr(prior.support, "is_discrete", False)
    if sorteos.numel() != SORTEOS_DE_PRUEBA or es_discreto:
        raise ValueError(f"El prior de {nombre} debe ser continuo y de una sola variable.")
    tipico = sorteos.median()
    if not tipico.isfinite():
        raise ValueError(
            f"El prior de {nombre} sortea valores infinitos. Si es una LogNormal, su primer "
            "argumento es el logaritmo del valor típico."
        )
    ancho = (sorteos - tipico).abs().mean()
    if es_simple and ancho < MENOR_ANCHO_EN_PRECISION_SIMPLE * tipico.abs():
        raise ValueError(
            f"El prior de {nombre} necesita más cifras que las siete de la precisión simple: "
            "ejecutar torch.set_default_dtype(torch.float64) y volver a crearlo."
        )

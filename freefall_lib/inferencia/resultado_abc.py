"""El resultado de ABC: las propuestas con sus distancias, listas para filtrar con cualquier ε."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from torch import Tensor

from .ejecucion import avisar, calculo, miles
from .entradas import fraccion, positivo
from .rechazo import aceptar
from .resultado import ResultadoConMuestras

MAXIMO_GUARDADAS = 1_000_000  # De una corrida más larga se conservan solo las más cercanas.
DEMASIADO_ANCHO = "El resultado es mucho más ancho que la posterior: cambiar ε o la estadística."


@dataclass(frozen=True, eq=False, repr=False)
class ResultadoABC(ResultadoConMuestras):
    """Lo que devuelve `abc_rechazo`: las propuestas, sus distancias y la tolerancia."""

    epsilon: float
    _propuestas: Tensor
    _distancias: Tensor
    _alcance: float = math.inf  # Están guardadas todas las propuestas hasta esta distancia.

    @cached_property
    def _aceptadas(self) -> Tensor:
        with calculo():
            return aceptar(self._propuestas, self._distancias, self.epsilon)

    @calculo()
    def muestras(self, nombre: str) -> Tensor:
        """Los valores aceptados, de forma (aceptadas,)."""
        return self._aceptadas[:, self.modelo.columna(nombre)].clone()

    @calculo()
    def historia(self, nombre: str) -> tuple[Tensor, Tensor]:
        """Las propuestas guardadas, aceptadas o no, y sus distancias."""
        return self._propuestas[:, self.modelo.columna(nombre)].clone(), self._distancias.clone()

    @property
    def n_aceptadas(self) -> int:
        """Cuántas propuestas se aceptaron."""
        return len(self._aceptadas)

    @property
    def tasa_aceptacion(self) -> float:
        """La fracción de propuestas aceptadas."""
        return self.n_aceptadas / self.costo

    @calculo()
    def filtrar(self, epsilon: float | None = None, cuantil: float | None = None) -> "ResultadoABC":
        """El resultado con otra tolerancia, sobre las mismas simulaciones."""
        epsilon, cantidad = tolerancia(epsilon, cuantil, self.costo)
        epsilon = epsilon or distancia_numero(self._distancias, cantidad)
        exigir_que_quepan(epsilon <= self._alcance)
        resultado = replace(self, epsilon=epsilon)
        if resultado.n_aceptadas == 0 or epsilon == math.inf:
            menor = distancia_numero(self._distancias, 1)
            util = distancia_numero(self._distancias, 500)
            if util == math.inf:
                raise ValueError("Casi todas las distancias son NaN: revisar el simulador.")
            raise ValueError(
                f"Con ε = {epsilon:.3g} no se acepta ninguna propuesta: la menor distancia fue "
                f"{menor:.3g}. Probar con ε = {util:.3g}, o elegirlo con cuantil."
            )
        avisar(resultado.duda())
        return resultado

    def _momentos(self, nombre: str) -> tuple[float, float, float]:
        valores = self.muestras(nombre).numpy()
        desvio = float(valores.std(ddof=1)) if len(valores) > 1 else math.inf
        return float(valores.mean()), desvio, desvio / math.sqrt(len(valores))

    def _titulo(self) -> str:
        return (
            f"ABC con ε = {self.epsilon:.3g}: {miles(self.n_aceptadas)} de {miles(self.costo)} "
            f"propuestas aceptadas ({100 * self.tasa_aceptacion:.3g} %)"
        )

    def duda(self) -> str | None:
        """Antes que nada, la tolerancia tiene que ser razonable."""
        if self.tasa_aceptacion > 0.9:
            return "ABC aceptó casi todo y devuelve el prior: con este ε no se aprendió nada."
        if self.n_aceptadas < 100:
            return f"Hay pocas aceptadas ({self.n_aceptadas}): faltan propuestas o un ε mayor."
        motivos = [super().duda()]
        # Si hay verosimilitud, se puede ver si la mayoría de las aceptadas cayó lejos del pico.
        if self.modelo.log_verosimilitud:
            log_p = self.modelo.log_posterior(self._aceptadas[:500])
            if log_p.max() - log_p.median() > len(self.modelo.priors) + 1:
                motivos.insert(0, DEMASIADO_ANCHO)
        return " ".join(filter(None, motivos)) or None


def tolerancia(
    epsilon: float | None, cuantil: float | None, total: int
) -> tuple[float | None, int]:
    """Valida la tolerancia; devuelve ε o, si va por cuantil, cuántas propuestas aceptar."""
    if epsilon is not None and cuantil is not None:
        raise ValueError("Indicar epsilon o cuantil, no ambos.")
    if epsilon is not None:
        return positivo(epsilon, "epsilon"), 0
    cantidad = max(1, round(total * (0.002 if cuantil is None else fraccion(cuantil, "cuantil"))))
    exigir_que_quepan(cantidad <= MAXIMO_GUARDADAS)
    return None, cantidad


def exigir_que_quepan(caben: bool) -> None:
    """Rechaza una corrida que aceptaría más de lo que se guarda."""
    if not caben:
        raise ValueError(
            f"Se aceptarían más de {miles(MAXIMO_GUARDADAS)} de propuestas, que es el límite: "
            "bajar ε, el cuantil o n_propuestas."
        )


def distancia_numero(distancias: Tensor, k: int) -> float:
    """La k-ésima menor distancia; un NaN cuenta como infinita."""
    k = min(k, len(distancias)) - 1
    distancia = float(np.partition(distancias.numpy(), k)[k])
    return math.inf if math.isnan(distancia) else distancia

"""ABC por rechazo: quedarse con las propuestas cuya simulación se parece a lo observado."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from .ejecucion import avisar, bloques, calculo, miles
from .entradas import entero, fraccion, positivo
from .modelo import Modelo
from .resultado import ResultadoConMuestras

MAXIMO_GUARDADAS = 1_000_000  # De una corrida más larga se conservan solo las más cercanas.
MAXIMO_DE_PROPUESTAS = 2_000_000_000
Estadistica = Callable[[Tensor], Tensor]


def proponer_y_medir(
    modelo: Modelo, cantidad: int, estadistica: Estadistica, referencia: Tensor
) -> tuple[Tensor, Tensor]:
    """Los tres primeros pasos. `referencia` es la estadística de los datos observados."""
    # 1. Proponer: sortear valores del prior.
    propuestas = modelo.prior.muestrear(cantidad)
    # 2. Simular un experimento con cada propuesta: una fila por experimento.
    simulados = modelo.simular_en(propuestas)
    # 3. Medir la distancia entre cada simulación y lo observado.
    diferencias = estadistica(simulados) - referencia.to(simulados.dtype)
    return propuestas, diferencias.square_().sum(dim=1).sqrt_()


def aceptar(propuestas: Tensor, distancias: Tensor, epsilon: float) -> Tensor:
    """El último paso, que se puede repetir con otro ε sin volver a simular."""
    # 4. Aceptar las propuestas que quedaron a una distancia de ε o menos.
    return propuestas[distancias <= epsilon]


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
        epsilon, cantidad = _tolerancia(epsilon, cuantil, self.costo)
        epsilon = epsilon or _distancia_numero(self._distancias, cantidad)
        _exigir_que_quepan(epsilon <= self._alcance)
        resultado = replace(self, epsilon=epsilon)
        if resultado.n_aceptadas == 0 or epsilon == math.inf:
            menor = _distancia_numero(self._distancias, 1)
            util = _distancia_numero(self._distancias, 500)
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
        if (motivo := super().duda()) or self.modelo.log_verosimilitud is None:
            return motivo
        # Si hay verosimilitud, se puede ver si la mayoría de las aceptadas cayó lejos del pico.
        log_p = self.modelo.log_posterior(self._aceptadas[:500])
        if log_p.max() - log_p.median() > len(self.modelo.priors) + 1:
            return "El resultado es mucho más ancho que la posterior: probar otro ε u otra estadística."
        return None


def abc_rechazo(
    modelo: Modelo,
    *,
    n_propuestas: int = 500_000,
    epsilon: float | None = None,
    cuantil: float | None = None,
    estadistica: Estadistica | None = None,
    semilla: int | None = None,
) -> ResultadoABC:
    """Aproxima la posterior usando solo el simulador.

    Acepta hasta la distancia `epsilon`, o la fracción `cuantil` más cercana (por omisión, 0.002).
    `estadistica` recibe un experimento por fila y devuelve uno o varios números por fila.
    """
    total = entero(n_propuestas, "n_propuestas")
    if total > MAXIMO_DE_PROPUESTAS:
        raise ValueError(f"n_propuestas = {miles(total)} pasa de {miles(MAXIMO_DE_PROPUESTAS)}.")
    epsilon, _ = _tolerancia(epsilon, cuantil, total)
    resumir = _por_filas(estadistica)
    # Se reserva el lugar de antemano; cuando se llena, se descartan las más lejanas.
    lugar = min(total, 3 * MAXIMO_GUARDADAS // 2 + modelo.puntos_por_bloque)
    propuestas = torch.empty(lugar, len(modelo.priors), dtype=torch.float64)
    distancias = torch.empty(lugar, dtype=torch.float64)
    usado, alcance = 0, math.inf

    def guardar(nuevas: Tensor, sus_distancias: Tensor, desde: int) -> int:
        if alcance < math.inf:
            nuevas, sus_distancias = (
                aceptar(x, sus_distancias, alcance) for x in (nuevas, sus_distancias)
            )
        hasta = desde + len(nuevas)
        _exigir_que_quepan(hasta <= lugar and (epsilon or 0) <= alcance)
        propuestas[desde:hasta], distancias[desde:hasta] = nuevas, sus_distancias
        return hasta

    with calculo(semilla):
        referencia = resumir(modelo.observados[None])
        for bloque in bloques(0, total, modelo.puntos_por_bloque, total * len(modelo.observados)):
            cantidad = bloque.stop - bloque.start
            if usado + cantidad > lugar:
                alcance = _distancia_numero(distancias[:usado], MAXIMO_GUARDADAS)
                alcance = min(alcance, sys.float_info.max)  # Las NaN se descartan siempre.
                usado = guardar(propuestas[:usado], distancias[:usado], 0)
            usado = guardar(*proponer_y_medir(modelo, cantidad, resumir, referencia), usado)
    todas = ResultadoABC(modelo, total, math.inf, propuestas[:usado], distancias[:usado], alcance)
    return todas.filtrar(epsilon, cuantil)


def abc_con_distancias(
    modelo: Modelo,
    propuestas: Tensor,
    distancias: Tensor,
    *,
    epsilon: float | None = None,
    cuantil: float | None = None,
) -> ResultadoABC:
    """ABC sobre simulaciones propias: las de `modelo.simular_del_prior`, con sus distancias."""
    if distancias.ndim != 1 or propuestas.shape != (len(distancias), len(modelo.priors)):
        raise ValueError(
            "Hace falta una fila de propuestas por distancia y una columna por incógnita."
        )
    copias = propuestas.detach().clone(), distancias.detach().clone()
    return ResultadoABC(modelo, len(distancias), math.inf, *copias).filtrar(epsilon, cuantil)


def _tolerancia(
    epsilon: float | None, cuantil: float | None, total: int
) -> tuple[float | None, int]:
    """Valida la tolerancia; devuelve ε o, si va por cuantil, cuántas propuestas aceptar."""
    if epsilon is not None and cuantil is not None:
        raise ValueError("Indicar epsilon o cuantil, no ambos.")
    if epsilon is not None:
        return positivo(epsilon, "epsilon"), 0
    cantidad = max(1, round(total * (0.002 if cuantil is None else fraccion(cuantil, "cuantil"))))
    _exigir_que_quepan(cantidad <= MAXIMO_GUARDADAS)
    return None, cantidad


def _exigir_que_quepan(caben: bool) -> None:
    if not caben:
        raise ValueError(
            f"Se aceptarían más de {miles(MAXIMO_GUARDADAS)} de propuestas, que es el límite: "
            "bajar ε, el cuantil o n_propuestas."
        )


def _distancia_numero(distancias: Tensor, k: int) -> float:
    """La k-ésima menor distancia; un NaN cuenta como infinita."""
    k = min(k, len(distancias)) - 1
    distancia = float(np.partition(distancias.numpy(), k)[k])
    return math.inf if math.isnan(distancia) else distancia


def _por_filas(estadistica: Estadistica | None) -> Estadistica:
    """Envuelve la estadística del usuario para que dé siempre una fila por experimento."""

    def resumir(datos: Tensor) -> Tensor:
        if estadistica is None:
            return datos
        resumen = torch.as_tensor(estadistica(datos.to(torch.float64, copy=True)))
        if resumen.shape[:1] != datos.shape[:1]:
            raise ValueError(
                f"La estadística recibió la forma {(*datos.shape,)} y devolvió {(*resumen.shape,)}:"
                " debe dar un resultado por fila, por ejemplo con dim=-1."
            )
        return resumen.reshape(len(datos), -1)

    return resumir

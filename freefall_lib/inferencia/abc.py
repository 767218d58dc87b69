"""Corre ABC por bloques, con la memoria acotada. El algoritmo en sí está en `rechazo.py`."""

import math
import sys

import torch
from torch import Tensor

from .ejecucion import bloques, calculo, miles
from .entradas import entero
from .modelo import Modelo, exigir_modelo
from .rechazo import Estadistica, aceptar, proponer_y_medir
from .resultado_abc import (
    MAXIMO_GUARDADAS,
    ResultadoABC,
    distancia_numero,
    exigir_que_quepan,
    tolerancia,
)

MAXIMO_DE_PROPUESTAS = 2_000_000_000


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
    exigir_modelo(modelo, estadistica=estadistica)
    total = entero(n_propuestas, "n_propuestas")
    if total > MAXIMO_DE_PROPUESTAS:
        raise ValueError(f"n_propuestas = {miles(total)} pasa de {miles(MAXIMO_DE_PROPUESTAS)}.")
    epsilon, _ = tolerancia(epsilon, cuantil, total)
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
        exigir_que_quepan(hasta <= lugar and (epsilon or 0) <= alcance)
        propuestas[desde:hasta], distancias[desde:hasta] = nuevas, sus_distancias
        return hasta

    with calculo(semilla):
        referencia = resumir(modelo.observados[None])
        for bloque in bloques(0, total, modelo.puntos_por_bloque, total * len(modelo.observados)):
            cantidad = bloque.stop - bloque.start
            if usado + cantidad > lugar:
                alcance = distancia_numero(distancias[:usado], MAXIMO_GUARDADAS)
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

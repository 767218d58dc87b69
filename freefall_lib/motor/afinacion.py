"""Afina la propuesta: decide cuántas campanas hacen falta, probándolas sobre una nube de puntos.

Las constantes son empíricas: se eligieron con los problemas de scripts/rendimiento. Una mala
propuesta hace más lentas a las cadenas, pero no cambia la distribución a la que tienden.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from ..nucleo.metropolis import LogP, pasos_de_metropolis, por_turnos, salto_por_diferencias
from .ajuste import ajustar_campanas
from .campanas import Campanas


class Exigencia(NamedTuple):
    """Cuándo alcanza con lo afinado."""

    aceptacion: float  # La meta, para las propuestas independientes.
    cambio: float  # Cuánto puede correrse o ensancharse una nube estable, en desvíos.
    paciencia: float  # Las rondas que se insiste son paciencia × la aceptación que falta.


class Afinacion(NamedTuple):
    """La nube ya movida, las últimas campanas y la aceptación que lograron."""

    nube: Tensor
    campanas: Campanas
    aceptacion: float


PARA_EL_TEMPLADO = Exigencia(aceptacion=0.4, cambio=0.2, paciencia=15)
PARA_LAS_CADENAS = Exigencia(aceptacion=0.8, cambio=0.12, paciencia=80)
MAXIMO_DE_RONDAS = 50
RONDAS_RECORDADAS = 4


def afinar(log_p: LogP, nube: Tensor, exigencia: Exigencia = PARA_LAS_CADENAS) -> Afinacion:
    """Ajusta unas campanas a lo que recorrió la nube, la mueve con ellas, y repite.

    Termina cuando la nube está estable y se llegó a la meta de aceptación. Se conforma con menos si
    ya insistió muchas rondas, o si unas pocas campanas dan una aceptación razonable.
    """
    recorrido = nube  # Las últimas nubes, una debajo de otra: a esos puntos se ajusta.
    importancia = nube.new_ones(len(nube))  # Cuánto cuenta cada punto en el ajuste.
    cantidad = 1  # De campanas.
    aceptacion = 0.0
    for ronda in range(MAXIMO_DE_RONDAS):
        nube_anterior = nube
        aceptacion_anterior = aceptacion

        # 1. Ajustar las campanas, y probarlas: cada punto de la nube es una cadena, y avanza.
        campanas = ajustar_campanas(recorrido, importancia, cantidad)
        nube, aceptacion = _mover(log_p, nube, campanas)

        # 2. Terminar, si la nube está estable y no vale la pena buscar más aceptación.
        es_estable = _cambio(nube_anterior, nube) < exigencia.cambio
        llego_a_la_meta = aceptacion >= exigencia.aceptacion
        ya_insistio = ronda > _rondas_de_paciencia(exigencia, aceptacion, nube.shape[1])
        alcanzan_pocas = _alcanzan_pocas_campanas(cantidad, aceptacion, aceptacion_anterior)
        if es_estable and (llego_a_la_meta or ya_insistio or alcanzan_pocas):
            break

        # 3. Juntar puntos para otro ajuste. Si la nube todavía cambia, los viejos no sirven.
        if es_estable:
            recordados = recorrido[-RONDAS_RECORDADAS * len(nube) :]
            recorrido = torch.cat([recordados, nube])
        else:
            recorrido = nube

        # 4. Si falta aceptación, usar más campanas, y atender más a lo que estas cubrieron mal.
        if llego_a_la_meta:
            importancia = recorrido.new_ones(len(recorrido))
        else:
            cantidad = _mas_campanas(cantidad, recorrido)
            importancia = _destacar_lo_mal_cubierto(log_p, campanas, recorrido)
    return Afinacion(nube, campanas, aceptacion)


# Lo que sigue son los detalles de cada paso de `afinar`.

ACEPTACION_QUE_RENUEVA = 0.7  # Con ella, un solo paso ya mueve a casi toda la nube.

PERDIDA_POR_INCOGNITA = 0.035  # La aceptación que ni el mejor ajuste recupera.
POCAS_CAMPANAS = 3
ACEPTACION_BUENA = 0.6
ACEPTACION_PASABLE = 0.45
MEJORA_MINIMA = 0.03

AUMENTO_DE_CAMPANAS = 3  # De una ronda a otra, se multiplican por esto.
CAMPANAS_POR_INCOGNITA = 3
MAXIMO_DE_CAMPANAS = 16
PUNTOS_POR_COVARIANZA = 6  # Los que necesita una campana, por cada elemento de su covarianza.
ATENCION_A_LO_MAL_CUBIERTO = 0.7  # La importancia es (posterior / q) elevado a esto.
MAYOR_FALTA = 4  # El tope de ln(posterior / q), para que ningún punto importe demasiado.


def _mover(log_p: LogP, nube: Tensor, campanas: Campanas) -> tuple[Tensor, float]:
    """Da un paso independiente y mide su aceptación. Si se movieron pocos puntos, da tres más."""
    independiente = campanas.propuesta_independiente
    de_refuerzo = [salto_por_diferencias(nube), campanas.paso_corto, independiente]
    pasos = pasos_de_metropolis(log_p, por_turnos(independiente, *de_refuerzo), nube)
    nube, _, acepta = next(pasos)
    aceptacion = float(acepta.double().mean())
    if aceptacion < ACEPTACION_QUE_RENUEVA:
        for _paso in range(len(de_refuerzo)):
            nube, _, _ = next(pasos)
    return nube, aceptacion


def _cambio(antes: Tensor, ahora: Tensor) -> float:
    """Cuánto se corrió o se ensanchó la nube, en desvíos, en la incógnita que más cambió."""
    desvio = antes.std(dim=0)
    corrimiento = (ahora.mean(dim=0) - antes.mean(dim=0)).abs()
    ensanche = ahora.std(dim=0) - desvio
    cambio = torch.maximum(corrimiento, ensanche) / desvio
    return float(cambio.max())


def _rondas_de_paciencia(exigencia: Exigencia, aceptacion: float, incognitas: int) -> float:
    """Se insiste más cuanto menos se acepta: la nube tarda en llegar a las colas largas."""
    # Con muchas incógnitas no se llega a la meta, y no tiene sentido esperarla.
    posible = 1 - PERDIDA_POR_INCOGNITA * incognitas
    buscada = min(exigencia.aceptacion, posible)
    falta = max(buscada - aceptacion, 0)
    return exigencia.paciencia * falta


def _alcanzan_pocas_campanas(cantidad: int, aceptacion: float, anterior: float) -> bool:
    """Con pocas se deja de insistir si la aceptación es buena, o si es pasable y ya no sube."""
    if cantidad > POCAS_CAMPANAS:
        return False
    es_buena = cantidad > 1 and aceptacion > ACEPTACION_BUENA
    ya_no_sube = ACEPTACION_PASABLE < aceptacion < anterior + MEJORA_MINIMA
    return es_buena or ya_no_sube


def _mas_campanas(cantidad: int, recorrido: Tensor) -> int:
    """Las de la próxima ronda: más que en esta, si hay puntos para ajustarlas."""
    puntos, incognitas = recorrido.shape
    segun_los_puntos = 1 + puntos // (PUNTOS_POR_COVARIANZA * incognitas**2)
    segun_las_incognitas = 1 + CAMPANAS_POR_INCOGNITA * incognitas
    tope = min(segun_los_puntos, segun_las_incognitas, MAXIMO_DE_CAMPANAS)
    return min(AUMENTO_DE_CAMPANAS * cantidad, tope)


def _destacar_lo_mal_cubierto(log_p: LogP, campanas: Campanas, recorrido: Tensor) -> Tensor:
    """La importancia de cada punto, mayor donde q quedó por debajo de la posterior."""
    falta = log_p(recorrido) - campanas.log_q(recorrido)
    mas_que_lo_comun = (falta - falta.median()).clamp(0, MAYOR_FALTA)
    return torch.exp(ATENCION_A_LO_MAL_CUBIERTO * mas_que_lo_comun)

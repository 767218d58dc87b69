"""Reconoce dos tablas que se parecen a una de caídas y darían una g falsa."""

import re

import numpy as np

from ..unidades import g_implicada
from .columnas import listar
from .rotulos import simplificar
from .tabla import Tabla

SALIDA = (
    "Para ajustarle un modelo propio, leerla con ff.leer_tabla. Si de verdad son caídas "
    "separadas, pasar sus números a ff.Experimento(alturas, tiempos)."
)


def exigir_caidas(tabla: Tabla, alturas: np.ndarray | None, tiempos: np.ndarray) -> None:
    """Rechaza una trayectoria o un péndulo. `alturas` es None si no se sabe dónde están."""
    if es_una_trayectoria(alturas, tiempos):
        raise ValueError(
            f"{listar(tabla)}. Parece una trayectoria: las posiciones de un mismo cuerpo en "
            f"instantes sucesivos, que no son alturas de caída. {SALIDA}"
        )
    nombres = simplificar(" ".join(tabla.nombres))
    if alturas is None:
        pendulo = bool(re.search(r"period|oscil|pendul", nombres))
    else:  # Con T = 2π√(L/g), la cuenta 2L/T² da g/2π² = 0.497.
        pendulo = (
            len(tiempos) > 1 and tiempos.min() > 0 and 0.46 < g_implicada(alturas, tiempos) < 0.53
        )
    if pendulo:
        raise ValueError(f"{listar(tabla)}. Parece un péndulo, y no una tabla de caídas. {SALIDA}")


def es_una_trayectoria(alturas: np.ndarray | None, tiempos: np.ndarray) -> bool:
    """En unas caídas se eligen las alturas; en una trayectoria, los instantes."""
    pasos = np.diff(tiempos).round(9)
    if len(pasos) < 3 or max(np.mean(pasos > 0), np.mean(pasos < 0)) < 0.9:
        return False
    if alturas is None:
        return _son_parejos(tiempos) and (len(pasos) >= 7 or tiempos.max() > 2 * tiempos.min())
    tramos = np.diff(alturas).round(9)
    # Desde más arriba siempre se tarda más.
    if np.mean(tramos * pasos < 0) > 0.7 and alturas.max() > 1.5 * alturas.min():
        return True
    redondas = np.allclose(alturas * 20, np.round(alturas * 20))  # Múltiplos de 5 cm.
    elegidas = redondas or np.mean(tramos == (np.median(tramos) or np.nan)) > 0.5
    return _son_parejos(tiempos) and not elegidas


def _son_parejos(tiempos: np.ndarray) -> bool:
    """Si avanzan como un reloj, salvo el redondeo y algún cuadro salteado."""
    pasos = np.abs(np.diff(tiempos))
    paso = np.median(pasos)
    redondeo = next(
        (r for r in (0.01, 0.001) if np.allclose(tiempos / r, np.round(tiempos / r))), 0
    )
    margen = max(0.05 * paso, 1.01 * redondeo if redondeo < 0.4 * paso else 0)
    return bool(np.mean(np.abs(pasos - paso) <= margen) > 0.75)

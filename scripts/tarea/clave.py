"""Los números correctos de cada archivo, y cuánto se puede apartar de ellos una entrega."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .planillas import Fila, contenido_de, hojas_de

Numeros = tuple[float, ...]

TOLERANCIA_DE_LA_GRILLA = 0.02  # Rige para clave.csv, que no trae tolerancias.
REDONDEO = 1e-9  # Una diferencia igual a la tolerancia no debe fallar por su último bit.
MAYOR_NUMERO = 100  # Ningún resultado se le acerca, salvo que 10.931 se haya leído como 10 931.
NO_ES_UNA_CLAVE = "Hace falta una clave tal como la escribió «curso.py datos», como clave.2.6.csv."


@dataclass(frozen=True)
class Clave:
    columnas: list[str]
    tolerancias: Numeros
    correctos: dict[str, Numeros]
    cantidades: set[int]  # Cuántos números puede traer una línea.

    @property
    def medias(self) -> set[int]:
        """Las columnas que son una media: hay una por cada parte del ejercicio."""
        return {i for i, columna in enumerate(self.columnas) if columna.startswith("media")}

    def errores(self, numeros: Numeros, archivo: str) -> list[int]:
        """Las columnas fuera de la tolerancia. Un NaN siempre lo está."""
        diferencias = [abs(a - b) for a, b in zip(numeros, self.correctos[archivo])]
        return [i for i, d in enumerate(diferencias) if not d <= self.tolerancias[i] + REDONDEO]


def como_linea(archivo: str, numeros: Iterable[float]) -> str:
    """Una fila de la clave se escribe igual que la línea que imprime la notebook."""
    return ",".join([archivo, *(f"{numero:.3f}" for numero in numeros)])


def leer_clave(ruta: Path) -> Clave:
    if ruta.is_dir():
        raise ValueError(f"Es una carpeta. {NO_ES_UNA_CLAVE}")
    filas = hojas_de(contenido_de(ruta)).get("", [])
    if len(filas) < 2 or filas[0].celdas[0] != "archivo" or len(filas[0].celdas) == 1:
        raise ValueError(NO_ES_UNA_CLAVE)

    columnas = filas[0].celdas[1:]
    tabla = {fila.celdas[0]: _numeros(fila, len(columnas)) for fila in filas[1:]}
    if "tolerancia" in tabla:
        tolerancias = tabla.pop("tolerancia")
        return Clave(columnas, tolerancias, tabla, {len(columnas)})
    if columnas[0] != "g verdadera":
        raise ValueError(f"Le falta la fila «tolerancia». {NO_ES_UNA_CLAVE}")

    # clave.csv trae la primera de las dos partes de 2.6, después de la g verdadera.
    cantidad = len(columnas) - 1
    correctos = {archivo: numeros[1:] for archivo, numeros in tabla.items()}
    tolerancias = (TOLERANCIA_DE_LA_GRILLA,) * cantidad
    return Clave(columnas[1:], tolerancias, correctos, {cantidad, 2 * cantidad})


def _numeros(fila: Fila, cantidad: int) -> Numeros:
    try:
        numeros = tuple(float(celda.replace(",", ".")) for celda in fila.celdas[1:])
    except ValueError:
        numeros = (math.nan,)
    if len(numeros) != cantidad or not all(0 <= numero < MAYOR_NUMERO for numero in numeros):
        raise ValueError(f"La fila {fila.numero}, «{fila}», está alterada. {NO_ES_UNA_CLAVE}")
    return numeros

"""Ubica, entre las celdas de un archivo, el encabezado y las columnas de alturas y de tiempos."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any

from .columnas import interpretar, simplificar
from .planilla import Celdas, lecturas_posibles

NUMERO = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,3})?")


@dataclass(frozen=True)
class Tabla:
    """Las celdas y, contando desde cero, dónde empiezan los datos y qué columnas usar."""

    hoja: str | None
    celdas: Celdas
    inicio: int
    nombres: list[str]
    columnas: dict[str, list[int]]  # Para «altura» y para «tiempo».

    def puntaje(self) -> tuple[bool, bool, int]:
        """Es mayor con el separador correcto: aparecen las columnas y las filas traen números."""
        filas = islice(filter(any, self.celdas[self.inicio :]), 20)
        numeros = sum(bool(NUMERO.fullmatch(celda)) for fila in filas for celda in fila)
        completa = all(self.columnas.values()) and numeros > 0
        return completa, not self.desborda(), numeros

    def desborda(self) -> int | None:
        """La primera línea con un número sin encabezado justo a la derecha de una columna usada."""
        usadas = {j for columnas in self.columnas.values() for j in columnas}
        nombradas = [j for j, nombre in enumerate(self.nombres) if nombre]
        # Una coma decimal tomada por separador corre las celdas más allá del último encabezado.
        ultima = nombradas[-1:] if self.hoja is None else []
        vecinas = {j + 1 for j in [*usadas, *ultima]} - usadas - set(nombradas)
        for i, fila in enumerate(self.celdas[self.inicio :], start=self.inicio + 1):
            if any(NUMERO.fullmatch(fila[j]) for j in vecinas if j < len(fila)):
                return i
        return None


def ubicar(contenido: bytes, pedidas: dict[str, Any], hoja: str | None) -> Tabla:
    """La mejor lectura del archivo. `pedidas` trae las columnas que el usuario haya indicado."""
    tablas = [
        _con_encabezado(nombre, celdas, pedidas)
        for nombre, celdas in lecturas_posibles(contenido)
        if any(map(any, celdas)) and hoja in (None, nombre)
    ]
    if not tablas:
        raise ValueError(
            f"No hay una hoja «{hoja}» con datos." if hoja else "El archivo está vacío."
        )
    hojas = [f"«{t.hoja}»" for t in tablas if t.hoja is not None and t.columnas["tiempo"]]
    if len(hojas) > 1:
        raise ValueError(f'Hay tiempos en las hojas {", ".join(hojas)}: elegir con hoja="...".')
    return max(tablas, key=Tabla.puntaje)


def _con_encabezado(hoja: str | None, celdas: Celdas, pedidas: dict[str, Any]) -> Tabla:
    """El encabezado es la fila sin números que nombra más magnitudes; si empatan, la última."""
    mejor, nombradas, inicio, hay_datos = [""] * len(celdas[0]), 0, 0, False
    for i, fila in enumerate(celdas[:200]):
        if any(map(NUMERO.fullmatch, fila)):
            hay_datos = True
        elif any(fila):
            halladas = {interpretar(celda).magnitud for celda in fila} - {None}
            halladas |= {m for m, pedida in pedidas.items() if _por_nombre(fila, pedida)}
            if len(halladas) > nombradas or (len(halladas) == nombradas < 2 and not hay_datos):
                mejor, nombradas, inicio = fila, len(halladas), i + 1
                hay_datos = False
    debajo = celdas[inicio] if 0 < inicio < len(celdas) else []
    if sum(interpretar(celda).repeticion is not None for celda in debajo) > 1:
        # Un encabezado de dos pisos: «Tiempo (s)» abarca a «t1», «t2» y «t3».
        arriba: Iterator[str] = accumulate(mejor, lambda anterior, celda: celda or anterior)
        mejor = [f"{b} {a}" if b else solo for a, b, solo in zip(arriba, debajo, mejor)]
        inicio += 1
    columnas = {magnitud: _elegir(mejor, magnitud, pedida) for magnitud, pedida in pedidas.items()}
    return Tabla(hoja, celdas, inicio, mejor, columnas)


def _elegir(nombres: list[str], magnitud: str, pedida: Any) -> list[int]:
    if pedida is None:
        return [j for j, nombre in enumerate(nombres) if interpretar(nombre).magnitud == magnitud]
    halladas = [
        [una - 1] if una in range(1, len(nombres) + 1) else _por_nombre(nombres, una)
        for una in _lista(pedida)
    ]
    return sorted({j for columnas in halladas for j in columnas}) if all(halladas) else []


def _por_nombre(nombres: list[str], pedida: Any) -> list[int]:
    buscados = {simplificar(una) for una in _lista(pedida) if isinstance(una, str)}
    return [j for j, nombre in enumerate(nombres) if nombre and simplificar(nombre) in buscados]


def _lista(pedida: Any) -> list:
    return list(pedida) if isinstance(pedida, list | tuple | range) else [pedida]

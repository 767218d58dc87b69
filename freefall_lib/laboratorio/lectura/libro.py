"""Parte un xlsx en filas de celdas de texto, hoja por hoja."""

import io
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl

from .archivo import DEMASIADO, MAXIMO_DE_BYTES, MAXIMO_DE_CELDAS, OTRO_FORMATO
from .tabla import Fila

FIRMA_DE_UN_ZIP = b"PK\x03\x04"  # Un xlsx es un zip.
MAXIMO_DESCOMPRIMIDO = 5 * MAXIMO_DE_BYTES
FILAS_DE_EXCEL = 2**20
SIN_CALCULAR = "=…"  # Ocupa el lugar de una fórmula cuyo resultado no quedó guardado.


class LibroEnorme(Exception):
    """El libro pasa de un límite."""


def por_hoja(contenido: bytes) -> dict[str, Iterator[Fila]]:
    """Las filas de cada hoja, sin las vacías."""
    try:
        hojas = _leer_las_hojas(io.BytesIO(contenido))
    except LibroEnorme:
        raise ValueError(DEMASIADO) from None
    except Exception:  # Un xlsx dañado falla de muchas maneras distintas.
        raise ValueError(OTRO_FORMATO) from None
    return {titulo: iter(filas) for titulo, filas in hojas.items()}


def _leer_las_hojas(archivo: io.BytesIO) -> dict[str, list[Fila]]:
    descomprimido = sum(parte.file_size for parte in zipfile.ZipFile(archivo).infolist())
    if descomprimido > MAXIMO_DESCOMPRIMIDO:
        raise LibroEnorme

    # Se lo abre dos veces: sin ver las fórmulas, una sin calcular pasaría por un hueco.
    con_resultados = openpyxl.load_workbook(archivo, read_only=True, data_only=True)
    con_formulas = openpyxl.load_workbook(archivo, read_only=True, data_only=False)
    hojas = {}
    celdas_leidas = 0
    for calculada, escrita in zip(con_resultados, con_formulas):
        calculada.reset_dimensions()  # Las declaradas incluyen celdas que solo tienen formato.
        escrita.reset_dimensions()
        renglones = islice(zip(calculada.rows, escrita.values), FILAS_DE_EXCEL)
        filas = []
        for linea, (celdas, escritos) in enumerate(renglones, start=1):
            celdas_leidas += len(celdas)
            if celdas_leidas > MAXIMO_DE_CELDAS:
                raise LibroEnorme
            if any(escrito is not None for escrito in escritos):
                filas.append(Fila(linea, list(map(_como_texto, celdas, escritos))))
        hojas[calculada.title] = filas
    return hojas


def _como_texto(celda: Any, escrito: Any) -> str:
    if celda.value is not None:
        return str(celda.value).strip()
    # Una fórmula que dio un texto vacío tampoco trae un valor, pero su tipo no es «n», numérico.
    if escrito and celda.data_type == "n":
        return SIN_CALCULAR
    return ""

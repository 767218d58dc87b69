"""Parte un texto en filas de celdas, con cada separador posible. Todavía no interpreta nada."""

import csv
import io
import re
from collections.abc import Iterator

from bs4 import UnicodeDammit

from .archivo import OTRO_FORMATO
from .tabla import Fila

SIGNOS = [";", "\t", "|", ","]

# Un espacio puede separar columnas o palabras: se prueba con los que seguro separan, y con todos.
ESPACIO = r"\s(?![(\[])"  # Cualquiera, salvo el que precede a una unidad, como en «t (s)».
ESPACIO_SEGURO = "|".join(
    [
        r"\s\s|\t",  # Dos seguidos, o una tabulación.
        rf'(?<=[)\]"]){ESPACIO}',  # Tras un paréntesis o unas comillas.
        r"(?<=\d)\s[-+]?\d",  # Entre dos números.
        r"(?<!=)\s[-+]?\d*[.,]\d",  # Ante un número con decimales, salvo en «h = 0,5».
    ]
)
BORDES_DE_MARKDOWN = re.compile(r"^ *\|(.*)\|")
DOS_CIFRAS = re.compile(r"\d[.,]?\d")


def por_separador(contenido: bytes) -> dict[str, Iterator[Fila]]:
    """Las filas de un texto, partidas de cada manera posible a medida que se las pide."""
    texto = UnicodeDammit(contenido, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in texto:
        raise ValueError(OTRO_FORMATO)
    lineas = io.StringIO(texto, newline=None).readlines()

    maneras = {signo: _por_signo(lineas, signo) for signo in SIGNOS}
    for espacio in ESPACIO_SEGURO, ESPACIO:
        maneras[espacio] = _por_espacios(lineas, espacio)
    return maneras


def _por_signo(lineas: list[str], signo: str) -> Iterator[Fila]:
    sin_bordes = (BORDES_DE_MARKDOWN.sub(r"\1", linea) for linea in lineas)
    lector = csv.reader(sin_bordes, delimiter=signo, skipinitialspace=True)
    otra_fila_adentro = re.compile(rf"\n.*\d *[{signo}]")
    linea = 1
    try:
        for celdas in lector:
            if any(otra_fila_adentro.search(celda) for celda in celdas):
                raise csv.Error  # Una celda se tragó las filas siguientes.
            yield Fila(linea, [celda.strip() for celda in celdas])
            linea = lector.line_num + 1
    except csv.Error:
        raise ValueError(f"La línea {linea} abre comillas y no las cierra, o es enorme.") from None


def _por_espacios(lineas: list[str], espacio: str) -> Iterator[Fila]:
    """Una fila de números incompleta, pero alineada con la anterior, recibe guiones."""
    hasta_el_espacio = re.compile(rf"\S((?!{espacio}).)*")
    anteriores: dict[int, str] = {}
    for linea, texto in enumerate(lineas, start=1):
        # Cada celda se guarda bajo la posición en la que empieza.
        celdas = {
            celda.start(): celda[0].strip('",;') for celda in hasta_el_espacio.finditer(texto)
        }
        esta_alineada = celdas.keys() <= anteriores.keys()
        if esta_alineada and DOS_CIFRAS.search(texto):
            celdas = {posicion: celdas.get(posicion, "-") for posicion in anteriores}
        yield Fila(linea, list(celdas.values()))
        anteriores = celdas

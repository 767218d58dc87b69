"""Parte un archivo en celdas de texto. Todavía no interpreta nada."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import openpyxl
from bs4 import UnicodeDammit

from .archivo import MAXIMO_DE_BYTES, exigir_que_quepa

MAXIMO_DE_CELDAS = 2_000_000
# Un espacio puede separar columnas o palabras. Se prueba con los que seguro separan, y con todos.
ESPACIOS = (r'\s\s|\t|(?<=[)\]"])\s(?![(\[])|(?<=\d)[,;:]?\s[-+.]?\d', r"\s(?![(\[])")
VACIA = re.compile(r"[-–—:]*|NaN|nan")


class Fila(NamedTuple):
    linea: int
    celdas: list[str]


def lecturas_posibles(contenido: bytes) -> list[tuple[str | None, Iterator[Fila]]]:
    """Las filas de cada hoja de un xlsx, con su nombre; o las de un texto, con cada separador."""
    if contenido.startswith(b"PK"):
        return [(nombre, _no_vacias(filas)) for nombre, filas in _hojas(contenido).items()]
    texto = UnicodeDammit(contenido, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in texto:
        raise ValueError("El archivo no es de texto ni un xlsx: guardarlo como CSV o como xlsx.")
    lineas = io.StringIO(texto, newline=None).readlines()
    _rechazar_un_registro(lineas[:200])
    lecturas = [_por_signo(lineas, signo) for signo in "\t;|," if signo in texto]
    lecturas += [_por_espacios(lineas, espacio) for espacio in ESPACIOS]
    return [(None, _no_vacias(filas)) for filas in lecturas]


def como_texto(valores: Iterable[Any]) -> list[str]:
    """Las celdas sin espacios alrededor. Un guion o un NaN es una celda vacía."""
    celdas = ("" if valor is None else str(valor).strip() for valor in valores)
    return ["" if VACIA.fullmatch(celda) else celda for celda in celdas]


def _no_vacias(filas: Iterable[tuple[int, Iterable[Any]]]) -> Iterator[Fila]:
    for linea, valores in filas:
        celdas = como_texto(valores)
        while celdas and not celdas[-1]:
            celdas.pop()
        if celdas:
            yield Fila(linea, celdas)


def _por_signo(lineas: list[str], signo: str) -> Iterator[tuple[int, list[str]]]:
    lector, linea = csv.reader(lineas, delimiter=signo, skipinitialspace=True), 1
    try:
        for celdas in lector:
            if lector.line_num > linea and any(re.search(rf"\n.*\d[{signo}]", c) for c in celdas):
                raise csv.Error  # Una celda se tragó las filas siguientes.
            yield linea, celdas
            linea = lector.line_num + 1
    except csv.Error:
        raise ValueError(f"La línea {linea} abre comillas y no las cierra: quitarlas.") from None


def _por_espacios(lineas: list[str], espacio: str) -> Iterator[tuple[int, list[str]]]:
    """En una fila más corta que la anterior, los huecos se ubican por la alineación."""
    celda, guia = re.compile(rf"\S(?:(?!{espacio}).)*"), [0]
    for linea, texto in enumerate(lineas, start=1):
        halladas = [h for h in celda.finditer(texto) if h[0].strip(",;:")]
        huecos = len(guia) - len(halladas) if re.search(r"\d[.,]?\d", texto) else 0
        celdas: list[str] = []
        for h in halladas:
            while huecos > 0 and guia[len(celdas) + 1] <= h.start() and texto[h.start() - 2] == " ":
                celdas, huecos = [*celdas, ""], huecos - 1
            celdas.append(h[0].rstrip(",;:").strip('"'))
        if huecos <= 0 < len(halladas) == len(celdas):
            guia = [h.start() for h in halladas]
        yield linea, celdas


def _rechazar_un_registro(lineas: list[str]) -> None:
    rotuladas = [linea for linea in lineas if re.search(r"[^\W\d] ?[=:] ?\d|\d -> ", linea)]
    con_cifras = [linea for linea in lineas if re.search(r"\d", linea)]
    if len(rotuladas) > 1 and len(rotuladas) >= len(con_cifras) - 1 and con_cifras[-1] in rotuladas:
        raise ValueError(
            "El archivo parece un registro del monitor serie, con líneas como "
            f"«{rotuladas[-1].strip()[:40]}». Dejar solo los números, en columnas, bajo un "
            "encabezado como «altura (m), tiempo (s)»."
        )


def _hojas(contenido: bytes) -> dict[str, list[tuple[int, tuple]]]:
    hojas: dict[str, list[tuple[int, tuple]]] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(contenido)) as comprimido:
            cabe = sum(parte.file_size for parte in comprimido.infolist()) <= 5 * MAXIMO_DE_BYTES
        libro = openpyxl.load_workbook(io.BytesIO(contenido), True, data_only=True) if cabe else []
        celdas = 0
        for hoja in libro:
            hoja.reset_dimensions()  # Las que declara incluyen las celdas que solo tienen formato.
            hojas[hoja.title] = []
            for linea, valores in enumerate(hoja.values, start=1):
                celdas += len(valores)
                if not (cabe := celdas <= MAXIMO_DE_CELDAS and linea <= MAXIMO_DE_CELDAS):
                    break
                if valores:
                    hojas[hoja.title].append((linea, valores))
    except Exception as error:  # Un xlsx dañado falla de muchas maneras distintas.
        raise ValueError("El archivo no es un xlsx válido: guardarlo como xlsx o CSV.") from error
    exigir_que_quepa(cabe)
    return hojas

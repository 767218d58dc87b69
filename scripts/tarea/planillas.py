"""Lee un CSV, un texto o un xlsx como filas de texto, y escribe un xlsx."""

import csv
import io
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import openpyxl
from bs4 import UnicodeDammit
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.worksheet import Worksheet

MAXIMO_DE_MB = 50
MAXIMO_DE_FILAS = 10_000
INICIO_DE_UN_ZIP = b"PK\x03\x04"  # Un xlsx es un zip.
OTRO_FORMATO = "No es un texto ni una planilla xlsx. No se leen pdf, docx, xls, ods, zip ni fotos."
MENOR_ANCHO, MAYOR_ANCHO = 12, 55  # De una columna, en caracteres.
MARGEN = 3
ALTO_DE_UN_RENGLON = 15  # En puntos.


class Fila(NamedTuple):
    numero: int
    celdas: list[str]

    def __str__(self) -> str:
        return " | ".join(filter(None, self.celdas))


class Pintada(NamedTuple):
    """Una celda con un color de fondo."""

    valor: str | float
    color: str


Valor = str | float | Pintada | None


def contenido_de(ruta: Path) -> bytes:
    try:
        if ruta.stat().st_size > MAXIMO_DE_MB * 1e6:
            raise ValueError(f"Pesa más de {MAXIMO_DE_MB} MB.")
        return ruta.read_bytes()
    except OSError:
        raise ValueError("No se encuentra, o no se puede abrir.") from None


def como_texto(contenido: bytes) -> str:
    texto = UnicodeDammit(contenido, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in texto or texto.startswith("%PDF"):
        raise ValueError(OTRO_FORMATO)
    return texto


def hojas_de(contenido: bytes) -> dict[str, list[Fila]]:
    """Las filas con algo escrito, hoja por hoja. Un texto tiene una sola hoja, sin nombre."""
    if contenido.startswith(INICIO_DE_UN_ZIP):
        hojas = _partir_xlsx(contenido)
    else:
        hojas = {"": _partir_texto(como_texto(contenido))}

    escritas: dict[str, list[Fila]] = {}
    for nombre, filas in hojas.items():
        for numero, celdas in enumerate(filas, start=1):
            limpias = [" ".join(celda.split()) for celda in celdas]
            if not any(limpias):
                continue
            if numero > MAXIMO_DE_FILAS:
                raise ValueError(f"Tiene más de {MAXIMO_DE_FILAS} filas.")
            escritas.setdefault(nombre, []).append(Fila(numero, limpias))
    return escritas


def _partir_texto(texto: str) -> list[list[str]]:
    """La coma también aparece en nombres y en números: separa solo si nada más lo hace."""
    lineas = io.StringIO(texto, newline=None).readlines()
    escritas = [linea for linea in lineas if linea.strip()]
    frecuentes = [s for s in "\t;|" if sum(s in linea for linea in escritas) >= len(escritas) / 2]
    separador = frecuentes[0] if frecuentes else ","
    try:
        return list(csv.reader(lineas, delimiter=separador, skipinitialspace=True, strict=True))
    except csv.Error:  # Las comillas no son las de un CSV: quedan como parte del texto.
        return [linea.split(separador) for linea in lineas]


def _partir_xlsx(contenido: bytes) -> dict[str, list[list[str]]]:
    """De una fórmula se toma el resultado guardado o, si no lo hay, su texto."""
    hojas: dict[str, list[list[str]]] = {}
    try:
        calculado = openpyxl.load_workbook(io.BytesIO(contenido), read_only=True, data_only=True)
        escrito = openpyxl.load_workbook(io.BytesIO(contenido), read_only=True)
        for resultados, formulas in zip(calculado.worksheets, escrito.worksheets):
            resultados.reset_dimensions()  # Las declaradas incluyen celdas sin contenido.
            formulas.reset_dimensions()
            pares = zip(resultados.values, formulas.values)
            hojas[formulas.title] = [list(map(_celda, *par)) for par in pares]
    except Exception:  # Un xlsx dañado, u otro zip, falla de muchas maneras distintas.
        raise ValueError(OTRO_FORMATO) from None
    return hojas


def _celda(resultado: object, formula: object) -> str:
    valor = formula if resultado is None else resultado
    return "" if valor is None else str(valor)


def escribir(ruta: Path, hojas: dict[str, Sequence[Sequence[Valor]]]) -> None:
    """La primera fila de cada hoja son los títulos. Si el archivo ya existe, falla."""
    libro = openpyxl.Workbook()
    libro.remove(libro.worksheets[0])
    for nombre, filas in hojas.items():
        hoja = libro.create_sheet(nombre)
        for i, fila in enumerate(filas, start=1):
            for j, valor in enumerate(fila, start=1):
                _llenar(hoja.cell(i, j), valor)
        _dar_formato(hoja)
    with ruta.open("xb") as archivo:
        libro.save(archivo)


def _llenar(celda: Cell, valor: Valor) -> None:
    celda.alignment = Alignment(wrap_text=True, vertical="top")
    if isinstance(valor, Pintada):
        celda.fill = PatternFill("solid", start_color=valor.color)
        valor = valor.valor
    if isinstance(valor, str):
        legible = valor.encode(errors="replace").decode()
        celda.value = ILLEGAL_CHARACTERS_RE.sub("?", legible)
        celda.data_type = "s"  # Si no, lo que empieza con «=» sería una fórmula.
        celda.quotePrefix = True  # Y sigue siendo un texto cuando se edita la celda.
    elif valor is not None:
        celda.value = valor
        celda.number_format = "0.000"


def _dar_formato(hoja: Worksheet) -> None:
    """Fija también el alto de cada fila, porque LibreOffice no lo ajusta solo al abrirla."""
    anchos = []
    for titulo, *celdas in hoja.columns:
        titulo.font = Font(name=titulo.font.name, size=titulo.font.size, bold=True)
        largo = max((len(str(celda.value)) for celda in celdas), default=0)
        anchos.append(min(max(largo, MENOR_ANCHO), MAYOR_ANCHO))
        hoja.column_dimensions[titulo.column_letter].width = anchos[-1] + MARGEN

    for numero, fila in enumerate(hoja.values, start=1):
        renglones = [len(textwrap.wrap(str(valor), ancho)) for valor, ancho in zip(fila, anchos)]
        hoja.row_dimensions[numero].height = ALTO_DE_UN_RENGLON * max(1, *renglones)

    hoja.freeze_panes = "B2"
    hoja.auto_filter.ref = hoja.dimensions

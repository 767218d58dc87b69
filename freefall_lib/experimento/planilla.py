"""De un archivo a sus celdas, como texto. Todavía no interpreta nada."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from bs4 import UnicodeDammit

MAXIMO_DE_BYTES = 2_000_000
MAXIMO_DE_COLUMNAS = 200
MAXIMO_DE_CELDAS = 2_000_000
# En orden de preferencia. Los espacios no separan una unidad entre paréntesis de su nombre.
SEPARADORES = ["\t", ";", "|", ",", r"\s{2,}", r"\s+(?![\s(\[])"]
Celdas = list[list[str]]


def contenido_de(origen: Any) -> bytes:
    """Los bytes de una ruta, de un archivo abierto o subido, o los que ya se tienen."""
    if isinstance(origen, str | Path):
        try:
            with Path(origen).expanduser().open("rb") as archivo:
                origen = archivo.read(MAXIMO_DE_BYTES + 1)
        except OSError:
            raise ValueError(f"No se encuentra o no se puede abrir «{origen}».") from None
    elif hasattr(origen, "read"):
        origen = origen.read(MAXIMO_DE_BYTES + 1)
        origen = origen.encode() if isinstance(origen, str) else origen
    if not isinstance(origen, bytes | bytearray | memoryview):
        raise ValueError("Hace falta una ruta, un archivo abierto o subido, o sus bytes.")
    _exigir_que_quepa(len(origen) <= MAXIMO_DE_BYTES)
    return bytes(origen)


def lecturas_posibles(contenido: bytes) -> Iterator[tuple[str | None, Celdas]]:
    """Las celdas de cada hoja de un xlsx, con su nombre; o las de un texto, con cada separador."""
    if contenido.startswith(b"PK\x03\x04"):
        yield from _hojas(contenido)
        return
    texto = UnicodeDammit(contenido, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in texto:
        raise ValueError("El archivo no es de texto ni un xlsx: guardarlo como CSV o como xlsx.")
    lineas = texto.splitlines()
    for separador in SEPARADORES:
        patron = re.compile(re.escape(separador) if len(separador) == 1 else separador)
        ancho = 1 + max((len(patron.findall(linea)) for linea in lineas), default=0)
        if ancho == 1 and separador != SEPARADORES[-1]:
            continue
        _exigir_que_quepa(ancho <= MAXIMO_DE_COLUMNAS and ancho * len(lineas) <= MAXIMO_DE_CELDAS)
        try:
            tabla = pd.read_csv(
                io.StringIO("\n".join(lineas)),
                sep=separador,
                names=range(ancho),
                dtype=str,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                engine="c" if len(separador) == 1 else "python",
            )
        except pd.errors.ParserError:
            raise ValueError("El archivo abre unas comillas que no cierra: quitarlas.") from None
        yield None, _celdas(tabla)


def _hojas(contenido: bytes) -> list[tuple[str | None, Celdas]]:
    with _leyendo_xlsx(), zipfile.ZipFile(io.BytesIO(contenido)) as comprimido:
        descomprimido = sum(parte.file_size for parte in comprimido.infolist())
    _exigir_que_quepa(descomprimido <= 5 * MAXIMO_DE_BYTES)
    with _leyendo_xlsx():
        libro = pd.ExcelFile(io.BytesIO(contenido), engine="openpyxl")
        medidas = [(hoja.max_row or 0) * (hoja.max_column or 0) for hoja in libro.book]
    _exigir_que_quepa(sum(medidas) <= MAXIMO_DE_CELDAS)
    with _leyendo_xlsx(), libro:
        hojas = pd.read_excel(libro, None, header=None, dtype=str, keep_default_na=False)
    return [(nombre, _celdas(tabla)) for nombre, tabla in hojas.items()]


@contextmanager
def _leyendo_xlsx() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Un xlsx dañado falla de muchas maneras distintas.
        raise ValueError("El archivo no es un xlsx válido: guardarlo como xlsx o CSV.") from error


def _celdas(tabla: pd.DataFrame) -> Celdas:
    return [[celda.strip() for celda in fila] for fila in tabla.fillna("").to_numpy().tolist()]


def _exigir_que_quepa(cabe: bool) -> None:
    if not cabe:
        raise ValueError(
            "El archivo es demasiado grande para una tabla de caídas: el límite es de 2 MB, "
            f"{MAXIMO_DE_COLUMNAS} columnas y dos millones de celdas."
        )

"""Consigue los bytes de un origen, y dice hasta qué tamaño se lee."""

from pathlib import Path
from typing import Any

MAXIMO_DE_BYTES = 2_000_000
MAXIMO_DE_CELDAS = 2_000_000
MAXIMO_DE_COLUMNAS = 200
DEMASIADO = "La tabla supera el límite: 2 MB, 200 columnas y dos millones de celdas."
OTRO_FORMATO = "No es un texto ni un xlsx válido (no se leen ods, xls ni zip): guardarlo como CSV."


def contenido_de(origen: Any) -> bytes:
    """Los bytes de una ruta, un archivo abierto o subido, o una tabla escrita en un texto."""
    es_una_ruta = isinstance(origen, Path) or (isinstance(origen, str) and "\n" not in origen)
    if es_una_ruta:
        contenido: Any = _leer_del_disco(origen)
    elif isinstance(origen, dict) and len(origen) == 1:  # Lo que devuelve files.upload() en Colab.
        (contenido,) = origen.values()
    elif hasattr(origen, "read"):
        contenido = origen.read(MAXIMO_DE_BYTES + 1)
    else:
        contenido = origen

    if isinstance(contenido, str):
        contenido = contenido.encode()
    if not isinstance(contenido, bytes | bytearray | memoryview):
        raise ValueError("Hace falta un solo archivo, su ruta, o la tabla entre comillas triples.")
    if len(contenido) > MAXIMO_DE_BYTES:
        raise ValueError(DEMASIADO)
    return bytes(contenido)


def _leer_del_disco(ruta: str | Path) -> bytes:
    try:
        with Path(ruta).expanduser().open("rb") as archivo:
            return archivo.read(MAXIMO_DE_BYTES + 1)  # Un byte de más delata a uno muy grande.
    except OSError:
        raise ValueError(f"No se encuentra o no se puede abrir «{ruta}».") from None

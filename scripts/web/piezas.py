"""Las imágenes y el texto impreso, tal como van a una página."""

import hashlib
import io
import re
from html import escape
from pathlib import Path
from typing import Any

from PIL import Image

ESPACIO_EN_UN_NUMERO = re.compile(r"(?<=\d) (?=\d{3}\b|%|±|(?:[cm]?m|m?s)\b)|(?<=±) ")


def guardar_imagen(contenido: bytes, imagenes: Path, densidad: int = 2) -> dict[str, Any]:
    """La guarda sin perder nada y devuelve los atributos de su <img>.

    Las figuras del curso traen dos píxeles por cada uno de la página.
    """
    imagen = Image.open(io.BytesIO(contenido))
    ruta = imagenes / f"{hashlib.sha256(contenido).hexdigest()[:16]}.webp"
    if not ruta.exists():
        imagen.save(ruta, lossless=True, method=1, quality=50)
    ancho, alto = (lado // densidad for lado in imagen.size)
    return {"src": f"../{imagenes.name}/{ruta.name}", "width": ancho, "height": alto}


def sin_cortes(texto: str) -> str:
    """Para que «500 000» y «9.9 ± 0.3» no queden repartidos en dos renglones."""
    return ESPACIO_EN_UN_NUMERO.sub("\N{NO-BREAK SPACE}", texto)


def texto_impreso(texto: str) -> str:
    """Las frases se ajustan al ancho de la pantalla; las filas de una tabla, no."""
    renglones = []
    for linea in re.sub(r"\x1b\[[\d;]*m", "", texto).strip("\n").split("\n"):
        linea = linea.rstrip("\r").rpartition("\r")[2]  # Como en una terminal.
        clase = "fila" if "  " in linea.rstrip() else "frase"
        renglones.append(f'<span class="{clase}">{escape(sin_cortes(linea))}</span>')
    return "\n".join(renglones)

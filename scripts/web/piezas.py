"""Las imágenes, el texto impreso y los bloques de código, tal como van a una página."""

import hashlib
import io
import re
from html import escape
from pathlib import Path
from typing import Any

from PIL import Image

IMAGENES = "imagenes"  # La carpeta, dentro del sitio.
DENSIDAD = 2  # Las figuras del curso traen dos píxeles por cada uno de la página.
LETRAS_DEL_NOMBRE = 16
COLORES_DE_TERMINAL = re.compile(r"\x1b\[[\d;]*m")
ESPACIO_EN_UN_NUMERO = re.compile(r"(?<=\d) (?=\d{3}\b|%|±|(?:[cm]?m|m?s)\b)|(?<=±) ")


def guardar_imagen(contenido: bytes, imagenes: Path, densidad: int = DENSIDAD) -> dict[str, Any]:
    """La guarda sin perder nada y devuelve su dirección, sus medidas y su versión angosta."""
    ancha = _ruta(contenido, imagenes)
    angosta = _ruta(contenido, imagenes, "-angosta")
    _guardar(contenido, ancha)
    ficha = _ficha(ancha, densidad)
    if angosta.exists():
        ficha["angosta"] = _ficha(angosta, densidad)
    return ficha


def guardar_angosta(angosta: bytes, ancha: bytes, imagenes: Path) -> None:
    """La deja donde la encuentra `guardar_imagen(ancha)`."""
    _guardar(angosta, _ruta(ancha, imagenes, "-angosta"))


def _ruta(contenido: bytes, imagenes: Path, variante: str = "") -> Path:
    nombre = hashlib.sha256(contenido).hexdigest()[:LETRAS_DEL_NOMBRE]
    return imagenes / f"{nombre}{variante}.webp"


def _guardar(contenido: bytes, ruta: Path) -> None:
    if not ruta.exists():
        Image.open(io.BytesIO(contenido)).save(ruta, lossless=True, method=1, quality=0)


def _ficha(ruta: Path, densidad: int) -> dict[str, Any]:
    with Image.open(ruta) as imagen:
        ancho, alto = (lado // densidad for lado in imagen.size)
    return {"src": f"../{IMAGENES}/{ruta.name}", "width": ancho, "height": alto}


def sin_cortes(texto: str) -> str:
    """Para que «500 000» y «9.9 ± 0.3» no queden repartidos en dos renglones."""
    return ESPACIO_EN_UN_NUMERO.sub("\N{NO-BREAK SPACE}", texto)


def texto_impreso(texto: str) -> str:
    """Las frases se ajustan al ancho de la pantalla; las filas de una tabla, no."""
    renglones = []
    for linea in COLORES_DE_TERMINAL.sub("", texto).strip("\n").split("\n"):
        linea = linea.rstrip("\r").rpartition("\r")[2]  # Como en una terminal.
        clase = "fila" if "  " in linea.strip() else "frase"
        renglones.append(f'<span class="{clase}">{escape(sin_cortes(linea))}</span>')
    return "\n".join(renglones)


def bloque(tipo: str, contenido: str) -> str:
    """Un bloque de Markdown que su contenido no puede cerrar antes de tiempo."""
    cerca = "```" + max(re.findall("`+", contenido), default="")
    return f"{cerca}{tipo}\n{contenido}\n{cerca}"

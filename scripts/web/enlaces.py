"""Adapta al sitio los enlaces y las imágenes de una página, y copia los archivos que piden."""

import os
import re
import shutil
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from ..notebooks import RAIZ
from .reservado import es_para_docentes

README = RAIZ / "README.md"
# Lo que va entre acentos graves es código, aunque parezca un enlace.
CODIGO = r"(?P<codigo>`+).*?(?P=codigo)"
ENLACE = r"(?P<imagen>!?)\[(?P<rotulo>[^][]*)\]\((?P<nombre>[^()\s:#]*)(?P<ancla>#[^()\s]*)?\)"
MEDIO = r"""<(?:img|video|audio|source)\b[^>]*?\ssrc\s*=\s*(?P<src>"[^"]*"|'[^']*'|[^\s>]+)[^>]*>"""
CODIGO_O_ENLACE = re.compile(f"{CODIGO}|{ENLACE}", re.DOTALL)
CODIGO_O_MEDIO = re.compile(f"{CODIGO}|{MEDIO}", re.DOTALL | re.IGNORECASE)
DE_OTRO_SITIO = re.compile(r"\w{2,}:|//")


def pagina(ruta: Path) -> Path:
    """Dónde queda, entre las fuentes de Sphinx, ese archivo del curso."""
    return Path("acerca.md") if ruta == README else ruta.relative_to(RAIZ).with_suffix(".md")


def copiar_medios(texto: str, origen: Path, sitio: Path, con_soluciones: bool) -> str:
    """Sphinx no mira el HTML: lo que pide un <img> se deja en el sitio, en su misma ruta.

    Devuelve el texto sin las etiquetas de lo que no se publica.
    """

    def copiar_o_quitar(etiqueta: re.Match[str]) -> str:
        if etiqueta["codigo"]:
            return etiqueta[0]
        nombre = unquote(unescape(etiqueta["src"].strip("\"'")))
        if not nombre or DE_OTRO_SITIO.match(nombre):
            return etiqueta[0]
        archivo = (origen.parent / nombre).resolve()
        if es_para_docentes(archivo) and not con_soluciones:
            return ""
        if not archivo.is_file() or RAIZ not in archivo.parents:
            raise ValueError(f"{origen.name} muestra «{nombre}», que no está en el curso.")
        _copiar(archivo, sitio)
        return etiqueta[0]

    return CODIGO_O_MEDIO.sub(copiar_o_quitar, texto)


def enlazar(
    texto: str, origen: Path, publicadas: set[Path], fuentes: Path, con_soluciones: bool
) -> str:
    """Un enlace lleva a otra página, o a una copia del archivo; si no puede, queda su texto."""

    def cambiar(enlace: re.Match[str]) -> str:
        if enlace["codigo"]:
            return enlace[0]
        rotulo = enlace["rotulo"]
        nombre = enlace["nombre"]
        destino = (origen.parent / unquote(nombre)).resolve() if nombre else origen
        if destino in publicadas:
            relativa = Path(os.path.relpath(pagina(destino), pagina(origen).parent))
            return f"[{rotulo}](<{relativa.as_posix()}{_ancla(enlace['ancla'] or '')}>)"
        if es_para_docentes(destino) and not con_soluciones:
            return "" if enlace["imagen"] else rotulo
        if not destino.exists():
            return enlace[0]  # Puede ser parte de una fórmula; si no, Sphinx avisa.
        if destino.is_dir() or destino.suffix in (".md", ".ipynb") or RAIZ not in destino.parents:
            return rotulo
        _copiar(destino, fuentes)
        return f"{enlace['imagen']}[{rotulo}]({nombre})"

    return CODIGO_O_ENLACE.sub(cambiar, texto)


def _ancla(de_jupyter: str) -> str:
    """Jupyter conserva las mayúsculas y los signos de un título; Sphinx, no."""
    return re.sub(r"[^#\w-]", "", unquote(de_jupyter).lower())


def _copiar(archivo: Path, carpeta: Path) -> None:
    copia = carpeta / archivo.relative_to(RAIZ)
    copia.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(archivo, copia)

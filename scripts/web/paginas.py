"""Reúne el README, las lecciones y los documentos en una carpeta que Sphinx pueda leer."""

import os
import re
import shutil
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

from ..notebooks import RAIZ
from ..publicar import INSIGNIAS

README, GUIA_DOCENTE = RAIZ / "README.md", RAIZ / "docs/docentes.md"
INSIGNIA = re.compile(r"\[!\[(Abrir en \w+)\]\(\S+?\)\]\((\S+)\)")
# Lo que va entre acentos graves es código, aunque parezca un enlace.
CODIGO_O_ENLACE = re.compile(r"(?s)(`+).*?\1|(!?)\[([^][]*)\]\(([^()\s:#]*)(#[^()\s]*)?\)")


def escribir_paginas(fuentes: Path, lecciones: dict[Path, str], con_soluciones: bool) -> None:
    """Conserva las carpetas del repositorio, para que sigan valiendo los enlaces relativos."""
    portada = README.read_text("utf-8")
    documentos = [*sorted(RAIZ.glob("docs/*.md")), *RAIZ.glob("CHANGELOG.md")]
    documentos.sort(key=lambda ruta: portada.rfind(f"{ruta.name})"))  # Como en su tabla.
    secciones = {
        "Lecciones": list(lecciones),
        "Documentación": [r for r in documentos if con_soluciones or r != GUIA_DOCENTE],
        "Fuentes de los datos": sorted(RAIZ.glob("freefall_lib/**/*.md")),
    }
    empezar = f'<a href="notebooks/{quote(min(lecciones).stem)}.html">Empezar a leer</a>'
    textos = {README: con_botones(portada, empezar, con_soluciones)}
    for titulo, rutas in secciones.items():
        textos |= {ruta: lecciones.get(ruta) or ruta.read_text("utf-8") for ruta in rutas}
        indice = [":hidden:", f":caption: {titulo}", "", *(_pagina(r).as_posix() for r in rutas)]
        textos[README] += "\n\n" + bloque("{toctree}", "\n".join(indice))
    for ruta, texto in textos.items():
        destino = fuentes / _pagina(ruta)
        destino.parent.mkdir(parents=True, exist_ok=True)
        destino.write_text(_enlazar(texto, ruta, set(textos), fuentes), "utf-8")


def con_botones(texto: str, propio: str, con_soluciones: bool) -> str:
    """Cambia las insignias, que son imágenes de otros sitios, por enlaces bajo el título."""
    insignias = INSIGNIA.findall(texto) if con_soluciones else []  # Abren la edición completa.
    botones = "".join(f'<a href="{escape(url)}">{rotulo}</a> ' for rotulo, url in insignias)
    titulo, _, resto = INSIGNIAS.sub("", texto).partition("\n")
    return f'{titulo}\n\n<p class="botones" id="en-vivo">{botones}{propio}</p>\n\n{resto}'


def bloque(tipo: str, contenido: str) -> str:
    """Un bloque de Markdown que su contenido no puede cerrar antes de tiempo."""
    cerca = "```" + max(re.findall("`+", contenido), default="")
    return f"{cerca}{tipo}\n{contenido}\n{cerca}"


def _pagina(ruta: Path) -> Path:
    return Path("index.md") if ruta == README else ruta.relative_to(RAIZ).with_suffix(".md")


def _enlazar(texto: str, origen: Path, publicadas: set[Path], fuentes: Path) -> str:
    """Un enlace lleva a otra página, o a una copia del archivo; si no puede, queda su texto."""

    def cambiar(hallado: re.Match[str]) -> str:
        codigo, imagen, rotulo, nombre, ancla = hallado.groups("")
        if codigo:
            return hallado[0]
        destino = (origen.parent / unquote(nombre)).resolve() if nombre else origen
        if destino in publicadas:
            relativa = Path(os.path.relpath(_pagina(destino), _pagina(origen).parent))
            return f"[{rotulo}](<{relativa.as_posix()}{unquote(ancla).lower()}>)"
        if not destino.exists():
            return hallado[0]  # Puede ser parte de una fórmula; si no, Sphinx avisa.
        if destino.is_dir() or destino.suffix in (".md", ".ipynb") or RAIZ not in destino.parents:
            return rotulo
        copia = fuentes / destino.relative_to(RAIZ)
        copia.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(destino, copia)
        return f"{imagen}[{rotulo}]({nombre})"

    return CODIGO_O_ENLACE.sub(cambiar, texto)

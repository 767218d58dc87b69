"""Reúne el README, las lecciones y los documentos en una carpeta que Sphinx pueda leer."""

from pathlib import Path

from ..notebooks import RAIZ
from ..publicar import INSIGNIAS
from .enlaces import README, copiar_medios, enlazar, pagina
from .licencias import licencias
from .piezas import bloque
from .portada import portada
from .reservado import es_para_docentes

# Estas dos páginas solo existen en el sitio.
INICIO = RAIZ / "index.md"
LICENCIAS = RAIZ / "licencias.md"


def escribir_paginas(
    fuentes: Path, sitio: Path, lecciones: dict[Path, str], con_soluciones: bool
) -> None:
    """Conserva las carpetas del repositorio, para que sigan valiendo los enlaces relativos."""
    textos = _reunir(lecciones, con_soluciones)
    for ruta, texto in textos.items():
        texto = copiar_medios(texto, ruta, sitio, con_soluciones)
        texto = enlazar(texto, ruta, set(textos), fuentes, con_soluciones)
        destino = fuentes / pagina(ruta)
        destino.parent.mkdir(parents=True, exist_ok=True)
        destino.write_text(texto, "utf-8")


def _reunir(lecciones: dict[Path, str], con_soluciones: bool) -> dict[Path, str]:
    """El Markdown de todas las páginas."""
    readme = INSIGNIAS.sub("", README.read_text("utf-8"))
    documentos = [*sorted(RAIZ.glob("docs/*.md")), *RAIZ.glob("CHANGELOG.md")]
    documentos.sort(key=lambda ruta: readme.rfind(f"{ruta.name})"))  # Como en su tabla.
    if not con_soluciones:
        documentos = [ruta for ruta in documentos if not es_para_docentes(ruta)]
    creditos = sorted(RAIZ.glob("freefall_lib/**/*.md"))

    inicio = [
        portada(readme, lecciones),
        _menu("Lecciones", list(lecciones)),
        _menu("Documentación", [README, *documentos]),
        _menu("Créditos", [*creditos, LICENCIAS]),
    ]
    textos = {ruta: ruta.read_text("utf-8") for ruta in documentos + creditos}
    textos[INICIO] = "\n\n".join(inicio)
    textos[README] = "# Acerca del curso\n" + readme.partition("\n")[2]
    textos[LICENCIAS] = licencias()
    return lecciones | textos


def _menu(titulo: str, rutas: list[Path]) -> str:
    """Un grupo del panel lateral."""
    nombres = [pagina(ruta).as_posix() for ruta in rutas]
    return bloque("{toctree}", "\n".join([":hidden:", f":caption: {titulo}", "", *nombres]))

"""Anota cómo se reparten los ejercicios: python curso.py consignas [NOTEBOOK ...].

Un docente puede resolver un ejercicio en su propia notebook. Para distinguir ese trabajo de la
consigna, cada celda donde se puede trabajar guarda en sus metadatos el texto con que se reparte.
"""

import re
import sys
import textwrap
from pathlib import Path

from .notebooks import Celda, Notebook, elegir, es_solucion, escribir, fuente, leer, tiene

BLOQUE_DE_CODIGO = re.compile(r"```.*?```", re.DOTALL)
TITULO = re.compile(r"^#+ ", re.MULTILINE)


def consigna(celda: Celda) -> str | None:
    """El texto con que se reparte la celda, si fue anotado."""
    return celda["metadata"].get("consigna")


def sin_anotar(notebook: Notebook) -> list[Celda]:
    """Las celdas de los ejercicios que son nuevas, o distintas de su consigna."""
    pendientes = []
    for seccion in _secciones(notebook):
        if any(tiene(celda, "respuesta") for celda in seccion):
            pendientes += [celda for celda in seccion if _cambio(celda)]
    return pendientes


def _secciones(notebook: Notebook) -> list[list[Celda]]:
    """Las celdas que hay entre cada título y el siguiente, sin las soluciones."""
    secciones: list[list[Celda]] = [[]]
    for celda in notebook["cells"]:
        if es_solucion(celda):
            continue
        if _tiene_titulo(celda):
            secciones.append([])
        else:
            secciones[-1].append(celda)
    return secciones


def _tiene_titulo(celda: Celda) -> bool:
    if celda["cell_type"] != "markdown" or tiene(celda, "respuesta"):
        return False
    prosa = BLOQUE_DE_CODIGO.sub("", fuente(celda))
    return bool(TITULO.search(prosa))


def _cambio(celda: Celda) -> bool:
    if tiene(celda, "pista") or tiene(celda, "preparacion"):
        return False
    return fuente(celda) != (consigna(celda) or "")


def mostrar(celda: Celda) -> str:
    """El texto de la celda, con un margen que lo separa del resto del mensaje."""
    return textwrap.indent(fuente(celda), "    | ", lambda linea: True)


def anotar(ruta: Path) -> None:
    """Pregunta por cada celda, porque solo quien la escribió sabe si contiene una respuesta."""
    notebook = leer(ruta)
    for celda in sin_anotar(notebook):
        print(f"\n{ruta.name}:\n{mostrar(celda)}")
        respuesta = input("¿Los estudiantes deben recibirla así? [s/N] ")
        if respuesta.strip().lower() in ("s", "si", "sí"):
            celda["metadata"]["consigna"] = fuente(celda)
            escribir(ruta, notebook)


if __name__ == "__main__":
    try:
        for ruta in elegir(sys.argv[1:]):
            anotar(ruta)
    except (EOFError, KeyboardInterrupt):
        sys.exit("\nInterrumpido: quedaron celdas sin revisar.")
    print("\nNo quedan celdas por revisar.")

"""Lo que comparten las pruebas de las órdenes de curso.py."""

import subprocess
import sys

import nbformat

from scripts.notebooks import RAIZ


def ordenar(*argumentos, en=RAIZ):
    orden = [sys.executable, "-X", "utf8", en / "curso.py", *argumentos]
    return subprocess.run(orden, cwd=en, capture_output=True, encoding="utf-8")


def textos(carpeta):
    return [
        r.read_text("utf-8")
        for r in [carpeta / "README.md", *sorted(carpeta.glob("notebooks/*.ipynb"))]
    ]


def agregar_notebook(curso, nombre, *celdas):
    """Lo que haría un docente: guardar una notebook propia junto a las del curso."""
    ruta = curso / "notebooks" / nombre
    nbformat.write(nbformat.v4.new_notebook(cells=list(celdas)), ruta)
    return ruta

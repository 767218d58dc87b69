"""Las dos ediciones del curso: la completa y la que no trae pistas, soluciones ni respuestas."""

import re
import sys
from pathlib import Path
from urllib.parse import unquote

from .notebooks import Celda, Notebook, cambiar_fuente, fuente, leer

ETIQUETAS = {"solucion", "solución", "soluciones", "solution"}
YA_SIN_SOLUCIONES = (
    "tiene la edición sin soluciones. Para actualizarla, agregar --sin-soluciones; "
    "para la edición completa, elegir otra carpeta."
)
MARCA_DE_PLIEGUE = re.compile(r"(</?details\b[^>]*>)", re.IGNORECASE)


def leer_orden(orden: str) -> tuple[Path, bool]:
    """La carpeta que se pidió en la línea de órdenes, y si van las soluciones."""
    carpetas = [argumento for argumento in sys.argv[1:] if argumento != "--sin-soluciones"]
    if len(carpetas) != 1 or carpetas[0].startswith("-"):
        sys.exit(f"Uso: python curso.py {orden} CARPETA [--sin-soluciones]")
    return Path(carpetas[0]), "--sin-soluciones" not in sys.argv


def leer_edicion(ruta: Path, con_soluciones: bool) -> Notebook:
    """Sin soluciones, se van las celdas etiquetadas y, por las dudas, todo el texto plegado."""
    notebook = leer(ruta)
    if con_soluciones:
        return notebook
    notebook["cells"] = [celda for celda in notebook["cells"] if not es_solucion(celda)]
    for celda in filter(tiene_pliegues, notebook["cells"]):
        print(f"{ruta.name}: se quitó un texto plegado que no tenía la etiqueta «solucion».")
        texto = sin_pliegues(fuente(celda))
        cambiar_fuente(celda, texto)
        adjuntos = celda.pop("attachments", {})
        if visibles := {n: a for n, a in adjuntos.items() if f"attachment:{n}" in unquote(texto)}:
            celda["attachments"] = visibles
    return notebook


def tiene_soluciones(notebook: Notebook) -> bool:
    """Si queda algo que la edición sin soluciones quitaría."""
    return any(es_solucion(celda) or tiene_pliegues(celda) for celda in notebook["cells"])


def es_solucion(celda: Celda) -> bool:
    """Si lleva la etiqueta, escrita de una manera o de otra."""
    return any(etiqueta.lower() in ETIQUETAS for etiqueta in celda["metadata"].get("tags", []))


def tiene_pliegues(celda: Celda) -> bool:
    """Si es una celda de texto con algún <details>."""
    return celda["cell_type"] != "code" and bool(MARCA_DE_PLIEGUE.search(fuente(celda)))


def sin_pliegues(texto: str) -> str:
    """Lo que está fuera de todo <details>. Uno sin cerrar llega hasta el final."""
    visible, profundidad = [], 0
    for trozo in MARCA_DE_PLIEGUE.split(texto):
        if MARCA_DE_PLIEGUE.fullmatch(trozo):
            profundidad = max(0, profundidad + (-1 if trozo.startswith("</") else 1))
        elif profundidad == 0:
            visible.append(trozo)
    return "".join(visible)

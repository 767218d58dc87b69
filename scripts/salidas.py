"""Vuelve a ejecutar las notebooks y guarda sus salidas: python curso.py salidas [03 ...]."""

import base64
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from .notebooks import RAIZ, elegir, escribir_texto, tiene

WIDGET = "application/vnd.jupyter.widget-view+json"


def refrescar(ruta: Path) -> None:
    """Si una celda falla, o si alguien guarda la notebook mientras corre, no la reemplaza."""
    al_empezar = ruta.read_text("utf-8")
    notebook = nbformat.reads(al_empezar, as_version=4)
    cliente = NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    cliente.execute(cwd=ruta.parent)
    if ruta.read_text("utf-8") != al_empezar:
        sys.exit(f"{ruta.name} cambió mientras se ejecutaba, y no se tocó: repetir la orden.")
    notebook.metadata.language_info = {"name": "python"}
    for celda in notebook.cells:
        for salida in celda.get("outputs", []):
            datos = salida.get("data", {})
            datos.pop(WIDGET, None)  # Sin un kernel se vería como un error: queda solo su texto.
            if tiene(celda, "portada") and "image/png" in datos:
                (RAIZ / "docs/portada.png").write_bytes(base64.b64decode(datos["image/png"]))
    escribir_texto(ruta, nbformat.writes(notebook) + "\n")


if __name__ == "__main__":
    for ruta in elegir(sys.argv[1:]):
        print(ruta.name, flush=True)
        refrescar(ruta)

"""Vuelve a ejecutar las notebooks y guarda sus salidas: python curso.py salidas [03 ...]."""

import base64
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from .notebooks import RAIZ, todas


def refrescar(ruta: Path) -> None:
    """Si una celda falla, el archivo queda como estaba."""
    notebook = nbformat.read(ruta, as_version=4)
    cliente = NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    cliente.execute(cwd=ruta.parent)
    notebook.metadata.language_info = {"name": "python"}
    for celda in notebook.cells:
        for salida in celda.get("outputs", []):
            # Sin un kernel, un widget guardado se ve como un error: queda solo su texto.
            salida.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
            if "portada" in celda.metadata.get("tags", []):
                (RAIZ / "docs/portada.png").write_bytes(base64.b64decode(salida.data["image/png"]))
    nbformat.write(notebook, ruta)


if __name__ == "__main__":
    pedidas = [r for r in todas() if any(Path(a).name in r.name for a in sys.argv[1:] or [""])]
    if not pedidas:
        sys.exit(f"Ninguna notebook se llama así: {' '.join(sys.argv[1:])}.")
    for ruta in pedidas:
        print(ruta.name, flush=True)
        refrescar(ruta)

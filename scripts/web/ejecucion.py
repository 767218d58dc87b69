"""Ejecuta una notebook y, en su mismo kernel, manda dibujar los cuadros de cada deslizador."""

import json
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from traitlets.config import Config

from ..edicion import es_solucion
from ..notebooks import Celda, Notebook, escribir, fuente

WIDGET = "application/vnd.jupyter.widget-view+json"
CIFRADO = Config(KernelManager={"transport_encryption": "auto"})  # Si no, cada kernel protesta.


def ejecutar(notebook: Notebook, ruta: Path, imagenes: Path) -> Notebook:
    """Devuelve la notebook con salidas; la de cada widget gana un campo «explorador»."""
    escribir(ruta, notebook)
    copia = nbformat.read(ruta, as_version=4)
    cliente = NotebookClient(copia, kernel_name="python3", coalesce_streams=True, config=CIFRADO)
    try:
        with cliente.setup_kernel(cwd=ruta.parent):
            for indice, celda in enumerate(list(copia.cells)):
                cliente.execute_cell(celda, indice)
                for salida in celda.get("outputs", []):
                    if widget := salida.get("data", {}).get(WIDGET):
                        texto = preguntas(copia.cells[indice + 1 :])
                        widget["explorador"] = _dibujar(cliente, widget.model_id, texto, imagenes)
    except CellExecutionError as error:
        raise ValueError(
            f"{ruta.name}, celda {indice + 1}: {error.ename}: {error.evalue}"
        ) from None
    print(ruta.name, flush=True)
    return copia


def preguntas(siguientes: list[Celda]) -> str:
    """La primera celda de texto que sigue a un deslizador, y sus respuestas si las hay."""
    textos = [celda for celda in siguientes if celda["cell_type"] == "markdown"]
    return "\n".join(map(fuente, [*textos[:1], *filter(es_solucion, textos[1:2])]))


def _dibujar(cliente: NotebookClient, widget: str, texto: str, imagenes: Path) -> dict | None:
    # Una sola expresión, para no dejar nombres entre las variables de la notebook.
    modulo = f"__import__('importlib').import_module('{__package__}.cuadros')"
    celda = nbformat.v4.new_code_cell(f"{modulo}.publicar{widget, texto, str(imagenes)!r}")
    cliente.nb.cells.append(celda)
    cliente.execute_cell(celda, len(cliente.nb.cells) - 1, store_history=False)
    return json.loads(cliente.nb.cells.pop().outputs[-1].text)

"""Ejecuta una notebook y, en su mismo kernel, manda dibujar los cuadros de cada deslizador."""

import json
import shutil
import tempfile
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook, to_notebook_json
from traitlets.config import Config

from ..notebooks import Celda, Notebook
from . import cache
from .piezas import IMAGENES

WIDGET = "application/vnd.jupyter.widget-view+json"
CIFRADO = Config(KernelManager={"transport_encryption": "auto"})  # Si no, cada kernel protesta.
INTENTOS_DE_ARRANQUE = 3
SALIDAS = "salidas.json"


def con_salidas(notebook: Notebook, ruta: Path, imagenes: Path) -> Notebook:
    """Le pone sus salidas, guardadas o nuevas, y deja sus cuadros en `imagenes`.

    La salida de cada widget gana un campo «explorador».
    """
    codigo = _celdas_de_codigo(notebook)
    clave = cache.huella(codigo)
    with tempfile.TemporaryDirectory() as temporal:
        resultado = Path(temporal)
        if cache.recuperar(clave, resultado):
            print(f"{ruta.name}: sin cambios en su código.", flush=True)
        else:
            _ejecutar(notebook, ruta, resultado)
            nada_cambio_mientras_tanto = cache.huella(codigo) == clave
            if nada_cambio_mientras_tanto and cache.se_puede_guardar(codigo):
                cache.guardar(clave, resultado)
            print(f"{ruta.name}: ejecutada.", flush=True)
        for celda, salidas in zip(codigo, json.loads((resultado / SALIDAS).read_text("utf-8"))):
            celda["outputs"] = salidas
        shutil.copytree(resultado / IMAGENES, imagenes, dirs_exist_ok=True)
    return notebook


def _celdas_de_codigo(notebook: Notebook) -> list[Celda]:
    return [celda for celda in notebook["cells"] if celda["cell_type"] == "code"]


def _ejecutar(notebook: Notebook, ruta: Path, resultado: Path) -> None:
    """Corre en una copia de su carpeta, por si escribe archivos."""
    imagenes = resultado / IMAGENES
    imagenes.mkdir()
    copia = to_notebook_json(notebook)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporal:
        cliente = arrancar(shutil.copytree(ruta.parent, Path(temporal, ruta.parent.name)))
        cliente.nb = copia
        with cliente.setup_kernel():
            _llamar(cliente, "apilado", "instalar", imagenes)
            for indice in range(len(copia.cells)):
                try:
                    _ejecutar_celda(cliente, indice, imagenes)
                except CellExecutionError as error:
                    lugar = f"{ruta.name}, celda {indice + 1}"
                    raise ValueError(f"{lugar}: {error.ename}: {error.evalue}") from None
    salidas = [_unir_lo_impreso(celda["outputs"]) for celda in _celdas_de_codigo(copia)]
    (resultado / SALIDAS).write_text(json.dumps(salidas), "utf-8")


def arrancar(carpeta: Path) -> NotebookClient:
    """Jupyter elige unos puertos libres, pero otro programa puede tomarlos antes que el kernel."""
    for _ in range(INTENTOS_DE_ARRANQUE):
        cliente = NotebookClient(new_notebook(), kernel_name="python3", config=CIFRADO)
        cliente.shutdown_kernel = "immediate"  # Al cerrarse solo, a veces imprime un error propio.
        try:
            with cliente.setup_kernel(cwd=carpeta, cleanup_kc=False):
                return cliente
        except RuntimeError:
            print("El kernel no arrancó con esos puertos.", flush=True)
    raise ValueError(f"El kernel no arrancó en {INTENTOS_DE_ARRANQUE} intentos: ver arriba.")


def _ejecutar_celda(cliente: NotebookClient, indice: int, imagenes: Path) -> None:
    celda = cliente.nb.cells[indice]
    if celda.cell_type != "code":
        return
    celda.outputs = []
    cliente.execute_cell(celda, indice)
    for salida in celda.outputs:
        widget = salida.get("data", {}).get(WIDGET)
        if widget:
            impreso = _llamar(cliente, "cuadros", "publicar", widget.model_id, imagenes)
            widget["explorador"] = json.loads(impreso[-1].text)


def _unir_lo_impreso(salidas: list) -> list:
    """El texto llega en trozos. Se unen solo los seguidos, para que cada figura tenga el suyo."""
    unidas: list = []
    for salida in salidas:
        canal = salida.get("name")  # stdout o stderr; lo demás no tiene.
        if canal and unidas and unidas[-1].get("name") == canal:
            unidas[-1].text += salida.text
        else:
            unidas.append(salida)
    return unidas


def _llamar(cliente: NotebookClient, modulo: str, funcion: str, *argumentos: str | Path) -> list:
    """Con una sola expresión, para no dejar nombres entre las variables de la notebook."""
    importado = f"__import__('importlib').import_module('{__package__}.{modulo}')"
    textos = tuple(map(str, argumentos))
    celda = new_code_cell(f"{importado}.{funcion}{textos!r}")
    cliente.nb.cells.append(celda)
    cliente.execute_cell(celda, len(cliente.nb.cells) - 1, store_history=False)
    cliente.nb.cells.pop()
    return _unir_lo_impreso(celda.outputs)

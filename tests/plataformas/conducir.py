"""Ejecuta una notebook con este Python, mueve sus controles e imprime lo que observó, en JSON."""

import sys

import nbformat
from nbclient import NotebookClient

AL_FINAL = """
import json, ipywidgets
movidos = 0
for explorador in [salida for salida in Out.values() if hasattr(salida, "controles")]:
    for control in explorador.controles.values():
        imagenes = set()
        for control.index in (0, len(control.options) - 1, control.index):
            imagenes.add(bytes(explorador.imagen.value))
        assert len(imagenes) > 1
        movidos += 1
pico = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
versiones = {"widgets": ipywidgets.__version__, "ff": ff.__file__}
print(json.dumps({"movidos": movidos, "MB": pico} | versiones))
"""

notebook = nbformat.read(sys.argv[1], as_version=4)
nbformat.validate(notebook)
notebook.cells.append(nbformat.v4.new_code_cell(AL_FINAL))
NotebookClient(notebook, coalesce_streams=True, store_widget_state=False).execute()
print(notebook.cells[-1].outputs[0].text)

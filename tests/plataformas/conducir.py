"""Ejecuta una notebook con este Python y mueve sus controles. Lo que ve queda en visto.json."""

import sys

import nbformat
from nbclient import NotebookClient

AL_FINAL = """
import gc, json, pathlib, ipywidgets, freefall_lib
movidos = 0
vivos = [objeto for objeto in gc.get_objects() if issubclass(type(objeto), ipywidgets.Widget)]
for explorador in [widget for widget in vivos if hasattr(widget, "controles")]:
    imagenes = set()
    for control in explorador.controles.values():
        for control.index in (0, len(control.options) - 1, control.index):
            imagenes.add(bytes(explorador.imagen.value))
    assert len(imagenes) > len(explorador.controles)
    movidos += 1
pico = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
visto = dict(movidos=movidos, MB=pico, widgets=ipywidgets.__version__, ff=freefall_lib.__file__)
_ = pathlib.Path("visto.json").write_text(json.dumps(visto))
"""

if __name__ == "__main__":
    notebook = nbformat.read(sys.argv[1], as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(AL_FINAL))
    NotebookClient(notebook, store_widget_state=False).execute()

"""Las notebooks de la versión 1.0, que hay quien guardó resueltas, siguen corriendo enteras."""

import json
from pathlib import Path

import pytest

from scripts.recorrido import como_en_la_notebook, evaluar

GUARDADAS = json.loads(Path(__file__).with_name("notebooks.json").read_text("utf-8"))


@pytest.mark.parametrize("nombre", GUARDADAS)
def test_corren_con_sus_deslizadores_y_sus_soluciones(nombre):
    espacio = {}
    with como_en_la_notebook():
        salidas = [evaluar(celda, espacio) for celda in GUARDADAS[nombre]["celdas"]]
        exploradores = [salida for salida in salidas if hasattr(salida, "controles")]
        for explorador in exploradores:
            for control in explorador.controles.values():
                control.index = len(control.options) - 1
        for solucion in GUARDADAS[nombre]["soluciones"]:
            evaluar(solucion, espacio)
    assert exploradores and all(explorador.imagen.value for explorador in exploradores)

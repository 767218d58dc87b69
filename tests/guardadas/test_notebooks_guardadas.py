"""Las notebooks de cada versión publicada, que hay quien guardó resueltas, corren enteras.

Cada version_N.json tiene el código de sus celdas y el de los bloques `python` de sus soluciones.
"""

import ast
import functools
import json
from pathlib import Path

import pytest
import torch

import freefall_lib as ff
from scripts.recorrido import como_en_la_notebook, evaluar

GUARDADAS = {
    f"{archivo.stem}-{nombre}": notebook
    for archivo in sorted(Path(__file__).parent.glob("version_*.json"))
    for nombre, notebook in json.loads(archivo.read_text("utf-8")).items()
}


def describir(valor):
    """Un texto que solo coincide para dos valores iguales, o para el mismo objeto."""
    if isinstance(valor, torch.Tensor):
        return repr((valor.dtype, valor.tolist()))
    if isinstance(valor, ff.Experimento):
        return describir([valor.alturas, valor.tiempos, valor.lineas])
    if isinstance(valor, dict):
        return "dict" + describir(list(valor.items()))
    if isinstance(valor, list | tuple):
        return f"{type(valor).__name__}({', '.join(map(describir, valor))})"
    if isinstance(valor, int | float | str | None):
        return repr(valor)
    return f"objeto {id(valor)}"


def con_memoria(funcion, es_repetible):
    """Guarda también los argumentos, para que ningún objeto nuevo herede su `id`."""
    llamadas = {}

    @functools.wraps(funcion)
    def llamar(*argumentos, **opciones):
        if not es_repetible(opciones):
            return funcion(*argumentos, **opciones)
        clave = describir([argumentos, opciones])
        if clave not in llamadas:
            llamadas[clave] = funcion(*argumentos, **opciones), argumentos, opciones
        return llamadas[clave][0]

    return llamar


@pytest.fixture(scope="module", autouse=True)
def sin_repetir_calculos():
    """Varias versiones piden el mismo cálculo, con la misma semilla: se hace una sola vez."""

    def siempre(opciones):
        return True

    def si_tiene_semilla(opciones):
        return opciones.get("semilla") is not None

    repetibles = {
        "caida_libre": siempre,
        "posterior_en_grilla": siempre,
        "metropolis_hastings": si_tiene_semilla,
        "abc_rechazo": si_tiene_semilla,
    }
    with pytest.MonkeyPatch.context() as cambios:
        for nombre, es_repetible in repetibles.items():
            cambios.setattr(ff, nombre, con_memoria(getattr(ff, nombre), es_repetible))
        yield


def verificaciones(celdas):
    sentencias = [ast.unparse(sentencia) for celda in celdas for sentencia in ast.parse(celda).body]
    return [sentencia for sentencia in sentencias if sentencia.startswith("ff.verificar(")]


@pytest.mark.parametrize("notebook", GUARDADAS.values(), ids=GUARDADAS)
def test_corren_con_sus_deslizadores_y_sus_soluciones(notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    espacio = {}
    with como_en_la_notebook():
        salidas = [evaluar(celda, espacio) for celda in notebook["celdas"]]
        exploradores = [salida for salida in salidas if hasattr(salida, "controles")]
        for explorador in exploradores:
            for control in explorador.controles.values():
                control.index = len(control.options) - 1
        for solucion in notebook["soluciones"]:
            evaluar(solucion, espacio)
        for llamada in verificaciones(notebook["celdas"]):
            veredicto = evaluar(llamada, espacio)
            assert veredicto, veredicto
    assert exploradores and all(explorador.imagen.value for explorador in exploradores)

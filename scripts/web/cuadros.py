"""Corre en el kernel: mueve los controles de un explorador y guarda lo que muestra cada vez."""

import html
import json
import re
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from .piezas import guardar_imagen, texto_impreso
from .valores import elegir


def publicar(identificador: str, preguntas: str, imagenes: str) -> None:
    """Imprime en JSON los cuadros de ese widget, o null si solo sirve con Python."""
    widget = widgets.widget_serialization["from_json"](f"IPY_MODEL_{identificador}", None)
    controles = list(getattr(widget, "controles", {}).values())
    se_puede = controles and all(isinstance(c, widgets.SelectionSlider) for c in controles)
    print(json.dumps(recorrer(widget, preguntas, Path(imagenes)) if se_puede else None))


def recorrer(explorador: Any, preguntas: str, imagenes: Path) -> dict[str, Any]:
    """Un cuadro por combinación de valores; el último control es el que cambia más rápido."""
    controles = list(explorador.controles.values())
    iniciales = [control.index for control in controles]
    rotulos = [[rotulo for rotulo, _ in control.options] for control in controles]
    elegidos = elegir(rotulos, iniciales, preguntas)
    cuadros = []
    for indices in product(*elegidos):
        _mover(controles, indices)
        png = bytes(explorador.imagen.value)
        texto = html.unescape(re.sub("<[^>]*>", "", explorador.texto.value))
        imagen = guardar_imagen(png, imagenes) if png else {}
        cuadros.append(imagen | {"alt": explorador.descripcion, "texto": texto_impreso(texto)})
    _mover(controles, iniciales)
    return {
        "cuadros": cuadros,
        "controles": [
            {
                "rotulo": control.description,
                "valores": [todos[i] for i in indices],
                "inicial": indices.index(control.index),
                "completo": len(indices) == len(todos),
            }
            for control, todos, indices in zip(controles, rotulos, elegidos)
        ],
    }


def _mover(controles: list[Any], indices: Any) -> None:
    for control, indice in zip(controles, indices):
        control.index = indice

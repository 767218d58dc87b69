"""Corre en el kernel: mueve los controles de un explorador y guarda lo que muestra cada vez."""

import html
import json
import math
import re
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from .piezas import guardar_imagen, texto_impreso

MAXIMO_DE_CUADROS = 300  # Con más, se saltean valores.
LIMITE_DE_CUADROS = 1000  # Si aun así quedan más, la orden se niega.
VALORES_FIJOS = 3  # Los extremos y el inicial, que nunca se saltean.


def publicar(identificador: str, imagenes: str) -> None:
    """Imprime en JSON los cuadros de ese widget, o null si solo sirve con Python."""
    widget = widgets.widget_serialization["from_json"](f"IPY_MODEL_{identificador}", None)
    controles = list(getattr(widget, "controles", {}).values())
    se_puede = controles and all(isinstance(c, widgets.SelectionSlider) for c in controles)
    print(json.dumps(recorrer(widget, Path(imagenes)) if se_puede else None))


def elegir(largos: list[int], iniciales: list[int]) -> list[list[int]]:
    """Todas las posiciones de cada control. Si son demasiadas, el más largo pierde la mitad."""
    elegidos = [list(range(largo)) for largo in largos]
    while math.prod(map(len, elegidos)) > MAXIMO_DE_CUADROS:
        mas_largo = elegidos.index(max(elegidos, key=len))
        indices = elegidos[mas_largo]
        inicial = iniciales[mas_largo]
        if len(indices) <= VALORES_FIJOS:
            break
        intermedios = [i for i in indices[1:-1] if i != inicial]
        elegidos[mas_largo] = sorted({indices[0], inicial, indices[-1], *intermedios[1::2]})
    total = math.prod(map(len, elegidos))
    if total > LIMITE_DE_CUADROS:
        raise ValueError(
            f"Un explorador necesita {total} figuras, más de {LIMITE_DE_CUADROS}: quitar controles."
        )
    return elegidos


def recorrer(explorador: Any, imagenes: Path) -> dict[str, Any]:
    """Un cuadro por combinación de valores; el último control es el que cambia más rápido."""
    controles = list(explorador.controles.values())
    iniciales = [control.index for control in controles]
    elegidos = elegir([len(control.options) for control in controles], iniciales)
    cuadros = []
    for indices in product(*elegidos):
        _mover(controles, indices)
        png = bytes(explorador.imagen.value)
        texto = html.unescape(re.sub("<[^>]*>", "", explorador.texto.value))
        imagen = guardar_imagen(png, imagenes) if png else {}
        cuadros.append(imagen | {"alt": explorador.descripcion, "texto": texto_impreso(texto)})
    _mover(controles, iniciales)
    return {"cuadros": cuadros, "controles": list(map(_describir, controles, elegidos))}


def _describir(control: Any, indices: list[int]) -> dict[str, Any]:
    return {
        "rotulo": control.description,
        "valores": [control.options[i][0] for i in indices],
        "inicial": indices.index(control.index),
        "completo": len(indices) == len(control.options),
        "animado": bool(getattr(control, "animado", False)),
    }


def _mover(controles: list[Any], indices: Any) -> None:
    for control, indice in zip(controles, indices):
        control.index = indice

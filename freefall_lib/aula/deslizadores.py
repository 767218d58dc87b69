"""Une una función que dibuja con unos deslizadores. Sirve con ipywidgets 7 y 8."""

import html
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from ..inferencia.ejecucion import Aviso, calculo
from .lienzo import Lienzo


def deslizador(rotulo: str, valores: Iterable[Any], inicial: Any = None) -> widgets.SelectionSlider:
    """Un deslizador que recorre `valores`; empieza en `inicial` o en el valor más parecido."""
    valores = valores.tolist() if hasattr(valores, "tolist") else list(valores)
    if inicial is not None and inicial not in valores:
        inicial = min(valores, key=lambda valor: abs(valor - inicial))
    return widgets.SelectionSlider(
        description=rotulo.replace("<", "‹"),  # ipywidgets 7 lo tomaría por HTML.
        options=[(f"{v:.3g}" if isinstance(v, float) else str(v), v) for v in valores],
        index=0 if inicial is None else valores.index(inicial),
        style={"description_width": "11em"},
        layout={"width": "38em", "max_width": "98%"},
    )


class Explorador(widgets.VBox):
    """Los controles, un texto y una sola imagen, que se reemplaza sin parpadear."""

    def __init__(self, dibujar: Callable[..., Any], paneles: int, controles: dict) -> None:
        self.dibujar, self.controles, self.lienzo = dibujar, controles, Lienzo(paneles)
        self.texto = widgets.HTML(layout={"min_height": "4.5em"})
        self.imagen = widgets.Image(format="png", layout={"max_width": "100%"})
        super().__init__([*controles.values(), self.imagen, self.texto])
        self.layout.align_items = "flex-start"
        for control in controles.values():
            control.observe(self._actualizar, "value")
        self._actualizar()

    def _actualizar(self, _: Any = None) -> None:
        valores = {nombre: control.value for nombre, control in self.controles.items()}
        with calculo(), mensajes_en(self.texto) as mensajes:
            self.lienzo.limpiar()
            try:
                mensajes.append(self.dibujar(*self.lienzo.ejes, **valores) or "")
            finally:
                self.imagen.value = self.lienzo.png()

    def __repr__(self) -> str:
        return "[Deslizadores: aparecen al ejecutar la notebook]"


def explorar(dibujar: Callable[..., Any], paneles: int = 1, **controles: Any) -> Explorador:
    """Llama a `dibujar(ax, ..., nombre=valor, ...)` con cada movimiento y muestra lo que devuelva.

    Es más veloz si `dibujar` fija los límites de los ejes.
    """
    return Explorador(dibujar, paneles, controles)


@contextmanager
def mensajes_en(cuadro: widgets.HTML) -> Iterator[list[Any]]:
    """Escribe en el cuadro, como texto, los mensajes, avisos y rechazos que produzca el bloque."""
    mensajes: list[Any] = []
    with warnings.catch_warnings(record=True) as avisos:
        warnings.simplefilter("always", Aviso)
        try:
            yield mensajes
        except ValueError as error:
            mensajes.append(f"Sin resultado. {error}")
    mensajes += dict.fromkeys(f"Aviso: {aviso.message}" for aviso in avisos)
    texto = html.escape("\n".join(map(str, mensajes)))
    # Dentro de <pre>, Jupyter tampoco interpreta los signos $ como fórmulas.
    estilo = "white-space: pre-wrap; word-break: normal; line-height: 1.4; margin: 0"
    cuadro.value = f'<pre style="{estilo}">{texto}</pre>'

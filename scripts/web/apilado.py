"""Corre en el kernel: cada figura de varios paneles se dibuja también en una columna angosta."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from freefall_lib.figuras.lienzo import Lienzo

from .piezas import guardar_angosta

# En pulgadas. Un panel queda casi como en la figura ancha: más bajo, sus rótulos se pisarían.
ANCHO = 4.6
ALTO_DE_UN_PANEL = 2.95
ALTO_DE_LA_LEYENDA = 0.6


def instalar(imagenes: str) -> None:
    """Desde ahora, junto a la imagen de cada lienzo queda guardada su versión para teléfonos."""
    dibujar = Lienzo.png

    def dibujar_las_dos(lienzo: Lienzo, margenes: dict) -> bytes:
        leyendas_propias = list(lienzo.figura.legends)
        ejes = [eje for ax in lienzo.ejes for eje in (ax.xaxis, ax.yaxis)]
        con_rotulo_libre = [eje for eje in ejes if eje._autolabelpos]
        ancha = dibujar(lienzo, margenes)
        for eje in con_rotulo_libre:  # El lienzo pudo fijarlo donde va en la figura ancha.
            eje._autolabelpos = True
        grilla = lienzo.ejes[0].get_gridspec()
        # Una figura de esquina, a la que le faltan paneles, solo se entiende como está.
        entera = all(ax in lienzo.figura.axes and ax.get_visible() for ax in lienzo.ejes)
        if entera and grilla and grilla.ncols > 1:
            with _apilada(lienzo.figura, grilla, leyendas_propias):
                angosta = dibujar(lienzo, margenes.setdefault("apilada", {}))
            guardar_angosta(angosta, ancha, Path(imagenes))
        return ancha

    Lienzo.png = dibujar_las_dos  # type: ignore[method-assign, assignment]


@contextmanager
def _apilada(figura: Any, grilla: Any, leyendas: list) -> Iterator[None]:
    """Sin su leyenda automática, que el lienzo rehace para el nuevo ancho. Después, como estaba."""
    lugares = {ax: ax.get_subplotspec() for ax in figura.axes if ax.get_gridspec() is grilla}
    medidas = tuple(figura.get_size_inches())
    leyendas_de_antes = figura.legends
    columna = figura.add_gridspec(grilla.nrows * grilla.ncols, 1)
    en_columna = {ax: columna[lugar.num1] for ax, lugar in lugares.items()}
    alto = ALTO_DE_UN_PANEL * columna.nrows + ALTO_DE_LA_LEYENDA
    _disponer(figura, en_columna, (ANCHO, alto), leyendas)
    with warnings.catch_warnings(action="ignore"):  # Quedarían en el texto de la figura.
        yield
    _disponer(figura, lugares, medidas, leyendas_de_antes)


def _disponer(figura: Any, lugares: dict, medidas: tuple, leyendas: list) -> None:
    figura.legends = leyendas
    figura.set_size_inches(medidas)
    figura.set_layout_engine("constrained")
    for texto in [*figura.texts, *(ax.title for ax in lugares)]:
        texto.set_wrap(True)
    for ax, lugar in lugares.items():
        ax.set_subplotspec(lugar)
        ax.set_in_layout(True)

"""Convierte paneles de matplotlib en un PNG, sin volver a pintar lo que no cambió."""

import base64
import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image


class Lienzo:
    """Una figura con una sola leyenda, debajo de los paneles para que no tape nada."""

    def __init__(self, columnas: int = 1, filas: int = 1) -> None:
        medidas = min(3.5 + 3 * columnas, 10), 1.2 + 2.4 * filas
        self.figura = Figure(figsize=medidas, dpi=90, layout="constrained")
        self._agg = FigureCanvasAgg(self.figura)
        self.ejes = list(self.figura.subplots(filas, columnas, squeeze=False).flat)
        for ax in self.ejes:
            ax.spines[["top", "right"]].set_visible(False)
        self._descripcion: Any = None
        self._rotulos: set[str] = set()

    def limpiar(self) -> None:
        """Borra los datos y deja los ejes."""
        for trazo in self._trazos():
            trazo.remove()
        for ax in self.ejes:
            ax.containers.clear()
            ax.set_prop_cycle(None)
            ax.relim()

    def png(self) -> bytes:
        """La imagen. Lo lento son los textos: si los ejes no cambiaron, se reutiliza el fondo."""
        trazos = self._trazos()
        leyenda = {r: t for ax in self.ejes for t, r in zip(*ax.get_legend_handles_labels())}
        descripcion = [
            (ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel(), ax.get_title())
            for ax in self.ejes
        ]
        if descripcion != self._descripcion or not leyenda.keys() <= self._rotulos:
            self._descripcion, self._rotulos = descripcion, set(leyenda)
            self._pintar_fondo(trazos, leyenda)
        self._agg.restore_region(self._fondo)
        for trazo in sorted(trazos, key=Artist.get_zorder):
            self.figura.draw_artist(trazo)
        archivo = io.BytesIO()
        imagen = Image.fromarray(np.asarray(self._agg.buffer_rgba())).convert("RGB")
        imagen.save(archivo, "png", compress_level=1)
        return archivo.getvalue()

    def _pintar_fondo(self, trazos: list[Artist], leyenda: dict[str, Artist]) -> None:
        self.figura.legends.clear()
        if leyenda:
            letras = sum(len(rotulo) + 8 for rotulo in leyenda)
            renglones = math.ceil(letras / (12 * self.figura.get_figwidth()))
            columnas = math.ceil(len(leyenda) / renglones)
            self.figura.legend(
                leyenda.values(), leyenda, loc="outside lower center", ncols=columnas, frameon=False
            )
        # Un rótulo con signos $ es texto, no una fórmula.
        rotulos = [t for ax in self.ejes for t in (ax.xaxis.label, ax.yaxis.label, ax.title)]
        for texto in rotulos + [t for caja in self.figura.legends for t in caja.texts]:
            texto.set_parse_math(False)
        for trazo in trazos:
            trazo.set_animated(True)  # matplotlib saltea lo «animado» al pintar la figura.
        self._agg.draw()
        self._fondo = self._agg.copy_from_bbox(self.figura.bbox)

    def _trazos(self) -> list[Artist]:
        grupos = [(ax.lines, ax.collections, ax.patches, ax.texts, ax.images) for ax in self.ejes]
        return [trazo for grupo in grupos for lista in grupo for trazo in lista]


@contextmanager
def figura(columnas: int = 1, filas: int = 1) -> Iterator[Any]:
    """`with figura() as ax:` da un panel, o una lista si son varios, y al salir los muestra."""
    lienzo = Lienzo(columnas, filas)
    yield lienzo.ejes if len(lienzo.ejes) > 1 else lienzo.ejes[0]
    imagen = base64.b64encode(lienzo.png()).decode()
    display({"image/png": imagen, "text/plain": "[Figura]"}, raw=True)

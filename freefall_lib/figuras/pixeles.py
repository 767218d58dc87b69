"""Convierte una figura de matplotlib en un PNG, tan rápido como lo necesita un deslizador."""

import io
import threading
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

BLANCO = 255
CASI_BLANCO = 253
COMPRESION = 3  # De 0 a 9. Comprimir más tarda más de lo que ahorra.


class Pincel(RendererAgg):
    """Pinta cada texto de una vez, rellenando su contorno, en lugar de letra por letra."""

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        contorno = _contorno(s, prop.copy(), ismath)
        escala = self.points_to_pixels(prop.get_size_in_points()) / text_to_path.FONT_SCALE
        lugar = Affine2D().scale(escala).rotate_deg(angle).translate(x, self.height - y)
        gc.set_linewidth(0)
        gc.set_snap(False)
        self.draw_path(gc, contorno, lugar, gc.get_rgb())


@lru_cache(maxsize=256)
def _contorno(texto: str, letra: FontProperties, es_formula: Any) -> Path:
    """Casi todos los textos se repiten de un cuadro al siguiente, y por eso se recuerdan."""
    vertices, trazos = text_to_path.get_text_path(letra, texto, es_formula)
    return Path(np.reshape(vertices, (-1, 2)), trazos)


@lru_cache(maxsize=2)
def _pincel(ancho: int, alto: int, dpi: float, hilo: int) -> Pincel:
    """Las figuras del mismo tamaño se pintan sobre los mismos píxeles, que ocupan varios MB."""
    return Pincel(ancho, alto, dpi)


class Tela(FigureCanvasAgg):
    """Donde se pinta una figura."""

    def get_renderer(self) -> RendererAgg:
        ancho, alto = self.get_width_height(physical=True)
        return _pincel(ancho, alto, self.figure.dpi, threading.get_ident())

    def png(self) -> bytes:
        """Lo último que se pintó. Con una paleta de 256 colores pesa la tercera parte."""
        imagen = Image.fromarray(np.asarray(self.buffer_rgba())).quantize()
        paleta = imagen.getpalette() or []
        imagen.putpalette([BLANCO if tono >= CASI_BLANCO else tono for tono in paleta])
        archivo = io.BytesIO()
        imagen.save(archivo, "png", compress_level=COMPRESION)
        return archivo.getvalue()

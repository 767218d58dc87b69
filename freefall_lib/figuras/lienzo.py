"""Lo que una celda muestra: una figura, con su leyenda y su descripción, o un código fuente."""

import base64
import inspect
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..motor.entradas import entero
from .pixeles import Tela

PUNTOS_POR_PULGADA = 90  # En la página. La imagen lleva el doble, para verse nítida al ampliarla.
PUNTOS_AL_GUARDAR = 300
MAXIMO_DE_PANELES = 64
MAXIMO_DE_MARCAS = 6  # En cada eje.
# Las medidas de una figura, en pulgadas.
ANCHO_DE_BASE = 3.5
ANCHO_POR_COLUMNA = 3
ANCHO_MAXIMO = 10
ALTO_DE_BASE = 1.2
ALTO_POR_FILA = 2.4
# Las de la leyenda, en letras.
LETRAS_DE_LA_MUESTRA = 8  # Lo que ocupa el trazo que acompaña a cada rótulo.
LETRAS_POR_PULGADA = 12.5
LETRAS_POR_PULGADA_EN_COLUMNAS = 14  # Caben más, porque no todas llevan el rótulo más largo.


class Lienzo:
    """Una figura con una sola leyenda, debajo de los paneles para que no tape nada."""

    def __init__(self, columnas: int = 1, filas: int = 1) -> None:
        columnas = entero(columnas, "columnas")
        filas = entero(filas, "filas")
        if columnas * filas > MAXIMO_DE_PANELES:
            raise ValueError(f"En una figura caben hasta {MAXIMO_DE_PANELES} paneles.")
        ancho = min(ANCHO_DE_BASE + ANCHO_POR_COLUMNA * columnas, ANCHO_MAXIMO)
        alto = ALTO_DE_BASE + ALTO_POR_FILA * filas
        self.figura = Figure((ancho, alto), dpi=2 * PUNTOS_POR_PULGADA, layout="constrained")
        self._tela = Tela(self.figura)
        self._renglones = 0  # Los de la leyenda.
        self.ejes = list(self.figura.subplots(filas, columnas, squeeze=False).flat)
        for ax in self.ejes:
            ax.spines[["top", "right"]].set_visible(False)
            ax.locator_params(nbins=MAXIMO_DE_MARCAS)

    @property
    def ancho(self) -> int:
        """Cuántos píxeles ocupa en la página."""
        return round(self.figura.get_figwidth() * PUNTOS_POR_PULGADA)

    def png(self, margenes: dict) -> bytes:
        """La imagen. `margenes` guarda los de cada encuadre, para no calcularlos dos veces."""
        self._poner_leyenda()
        encuadre = self._encuadre()
        sin_ejes_agregados = self.figura.axes == self.ejes
        if encuadre in margenes and sin_ejes_agregados:
            self.figura.set_layout_engine("none")
            for ax, lugares in zip(self.ejes, margenes[encuadre]):
                _ubicar(ax, *lugares)
        try:
            self._tela.draw()
        except ValueError as error:  # Lo más común: una fórmula mal escrita en un rótulo.
            raise ValueError(f"No se pudo dibujar; revisar los rótulos con $.\n{error}") from None
        margenes[encuadre] = [_lugares(ax) for ax in self.ejes]
        return self._tela.png()

    def para_jupyter(self) -> tuple[dict, dict]:
        """La imagen y sus metadatos, como se guardan en una notebook."""
        imagen = {"image/png": base64.b64encode(self.png({})).decode(), "text/plain": "[Figura]"}
        metadatos = {"image/png": {"width": self.ancho, "alt": self.descripcion()}}
        return imagen, metadatos

    def descripcion(self) -> str:
        """El texto alternativo, para quien no ve la imagen: títulos, ejes y leyenda."""
        frases = [self.figura.get_suptitle()]
        frases += [_describir(ax) for ax in self.figura.axes if ax.get_visible() and ax.has_data()]
        leyenda = self._leyenda()
        if leyenda:
            frases.append(f"Leyenda: {'; '.join(leyenda)}")
        distintas = dict.fromkeys(frase for frase in frases if frase)
        texto = ". ".join(distintas) or "Figura vacía"
        sin_tex = re.sub(r"[$\\{}]", "", texto)
        return f"{sin_tex}."

    def _encuadre(self) -> tuple:
        """Lo que decide los márgenes: la altura de la leyenda, el título y cada panel."""
        paneles = tuple(_encuadre_del_panel(ax) for ax in self.figura.axes)
        return self._renglones, self.figura.get_suptitle(), paneles

    def _leyenda(self) -> dict[str, Artist]:
        """Un trazo por rótulo, aunque aparezca en varios paneles."""
        leyenda: dict[str, Artist] = {}
        for ax in self.figura.axes:
            trazos, rotulos = ax.get_legend_handles_labels()
            leyenda.update(zip(rotulos, trazos))
        return leyenda

    def _poner_leyenda(self) -> None:
        leyenda = self._leyenda()
        ya_tiene = self.figura.legends or any(ax.get_legend() for ax in self.figura.axes)
        if ya_tiene or not leyenda:
            return
        self._renglones = _contar_renglones(list(leyenda), self.figura.get_figwidth())
        columnas = math.ceil(len(leyenda) / self._renglones)
        self.figura.legend(
            leyenda.values(), leyenda, loc="outside lower center", ncols=columnas, frameon=False
        )


def _contar_renglones(rotulos: list[str], pulgadas: float) -> int:
    """Cuántos necesita una leyenda para caber en ese ancho."""
    largos = [len(rotulo) + LETRAS_DE_LA_MUESTRA for rotulo in rotulos]
    if sum(largos) < LETRAS_POR_PULGADA * pulgadas:
        return 1
    columnas = max(1, int(LETRAS_POR_PULGADA_EN_COLUMNAS * pulgadas / max(largos)))
    return math.ceil(len(rotulos) / columnas)


def _describir(ax: Axes) -> str:
    nombre = f"Gráfico «{ax.get_title()}»" if ax.get_title() else "Gráfico"
    rotulos = [rotulo for rotulo in (ax.get_ylabel(), ax.get_xlabel()) if rotulo]
    return f"{nombre}: {' en función de '.join(rotulos)}" if rotulos else nombre


def _encuadre_del_panel(ax: Axes) -> tuple:
    escalas = ax.get_xscale(), ax.get_yscale()
    rotulos = ax.get_xlabel(), ax.get_ylabel()
    renglones_del_titulo = len(ax.get_title().splitlines())
    tiene_textos = bool(ax.get_legend() or ax.texts)
    return ax.viewLim.bounds, escalas, rotulos, renglones_del_titulo, ax.axison, tiene_textos


def _lugares(ax: Axes) -> tuple:
    """Dónde quedaron el panel y los rótulos de sus dos ejes."""
    panel = ax.get_position(original=True)
    return panel, ax.xaxis.label.get_position(), ax.yaxis.label.get_position()


def _ubicar(ax: Axes, panel: Any, rotulo_x: tuple, rotulo_y: tuple) -> None:
    """Los pone donde dijo `_lugares`, y así matplotlib no vuelve a medir cada marca."""
    ax.set_position(panel)
    for eje, (x, y) in [(ax.xaxis, rotulo_x), (ax.yaxis, rotulo_y)]:
        eje.set_label_coords(x, y, transform=eje.label.get_transform())


@contextmanager
def figura(columnas: int = 1, filas: int = 1, archivo: str | Path | None = None) -> Iterator[Any]:
    """`with figura() as ax:` da un panel, o una lista si son varios, y al salir los muestra.

    Con `archivo`, además guarda la figura, como PNG, PDF o SVG según su extensión.
    """
    if archivo is not None and Path(archivo).suffix.lower() not in (".png", ".pdf", ".svg"):
        raise ValueError(f"archivo debe terminar en .png, .pdf o .svg; es «{archivo}».")
    if archivo is not None and not Path(archivo).parent.is_dir():
        raise ValueError(f"No existe la carpeta «{Path(archivo).parent}».")
    lienzo = Lienzo(columnas, filas)
    yield lienzo.ejes if len(lienzo.ejes) > 1 else lienzo.ejes[0]
    imagen, metadatos = lienzo.para_jupyter()
    display(imagen, metadata=metadatos, raw=True)
    if archivo is not None:
        lienzo.figura.savefig(archivo, dpi=PUNTOS_AL_GUARDAR)


def mostrar_codigo(*funciones: Callable) -> None:
    """Muestra el código fuente de una o más funciones."""
    fuente = "\n\n".join(map(inspect.getsource, funciones))
    display({"text/markdown": f"```python\n{fuente}```", "text/plain": fuente}, raw=True)

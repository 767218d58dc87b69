"""Un botón para subir una tabla de caídas y ver su informe."""

import io
from contextlib import redirect_stdout
from typing import Any

import ipywidgets as widgets

from ..experimento.datos import Experimento
from ..experimento.lectura import leer_datos
from .deslizadores import mensajes_en
from .laboratorio import analizar
from .lienzo import Lienzo


class Subida(widgets.VBox):
    """Guarda en `datos` lo que leyó. También se la puede pasar a `leer_datos`, con opciones."""

    def __init__(self) -> None:
        self.datos: Experimento | None = None
        self._contenido: bytes | None = None
        self.boton = widgets.FileUpload(description="Subir tabla", layout={"width": "14em"})
        self.texto = widgets.HTML()
        super().__init__([self.boton, self.texto], layout={"align_items": "flex-start"})
        self.boton.observe(self._recibir, "value")

    def read(self, limite: int | None = None) -> bytes:
        """El contenido del último archivo subido, como lo daría un archivo abierto."""
        if self._contenido is None:
            raise ValueError("Todavía no se subió ningún archivo.")
        return self._contenido[:limite]

    def _recibir(self, _: Any) -> None:
        subidos = self.boton.value
        if isinstance(subidos, dict):  # Así los entrega ipywidgets 7, que es el de Colab.
            subidos = [{"name": nombre, **archivo} for nombre, archivo in subidos.items()]
        if not subidos:
            return
        self.datos, self._contenido = None, bytes(subidos[-1]["content"])
        self.children = [self.boton, self.texto]
        with mensajes_en(self.texto) as mensajes:
            mensajes.append(f"Archivo: {subidos[-1]['name']}")
            with redirect_stdout(io.StringIO()) as lo_leido:
                self.datos = leer_datos(self)
            mensajes.append(lo_leido.getvalue())
            lienzo = Lienzo(2)
            mensajes.append(analizar(lienzo.ejes, self.datos))
            self.children += (widgets.Image(value=lienzo.png(), layout={"max_width": "100%"}),)

    def __repr__(self) -> str:
        return "[Botón para subir una tabla: aparece al ejecutar la notebook]"


def subir_datos() -> Subida:
    """El botón. Al subir un archivo muestra qué entendió, los residuos y el informe."""
    return Subida()

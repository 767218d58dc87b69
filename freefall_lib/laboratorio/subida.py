"""Un botón que recibe una tabla de caídas, la guarda y muestra su informe.

Sirve con ipywidgets 7 y 8.
"""

import html
import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import traitlets
from IPython.display import display

from ..figuras.lienzo import Lienzo
from ..motor.experimento import Experimento
from .informe import Informe, en_renglones
from .lectura.archivo import MAXIMO_DE_BYTES
from .lectura.caidas import leer_datos

SI_NO_LLEGA = (
    "Si al elegir un archivo no aparece su informe, volver a ejecutar esta celda, o copiarlo al "
    'panel de archivos y escribir ff.informe(ff.leer_datos("nombre.csv")).'
)
COPIA = re.compile(r"subida_(?P<numero>\d+)_.*")
LETRAS_DEL_NOMBRE = 50


class Boton(widgets.Box):
    """Avisa dos veces: cuando se elige un archivo y cuando llega."""

    elegido = traitlets.Any().tag(sync=True)

    def __init__(self, al_elegir: Callable, al_llegar: Callable) -> None:
        super().__init__()
        self._al_elegir = al_elegir
        self._al_llegar = al_llegar
        self._poner_un_selector()
        self.observe(self._avisar_la_eleccion, "elegido")

    def _poner_un_selector(self) -> None:
        self.selector = widgets.FileUpload(
            description="Subir tabla", accept=".csv,.tsv,.txt,.dat,.xlsx", layout={"width": "14em"}
        )
        self.selector.observe(self._avisar_la_llegada, "value")
        # Un archivo de más de 10 MB corta la conexión y nunca llega. El navegador copia antes su
        # nombre y su tamaño a `elegido`, que viaja aparte.
        ficha = "metadata" if self.selector.has_trait("metadata") else "value"
        self._enlace = widgets.jsdlink((self.selector, ficha), (self, "elegido"))
        self.children = [self.selector]

    def renovar(self) -> None:
        """Cambia el selector: el que envió un archivo demasiado grande queda trabado."""
        usados = self._enlace, self.selector
        self._poner_un_selector()
        for usado in usados:  # Si quedaran abiertos, al recargar la página repetirían su aviso.
            usado.close()

    def _avisar_la_eleccion(self, _: Any) -> None:
        for archivo in self.elegido or []:
            self._al_elegir(archivo["name"], archivo["size"])

    def _avisar_la_llegada(self, cambio: Any) -> None:
        subidos = cambio.new
        if isinstance(subidos, dict):  # Así los entrega ipywidgets 7, que es el de Colab.
            subidos = [{"name": nombre, **archivo} for nombre, archivo in subidos.items()]
        for archivo in subidos:
            self.renovar()
            self._al_llegar(archivo["name"], bytes(archivo["content"]))


class Panel(widgets.VBox):
    """El botón y, debajo, el informe."""

    def __repr__(self) -> str:
        return "[Botón para subir una tabla: aparece al ejecutar la notebook]"


class Subida:
    """Guarda en `datos` lo que leyó. También se la puede pasar a `leer_datos`, con opciones."""

    def __init__(self, carpeta: str | Path) -> None:
        self.carpeta = Path(carpeta)
        self.datos: Experimento | None = None
        self._contenido: bytes | None = None
        self.boton = Boton(self._esperar, self._recibir)
        # Va en un widget porque, tras recargar la página, una salida común ya no se actualiza.
        self.pantalla = widgets.HTML()

        copias = _copias(self.carpeta)
        if copias:
            ultima = copias[max(copias)]
            self._informar(f"Último archivo subido: {ultima.as_posix()}", ultima.read_bytes())

    def read(self, limite: int | None = None) -> bytes:
        """El contenido del último archivo subido, como lo daría un archivo abierto."""
        if self._contenido is None:
            raise ValueError("Todavía no se subió ningún archivo.")
        return self._contenido[:limite]

    def _ipython_display_(self) -> None:
        display(Panel([self.boton, self.pantalla]))
        print(en_renglones(SI_NO_LLEGA))

    def _esperar(self, nombre: str, peso: int) -> None:
        self.datos = None
        self._contenido = None
        if peso <= MAXIMO_DE_BYTES:
            self._mostrar(f"Archivo: {nombre}\nLeyendo…")
            return
        self.boton.renovar()
        self._mostrar(
            f"Archivo: {nombre}\nSin resultado. Pesa {peso / 1e6:.1f} MB y el límite es de 2 MB. "
            "Hace falta la tabla de alturas y tiempos, en CSV o xlsx, y no el video."
        )

    def _recibir(self, nombre: str, contenido: bytes) -> None:
        self._esperar(nombre, len(contenido))
        if len(contenido) > MAXIMO_DE_BYTES:
            return
        try:
            destino = f"Se guardó como {_guardar(self.carpeta, nombre, contenido).as_posix()}"
        except OSError:
            destino = f"No se pudo guardar en «{self.carpeta}»: se pierde al ejecutar esta celda."
        self._informar(f"Archivo: {nombre}\n{destino}", contenido)

    def _informar(self, titulo: str, contenido: bytes) -> None:
        self._contenido = contenido
        try:
            with redirect_stdout(io.StringIO()) as leido:
                self.datos = leer_datos(contenido)
            informe = Informe(self.datos)
            texto = informe.texto
        except ValueError as error:
            self._mostrar(
                f"{titulo}\nSin resultado. {error}\n"
                "Si hace falta una opción, va en otra celda: ff.informe(ff.leer_datos(subida, ...))"
            )
            return
        lienzo = Lienzo(2)
        informe.dibujar(*lienzo.ejes)
        self._mostrar(
            f"{titulo}\n{leido.getvalue()}\n{texto}\n\nEsto no se guarda con la notebook. Para "
            "entregarlo, ejecutar en otra celda ff.informe(subida.datos).",
            lienzo,
        )

    def _mostrar(self, texto: str, lienzo: Lienzo | None = None) -> None:
        renglones = html.escape(en_renglones(texto))
        pagina = f'<pre style="line-height: 1.3; overflow-x: auto">{renglones}</pre>'
        if lienzo:
            imagen, _ = lienzo.para_jupyter()
            pagina += (
                f'<img src="data:image/png;base64,{imagen["image/png"]}" width="{lienzo.ancho}" '
                f'style="max-width: 100%" alt="{html.escape(lienzo.descripcion())}">'
            )
        self.pantalla.value = pagina


def subir_datos(carpeta: str | Path = "subidas") -> Subida:
    """El botón. Guarda en `carpeta` cada archivo subido, y muestra el informe del último."""
    return Subida(carpeta)


def _copias(carpeta: Path) -> dict[int, Path]:
    """Los archivos subidos hasta ahora, cada uno bajo su número de orden."""
    copias = {}
    for ruta in carpeta.glob("*"):
        copia = COPIA.fullmatch(ruta.name)
        if copia and ruta.is_file():
            copias[int(copia["numero"])] = ruta
    return copias


def _guardar(carpeta: Path, nombre: str, contenido: bytes) -> Path:
    """Lo escribe con un número nuevo, de modo que nunca reemplaza a otro."""
    carpeta.mkdir(parents=True, exist_ok=True)
    numero = max(_copias(carpeta), default=0) + 1
    nombre_valido = re.sub(r"[^\w.-]", "_", nombre)[-LETRAS_DEL_NOMBRE:]
    ruta = carpeta / f"subida_{numero}_{nombre_valido}"
    with ruta.open("xb") as archivo:  # Con «x», falla si ya existe.
        archivo.write(contenido)
    return ruta

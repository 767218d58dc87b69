"""Une una función que dibuja con unos deslizadores. Sirve con ipywidgets 7 y 8."""

import gc
import html
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ..motor.entorno import azar_propio
from ..motor.entradas import numero
from ..motor.errores import contar_error
from ..motor.mensajes import Aviso
from .congelar import congelar
from .lienzo import Lienzo

SI_NO_RESPONDE = "Si los controles no aparecen o no responden, ejecutar todas las celdas."
SI_FALLA = "Probar con otros valores, o volver a ejecutar las celdas anteriores y después esta."
# Dentro de <pre>, Jupyter no interpreta los signos $ como fórmulas.
RECUADRO = '<pre style="white-space:pre-wrap;word-break:normal;line-height:1.4;margin:0">{}</pre>'
QUE_HACEN_LOS_BOTONES = "▶ reproduce; ■ vuelve al inicio"
MILISEGUNDOS_POR_CUADRO = 500
TICS_DEL_RELOJ = 10**9  # Tantos que nunca se acaban.
CIFRAS_POSIBLES = range(3, 17)


def deslizador(
    rotulo: str, valores: Iterable[Any], inicial: Any = None, animado: bool = False
) -> widgets.SelectionSlider:
    """Un deslizador que recorre `valores`; empieza en `inicial` o en el valor más parecido."""
    if hasattr(valores, "tolist"):
        valores = valores.tolist()
    valores = list(valores) if isinstance(valores, Iterable) else []
    if not valores:
        raise ValueError(f"El deslizador «{rotulo}» necesita una lista con algún valor.")
    control = widgets.SelectionSlider(
        description=rotulo.replace("<", "‹"),  # ipywidgets 7 lo tomaría por HTML.
        options=list(zip(_escribir(valores), valores)),
        index=_posicion_inicial(rotulo, valores, inicial),
        style={"description_width": "11em"},
        layout={"width": "38em", "max_width": "98%"},
    )
    control.animado = animado  # Si `explorar` le agrega un botón que lo recorre solo.
    return control


def _posicion_inicial(rotulo: str, valores: list[Any], inicial: Any) -> int:
    if inicial is None:
        return 0
    if inicial in valores:
        return valores.index(inicial)
    if not all(isinstance(valor, Real) for valor in valores):
        raise ValueError(f"{inicial!r} no está entre los valores del deslizador «{rotulo}».")
    distancias = [abs(valor - numero(inicial, "inicial")) for valor in valores]
    return distancias.index(min(distancias))


def _con_botones(control: widgets.SelectionSlider) -> widgets.HBox:
    """El navegador no manda un tic hasta que se atendió el anterior: no se acumulan cuadros."""
    reloj = widgets.Play(max=TICS_DEL_RELOJ, interval=MILISEGUNDOS_POR_CUADRO, show_repeat=False)
    reloj.layout.width = "auto"
    reloj.tooltip = QUE_HACEN_LOS_BOTONES
    # ipywidgets 7 no muestra ese cartel, y una pantalla táctil tampoco: va también a la vista.
    ayuda = widgets.HTML(f"<small>{QUE_HACEN_LOS_BOTONES}</small>")
    en_marcha = "playing" if reloj.has_trait("playing") else "_playing"  # ipywidgets 8 o 7.

    def avanzar(tic: Any) -> None:
        if tic.new == 0:  # El botón de detener.
            control.index = 0
        elif getattr(reloj, en_marcha):
            control.index = (control.index + 1) % len(control.options)
            quedan_valores = control.index < len(control.options) - 1
            setattr(reloj, en_marcha, quedan_valores)

    reloj.observe(avanzar, "value")
    # En una ventana angosta los botones pasan al renglón siguiente, sin achicar la pista.
    fila = {"max_width": "100%", "flex_flow": "row wrap"}
    return widgets.HBox([control, reloj, ayuda], layout=fila)


def _escribir(valores: list[Any]) -> list[str]:
    """Con tres cifras, o con las que hagan falta para distinguir un valor de otro."""
    for cifras in CIFRAS_POSIBLES:
        textos = [f"{v:.{cifras}g}" if isinstance(v, float) else str(v) for v in valores]
        if len(set(textos)) == len(set(map(str, valores))):
            break
    return textos


@contextmanager
def _sin_recolectar() -> Iterator[None]:
    """Liberar una figura que ya pasó por el recolector exige revisar toda la memoria, y traba."""
    reanudar = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        yield
    finally:
        reanudar()


def _es_un_rechazo(error: Exception) -> bool:
    """Si es un ValueError nacido en esta biblioteca, que ya trae su explicación."""
    marcos = [marco for marco, _ in traceback.walk_tb(error.__traceback__)]
    modulo = str(marcos[-1].f_globals.get("__name__"))
    return isinstance(error, ValueError) and modulo.startswith("freefall_lib.")


class Explorador(widgets.VBox):
    """Los controles, un texto y una sola imagen, que se reemplaza sin parpadear."""

    def __init__(self, dibujar: Callable[..., Any], paneles: int, controles: dict) -> None:
        self.dibujar = congelar(dibujar)
        self.paneles = paneles
        self.controles = controles
        self._margenes: dict = {}
        self.texto = widgets.HTML(layout={"min_height": "4.5em", "max_width": "100%"})
        self.imagen = widgets.Image(format="png", layout={"max_width": "100%"})
        # Image no admite un texto alternativo: los lectores de pantalla lo encuentran a su lado.
        self._alternativo = widgets.HTML(layout={"height": "1px", "overflow": "hidden"})
        filas = [
            _con_botones(control) if getattr(control, "animado", False) else control
            for control in controles.values()
        ]
        super().__init__([*filas, self.imagen, self._alternativo, self.texto])
        self.layout.align_items = "flex-start"
        for control in controles.values():
            control.observe(self._actualizar, "value")
        self._actualizar()

    @_sin_recolectar()
    def _actualizar(self, _: Any = None) -> None:
        lienzo = Lienzo(self.paneles)  # Uno nuevo, para que no quede nada del dibujo anterior.
        with azar_propio(), warnings.catch_warnings(record=True) as avisos:
            warnings.simplefilter("always", Aviso)
            try:
                texto = self._dibujar_en(lienzo)
                self.imagen.value = lienzo.png(self._margenes)
                self.descripcion = lienzo.descripcion()
            except Exception as error:  # Si no se cuenta aquí, Jupyter lo esconde en su registro.
                self.imagen.value = b""
                self.descripcion = "Sin figura."
                causa = error if _es_un_rechazo(error) else contar_error(error, self.dibujar)
                texto = f"Sin resultado. {causa}\n{SI_FALLA}"
        self._poner_texto(texto, avisos)
        self._alternativo.value = f'<p role="img" aria-label="{html.escape(self.descripcion)}"></p>'
        self.imagen.layout.width = f"{lienzo.ancho}px"
        self.imagen.layout.display = None if self.imagen.value else "none"

    def _poner_texto(self, texto: Any, avisos: list[warnings.WarningMessage]) -> None:
        renglones = ["" if texto is None else str(texto)]
        renglones += [f"Aviso: {aviso.message}" for aviso in avisos]
        sin_repetidos = "\n".join(dict.fromkeys(renglones))
        self.texto.value = RECUADRO.format(html.escape(sin_repetidos))

    def _dibujar_en(self, lienzo: Lienzo) -> Any:
        valores = {nombre: control.value for nombre, control in self.controles.items()}
        try:
            return self.dibujar(*lienzo.ejes, **valores)
        except ValueError as error:
            hay_algo_dibujado = any(ax.has_data() for ax in lienzo.ejes)
            if not (_es_un_rechazo(error) and hay_algo_dibujado):
                raise
            return f"Sin resultado. {error}"  # Lo ya dibujado suele mostrar por qué.

    def _ipython_display_(self) -> None:
        """Agrega una nota, que sigue allí cuando se reabre la notebook sin los controles."""
        vista = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        display(
            {"application/vnd.jupyter.widget-view+json": vista, "text/plain": repr(self)}, raw=True
        )
        nota = f'<small class="nota-de-controles">{SI_NO_RESPONDE}</small>'
        display({"text/html": nota, "text/plain": SI_NO_RESPONDE}, raw=True)

    def __repr__(self) -> str:
        return "[Deslizadores: aparecen al ejecutar la notebook]"


def explorar(dibujar: Callable[..., Any], paneles: int = 1, **controles: Any) -> Explorador:
    """Llama a `dibujar(ax, ..., nombre=valor, ...)` con cada movimiento y muestra lo que devuelva.

    La función conserva los datos que tenía al llamar a `explorar`, aunque otra celda los cambie.
    """
    if not callable(dibujar):
        raise ValueError("explorar espera la función que dibuja: su nombre, sin paréntesis.")
    for nombre, control in controles.items():
        if not isinstance(control, widgets.ValueWidget):
            raise ValueError(f'{nombre} debe ser un control, como ff.deslizador("g", [9, 10]).')
    return Explorador(dibujar, paneles, controles)

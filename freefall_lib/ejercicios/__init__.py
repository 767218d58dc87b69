"""Verifica los ejercicios. Las respuestas y las pistas de la notebook 3 están en n03_mcmc.py."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

from .ambiente import como_en_el_curso
from .cotejo import PRUEBAS, cotejar
from .respuesta import Pista, Respuesta, SinResolver

LETRAS_POR_LINEA = 90

for _archivo in sorted(Path(__file__).parent.glob("n[0-9]*.py")):
    import_module(f"{__name__}.{_archivo.stem}")  # Cada uno registra sus pruebas.


@dataclass(frozen=True)
class Veredicto:
    """Un mensaje que, en un `if`, vale como verdadero si la respuesta es correcta."""

    correcto: bool
    mensaje: str

    def __bool__(self) -> bool:
        return self.correcto

    def __repr__(self) -> str:
        lineas = self.mensaje.splitlines()  # Jupyter cortaría las largas en medio de una palabra.
        return "\n".join(textwrap.fill(linea, LETRAS_POR_LINEA) for linea in lineas)


def verificar(
    ejercicio: str | Callable,
    funcion: Callable,
    semilla: int | None = 0,
    *,
    casos: Sequence[tuple] = (),
    errores: Mapping[str, Callable] | None = None,
    tolerancia: float = 1e-5,
) -> Veredicto:
    """Juzga una función por lo que hace, no por cómo está escrita. No detiene la notebook.

    `ejercicio` es el nombre de uno del curso, o una función correcta con la que comparar en cada
    uno de los `casos`. En `errores`, cada pista va con una función que comete ese error.
    """
    if callable(ejercicio):
        prueba: Callable = partial(
            cotejar, correcta=ejercicio, casos=casos, errores=errores, tolerancia=tolerancia
        )
    elif ejercicio not in PRUEBAS:
        raise ValueError(f"No hay un ejercicio {ejercicio!r}; los que hay: {', '.join(PRUEBAS)}.")
    elif casos or errores:
        raise ValueError("casos y errores van con una función correcta, no con un nombre.")
    else:
        prueba = PRUEBAS[ejercicio]
    respuesta = Respuesta(funcion)
    try:
        with como_en_el_curso(semilla):
            aviso = prueba(respuesta) or ""
    except SinResolver:
        return Veredicto(False, "Todavía sin resolver: reemplazar los ... y volver a ejecutar.")
    except Pista as pista:
        return Veredicto(False, "\n".join([f"✗ Todavía no. {pista}", *respuesta.notas()]))
    return Veredicto(True, f"✓ Correcto.{aviso}")

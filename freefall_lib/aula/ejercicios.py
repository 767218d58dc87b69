"""Corre la respuesta a un ejercicio y devuelve un veredicto. Las pruebas están en `pruebas.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..inferencia.ejecucion import calculo
from .pruebas import PRUEBAS, Pista


@dataclass(frozen=True)
class Veredicto:
    """Un mensaje que, en un `if`, vale como verdadero si la respuesta es correcta."""

    correcto: bool
    mensaje: str

    def __bool__(self) -> bool:
        return self.correcto

    def __repr__(self) -> str:
        return self.mensaje


def verificar(ejercicio: str, funcion: Callable, semilla: int | None = 0) -> Veredicto:
    """Juzga una función por lo que hace, no por cómo está escrita. No detiene la notebook."""
    if ejercicio not in PRUEBAS:
        raise ValueError(f"No hay un ejercicio {ejercicio!r}; los que hay: {', '.join(PRUEBAS)}.")

    def respuesta(*argumentos: Any) -> Any:
        resultado = funcion(*(a.clone() if hasattr(a, "clone") else a for a in argumentos))
        if resultado is ...:
            raise NotImplementedError
        if resultado is None:
            raise Pista("La función no devuelve nada: ¿falta el return?")
        return resultado

    try:
        with calculo(semilla):
            PRUEBAS[ejercicio](respuesta)
    except NotImplementedError:
        return Veredicto(False, "Todavía sin resolver: reemplazar los ... y volver a ejecutar.")
    except Pista as pista:
        return Veredicto(False, f"✗ Todavía no. {pista}")
    except Exception as error:  # Cualquier falla del código del estudiante se informa igual.
        return Veredicto(False, f"✗ La función falló con {type(error).__name__}: {error}")
    return Veredicto(True, "✓ Correcto.")

"""Corre la respuesta a un ejercicio y devuelve un veredicto. Las pruebas están en `pruebas.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..inferencia.ejecucion import calculo
from .pruebas import PRUEBAS, Pista

# Un fragmento de un error frecuente de Python o de torch, y qué suele significar.
CONSEJOS = {
    "axis": "Con tensores, usar x.sum() o x.mean() en lugar de np.sum(x) o np.mean(x).",
    "only one element": "Las funciones de math no aceptan vectores: usar las de torch.",
    "Boolean value": "Para combinar condiciones entre tensores, usar (a < x) & (x < b).",
    "Got: Bool": "Antes de promediar condiciones hay que convertirlas con .double().",
    "division by zero": "¿Dio cero una exponencial? Conviene restar antes los logaritmos.",
    "must match the size": "Las formas no encajan: revisar qué es fila y qué es columna.",
}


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
        consejo = next((c for clave, c in CONSEJOS.items() if clave in str(error)), "")
        return Veredicto(False, f"✗ La función falló. {consejo}\n{type(error).__name__}: {error}")
    return Veredicto(True, "✓ Correcto.")

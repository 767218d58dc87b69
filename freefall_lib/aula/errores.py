"""Cuenta un error del código del estudiante en pocas líneas, señalando la suya."""

import linecache
import traceback
from collections.abc import Callable
from functools import partial


def archivo_de(funcion: Callable) -> str | None:
    """Dónde se escribió la función: en una notebook, cada celda cuenta como un archivo."""
    codigo = getattr(funcion.func if isinstance(funcion, partial) else funcion, "__code__", None)
    return codigo and codigo.co_filename


def linea_culpable(error: BaseException, funcion: Callable) -> str:
    """La última línea del estudiante por la que pasó el error, o nada si no pasó por ninguna."""
    for marco, numero in reversed(list(traceback.walk_tb(error.__traceback__))):
        codigo = marco.f_code
        if marco.f_globals.get("__name__") == "__main__" or (
            codigo.co_filename == archivo_de(funcion)
        ):
            linea = linecache.getline(codigo.co_filename, numero).strip()
            return f"En {codigo.co_name}, línea {numero}" + (f":\n    {linea}" if linea else ".")
    return ""


def contar_error(error: BaseException, funcion: Callable) -> str:
    """La línea del estudiante y el mensaje de Python."""
    return f"{linea_culpable(error, funcion)}\n{type(error).__name__}: {error}".strip()


def es_un_rechazo(error: BaseException) -> bool:
    """Si lo lanzó esta biblioteca para rechazar un valor, con su explicación en castellano."""
    *_, (marco, numero) = traceback.walk_tb(error.__traceback__)
    propio = str(marco.f_globals.get("__name__")).startswith("freefall_lib.")
    lanzado = "raise " in linecache.getline(marco.f_code.co_filename, numero)
    return isinstance(error, ValueError) and propio and lanzado

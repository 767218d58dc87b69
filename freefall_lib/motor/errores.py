"""Cuenta un error del código del estudiante en pocas líneas, señalando la suya."""

import linecache
import textwrap
import traceback
from collections.abc import Callable
from functools import partial
from types import FrameType

LARGO_DEL_MENSAJE = 300  # torch puede imprimir un tensor entero.


def es_del_estudiante(marco: FrameType, funcion: Callable) -> bool:
    """Si ese código está escrito en la notebook, o en el mismo archivo que la función."""
    original = funcion.func if isinstance(funcion, partial) else funcion
    modulo = marco.f_globals.get("__name__")
    return modulo in ("__main__", getattr(original, "__globals__", {}).get("__name__"))


def linea_culpable(error: BaseException, funcion: Callable) -> str:
    """La última línea del estudiante por la que pasó el error, o nada si no pasó por ninguna."""
    for marco, numero in reversed(list(traceback.walk_tb(error.__traceback__))):
        if es_del_estudiante(marco, funcion):
            linea = linecache.getline(marco.f_code.co_filename, numero).strip()
            partes = marco.f_code.co_qualname.split(".")  # Sin los <listcomp> ni los <lambda>.
            funciones = [parte for parte in partes if parte.isidentifier()] or ["la función"]
            donde = f"En {funciones[-1]}, línea {numero}"
            return f"{donde}:\n    {linea}" if linea else f"{donde}."
    return ""


def contar_error(error: BaseException, funcion: Callable) -> str:
    """La línea del estudiante y el mensaje de Python."""
    mensaje = textwrap.shorten(str(error), LARGO_DEL_MENSAJE, placeholder=" …")
    return f"{linea_culpable(error, funcion)}\n{type(error).__name__}: {mensaje}".strip()

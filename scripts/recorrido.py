"""Ejecuta una notebook en este mismo proceso, para probar o cronometrar lo que define."""

import ast
import contextlib
import io
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from .notebooks import celdas_de_codigo, fuente, leer


@contextlib.contextmanager
def como_en_la_notebook() -> Iterator[io.StringIO]:
    """Usa los ajustes de torch de las notebooks y junta lo impreso; después restaura todo."""
    tipo = torch.get_default_dtype()
    hilos = torch.get_num_threads()
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()) as impreso:
        warnings.simplefilter("ignore", UserWarning)  # Los avisos los compara nbval.
        torch.set_default_dtype(torch.float64)
        torch.set_num_threads(1)
        try:
            yield impreso
        finally:
            torch.set_default_dtype(tipo)
            torch.set_num_threads(hilos)


def evaluar(codigo: str, espacio: dict[str, Any]) -> Any:
    """Ejecuta una celda y devuelve el valor de su última expresión, como hace Jupyter."""
    *cuerpo, ultima = ast.parse(codigo).body or [ast.Pass()]
    if not isinstance(ultima, ast.Expr):
        return exec(codigo, espacio)
    exec(compile(ast.Module(cuerpo, []), "<celda>", "exec"), espacio)
    return eval(compile(ast.Expression(ultima.value), "<celda>", "eval"), espacio)


def recorrer(ruta: Path, espacio: dict[str, Any]) -> None:
    """Ejecuta todas las celdas, y deja sus variables en `espacio`."""
    for celda in celdas_de_codigo(leer(ruta)):
        evaluar(fuente(celda), espacio)

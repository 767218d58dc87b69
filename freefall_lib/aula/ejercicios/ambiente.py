"""Lo que rodea a una verificación: un azar repetible, doble precisión y paciencia con NumPy."""

import io
import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np
import torch

from ...inferencia.entorno import azar_propio, un_solo_hilo


@contextmanager
def como_en_el_curso(semilla: int | None) -> Iterator[set[str]]:
    """Al salir deja todo como estaba. Entrega las notas que acompañan a un veredicto favorable."""
    tipo, de_numpy, de_python = torch.get_default_dtype(), np.random.get_state(), random.getstate()
    with azar_propio(semilla), un_solo_hilo(), warnings.catch_warnings(action="ignore"):
        try:
            torch.set_default_dtype(torch.float64)
            np.random.seed(torch.initial_seed() % 2**32)
            random.seed(torch.initial_seed())
            with _sin_inundar_la_celda(), _numpy_acepta_tensores() as notas:
                yield notas
        finally:
            torch.set_default_dtype(tipo)
            np.random.set_state(de_numpy)
            random.setstate(de_python)


@contextmanager
def _sin_inundar_la_celda() -> Iterator[None]:
    """Un print dentro de un bucle se repetiría miles de veces: se muestra solo el comienzo."""
    impreso = io.StringIO()
    try:
        with redirect_stdout(impreso):
            yield
    finally:
        if lineas := impreso.getvalue().splitlines():
            print(*lineas[:20], *["…"] * (len(lineas) > 20), sep="\n")


@contextmanager
def _numpy_acepta_tensores() -> Iterator[set[str]]:
    """np.sum y sus parientes fallan con un tensor, aunque la cuenta esté bien planteada."""
    notas: set[str] = set()

    def llamar(_: Any, funcion: Callable, tipos: Any, argumentos: tuple, opciones: dict) -> Any:
        original = funcion.__wrapped__  # type: ignore[attr-defined]
        try:
            return original(*argumentos, **opciones)
        except (TypeError, RuntimeError):
            arreglos = [a.numpy() if isinstance(a, torch.Tensor) else a for a in argumentos]
            resultado = torch.as_tensor(original(*arreglos, **opciones))
        notas.add(
            f"Fuera de esta verificación, np.{funcion.__name__} no acepta tensores: para usar la "
            f"función con ellos, escribir np.{funcion.__name__}(np.asarray(x))."
        )
        return resultado

    torch.Tensor.__array_function__ = llamar  # type: ignore[attr-defined]
    try:
        yield notas
    finally:
        del torch.Tensor.__array_function__  # type: ignore[attr-defined]

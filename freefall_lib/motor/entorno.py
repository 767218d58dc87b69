"""El azar y los hilos de torch durante un cálculo. Al terminar, quedan como estaban."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from .entradas import entero

SEMILLAS = 2**32
_TURNO = threading.RLock()  # JupyterLab puede atender un deslizador mientras corre una celda.


@contextmanager
def azar_propio(semilla: int | None = None) -> Iterator[None]:
    """Sortea con esa semilla, o con una nueva, sin alterar el azar de las demás celdas.

    Se siembra el generador general de torch para que la semilla rija también en un simulador
    ajeno que llame a `torch.randn`.
    """
    if semilla is None:
        semilla = secrets.randbelow(SEMILLAS)
    semilla = entero(semilla, "semilla", minimo=0)
    with _TURNO, torch.random.fork_rng(devices=[]):
        hilos = torch.get_num_threads()
        try:
            torch.default_generator.manual_seed(semilla % 2**64)
            torch.set_num_threads(1)  # Con tensores pequeños, otro hilo no ayuda y puede frenar.
            yield
        finally:
            torch.set_num_threads(hilos)


def llamar_aparte(funcion: Callable[[Tensor], Any], argumento: Tensor) -> Any:
    """Llama a una función del usuario sin que se estorben ella y el motor.

    Si ella sortea o siembra, no altera nuestro azar. Y si calcula derivadas, no la afecta el modo
    sin derivadas de torch, que el motor usa porque es más rápido.
    """
    generador = torch.default_generator
    nuestro = generador.get_state()
    generador.manual_seed(int(torch.randint(SEMILLAS, ())))
    try:
        with torch.inference_mode(False):
            return funcion(argumento)
    finally:
        generador.set_state(nuestro)

"""Lo que rodea a todo cálculo: la semilla, los avisos y la barra de progreso."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from .avisos import Aviso, avisar  # noqa: F401
from .entradas import entero
from .formato import miles  # noqa: F401

_TURNO = threading.RLock()  # JupyterLab puede atender un deslizador mientras corre una celda.


@contextmanager
def calculo(semilla: int | None = None) -> Iterator[None]:
    """Da al bloque su propio azar y un solo hilo, y al salir deja a torch como estaba.

    Así la semilla rige también para un simulador ajeno que llame a `torch.randn`. Con tensores
    pequeños un segundo hilo no ayuda, y en una máquina ocupada hace todo mucho más lento.
    """
    semilla = secrets.randbits(32) if semilla is None else entero(semilla, "semilla", 0)
    with _TURNO, torch.no_grad():
        estado, hilos = torch.get_rng_state(), torch.get_num_threads()
        try:
            torch.default_generator.manual_seed(semilla % 2**64)
            torch.set_num_threads(1)
            yield
        finally:
            torch.set_rng_state(estado)
            torch.set_num_threads(hilos)


def bloques(inicio: int, fin: int, largo: int, trabajo: int) -> Iterator[slice]:
    """Parte un rango en bloques, con una barra si son muchas cuentas (`trabajo`) o si tardan."""
    comienzo, dibujado = time.monotonic(), -1
    for desde in range(inicio, fin, largo):
        hasta = min(desde + largo, fin)
        yield slice(desde, hasta)
        hecho = 20 * (hasta - inicio) // (fin - inicio)
        if hecho > dibujado and (trabajo > 2e8 or time.monotonic() - comienzo > 5):
            dibujado = hecho
            print(f"\r[{'#' * hecho:<20}] {5 * hecho} %", end="\n" * (hasta == fin), flush=True)

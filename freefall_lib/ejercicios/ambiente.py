"""Lo que rodea a una verificación: un azar repetible, doble precisión y poco texto impreso."""

import io
import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

import numpy as np
import torch

from ..motor.entorno import azar_propio

LINEAS_IMPRESAS = 20  # Un print dentro de un bucle se repetiría miles de veces.
SEMILLAS_DE_NUMPY = 2**32


@contextmanager
def como_en_el_curso(semilla: int | None) -> Iterator[None]:
    """Siembra torch, NumPy y `random`, y al salir deja todo como estaba."""
    tipo = torch.get_default_dtype()
    azar_de_numpy = np.random.get_state()
    azar_de_python = random.getstate()
    impreso = io.StringIO()
    with azar_propio(semilla), warnings.catch_warnings(action="ignore"):
        try:
            torch.set_default_dtype(torch.float64)
            np.random.seed(torch.initial_seed() % SEMILLAS_DE_NUMPY)
            random.seed(torch.initial_seed())
            with redirect_stdout(impreso):
                yield
        finally:
            torch.set_default_dtype(tipo)
            np.random.set_state(azar_de_numpy)
            random.setstate(azar_de_python)
            _mostrar_el_comienzo(impreso.getvalue())


def _mostrar_el_comienzo(texto: str) -> None:
    lineas = texto.splitlines()
    for linea in lineas[:LINEAS_IMPRESAS]:
        print(linea)
    if len(lineas) > LINEAS_IMPRESAS:
        print("…")

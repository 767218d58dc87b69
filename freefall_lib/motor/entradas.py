"""Convierte lo que escribe el usuario en números, o explica por qué no se puede."""

import math
import reprlib
from typing import Any

import numpy as np
import torch
from torch import Tensor


def arreglo(valores: Any, nombre: str) -> Tensor:
    """Una copia en doble precisión, con la misma forma."""
    if isinstance(valores, Tensor):
        return valores.detach().to(torch.float64, copy=True)
    if isinstance(valores, np.ndarray) and np.any(getattr(valores, "mask", False)):
        raise ValueError(f"En {nombre} hay valores enmascarados: quitar antes esas mediciones.")
    try:
        return torch.from_numpy(np.array(valores, dtype=float))
    except (TypeError, ValueError):
        raise ValueError(
            f"{nombre} debe contener solo números, con punto decimal; es {reprlib.repr(valores)}."
        ) from None


def vector(valores: Any, nombre: str) -> Tensor:
    """Una copia 1-D de un número, una lista, un arreglo o un tensor."""
    copia = arreglo(valores, nombre).squeeze()
    if copia.ndim > 1 or copia.numel() == 0:
        raise ValueError(f"{nombre} debe ser una lista de números; su forma es {(*copia.shape,)}.")
    copia = copia.reshape(-1)
    no_finitos = (~copia.isfinite()).nonzero()
    if len(no_finitos):
        primero = int(no_finitos[0])
        raise ValueError(f"El valor n.º {primero + 1} de {nombre} es {float(copia[primero])}.")
    return copia


def numero(valor: Any, nombre: str) -> float:
    """Un número finito."""
    try:
        if math.isfinite(valor):
            return float(valor)
    except (TypeError, ValueError, RuntimeError):
        pass
    raise ValueError(f"{nombre} debe ser un número finito; es {reprlib.repr(valor)}.")


def positivo(valor: Any, nombre: str) -> float:
    """Un número mayor que cero."""
    if numero(valor, nombre) <= 0:
        raise ValueError(f"{nombre} debe ser mayor que cero; es {valor}.")
    return float(valor)


def entero(valor: Any, nombre: str, minimo: int = 1) -> int:
    """Un entero, aunque esté escrito como 2e4."""
    if not numero(valor, nombre).is_integer() or valor < minimo:
        raise ValueError(f"{nombre} debe ser un entero mayor o igual que {minimo}; es {valor}.")
    return int(valor)


def fraccion(valor: Any, nombre: str) -> float:
    """Un número entre 0 y 1, sin incluirlos."""
    if not 0 < numero(valor, nombre) < 1:
        pista = f" Para el {valor:g} %, escribir {valor / 100:g}." if 1 <= valor < 100 else ""
        raise ValueError(f"{nombre} debe estar entre 0 y 1; es {valor}.{pista}")
    return float(valor)

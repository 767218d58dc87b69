"""Escribe argumentos y resultados de modo que quepan en una pista."""

import inspect
import reprlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from torch import Tensor

POR_FILA = "Para operar dentro de cada fila, torch usa dim=-1, y NumPy, axis=-1."
CIFRAS, MAS_CIFRAS, MUCHAS_CIFRAS, TODAS_LAS_CIFRAS = 4, 6, 8, 17
# Cuántos números se escriben, como mucho.
DE_UN_VECTOR, DE_UNA_MATRIZ = 10, 15


def escribir(valor: Any, cifras: int = CIFRAS) -> str:
    """Un número, un vector corto o una matriz pequeña, enteros; de lo demás, el comienzo."""
    if isinstance(valor, Tensor | np.ndarray):
        if valor.ndim > 1 and np.prod(valor.shape) > DE_UNA_MATRIZ:
            return f"una matriz de forma {tuple(valor.shape)}"
        valor = valor.tolist()
    if isinstance(valor, list | tuple):
        partes = [escribir(parte, cifras) for parte in valor[:DE_UN_VECTOR]]
        if len(valor) > DE_UN_VECTOR:
            partes.append(f"y {len(valor) - DE_UN_VECTOR} más")
        return f"[{', '.join(partes)}]"
    if isinstance(valor, float):
        return f"{valor:z.{cifras}g}"
    if callable(valor):
        return getattr(valor, "descripcion", "una función")
    return reprlib.repr(valor)


def escribir_forma(valor: Tensor | tuple) -> str:
    """Como «un solo número», «4 valores» o «una matriz de forma (3, 4)»."""
    if isinstance(valor, tuple):
        return f"una tupla de largo {len(valor)}"
    if valor.numel() == 1:
        return "un solo número"
    if valor.squeeze().ndim == 1:
        return f"{valor.numel()} valores"
    return f"una matriz de forma {tuple(valor.shape)}"


def contrastar(uno: Tensor, otro: Tensor) -> tuple[str, str]:
    """Dos resultados que no coinciden, escritos de modo que se vea en qué."""
    donde = ""
    caben = DE_UN_VECTOR if uno.ndim == 1 else DE_UNA_MATRIZ
    if uno.shape == otro.shape and uno.numel() > caben:  # Se muestra solo la peor diferencia.
        diferencias = (uno - otro).abs().nan_to_num(np.inf).masked_fill(uno == otro, 0)
        lugar = np.unravel_index(int(diferencias.argmax()), uno.shape)
        donde = f" en la posición {list(map(int, lugar))}"
        uno, otro = uno[lugar], otro[lugar]
    for cifras in CIFRAS, MUCHAS_CIFRAS, TODAS_LAS_CIFRAS:
        if escribir(uno, cifras) != escribir(otro, cifras):
            break
    return escribir(uno, cifras) + donde, escribir(otro, cifras)


def parametros(funcion: Callable, cantidad: int) -> list[str]:
    """Los nombres de los primeros parámetros de una función."""
    try:
        nombres = list(inspect.signature(funcion).parameters)
    except ValueError:  # Las funciones escritas en C no siempre los declaran.
        nombres = []
    sin_nombre = [f"argumento {i + 1}" for i in range(len(nombres), cantidad)]
    return nombres[:cantidad] + sin_nombre


def escribir_caso(nombres: Sequence[str], argumentos: Sequence) -> str:
    """Como «g = 9.8, alturas = [1, 2]»."""
    pares = zip(nombres, argumentos)
    return ", ".join(f"{nombre} = {escribir(valor, MAS_CIFRAS)}" for nombre, valor in pares)

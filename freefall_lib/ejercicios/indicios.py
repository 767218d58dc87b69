"""Las pistas que sirven para cualquier ejercicio. Cada una se comprueba en todos los casos."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

import torch
from torch import Tensor

from .respuesta import Pista, copias, numeros
from .textos import MAS_CIFRAS, POR_FILA, escribir, escribir_forma

REPETICIONES = 10  # Las que se hacen para notar si un resultado depende del azar.
CASI_CERO = 1e-12
# Qué se le hizo al resultado correcto.
RELACIONES: dict[str, Callable] = {
    "Da lo esperado con el signo cambiado.": torch.neg,
    "Da el inverso de lo esperado.": torch.reciprocal,
    "Da el cuadrado de lo esperado: falta una raíz, o sobra un cuadrado.": torch.square,
    "Da la mitad del cuadrado de lo esperado, como con ** 1 / 2.": lambda x: x**2 / 2,
    "Da la raíz de lo esperado: falta un cuadrado, o sobra una raíz.": torch.sqrt,
    "Da el inverso de la raíz de lo esperado.": torch.rsqrt,
    "Da el logaritmo de lo esperado.": torch.log,
    "Da 1 menos lo esperado: es el caso contrario.": lambda x: 1 - x,
    "Da lo esperado, pero sin los decimales.": torch.trunc,
    "Da el promedio de los valores esperados, y se piden por separado.": torch.mean,
    "Da solo el primero de los valores esperados.": lambda x: torch.atleast_1d(x)[0],
    "Da los valores esperados en el orden inverso.": lambda x: x.flip(0),
}
# Qué se le hizo al resultado correcto con un argumento x.
FACTORES: dict[str, Callable] = {
    "multiplicado por {}": lambda resultado, x: resultado * x,
    "multiplicado por el largo de {}": lambda resultado, x: resultado * len(x),
    "dividido por {}": lambda resultado, x: resultado / x,
    "dividido por el largo de {}": lambda resultado, x: resultado / len(x),
}
# Qué se usó en lugar de un argumento x.
CAMBIOS: dict[str, Callable] = {
    "0": lambda x: 0 * x,
    "1": lambda x: x**0,
    "−{}": lambda x: -x,
    "1/{}": lambda x: 1 / x,
    "la raíz de {}": lambda x: x**0.5,
    "el cuadrado de {}": lambda x: x**2,
}


class Comparacion:
    """Lo que dan la respuesta `f` y la función `correcta` en los mismos casos."""

    def __init__(
        self, f: Callable, correcta: Callable, casos: Sequence[tuple], tolerancia: float
    ) -> None:
        self.f = f
        self.correcta = correcta
        self.casos = casos
        self.tolerancia = tolerancia
        self.obtenidos = self.evaluar(f)
        try:
            self.esperados = self.evaluar(correcta)
        except Pista:
            raise ValueError("La función correcta debe devolver números.") from None

    def evaluar(self, funcion: Callable) -> list[Tensor]:
        """El resultado de una función en cada caso."""
        return [numeros(funcion(*copias(caso))).squeeze() for caso in self.casos]

    def iguales(self, uno: Tensor, otro: Tensor) -> bool:
        """La tolerancia es relativa; cerca del cero, relativa a un décimo del mayor valor."""
        if uno.shape != otro.shape:
            return False
        finitos = otro[otro.isfinite()]
        mayor = finitos.abs().max().item() if len(finitos) else 0
        piso = self.tolerancia * mayor / 10 if mayor else CASI_CERO
        return uno.allclose(otro, rtol=self.tolerancia, atol=piso, equal_nan=True)

    def da(self, resultados: Sequence[Tensor]) -> bool:
        """Si la respuesta dio esos resultados."""
        return all(map(self.iguales, self.obtenidos, resultados))

    def da_lo_mismo_que(self, funcion: Callable) -> bool:
        """Si la respuesta coincide con esa función en todos los casos."""
        return self.da(self.evaluar(funcion))


def indicios(comparacion: Comparacion, fallido: int, nombres: Sequence[str]) -> Iterator[str]:
    """Lo que se puede afirmar de una respuesta que falla en ese caso. Primero, lo más útil."""
    esperados = comparacion.esperados
    esperado = esperados[fallido]
    obtenido = comparacion.obtenidos[fallido]

    if not all(comparacion.da_lo_mismo_que(comparacion.f) for _ in range(REPETICIONES)):
        yield "El resultado cambia entre dos llamadas iguales, y esta cuenta no lleva azar."
    if not obtenido.isfinite().all():
        yield "Un nan o un inf sale de un desborde o de cuentas como 0/0, ln 0 y √−1."
    if len(esperados) > 1 and comparacion.da([obtenido] * len(esperados)):
        yield f"Da {escribir(obtenido)} en todos los casos que se probaron."
    for pista, relacion in RELACIONES.items():
        if comparacion.da([relacion(cada) for cada in esperados]):
            yield pista
    if obtenido.shape != esperado.shape:
        yield _otra_forma(comparacion.casos[fallido], esperado, obtenido)

    factor = (obtenido * esperado).sum() / (esperado**2).sum()
    no_es_casualidad = sum(cada.numel() for cada in esperados) > 2
    if no_es_casualidad and comparacion.da([factor * cada for cada in esperados]):
        yield f"Da siempre lo esperado multiplicado por {escribir(factor, MAS_CIFRAS)}."

    for pista, confundida in _confusiones(comparacion.correcta, nombres):
        with suppress(Exception, Pista):  # No toda cuenta admite cada confusión.
            if comparacion.da_lo_mismo_que(confundida):
                yield pista
    for i, nombre in enumerate(nombres):
        with suppress(Exception, Pista):
            if _ignora(comparacion, i):
                yield f"El resultado no cambia al cambiar {nombre}, y tendría que cambiar."


def _otra_forma(caso: tuple, esperado: Tensor, obtenido: Tensor) -> str:
    pista = f"Da {escribir_forma(obtenido)}, y debe dar {escribir_forma(esperado)}."
    for argumento in caso:
        if isinstance(argumento, Tensor) and argumento.ndim == 2:
            filas, columnas = argumento.shape
            if esperado.shape == (filas,) and obtenido.shape in ((), (columnas,)):
                return f"{pista} Va un número por fila. {POR_FILA}"
    return pista


def _ignora(comparacion: Comparacion, i: int) -> bool:
    """Si alterar el argumento i cambia el resultado correcto, y no el de la respuesta."""

    def alterada(funcion: Callable) -> Callable:
        return partial(_con_un_cambio, funcion, i, lambda x: x * (1 + abs(x)))

    correctos = comparacion.evaluar(alterada(comparacion.correcta))
    importa = not all(map(comparacion.iguales, correctos, comparacion.esperados))
    return importa and comparacion.da_lo_mismo_que(alterada(comparacion.f))


def _confusiones(correcta: Callable, nombres: Sequence[str]) -> Iterator[tuple[str, Callable]]:
    """Variantes de la función correcta que usan mal un argumento, cada una con su pista."""
    for i, nombre in enumerate(nombres):
        for como, factor in FACTORES.items():
            pista = f"Da lo esperado {como.format(nombre)}."
            yield pista, partial(_con_un_factor, correcta, i, factor)
    for i, nombre in enumerate(nombres):
        for como, cambio in CAMBIOS.items():
            pista = f"Da lo que correspondería con {como.format(nombre)} en lugar de {nombre}."
            yield pista, partial(_con_un_cambio, correcta, i, cambio)
    for i, j in combinations(range(len(nombres)), 2):
        pista = f"Da lo que correspondería con {nombres[i]} y {nombres[j]} intercambiados."
        yield pista, partial(_con_un_intercambio, correcta, i, j)


def _con_un_factor(funcion: Callable, i: int, factor: Callable, *caso: Any) -> Any:
    return factor(funcion(*caso), caso[i])


def _con_un_cambio(funcion: Callable, i: int, cambio: Callable, *caso: Any) -> Any:
    argumentos = list(caso)
    argumentos[i] = cambio(caso[i])
    return funcion(*argumentos)


def _con_un_intercambio(funcion: Callable, i: int, j: int, *caso: Any) -> Any:
    argumentos = list(caso)
    argumentos[i], argumentos[j] = caso[j], caso[i]
    return funcion(*argumentos)

"""Compara una respuesta con lo que tenía que dar, y dice solo lo que puede comprobar."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from ..motor.entradas import positivo
from .indicios import Comparacion, indicios
from .respuesta import Pista
from .textos import contrastar, escribir_caso, parametros

PRUEBAS: dict[str, Callable] = {}


def prueba(funcion: Callable) -> Callable:
    """Registra una prueba con el nombre de su ejercicio."""
    if funcion.__name__ in PRUEBAS:
        raise ValueError(f"Ya hay un ejercicio llamado {funcion.__name__!r}.")
    PRUEBAS[funcion.__name__] = funcion
    return funcion


def vector(*valores: float | list[float]) -> Tensor:
    """Un tensor de doble precisión, para escribir casos."""
    return torch.tensor(valores, dtype=torch.float64)


def desacuerdo(probado: str, esperado: Any, obtenido: Any, nota: str = "") -> Pista:
    """Qué se probó, qué tenía que pasar y qué pasó. Los dos últimos son textos o tensores."""
    if isinstance(esperado, Tensor):
        esperado, obtenido = contrastar(esperado, obtenido)
    texto = f"Con {probado}:\n    se esperaba  {esperado}\n    y dio        {obtenido}\n{nota}"
    return Pista(texto.strip())


def error_conocido(errores: Mapping[str, Any], reproduce: Callable[[Any], Any]) -> str:
    """La pista del error que reproduce la respuesta. Si son varios o ninguno, no se opina."""
    pistas = [pista for pista, error in errores.items() if reproduce(error)]
    return f"Da lo mismo que un error conocido. {pistas[0]}" if len(pistas) == 1 else ""


def cotejar(
    f: Callable,
    correcta: Callable,
    casos: Sequence[tuple],
    errores: Mapping[str, Callable] | None = None,
    tolerancia: float = 1e-5,
    que: str = "",
    formula: str = "",
    nombres: Sequence[str] = (),
) -> None:
    """Exige que `f` dé lo mismo que `correcta` con los argumentos de cada caso.

    `que` aclara qué se compara, si no es lo devuelto; `formula` recuerda qué se pedía; `nombres`
    son los de los argumentos en el enunciado, si `correcta` usa otros.
    """
    if not casos or not all(isinstance(caso, tuple) for caso in casos):
        raise ValueError("casos debe ser una lista de tuplas de argumentos, como [(1, 2), (3, 5)].")
    errores = errores or {}
    if not all(map(callable, errores.values())):
        raise ValueError("En errores, cada pista va con una función que comete ese error.")
    tolerancia = positivo(tolerancia, "tolerancia")
    nombres = nombres or parametros(correcta, max(map(len, casos)))

    comparacion = Comparacion(f, correcta, casos, tolerancia)
    aciertos = list(map(comparacion.iguales, comparacion.obtenidos, comparacion.esperados))
    if all(aciertos):
        return
    fallido = aciertos.index(False)
    nota = error_conocido(errores, comparacion.da_lo_mismo_que)
    if not nota:
        nota = next(indicios(comparacion, fallido, nombres), "")
        if formula:
            nota += f" Se pide {formula}."
    probado = escribir_caso(nombres, casos[fallido])
    if que:
        probado += f", {que}"
    esperado = comparacion.esperados[fallido]
    raise desacuerdo(probado, esperado, comparacion.obtenidos[fallido], nota.strip())

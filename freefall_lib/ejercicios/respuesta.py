"""Llama a la función del estudiante y convierte cada tropiezo en una pista."""

import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType, FunctionType
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..figuras.congelar import Copiador, congelar
from ..motor.errores import contar_error, es_del_estudiante, linea_culpable
from .consejos import aconsejar
from .textos import escribir, escribir_caso, parametros

SEGUNDOS_POR_LLAMADA = 5  # De procesador, no de reloj: una máquina ocupada no los gasta.
copias = Copiador({}).copiar  # Una función que modifica sus argumentos no altera los casos.


class Pista(BaseException):
    """La respuesta no es correcta. Un `except Exception` del estudiante no la ataja."""


class SinResolver(BaseException):
    """La función sigue como en el enunciado."""


class NoTermina(BaseException):
    """La función sigue en un bucle, pasado el plazo."""


def exigir(condicion: Any, pista: str) -> None:
    """Termina la verificación con esa pista si la condición no se cumple."""
    if not condicion:
        raise Pista(pista)


def numeros(valor: Any) -> Tensor:
    """Un número, una lista, un arreglo o un tensor, como tensor de doble precisión."""
    if valor is ...:
        raise SinResolver
    if isinstance(valor, Tensor) and not valor.is_complex():
        return valor.detach().double()
    if isinstance(valor, list | tuple) and valor:
        partes = [numeros(parte) for parte in valor]
        if len({parte.shape for parte in partes}) == 1:
            return torch.stack(partes)
        return torch.cat([parte.flatten() for parte in partes])
    arreglo = np.asarray(valor)
    if arreglo.dtype.kind not in "biuf":  # Booleanos, enteros con signo o sin él, y decimales.
        raise Pista(f"Se piden números reales, y da {escribir(valor)}.")
    return torch.from_numpy(arreglo.astype(float))


def un_vector(valor: Any) -> Tensor:
    """Como `numeros`, cuando se pide una sola cosa y no importa si es una fila o una columna."""
    if isinstance(valor, tuple | list) and any(numeros(parte).numel() != 1 for parte in valor):
        raise Pista(f"Devuelve {len(valor)} cosas, y se pide un solo vector: {escribir(valor)}.")
    return torch.atleast_1d(numeros(valor).squeeze())


class Respuesta:
    """La función del estudiante. Recibe copias de los argumentos, y no puede tardar sin fin."""

    def __init__(self, funcion: Callable) -> None:
        self.funcion = funcion

    def __call__(self, *argumentos: Any, **con_nombre: Any) -> Any:
        exigir(callable(self.funcion), "Hay que pasar la función: su nombre, sin paréntesis.")
        nombres = [*parametros(self.funcion, len(argumentos)), *con_nombre]
        try:
            with _con_plazo(self.funcion):
                resultado = self.funcion(*copias(argumentos), **copias(con_nombre))
        except NoTermina as error:
            falla = "La función no termina, o tarda demasiado: se la detuvo en un bucle.\n"
            falla += linea_culpable(error, self.funcion)
        except Exception as error:  # Cualquier falla del código del estudiante se informa igual.
            if _quedo_del_enunciado(error):
                raise SinResolver from None
            falla = f"La función falló. {aconsejar(error)}".strip()
            falla += f"\n{contar_error(error, self.funcion)}"
            falla += _variables(error, self.funcion, nombres)
        else:
            if resultado is ...:
                raise SinResolver
            if resultado is not None:
                return resultado
            falla = "La función no devuelve nada: falta el return, o lo que le sigue vale None."
        recibido = escribir_caso(nombres, [*argumentos, *con_nombre.values()])
        raise Pista(f"{falla}\nRecibió {recibido}.")

    def notas(self) -> Iterator[str]:
        """Lo que se agrega a una pista: los tensores que la función toma de otras celdas."""
        if not isinstance(self.funcion, FunctionType):
            return
        globales = congelar(self.funcion).__globals__
        ajenos = [nombre for nombre, valor in globales.items() if isinstance(valor, Tensor)]
        if ajenos:
            yield f"La cuenta usa {' y '.join(ajenos)}, de la notebook y no de sus argumentos."


def _variables(error: Exception, funcion: Callable, argumentos: list[str]) -> str:
    """Cuánto valían las variables del estudiante: el descuido suele estar antes de la falla."""
    variables = {}
    for marco, _ in traceback.walk_tb(error.__traceback__):
        if es_del_estudiante(marco, funcion):
            variables = dict(marco.f_locals)
    nombres = [nombre for nombre in variables if nombre[0].isalpha() and nombre not in argumentos]
    if not nombres:
        return ""
    return f"\nAllí, {escribir_caso(nombres, [variables[nombre] for nombre in nombres])}."


def _quedo_del_enunciado(error: Exception) -> bool:
    """Unos puntos suspensivos en una cuenta, o el `raise NotImplementedError` de la plantilla."""
    if type(error) is NotImplementedError:
        return not error.args
    # Un IndexError nombra a `ellipsis` solo para enumerar los índices que valen.
    return "ellipsis" in str(error).lower() and isinstance(error, TypeError | AttributeError)


@contextmanager
def _con_plazo(funcion: Callable) -> Iterator[None]:
    """Sigue el código del estudiante como un depurador, para poder cortar un bucle sin fin."""
    limite = time.thread_time() + SEGUNDOS_POR_LLAMADA
    anterior = sys.gettrace()

    def al_entrar(marco: FrameType, *_: Any) -> Callable | None:
        ultima = -1

        def en_cada_linea(marco: FrameType, evento: str, _: Any) -> Callable:
            nonlocal ultima
            # Se corta al volver al principio de un bucle, donde ningún try de adentro lo impide.
            retrocede = marco.f_lasti <= ultima and evento != "exception"
            if retrocede and time.thread_time() > limite:
                raise NoTermina
            ultima = marco.f_lasti
            return en_cada_linea

        return en_cada_linea if es_del_estudiante(marco, funcion) else None

    sys.settrace(al_entrar)
    try:
        yield
    finally:
        sys.settrace(anterior)

"""Copia una función junto con los datos que usa, para que otra celda no pueda cambiárselos."""

import copy
import dis
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

import torch


def congelar(funcion: Callable) -> Callable:
    """Una función igual, que ve las variables de la notebook tal como están ahora."""
    original = funcion.func if isinstance(funcion, partial) else funcion
    return Copiador(getattr(original, "__globals__", {})).copiar(funcion)


class Copiador:
    """Sigue los nombres que lee una función, y los que leen las que ella llama."""

    def __init__(self, notebook: dict[str, Any]) -> None:
        self.notebook = notebook
        self.variables: dict[str, Any] = {
            "__name__": notebook.get("__name__"),
            "__builtins__": notebook.get("__builtins__"),
        }
        self.funciones: dict[Callable, Callable] = {}

    def copiar(self, valor: Any) -> Any:
        """Una copia de los datos y de las funciones de la notebook; lo demás se comparte."""
        match valor:
            case type():
                return valor
            case FunctionType() if valor.__globals__ is self.notebook:
                return self.funciones.get(valor) or self._copiar_funcion(valor)
            case MethodType():
                return MethodType(self.copiar(valor.__func__), self.copiar(valor.__self__))
            case partial():
                funcion = self.copiar(valor.func)
                return partial(funcion, *self.copiar(valor.args), **self.copiar(valor.keywords))
            case torch.Tensor():
                return valor.detach().clone().requires_grad_(valor.requires_grad)
            case _ if type(valor) in (list, tuple, set):
                return type(valor)(map(self.copiar, valor))
            case _ if type(valor) is dict:
                return {clave: self.copiar(elemento) for clave, elemento in valor.items()}
            case _ if isinstance(valor, torch.nn.Module) or hasattr(type(valor), "__array__"):
                return copy.deepcopy(valor)
            case _ if is_dataclass(valor) and hasattr(valor, "__dict__"):
                return self._copiar_resultado(valor)
        return valor

    def _copiar_resultado(self, resultado: Any) -> Any:
        """Lo privado se comparte: es lo más grande, y nunca cambia."""
        copia = copy.copy(resultado)
        for nombre, atributo in vars(resultado).items():
            if not nombre.startswith("_"):
                vars(copia)[nombre] = self.copiar(atributo)
        return copia

    def _copiar_funcion(self, funcion: FunctionType) -> Callable:
        externas = funcion.__closure__ or ()  # Las variables de una función que la contiene.
        celdas = tuple(CellType() for _ in externas)
        copia = FunctionType(funcion.__code__, self.variables, closure=celdas)
        self.funciones[funcion] = copia  # Antes de seguir, por si se llama a sí misma.
        copia.__defaults__ = self.copiar(funcion.__defaults__)
        copia.__kwdefaults__ = self.copiar(funcion.__kwdefaults__)
        for celda, externa in zip(celdas, externas):
            if externa != CellType():  # Una variable que todavía no tiene valor queda sin él.
                celda.cell_contents = self.copiar(externa.cell_contents)
        for nombre in _nombres(funcion.__code__):
            if nombre in self.notebook and nombre not in self.variables:
                self.variables[nombre] = self.copiar(self.notebook[nombre])
        return copia


def _nombres(codigo: CodeType) -> Iterator[str]:
    """Las variables globales que lee un código, contando sus lambdas y funciones internas."""
    for instruccion in dis.get_instructions(codigo):
        if instruccion.opname == "LOAD_GLOBAL":
            yield instruccion.argval
    for constante in codigo.co_consts:
        if isinstance(constante, CodeType):
            yield from _nombres(constante)

"""Un problema de inferencia: qué se ignora, qué se observó y cómo se relacionan."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import MappingProxyType
from typing import Any

import torch
from torch import Tensor

from .ejecucion import bloques, calculo, miles
from .entradas import entero, vector
from .prior import PriorConjunto, distribucion

NUMEROS_POR_BLOQUE = 100_000  # Los cálculos grandes van por bloques, para acotar la memoria.
MAXIMO_DE_SIMULADOS = 50_000_000


@dataclass(frozen=True, eq=False)
class Modelo:
    """Un prior por incógnita, los datos, y un simulador, una verosimilitud o ambos.

    Las dos funciones reciben cada incógnita por su nombre, como una columna de forma (m, 1) con
    m valores. `simular` devuelve (m, n): un experimento de n datos por fila.
    `log_verosimilitud` devuelve (m,). En ambas, un NaN significa «imposible».
    """

    priors: Mapping[str, Any]
    observados: Tensor
    simular: Callable[..., Tensor] | None = None
    log_verosimilitud: Callable[..., Tensor] | None = None
    unidades: Mapping[str, str] = field(default_factory=dict)
    revisar: Callable[..., str | None] | None = None  # De las medias posteriores a un aviso.
    prior: PriorConjunto = field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.priors, Mapping) or not self.priors:
            raise ValueError("El modelo necesita alguna incógnita con su prior, como g: (5, 15).")
        if not callable(self.simular) and not callable(self.log_verosimilitud):
            raise ValueError("El modelo necesita la función simular, log_verosimilitud o ambas.")
        priors = {nombre: distribucion(prior, nombre) for nombre, prior in self.priors.items()}
        object.__setattr__(self, "priors", MappingProxyType(priors))
        object.__setattr__(self, "prior", PriorConjunto(priors))
        object.__setattr__(self, "observados", vector(self.observados, "observados"))

    def __repr__(self) -> str:
        return f"Modelo de {len(self.observados)} datos. Incógnitas: {', '.join(self.priors)}."

    def columna(self, nombre: str) -> int:
        """La posición de una incógnita en las matrices de puntos."""
        if nombre not in self.priors:
            raise ValueError(f"{nombre!r} no es una incógnita; lo son: {', '.join(self.priors)}.")
        return list(self.priors).index(nombre)

    @property
    def puntos_por_bloque(self) -> int:
        """Cuántos puntos conviene evaluar o simular de una vez."""
        return max(16, NUMEROS_POR_BLOQUE // self.observados.numel())

    def log_posterior(self, puntos: Tensor, peso: float = 1.0) -> Tensor:
        """ln prior + peso · ln verosimilitud de cada fila de `puntos`; −∞ fuera del prior."""
        if self.log_verosimilitud is None:
            raise ValueError(
                "Este modelo solo sabe simular. La grilla y MCMC necesitan evaluar la "
                "verosimilitud de los datos; ABC no: usar abc_rechazo."
            )
        cantidad = puntos.shape[0]
        if cantidad > self.puntos_por_bloque:
            return self._por_bloques(partial(self.log_posterior, peso=peso), puntos)
        # La verosimilitud nunca recibe un valor que el prior prohíbe, como un desvío negativo.
        admitidos = puntos.clamp(self.prior.bajo, self.prior.alto)
        fuera, log_prior = (admitidos != puntos).any(1), self.prior.log_densidad(admitidos)
        log_v = self._llamar(self.log_verosimilitud, admitidos, (cantidad,), "log_verosimilitud")
        log_p = torch.add(log_prior, log_v, alpha=peso).masked_fill_(fuera, -math.inf)
        return log_p.nan_to_num_(nan=-math.inf, neginf=-math.inf)

    def simular_en(self, puntos: Tensor) -> Tensor:
        """Un experimento simulado por cada fila de `puntos`."""
        if self.simular is None:
            raise ValueError("Este modelo no tiene la función simular, que ABC necesita.")
        forma = len(puntos), len(self.observados)
        return self._llamar(self.simular, puntos.clone(), forma, "simular")

    def simular_del_prior(self, cantidad: int, semilla: int | None = None) -> tuple[Tensor, Tensor]:
        """Sortea puntos del prior y simula un experimento con cada uno; devuelve ambas cosas."""
        if entero(cantidad, "cantidad") * len(self.observados) > MAXIMO_DE_SIMULADOS:
            raise ValueError(
                f"No se pueden guardar más de {miles(MAXIMO_DE_SIMULADOS)} de datos simulados: "
                "abc_rechazo simula por bloques, sin guardarlos."
            )
        with calculo(semilla):
            puntos = self.prior.muestrear(int(cantidad))
            return puntos, self._por_bloques(self.simular_en, puntos, len(self.observados))

    def _por_bloques(self, funcion: Callable, puntos: Tensor, *forma: int) -> Tensor:
        valores, largo = puntos.new_empty(len(puntos), *forma), self.puntos_por_bloque
        for bloque in bloques(0, len(puntos), largo, len(puntos) * len(self.observados)):
            valores[bloque] = funcion(puntos[bloque])
        return valores

    def _llamar(self, funcion: Callable, puntos: Tensor, forma: tuple, nombre: str) -> Tensor:
        """Llama a una función del usuario y comprueba la forma de lo que devuelve."""
        columnas = puntos.split(1, dim=1) if len(self.priors) > 1 else [puntos]
        valor = torch.as_tensor(funcion(**dict(zip(self.priors, columnas))))
        if valor.shape == forma:
            return valor
        if valor.squeeze().shape != tuple(largo for largo in forma if largo != 1):
            raise ValueError(
                f"{nombre} devolvió la forma {(*valor.shape,)} y debía ser {forma}: recibe cada "
                "incógnita como una columna y debe dar un resultado por fila."
            )
        return valor.reshape(forma)


def exigir_modelo(modelo: Any, **funciones: Any) -> None:
    """Rechaza lo que no sea un modelo, y las opciones que debían ser funciones y no lo son."""
    if not isinstance(modelo, Modelo):
        raise ValueError("Hace falta un modelo, como ff.caida_libre(datos, g=(5, 15)).")
    for nombre, funcion in funciones.items():
        if funcion is not None and not callable(funcion):
            raise ValueError(f"{nombre} debe ser una función; es {funcion!r}.")

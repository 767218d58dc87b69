"""Pone en marcha unas cadenas de Metropolis-Hastings y anota todo lo que hacen."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

import torch
from torch import Tensor

from ..nucleo.metropolis import Propuesta, pasos_de_metropolis, por_turnos, salto_gaussiano
from ..nucleo.modelo import ModeloBasico
from ..nucleo.templado import PUNTOS
from .afinacion import afinar
from .busqueda import encontrar
from .campanas import repartir
from .entradas import positivo, vector
from .mensajes import bloques
from .sin_bordes import SinBordes


class Cadenas:
    """Lo que el usuario no indica, el punto de partida o la propuesta, sale de la nube."""

    def __init__(
        self, modelo: ModeloBasico, cantidad: int, ancho: Any, inicial: Any, propuesta: Any
    ) -> None:
        self.sin_bordes = SinBordes(modelo)
        elegida = _propuesta_elegida(modelo, cantidad, ancho, propuesta)
        self.es_automatica = elegida is None
        if inicial is not None:
            self.inicio = _inicio_elegido(modelo, cantidad, inicial)
        if inicial is None or self.es_automatica:
            nube, self.picos = encontrar(self.sin_bordes)
            nube, turnos = (nube, []) if self.picos else afinar(self.sin_bordes.log_posterior, nube)
        if inicial is None:
            self.inicio = self.sin_bordes.a_x(nube[torch.randint(len(nube), (cantidad,))])
        if elegida:
            self._pasos = pasos_de_metropolis(modelo.log_posterior, elegida, self.inicio)
        else:
            self._seguir_sin_bordes(self.inicio, turnos)
        self.estados = self.propuestas = self.inicio.new_empty(0, *self.inicio.shape)
        self.aceptadas = torch.empty(0, cantidad, dtype=torch.bool)

    def avanzar_hasta(self, meta: int) -> None:
        """Sigue anotando pasos hasta tener `meta`."""
        faltan = meta - len(self.estados)
        self.estados, self.propuestas, self.aceptadas = anotado = [
            torch.cat([viejo, viejo.new_empty(faltan, *viejo.shape[1:])])
            for viejo in (self.estados, self.propuestas, self.aceptadas)
        ]
        for bloque in bloques(faltan, 100):
            pasos = islice(self._pasos, bloque.stop - bloque.start)
            estados, propuestas, aceptadas = map(torch.stack, zip(*pasos))
            if self.es_automatica:
                estados, propuestas = self.sin_bordes.a_x(estados), self.sin_bordes.a_x(propuestas)
            for lugar, nuevos in zip(anotado, (estados, propuestas, aceptadas)):
                lugar[-faltan:][bloque] = nuevos

    def reajustar(self) -> None:
        """Ajusta la propuesta a lo que recorrieron las cadenas, que siguen desde donde están."""
        recorrido = self.estados[len(self.estados) // 4 :].flatten(end_dim=1)
        nube = self.sin_bordes.a_u(recorrido[torch.randint(len(recorrido), (2 * PUNTOS,))])
        if self.picos and self.picos.pesos.max() < 0.99:  # Desde cero, EM no separa picos finos.
            turnos = repartir(nube, nube.new_ones(len(nube)), self.picos.reparto(nube)).turnos(0.2)
        else:
            _, turnos = afinar(self.sin_bordes.log_posterior, nube)
        self._seguir_sin_bordes(self.estados[-1], turnos)

    def _seguir_sin_bordes(self, desde: Tensor, turnos: list[Propuesta]) -> None:
        if self.picos:  # Un reajuste podría perder uno: sus campanas no se abandonan nunca.
            turnos = self.picos.turnos(0.4) + turnos
        u = self.sin_bordes.a_u(desde)
        self._pasos = pasos_de_metropolis(self.sin_bordes.log_posterior, por_turnos(*turnos), u)


def _propuesta_elegida(modelo: ModeloBasico, n: int, ancho: Any, funcion: Any) -> Propuesta | None:
    def revisada(actual: Tensor) -> tuple[Tensor, Tensor]:
        match funcion(actual.clone()):
            case (Tensor() as propuesta, factor) if propuesta.shape == actual.shape:
                log_hastings = torch.as_tensor(0.0 if factor is None else factor).flatten()
                return propuesta.detach(), log_hastings.detach()
        raise ValueError(
            "propuesta debe devolver dos cosas: los puntos nuevos, con la forma de los actuales, "
            "y el logaritmo del factor de Hastings, que es 0 si es simétrica."
        )

    if ancho is None:
        return revisada if funcion else None
    if funcion is not None:
        raise ValueError("Indicar ancho o propuesta, no ambos.")
    anchos = _por_cadena(ancho, "ancho", modelo, n)
    positivo(float(anchos.min()), "ancho")
    return salto_gaussiano(anchos)


def _inicio_elegido(modelo: ModeloBasico, cantidad: int, inicial: Any) -> Tensor:
    inicio = _por_cadena(inicial, "inicial", modelo, cantidad)
    # El borde del prior vale como punto de partida: se lo corre apenas hacia adentro.
    inicio = inicio.nextafter(inicio.clamp(modelo.prior.bajo, modelo.prior.alto))
    if not modelo.log_posterior(inicio).isfinite().all():
        raise ValueError(f"inicial = {inicial} está fuera del prior o hace imposibles los datos.")
    return inicio


def _por_cadena(valor: Any, nombre: str, modelo: ModeloBasico, n_cadenas: int) -> Tensor:
    """Lleva `ancho` o `inicial` a una matriz de forma (cadenas, incógnitas)."""
    if not isinstance(valor, Mapping):
        valor = {next(iter(modelo.priors)): valor}
    if set(valor) != set(modelo.priors):
        raise ValueError(f"{nombre} debe ser un diccionario con claves {', '.join(modelo.priors)}.")
    columnas = [vector(valor[incognita], nombre) for incognita in modelo.priors]
    if any(len(columna) not in (1, n_cadenas) for columna in columnas):
        raise ValueError(f"{nombre} debe tener un valor, o uno por cadena (n_cadenas={n_cadenas}).")
    return torch.stack([columna.expand(n_cadenas) for columna in columnas], dim=1)

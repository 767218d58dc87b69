"""Lee y revisa lo que el usuario eligió para sus cadenas: la propuesta y el punto de partida."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ..nucleo.metropolis import Propuesta, salto_gaussiano
from .entradas import positivo, vector
from .validacion import ConContador


def propuesta_elegida(
    modelo: ConContador, n_cadenas: int, ancho: Any, funcion: Callable | None
) -> Propuesta | None:
    """Un salto de ese ancho, o la función del usuario; nada, si no eligió ninguno."""
    if ancho is not None and funcion is not None:
        raise ValueError("Indicar ancho o propuesta, no ambos.")
    if funcion is not None:
        return partial(_proponer_con_cuidado, funcion)
    if ancho is None:
        return None
    anchos = _por_cadena(ancho, "ancho", modelo, n_cadenas)
    positivo(float(anchos.min()), "ancho")
    return salto_gaussiano(anchos)


def inicio_elegido(modelo: ConContador, n_cadenas: int, inicial: Any) -> Tensor | None:
    """Un punto por cadena; nada, si no lo eligió."""
    if inicial is None:
        return None
    inicio = _por_cadena(inicial, "inicial", modelo, n_cadenas)
    # El borde del prior vale como punto de partida: se lo corre apenas hacia adentro.
    adentro = inicio.clamp(modelo.prior.bajo, modelo.prior.alto)
    inicio = inicio.nextafter(adentro)
    if not modelo.log_posterior(inicio).isfinite().all():
        raise ValueError(f"inicial = {inicial} está fuera del prior o hace imposibles los datos.")
    return inicio


def _proponer_con_cuidado(funcion: Callable, actual: Tensor) -> tuple[Tensor, Tensor]:
    with torch.inference_mode(False):  # La función del usuario puede calcular derivadas.
        respuesta = funcion(actual.clone())
    match respuesta:
        case (Tensor() as propuesta, factor) if propuesta.shape == actual.shape:
            log_hastings = torch.as_tensor(0.0 if factor is None else factor).flatten()
            return propuesta.detach().double(), log_hastings.detach()
    raise ValueError(
        "propuesta debe devolver dos cosas: los puntos nuevos, con la forma de los actuales, "
        "y el logaritmo del factor de Hastings, que es 0 si es simétrica."
    )


def _por_cadena(valor: Any, nombre: str, modelo: ConContador, n_cadenas: int) -> Tensor:
    """Lleva `ancho` o `inicial` a una matriz de forma (cadenas, incógnitas)."""
    incognitas = list(modelo.priors)
    if not isinstance(valor, Mapping):
        valor = {incognitas[0]: valor}
    if set(valor) != set(incognitas):
        raise ValueError(f"{nombre} debe ser un diccionario con claves {', '.join(incognitas)}.")
    columnas = [vector(valor[incognita], nombre) for incognita in incognitas]
    if any(len(columna) not in (1, n_cadenas) for columna in columnas):
        raise ValueError(f"{nombre} debe tener un valor, o uno por cadena (n_cadenas={n_cadenas}).")
    return torch.stack([columna.expand(n_cadenas) for columna in columnas], dim=1)

"""Prepara, corre y revisa las cadenas. El algoritmo en sí está en `cadena.py`."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import torch
from torch import Tensor

from . import cadena
from .ejecucion import avisar, bloques, calculo, miles
from .entradas import entero, positivo, vector
from .exploracion import nube_de_la_posterior
from .modelo import Modelo, exigir_modelo
from .propuestas import propuesta_ajustada
from .resultado_mcmc import ResultadoMCMC

ESS_BUSCADO = 12_000
PASOS_AUTOMATICOS = 20_000  # Lo más que corre si no se le dice cuánto.
MAXIMO_DE_VALORES = 30_000_000  # Pasos × cadenas × incógnitas: ocupan medio gigabyte.


def metropolis_hastings(
    modelo: Modelo,
    *,
    n_pasos: int | None = None,
    ancho: Any = None,
    inicial: Any = None,
    burn_in: int | None = None,
    n_cadenas: int = 128,
    propuesta: cadena.Propuesta | None = None,
    semilla: int | None = None,
) -> ResultadoMCMC:
    """Muestrea la posterior. Lo que no se indica se ajusta solo.

    `ancho` e `inicial` son un número o una lista con uno por cadena; con varias incógnitas, un
    diccionario con eso para cada una. `n_pasos` incluye el burn-in, que por omisión es la décima
    parte. Sin `n_pasos`, corre hasta superar las 10 000 muestras efectivas.
    """
    exigir_modelo(modelo, propuesta=propuesta)
    n_cadenas = entero(n_cadenas, "n_cadenas")
    descarte = 0 if burn_in is None else entero(burn_in, "burn_in", 0)
    meta = descarte + 200 if n_pasos is None else entero(n_pasos, "n_pasos", 4)
    if meta - descarte < 4:
        raise ValueError(f"burn_in = {burn_in} no deja ni 4 muestras de n_pasos = {n_pasos}.")
    caben = MAXIMO_DE_VALORES // (n_cadenas * len(modelo.priors))
    if meta > caben:
        raise ValueError(
            f"{miles(meta)} pasos de {miles(n_cadenas)} cadenas no caben en la memoria: pasos × "
            f"cadenas × incógnitas no puede pasar de {miles(MAXIMO_DE_VALORES)}."
        )
    tope = min(descarte + PASOS_AUTOMATICOS, caben) if n_pasos is None else meta

    with calculo(semilla):
        inicio, propuesta = _preparar(modelo, n_cadenas, ancho, inicial, propuesta)
        pasos = cadena.pasos_de_metropolis(modelo.log_posterior, propuesta, inicio)
        vacio = inicio.new_empty(0, *inicio.shape)
        resultado = ResultadoMCMC(modelo, 0, 0, inicio, vacio, vacio, vacio[..., 0].bool())
        while True:
            resultado = _alargar(
                resultado, pasos, meta, meta // 10 if burn_in is None else descarte
            )
            ess, r_hat = resultado.peores()
            if meta == tope or (ess >= ESS_BUSCADO and r_hat < 1.01):
                break
            meta = min(tope, round(meta * min(4, max(1.5, 1.2 * ESS_BUSCADO / (ess + 1)))))
        avisar(resultado.duda())
    return resultado


def _alargar(previo: ResultadoMCMC, pasos: Iterator, meta: int, burn_in: int) -> ResultadoMCMC:
    """Sigue anotando pasos hasta tener `meta`."""
    hechos, cadenas = previo._aceptadas.shape
    viejos = previo._estados, previo._propuestas, previo._aceptadas
    registros = [viejo.new_empty(meta, *viejo.shape[1:]) for viejo in viejos]
    for registro, viejo in zip(registros, viejos):
        registro[:hechos] = viejo
    trabajo = (meta - hechos) * (cadenas * len(previo.modelo.observados) // 5 + 2000)
    with torch.inference_mode():  # Le ahorra a torch la contabilidad de las derivadas.
        for bloque in bloques(hechos, meta, 50, trabajo):
            for registro, nuevos in zip(registros, zip(*islice(pasos, bloque.stop - bloque.start))):
                torch.stack(nuevos, out=registro[bloque])
    return ResultadoMCMC(previo.modelo, meta * cadenas, burn_in, previo._inicio, *registros)


def _preparar(
    modelo: Modelo, n_cadenas: int, ancho: Any, inicial: Any, propuesta: cadena.Propuesta | None
) -> tuple[Tensor, cadena.Propuesta]:
    """Los puntos de partida y la propuesta: los del usuario o, si faltan, unos ajustados."""
    if ancho is not None:
        if propuesta is not None:
            raise ValueError("Indicar ancho o propuesta, no ambos.")
        anchos = _por_cadena(ancho, "ancho", modelo, n_cadenas)
        positivo(float(anchos.min()), "ancho")
        propuesta = cadena.salto_gaussiano(anchos)
    if inicial is not None:
        inicio = _por_cadena(inicial, "inicial", modelo, n_cadenas)
        # El borde del prior vale como punto de partida: se lo corre apenas hacia adentro.
        inicio = inicio.nextafter(inicio.clamp(modelo.prior.bajo, modelo.prior.alto))
        if not modelo.log_posterior(inicio).isfinite().all():
            raise ValueError(
                f"inicial = {inicial} está fuera del prior o hace imposibles los datos."
            )
    if inicial is None or propuesta is None:
        nube = nube_de_la_posterior(modelo)
        propuesta = propuesta or propuesta_ajustada(modelo.log_posterior, nube)
        if inicial is None:
            inicio = nube[torch.randint(len(nube), (n_cadenas,))]
    return inicio, propuesta


def _por_cadena(valor: Any, nombre: str, modelo: Modelo, n_cadenas: int) -> Tensor:
    """Lleva `ancho` o `inicial` a una matriz de forma (cadenas, incógnitas)."""
    if not isinstance(valor, Mapping):
        valor = {next(iter(modelo.priors)): valor}
    if set(valor) != set(modelo.priors):
        raise ValueError(f"{nombre} debe ser un diccionario con claves {', '.join(modelo.priors)}.")
    columnas = [vector(valor[incognita], nombre) for incognita in modelo.priors]
    if any(len(columna) not in (1, n_cadenas) for columna in columnas):
        raise ValueError(f"{nombre} debe tener un valor, o uno por cadena (n_cadenas={n_cadenas}).")
    return torch.stack([columna.expand(n_cadenas) for columna in columnas], dim=1)

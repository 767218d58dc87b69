"""Metropolis-Hastings: primero el algoritmo; después, cómo se preparan y se corren las cadenas."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

import torch
from torch import Tensor

from . import templado
from .avisos import avisar
from .entorno import azar_propio, un_solo_hilo
from .entradas import entero, positivo, vector
from .formato import miles
from .modelo import Modelo, exigir_modelo
from .posterior import LogPosterior
from .progreso import bloques
from .propuestas import Propuesta, del_usuario, salto_gaussiano
from .resultado_mcmc import R_HAT_MAXIMO, ResultadoMCMC
from .sin_bordes import SinBordes


def pasos_de_metropolis(
    log_posterior: Callable[[Tensor], Tensor], proponer: Propuesta, actual: Tensor
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Avanza muchas cadenas a la vez, sin fin: `actual` tiene una fila por cadena."""
    log_actual = log_posterior(actual)
    while True:
        # 1. Proponer un punto nuevo.
        propuesta, log_hastings = proponer(actual)
        # 2. Comparar su posterior con la del punto actual.
        log_propuesta = log_posterior(propuesta)
        log_r = log_propuesta - log_actual + log_hastings
        # 3. Aceptar con probabilidad min(1, r).
        u = torch.rand_like(log_r)
        acepta = u.log() < log_r
        actual = torch.where(acepta[:, None], propuesta, actual)
        log_actual = torch.where(acepta, log_propuesta, log_actual)
        # 4. Anotar dónde está la cadena, se haya movido o no.
        yield actual, propuesta, acepta


ESS_BUSCADO = 11_000
PASOS_AUTOMATICOS = 64, 20_000  # Lo menos y lo más que corre si no se le dice cuánto.
MAXIMO_DE_VALORES = 30_000_000  # Pasos × cadenas × incógnitas: ocupan medio gigabyte.


def metropolis_hastings(
    modelo: Modelo,
    *,
    n_pasos: int | None = None,
    ancho: Any = None,
    inicial: Any = None,
    burn_in: int | None = None,
    n_cadenas: int = 256,
    propuesta: Callable | None = None,
    semilla: int | None = None,
) -> ResultadoMCMC:
    """Muestrea la posterior. Lo que no se indica se ajusta solo.

    `ancho` e `inicial` son un número o una lista con uno por cadena; con varias incógnitas, un
    diccionario con eso para cada una. `n_pasos` incluye el burn-in, que por omisión es la décima
    parte. Sin `n_pasos`, corre hasta superar las 10 000 muestras efectivas con R̂ < 1.01.
    """
    exigir_modelo(modelo, propuesta=propuesta)
    n_cadenas = entero(n_cadenas, "n_cadenas")
    meta, tope = _cuantos_pasos(n_pasos, burn_in, n_cadenas * len(modelo.priors))
    with azar_propio(semilla), un_solo_hilo(), torch.inference_mode():
        posterior = LogPosterior(modelo)
        inicio, tramo = _preparar(posterior, n_cadenas, ancho, inicial, propuesta)
        tramos, hechos = [], 0
        while True:
            tramos += [tramo(b.stop - b.start) for b in bloques(meta - hechos, 100)]
            tramos, hechos = [[torch.cat(partes) for partes in zip(*tramos)]], meta
            descarte = hechos // 10 if burn_in is None else int(burn_in)
            resultado = ResultadoMCMC(modelo, posterior.costo, descarte, inicio, *tramos[0])
            if hechos == tope or (falta := _cuanto_falta(resultado)) < 1:
                break
            meta = min(tope, round(hechos * min(3, 1.25 * falta)))
    avisar(resultado.duda())
    return resultado


def _cuanto_falta(resultado: ResultadoMCMC) -> float:
    """Cuántas veces más largas deben ser las cadenas: el ESS y 1/(R̂ − 1) crecen con los pasos."""
    por_el_ess = ESS_BUSCADO / (resultado.menor_ess + 1)
    return por_el_ess if por_el_ess >= 1 else (resultado.mayor_r_hat - 1) / (R_HAT_MAXIMO - 1)


def _preparar(
    posterior: LogPosterior, n_cadenas: int, ancho: Any, inicial: Any, propuesta: Callable | None
) -> tuple[Tensor, Callable[[int], list[Tensor]]]:
    """Los puntos de partida, y una función que da los próximos n pasos."""
    modelo, sin_bordes = posterior.modelo, SinBordes(posterior)
    if ancho is not None and propuesta is not None:
        raise ValueError("Indicar ancho o propuesta, no ambos.")
    elegida = del_usuario(propuesta) if propuesta else None
    if ancho is not None:
        anchos = _por_cadena(ancho, "ancho", modelo, n_cadenas)
        positivo(float(anchos.min()), "ancho")
        elegida = salto_gaussiano(anchos)
    if inicial is not None:
        inicio = _por_cadena(inicial, "inicial", modelo, n_cadenas)
        # El borde del prior vale como punto de partida: se lo corre apenas hacia adentro.
        inicio = inicio.nextafter(inicio.clamp(modelo.prior.bajo, modelo.prior.alto))
        if not posterior(inicio).isfinite().all():
            raise ValueError(
                f"inicial = {inicial} está fuera del prior o hace imposibles los datos."
            )
    if inicial is None or elegida is None:
        nube, ajustada = templado.nube_y_propuesta(sin_bordes)
        if inicial is None:
            inicio = sin_bordes.a_x(nube[torch.randint(len(nube), (n_cadenas,))])
    if elegida:
        pasos = pasos_de_metropolis(posterior, elegida, inicio)
    else:  # La propuesta ajustada trabaja en la variable sin bordes.
        pasos = pasos_de_metropolis(sin_bordes, ajustada, sin_bordes.a_u(inicio))

    def tramo(n: int) -> list[Tensor]:
        estados, propuestas, aceptadas = map(torch.stack, zip(*islice(pasos, n)))
        if not elegida:
            estados, propuestas = sin_bordes.a_x(estados), sin_bordes.a_x(propuestas)
        return [estados, propuestas, aceptadas]

    return inicio, tramo


def _cuantos_pasos(n_pasos: Any, burn_in: Any, valores_por_paso: int) -> tuple[int, int]:
    """Con cuántos pasos empezar y hasta cuántos llegar."""
    descarte = 0 if burn_in is None else entero(burn_in, "burn_in", 0)
    if n_pasos is None:
        menos, mas = (descarte + pasos for pasos in PASOS_AUTOMATICOS)
    else:
        menos = mas = entero(n_pasos, "n_pasos", 4)
    if menos - descarte < 4:
        raise ValueError(f"burn_in = {burn_in} no deja ni 4 muestras de n_pasos = {n_pasos}.")
    if menos * valores_por_paso > MAXIMO_DE_VALORES:
        raise ValueError(
            f"{miles(menos)} pasos no caben en la memoria: n_pasos × n_cadenas × incógnitas no "
            f"puede pasar de {miles(MAXIMO_DE_VALORES)}."
        )
    return menos, min(mas, MAXIMO_DE_VALORES // valores_por_paso)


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

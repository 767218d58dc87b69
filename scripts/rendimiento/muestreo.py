"""La primera llamada hasta ESS ≥ 10 000: python -m scripts.rendimiento.muestreo [PROBLEMA ...].

Cada llamada corre en un proceso nuevo, con los import ya hechos. Imprime la tabla en Markdown.
"""

import multiprocessing
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import torch

from freefall_lib import caida_libre, metropolis_hastings  # noqa: F401  Se cargan antes de medir.

from . import pares
from .problemas import NUEVOS, PROBLEMAS

TODOS = PROBLEMAS | NUEVOS
TOPE = 30  # Segundos.
COMPILAR = 5  # NumPyro nunca tardó menos: si emcee termina antes, no hace falta correrlo.
CONJUNTOS, SEMILLAS = 3, 7  # De cada problema: conjuntos de datos, y corridas con cada uno.


class Corrida(NamedTuple):
    """Los segundos, el menor ESS, hasta 40 000 muestras (una incógnita por fila) y los avisos."""

    segundos: float
    ess: float
    muestras: np.ndarray
    avisos: int = 0

    @staticmethod
    def de(segundos: float, muestras: np.ndarray, avisos: int = 0) -> "Corrida":
        """Mide el ESS, y se queda con una parte de las muestras, elegida al azar."""
        planas = np.random.default_rng(0).permutation(muestras.reshape(len(muestras), -1), axis=1)
        return Corrida(segundos, pares.menor_ess(muestras), planas[:, :40_000], avisos)

    def coincide_con(self, otra: "Corrida") -> bool:
        """En cinco cuantiles de cada incógnita, a cinco errores de Monte Carlo."""
        p = np.array([0.05, 0.25, 0.5, 0.75, 0.95])[:, None]
        debajo = (self.muestras < np.quantile(otra.muestras, p[:, 0], axis=1)[..., None]).mean(-1)
        error = np.sqrt(p * (1 - p) * (1 / self.ess + 1 / otra.ess + 2 / 40_000))
        return bool((abs(debajo - p) < 5 * error).all())


def con_el_curso(nombre: str, numero: int, semilla: int) -> Corrida:
    """Incluye armar el modelo, el templado y los diagnósticos."""
    torch.set_default_dtype(torch.float64)
    problema = TODOS[nombre](numero)
    with warnings.catch_warnings(record=True, action="always") as avisos:
        comienzo = time.process_time()
        try:
            resultado = metropolis_hastings(problema.modelo(), semilla=semilla)
        except ValueError:  # Se negó: cuenta como una falla que no termina nunca.
            return Corrida(np.inf, 1, np.empty(0), avisos=1)
        segundos = time.process_time() - comienzo
    return Corrida.de(segundos, np.array([*resultado.arreglos().values()]), len(avisos or ()))


def con_emcee(nombre: str, numero: int, inicio: np.ndarray) -> Corrida:
    return Corrida.de(*pares.con_emcee(pares.log_posterior(TODOS[nombre](numero)), inicio))


def con_numpyro(nombre: str, numero: int, inicio: np.ndarray, pasos: int) -> Corrida:
    return Corrida.de(*pares.con_numpyro(TODOS[nombre](numero), inicio, pasos))


def por_cuadratura(nombre: str, numero: int) -> Corrida:
    """Sorteos exactos de una grilla de NumPy, para una o dos incógnitas."""
    problema, azar = TODOS[nombre](numero), np.random.default_rng(0)
    ejes = [np.linspace(bajo, alto, 2001) for bajo, alto in problema.priors.values()]
    puntos = np.stack(np.meshgrid(*ejes), -1).reshape(-1, len(ejes))
    log_p = pares.log_posterior(problema)(puntos)
    p = np.exp(log_p - log_p.max())
    elegidos = azar.choice(puntos, 40_000, p=p / p.sum())
    dentro = azar.uniform(-0.5, 0.5, elegidos.shape) * [eje[1] - eje[0] for eje in ejes]
    return Corrida(0, 40_000, (elegidos + dentro).T)


def en_un_proceso_nuevo(funcion: Callable, *argumentos: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as proceso:
        return proceso.submit(funcion, *argumentos).result()


def medir(nombre: str, numero: int) -> tuple[list[float], float, float, int]:
    """Los segundos del curso en cada semilla, los de emcee y NumPyro, y cuántas veces falló."""
    semillas = range(numero * SEMILLAS, (numero + 1) * SEMILLAS)
    curso = [en_un_proceso_nuevo(con_el_curso, nombre, numero, s) for s in semillas]
    inicio = max(curso, key=lambda corrida: corrida.ess).muestras[:, :256].T
    emcee = en_un_proceso_nuevo(con_emcee, nombre, numero, inicio)
    t_emcee = emcee.segundos * pares.ESS / emcee.ess
    nuts = emcee._replace(segundos=np.nan)
    if t_emcee > COMPILAR:
        nuts = en_un_proceso_nuevo(con_numpyro, nombre, numero, inicio, pares.ESS)
    if nuts.ess < pares.ESS and nuts.segundos < min(t_emcee, TOPE):  # Todavía podría ganar.
        pasos = round(pares.ESS * min(5, pares.ESS / nuts.ess))
        nuts = en_un_proceso_nuevo(con_numpyro, nombre, numero, inicio, pasos)
        nuts = nuts._replace(segundos=nuts.segundos * max(1, pares.ESS / nuts.ess))
    referencia = max(emcee, nuts, key=lambda corrida: corrida.ess)
    if inicio.shape[1] <= 2:
        referencia = por_cuadratura(nombre, numero)
    fallas = sum(c.avisos > 0 or not c.coincide_con(referencia) for c in curso)
    t_nuts = nuts.segundos if nuts.coincide_con(referencia) else np.inf
    # Si ArviZ le mide al curso menos ESS que el pedido, se le cobra lo que faltaba.
    return [c.segundos * max(1, pares.ESS / c.ess) for c in curso], t_emcee, t_nuts, fallas


def con_dos_cifras(segundos: float) -> str:
    return f"{float(f'{segundos:.2g}'):g}"


def principal(pedidos: list[str]) -> None:
    print("| Posterior | Incógnitas | Curso | Peor | emcee | NumPyro | Ventaja | Menor | Fallas |")
    todas = []
    for nombre in [n for n in TODOS if any(pedido in n for pedido in pedidos or [""])]:
        curso, emcee, nuts, fallas = zip(*(medir(nombre, numero) for numero in range(CONJUNTOS)))
        # Un par que no termina cuenta como si tardara el tope: así no infla la ventaja.
        ventajas = np.fmin(emcee, nuts).clip(max=TOPE) / np.median(curso, axis=1)
        tiempos = np.median(curso), np.max(curso), np.median(emcee), np.median(nuts)
        celdas = [
            nombre,
            len(TODOS[nombre](0).priors),
            *({"inf": "no acierta", "nan": "—"}.get(t, t) for t in map(con_dos_cifras, tiempos)),
            *(f"{v:.1f}x" for v in (statistics.geometric_mean(ventajas), ventajas.min())),
            sum(fallas),
        ]
        print(f"| {' | '.join(map(str, celdas))} |", flush=True)
        if np.median(np.fmin(emcee, nuts)) < 4 * TOPE:  # Si no, ningún par lo resuelve.
            todas += list(ventajas)
    print(f"Media geométrica: {statistics.geometric_mean(todas):.1f}x; menor: {min(todas):.1f}x.")


if __name__ == "__main__":
    principal(sys.argv[1:])

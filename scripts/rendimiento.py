"""Cronometra el curso junto a sus pares: python -m scripts.rendimiento [SECCIÓN ...].

Un muestreador solo cuenta si su media y su desvío coinciden con los de una cuadratura.
"""

import argparse
import contextlib
import gc
import io
import multiprocessing
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import arviz
import numpy as np
import torch
from scipy import stats

import freefall_lib as ff
from freefall_lib.aula.lienzo import Lienzo

from . import pares
from .notebooks import NOTEBOOKS
from .pares import Problema
from .recorrido import como_en_la_notebook, recorrer


def cronometrar(funcion: Callable, veces: int = 1) -> tuple[float, Any]:
    """La mediana del tiempo, en segundos, y el último resultado."""
    tiempos = []
    for _ in range(veces):
        comienzo = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            resultado = funcion()
        tiempos.append(time.perf_counter() - comienzo)
    return statistics.median(tiempos), resultado


def ess_si_es_correcto(muestras: Any, media: float, desvio: float) -> float:
    """El ESS según ArviZ, tras exigir la respuesta correcta a cinco errores de Monte Carlo."""
    muestras = np.asarray(muestras, dtype=float)
    ess = float(arviz.ess(muestras))
    if max(abs(muestras.mean() - media), abs(muestras.std() - desvio)) > 5 * desvio / ess**0.5:
        raise RuntimeError(f"Da {muestras.mean()} ± {muestras.std()}, no {media} ± {desvio}.")
    return ess


def con_el_curso(
    p: Problema, _: int = 0, metodo: str = "metropolis_hastings", **opciones: Any
) -> Callable:
    """Incluye armar el modelo, el ajuste y los diagnósticos."""
    armar, inferir, parametros = ff.caida_libre, getattr(ff, metodo), {"sigma_t": 0.02} | p.priors
    return lambda: np.atleast_2d(
        inferir(armar(p.datos, **parametros), **opciones).muestras("g").numpy()
    )


def una_primera_llamada(preparar: Callable, p: Problema, muestras: int) -> tuple[float, float]:
    """Corre en un proceso nuevo."""
    tiempo, g = cronometrar(preparar(p, muestras))
    return tiempo, ess_si_es_correcto(g, p.media[0], p.forma[0, 0])


def primera() -> None:
    """La primera llamada hasta ESS ≥ 10 000, con la compilación y sin los import."""
    candidatos: dict[str, Callable] = {
        "curso": con_el_curso,
        "emcee, DEMove": pares.con_emcee,
        "emcee, por omisión": partial(pares.con_emcee, diferencial=False),
        "PyMC con nutpie": pares.con_pymc,
        "NumPyro": pares.con_numpyro,
        "BlackJAX, saltos": pares.con_blackjax,
        "BlackJAX, independiente": partial(pares.con_blackjax, independiente=True),
    }
    contexto = multiprocessing.get_context("spawn")
    for p in map(Problema, ["ejemplo", "fotopuertas"]):
        for nombre, preparar in candidatos.items():
            muestras, tiempos = 20_000, list[float]()
            while len(tiempos) < 3:
                with ProcessPoolExecutor(1, contexto) as proceso:
                    tiempo, ess = proceso.submit(
                        una_primera_llamada, preparar, p, muestras
                    ).result()
                if ess >= 10_000:
                    tiempos.append(tiempo)
                else:  # Los intentos que no llegan no se le cobran.
                    muestras = round(muestras * 10_500 / ess)
            print(
                f"{p.nombre}, {nombre}: {1000 * statistics.median(tiempos):.0f} ms (ESS {ess:.0f})"
            )


def en_caliente(candidatos: dict[str, Callable], media: float, desvio: float, veces: int) -> None:
    """Los alterna, para que un cambio de ritmo de la máquina los afecte por igual."""
    ess = {n: ess_si_es_correcto(cronometrar(f)[1], media, desvio) for n, f in candidatos.items()}
    rondas = [[cronometrar(f)[0] for f in candidatos.values()] for _ in range(veces)]
    for nombre, tiempo in zip(candidatos, np.median(rondas, axis=0)):
        print(f"{nombre}: {1000 * tiempo:.1f} ms, {ess[nombre] / tiempo:.3g} ESS/s")


def sostenido() -> None:
    """1024 cadenas de 2000 pasos, ya compiladas."""
    p = Problema("ejemplo")
    blackjax = partial(pares.con_blackjax, p, 1024 * 2000, 1024)
    curso = partial(con_el_curso, p, n_cadenas=1024, n_pasos=2000, burn_in=0)
    candidatos = {
        "curso": curso(),
        "curso, saltos": curso(ancho=0.8),
        "BlackJAX, saltos": blackjax(),
        "BlackJAX, independiente": blackjax(independiente=True),
    }
    en_caliente(candidatos, p.media[0], p.forma[0, 0], veces=7)


def cadena() -> None:
    """Una cadena de 20 000 pasos."""
    p = Problema("ejemplo")
    curso = con_el_curso(p, n_pasos=20_000, ancho=0.15, inicial=10, burn_in=3000, n_cadenas=1)
    en_caliente(
        {"curso": curso, "un for": pares.con_un_for(p, 20_000)}, p.media[0], p.forma[0, 0], 7
    )


def abc() -> None:
    """500 000 propuestas con ε = 0.02."""
    p, g = Problema("ejemplo"), np.linspace(5, 15, 1001)
    pesos = stats.ncx2.cdf(1, 5, (((p.prediccion(g[:, None])[0] - p.t) / 0.02) ** 2).sum(1))
    candidatos = {
        "curso": con_el_curso(p, metodo="abc_rechazo", epsilon=0.02),
        "un lote": pares.con_un_lote(p, 500_000),
        "sbi": pares.con_un_lote(p, 500_000, usar_sbi=True),
    }
    desvio = float(np.cov(g, aweights=pesos, ddof=0)) ** 0.5
    en_caliente(candidatos, np.average(g, weights=pesos), desvio, veces=31)


def deslizadores() -> None:
    """Cada notebook y cada control, contra rehacer la figura sin repetir la inferencia."""
    for ruta in NOTEBOOKS:
        with como_en_la_notebook():
            tiempo, exploradores = cronometrar(partial(recorrer, ruta, {}))
            medidas = [_deslizar(e, c) for e in exploradores for c in e.controles.values()]
        print(f"{ruta.stem}: {tiempo:.1f} s", *medidas, sep="\n  ")


def _deslizar(explorador: Any, control: Any) -> str:
    def rehacer() -> None:
        lienzo = Lienzo(len(explorador.lienzo.ejes))
        with contextlib.suppress(ValueError):
            explorador.dibujar(
                *lienzo.ejes, **{n: c.value for n, c in explorador.controles.items()}
            )
        lienzo.figura.legend(loc="outside lower center", ncols=4)
        lienzo.figura.savefig(io.BytesIO(), format="png")

    inicial, cantidad = control.index, len(control.options)
    indices = [*range(inicial + 1, cantidad), *range(inicial + 1)] * 2
    pares_de_tiempos = [
        (cronometrar(partial(setattr, control, "index", i))[0], cronometrar(rehacer)[0])
        for i in indices
    ]
    mover, de_cero = 1000 * np.median(pares_de_tiempos, axis=0)
    peor = 1000 * max(pares_de_tiempos)[0]
    tiempos = f"{mover:.0f} ms (peor: {peor:.0f}) contra {de_cero:.0f}"
    return f"{control.description}: {tiempos}: {de_cero / mover:.1f}x"


def llamadas() -> None:
    """Las llamadas públicas, en ms, con datos simulados de distinto tamaño."""
    filas: dict[str, list[str]] = {}
    gc.freeze()  # Que el recolector no recorra lo que importaron los pares.
    for n in 5, 119, 5000, 50_000:
        for nombre, llamada in _llamadas_con(n).items():
            if n < 50_000 or "3 incógnitas" not in nombre:
                filas.setdefault(nombre, []).append(f"{1000 * cronometrar(llamada)[0]:.0f}")
    print("mediciones | 5 | 119 | 5000 | 50 000")
    print("\n".join(" | ".join([nombre, *tiempos]) for nombre, tiempos in filas.items()))


def _llamadas_con(n: int) -> dict[str, Callable]:
    azar = np.random.default_rng(n)
    h = azar.uniform(0.1, 2, n)
    datos = ff.Experimento(
        h, ff.tiempo_de_caida(h, 9.6, t0=0.004).numpy() + azar.normal(0, 0.007, n)
    )
    archivo = "h,t\n" + "\n".join(f"{a:.3f},{t:.4f}" for a, t in zip(h, datos.tiempos))
    armar = partial(ff.caida_libre, datos, g=(5, 15), sigma_t=0.007)
    uno, tres = armar(), ff.caida_libre(datos, g=(5, 15), t0=(-0.1, 0.1))
    return {
        "leer_datos": partial(ff.leer_datos, archivo.encode()),
        "caida_libre": armar,
        "posterior_en_grilla": partial(ff.posterior_en_grilla, uno),
        "posterior_en_grilla, 3 incógnitas": partial(ff.posterior_en_grilla, tres),
        "metropolis_hastings": partial(ff.metropolis_hastings, uno),
        "metropolis_hastings, 3 incógnitas": partial(ff.metropolis_hastings, tres),
        "abc_rechazo, 50 000 propuestas": partial(ff.abc_rechazo, uno, n_propuestas=50_000),
        "informe (hasta 3 incógnitas)": partial(ff.informe, datos),
    }


SECCIONES = {f.__name__: f for f in (primera, sostenido, cadena, abc, deslizadores, llamadas)}

if __name__ == "__main__":
    lector = argparse.ArgumentParser(description=__doc__)
    lector.add_argument("secciones", nargs="*", default=SECCIONES, help=", ".join(SECCIONES))
    lector.add_argument("--ocupado", action="store_true", help="con otro proceso usando un núcleo")
    pedido = lector.parse_args()
    with contextlib.ExitStack() as al_salir:
        if pedido.ocupado:
            al_salir.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        for seccion in pedido.secciones:
            print(f"\n{SECCIONES[seccion].__doc__} (hilos de torch: {torch.get_num_threads()})")
            SECCIONES[seccion]()

"""Laboratorios simulados, con g = 9.81 m/s², para poner a prueba el informe."""

from collections.abc import Callable

import numpy as np

import freefall_lib as ff

G = 9.81
VIDEO, CRONOMETRO = np.linspace(0.2, 2, 5), np.linspace(0.5, 2.5, 5)


def laboratorio(
    alturas: object = VIDEO,
    veces: int = 3,
    ruido: float = 0.004,
    t0: float = 0,
    cinta: float = 0,
    paso: float = 0.001,
    **fisica: float,
) -> Callable:
    """Da una función de la semilla. `cinta` es el error de cada altura; `paso`, el del reloj."""

    def simular(semilla: int) -> ff.Experimento:
        azar, anotadas = np.random.default_rng(semilla), np.asarray(alturas, dtype=float)
        # Cada grupo elige alturas algo distintas, o el reloj redondearía siempre igual.
        anotadas = (anotadas * azar.uniform(0.95, 1.05, len(anotadas))).round(3)
        reales = azar.normal(anotadas, cinta).repeat(veces)
        tiempos = azar.normal(ff.tiempo_de_caida(reales, G, t0, **fisica), ruido)
        lecturas = np.maximum(paso * (tiempos / paso).round(), paso)
        return ff.Experimento(anotadas.repeat(veces), lecturas.round(3 if paso >= 0.001 else 5))

    return simular


def con_dos_erratas(semilla: int) -> ff.Experimento:
    """Dos tiempos de un video, corridos entre 50 y 150 ms."""
    datos, azar = laboratorio()(semilla), np.random.default_rng([semilla, 1])
    tiempos = datos.tiempos.numpy().copy()
    tiempos[azar.choice(15, 2, replace=False)] += azar.choice([-1, 1], 2) * azar.uniform(
        0.05, 0.15, 2
    )
    return ff.Experimento(datos.alturas, tiempos.round(3))


def con_una_altura_mal(semilla: int) -> ff.Experimento:
    """Una altura de un video, anotada con un 25 % de más."""
    datos = laboratorio()(semilla)
    alturas = datos.alturas.numpy().reshape(5, 3).copy()
    alturas[semilla % 5] *= 1.25
    return ff.Experimento(alturas.ravel().round(3), datos.tiempos)


# De cada uno: cómo simularlo, y lo que su autor le declararía al informe.
LABORATORIOS: dict[str, tuple[Callable, dict]] = {
    "Video": (laboratorio(), {}),
    "Video, retardo de +10 ms": (laboratorio(t0=0.01), {}),
    "Video, retardo de −20 ms": (laboratorio(t0=-0.02), {}),
    "Cronómetro, retardo de 100 ms": (laboratorio(CRONOMETRO, ruido=0.05, t0=0.1, paso=0.01), {}),
    "Cinta errada en 1 cm": (laboratorio(np.linspace(0.5, 2, 4), 5, cinta=0.01), {}),
    "Cinta errada en 2 mm, fotopuertas": (laboratorio(ruido=2e-4, cinta=0.002, paso=1e-5), {}),
    "Reloj en pasos de 10 ms": (laboratorio(ruido=0.001, paso=0.01), {}),
    "30 cuadros por segundo": (laboratorio(ruido=0, paso=1 / 30), {}),
    "Una altura, retardo de 60 ms": (laboratorio([1.5], 10, 0.05, 0.06, paso=0.01), {}),
    "Tres alturas a 30 cuadros": (laboratorio([1, 1.5, 2], 5, 0, paso=1 / 30), {}),
    "Doce alturas sin repetir": (laboratorio(np.linspace(0.2, 2, 12), 1), {}),
    "Ping-pong, k declarado": (laboratorio(k=0.13), {"k": (0.1, 0.16)}),
    "Fotopuertas, h0 declarado": (
        laboratorio(VIDEO / 2, ruido=5e-4, paso=1e-5, h0=0.007),
        {"h0": (0, 0.03)},
    ),
    "Video con dos erratas": (con_dos_erratas, {}),
    "Video con una altura mal": (con_una_altura_mal, {}),
}

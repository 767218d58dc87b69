"""Laboratorios simulados, con g = 9.81 m/s², para poner a prueba el informe."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

import freefall_lib as ff

G = 9.81
VIDEO = np.linspace(0.2, 2, 5)
CRONOMETRO = np.linspace(0.5, 2.5, 5)


@dataclass(frozen=True)
class Laboratorio:
    """Un montaje. Llamarlo con una semilla da sus mediciones."""

    alturas: Any = field(default_factory=VIDEO.copy)
    veces: int = 3
    ruido: float = 0.004
    paso: float = 0.001  # El del reloj.
    cinta: float = 0  # El desvío del error de cada altura.
    escala: float = 1  # Altura anotada sobre altura real.
    marcha: float = 1  # Tiempo leído sobre tiempo real.
    erratas: int = 0  # Cuántos tiempos se corren entre 50 y 150 ms.
    altura_mal: bool = False  # Si una se anota con un 25 % de más.
    g: float = G
    t0: float = 0
    dh: float = 0
    h0: float = 0
    k: float = 0
    declarados: dict = field(default_factory=dict)  # Lo que su autor le diría al informe.

    def __call__(self, semilla: int) -> ff.Experimento:
        return self.medir(semilla)[0]

    def medir(self, semilla: int) -> tuple[ff.Experimento, set[int]]:
        """Las mediciones, y las posiciones de las que están mal anotadas."""
        azar = np.random.default_rng(semilla)
        # Cada grupo elige alturas algo distintas, o el reloj redondearía siempre igual.
        anotadas = (self.alturas * azar.uniform(0.95, 1.05, len(self.alturas))).round(3)
        reales = azar.normal(anotadas / self.escala + self.dh, self.cinta).repeat(self.veces)
        ideales = ff.tiempo_de_caida(reales, self.g, self.t0, self.h0, self.k)
        pasos = (azar.normal(self.marcha * ideales, self.ruido) / self.paso).round()
        tiempos = self.paso * np.maximum(pasos, 1)
        alturas = anotadas.repeat(self.veces)

        malas = azar.choice(len(tiempos), self.erratas, replace=False)
        tiempos[malas] += azar.choice([-1, 1], len(malas)) * azar.uniform(0.05, 0.15, len(malas))
        if self.altura_mal:
            malas = np.flatnonzero(alturas == azar.choice(anotadas))
            alturas[malas] *= 1.25
        decimales = 3 if self.paso >= 0.001 else 5
        return ff.Experimento(alturas.round(3), tiempos.round(decimales)), set(malas.tolist())


LABORATORIOS = {
    "Video": Laboratorio(),
    "Video, retardo de −20 ms": Laboratorio(t0=-0.02),
    "Video, alturas con 2 cm de más": Laboratorio(dh=-0.02),
    "De 0.2 a 1 m, con 2 cm de más": Laboratorio(np.linspace(0.2, 1, 5), 3, 5e-4, 1e-5, dh=-0.02),
    "Cronómetro, retardo de 100 ms": Laboratorio(CRONOMETRO, 3, 0.05, 0.01, t0=0.1),
    "Cronómetro, retardo de 250 ms": Laboratorio(np.linspace(1, 2, 5), 3, 0.05, 0.01, t0=0.25),
    "Una altura, retardo de 60 ms": Laboratorio([1.5], 10, 0.05, 0.01, t0=0.06),
    "Cinta errada en 1 cm": Laboratorio(np.linspace(0.5, 2, 4), 5, cinta=0.01),
    "Cinta errada en 2 mm": Laboratorio(ruido=2e-4, paso=1e-5, cinta=0.002),
    "Reloj en pasos de 10 ms": Laboratorio(ruido=0.001, paso=0.01),
    "30 cuadros por segundo": Laboratorio(ruido=0, paso=1 / 30),
    "Tres alturas a 30 cuadros": Laboratorio([1, 1.5, 2], 5, 0, 1 / 30),
    "29.97 cuadros por segundo": Laboratorio(paso=1 / 29.97),
    "59.94 cuadros por segundo": Laboratorio(ruido=0.002, paso=1 / 59.94),
    "Doce alturas sin repetir": Laboratorio(np.linspace(0.2, 2, 12), 1),
    "Video con dos erratas": Laboratorio(erratas=2),
    "Video con una altura mal": Laboratorio(altura_mal=True),
    "Plano inclinado 10°": Laboratorio(g=G * np.sin(np.radians(10))),
    "Ping-pong, k declarado": Laboratorio(k=0.13, declarados={"k": (0.1, 0.16)}),
    "Fotopuertas, h0 declarado": Laboratorio(
        VIDEO / 2, 3, 5e-4, 1e-5, h0=0.007, declarados={"h0": (0, 0.03), "dh": 0}
    ),
    "Fotopuertas, h0 sin declarar": Laboratorio(VIDEO / 2, 3, 5e-4, 1e-5, h0=0.01),
}

# Cada causa que el informe puede nombrar, con sus palabras, y un defecto que la provoca.
CAUSAS: dict[str, dict] = {
    "ya baja": {"h0": 0.1},
    "el aire": {"k": 0.4},
    "se detiene antes": {"t0": -0.1},
    "se detiene tarde": {"t0": 0.3},
    "reloj lento": {"marcha": 0.8},
    "cámara lenta": {"marcha": 2},
    "agranda las alturas": {"escala": 1.3},
    "achica las alturas": {"escala": 0.7},
    "plano inclinado": {"g": G * np.sin(np.radians(10))},
    "de más en todas": {"dh": -0.08},
    "de menos en todas": {"dh": 0.08},
    "k declarado de más": {"declarados": {"k": 0.4}},
    "h0 declarado de más": {"declarados": {"h0": 0.1}},
}

"""Las posteriores con que se mide el muestreador. Salvo las fotopuertas, los datos son simulados.

Cada verosimilitud se escribe una vez y recibe la biblioteca con que debe operar, `xp`: torch para
el curso, NumPy para emcee y JAX para NumPyro. `d` son los datos, y `x`, las columnas de incógnitas.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

import freefall_lib as ff

Azar = np.random.Generator


@dataclass
class Problema:
    """Cada prior es un par (uniforme) o el nombre de una distribución con sus parámetros."""

    priors: dict[str, tuple]
    log_v: Callable
    datos: dict[str, Any]  # El primero es el observado.
    de_caida: dict[str, float] | None = None  # Los conocidos, si es `caida_libre`.

    def verosimilitud(self, xp: Any) -> Callable:
        """La función de las columnas, para esa biblioteca."""
        d = SimpleNamespace(**{nombre: xp.asarray(v) for nombre, v in self.datos.items()})
        return lambda *x: self.log_v(xp, d, *x)

    def modelo(self) -> Any:
        """El modelo, como lo armaría un estudiante."""
        priors = {
            nombre: getattr(torch.distributions, p[0])(*p[1:]) if isinstance(p[0], str) else p
            for nombre, p in self.priors.items()
        }
        if self.de_caida is not None:
            datos = ff.Experimento(self.datos["h"], self.datos["t"])
            return ff.caida_libre(datos, **priors, **self.de_caida)
        log_v, observados = self.verosimilitud(torch), next(iter(self.datos.values()))
        return ff.Modelo(priors, observados, log_verosimilitud=lambda **x: log_v(*x.values()))


def normal(xp: Any, residuos: Any, sigma: Any) -> Any:
    """La log-verosimilitud de un ruido normal, salvo una constante."""
    return (-0.5 * (residuos / sigma) ** 2 - xp.log(sigma)).sum(-1)


def caida(h: Any, t: Any, **priors: tuple) -> Problema:
    """Los priors van en el orden de `caida_libre`; sin `sigma_t`, el ruido es de 0.02 s."""

    def log_v(xp: Any, d: Any, g: Any, s: Any = 0.02, t0: Any = 0, h0: Any = 0, k: Any = 0) -> Any:
        def tramo(y: Any) -> Any:
            if "k" not in priors:
                return (2 * y) ** 0.5
            return (k * y + xp.log1p(xp.sqrt(-xp.expm1(-2 * k * y)))) / k**0.5

        residuos = d.t - t0 - (tramo(d.h + h0) - tramo(h0)) / g**0.5
        return (-(residuos**2).sum(-1)[..., None] / (2 * s**2) - len(t) * xp.log(s))[..., 0]

    return Problema(
        priors, log_v, {"t": t, "h": h}, {} if "sigma_t" in priors else {"sigma_t": 0.02}
    )


def caida_ideal(azar: Azar) -> Problema:
    h = np.linspace(0.5, 2.5, 5)
    return caida(h, azar.normal((2 * h / 9.81) ** 0.5, 0.02), g=(5, 15))


def con_retardo(azar: Azar, h: Any) -> Problema:
    t = azar.normal(0.03 + (2 * h / 9.81) ** 0.5, 0.01)
    return caida(h, t, g=(1, 30), sigma_t=(1e-5, 0.5), t0=(-0.3, 0.3))


def fotopuertas(numero: int) -> Problema:
    datos = ff.datos_de_fotopuertas([None, 1, 2][numero % 3])
    priors = {"g": (5, 15), "sigma_t": (1e-4, 0.05), "t0": (-0.1, 0.1), "h0": (0, 0.03)}
    return caida(datos.alturas.numpy(), datos.tiempos.numpy(), **priors, k=(0, 1))


def dos_picos(azar: Azar) -> Problema:
    """Se mide a² y a + b: el signo de a queda sin decidir."""

    def log_v(xp: Any, d: Any, a: Any, b: Any) -> Any:
        return (-0.5 * ((d.y[0] - a**2) / 0.5) ** 2 - 0.5 * ((d.y[1] - a - b) / 0.3) ** 2).sum(-1)

    return Problema({"a": (-10, 10), "b": (-10, 10)}, log_v, {"y": azar.normal([6, 1], 1)})


def banana(azar: Azar) -> Problema:
    def log_v(xp: Any, d: Any, a: Any, b: Any) -> Any:
        return (-0.5 * (d.y[0] - a) ** 2 - 0.5 * ((d.y[1] + a**2 - b) / 0.3) ** 2).sum(-1)

    return Problema({"a": (-10, 10), "b": (-10, 50)}, log_v, {"y": azar.normal([0, 0], 0.5)})


def decaimiento(azar: Azar) -> Problema:
    def log_v(xp: Any, d: Any, inicial: Any, vida: Any, fondo: Any) -> Any:
        tasa = inicial * xp.exp(-d.t / vida) + fondo
        return (d.cuentas * xp.log(tasa) - tasa).sum(-1)

    t = np.arange(30.0)
    datos = {"cuentas": azar.poisson(80 * np.exp(-t / 6) + 5) * 1.0, "t": t}
    return Problema({"inicial": (0, 500), "vida": (0.1, 50), "fondo": (0, 50)}, log_v, datos)


def trayectoria(azar: Azar) -> Problema:
    """Una parábola con ruido de Student y un punto mal marcado."""

    def log_v(xp: Any, d: Any, g: Any, y0: Any, v0: Any, sigma: Any) -> Any:
        z = (d.y - y0 - v0 * d.t + g * d.t**2 / 2) / sigma
        return (-2.5 * xp.log1p(z**2 / 4) - xp.log(sigma)).sum(-1)

    t = np.arange(40) / 15
    y = azar.normal(40 - 9.81 * t**2 / 2, 0.05) + 2 * (t == 2)
    priors = {"g": (5, 15), "y0": (30, 50), "v0": ("Normal", 0, 2), "sigma": ("HalfNormal", 0.5)}
    return Problema(priors, log_v, {"y": y, "t": t})


def ocho_escuelas(azar: Azar) -> Problema:
    """El modelo jerárquico clásico, no centrado."""

    def log_v(xp: Any, d: Any, media: Any, tau: Any, *z: Any) -> Any:
        return normal(xp, d.y - media - tau * xp.concatenate(z, -1), d.error)

    error = azar.uniform(9, 18, 8)
    priors = {"media": ("Normal", 0, 5), "tau": ("HalfCauchy", 5)}
    priors |= {f"z{i}": ("Normal", 0, 1) for i in range(8)}
    return Problema(priors, log_v, {"y": azar.normal(8, np.hypot(error, 4)), "error": error})


def regresion(azar: Azar) -> Problema:
    """Doce variables correlacionadas entre sí."""

    def log_v(xp: Any, d: Any, sigma: Any, *b: Any) -> Any:
        return normal(xp, d.y - xp.concatenate(b, -1) @ d.x, sigma)

    x = azar.normal(size=(12, 80)) + 2 * azar.normal(size=80)
    priors = {"sigma": (0.01, 10)} | {f"b{i}": (-10, 10) for i in range(12)}
    return Problema(priors, log_v, {"y": azar.normal(azar.normal(size=12) @ x, 0.7), "x": x})


def clase(azar: Azar) -> Problema:
    """Doce grupos, cada uno con su retardo; jerárquico y centrado."""

    def log_v(xp: Any, d: Any, g: Any, sigma: Any, media: Any, tau: Any, *t0: Any) -> Any:
        retardos = xp.concatenate(t0, -1)
        residuos = d.t - retardos @ d.grupos - (2 * d.h / g) ** 0.5
        return normal(xp, residuos, sigma) + normal(xp, retardos - media, tau)

    h, grupos = np.tile(np.linspace(0.3, 2, 6), 12), np.eye(12).repeat(6, axis=1)
    t = azar.normal((2 * h / 9.81) ** 0.5 + azar.normal(0.02, 0.03, 12) @ grupos, 0.015)
    priors = {"g": (5, 15), "sigma": (0.001, 0.2), "media": (-0.2, 0.2), "tau": (0.001, 0.2)}
    priors |= {f"t{i}": (-0.3, 0.3) for i in range(12)}
    return Problema(priors, log_v, {"t": t, "h": h, "grupos": grupos})


def clase_ancha(azar: Azar) -> Problema:
    """Diez grupos de nueve caídas, con priors uniformes mucho más anchos que los retardos."""
    h, grupos = np.tile(np.repeat([0.4, 0.9, 1.8], 3), 10), np.eye(10).repeat(9, axis=1)
    t = azar.normal((2 * h / 9.81) ** 0.5 + azar.normal(0.03, 0.05, 10) @ grupos, 0.015)
    priors = {"g": (5, 15), "sigma": (0.001, 0.2), "media": (-0.5, 0.5), "tau": (0.001, 0.2)}
    priors |= {f"t{i}": (-0.5, 0.5) for i in range(10)}
    return Problema(priors, clase(azar).log_v, {"t": t, "h": h, "grupos": grupos})


def embudo(azar: Azar) -> Problema:
    """La misma clase, a mano: con tanto ruido, los datos no descartan retardos casi iguales."""
    problema = clase(azar)
    problema.datos["t"] += azar.normal(0, 0.08, 72)
    problema.priors |= dict.fromkeys(["sigma", "tau"], ("LogNormal", np.log(0.02), 1))
    return problema


def saturacion(azar: Azar) -> Problema:
    """La cinética de Michaelis-Menten, medida lejos de la saturación."""

    def log_v(xp: Any, d: Any, maxima: Any, mitad: Any, sigma: Any) -> Any:
        return normal(xp, d.y - maxima * d.x / (mitad + d.x), sigma)

    x = np.linspace(0.2, 4, 12)
    priors = {"maxima": ("LogNormal", 2, 1), "mitad": ("LogNormal", 1, 1), "sigma": (0.01, 5)}
    return Problema(priors, log_v, {"y": azar.normal(10 * x / (3 + x), 0.4), "x": x})


def oscilador(azar: Azar) -> Problema:
    def log_v(xp: Any, d: Any, amplitud: Any, omega: Any, fase: Any, gamma: Any, s: Any) -> Any:
        return normal(xp, d.y - amplitud * xp.exp(-gamma * d.t) * xp.cos(omega * d.t + fase), s)

    t = np.linspace(0, 8, 60)
    y = azar.normal(2 * np.exp(-0.3 * t) * np.cos(4 * t + 0.5), 0.15)
    priors = {"amplitud": (0, 5), "omega": (1, 10), "fase": (-3.2, 3.2), "gamma": (0, 2)}
    return Problema(priors | {"s": (0.01, 2)}, log_v, {"y": y, "t": t})


def dos_poblaciones(azar: Azar) -> Problema:
    def log_v(xp: Any, d: Any, p: Any, a: Any, separacion: Any, s1: Any, s2: Any) -> Any:
        una = xp.log(p / s1) - 0.5 * ((d.y - a) / s1) ** 2
        otra = xp.log((1 - p) / s2) - 0.5 * ((d.y - a - separacion) / s2) ** 2
        return xp.logaddexp(una, otra).sum(-1)

    y = np.concatenate([azar.normal(0, 1, 90), azar.normal(4, 0.7, 60)])
    priors = {"p": (0, 1), "a": (-5, 5), "separacion": (0, 10), "s1": (0.1, 5), "s2": (0.1, 5)}
    return Problema(priors, log_v, {"y": y})


def logistica(azar: Azar) -> Problema:
    def log_v(xp: Any, d: Any, *b: Any) -> Any:
        logit = xp.concatenate(b, -1) @ d.x
        return (d.y * logit - xp.log1p(xp.exp(logit))).sum(-1)

    x = azar.normal(size=(8, 150))
    y = (azar.logistic(size=150) < azar.normal(size=8) @ x) * 1.0
    return Problema({f"b{i}": ("Normal", 0, 3) for i in range(8)}, log_v, {"y": y, "x": x})


def calibracion(azar: Azar) -> Problema:
    """Una parábola, con barras de error conocidas."""

    def log_v(xp: Any, d: Any, a: Any, b: Any, c: Any) -> Any:
        return normal(xp, d.y - a - b * d.x - c * d.x**2, d.error)

    x = np.linspace(0, 5, 10)
    error = azar.uniform(0.1, 0.3, 10)
    datos = {"y": azar.normal(1 + 2 * x - 0.1 * x**2, error), "x": x, "error": error}
    return Problema(dict.fromkeys("abc", ("Normal", 0, 10)), log_v, datos)


def vida_media(azar: Azar) -> Problema:
    def log_v(xp: Any, d: Any, vida: Any) -> Any:
        return (-d.t / vida - xp.log(vida)).sum(-1)

    return Problema({"vida": (0.1, 20)}, log_v, {"t": azar.exponential(2.2, 25)})


def ley_de_potencia(azar: Azar) -> Problema:
    def log_v(xp: Any, d: Any, factor: Any, exponente: Any, sigma: Any) -> Any:
        return normal(xp, xp.log(d.y / factor) - exponente * xp.log(d.x), sigma)

    x = np.linspace(1, 10, 14)
    priors = {"factor": (0, 20), "exponente": (-4, 4), "sigma": (0.001, 1)}
    return Problema(priors, log_v, {"y": 3 * x**1.5 * azar.lognormal(0, 0.08, 14), "x": x})


def absorcion(azar: Azar) -> Problema:
    def log_v(xp: Any, d: Any, inicial: Any, mu: Any) -> Any:
        tasa = inicial * xp.exp(-mu * d.espesor)
        return (d.cuentas * xp.log(tasa) - tasa).sum(-1)

    espesor = np.arange(9.0)
    datos = {"cuentas": azar.poisson(400 * np.exp(-0.4 * espesor)) * 1.0, "espesor": espesor}
    return Problema({"inicial": (0, 2000), "mu": (0, 3)}, log_v, datos)


def numerado(armar: Callable, *argumentos: Any) -> Callable[[int], Problema]:
    """Cada número da un conjunto de datos distinto."""
    return lambda numero: armar(np.random.default_rng(numero), *argumentos)


PROBLEMAS: dict[str, Callable[[int], Problema]] = {
    "La caída ideal": numerado(caida_ideal),
    "Dos picos": numerado(dos_picos),
    "Una banana": numerado(banana),
    "90 caídas con retardo": numerado(con_retardo, np.linspace(0.2, 2, 90)),
    "Seis caídas con retardo": numerado(con_retardo, np.linspace(0.5, 2, 6)),
    "Decaimiento con fondo": numerado(decaimiento),
    "Trayectoria, ruido de Student": numerado(trayectoria),
    "Fotopuertas con t₀, h₀ y k": fotopuertas,
    "Ocho escuelas": numerado(ocho_escuelas),
    "Regresión correlacionada": numerado(regresion),
    "Doce grupos, jerárquico": numerado(clase),
    "Diez grupos, priors anchos": numerado(clase_ancha),
    "Doce grupos, con embudo": numerado(embudo),
    "Michaelis-Menten": numerado(saturacion),
}
# Estos no se usaron al diseñar el muestreador ni al elegir sus constantes.
NUEVOS: dict[str, Callable[[int], Problema]] = {
    "Oscilador amortiguado": numerado(oscilador),
    "Dos poblaciones": numerado(dos_poblaciones),
    "Regresión logística": numerado(logistica),
    "Calibración": numerado(calibracion),
    "Vida media": numerado(vida_media),
    "Ley de potencia": numerado(ley_de_potencia),
    "Absorción": numerado(absorcion),
}

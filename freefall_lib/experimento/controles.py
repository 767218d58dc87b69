"""Detecta dos tropiezos comunes con datos propios: otras unidades y un valor mal copiado."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.distributions import Uniform

from ..inferencia.ejecucion import calculo
from ..inferencia.modelo import Modelo
from .datos import Experimento
from .fisica import tiempo_de_caida, tramo

# Por cuánto multiplica cada confusión a la g que se deduce de los datos.
CONFUSIONES = {
    "las alturas en cm": 1e2,
    "las alturas en mm": 1e3,
    "los tiempos en ms": 1e-6,
    "los tiempos en cuadros de video": 240**-2,
    "los tiempos en cámara lenta": 8**-2,
    "las alturas en cm y los tiempos en ms": 1e-4,
    "las alturas en mm y los tiempos en ms": 1e-3,
}


@calculo(semilla=0)
def exigir_unidades_del_si(datos: Experimento, modelo: Modelo, conocidos: dict) -> None:
    """Rechaza los datos si implican una g más de diez veces fuera de su prior."""
    p = conocidos | dict(zip(modelo.priors, modelo.prior.muestrear(1000).T))
    x = tramo(datos.alturas.median(), p["h0"].abs(), p["k"].abs())
    implicada = (x / (datos.tiempos.median() - p["t0"])) ** 2
    menor, mayor = p["g"].min(), p["g"].max()
    if isinstance(prior := modelo.priors.get("g"), Uniform):
        menor, mayor = prior.low, prior.high
    if ((implicada < menor / 10) | (implicada > mayor * 10)).all():
        exceso = float(implicada.median() / p["g"].median().abs())
        causa = min(CONFUSIONES, key=lambda c: abs(math.log(exceso / CONFUSIONES[c])))
        raise ValueError(
            f"Los datos implican g ≈ {implicada.median():.3g} m/s², lejísimos del prior. "
            f"¿Están {causa}? Deben ir en metros y en segundos reales."
        )


def buscar_un_atipico(datos: Experimento, conocidos: dict, **medias: float) -> str | None:
    """Señala la medición que se aparte de lo que predicen las demás más que por azar."""
    p = {nombre: float(valor) for nombre, valor in (conocidos | medias).items()}
    sigma = p.pop("sigma_t")
    ideales = tiempo_de_caida(datos.alturas, **p)
    # Hacia dónde mueve la curva cada incógnita: el ajuste absorbe esa parte de los residuos.
    corridas = [p | {nombre: p[nombre] + 1e-6} for nombre in medias if nombre in p]
    cambios = [tiempo_de_caida(datos.alturas, **corrida) - ideales for corrida in corridas]
    base = torch.linalg.qr(torch.stack(cambios, 1)).Q if cambios else ideales[:, None][:, :0]
    residuos: Tensor = datos.tiempos - ideales
    residuos -= base @ (base.T @ residuos)
    libertad = len(datos) - len(cambios) - 1
    if libertad < 1:
        return None
    # Cuánto bajaría la suma de los residuos al cuadrado si se quitara cada medición.
    mejoras = residuos**2 / (1 - base.square().sum(1)).clamp(min=1e-9)
    i, mejora, suma = int(mejoras.argmax()), float(mejoras.max()), float(residuos.square().sum())
    if "sigma_t" in conocidos:
        z = math.sqrt(mejora) / sigma
    else:  # Una t de Student, llevada a la escala de una gaussiana (aproximación de Wallace).
        z = math.sqrt(libertad * np.log1p(mejora / max(suma - mejora, 1e-12)))
        z *= (8 * libertad + 1) / (8 * libertad + 3)
    if len(datos) * math.erfc(z / math.sqrt(2)) < 0.001:
        return (
            f"La medición n.º {i + 1} ({datos.alturas[i]:g} m, {datos.tiempos[i]:g} s) se aparta "
            "de las demás más de lo que explica el ruido: revisar ese dato, sigma_t y el modelo."
        )
    return None

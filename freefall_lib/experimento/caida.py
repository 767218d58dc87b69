"""El modelo de la caída libre: la física, más un ruido gaussiano en cada tiempo."""

import math
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Distribution

from ..inferencia.entradas import numero, positivo
from ..inferencia.modelo import Modelo
from .controles import buscar_un_atipico, exigir_unidades_del_si
from .datos import Experimento
from .fisica import cronometrar, tramo

UNIDADES = {"g": "m/s²", "sigma_t": "s", "t0": "s", "h0": "m", "k": "1/m"}


def caida_libre(
    datos: Experimento,
    *,
    g: Any,
    sigma_t: Any = (1e-5, 0.5),
    t0: Any = 0.0,
    h0: Any = 0.0,
    k: Any = 0.0,
) -> Modelo:
    """Cada parámetro es un número (conocido), un par (prior uniforme) o una distribución.

    Si no se indica `sigma_t`, se lo infiere. Ver `tiempo_de_caida` para `t0`, `h0` y `k`.
    """
    if not isinstance(datos, Experimento):
        raise ValueError("datos debe ser un ff.Experimento(alturas=..., tiempos=...).")
    priors, conocidos = _separar({"g": g, "sigma_t": sigma_t, "t0": t0, "h0": h0, "k": k})
    # Aquí adentro cada medición es una fila y cada propuesta una columna: torch va más rápido.
    alturas, tiempos = datos.alturas[:, None].clone(), datos.tiempos[:, None].clone()

    # Lo que no depende de ninguna incógnita se calcula una sola vez.
    x_fijo = None if {"h0", "k"} & set(priors) else tramo(alturas, conocidos["h0"], conocidos["k"])
    ruido_fijo = None if "sigma_t" in priors else _gaussiana(conocidos["sigma_t"], len(datos))

    def predecir(incognitas: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        p = conocidos | {nombre: columna.view(-1) for nombre, columna in incognitas.items()}
        x = tramo(alturas, p["h0"], p["k"]) if x_fijo is None else x_fijo
        return cronometrar(x, p["g"], p["t0"]), p["sigma_t"]

    def log_verosimilitud(**incognitas: Tensor) -> Tensor:
        ideales, sigma = predecir(incognitas)
        constante, factor = ruido_fijo or _gaussiana(sigma, len(datos))
        residuos = ideales.sub_(tiempos)
        return torch.addcmul(constante, factor, residuos.mul_(residuos).sum(0))

    def simular(**incognitas: Tensor) -> Tensor:
        ideales, sigma = predecir(incognitas)
        # En precisión simple, que alcanza y sortea varias veces más rápido.
        ruido = torch.randn(len(datos), len(next(iter(incognitas.values()))), dtype=torch.float32)
        return ruido.mul_(sigma.where(sigma > 0, math.nan).float()).add_(ideales.float()).T

    revisar = partial(buscar_un_atipico, datos, conocidos)
    modelo = Modelo(priors, datos.tiempos, simular, log_verosimilitud, UNIDADES, revisar)
    exigir_unidades_del_si(datos, modelo, conocidos)
    return modelo


def _gaussiana(sigma: Tensor, n: int) -> tuple[Tensor, Tensor]:
    """Con n mediciones, ln verosimilitud = constante + factor · Σ residuos²."""
    return -n * torch.log(math.sqrt(2 * math.pi) * sigma), -0.5 / sigma**2


def _separar(parametros: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """Aparta las incógnitas de los valores conocidos y rechaza lo físicamente imposible."""
    priors: dict[str, Any] = {}
    conocidos = {}
    for nombre, valor in parametros.items():
        if isinstance(valor, Distribution):
            priors[nombre] = valor
            continue
        valor = valor.tolist() if hasattr(valor, "tolist") else valor
        if isinstance(valor, tuple | list):
            priors[nombre] = valor
            menor = min((numero(limite, nombre) for limite in valor), default=0.0)
        else:
            menor = (positivo if nombre in ("g", "sigma_t") else numero)(valor, nombre)
            conocidos[nombre] = torch.tensor(menor, dtype=torch.float64)
        if menor < 0 and nombre != "t0":
            raise ValueError(f"{nombre} no admite valores negativos; es {valor}.")
    return priors, conocidos

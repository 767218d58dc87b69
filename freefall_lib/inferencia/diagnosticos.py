"""Cuánto vale una cadena. Todo recibe muestras de forma (cadenas, pasos) o (pasos,).

ESS y R̂ se calculan con cada cadena partida en dos, como en el Manual de Stan y en ArviZ
(`method="mean"` y `method="split"`): así también se nota si una cadena sola deriva.
"""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .ejecucion import calculo


@calculo()
def autocorrelacion(muestras: Any) -> Tensor:
    """La correlación entre muestras separadas por 0, 1, 2… pasos."""
    covarianza = _autocovarianza(_cadenas(muestras))
    return (covarianza / covarianza[0]).nan_to_num(nan=1.0)


@calculo()
def ess(muestras: Any) -> float:
    """El tamaño efectivo de muestra: a cuántas muestras independientes equivalen estas."""
    mitades = _mitades(muestras)
    dentro, total = _varianzas(mitades)
    if dentro == 0:
        return 0.0
    rho = 1 - (dentro - _autocovarianza(mitades)) / total
    rho[0] = 1
    # Se suma de a pares hasta que el ruido domina: cuando un par deja de ser positivo (Geyer).
    pares = rho[: len(rho) // 2 * 2].reshape(-1, 2).sum(1)
    tau = 2 * float(pares.cummin(0).values.clamp(min=0).sum()) - 1
    return mitades.numel() / max(tau, 1 / math.log10(mitades.numel()))


@calculo()
def r_hat(muestras: Any) -> float:
    """R̂: el desvío de todas las muestras dividido por el de cada cadena. Debe dar casi 1."""
    dentro, total = _varianzas(_mitades(muestras))
    return math.sqrt(total / dentro) if dentro > 0 else math.inf


def error_mc(muestras: Any) -> float:
    """El error de Monte Carlo de la media: desvío / √ESS."""
    efectivas = ess(muestras)
    return float(_cadenas(muestras).std()) / math.sqrt(efectivas) if efectivas else math.inf


def _cadenas(muestras: Any) -> Tensor:
    cadenas = torch.atleast_2d(torch.as_tensor(muestras, dtype=torch.float64))
    if cadenas.ndim > 2 or cadenas.shape[1] < 4 or not np.isfinite(float(cadenas.sum())):
        raise ValueError(
            "Las muestras deben ser números finitos de forma (cadenas, pasos), con 4 pasos o "
            f"más; su forma es {(*cadenas.shape,)}."
        )
    return cadenas


def _mitades(muestras: Any) -> Tensor:
    cadenas = _cadenas(muestras)
    mitad = cadenas.shape[1] // 2
    return torch.cat([cadenas[:, :mitad], cadenas[:, -mitad:]]).sub_(cadenas[0, 0])


def _varianzas(cadenas: Tensor) -> tuple[float, float]:
    """La varianza dentro de las cadenas y la total, que suma la que hay entre ellas."""
    medias, pasos = cadenas.mean(1, keepdim=True), cadenas.shape[1]
    propia = float(torch.dist(cadenas, medias)) ** 2 / cadenas.numel()
    return propia * pasos / (pasos - 1), propia + float(medias.var())


def _autocovarianza(cadenas: Tensor) -> Tensor:
    """El promedio sobre las cadenas, con la transformada de Fourier: da todos los retardos."""
    pasos = cadenas.shape[1]
    largo = 2 ** math.ceil(math.log2(2 * pasos))
    potencia = torch.zeros(largo // 2 + 1, dtype=torch.float64)
    for bloque in cadenas.split(max(1, 50_000 // largo)):
        espectro = torch.fft.rfft(bloque - bloque.mean(1, keepdim=True), n=largo)
        potencia += torch.view_as_real(espectro).square().sum(0).sum(1)
    return torch.fft.irfft(potencia, n=largo)[:pasos] / cadenas.numel()

"""Cuánto vale una cadena. Todo recibe muestras de forma (cadenas, pasos) o (pasos,).

ESS y R̂ se calculan con cada cadena partida en dos, como en el Manual de Stan y en ArviZ
(`method="mean"` y `method="split"`): así también se nota si una cadena sola deriva.
"""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .ejecucion import calculo


@calculo()
def autocorrelacion(muestras: Any) -> Tensor:
    """La correlación entre muestras separadas por 0, 1, 2… pasos."""
    covarianza = _autocovarianza(_cadenas(muestras))
    return (covarianza / covarianza[0]).nan_to_num(nan=1.0)


class Diagnostico(NamedTuple):
    """Todo lo que se mide de unas muestras."""

    media: float
    desvio: float
    ess: float
    r_hat: float

    @property
    def error_mc(self) -> float:
        """El error de Monte Carlo de la media."""
        return self.desvio / math.sqrt(self.ess) if self.ess else math.inf


@calculo()
def diagnosticar(muestras: Any) -> Diagnostico:
    """Compara la varianza dentro de cada media cadena con la total, y suma la autocorrelación."""
    cadenas = _cadenas(muestras)
    n = cadenas.shape[1] // 2
    mitades = cadenas[:, :n], cadenas[:, -n:]
    medias = torch.cat([mitad.mean(1) for mitad in mitades])
    covarianza = (_autocovarianza(mitades[0]) + _autocovarianza(mitades[1])) / 2
    dentro, total = covarianza[0] * n / (n - 1), covarianza[0] + medias.var()
    media, desvio = float(medias.mean()), math.sqrt(covarianza[0] + medias.var(correction=0))
    if dentro == 0:  # Ninguna cadena se movió.
        return Diagnostico(media, desvio, 0.0, math.inf)
    rho = 1 - (dentro - covarianza) / total
    rho[0] = 1
    # Se suma de a pares hasta que el ruido domina: cuando un par deja de ser positivo (Geyer).
    pares = rho[: n // 2 * 2].reshape(-1, 2).sum(1)
    tau = 2 * float(pares.cummin(0).values.clamp(min=0).sum()) - 1
    cantidad = n * len(medias)
    efectivas = cantidad / max(tau, 1 / math.log10(cantidad))
    return Diagnostico(media, desvio, efectivas, math.sqrt(total / dentro))


def ess(muestras: Any) -> float:
    """El tamaño efectivo de muestra: a cuántas muestras independientes equivalen estas."""
    return diagnosticar(muestras).ess


def r_hat(muestras: Any) -> float:
    """R̂: el desvío de todas las muestras dividido por el de cada cadena. Debe dar casi 1."""
    return diagnosticar(muestras).r_hat


def error_mc(muestras: Any) -> float:
    """El error de Monte Carlo de la media: desvío / √ESS."""
    return diagnosticar(muestras).error_mc


def _cadenas(muestras: Any) -> Tensor:
    cadenas = torch.atleast_2d(torch.as_tensor(muestras, dtype=torch.float64))
    if cadenas.ndim > 2 or cadenas.shape[1] < 4 or not cadenas.sum().isfinite():
        raise ValueError(
            "Las muestras deben ser números finitos de forma (cadenas, pasos), con 4 pasos o "
            f"más; su forma es {(*cadenas.shape,)}."
        )
    return cadenas


def _autocovarianza(cadenas: Tensor) -> Tensor:
    """El promedio sobre las cadenas, con la transformada de Fourier: da todos los retardos."""
    pasos = cadenas.shape[1]
    largo = 2 ** math.ceil(math.log2(2 * pasos))
    potencia = torch.zeros(largo // 2 + 1, dtype=torch.float64)
    for bloque in cadenas.split(max(1, 50_000 // largo)):
        desvios = bloque - bloque[:, :1]  # Así, una cadena quieta da exactamente cero.
        espectro = torch.fft.rfft(desvios.sub_(desvios.mean(1, keepdim=True)), n=largo)
        potencia += torch.view_as_real(espectro).square_().sum(0).sum(1)
    return torch.fft.irfft(potencia, n=largo)[:pasos] / cadenas.numel()

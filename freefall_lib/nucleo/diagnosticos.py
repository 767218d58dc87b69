"""Cuánto vale una cadena. Todo recibe las muestras de una incógnita: una cadena, o una por fila.

ESS y R̂ se calculan con cada cadena partida en dos, para notar también si una cadena sola deriva.
R̂ es el de `arviz.rhat`. Con cadenas largas, el ESS coincide con el de `arviz.ess(method="mean")`.
"""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

MINIMO_DE_MUESTRAS = 4  # Por cadena: con menos, sus mitades no tienen varianza.
NUMEROS_POR_BLOQUE = 1_000_000


def autocorrelacion(muestras: Any) -> Tensor:
    """ρₖ: la correlación entre muestras separadas por k = 0, 1, 2… pasos."""
    covarianza = autocovarianza(en_filas(muestras))
    return (covarianza / covarianza[0]).nan_to_num(nan=1.0)


def ess(muestras: Any) -> float:
    """El tamaño efectivo de muestra, N/τ: a cuántas muestras independientes equivalen estas."""
    mitades = partir_en_dos(en_filas(muestras))
    dentro, total = varianzas(mitades)
    if dentro == 0:  # Ninguna cadena se movió.
        return 0.0
    # Si las cadenas no coinciden, la varianza total crece y ρ no llega a bajar a cero.
    rho = 1 - (dentro - autocovarianza(mitades)) / total
    rho[0] = 1
    # τ = 1 + 2 Σ ρₖ. De a pares, sin dejar que crezcan, hasta que uno da negativo (Geyer).
    pares = rho[: len(rho) // 2 * 2].reshape(-1, 2).sum(dim=1)
    sin_crecer = pares.cummin(dim=0).values
    tau = 2 * float(sin_crecer.clamp(min=0).sum()) - 1
    n = mitades.numel()
    return n / max(tau, 1 / math.log10(n))  # El ruido podría dar τ ≤ 0: el tope es N log₁₀ N.


def error_mc(muestras: Any) -> float:
    """El error de Monte Carlo de la media: desvío / √ESS."""
    efectivas = ess(muestras)
    return float(en_filas(muestras).std()) / math.sqrt(efectivas) if efectivas else math.inf


def r_hat(muestras: Any) -> float:
    """R̂: el desvío de todas las muestras dividido por el de cada cadena. Debe dar casi 1.

    Es el peor de dos: el de los valores, que compara dónde están las cadenas, y el de sus
    distancias a la mediana, que compara sus anchos (Vehtari y otros, 2021).
    """
    mitades = partir_en_dos(en_filas(muestras))
    distancias = (mitades - np.median(mitades.numpy())).abs()
    dentro, total = varianzas(como_normales(mitades))
    if dentro == 0:  # Ninguna cadena se movió.
        return math.inf
    de_los_valores = math.sqrt(total / dentro)
    dentro, total = varianzas(como_normales(distancias))
    de_las_distancias = math.sqrt(total / dentro) if dentro else 0
    return max(de_los_valores, de_las_distancias)


def en_filas(muestras: Any) -> Tensor:
    """Una lista, un arreglo o un tensor, como una matriz con una fila por cadena."""
    valores = muestras.detach() if isinstance(muestras, Tensor) else np.array(muestras, dtype=float)
    cadenas = torch.atleast_2d(torch.as_tensor(valores, dtype=torch.float64))
    if cadenas.ndim > 2 or cadenas.shape[1] < MINIMO_DE_MUESTRAS or not cadenas.sum().isfinite():
        raise ValueError("Hacen falta números finitos de forma (cadenas, pasos), y 4 pasos o más.")
    return cadenas


def partir_en_dos(cadenas: Tensor) -> Tensor:
    """El doble de cadenas, de la mitad de largo."""
    n = cadenas.shape[1] // 2
    mitades = torch.cat([cadenas[:, :n], cadenas[:, -n:]]).contiguous()
    mitades -= cadenas[0, 0]  # No cambia nada, y una cadena quieta da una varianza de cero exacto.
    return mitades


def varianzas(cadenas: Tensor) -> tuple[float, float]:
    """La varianza dentro de cada cadena, y la total, que le suma la varianza entre ellas."""
    pasos = cadenas.shape[1]
    dentro = float(cadenas.var(dim=1).mean())
    entre = float(cadenas.mean(dim=1).var())
    return dentro, dentro * (pasos - 1) / pasos + entre


def como_normales(valores: Tensor) -> Tensor:
    """Cambia cada valor por el que ocuparía su puesto en una normal: así no pesan los extremos."""
    _, cual, veces = np.unique(valores.numpy(), return_inverse=True, return_counts=True)
    puestos = torch.from_numpy(veces.cumsum() - (veces - 1) / 2)  # Los empatados promedian.
    probabilidades = (puestos - 3 / 8) / (valores.numel() + 1 / 4)  # La fórmula de Blom.
    normales = torch.special.ndtri(probabilidades)
    return normales[torch.from_numpy(cual)]


def autocovarianza(cadenas: Tensor) -> Tensor:
    """El promedio sobre las cadenas. La transformada de Fourier da todos los k de una vez."""
    pasos = cadenas.shape[1]
    largo = 2 ** math.ceil(math.log2(2 * pasos))  # Con ceros al final, para que no dé la vuelta.
    potencia = 0
    for algunas in cadenas.split(1 + NUMEROS_POR_BLOQUE // largo):  # Para acotar la memoria.
        espectro = torch.fft.rfft(algunas - algunas.mean(dim=1, keepdim=True), n=largo)
        potencia = potencia + (espectro.real**2 + espectro.imag**2).sum(dim=0)
    return torch.fft.irfft(potencia, n=largo)[:pasos] / cadenas.numel()

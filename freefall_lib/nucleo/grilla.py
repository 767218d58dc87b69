"""La grilla: partir el prior en celdas, pesar cada una y normalizar.

Las celdas van en filas. Las de una misma fila comparten el valor de una incógnita, así que al
sumarlas queda la posterior de esa incógnita sola.
"""

from collections.abc import Callable

import torch
from torch import Tensor


def celdas_iguales(bajo: Tensor, alto: Tensor, n: int) -> tuple[Tensor, Tensor]:
    """Parte cada incógnita en n. Da los centros, en n filas, y el ln del volumen de una celda."""
    lados = (alto - bajo) / n
    mitades = torch.arange(n).double() + 0.5
    ejes = [desde + lado * mitades for desde, lado in zip(bajo, lados)]
    centros = torch.cartesian_prod(*ejes).reshape(n, -1, len(ejes))
    return centros, lados.log().sum()


def pesar_filas(
    log_posterior: Callable[[Tensor], Tensor], centros: Tensor, log_volumenes: Tensor
) -> Tensor:
    """El logaritmo de la masa de cada fila. `centros` tiene forma (filas, celdas, incógnitas)."""
    filas, celdas, incognitas = centros.shape
    # 1. La masa de una celda es prior × verosimilitud en su centro, por su volumen.
    log_alturas = log_posterior(centros.reshape(-1, incognitas)).reshape(filas, celdas)
    log_masas = log_alturas + log_volumenes
    # 2. Marginalizar: sumar las celdas de cada fila. logsumexp suma sin salir de los logaritmos.
    return log_masas.logsumexp(dim=1)


def normalizar(log_masas: Tensor) -> tuple[Tensor, float]:
    """La probabilidad de cada fila, y el logaritmo de la evidencia."""
    # 3. Dividir por la masa total, que es la evidencia.
    log_evidencia = log_masas.logsumexp(dim=0)
    return torch.exp(log_masas - log_evidencia), float(log_evidencia)

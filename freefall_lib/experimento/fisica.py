"""Cuánto tarda en caer una pelota. Las fórmulas aceptan números o tensores de cualquier forma."""

from typing import Any

import torch
from torch import Tensor


def tiempo_de_caida(alturas: Any, g: Any, t0: Any = 0.0, h0: Any = 0.0, k: Any = 0.0) -> Tensor:
    """El tiempo sin ruido, en segundos: √(2h/g) si los demás efectos valen cero.

    `t0` es un retardo del cronómetro (s); `h0`, lo que la pelota ya cayó cuando el cronómetro
    arranca (m); `k`, el rozamiento con el aire (1/m), que frena con una aceleración k·v².
    """
    alturas, g, t0, h0 = (torch.as_tensor(x, dtype=torch.float64) for x in (alturas, g, t0, h0))
    tiempos = cronometrar(tramo(alturas, h0, k), g, t0)
    if not tiempos.isfinite().all():
        raise ValueError("g debe ser positiva, y las alturas, h0 y k, positivos o cero.")
    return tiempos


def cronometrar(x: Tensor, g: Tensor, t0: Tensor) -> Tensor:
    """t = t0 + x/√g: con o sin rozamiento, g entra en el tiempo de esta única manera."""
    return torch.addcmul(t0, x, g.rsqrt())


def tramo(alturas: Tensor, h0: Tensor, k: Any) -> Tensor:
    """x: lo que se tardaría, con g = 1, en ir desde h0 hasta h0 + altura."""
    return _desde_el_reposo(alturas + h0, k) - _desde_el_reposo(h0, k)


def _desde_el_reposo(h: Tensor, k: Any) -> Tensor:
    k = torch.as_tensor(k, dtype=h.dtype)
    if k.ndim == 0 and k == 0:
        return (2 * h).sqrt_()
    # Es arccosh(exp(kh))/√k, escrito para no perder cifras con k pequeño ni desbordar con k grande.
    k = k + 1e-30
    return (k * h + torch.log1p(torch.sqrt(-torch.expm1(-2 * k * h)))) / k.sqrt()

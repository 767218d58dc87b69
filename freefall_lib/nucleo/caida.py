"""La caída de una pelota: cuánto tarda, más un ruido gaussiano en cada tiempo medido."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

CASI_SIN_AIRE = 1e-30  # Se le suma a k, para que con k = 0 la fórmula del aire no dé 0/0.


@dataclass(frozen=True)
class Caida:
    """Las dos funciones del modelo. Lo que no está en `conocidos` llega como una columna."""

    alturas: Tensor
    tiempos: Tensor
    conocidos: dict[str, float]

    def predecir(self, incognitas: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Los tiempos sin ruido, y el desvío del ruido."""
        parametros: dict[str, Any] = self.conocidos | incognitas
        sigma = torch.as_tensor(parametros.pop("sigma_t"), dtype=torch.float64)
        return tiempo_sin_ruido(self.alturas, **parametros), sigma

    def log_verosimilitud(self, **incognitas: Tensor) -> Tensor:
        """ln p(tiempos | incógnitas), con todas sus constantes."""
        ideales, sigma = self.predecir(incognitas)
        residuos = self.tiempos - ideales
        chi2 = (residuos**2).sum(dim=-1, keepdim=True) / sigma**2
        log_v = -chi2 / 2 - len(self.tiempos) * torch.log(math.sqrt(2 * math.pi) * sigma)
        # Con una g o un desvío negativos la fórmula da NaN: esos valores son imposibles.
        return torch.where(log_v.isnan(), -math.inf, log_v)

    def simular(self, **incognitas: Tensor) -> Tensor:
        """Un experimento por fila. Uno imposible tiene tiempos infinitos."""
        ideales, sigma = self.predecir(incognitas)
        # Una fila por punto, aunque la única incógnita sea el desvío: cada una lleva su ruido.
        ideales, _ = torch.broadcast_tensors(ideales, sigma)
        sigma = torch.where(sigma > 0, sigma, math.nan)
        tiempos = ideales + sigma * torch.randn_like(ideales)
        return tiempos.nan_to_num(nan=math.inf, posinf=math.inf)


def tiempo_sin_ruido(alturas: Tensor, g: Any, t0: Any = 0.0, h0: Any = 0.0, k: Any = 0.0) -> Tensor:
    """El retardo, más lo que se tarda en ir desde h0 hasta h0 + altura."""
    return t0 + (desde_el_reposo(alturas + h0, k) - desde_el_reposo(h0, k)) / g**0.5


def desde_el_reposo(h: Any, k: Any) -> Any:
    """Lo que se tardaría con g = 1: √(2h) en el vacío y arccosh(exp(kh))/√k en el aire."""
    if not isinstance(k, Tensor) and k == 0:  # Si k es una incógnita, sirve la del aire.
        return (2 * h) ** 0.5
    # La misma fórmula, escrita para no perder cifras con k pequeño ni desbordar con k grande.
    k = torch.as_tensor(k, dtype=torch.float64) + CASI_SIN_AIRE
    raiz = torch.sqrt(-torch.expm1(-2 * k * h))
    return (k * h + torch.log1p(raiz)) / k.sqrt()


def tiempo_de_caida(alturas: Any, g: Any, t0: Any = 0.0, h0: Any = 0.0, k: Any = 0.0) -> Tensor:
    """El tiempo sin ruido, en segundos: √(2h/g) si los demás efectos valen cero.

    `t0` es un retardo del cronómetro (s); `h0`, lo que la pelota ya cayó cuando el cronómetro
    arranca (m); `k`, el rozamiento con el aire (1/m), que frena con una aceleración k·v².
    """
    valores = (torch.as_tensor(x, dtype=torch.float64) for x in (alturas, g, t0, h0, k))
    tiempos = tiempo_sin_ruido(*valores)
    if not tiempos.isfinite().all():
        raise ValueError("g debe ser positiva, y las alturas, h0 y k, positivos o cero.")
    return tiempos

"""El modelo del informe, con lo que nunca falta en un laboratorio:

    t = t0 + T(h + dh) + uₕ + ruido.

t0 es el retardo del reloj y dh, un error común a todas las alturas. uₕ es el que comparten las
repeticiones de una (una cinta mal leída); es normal, de desvío sigma_u, y se lo marginaliza a mano.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.distributions import ExpTransform, HalfCauchy, Normal, TransformedDistribution, Uniform

from ..motor.caida_libre import UNIDADES, separar
from ..motor.experimento import Experimento
from ..motor.validacion import Modelo
from ..nucleo.caida import tiempo_sin_ruido
from .alturas import PorAltura

# Los priors, en metros y en segundos.
RANGO_DE_G = 1, 30
DESVIO_DE_T0 = 0.2
DESVIO_DE_DH = 0.015
ESCALA_DE_SIGMA_U = 0.003
MENOR_SIGMA_T = 1e-5
MAYOR_SIGMA_T = 1


def modelo_del_laboratorio(datos: Experimento, **declarados: Any) -> Modelo:
    """`t0`, `dh`, `h0` y `k` se declaran como en `caida_libre`."""
    grupos = PorAltura(datos)
    habituales = {
        "g": _log_uniforme(*RANGO_DE_G),
        "t0": Normal(0, _doble(DESVIO_DE_T0)),
        "dh": Normal(0, _doble(DESVIO_DE_DH)),
        "h0": 0,
        "k": 0,
    }
    priors, conocidos = separar(habituales | declarados)
    # Lecturas idénticas no prueban que el ruido sea mucho menor que el paso del reloj.
    priors["sigma_t"] = _log_uniforme(max(grupos.paso / 10, MENOR_SIGMA_T), MAYOR_SIGMA_T)
    if grupos.libertad:  # Sin repeticiones, uₕ es una parte más del ruido.
        priors["sigma_u"] = HalfCauchy(_doble(ESCALA_DE_SIGMA_U))

    def predecir(sigma_u: Any = 0, **incognitas: Tensor) -> tuple[Tensor, Any]:
        """El tiempo sin ruido de cada altura, y la varianza de uₕ."""
        p: dict[str, Any] = conocidos | incognitas
        ideales = tiempo_sin_ruido(grupos.alturas + p["dh"], p["g"], p["t0"], p["h0"], p["k"])
        # Un prior normal admite una altura, un h0 o un k negativos, con los que no hay caída. Un
        # tiempo infinito los vuelve imposibles.
        ideales = torch.where(ideales.isnan(), torch.inf, ideales)
        return ideales, sigma_u**2 + grupos.redondeo_comun

    def simular(sigma_t: Tensor, **otras: Tensor) -> Tensor:
        ideales, varianza_de_u = predecir(**otras)
        u = varianza_de_u**0.5 * torch.randn_like(ideales)
        sin_ruido = (ideales + u)[:, grupos.cual]
        return sin_ruido + sigma_t * torch.randn_like(sin_ruido)

    constante = (len(datos) * np.log(2 * np.pi) + grupos.veces.double().log().sum()) / 2

    def log_verosimilitud(sigma_t: Tensor, **otras: Tensor) -> Tensor:
        """Compara la media de cada altura con la curva, y cada repetición con su media."""
        ideales, varianza_de_u = predecir(**otras)
        varianzas = varianza_de_u + sigma_t**2 / grupos.veces  # Repetir no achica a uₕ.
        entre = -0.5 * ((grupos.medias - ideales) ** 2 / varianzas + varianzas.log())
        dentro = -grupos.suma_de_cuadrados / (2 * sigma_t**2) - grupos.libertad * sigma_t.log()
        return entre.sum(dim=-1, keepdim=True) + dentro - constante

    unidades = UNIDADES | {"dh": "m", "sigma_u": "s"}
    return Modelo(priors, datos.tiempos, simular, log_verosimilitud, unidades)


def _doble(valor: float) -> Tensor:
    return torch.tensor(valor, dtype=torch.float64)


def _log_uniforme(bajo: float, alto: float) -> TransformedDistribution:
    logaritmo = Uniform(_doble(bajo).log(), _doble(alto).log())
    return TransformedDistribution(logaritmo, ExpTransform())

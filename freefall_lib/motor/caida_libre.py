"""`caida_libre`: arma el modelo de la caída, y revisa sus parámetros y sus unidades."""

from functools import partial
from typing import Any

import numpy as np

from ..nucleo.caida import Caida, tiempo_sin_ruido
from .atipicos import atipicos, linealizar
from .entorno import azar_propio
from .entradas import numero, positivo
from .experimento import Experimento
from .priors import distribucion
from .validacion import Modelo

UNIDADES = {"g": "m/s²", "sigma_t": "s", "t0": "s", "h0": "m", "k": "1/m"}
FALSAS_ALARMAS = 0.001  # Con qué probabilidad se acusa a una medición de un experimento sano.
SORTEOS_DEL_PRIOR = 1000
VECES_FUERA_DEL_MODELO = 10  # Una g tan lejana delata otras unidades.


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
    priors, conocidos = separar({"g": g, "sigma_t": sigma_t, "t0": t0, "h0": h0, "k": k})
    datos = Experimento(datos.alturas, datos.tiempos, datos.lineas)  # Una copia.
    caida = Caida(datos.alturas, datos.tiempos, conocidos)
    revisar = partial(_revisar, datos, conocidos)
    modelo = Modelo(
        priors, datos.tiempos, caida.simular, caida.log_verosimilitud, UNIDADES, revisar
    )
    _exigir_unidades_del_si(datos, modelo, conocidos)
    return modelo


def _revisar(datos: Experimento, conocidos: dict[str, float], **medias: float) -> str | None:
    libres = [nombre for nombre in medias if nombre != "sigma_t"]
    curva = linealizar(datos.alturas, conocidos | medias, libres)
    apartados = atipicos(datos, curva, FALSAS_ALARMAS, sigma_t=conocidos.get("sigma_t", 0))
    if not apartados:
        return None
    return (
        f"La {datos.ubicar(apartados[0])} se aparta de las demás más de lo que explica el ruido: "
        "revisar ese dato, sigma_t y el modelo."
    )


def separar(parametros: dict[str, Any]) -> tuple[dict[str, Any], dict[str, float]]:
    """Aparta las incógnitas de los valores conocidos y rechaza lo físicamente imposible."""
    priors = {}
    conocidos = {}
    for nombre, valor in parametros.items():
        valor = valor.tolist() if hasattr(valor, "tolist") else valor
        if isinstance(valor, int | float | str | None):
            validar = positivo if nombre in ("g", "sigma_t") else numero
            conocidos[nombre] = validar(valor, nombre)
            menor = conocidos[nombre]
        else:
            priors[nombre] = distribucion(valor, nombre)
            menor = valor[0] if isinstance(valor, tuple | list) else 0
        if menor < 0 and nombre not in ("t0", "dh"):
            raise ValueError(f"{nombre} no admite valores negativos; es {valor}.")
    return priors, conocidos


def _exigir_unidades_del_si(datos: Experimento, modelo: Modelo, conocidos: dict) -> None:
    """Rechaza los datos si implican una g muy fuera de lo que admite el modelo."""
    with azar_propio(0):
        sorteos = modelo.prior.muestrear(SORTEOS_DEL_PRIOR)
    sorteos[0], sorteos[1] = modelo.prior.bordes_o(sorteos[0], sorteos[1])  # También cuentan.
    p = conocidos | dict(zip(modelo.priors, sorteos.T))
    altura = datos.alturas.median()
    tiempos = tiempo_sin_ruido(altura, abs(p["g"]), p["t0"], abs(p["h0"]), abs(p["k"]))
    posibles = 2 * altura / tiempos.clamp(min=0) ** 2
    menor = float(posibles.min()) / VECES_FUERA_DEL_MODELO
    mayor = float(posibles.max()) * VECES_FUERA_DEL_MODELO
    exigir_g_plausible(datos, (menor, mayor))


def g_implicada(alturas: Any, tiempos: Any) -> float:
    """La mediana de 2h/t², a la que no afectan unos pocos valores mal copiados."""
    return float(np.median(2 * np.asarray(alturas) / np.asarray(tiempos) ** 2))


def exigir_g_plausible(datos: Experimento, entre: tuple[float, float]) -> None:
    """Rechaza los datos si implican una g que no está `entre` esos valores."""
    g = g_implicada(datos.alturas, datos.tiempos)
    if not entre[0] <= g <= entre[1]:
        raise ValueError(
            f"Leídos en metros y en segundos, como en la {datos.ubicar(0)}, los datos implican "
            f"g ≈ {g:.3g} m/s², muy lejos de lo que admite el modelo. Las alturas en cm y los "
            "tiempos en ms la multiplican por 100 y por 0.000001, y las alturas en mm, por 1000. "
            "También la achican los tiempos en cuadros, la cámara lenta y un plano inclinado."
        )

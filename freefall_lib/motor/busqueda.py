"""Encuentra la posterior, para la grilla y para MCMC. Todo ocurre en la variable sin bordes.

1. Sortea miles de puntos del prior: es el «rastreo».
2. Los lleva hasta la posterior con el templado del núcleo. En cada etapa los mueve con `afinar`.
3. Si la verosimilitud tiene muchos picos, busca los que el templado pudo perder.
4. Ya sobre la posterior, comprueba que la fórmula del usuario no pierda cifras ni dé NaN.
"""

from collections.abc import Iterator

import torch
from torch import Tensor

from ..nucleo.metropolis import LogP
from ..nucleo.templado import PUNTOS, templar
from .afinacion import PARA_EL_TEMPLADO, afinar
from .campanas import Campanas
from .ensayos import exigir_pocos_nan
from .entorno import azar_propio
from .funciones import escribir_punto
from .mensajes import miles
from .picos import pesar_los_picos
from .precision import exigir_cifras_suficientes
from .sin_bordes import SinBordes
from .validacion import ConContador, Modelo, exigir_modelo

# Con pocas incógnitas, un rastreo denso y una nube grande todavía dan con un pico angosto.
POCAS_INCOGNITAS = 2
RASTREO_DENSO = 16 * PUNTOS
RASTREO_COMUN = 4 * PUNTOS
RASTREO_DE_ULTIMO_RECURSO = 512 * PUNTOS  # Si casi todo el prior es imposible.
MINIMO_DE_POSIBLES = 64
PUNTOS_DE_UN_VISTAZO = 256
PUNTOS_PARA_LAS_CIFRAS = 32


def encontrar(modelo: SinBordes) -> tuple[Tensor, Campanas | None]:
    """Una nube de la posterior y, si la verosimilitud tiene muchos picos, una campana por pico."""
    etapas = list(_etapas(modelo))
    _, nube = etapas[-1]
    nube = nube.repeat(PUNTOS // len(nube), 1)  # Se la completa, si `_etapas` movió solo la mitad.
    _exigir_algo_de_ancho(modelo, modelo.a_x(nube))
    nube, picos = pesar_los_picos(modelo, nube)
    exigir_cifras_suficientes(modelo, _algunos(nube, PUNTOS_PARA_LAS_CIFRAS))
    _exigir_pocos_nan_alrededor(modelo, _algunos(nube, PUNTOS_DE_UN_VISTAZO))
    return nube, picos


def etapas_del_templado(modelo: Modelo, semilla: int | None = None) -> list[tuple[float, Tensor]]:
    """β y la nube de cada etapa, con una columna por incógnita."""
    exigir_modelo(modelo)
    with azar_propio(semilla):
        sin_bordes = SinBordes(ConContador(modelo))
        return [(beta, sin_bordes.a_x(nube)) for beta, nube in _etapas(sin_bordes)]


def _etapas(modelo: SinBordes) -> Iterator[tuple[float, Tensor]]:
    """El templado del núcleo, que aquí separa las copias con `afinar`."""
    son_pocas = len(modelo.priors) <= POCAS_INCOGNITAS
    rastreo = _sorteos_posibles(modelo, RASTREO_DENSO if son_pocas else RASTREO_COMUN)
    puntos_que_se_mueven = PUNTOS if son_pocas else PUNTOS // 2  # Para ahorrar tiempo.

    def mover(log_p: LogP, nube: Tensor) -> Tensor:
        return afinar(log_p, _algunos(nube, puntos_que_se_mueven), PARA_EL_TEMPLADO).nube

    return templar(modelo, rastreo, mover)


def _sorteos_posibles(modelo: SinBordes, cantidad: int) -> Tensor:
    """Puntos del prior con los que los datos no son imposibles; el templado tolera alguno."""
    nube = modelo.sortear(cantidad)
    if modelo.log_posterior(nube[:PUNTOS_DE_UN_VISTAZO]).isfinite().all():
        return nube
    for intentos in (cantidad, RASTREO_DE_ULTIMO_RECURSO):
        nube = modelo.sortear(intentos)
        posibles = modelo.log_posterior(nube).isfinite()
        if posibles.sum() >= MINIMO_DE_POSIBLES:
            return nube[posibles][:cantidad]
    imposibles = modelo.a_x(nube[~posibles])
    raise ValueError(
        f"log_verosimilitud da −∞ en {miles(len(imposibles))} de {miles(intentos)} sorteos del "
        f"prior; por ejemplo, con {escribir_punto(modelo, imposibles[0])}. Los datos resultan "
        "imposibles casi siempre: revisar la fórmula con esos valores, y los priors."
    )


def _exigir_algo_de_ancho(modelo: SinBordes, x: Tensor) -> None:
    """Una nube que se redujo a un solo valor no describe ninguna posterior."""
    if (x == x[0]).all(dim=0).any():
        raise ValueError(
            f"La posterior se redujo a un punto: {escribir_punto(modelo, x[0])}. Puede pasar si "
            "los datos no tienen ruido y el prior admite un desvío de cero: revisar los datos, y "
            "alejar de ese punto el borde del prior."
        )


def _exigir_pocos_nan_alrededor(modelo: SinBordes, nube: Tensor) -> None:
    """Una zona rota puede ser ínfima en el prior, y aun así cortar la posterior."""
    diferencias = nube - nube[torch.randperm(len(nube))]
    vecinos = modelo.a_x(nube + diferencias / 2)
    son_nan = modelo.original.evaluar_sin_retocar(vecinos).isnan()
    exigir_pocos_nan(modelo, "log_verosimilitud", vecinos, son_nan, "vecinos de la posterior")


def _algunos(nube: Tensor, cantidad: int) -> Tensor:
    """Esa cantidad de puntos, salteados de manera pareja."""
    return nube[:: len(nube) // cantidad]

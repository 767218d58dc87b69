"""Encuentra la posterior, para la grilla y para MCMC: rastrea el prior, templa y busca picos.

Todo ocurre en la variable sin bordes. Una «nube» es una matriz con un punto por fila.
"""

from collections.abc import Iterator

from torch import Tensor

from ..nucleo.templado import PUNTOS, templar
from .afinacion import DE_PASO, afinar
from .campanas import Campanas
from .entorno import azar_propio
from .funciones import escribir_punto
from .mensajes import miles
from .picos import pesar_los_picos
from .precision import exigir_cifras_suficientes
from .sin_bordes import SinBordes
from .validacion import ConContador, Modelo, exigir_modelo


def encontrar(modelo: SinBordes) -> tuple[Tensor, Campanas | None]:
    """Una nube de la posterior y, si la verosimilitud tiene muchos picos, sus campanas."""
    *_, (_, nube) = _etapas(modelo)
    nube, picos = pesar_los_picos(modelo, nube.repeat(PUNTOS // len(nube), 1))
    exigir_cifras_suficientes(modelo, nube[:: len(nube) // 32])
    return nube, picos


def etapas_del_templado(modelo: Modelo, semilla: int | None = None) -> list[tuple[float, Tensor]]:
    """β y la nube de cada etapa, con una columna por incógnita."""
    exigir_modelo(modelo)
    with azar_propio(semilla):
        sin_bordes = SinBordes(ConContador(modelo))
        return [(beta, sin_bordes.a_x(nube)) for beta, nube in _etapas(sin_bordes)]


def _etapas(modelo: SinBordes) -> Iterator[tuple[float, Tensor]]:
    # Con una o dos incógnitas, un rastreo denso y una nube grande todavía dan con un pico angosto.
    rastreo, raleo = (16 * PUNTOS, 1) if len(modelo.priors) <= 2 else (4 * PUNTOS, 2)
    nube = _sorteos_posibles(modelo, rastreo)
    return templar(modelo, nube, lambda log_p, nube: afinar(log_p, nube[::raleo], DE_PASO)[0])


def _sorteos_posibles(modelo: SinBordes, cantidad: int) -> Tensor:
    """Puntos del prior con los que los datos no son imposibles."""
    nube = modelo.sortear(cantidad)
    if modelo.log_posterior(nube[:256]).isfinite().all():  # El templado tolera algún imposible.
        return nube
    for intentos in cantidad, 512 * PUNTOS:
        nube = modelo.sortear(intentos)
        posibles = modelo.log_posterior(nube).isfinite()
        if posibles.sum() >= 64:
            return nube[posibles][:cantidad]
    imposibles = modelo.a_x(nube[~posibles])
    raise ValueError(
        f"log_verosimilitud da −∞ en {miles(len(imposibles))} de {miles(intentos)} sorteos del "
        f"prior; por ejemplo, con {escribir_punto(modelo, imposibles[0])}. Los datos resultan "
        "imposibles casi siempre: revisar la fórmula con esos valores, y los priors."
    )

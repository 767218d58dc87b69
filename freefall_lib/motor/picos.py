"""Busca los picos que el templado pudo perder, y le da a cada uno el peso que le corresponde.

1. Unas rebanadas de la verosimilitud dicen si hay muchos picos. Casi nunca los hay, y ahí termina.
2. Un escalador parte de cada valor de las rebanadas, y sube. Queda una cima por pico.
3. Alrededor de cada cima se suelta una nube pequeña, y se le ajusta una campana.
4. Se sortea de las campanas, y cada sorteo pesa posterior / campanas (muestreo de importancia).

Todo se repite desde la nube nueva, hasta que una pasada no agrega nada.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from ..nucleo.metropolis import LogP
from ..nucleo.templado import PUNTOS, remuestrear
from .ajuste import centro_y_forma
from .campanas import Campanas
from .cimas import MAXIMO_DE_PICOS, rodear, una_por_pico
from .escaladores import escalar
from .rebanadas import demasiados_picos, rebanadas_con_muchos_picos
from .sin_bordes import SinBordes

PASADAS = 5
SORTEOS_DE_BASE = 8 * PUNTOS
SORTEOS_POR_CAMPANA = 256
CASI_SEGURO = 0.99
# Las masas son fracciones de la posterior.
MASA_APRECIABLE = 0.01
MASA_INSIGNIFICANTE = 1e-6
MASA_REGALADA = 1e-3  # Se reparte entre todas las campanas, para que ninguna quede sin sortear.
# Si la lista de picos se llenó, y hasta los más livianos pesan algo, quedaron otros afuera.
LIVIANOS = 8
MASA_DE_LOS_LIVIANOS = 0.002


class Pesada(NamedTuple):
    """Lo que da el muestreo de importancia. Las masas van en el orden de las campanas."""

    nube: Tensor
    campanas: Campanas
    masas: Tensor
    masas_propias: Tensor  # La parte de cada masa que está donde no llega ninguna otra campana.


def pesar_los_picos(modelo: SinBordes, nube: Tensor) -> tuple[Tensor, Campanas | None]:
    """La nube corregida y sus campanas. Si ninguna rebanada tiene muchos picos, no hace nada."""
    log_p = modelo.log_posterior
    templada = nube
    campanas = None
    cimas = _el_mas_alto(log_p, nube)[None]
    for _pasada in range(PASADAS):
        mejor = modelo.a_x(_el_mas_alto(log_p, cimas))
        rebanadas = rebanadas_con_muchos_picos(modelo.original, mejor)
        if not rebanadas:
            return nube, campanas

        conocidas = len(cimas)
        escaladores = escalar(modelo, nube, rebanadas)
        cimas = una_por_pico(log_p, torch.cat([cimas, escaladores]))
        if campanas and len(cimas) == conocidas:
            return nube, campanas

        pequenas = rodear(log_p, cimas, nube.std(dim=0))
        # Dos nubes anchas cubren lo que no es ningún pico, y rescatan a una cadena perdida.
        anchas = [templada, modelo.sortear(PUNTOS)]
        nube, campanas, masas, propias = _pesar(log_p, [*pequenas, *anchas])
        masas = masas[: len(cimas)]
        propias = propias[: len(cimas)]

        if _quedaron_picos_afuera(propias):
            break
        de_las_nuevas = propias[conocidas:].sum()
        if de_las_nuevas < MASA_APRECIABLE:
            return nube, campanas
        cimas = cimas[masas > MASA_INSIGNIFICANTE]
    raise ValueError(demasiados_picos(modelo, rebanadas, "los datos no deciden entre ellos"))


def _pesar(log_p: LogP, nubes: list[Tensor]) -> Pesada:
    """Ajusta una campana a cada nube, sortea de todas por igual y mide sus masas."""
    centros, formas = zip(*map(centro_y_forma, nubes))
    iguales = torch.ones(len(nubes), dtype=torch.float64)
    parejas = Campanas(iguales, torch.stack(centros), torch.stack(formas))
    sorteos = parejas.sortear(SORTEOS_DE_BASE + SORTEOS_POR_CAMPANA * len(nubes))
    pesos = torch.softmax(log_p(sorteos) - parejas.log_q(sorteos), dim=0)

    reparto = parejas.reparto(sorteos)
    masas = reparto @ pesos
    propias = ((reparto > CASI_SEGURO) * pesos).sum(dim=1)
    campanas = Campanas(masas + MASA_REGALADA / len(nubes), parejas.centros, parejas.formas)
    return Pesada(remuestrear(sorteos, pesos), campanas, masas, propias)


def _quedaron_picos_afuera(masas_propias: Tensor) -> bool:
    if len(masas_propias) < MAXIMO_DE_PICOS:
        return False
    de_los_livianos = masas_propias.sort().values[:LIVIANOS]
    return float(de_los_livianos.sum()) > MASA_DE_LOS_LIVIANOS


def _el_mas_alto(log_p: LogP, puntos: Tensor) -> Tensor:
    return puntos[log_p(puntos).argmax()]

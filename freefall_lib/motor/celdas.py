"""Dónde van las celdas de la grilla.

Cada eje junta dos juegos de cortes. Unos son equiespaciados, como los de un `linspace` denso, y no
dejan escapar un pico lejano. Los otros se aprietan alrededor de la nube del templado, y resuelven
un pico o una cresta mucho más finos que el prior.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..nucleo.grilla import celdas_iguales
from .ajuste import centro_y_forma
from .campanas import Campanas
from .mensajes import bloques
from .priors import PriorConBordes
from .sin_bordes import SinBordes
from .validacion import ConContador

# Celdas por eje, según la cantidad de incógnitas. Con tres, un rastreo denso sería demasiado caro.
EQUIESPACIADAS = {1: 32_768, 2: 512}
JUNTO_A_LA_NUBE = {1: [256], 2: [96, 32], 3: [48, 14, 14]}
CELDAS_POR_BLOQUE = 20_000
ZONA_FINA = 1.5  # En desvíos de la nube: más allá, las celdas se agrandan.

# Un prior sin borde se mide con sorteos.
SORTEOS_DEL_PRIOR = 10_000
SORTEOS_SIN_RASTREAR = 10  # De cada lado.
ALCANCE_DE_LA_POSTERIOR = 10  # En desvíos de la nube.

MASA_DE_UNA_CELDA_VACIA = 1e-9
MASA_DE_UN_PICO_VACIO = 1e-4
MASA_DE_UN_PICO_UNICO = 0.999
CORTES_A_CADA_LADO_DE_UN_PICO = 6


class Plano(NamedTuple):
    """Lo que comparten todas las grillas de un modelo."""

    nube: Tensor
    desde: Tensor
    hasta: Tensor
    cortes: list[Tensor]  # Los de cada incógnita que no dependen de la nube.


class Eje(NamedTuple):
    """Las celdas de un eje, con una fila por cada centro alrededor del cual se las apretó."""

    valores: Tensor
    anchos: Tensor
    bordes: Tensor


def trazar_el_plano(modelo: SinBordes, nube: Tensor, picos: Campanas | None) -> Plano:
    """Recibe lo que encontró la búsqueda, en la variable sin bordes."""
    cortes = _cortes_donde_hay_masa(modelo.original)
    if picos:
        de_los_picos = _cortes_junto_a_los_picos(picos, modelo)
        cortes = [torch.cat(ambos).unique() for ambos in zip(cortes, de_los_picos)]
    nube = modelo.a_x(nube)
    desde, hasta = _alcance(modelo.original.prior, nube)
    return Plano(nube, desde, hasta, cortes)


def _alcance(prior: PriorConBordes, nube: Tensor) -> tuple[Tensor, Tensor]:
    """Sin un borde, la grilla termina donde ya no llegan ni el prior ni la posterior."""
    sorteos = prior.muestrear(SORTEOS_DEL_PRIOR)
    margen = ALCANCE_DE_LA_POSTERIOR * nube.std(dim=0)
    desde = torch.minimum(sorteos.amin(dim=0), nube.mean(dim=0) - margen)
    hasta = torch.maximum(sorteos.amax(dim=0), nube.mean(dim=0) + margen)
    return prior.bordes_o(desde, hasta)


def _cortes_donde_hay_masa(modelo: ConContador) -> list[Tensor]:
    """Rastrea el prior con celdas iguales. De cada eje, da los cortes que rodean algo de masa."""
    incognitas = len(modelo.priors)
    if incognitas not in EQUIESPACIADAS:
        return [torch.empty(0, dtype=torch.float64)] * incognitas
    n = EQUIESPACIADAS[incognitas]
    sorteos = modelo.prior.muestrear(SORTEOS_DEL_PRIOR).sort(dim=0).values
    desde, hasta = modelo.prior.bordes_o(
        sorteos[SORTEOS_SIN_RASTREAR], sorteos[-SORTEOS_SIN_RASTREAR]
    )
    centros, _ = celdas_iguales(desde, hasta, n)
    masas = modelo.log_posterior(centros.flatten(end_dim=1)).softmax(dim=0)
    con_masa = (masas > MASA_DE_UNA_CELDA_VACIA).reshape([n] * incognitas).nonzero()

    vecinos = torch.tensor([-1, 0, 1, 2])  # Los dos cortes de la celda, y uno más a cada lado.
    cortes = []
    for j in range(incognitas):
        todos = torch.linspace(desde[j], hasta[j], n + 1, dtype=torch.float64)
        elegidos = con_masa[:, j].unique()[:, None] + vecinos
        cortes.append(todos[elegidos.clamp(0, n).unique()])
    return cortes


def _cortes_junto_a_los_picos(picos: Campanas, modelo: SinBordes) -> Tensor:
    """Una fila por incógnita. Caen en múltiplos de 2ⁿ, para que dos picos los compartan."""
    hay_varios = picos.pesos.max() < MASA_DE_UN_PICO_UNICO  # Para uno solo alcanza con la nube.
    con_masa = (picos.pesos > MASA_DE_UN_PICO_VACIO) & hay_varios
    desvios = picos.formas[con_masa].norm(dim=2)
    separaciones = 2 ** (ZONA_FINA * desvios).log2().floor()
    central = (picos.centros[con_masa] / separaciones).round()
    lado = CORTES_A_CADA_LADO_DE_UN_PICO
    multiplos = central + torch.arange(-lado, lado + 1)[:, None, None]
    cortes = (multiplos * separaciones).flatten(end_dim=1)
    return modelo.a_x(cortes).T


class Celdas:
    """Una grilla con la incógnita `primera` en el primer eje, y cada eje partido en `partes`."""

    def __init__(self, plano: Plano, primera: int, partes: tuple[int, ...]) -> None:
        incognitas = len(partes)
        self.plano = plano
        self.partes = partes
        self.orden = [primera] + [j for j in range(incognitas) if j != primera]
        self.junto_a_la_nube = JUNTO_A_LA_NUBE[incognitas]
        self.centro, self.forma = centro_y_forma(plano.nube[:, self.orden])
        primer_eje = self._eje(0, self.centro[:1])
        self.valores = primer_eje.valores[0]
        self.anchos = primer_eje.anchos[0]
        self.bordes = primer_eje.bordes[0]
        self.cantidad = math.prod(self._cantidad_en(i) for i in range(incognitas))

    def partidas_en(self, eje: int) -> "Celdas":
        """Las mismas, con el doble de celdas en ese eje."""
        partes = tuple(2 * n if i == eje else n for i, n in enumerate(self.partes))
        return Celdas(self.plano, self.orden[0], partes)

    def por_filas(self) -> Iterator[tuple[slice, Tensor, Tensor]]:
        """De a unos pocos valores del primer eje: cuáles, los centros y los ln de los volúmenes."""
        por_fila = self.cantidad // len(self.valores)
        for filas in bloques(len(self.valores), max(1, CELDAS_POR_BLOQUE // por_fila)):
            puntos = self.valores[filas, None]
            log_volumenes = self.anchos[filas].log()
            # Cada eje nuevo multiplica los puntos, y les agrega una columna.
            for i in range(1, len(self.orden)):
                eje = self._eje(i, self._centros(i, puntos))
                repetidos = puntos.repeat_interleave(eje.valores.shape[1], dim=0)
                puntos = torch.cat([repetidos, eje.valores.reshape(-1, 1)], dim=1)
                log_volumenes = (log_volumenes[:, None] + eje.anchos.log()).flatten()
            como_en_el_modelo = puntos[:, np.argsort(self.orden)]
            centros = como_en_el_modelo.unflatten(0, (-1, por_fila))
            yield filas, centros, log_volumenes.reshape(-1, por_fila)

    def _cantidad_en(self, i: int) -> int:
        cortes = self.plano.cortes[self.orden[i]]
        return (self.junto_a_la_nube[i] + len(cortes)) * self.partes[i]

    def _centros(self, i: int, anteriores: Tensor) -> Tensor:
        """Dónde está la nube en el eje i, dados los ejes anteriores: así se sigue una cresta."""
        en_desvios = self.forma[:i, :i].inverse() @ (anteriores - self.centro[:i]).T
        return self.centro[i] + self.forma[i, :i] @ en_desvios

    def _eje(self, i: int, centros: Tensor) -> Eje:
        """Con x = centro + escala · senh(s), cortes parejos en s se aprietan junto al centro."""
        j = self.orden[i]
        desde, hasta = self.plano.desde[j], self.plano.hasta[j]
        centros = centros.clamp(desde, hasta)[:, None]
        escala = ZONA_FINA * self.forma[i, i]

        # Llega hasta el fin del plano, o a muchas escalas del centro: más cuantas más celdas.
        alcance = self.junto_a_la_nube[i] * self.partes[i]
        s_desde = ((desde - centros) / escala).clamp(-alcance, alcance).asinh()
        s_hasta = ((hasta - centros) / escala).clamp(-alcance, alcance).asinh()
        avance = torch.linspace(0, 1, self.junto_a_la_nube[i] + 1, dtype=torch.float64)
        de_la_nube = s_desde + (s_hasta - s_desde) * avance
        del_plano = ((self.plano.cortes[j] - centros) / escala).asinh()
        cortes = torch.cat([de_la_nube, del_plano], dim=1).sort().values

        # Cada celda se parte en pedazos iguales.
        largos = (cortes.diff() / self.partes[i]).repeat_interleave(self.partes[i], dim=1)
        cortes = torch.cat([cortes[:, :1], largos], dim=1).cumsum(dim=1)
        medios = cortes[:, :-1] + largos / 2
        return Eje(
            valores=centros + escala * medios.sinh(),
            anchos=escala * medios.cosh() * largos,
            bordes=centros + escala * cortes.sinh(),
        )

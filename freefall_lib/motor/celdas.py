"""Dónde van las celdas de la grilla.

Cada eje junta dos juegos de cortes. Unos son equiespaciados, como los de un `linspace` denso, y no
dejan escapar un pico lejano. Los otros se aprietan alrededor de la nube del templado, y resuelven
un pico o una cresta mucho más finos que el prior.
"""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from ..nucleo.grilla import celdas_iguales
from ..nucleo.modelo import ModeloBasico
from .campanas import Campanas, centro_y_forma
from .mensajes import bloques
from .priors import PriorConBordes
from .sin_bordes import SinBordes

# Celdas por eje, según la cantidad de incógnitas.
EQUIESPACIADAS = {1: 32_768, 2: 512}
JUNTO_A_LA_NUBE = {1: [256], 2: [96, 32], 3: [48, 14, 14]}


def cortes_donde_hay_masa(modelo: ModeloBasico) -> list[Tensor]:
    """Rastrea el prior con celdas iguales. De cada eje, da los cortes que rodean algo de masa."""
    prior = modelo.prior
    incognitas = len(prior.bajo)
    if incognitas > 2:  # Un rastreo denso ya sería demasiado caro.
        return [prior.bajo[:0]] * incognitas
    # Un prior sin borde se rastrea hasta donde llega el 99.9 % de sus sorteos.
    sorteos = prior.muestrear(10_000).sort(dim=0).values
    desde = torch.where(prior.hay_bajo, prior.bajo, sorteos[10])
    hasta = torch.where(prior.hay_alto, prior.alto, sorteos[-10])
    n = EQUIESPACIADAS[incognitas]
    cortes = [torch.linspace(a, b, n + 1, dtype=torch.float64) for a, b in zip(desde, hasta)]
    centros, _ = celdas_iguales(desde, hasta, n)
    masas = modelo.log_posterior(centros.flatten(end_dim=1)).softmax(dim=0)
    con_masa = (masas > 1e-9).reshape([n] * incognitas).nonzero()
    vecinos = torch.arange(-1, 3)  # Los dos cortes de la celda, y uno más a cada lado.
    return [
        c[(i.unique()[:, None] + vecinos).clamp(0, n).unique()] for c, i in zip(cortes, con_masa.T)
    ]


def cortes_junto_a_los_picos(picos: Campanas, modelo: SinBordes) -> Tensor:
    """Una fila por incógnita. Caen en múltiplos de 2ⁿ, para que dos picos los compartan."""
    con_masa = (picos.pesos > 1e-4) & (picos.pesos.max() < 0.999)  # Uno solo no los necesita.
    pasos = 2 ** (1.5 * picos.formas[con_masa].norm(dim=2)).log2().floor()
    multiplos = (picos.centros[con_masa] / pasos).round() + torch.arange(-6, 7)[:, None, None]
    return modelo.a_x((multiplos * pasos).flatten(end_dim=1)).T


class Celdas:
    """Una grilla con la incógnita j en el primer eje, y con cada eje partido en `partes`."""

    def __init__(
        self, prior: PriorConBordes, nube: Tensor, cortes: list[Tensor], j: int, partes: tuple = ()
    ) -> None:
        self._argumentos = prior, nube, cortes, j
        self.orden = [j, *(otra for otra in range(len(cortes)) if otra != j)]
        self.partes = partes or (1,) * len(cortes)
        self.bajo, self.alto = prior.bajo[self.orden], prior.alto[self.orden]
        self.cortes, self.base = [cortes[i] for i in self.orden], JUNTO_A_LA_NUBE[len(cortes)]
        self.centro, self.forma = centro_y_forma(nube[:, self.orden], nube.new_ones(len(nube)))
        (self.valores,), (self.anchos,), (self.bordes,) = self._eje(0, self.centro[:1])
        por_eje = zip(self.base, self.cortes, self.partes)
        self.cantidad = math.prod((base + len(cortes)) * partes for base, cortes, partes in por_eje)

    def partidas_en(self, eje: int) -> "Celdas":
        """Las mismas, con el doble de celdas en ese eje."""
        partes = tuple(2 * n if i == eje else n for i, n in enumerate(self.partes))
        return Celdas(*self._argumentos, partes)

    def por_filas(self) -> Iterator[tuple[slice, Tensor, Tensor]]:
        """De a unos pocos valores del primer eje: cuáles, los centros y los ln de los volúmenes."""
        por_fila = self.cantidad // len(self.valores)
        for filas in bloques(len(self.valores), max(1, 20_000 // por_fila)):
            puntos, log_volumenes = self.valores[filas, None], self.anchos[filas].log()
            for i in range(1, len(self.orden)):
                # Cada eje se centra según las incógnitas anteriores: así sigue las correlaciones.
                z = self.forma[:i, :i].inverse() @ (puntos - self.centro[:i]).T
                valores, anchos, _ = self._eje(i, self.centro[i] + self.forma[i, :i] @ z)
                repetidos = puntos.repeat_interleave(valores.shape[1], dim=0)
                puntos = torch.cat([repetidos, valores.reshape(-1, 1)], dim=1)
                log_volumenes = (log_volumenes[:, None] + anchos.log()).flatten()
            puntos = puntos[:, np.argsort(self.orden)].unflatten(0, (-1, por_fila))
            yield filas, puntos, log_volumenes.reshape(-1, por_fila)

    def _eje(self, i: int, centros: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Valores, anchos y bordes de las celdas del eje i, en una fila por cada centro.

        Con x = centro + escala · senh(u), pasos iguales en u dan celdas finas cerca del centro.
        """
        centros, escala = centros.clamp(self.bajo[i], self.alto[i])[:, None], 1.5 * self.forma[i, i]
        # Llega hasta el borde del prior, o a muchos desvíos del centro: más cuantas más celdas.
        alcance = self.base[i] * self.partes[i]
        desde, hasta = (
            ((borde - centros) / escala).clamp(-alcance, alcance).asinh()
            for borde in (self.bajo[i], self.alto[i])
        )
        u = desde + (hasta - desde) * torch.linspace(0, 1, self.base[i] + 1, dtype=torch.float64)
        u = torch.cat([u, ((self.cortes[i] - centros) / escala).asinh()], dim=1).sort().values
        pasos = (u.diff() / self.partes[i]).repeat_interleave(self.partes[i], dim=1)
        u = torch.cat([u[:, :1], pasos], dim=1).cumsum(dim=1)
        medios = u[:, :-1] + pasos / 2
        anchos = escala * medios.cosh() * pasos
        return centros + escala * medios.sinh(), anchos, centros + escala * u.sinh()

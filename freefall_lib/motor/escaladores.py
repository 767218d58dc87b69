"""Miles de puntos suben por la posterior, una incógnita por vez. Los peores van quedando afuera."""

import math

import numpy as np
import torch
from torch import Tensor

from .rebanadas import Rebanada
from .sin_bordes import SinBordes

GEMELOS = 1024  # Los escaladores que parten de un pico ya conocido.
# Con varias rebanadas se agregan escaladores, para probar combinaciones de sus picos.
ESCALADORES_POR_PICO = 4
MAXIMO_DE_COMBINACIONES = 20_000
VALORES_DEL_PRIMER_PASO = 2  # A lo largo de una rebanada, llega hasta el segundo valor vecino.

VUELTAS = 24
VUELTAS_CON_TODOS = 3
SIGUE_UNO_DE_CADA = 3
FINALISTAS = 256
SI_SUBE = 2.0  # El próximo paso es más largo.
SI_NO_SUBE = -0.5  # El próximo paso es más corto, y hacia el otro lado.
# Un finalista pudo no haber llegado a su cima. Se lo conserva si está a menos de este margen del
# mejor, en ln p, más esta fracción de lo que separa al mejor del peor.
MARGEN_FIJO = 20
MARGEN_RELATIVO = 1 / 20

# Las zonas parten cada incógnita: cada tantos valores de su rebanada, o en octavos de su prior.
VALORES_POR_ZONA = 4
ZONAS_SIN_REBANADA = 8
SORTEOS_POR_ZONA = 128
BASE_PARA_NUMERAR = 100_003  # Mayor que la cantidad de zonas de cualquier incógnita.


def escalar(modelo: SinBordes, nube: Tensor, rebanadas: dict[int, Rebanada]) -> Tensor:
    """Los finalistas que quedaron cerca de la altura del mejor, empezando por él."""
    puntos, pasos = _partidas(modelo, nube, rebanadas)
    alturas = modelo.log_posterior(puntos)
    bordes = _bordes_de_las_zonas(modelo, rebanadas)
    for vuelta in range(1, VUELTAS + 1):
        for j in range(puntos.shape[1]):
            tanteos = puntos.clone()
            tanteos[:, j] += pasos[:, j]
            alturas_tanteadas = modelo.log_posterior(tanteos)
            sube = alturas_tanteadas > alturas
            puntos = torch.where(sube[:, None], tanteos, puntos)
            alturas = torch.where(sube, alturas_tanteadas, alturas)
            pasos[:, j] *= torch.where(sube, SI_SUBE, SI_NO_SUBE)
        if vuelta >= VUELTAS_CON_TODOS and len(puntos) > FINALISTAS:
            cupo = max(FINALISTAS, len(puntos) // SIGUE_UNO_DE_CADA)
            siguen = _el_mejor_de_cada_zona(modelo.a_x(puntos), alturas, bordes)[:cupo]
            puntos = puntos[siguen]
            alturas = alturas[siguen]
            pasos = pasos[siguen]

    alturas, orden = alturas.sort(descending=True)
    mejor = alturas[0]
    peor = alturas[alturas.isfinite()][-1]
    margen = MARGEN_FIJO + MARGEN_RELATIVO * (mejor - peor)
    return puntos[orden][alturas > mejor - margen]


def _partidas(
    modelo: SinBordes, nube: Tensor, rebanadas: dict[int, Rebanada]
) -> tuple[Tensor, Tensor]:
    """Los puntos de partida, y el primer paso de cada uno en cada incógnita."""
    columnas = list(rebanadas)
    cantidad = _cuantos_escaladores(rebanadas)

    # Cada coordenada sale, a cara o cruz, de la nube o del prior.
    de_la_nube = nube[torch.randint(len(nube), (cantidad,))]
    del_prior = modelo.sortear(cantidad)
    sale_cara = torch.rand(de_la_nube.shape) < 0.5
    x = modelo.a_x(torch.where(sale_cara, de_la_nube, del_prior))

    # Un pico puede tener gemelos: con dos incógnitas intercambiadas, o con otro signo y otra fase.
    # Los últimos escaladores llevan los valores de la nube, mezclados entre las rebanadas.
    conocidos = modelo.a_x(de_la_nube[:GEMELOS])[:, columnas]
    mezcla = torch.rand(GEMELOS, len(columnas)).argsort(dim=1)
    x[-GEMELOS:, columnas] = conocidos.gather(1, mezcla)

    # Los primeros recorren las rebanadas: un escalador por cada valor.
    vecinos = x.clone()
    desde = 0
    for j, rebanada in rebanadas.items():
        hasta = desde + len(rebanada.valores)
        x[desde:hasta, j] = rebanada.valores
        vecinos[:, j] = _vecinos(x[:, j], rebanada.valores)
        desde = hasta

    # El primer paso es corto a lo largo de una rebanada, y largo en las demás incógnitas.
    puntos = modelo.a_u(x)
    pasos = del_prior.std(dim=0) / 2 * torch.randn_like(x)
    pasos[:, columnas] = (modelo.a_u(vecinos) - puntos)[:, columnas]
    return puntos, pasos


def _cuantos_escaladores(rebanadas: dict[int, Rebanada]) -> int:
    cantidad = GEMELOS + sum(len(rebanada.valores) for rebanada in rebanadas.values())
    if len(rebanadas) > 1:
        combinaciones = math.prod(ESCALADORES_POR_PICO * r.picos for r in rebanadas.values())
        cantidad += min(combinaciones, MAXIMO_DE_COMBINACIONES)
    return cantidad


def _vecinos(x: Tensor, valores: Tensor) -> Tensor:
    """Para cada x, un valor cercano de la rebanada, hacia el centro para no salirse de ella."""
    lugar = torch.searchsorted(valores, x.contiguous())
    hacia_el_centro = torch.where(lugar < len(valores) / 2, 1, -1)
    return valores[lugar + VALORES_DEL_PRIMER_PASO * hacia_el_centro]


def _bordes_de_las_zonas(modelo: SinBordes, rebanadas: dict[int, Rebanada]) -> list[Tensor]:
    """Los de cada incógnita, en orden."""
    sorteos = modelo.original.prior.muestrear(ZONAS_SIN_REBANADA * SORTEOS_POR_ZONA)
    ordenados = sorteos.sort(dim=0).values
    bordes = list(ordenados[SORTEOS_POR_ZONA::SORTEOS_POR_ZONA].T)
    for j, rebanada in rebanadas.items():
        bordes[j] = rebanada.valores[::VALORES_POR_ZONA]
    return bordes


def _el_mejor_de_cada_zona(x: Tensor, alturas: Tensor, bordes: list[Tensor]) -> Tensor:
    """Sus posiciones, de mejor a peor. Así un pico fácil no se queda con todos los lugares."""
    zonas = torch.zeros(len(x), dtype=torch.long)
    for columna, sus_bordes in zip(x.T.contiguous(), bordes):
        en_esta_incognita = torch.searchsorted(sus_bordes.contiguous(), columna)
        zonas = BASE_PARA_NUMERAR * zonas + en_esta_incognita
    de_mejor_a_peor = alturas.argsort(descending=True)
    _, primeros = np.unique(zonas[de_mejor_a_peor], return_index=True)
    return de_mejor_a_peor[np.sort(primeros)]

"""Deja una sola cima por pico, y rodea a cada una con una nube pequeña que copia su forma."""

from itertools import islice

import torch
from torch import Tensor

from ..nucleo.metropolis import LogP, pasos_de_metropolis

# Las alturas se miden en ln p, y los volúmenes, también con su logaritmo.
MAXIMO_DE_PICOS = 32
# Dónde se mira el camino entre dos puntos. Son desparejas, para no caer en picos equiespaciados.
PARADAS = [0, 0.11, 0.29, 0.47, 0.62, 0.83, 1]
HONDURA_DE_UN_VALLE = 2

POTENCIAS_DEL_RADIO = -40, 12  # Se prueban radios de 2ⁿ desvíos, con n entre estos dos.
BAJADA_EN_EL_RADIO = 1
DESVIOS_POR_RADIO = 3

VECINOS = 48  # Los puntos de cada nube pequeña.
TANDAS = 12
PASOS_ANOTADOS = 15, 40, 6  # De cada tanda: desde, hasta y cada cuántos.
ENCOGIMIENTO_INICIAL = 10  # Se parte de un volumen ínfimo: la primera tanda siempre «crece».
SUBIDA_APRECIABLE = 1
CRECIDA_APRECIABLE = 0.2
# Una nube importa si, subiendo a su ritmo estas tandas más, quedaría a este margen de la mejor.
TANDAS_DE_GRACIA = 10
MARGEN_PARA_IMPORTAR = 15


def una_por_pico(log_p: LogP, puntos: Tensor) -> Tensor:
    """Toma el primero, descarta los que llegan hasta él sin bajar a un valle, y repite."""
    paradas = torch.tensor(PARADAS, dtype=torch.float64)[:, None, None]
    cimas: list[Tensor] = []
    while len(puntos) and len(cimas) < MAXIMO_DE_PICOS:
        cima = puntos[0]
        cimas.append(cima)
        caminos = puntos + paradas * (cima - puntos)
        alturas = _alturas(log_p, caminos)  # Una fila por parada, y una columna por punto.
        extremo_mas_bajo = torch.minimum(alturas[0], alturas[-1])
        hay_un_valle = alturas.amin(dim=0) < extremo_mas_bajo - HONDURA_DE_UN_VALLE
        puntos = puntos[hay_un_valle]
    return torch.stack(cimas)


def rodear(log_p: LogP, cimas: Tensor, desvios: Tensor) -> Tensor:
    """Una nube por cima: parte de una bolita, que se estira con saltos entre sus propios puntos."""
    picos, incognitas = cimas.shape
    forma = (picos, VECINOS, incognitas)
    radios = _radios(log_p, cimas, desvios)
    bolitas = cimas[:, None] + radios[:, None] / DESVIOS_POR_RADIO * torch.randn(forma).double()

    def entre_vecinos(actual: Tensor) -> tuple[Tensor, float]:
        nubes = actual.reshape(forma)
        diferencias = nubes[:, torch.randperm(VECINOS)] - nubes[:, torch.randperm(VECINOS)]
        fraccion = torch.rand_like(actual[:, :1])
        return actual + fraccion * diferencias.flatten(end_dim=1), 0.0

    caminata = pasos_de_metropolis(log_p, entre_vecinos, bolitas.flatten(end_dim=1))
    alturas = log_p(cimas)
    volumenes = radios.log().sum(dim=1) - ENCOGIMIENTO_INICIAL
    for _tanda in range(TANDAS):  # Hasta que ninguna que pueda importar siga subiendo o creciendo.
        anotados = [actual.reshape(forma) for actual, _, _ in islice(caminata, *PASOS_ANOTADOS)]
        nubes = torch.cat(anotados, dim=1)
        subidas = _alturas(log_p, anotados[-1]).amax(dim=1) - alturas
        crecidas = torch.stack([_log_volumen(nube) for nube in nubes]) - volumenes
        alturas = alturas + subidas
        volumenes = volumenes + crecidas

        alcanzables = alturas + TANDAS_DE_GRACIA * subidas.clamp(min=0)
        importan = alcanzables > alturas.max() - MARGEN_PARA_IMPORTAR
        cambian = (subidas > SUBIDA_APRECIABLE) | (crecidas > CRECIDA_APRECIABLE)
        if not (importan & cambian).any():
            break
    return nubes


def _radios(log_p: LogP, cimas: Tensor, desvios: Tensor) -> Tensor:
    """Para cada cima e incógnita, el mayor paso con el que ln p baja poco hacia algún lado."""
    potencias = torch.arange(*POTENCIAS_DEL_RADIO).double()
    largos = desvios * 2.0 ** potencias[:, None]
    pasos = largos.diag_embed()  # Cada largo, en cada incógnita por separado.
    sondas = cimas[:, None, None, None] + torch.stack([pasos, -pasos])
    del_lado_mas_alto = _alturas(log_p, sondas).amax(dim=1)  # (cimas, largos, incógnitas)
    baja_poco = del_lado_mas_alto > log_p(cimas)[:, None, None] - BAJADA_EN_EL_RADIO
    sigue_en_el_pico = baja_poco.cumprod(dim=1)  # Desde el primer largo que falla, ya no.
    radios = (sigue_en_el_pico * largos).amax(dim=1)
    return radios.maximum(largos[0])


def _alturas(log_p: LogP, puntos: Tensor) -> Tensor:
    """ln p de unos puntos acomodados de cualquier forma, con las incógnitas en el último eje."""
    return log_p(puntos.flatten(end_dim=-2)).reshape(puntos.shape[:-1])


def _log_volumen(nube: Tensor) -> Tensor:
    covarianza = torch.atleast_2d(nube.T.cov())
    return covarianza.logdet() / 2

"""Ajusta una cantidad dada de campanas a una nube de puntos, con el algoritmo EM.

EM (esperanza-maximización) alterna entre repartir los puntos y ajustar cada campana a los suyos.

Cada punto cuenta según su `importancia`. Un `reparto` tiene una fila por campana y una columna por
punto, y dice qué parte de cada punto le toca a cada campana.
"""

import torch
from torch import Tensor

from .campanas import Campanas

VUELTAS_DE_EM = 5
PUNTOS_POR_INCOGNITA = 3  # Una campana que se queda con menos desaparece.
CAMPANAS_PARA_EL_CENTRO = 3  # Si hay más, alcanzan para cubrir también las puntas de la nube.
MAYOR_LEJANIA_POR_INCOGNITA = 3  # Un tope, para que unos pocos puntos no decidan el ajuste.
NITIDEZ_DEL_PRIMER_REPARTO = 20  # Tan alta que cada punto va casi entero a la campana más cercana.
VARIANZA_MINIMA = 1e-13  # Respecto de la de la nube. Evita una covarianza sin inversa.


def ajustar_campanas(nube: Tensor, importancia: Tensor, cantidad: int) -> Campanas:
    """Hace un primer reparto al azar, y lo mejora."""
    if cantidad == 1:
        centros, formas = centro_y_forma(nube, importancia[None])
        return Campanas(importancia.new_ones(1), centros, formas)
    en_desvios = (nube - nube.mean(dim=0)) / nube.std(dim=0)
    lejania = 1 + en_desvios.square().sum(dim=1)
    if cantidad > CAMPANAS_PARA_EL_CENTRO:  # Que cuenten más los puntos lejanos, que son pocos.
        mayor_lejania = MAYOR_LEJANIA_POR_INCOGNITA * nube.shape[1]
        importancia = importancia * lejania.clamp(max=mayor_lejania)
    # Cada campana nace en un punto sorteado, más bien lejano para que no nazcan todas juntas, y se
    # lleva los puntos que tiene cerca.
    elegidos = en_desvios[torch.multinomial(importancia * lejania, cantidad)]
    distancias = torch.cdist(elegidos, en_desvios)
    reparto = torch.softmax(-NITIDEZ_DEL_PRIMER_REPARTO * distancias**2, dim=0)
    return mejorar_con_em(nube, importancia, reparto)


def mejorar_con_em(nube: Tensor, importancia: Tensor, reparto: Tensor) -> Campanas:
    """Da unas vueltas de EM, a partir de ese reparto."""
    for _vuelta in range(VUELTAS_DE_EM):
        tienen_puntos = reparto.sum(dim=1) > PUNTOS_POR_INCOGNITA * nube.shape[1]
        para_cada_campana = importancia * reparto[tienen_puntos]
        centros, formas = centro_y_forma(nube, para_cada_campana)
        campanas = Campanas(para_cada_campana.sum(dim=1), centros, formas)
        reparto = campanas.reparto(nube)
    return campanas


def centro_y_forma(nube: Tensor, importancia: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """La media, y la matriz triangular L tal que L Lᵀ es la covarianza.

    Sin `importancia`, todos los puntos cuentan igual. Si tiene varias filas, da un par por fila.
    """
    if importancia is None:
        importancia = nube.new_ones(len(nube))
    importancia = importancia / importancia.sum(dim=-1, keepdim=True)
    centro = importancia @ nube
    desde_el_centro = nube.T.contiguous() - centro[..., None]
    covarianza = (importancia[..., None, :] * desde_el_centro) @ desde_el_centro.mT
    piso = VARIANZA_MINIMA * nube.var(dim=0).diag()
    return centro, torch.linalg.cholesky(covarianza + piso)

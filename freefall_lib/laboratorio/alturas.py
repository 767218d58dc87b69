"""Qué dicen las repeticiones de cada altura: su media, su ruido y el paso del reloj."""

import numpy as np
import torch

from ..motor.experimento import Experimento

MAXIMO_DE_DECIMALES = 6
ERROR_DE_UN_FLOAT32 = 3e-7  # Los tiempos pueden haber pasado por uno.
LECTURAS_SUFICIENTES = 100
MAXIMO_DE_PASOS = 2000  # En la lectura más larga.
PASO_MAXIMO = 0.11  # En segundos: un poco más que una décima.


class PorAltura:
    """Un valor por altura distinta en `alturas`, `veces` y `medias`; `cual` ubica cada caída."""

    def __init__(self, datos: Experimento) -> None:
        self.alturas, self.cual, self.veces = datos.alturas.unique(
            return_inverse=True, return_counts=True
        )
        self.medias = torch.bincount(self.cual, datos.tiempos) / self.veces

        # El ruido entre repeticiones.
        residuos = datos.tiempos - self.medias[self.cual]
        self.suma_de_cuadrados = float((residuos**2).sum())
        self.libertad = len(datos) - len(self.alturas)
        self.varianza = self.suma_de_cuadrados / max(self.libertad, 1)

        # Si las repeticiones casi no varían, todas comparten el error de redondeo.
        self.paso = paso_del_reloj(datos)
        self.varianza_del_redondeo = self.paso**2 / 12
        self.redondeo_comun = max(0.0, self.varianza_del_redondeo - self.varianza)


def paso_del_reloj(datos: Experimento, riesgo: float = 0.1) -> float:
    """El mayor paso del que todas las lecturas son múltiplos, salvo por su última cifra.

    Si la probabilidad de que eso sea casual puede pasar de `riesgo`, da el de la última cifra.
    """
    lecturas = np.unique(datos.tiempos.numpy())
    cifra = _ultima_cifra(lecturas)
    cada = 1 + len(lecturas) // LECTURAS_SUFICIENTES
    lecturas = lecturas[::cada]

    # La mayor lectura dura una cantidad entera de pasos: se prueba cada una, en una fila.
    cantidades = np.arange(1, MAXIMO_DE_PASOS + 1)
    multiplos = np.round(cantidades[:, None] * lecturas / lecturas[-1])
    pasos = multiplos @ lecturas / (multiplos**2).sum(axis=1)  # Por mínimos cuadrados.
    sobras = abs(lecturas - pasos[:, None] * multiplos).max(axis=1)

    # Cada múltiplo distinto, salvo el primero, es una coincidencia que el azar tendría que lograr.
    coincidencias = np.count_nonzero(np.diff(multiplos), axis=1)
    tolerancias = np.maximum(2 * sobras, cifra)
    azar_de_cada_una = np.minimum(tolerancias / pasos, 1)
    azar = cantidades * (coincidencias + 1) * azar_de_cada_una**coincidencias  # Una cota, holgada.

    sirven = (sobras < cifra) & (azar < riesgo) & (pasos < PASO_MAXIMO)
    return float(pasos[sirven].max(initial=cifra))


def _ultima_cifra(lecturas: np.ndarray) -> float:
    """Es 0.001 si están anotadas en milésimas."""
    for decimales in range(1, MAXIMO_DE_DECIMALES):
        if abs(lecturas - lecturas.round(decimales)).max() < ERROR_DE_UN_FLOAT32:
            return 10.0**-decimales
    return 10.0**-MAXIMO_DE_DECIMALES

"""Busca mediciones que se aparten de las demás mucho más de lo que explica el ruido."""

from collections.abc import Iterable
from statistics import NormalDist

import numpy as np
from torch import Tensor

from ..nucleo.caida import tiempo_sin_ruido
from .experimento import Experimento

INCREMENTO = 1e-6  # Para las derivadas.
MAXIMO_DE_APARTADOS = 10
DATOS_POR_APARTADO = 4
# Cada dato apartado hace parecer más parejos a los que quedan: el umbral se endurece tantas veces.
ENDURECIMIENTO = 3
EMPATE = 0.9999
DERIVADA_REDUNDANTE = 1e-8
MENOR_HOLGURA = 1e-9  # Este y el siguiente evitan dividir por cero.
MENOR_RESTO = 1e-12


def linealizar(
    alturas: Tensor, valores: dict[str, float], libres: Iterable[str] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """Los tiempos sin ruido y, en una columna por parámetro libre, sus derivadas."""

    def curva(g: float, t0: float, h0: float, k: float, dh: float = 0, **_: float) -> np.ndarray:
        return tiempo_sin_ruido(alturas + dh, abs(g), t0, abs(h0), abs(k)).numpy()

    ideales = curva(**valores)
    corridas = [curva(**valores | {nombre: valores[nombre] + INCREMENTO}) for nombre in libres]
    diferencias = np.reshape(corridas, (-1, len(alturas))) - ideales
    return ideales, diferencias.T / INCREMENTO


def atipicos(
    datos: Experimento, curva: tuple, falsas_alarmas: float, sigma_t: float = 0, paso: float = 0
) -> list[int]:
    """Las posiciones de los tiempos que se apartan de la `curva` linealizada, el peor primero.

    Sin `sigma_t`, el ruido sale de los demás tiempos. Conocer el `paso` del reloj permite comparar
    cada tiempo con sus repeticiones: aunque coincidan, el ruido no baja de medio paso.
    """
    ideales, derivadas = curva
    diferencias = datos.tiempos.numpy() - ideales
    quedan = np.arange(len(datos))
    apartados = []
    confirmados = 0
    # Un error puede tapar a otro: si uno posterior es sospechoso, también lo son los anteriores.
    for ronda in range(np.clip(len(datos) // DATOS_POR_APARTADO, 1, MAXIMO_DE_APARTADOS)):
        residuos, palancas = _ajustar(derivadas[quedan], diferencias[quedan])
        z = _desvios(residuos, palancas, sigma_t, paso)

        _, su_altura, veces = np.unique(
            datos.alturas[quedan], return_inverse=True, return_counts=True
        )
        repeticiones = len(quedan) - len(veces)
        if paso and repeticiones > 2:
            medias = np.bincount(su_altura, residuos) / veces
            de_su_media = _desvios(
                residuos - medias[su_altura], 1 / veces[su_altura], sigma_t, paso
            )
            z = np.where(veces[su_altura] > 1, de_su_media, z)

        # Dos repeticiones que discrepan empatan: se elige la más lejana de la curva.
        empatados = z >= EMPATE * z.max()
        peor = np.where(empatados, abs(residuos), -1).argmax()
        apartados.append(int(quedan[peor]))
        por_azar = 2 * len(quedan) * NormalDist().cdf(-z.max())
        if por_azar < falsas_alarmas / ENDURECIMIENTO**ronda:
            confirmados = len(apartados)
        quedan = np.delete(quedan, peor)
    return apartados[:confirmados]


def _ajustar(derivadas: np.ndarray, diferencias: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mínimos cuadrados. Da los residuos, y la palanca de cada dato: cuánto arrastra al ajuste."""
    inversa = np.linalg.pinv(derivadas, rcond=DERIVADA_REDUNDANTE)
    correcciones = inversa @ diferencias
    residuos = diferencias - derivadas @ correcciones
    palancas = (derivadas * inversa.T).sum(axis=1)
    return residuos, palancas


def _desvios(residuos: np.ndarray, palancas: np.ndarray, sigma_t: float, paso: float) -> np.ndarray:
    """A cuántos desvíos de los demás queda cada dato."""
    mejoras = residuos**2 / np.maximum(
        1 - palancas, MENOR_HOLGURA
    )  # Lo que baja Σ residuos² sin él.
    if sigma_t:
        return np.sqrt(mejoras) / sigma_t
    libertad = max(len(residuos) - round(palancas.sum()) - 1, 0)
    por_el_reloj = libertad * (paso / 2) ** 2 + MENOR_RESTO
    resto = np.maximum(residuos @ residuos - mejoras, por_el_reloj)
    # Una t de Student, llevada a la escala de una gaussiana (aproximación de Wallace).
    correccion = (8 * libertad + 1) / (8 * libertad + 3)
    return np.sqrt(libertad * np.log1p(mejoras / resto)) * correccion

"""Busca tiempos y alturas mal anotados, comparando cada uno con lo que predicen los demás.

`centro` y `desvios` dicen cuánto vale cada parámetro antes del ajuste, y con qué incertidumbre.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from ..motor.atipicos import atipicos, linealizar
from ..motor.experimento import Experimento
from .alturas import PorAltura, paso_del_reloj

FALSAS_ALARMAS = 0.01  # De cada control, con datos sanos.
FACTOR_DE_UNA_COMA_PERDIDA = 6  # Multiplica por diez o más, y se nota aun con pocos datos.
MENOR_VARIANZA = 1e-10  # Evita dividir por cero.

# Para culpar a una sola altura.
DESACUERDO_GRANDE = 6
ERROR_DE_UNA_CINTA = 0.04  # La fracción del tiempo que todavía explicaría una cinta mal leída.


class Desacuerdo(NamedTuple):
    """Cuánto se apartan las alturas de la curva."""

    veces: float  # Respecto de lo que cabe esperar de sus repeticiones.
    probabilidad: float  # La de apartarse tanto por azar: es una prueba F.
    residuos: np.ndarray


def tiempos_sospechosos(datos: Experimento, centro: dict, desvios: dict) -> list[int]:
    """Sus posiciones, desde cero."""
    cocientes = (datos.tiempos / datos.alturas.sqrt()).numpy()
    posibles = np.flatnonzero(cocientes < FACTOR_DE_UNA_COMA_PERDIDA * np.median(cocientes))
    resto = datos.solo(posibles)

    libres = dict.fromkeys(["t0", *desvios])  # El retardo se ajusta aunque se lo haya fijado.
    curva = linealizar(resto.alturas, centro, libres)
    paso = paso_del_reloj(resto, riesgo=np.inf)  # Ante la duda, un salto es del reloj.
    for _ in range(2):  # Una errata oculta el paso: se lo vuelve a buscar sin ella.
        raros = atipicos(resto, curva, FALSAS_ALARMAS / 2, paso=paso)
        buenos = np.delete(posibles, raros)
        paso = max(paso, paso_del_reloj(datos.solo(buenos)))
    return np.delete(np.arange(len(datos)), buenos).tolist()


def desacuerdo(
    grupos: PorAltura, centro: dict, desvios: dict, sin: int | None = None
) -> Desacuerdo:
    """Ajusta la curva a la media de cada altura. La altura número `sin` no cuenta."""
    sin_prior = {"g": np.inf, "t0": np.inf}
    desvios = desvios | sin_prior
    ideales, derivadas = linealizar(grupos.alturas, centro, desvios)
    residuos = grupos.medias.numpy() - ideales
    ruido = max(grupos.varianza, MENOR_VARIANZA)
    pesos = 1 / np.sqrt(ruido / grupos.veces.numpy() + grupos.redondeo_comun)
    if sin is not None:
        pesos[sin] = 0

    # Mínimos cuadrados, con cada prior como un dato más.
    de_los_priors = np.diag([1 / desvio for desvio in desvios.values()])
    x = np.vstack([derivadas * pesos[:, None], de_los_priors])
    y = np.concatenate([residuos * pesos, np.zeros(len(desvios))])
    cambios = np.linalg.lstsq(x, y)[0]
    chi2 = ((y - x @ cambios) ** 2).sum()

    libertad = np.count_nonzero(pesos) - len(sin_prior)
    alcanzan_los_datos = libertad > 0 and grupos.libertad > 1
    f = chi2 / libertad if alcanzan_los_datos else np.nan
    probabilidad = float(fdtrc(libertad, grupos.libertad, f))
    return Desacuerdo(float(np.sqrt(f)), probabilidad, residuos - derivadas @ cambios)


def altura_sospechosa(grupos: PorAltura, centro: dict, desvios: dict) -> float | None:
    """La altura sin la cual las demás concuerdan, si hay una sola así."""
    discrepan_mucho = desacuerdo(grupos, centro, desvios).veces > DESACUERDO_GRANDE
    if not discrepan_mucho:
        return None

    residuo_de_cada_candidata = {}
    for j in range(len(grupos.alturas)):
        sin_ella = desacuerdo(grupos, centro, desvios, sin=j)
        if sin_ella.probabilidad > FALSAS_ALARMAS:
            residuo_de_cada_candidata[j] = sin_ella.residuos[j]
    if len(residuo_de_cada_candidata) != 1:
        return None

    # Siempre hay una altura peor que las otras: solo es una errata si una cinta no lo explica.
    j, residuo = residuo_de_cada_candidata.popitem()
    if abs(residuo) > ERROR_DE_UNA_CINTA * grupos.medias[j]:
        return float(grupos.alturas[j])
    return None

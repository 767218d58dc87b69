"""Rechaza números bien escritos que, leídos como caídas, darían una g falsa."""

import re

import numpy as np

from ...motor.caida_libre import g_implicada
from .casilla import tiene_cifras
from .columnas import Columnas
from .tabla import Tabla

OTRA_TABLA = "Una trayectoria, un péndulo u otro experimento se lee con ff.leer_tabla."

# Cuándo una tabla parece una trayectoria.
MINIMO_DE_FILAS = 4
ORDEN_MINIMO = 0.8  # Es 1 si los tiempos siempre suben o siempre bajan, y 0 si están mezclados.
TOLERANCIA_DEL_INTERVALO = 0.05  # Cuánto puede diferir del típico un intervalo parejo.
ERROR_DE_REDONDEO = 0.0011  # En segundos, si los tiempos se anotaron en milésimas.
FRACCION_PAREJA = 0.75
SERIE_LARGA = 8
RANGO_DE_TIEMPOS = 1.7  # El mayor sobre el menor: las repeticiones de una caída no difieren tanto.
FRACCION_QUE_BAJA = 0.7
RANGO_DE_ALTURAS = 1.5
MARCAS_POR_METRO = 20  # Quien elige sus alturas suele usar múltiplos de 5 cm.
TOLERANCIA_DEL_TRAMO = 0.3  # O las deja casi equidistantes.
DISPERSION_DE_G = 0.1

# Cuánto pueden diferir dos repeticiones.
DIFERENCIA_RELATIVA = 0.35
DIFERENCIA_EN_SEGUNDOS = 0.2

# Qué se deduce de 2h/t², en m/s².
G_CREIBLE = 4, 25
G_DE_UN_PENDULO = 0.46, 0.53  # Si T = 2π√(L/g), la cuenta 2L/T² da g/2π² = 0.497.


def exigir_caidas(tabla: Tabla, h: np.ndarray | None, t: np.ndarray, altura_fija: bool) -> None:
    """En unas caídas se eligen las alturas; en una trayectoria, los instantes."""
    completas = np.isfinite(t if h is None else h + t)
    t = t[completas]
    if len(t) < MINIMO_DE_FILAS or not _van_en_orden(t):
        return

    if h is None:
        es_mucho_para_repeticiones = len(t) >= SERIE_LARGA or t.max() > RANGO_DE_TIEMPOS * t.min()
        es_una_trayectoria = (altura_fija or _van_parejos(t)) and es_mucho_para_repeticiones
    else:
        h = h[completas]
        es_una_trayectoria = _baja_con_el_tiempo(h, t) or (_van_parejos(t) and not _son_elegidas(h))
        _anotar_si_g_varia(tabla, h, t)

    if es_una_trayectoria:
        raise tabla.rechazo(
            "Avanza como una sola trayectoria: usar ff.leer_tabla. Si son caídas separadas, pasar "
            "sus números a ff.Experimento(alturas, tiempos)."
        )


def _van_en_orden(t: np.ndarray) -> bool:
    sentidos = np.sign(np.diff(t))
    return abs(sentidos.mean()) >= ORDEN_MINIMO


def _van_parejos(t: np.ndarray) -> bool:
    """Si casi todos los intervalos son iguales, como entre los cuadros de un video."""
    intervalos = np.diff(t)
    redondeo = ERROR_DE_REDONDEO if all(t == t.round(3)) else 0
    parejos = np.isclose(
        intervalos, np.median(intervalos), rtol=TOLERANCIA_DEL_INTERVALO, atol=redondeo
    )
    return bool(parejos.mean() > FRACCION_PAREJA)


def _baja_con_el_tiempo(h: np.ndarray, t: np.ndarray) -> bool:
    """En unas caídas pasa lo contrario: a más altura, más tiempo."""
    bajadas = np.diff(h) * np.diff(t) < 0
    return bajadas.mean() > FRACCION_QUE_BAJA and h.max() > RANGO_DE_ALTURAS * h.min()


def _son_elegidas(h: np.ndarray) -> bool:
    marcas = (h * MARCAS_POR_METRO).round(6)
    son_redondas = all(marcas % 1 == 0)
    tramos = np.diff(h)
    son_equidistantes = np.ptp(tramos) < TOLERANCIA_DEL_TRAMO * abs(tramos.mean())
    return son_redondas or son_equidistantes


def _anotar_si_g_varia(tabla: Tabla, h: np.ndarray, t: np.ndarray) -> None:
    """Las marcas de una regla rayada pasan por caídas, pero cada una da otra g."""
    g = 2 * h[t > 0] / t[t > 0] ** 2
    hay_repeticiones = len(set(h)) < len(h)
    if len(g) <= MINIMO_DE_FILAS or hay_repeticiones:
        return
    if np.ptp(g) > DISPERSION_DE_G * np.median(g):
        tabla.notas.append(
            f"2h/t² va de {min(g):.3g} a {max(g):.3g} m/s²: si son marcas de una sola caída, "
            "hace falta h0"
        )


def exigir_repeticiones(tabla: Tabla, tiempos: Columnas) -> None:
    """Varias columnas de tiempos valen si se llaman t1, t2… y se parecen a la primera."""
    # A un nombre repetido, leer_tabla le agrega «_2».
    nombres = [re.sub(r"_\d+$", "", tabla.nombres[j]) for j in tiempos.posiciones]
    se_llaman_igual = len(set(nombres)) == 1
    estan_numeradas = all(tiene_cifras(nombre) for nombre in nombres)
    if (se_llaman_igual or estan_numeradas) and _se_parecen(tiempos):
        return
    raise tabla.rechazo(
        f"Si todas son repeticiones: columna_tiempo={[j + 1 for j in tiempos.posiciones]}. "
        "Si no, elegir. Un inicio y un fin se reemplazan por su resta."
    )


def _se_parecen(tiempos: Columnas) -> bool:
    """Una columna difiere de la primera si se aleja en más de una fila, y en más de la mitad."""
    primera = tiempos.valores[:, :1]
    diferencias = abs(tiempos.valores - primera)
    tolerancia = DIFERENCIA_RELATIVA * primera
    if all(tiempos.unidades):  # Si no, todavía no se sabe si son segundos.
        tolerancia = np.minimum(tolerancia, DIFERENCIA_EN_SEGUNDOS)

    lejanas = (diferencias > tolerancia).sum(axis=0)
    comparables = np.isfinite(diferencias).sum(axis=0)
    difieren = (lejanas > 1) & (lejanas > comparables / 2)
    return not difieren.any()


def exigir_una_g_posible(tabla: Tabla, h: np.ndarray, t: np.ndarray, faltan: list[str]) -> None:
    """Suponer metros y segundos solo vale si con ellos la g se parece a la de la Tierra."""
    g = g_implicada(h, t)
    if faltan and not G_CREIBLE[0] <= g <= G_CREIBLE[1]:
        remedio = f"indicar las unidades que sean, como en {', '.join(faltan)}"
        raise tabla.rechazo(f"En metros y segundos, 2h/t² da {g:.3g} m/s²: {remedio}. {OTRA_TABLA}")
    if G_DE_UN_PENDULO[0] < g < G_DE_UN_PENDULO[1]:
        raise tabla.rechazo(f"2h/t² da {g:.2g} m/s², como con un péndulo. {OTRA_TABLA}")

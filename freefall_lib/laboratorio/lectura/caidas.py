"""`leer_datos`: de una tabla a un Experimento. Dice qué entendió, o qué le falta saber."""

from typing import Any

import numpy as np
import pandas as pd

from ...motor.entradas import positivo, vector
from ...motor.experimento import Experimento
from .apertura import abrir
from .casilla import interpretar
from .columnas import Columnas, convertir, elegir
from .controles import OTRA_TABLA, exigir_caidas, exigir_repeticiones, exigir_una_g_posible
from .tabla import Tabla

SIN_TIEMPOS = "Ninguna columna tiene nombre de tiempo: dar uno o más números en columna_tiempo."
FALTA_ALTURA = "Falta la altura. Si fue siempre la misma, darla en metros, como en altura=1.5."
SOBRA_ALTURA = "La tabla ya trae las alturas: sobra la opción altura."
OTRAS_FORMAS = (
    "Si las alturas están en una columna, su número va en columna_altura; si hay una columna por "
    "altura, dejar una sola fila de nombres, como «t (50 cm)». Cada magnitud va en una columna, "
    f"con un número por celda, y un inicio y un fin se reemplazan por su resta. {OTRA_TABLA}"
)


def leer_datos(
    origen: Any,
    *,
    columna_altura: Any = None,
    columna_tiempo: Any = None,
    unidad_altura: str | None = None,
    unidad_tiempo: str | None = None,
    cuadros_por_segundo: float | None = None,
    altura: float | None = None,
    hoja: str | None = None,
    omitir: Any = None,
    conservar: Any = None,
) -> Experimento:
    """Las caídas de un archivo, de una tabla escrita entre comillas triples o de un DataFrame.

    Las opciones hacen falta si un mensaje las pide. Una columna se indica por su nombre o su
    número, desde 1; una fila, por su línea o por el texto de una celda; varias, con una lista.
    """
    tabla = abrir(origen, hoja, omitir, conservar)
    de_alturas, de_tiempos = _ubicar(tabla, columna_altura, columna_tiempo)
    alturas = convertir(tabla, de_alturas, "altura", unidad_altura)
    tiempos = convertir(tabla, de_tiempos, "tiempo", unidad_tiempo, cuadros_por_segundo)
    if len(de_tiempos) == 1:  # Con repeticiones, no es una trayectoria.
        posiciones = alturas.valores[:, 0] if de_alturas else None
        exigir_caidas(tabla, posiciones, tiempos.valores[:, 0], altura_fija=altura is not None)

    # Las alturas vienen en una columna, en los nombres de las de tiempos o en la opción.
    en_los_nombres = [interpretar(tabla.nombres[j]).altura for j in de_tiempos]
    las_trae_la_tabla = bool(de_alturas) or all(en_los_nombres)
    if las_trae_la_tabla and altura is not None:
        raise tabla.rechazo(SOBRA_ALTURA)
    if not las_trae_la_tabla and altura is None:
        raise tabla.rechazo(f"{FALTA_ALTURA} {OTRAS_FORMAS}")
    if columna_tiempo is None and not all(en_los_nombres):
        exigir_repeticiones(tabla, tiempos)

    if de_alturas:
        h = alturas.valores
    elif altura is None:
        h = np.array(en_los_nombres)
    else:
        h = np.array([positivo(altura, "altura")])
    datos = _emparejar(tabla, h, tiempos.valores, alturas_en_columna=bool(de_alturas))

    faltan = _unidades_que_faltan(alturas, tiempos)
    exigir_una_g_posible(tabla, datos.alturas.numpy(), datos.tiempos.numpy(), faltan)

    ya_esta_a_la_vista = isinstance(origen, pd.DataFrame | pd.Series)
    if tabla.notas or faltan or not ya_esta_a_la_vista:
        leido = _describir(tabla, alturas, "altura", "m") + _describir(
            tabla, tiempos, "tiempo", "s"
        )
        if not de_alturas:
            leido.insert(0, f"altura: {', '.join(f'{fija:g}' for fija in h)} m")
        print(f"Mediciones leídas: {len(datos)}", *leido, *tabla.notas, sep="\n  ")
    return datos


def _ubicar(tabla: Tabla, columna_altura: Any, columna_tiempo: Any) -> tuple[list[int], list[int]]:
    """Las posiciones de las columnas de alturas, que pueden faltar, y de las de tiempos."""
    de_alturas = elegir(tabla, "altura", columna_altura)
    de_tiempos = elegir(tabla, "tiempo", columna_tiempo)
    usadas = de_alturas + de_tiempos
    hay_una_repetida = len(set(usadas)) < len(usadas)
    if not de_tiempos or hay_una_repetida:
        raise tabla.rechazo(f"{SIN_TIEMPOS} {OTRAS_FORMAS}")

    if len(de_alturas) > 1:
        se_dieron_de_a_pares = columna_altura and columna_tiempo
        if not se_dieron_de_a_pares or len(de_alturas) != len(de_tiempos):
            raise tabla.rechazo(
                f"Las columnas {[j + 1 for j in de_alturas]} pueden ser alturas: indicar "
                "columna_altura y columna_tiempo. Con dos listas, van de a pares."
            )
    tabla.exigir_nombres(usadas)
    return de_alturas, de_tiempos


def _emparejar(tabla: Tabla, h: np.ndarray, t: np.ndarray, alturas_en_columna: bool) -> Experimento:
    """Una caída por cada tiempo anotado. `t` es de forma (filas, columnas), y `h` se le ajusta."""
    h = np.broadcast_to(h, t.shape)
    lineas = np.array(tabla.lineas)
    hay_altura = ~np.isnan(h)
    hay_tiempo = ~np.isnan(t)
    es_el_origen = (h == 0) & (t == 0)
    es_una_caida = (h > 0) & (t > 0)

    sin_tiempo = alturas_en_columna & hay_altura.any(axis=1) & ~hay_tiempo.any(axis=1)
    sin_altura = (hay_tiempo & ~hay_altura).any(axis=1)
    imposible = (hay_tiempo & ~es_una_caida & ~es_el_origen).any(axis=1)
    fallas = {
        "falta el tiempo: completarlo": lineas[sin_tiempo],
        "falta la altura: completarla": lineas[sin_altura],
        "la altura o el tiempo no es mayor que cero": lineas[imposible],
    }
    for causa, afectadas in fallas.items():
        if len(afectadas) > 0:
            raise tabla.error(int(afectadas[0]), causa)

    for linea in lineas[es_el_origen.any(axis=1)]:
        tabla.notas.append(f"{tabla.renglon} {linea}, sin usar: es el origen")

    filas_de_las_caidas, _ = es_una_caida.nonzero()
    sus_lineas = lineas[filas_de_las_caidas].tolist() if tabla.renglon == "línea" else []
    alturas = vector(h[es_una_caida], "alturas")
    tiempos = vector(t[es_una_caida], "tiempos")
    return Experimento(alturas, tiempos, tuple(sus_lineas))


def _unidades_que_faltan(alturas: Columnas, tiempos: Columnas) -> list[str]:
    """Un ejemplo de la opción que daría cada unidad que el archivo no trae."""
    opciones = []
    if "" in alturas.unidades:
        opciones.append('unidad_altura="cm"')
    if "" in tiempos.unidades:
        opciones.append('unidad_tiempo="ms"')
    return opciones


def _describir(tabla: Tabla, columnas: Columnas, magnitud: str, supuesta: str) -> list[str]:
    """Un renglón por columna, con la unidad en que se la leyó."""
    renglones = []
    for j, unidad in zip(columnas.posiciones, columnas.unidades):
        nombre = tabla.nombres[j] or j + 1
        unidad = unidad or f"{supuesta} (el archivo no trae la unidad)"
        renglones.append(f"{magnitud}: columna «{nombre}», en {unidad}")
    return renglones

"""Lee los números de una columna. Uno mal escrito o ambiguo detiene la lectura."""

import re

import numpy as np

from .casilla import NUMERO, Cantidad, cantidad
from .libro import SIN_CALCULAR
from .nombres import FACTOR
from .tabla import Tabla

AMBIGUO = re.compile(r"[+-]?[1-9]\d{0,2}(?P<signo>[.,])\d{3}(?![\deE])")  # ¿«1.300» es 1300 o 1.3?
MENOR_MEDIDA_CREIBLE = 0.02  # En metros o en segundos.
LETRAS_CITADAS = 40


def leer_columna(tabla: Tabla, j: int, unidad: str) -> tuple[np.ndarray, str]:
    """Sus números, con NaN en los huecos, y su unidad: la dada o, si no, la de sus celdas."""
    celdas = tabla.columna(j)
    numeros = [cantidad(celda) for celda in celdas]
    if not unidad:
        unidad = next((numero.unidad for numero in numeros if numero and numero.unidad), "")
    con_miles = _pueden_tener_miles(tabla, celdas, unidad)

    for linea, celda, numero in zip(tabla.lineas, celdas, numeros):
        if celda == SIN_CALCULAR:
            causa = "es una fórmula sin su resultado: abrir el libro y volver a guardarlo"
        elif celda and not numero:
            causa = "no es un número: corregirlo"
            if not any(numeros):
                causa += ", o indicar otra columna_altura o columna_tiempo"
        elif numero and numero.unidad not in ("", unidad):
            causa = f"no está en {unidad}: escribir toda la columna en una sola unidad"
        elif celda in con_miles:
            causa = "puede tener miles: escribirlo sin separador, o con un decimal más"
        else:
            continue
        raise tabla.error(linea, f"«{celda[:LETRAS_CITADAS]}» {causa}")

    return np.array([numero.valor if numero else np.nan for numero in numeros]), unidad


def _pueden_tener_miles(tabla: Tabla, celdas: list[str], unidad: str) -> set[str]:
    """Las celdas como «1.300» cuyo signo, por lo que las rodea, quizá no sea el decimal."""
    claras = [celda for celda in celdas if not AMBIGUO.match(celda)]
    signos_de_la_columna = set("".join(claras))
    ambiguas = {}
    for celda in celdas:
        ambiguo = AMBIGUO.match(celda)
        if ambiguo and ambiguo["signo"] not in signos_de_la_columna:
            ambiguas[celda] = ambiguo["signo"]
    if not ambiguas:
        return set()

    hay_cientos = any(re.fullmatch(r"\d{3}", celda) for celda in claras)  # «1.300» junto a «850».
    decimales = _signos_decimales(tabla)
    dudosas = set()
    for celda, signo in ambiguas.items():
        el_decimal_es_otro = bool(decimales - {signo})
        if hay_cientos or el_decimal_es_otro or _es_increible(cantidad(celda), unidad):
            dudosas.add(celda)
    return dudosas


def _es_increible(numero: Cantidad | None, unidad: str) -> bool:
    """Leído con decimales, «1.300» en milímetros sería una caída de poco más de uno."""
    return numero is not None and abs(numero.valor) * FACTOR.get(unidad, 1) < MENOR_MEDIDA_CREIBLE


def _signos_decimales(tabla: Tabla) -> set[str]:
    """Los de sus números sin ambigüedad o, a falta de ellos, el que sugiere su separador."""
    if not tabla.separador:  # En un xlsx o en un DataFrame, el punto lo escribió Python.
        return set()
    signos: set[str] = set()
    for celda in {celda for fila in tabla.filas for celda in fila.celdas}:
        numero = NUMERO.match(celda)
        if numero and cantidad(celda) and not AMBIGUO.match(celda):
            signos |= set(numero[0].rstrip(".,")) & {".", ","}
    if not signos and tabla.separador == ";":  # Lo usan las planillas cuya coma es decimal.
        return {","}
    return signos

"""`leer_tabla`: un péndulo, una trayectoria o la planilla de un curso, como DataFrame."""

from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd

from .apertura import abrir
from .casilla import cantidad, interpretar
from .libro import SIN_CALCULAR
from .nombres import GRUPO
from .numeros import leer_columna
from .tabla import Tabla

CIFRAS_EXACTAS = 15  # Las que conserva un float.


def leer_tabla(
    origen: Any, *, hoja: str | None = None, omitir: Any = None, conservar: Any = None
) -> pd.DataFrame:
    """Cualquier tabla, sin convertir unidades. El índice es la línea de cada fila en el archivo."""
    tabla = abrir(origen, hoja, omitir, conservar)
    tabla.exigir_nombres([])

    columnas: dict[str | int, Any] = {}
    for j, nombre in enumerate(tabla.nombres):
        if not nombre and not any(tabla.columna(j)):
            continue
        if _es_de_texto(tabla, j):
            valores: Any = [celda or None for celda in tabla.columna(j)]
        else:
            nombre, valores = _como_numeros(tabla, j)
        clave = _sin_repetir(nombre, columnas) if nombre else j + 1
        columnas[clave] = valores

    for nota in tabla.notas:
        print(nota[0].upper() + nota[1:])
    return pd.DataFrame(columnas, index=pd.Index(tabla.lineas, name=tabla.renglon))


def _sin_repetir(nombre: str, usados: Container) -> str:
    """El segundo «x» se llama «x_2»."""
    libre = nombre
    veces = 1
    while libre in usados:
        veces += 1
        libre = f"{nombre}_{veces}"
    return libre


def _es_de_texto(tabla: Tabla, j: int) -> bool:
    """Si la mitad de sus celdas son números, las demás son erratas, salvo que se las conserve."""
    celdas = tabla.columna(j)
    if GRUPO.fullmatch(tabla.nombres[j]) and not "".join(celdas).isdecimal():
        return True

    llenas = {linea: celda for linea, celda in zip(tabla.lineas, celdas) if celda}
    textos = {linea: celda for linea, celda in llenas.items() if not cantidad(celda)}
    if not textos or SIN_CALCULAR in celdas:
        return False

    dudosas = textos.keys() - tabla.conservadas
    if dudosas and len(textos) <= len(llenas) / 2:
        linea = min(dudosas)
        conservar = sorted(dudosas | tabla.conservadas)
        remedio = f"corregirlo o, si son nombres, conservar={conservar}"
        raise tabla.error(linea, f"«{textos[linea]}» no es un número: {remedio}")

    if any(celda[:1].isdigit() for celda in celdas):
        tabla.notas.append(f"la columna {j + 1} queda como texto, por «{textos[min(textos)]}»")
    return True


def _como_numeros(tabla: Tabla, j: int) -> tuple[str, np.ndarray]:
    """El nombre de la columna, con la unidad de sus celdas si no la traía, y sus valores."""
    nombre = tabla.nombres[j]
    unidad_del_nombre = interpretar(nombre).unidad
    numeros, unidad = leer_columna(tabla, j, unidad_del_nombre)
    if unidad != unidad_del_nombre:
        nombre = f"{nombre} ({unidad})".strip()
    if all(_es_entero(celda) for celda in tabla.columna(j)):
        numeros = numeros.astype("int64")
    return nombre, numeros


def _es_entero(celda: str) -> bool:
    return celda.removeprefix("-").isdecimal() and len(celda) <= CIFRAS_EXACTAS

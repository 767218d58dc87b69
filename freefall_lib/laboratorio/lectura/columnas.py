"""Elige las columnas de alturas o de tiempos, y las pasa a metros o a segundos."""

import re
from typing import Any, NamedTuple

import numpy as np

from ...motor.entradas import positivo
from .casilla import claves, interpretar, simbolo, simplificar
from .nombres import FACTOR, MAGNITUD
from .numeros import leer_columna
from .tabla import Tabla

DECIMALES = 12  # Redondear a tantos quita el error de multiplicar: 288 ms da justo 0.288 s.


class Columnas(NamedTuple):
    """Las de una magnitud, ya convertidas."""

    posiciones: list[int]
    valores: np.ndarray  # (filas, columnas), con NaN en los huecos.
    unidades: list[str]  # La que traía cada una; vacía, si no traía ninguna.


def elegir(tabla: Tabla, magnitud: str, opcion: Any) -> list[int]:
    """Las que pide la opción, por su nombre o su número; si no se la dio, las que se llaman así."""
    if opcion is not None:
        return _pedidas(tabla, magnitud, opcion)

    rotulos = [interpretar(nombre) for nombre in tabla.nombres]
    llamadas_asi = [j for j, rotulo in enumerate(rotulos) if rotulo.magnitud == magnitud]
    if llamadas_asi or magnitud == "altura":
        return llamadas_asi

    # Ninguna se llama «tiempo»: sirven la diferencia de un cronómetro de phyphox, los cuadros de un
    # video o las columnas tituladas con su altura.
    nombres = [simplificar(nombre) for nombre in tabla.nombres]
    if any(re.match("start|inicio", nombre) for nombre in nombres):
        return [j for j, nombre in enumerate(nombres) if re.match("diff?erenc", nombre)]
    return [j for j, rotulo in enumerate(rotulos) if rotulo.magnitud == "cuadros" or rotulo.altura]


def _pedidas(tabla: Tabla, magnitud: str, opcion: Any) -> list[int]:
    nombres = [simplificar(nombre) for nombre in tabla.nombres]
    posiciones = []
    for clave in claves(opcion):
        halladas = [j for j, nombre in enumerate(nombres) if clave in (j + 1, nombre)]
        if not halladas:
            raise tabla.rechazo(f"No hay una columna {clave!r}: corregir columna_{magnitud}.")
        posiciones += halladas
    return posiciones


def convertir(
    tabla: Tabla, posiciones: list[int], magnitud: str, pedida: Any, cuadros_por_segundo: Any = None
) -> Columnas:
    """Lee esas columnas. `pedida` es la unidad que se indicó con una opción, si hubo alguna."""
    admitidas = [unidad for unidad in FACTOR if MAGNITUD[unidad] == magnitud]
    factores = {"": 1.0} | FACTOR
    if cuadros_por_segundo is not None:
        factores["cuadros"] = 1 / positivo(cuadros_por_segundo, "cuadros_por_segundo")
        pedida = pedida or "cuadros"

    escritas = [interpretar(tabla.nombres[j]).unidad for j in posiciones]
    de_otra_columna = max(escritas, default="")  # Si una repetición dice su unidad, vale en todas.
    valores = np.empty((len(tabla.filas), len(posiciones)))
    unidades = []
    for i, (j, escrita) in enumerate(zip(posiciones, escritas)):
        esperada = simbolo(str(pedida or escrita or de_otra_columna))
        numeros, unidad = leer_columna(tabla, j, esperada)
        if escrita in FACTOR and escrita != unidad:
            raise tabla.rechazo(f"La columna {j + 1} dice {escrita}: sobra la opción de {pedida}.")
        if unidad and unidad not in admitidas:
            raise tabla.rechazo(f"unidad_{magnitud} admite {admitidas}, no «{unidad}».")
        if unidad == "cuadros" and cuadros_por_segundo is None:
            raise tabla.rechazo("Falta la velocidad del video, como en cuadros_por_segundo=240.")
        valores[:, i] = (numeros * factores[unidad]).round(DECIMALES)
        unidades.append(unidad)
    return Columnas(posiciones, valores, unidades)

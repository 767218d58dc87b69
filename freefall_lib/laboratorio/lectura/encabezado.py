"""Encuentra los nombres de las columnas, debajo de los títulos y en uno o más pisos."""

from itertools import pairwise, zip_longest
from typing import Any

from .casilla import cantidad, interpretar, simplificar
from .filas import lineas_pedidas
from .nombres import MAGNITUD, UNIDAD
from .tabla import Fila, Tabla


def encabezar(filas: list[Fila], omitir: Any) -> Tabla:
    """El encabezado es la última fila de nombres antes de la primera con dos números."""
    omitidas = lineas_pedidas(omitir, filas)
    celdas = [[] if fila.linea in omitidas else fila.celdas for fila in filas]
    numeros = [_columnas_con_mediciones(fila, debajo) for fila, debajo in pairwise([*celdas, []])]

    primera, ancho = _primera_medicion(celdas, numeros)
    piso_de_abajo = None
    for i in range(primera):
        es_de_nombres = not numeros[i] and sum(map(bool, celdas[i])) >= ancho
        llega_hasta_los_numeros = any(celdas[i][min(numeros[primera], default=0) :])
        if es_de_nombres and llega_hasta_los_numeros:
            piso_de_abajo = i
    if piso_de_abajo is None:
        con_numeros = [i for i in range(len(filas)) if numeros[i]]
        return Tabla([], filas[min(con_numeros, default=0) :])

    nombres, piso_de_arriba = _sumar_los_pisos(celdas, piso_de_abajo)
    if nombres[0] == "#" and len(celdas[primera]) < len(nombres):  # Así los escribe NumPy.
        nombres = nombres[1:]
    nombres = [nombre.removeprefix("# ") for nombre in nombres]

    # Un título con dos números podría ser una medición: se avisa que quedó afuera.
    salteadas = [i for i in range(piso_de_arriba) if len(numeros[i]) > 1]
    notas = [f"línea {filas[i].linea}, sin usar: {celdas[i]}" for i in salteadas]
    return Tabla(nombres, filas[piso_de_abajo + 1 :], notas)


def magnitudes(nombres: list[str]) -> set[str | None]:
    """Las que se reconocen entre esos nombres de columna."""
    con_letra_inicial = [nombre for nombre in nombres if nombre[:1].isalpha()]
    return {interpretar(nombre).magnitud for nombre in con_letra_inicial} - {None}


def _primera_medicion(celdas: list[list[str]], numeros: list[list[int]]) -> tuple[int, int]:
    """Su posición, y cuántos números se le exigieron: dos, salvo que ninguna fila los tenga."""
    # Si una fila nombra los tiempos, los números anteriores son de los títulos.
    desde = 0
    for i, fila in enumerate(celdas):
        if not numeros[i] and "tiempo" in magnitudes(fila):
            desde = i
            break

    mas_numeros = max((len(columnas) for columnas in numeros[desde:]), default=0)
    ancho = min(2, mas_numeros)
    completas = [i for i in range(desde, len(celdas)) if len(numeros[i]) >= ancho]
    return min(completas, default=0), ancho


def _columnas_con_mediciones(celdas: list[str], debajo: list[str]) -> list[int]:
    """Las que traen números, salvo que esos números sean nombres de columna."""
    columnas = [j for j, celda in enumerate(celdas) if cantidad(celda)]
    son_nombres = (
        _numeran_las_repeticiones(celdas, columnas, debajo)
        or _son_alturas_sobre_sus_tiempos(celdas, debajo)
        or len(magnitudes(celdas)) > 1
    )
    return [] if son_nombres else columnas


def _numeran_las_repeticiones(celdas: list[str], columnas: list[int], debajo: list[str]) -> bool:
    """Como en «altura, 1, 2, 3», cuando debajo de «altura» hay un número."""
    numeracion = [str(n + 1) for n in range(len(columnas))]
    if len(columnas) < 2 or [celdas[j] for j in columnas] != numeracion:
        return False
    return any(cantidad(celda) for celda in debajo[: columnas[0]])


def _son_alturas_sobre_sus_tiempos(celdas: list[str], debajo: list[str]) -> bool:
    """Como en «50 cm, 1 m», cuando debajo hay números que no son alturas."""
    de_abajo = _magnitudes_de_los_numeros(debajo)
    if not de_abajo or "altura" in de_abajo:
        return False
    return _magnitudes_de_los_numeros(celdas) == {"altura"}


def _magnitudes_de_los_numeros(celdas: list[str]) -> set[str | None]:
    """Según la unidad de cada uno. La de un número sin unidad es None."""
    return {MAGNITUD.get(numero.unidad) for numero in map(cantidad, celdas) if numero}


def _sumar_los_pisos(celdas: list[list[str]], piso: int) -> tuple[list[str], int]:
    """Sube desde ese piso mientras siga el encabezado. Da los nombres y hasta dónde llegó."""
    nombres = celdas[piso]
    while piso > 0:
        arriba = celdas[piso - 1]
        pares = list(zip_longest(arriba, nombres, fillvalue=""))
        if _son_unidades(nombres):
            nombres = [_con_su_unidad(nombre, unidad) for nombre, unidad in pares]
        elif magnitudes(arriba) and _se_complementan(pares):
            nombres = _subdividir(pares)
        else:
            break
        piso -= 1
    return nombres, piso


def _son_unidades(celdas: list[str]) -> bool:
    """Si lo son más de la mitad de las que no están vacías."""
    llenas = [celda for celda in celdas if celda]
    unidades = [
        celda
        for celda in llenas
        if celda.startswith(("(", "[")) or UNIDAD.fullmatch(simplificar(celda))
    ]
    return len(unidades) > len(llenas) / 2


def _con_su_unidad(nombre: str, unidad: str) -> str:
    if not unidad or f"({unidad})" in nombre:
        return nombre
    return f"{nombre} ({unidad.strip('()[]')})"


def _se_complementan(pares: list[tuple[str, str]]) -> bool:
    """Si cada piso tiene un nombre donde el otro no, como cuando hay celdas combinadas."""
    solo_arriba = any(arriba and not abajo for arriba, abajo in pares)
    solo_abajo = any(abajo and not arriba for arriba, abajo in pares)
    return solo_arriba and solo_abajo


def _subdividir(pares: list[tuple[str, str]]) -> list[str]:
    """«Tiempo», sobre «1» y «2», da «Tiempo 1» y «Tiempo 2»."""
    nombres = []
    vigente = ""  # Un nombre de arriba sigue valiendo hacia la derecha, hasta que aparece otro.
    for arriba, abajo in pares:
        vigente = arriba or vigente
        nombres.append(f"{vigente} {abajo}".strip() if abajo else arriba)
    return nombres

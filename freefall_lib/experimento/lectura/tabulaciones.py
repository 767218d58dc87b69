"""Dos tabulaciones seguidas pueden encerrar una celda vacía, o estar solo para alinear."""

from dataclasses import replace

from .celdas import Fila
from .rotulos import cantidad
from .tabla import Tabla


def realinear(tabla: Tabla) -> Tabla:
    """Devuelve cada número a la columna de su nombre o, si hay dudas, pregunta."""
    nombradas = [j for j, nombre in enumerate(tabla.nombres) if nombre]
    sin_nombre = [j for j, n in enumerate(tabla.nombres) if not n and any(tabla.nombres[:j])]
    # Una fila corrida deja un hueco bajo un nombre, y un número donde no hay ninguno.
    corridas = [
        linea
        for linea, celdas in tabla.filas
        if not all(celdas[j] for j in nombradas) and any(cantidad(celdas[j]) for j in sin_nombre)
    ]
    if not corridas:
        return tabla
    juntas = [Fila(linea, list(filter(None, celdas))) for linea, celdas in tabla.filas]
    completas = all(len(celdas) == len(nombradas) for _, celdas in juntas)
    if completas and len(corridas) == len(juntas) and min(sin_nombre) > max(nombradas):
        return replace(tabla, nombres=list(filter(None, tabla.nombres)), filas=juntas)
    raise tabla.error(
        corridas[0],
        "hay números en una columna sin nombre. Si las tabulaciones seguidas están para alinear, "
        "dejar una sola entre dos columnas; si no, titular cada columna.",
    )

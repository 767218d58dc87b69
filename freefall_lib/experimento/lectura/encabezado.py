"""Encuentra el encabezado entre los títulos y las notas con que empieza un archivo."""

from collections.abc import Iterator
from itertools import accumulate, zip_longest
from typing import NamedTuple

from .celdas import Fila
from .rotulos import UNIDAD, cantidad, interpretar, simplificar


class Encabezado(NamedTuple):
    nombres: list[str]  # Ninguno, si la tabla no los trae.
    desde: int  # Su primera fila, contando desde cero.
    hasta: int  # La primera fila que le sigue.

    def es_de_caidas(self) -> bool:
        return {"altura", "tiempo"} <= {interpretar(nombre).magnitud for nombre in self.nombres}

    def cifras(self, filas: list[Fila]) -> int:
        """Cuántas cifras de esas filas quedan en un número, debajo de un nombre."""
        total = 0
        for _, celdas in filas:
            numeros = {j: numero for j, celda in enumerate(celdas) if (numero := cantidad(celda))}
            if self.nombres:
                numeros = {j: n for j, n in numeros.items() if any(self.nombres[j : j + 1])}
            elif len(numeros) <= len(celdas) / 2:  # Puede ser un encabezado mal partido.
                continue
            total += sum(c.isdigit() for numero in numeros.values() for c in numero.cifras)
        return total


def buscar_encabezado(filas: list[Fila]) -> Encabezado:
    """El primero que nombra alturas y tiempos; si no hay, el que tiene más números debajo."""
    sigue = [fila.celdas for fila in filas[1:]] + [[]]
    es_texto = [_son_nombres(fila.celdas, debajo) for fila, debajo in zip(filas, sigue)]
    mejor = Encabezado([], 0, 0)
    sin_titulos = len(filas[0].celdas) > 1 and all(map(cantidad, filas[0].celdas))
    record = (False, mejor.cifras(filas) if sin_titulos and not es_texto[0] else 0, 0)
    for i in range(len(filas)):
        if not es_texto[i] or (i and _son_unidades(filas[i].celdas, mas_de=0.5)):
            continue
        candidato = _con_sus_pisos(filas, i)
        # Su bloque va de la primera fila con números hasta lo que podría ser otro encabezado.
        inicio = next((k for k in range(candidato.hasta, len(filas)) if not es_texto[k]), None)
        if inicio is None:
            break
        otros = (k for k in range(inicio, len(filas)) if es_texto[k] and filas[k].celdas[1:])
        de_caidas = candidato.es_de_caidas()
        merito = -inicio if de_caidas else candidato.cifras(filas[inicio : next(otros, None)])
        unidades = sum(bool(interpretar(nombre).unidad) for nombre in candidato.nombres)
        puntaje = (de_caidas, merito, unidades * de_caidas)
        if puntaje >= record and candidato.nombres != mejor.nombres:
            mejor, record = candidato, puntaje
    return mejor


def _son_nombres(celdas: list[str], debajo: list[str]) -> bool:
    """No traen números, o son como «50 cm, 100 cm» y debajo hay números en otra unidad."""
    columnas = [j for j, celda in enumerate(celdas) if cantidad(celda)]
    arriba, abajo = (
        {
            numero.unidad
            for j, celda in enumerate(fila)
            if j in columnas and (numero := cantidad(celda))
        }
        for fila in (celdas, debajo)
    )
    rotulan = len(columnas) > 1 and len(arriba) == 1 and all(arriba)
    return not columnas or (rotulan and bool(abajo) and arriba.isdisjoint(abajo))


def _son_unidades(celdas: list[str], mas_de: float) -> bool:
    textos = [simplificar(celda) for celda in celdas if celda]
    unidades = [t for t in textos if t.startswith(("(", "[")) or UNIDAD.fullmatch(t)]
    return len(unidades) > mas_de * len(textos) and not any(map(cantidad, celdas))


def _con_sus_pisos(filas: list[Fila], desde: int) -> Encabezado:
    """Une a una fila las que la completan: una de unidades, o «1, 2, 3» debajo de «Tiempo»."""
    nombres, hasta = filas[desde].celdas, desde + 1
    for _, celdas in filas[hasta : hasta + 2]:
        pares = list(zip_longest(nombres, celdas, fillvalue=""))
        llenas = [celda for celda in celdas if celda]
        numeros = [celda for celda in llenas if cantidad(celda)]
        subdivide = any(b and not a for a, b in pares) or all(
            interpretar(celda).magnitud for celda in llenas
        )
        if _son_unidades(celdas, mas_de=0.49):
            unidades = [f"({b})" if b and b[0] not in "([" else b for _, b in pares]
            nombres = [a if u in a else f"{a} {u}".strip() for (a, _), u in zip(pares, unidades)]
        elif (
            subdivide
            and min(len(llenas), sum(map(bool, nombres))) > 1
            and numeros == [str(n + 1) for n in range(len(numeros))] != ["1"]
        ):
            arriba: Iterator[str] = accumulate((a for a, _ in pares), lambda antes, a: a or antes)
            nombres = [f"{todo} {b}".strip() if b else a for todo, (a, b) in zip(arriba, pares)]
        else:
            break
        hasta += 1
    # numpy escribe el encabezado como un comentario; pero «#» puede ser una columna.
    if nombres[0] == "#" and all(len(fila.celdas) < len(nombres) for fila in filas[hasta:]):
        nombres = nombres[1:]
    return Encabezado([nombre.removeprefix("# ") for nombre in nombres], desde, hasta)

"""Decide qué filas de una tabla son mediciones, y las deja todas del mismo largo."""

import re
from collections import Counter
from typing import Any
from unicodedata import normalize

from .archivo import DEMASIADO, MAXIMO_DE_CELDAS, MAXIMO_DE_COLUMNAS
from .casilla import NUMERO, cantidad, claves, es_hueco, simplificar, tiene_cifras
from .nombres import CUENTA, GRUPO, RESUMENES
from .tabla import Fila, Tabla, enumerar

COMENTARIO = re.compile(r"#( |$|\d+[.,])|```")
FRASE = re.compile(
    r"[^\W\d]{3}"  # Empieza con tres letras,
    r"(?!.*\d[.,]\d+$)"  # no termina en una medición
    r"[^\t]* [^\t]*"  # y tiene varias palabras, en una sola celda.
)
ROTULO = re.compile(
    rf"\b({RESUMENES})"  # Como «promedio»,
    r"|[:=]$"  # como «g =»
    r"|\([cm]?[ms]\)$"  # o como «h (m)».
)
NO_SIRVEN_PARA_ALINEAR = ("", ";", "|", ",")  # Con estos separadores, un hueco siempre es un hueco.


def lineas_pedidas(opcion: Any, filas: list[Fila]) -> set[int]:
    """Las líneas que nombra `omitir` o `conservar`, por su número o por el texto de una celda."""
    dadas = set(claves(opcion))
    if not dadas:
        return set()
    return {linea for linea, celdas in filas if dadas & {linea, *map(simplificar, celdas)}}


def depurar(tabla: Tabla, omitir: Any, conservar: Any) -> None:
    """Sin preguntar, solo saltea los comentarios, las frases al pie y el encabezado repetido."""
    ancho = max(map(_ancho_ocupado, [tabla.nombres, *(fila.celdas for fila in tabla.filas)]))
    if ancho > MAXIMO_DE_COLUMNAS or ancho * len(tabla.filas) > MAXIMO_DE_CELDAS:
        raise ValueError(DEMASIADO)

    tabla.omitidas = lineas_pedidas(omitir, tabla.filas)
    tabla.conservadas = lineas_pedidas(conservar, tabla.filas)
    sin_usar = tabla.omitidas | (_comentarios(tabla.filas) - tabla.conservadas)
    if sin_usar:
        tabla.notas.append(f"{tabla.renglon}s sin usar: {enumerar(sin_usar)}")
    tabla.filas = [
        fila for fila in tabla.filas if fila.linea not in sin_usar and fila.celdas != tabla.nombres
    ]
    _exigir_mediciones(tabla)

    if tabla.separador not in NO_SIRVEN_PARA_ALINEAR and not _es_de_una_planilla(tabla):
        _quitar_el_relleno(tabla)
    tabla.nombres = _completar(tabla.nombres, ancho)
    tabla.filas = [Fila(linea, _completar(celdas, ancho)) for linea, celdas in tabla.filas]


def _ancho_ocupado(celdas: list[str]) -> int:
    """Cuántas hay hasta la última que no está vacía."""
    return max((j + 1 for j, celda in enumerate(celdas) if celda), default=0)


def _completar(celdas: list[str], ancho: int) -> list[str]:
    """Esa cantidad de celdas, con los huecos vacíos y las tildes escritas de una sola manera."""
    limpias = ["" if es_hueco(celda) else normalize("NFC", celda) for celda in celdas[:ancho]]
    return limpias + [""] * (ancho - len(limpias))


def _comentarios(filas: list[Fila]) -> set[int]:
    """Las líneas que empiezan con «#», y las frases que siguen a la última medición."""
    lineas = {linea for linea, celdas in filas if COMENTARIO.match(" ".join(celdas).strip())}
    for linea, celdas in reversed(filas):
        if not FRASE.fullmatch("\t".join(celdas).strip()):
            break
        lineas.add(linea)
    return lineas


def _exigir_mediciones(tabla: Tabla) -> None:
    if not any(cantidad(celda) for fila in tabla.filas for celda in fila.celdas):
        raise tabla.rechazo("No hay mediciones: cada número va solo en su celda, bajo un nombre.")

    # Una fila no es dudosa si solo llama la atención por el nombre de su grupo.
    dudosas = _llamativas(tabla.filas) & _llamativas(_sin_nombres_de_grupo(tabla))
    dudosas |= _subtitulos(tabla.filas)
    dudosas -= tabla.conservadas
    if dudosas:
        raise tabla.rechazo(
            f"No se sabe si hay una medición en la {tabla.renglon} {enumerar(dudosas)}: "
            f"si la hay, conservar={sorted(dudosas | tabla.conservadas)}; "
            f"si es una cuenta o una nota, omitir={sorted(dudosas | tabla.omitidas)}. "
            "Otra tabla u otra altura se lee aparte.",
            *sorted(dudosas),
        )


def _llamativas(filas: list[Fila]) -> set[int]:
    return _con_un_rotulo(filas) | _distintas(filas)


def _sin_nombres_de_grupo(tabla: Tabla) -> list[Fila]:
    """Las filas, con un número en lugar del nombre de cada grupo, que podría parecer un rótulo."""
    filas = [Fila(linea, list(celdas)) for linea, celdas in tabla.filas]
    for j, nombre in enumerate(tabla.nombres):
        if not GRUPO.fullmatch(nombre):
            continue
        con_grupo = [celdas for _, celdas in filas if j < len(celdas) and celdas[j]]
        veces = Counter(celdas[j] for celdas in con_grupo)
        for celdas in con_grupo:
            if veces[celdas[j]] > 1 and not CUENTA.match(simplificar(celdas[j])):
                celdas[j] = "0"
    return filas


def _textos(celdas: list[str]) -> list[str]:
    """Las celdas que no son huecos ni números sin unidad, simplificadas."""
    return [simplificar(c) for c in celdas if not es_hueco(c) and not NUMERO.fullmatch(c)]


def _con_un_rotulo(filas: list[Fila]) -> set[int]:
    """Las líneas que dicen «promedio» o algo así, o que lo tienen encima."""
    lineas = set()
    anterior: list[str] = []
    for linea, celdas in filas:
        textos = _textos(celdas)
        if not any(map(cantidad, anterior)):  # Un rótulo puede ir sobre su valor.
            textos += map(simplificar, anterior)
        if any(ROTULO.search(texto) for texto in textos):
            lineas.add(linea)
        anterior = celdas
    return lineas


def _subtitulos(filas: list[Fila]) -> set[int]:
    """Las líneas que solo traen un texto con un número, como «Desde 100 cm»."""
    lineas = set()
    for linea, celdas in filas:
        es_una_lista = len(celdas) == len(filas[0].celdas) == 1  # Allí «0,45 s» es una medición.
        if es_una_lista or any(NUMERO.fullmatch(celda) for celda in celdas):
            continue
        textos = _textos(celdas)
        if len(textos) == 1 and tiene_cifras(textos[0]):
            lineas.add(linea)
    return lineas


def _distintas(filas: list[Fila]) -> set[int]:
    """Las líneas que no empiezan con un número, en una tabla cuyas primeras filas sí lo hacen."""
    primera_columna = min(j for fila in filas for j, celda in enumerate(fila.celdas) if celda)
    comienzos = [fila.celdas[primera_columna] for fila in filas]
    esta_numerada = comienzos[:2] == ["1", "2"]
    empieza_sin_texto = not comienzos[0] or cantidad(comienzos[0])

    lineas = set()
    for fila, comienzo in zip(filas, comienzos):
        if tiene_cifras(comienzo):
            continue
        if esta_numerada or (empieza_sin_texto and not es_hueco(comienzo)):
            lineas.add(fila.linea)
    return lineas


def _es_de_una_planilla(tabla: Tabla) -> bool:
    """Si cada tabulación separa dos columnas. Quien alinea a mano pone varias seguidas."""
    if tabla.separador != "\t":
        return False
    filas = [fila.celdas for fila in tabla.filas]
    todas = [tabla.nombres, *filas] if tabla.nombres else filas
    hay_tabulaciones_seguidas = any("" in celdas[: _ancho_ocupado(celdas)] for celdas in todas)
    if not hay_tabulaciones_seguidas:
        return True

    # Con una columna titulada y vacía, pueden estar corridas todas las filas.
    for nombre, *celdas in zip(tabla.nombres[:-1], *filas):
        if nombre and not any(celdas):
            return False

    # Una planilla escribe la misma cantidad de campos en cada fila.
    largos = {len(celdas) for celdas in filas}
    return largos in ({len(todas[0])}, {_ancho_ocupado(todas[0])})


def _quitar_el_relleno(tabla: Tabla) -> None:
    """En una tabla alineada a mano, todas las filas deben traer la misma cantidad de valores."""
    primera = tabla.nombres or tabla.filas[0].celdas
    for linea, celdas in tabla.filas:
        if not primera[0] or len(_llenas(celdas)) != len(_llenas(primera)):
            raise tabla.error(
                linea,
                "no se sabe de qué columna es cada valor: separar las columnas con «;», o "
                "escribir un guion en cada celda vacía",
            )
    tabla.nombres = _llenas(tabla.nombres)
    tabla.filas = [Fila(linea, _llenas(celdas)) for linea, celdas in tabla.filas]


def _llenas(celdas: list[str]) -> list[str]:
    return [celda for celda in celdas if celda]

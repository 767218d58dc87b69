"""Abre un origen como una Tabla. Elige el separador de un texto, o la hoja de un xlsx."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd

from .archivo import contenido_de
from .casilla import cantidad, es_hueco, interpretar
from .encabezado import encabezar, magnitudes
from .filas import depurar
from .libro import FIRMA_DE_UN_ZIP, por_hoja
from .nombres import MAGNITUD
from .tabla import Fila, Tabla
from .texto import SIGNOS, por_separador

FILAS_DE_MUESTRA = 200  # Con ellas se busca el encabezado y se compara cada separador o cada hoja.


class Merito(NamedTuple):
    """Cuán bien parte un separador a una tabla. Cada campo solo desempata a los anteriores."""

    deja_numeros: bool
    parte_el_encabezado_sin_comas: bool = False  # Una coma prueba menos: puede ser de un título.
    deja_nombres_conocidos: bool = False
    parte_el_encabezado: bool = False
    cifras: int = 0
    el_encabezado_cabe: bool = False
    magnitudes: int = 0  # Solo se las cuenta cuando no hay números.


def abrir(origen: Any, hoja: str | None, omitir: Any, conservar: Any) -> Tabla:
    """La tabla de un archivo, de un texto o de un DataFrame, solo con sus mediciones."""
    if isinstance(origen, pd.DataFrame | pd.Series):
        tabla = _de_pandas(pd.DataFrame(origen))
        if origen.index.name == "línea":  # Salió de leer_tabla, que ya preguntó por sus filas.
            conservar = list(origen.index)
    else:
        contenido = contenido_de(origen)
        leer = _de_un_libro if contenido.startswith(FIRMA_DE_UN_ZIP) else _de_un_texto
        tabla = leer(contenido, hoja, omitir)
    depurar(tabla, omitir, conservar)
    return tabla


def _de_un_texto(contenido: bytes, hoja: str | None, omitir: Any) -> Tabla:
    maneras = por_separador(contenido)
    if hoja is not None:
        raise ValueError("El archivo no es un xlsx y no tiene hojas: sobra la opción hoja.")
    tablas = {separador: _muestra(filas, omitir) for separador, filas in maneras.items()}
    meritos = {separador: _merito(tabla, separador) for separador, tabla in tablas.items()}
    elegido, *empatados = _mejores(meritos)

    tabla = tablas[elegido]
    tabla.separador = elegido
    tabla.filas += _con_contenido(maneras[elegido])

    la_coma_tambien_sirve = "," in empatados and meritos[","].deja_numeros
    if not tabla.nombres and la_coma_tambien_sirve and len(tablas[","].filas[0].celdas) > 1:
        raise tabla.rechazo("La coma puede separar columnas o decimales: agregar un encabezado.")
    return tabla


def _de_un_libro(contenido: bytes, hoja: str | None, omitir: Any) -> Tabla:
    hojas = por_hoja(contenido)
    tablas = {titulo: _muestra(filas, omitir) for titulo, filas in hojas.items()}
    if hoja is None:
        meritos = {
            titulo: (_cifras(tabla) > 0, len(magnitudes(tabla.nombres)))
            for titulo, tabla in tablas.items()
        }
        mejores = _mejores(meritos)
        hoja = mejores[0] if len(mejores) == 1 else None
    if hoja is None or hoja not in list(hojas):
        raise ValueError(f"Indicar en hoja una de las del archivo: {list(hojas)}.")

    tabla = tablas[hoja]
    tabla.filas += _con_contenido(hojas[hoja])
    if len(hojas) > 1:
        tabla.notas.append(f"hoja: «{hoja}»")
    return tabla


def _de_pandas(datos: pd.DataFrame) -> Tabla:
    renglon = "línea" if datos.index.name == "línea" else "fila"
    lineas = datos.index.tolist() if renglon == "línea" else range(1, len(datos) + 1)

    # Un índice con nombre propio es una columna más.
    niveles = set(datos.index.names) - {None, "línea", "fila", *datos.columns}
    if niveles:
        datos = datos.reset_index(sorted(niveles, key=str))

    con_huecos_vacios = datos.astype(object).where(datos.notna(), "")
    filas = []
    for linea, valores in zip(lineas, con_huecos_vacios.to_numpy()):
        if any(valores != ""):
            filas.append(Fila(linea, [str(valor).strip() for valor in valores]))
    nombres = [_nombre_de_pandas(columna) for columna in datos.columns]
    return Tabla(nombres, filas, renglon=renglon)


def _nombre_de_pandas(columna: Any) -> str:
    if isinstance(columna, tuple):  # Los pisos de un MultiIndex.
        return " ".join(map(str, columna)).strip()
    return columna if isinstance(columna, str) else ""


def _con_contenido(filas: Iterator[Fila]) -> Iterator[Fila]:
    return (fila for fila in filas if not all(map(es_hueco, fila.celdas)))


def _muestra(filas: Iterator[Fila], omitir: Any) -> Tabla:
    """La tabla que forman las primeras filas. Las demás quedan sin leer."""
    primeras = list(islice(_con_contenido(filas), FILAS_DE_MUESTRA))
    return encabezar(primeras, omitir)


def _mejores(meritos: dict[str, Any]) -> list[str]:
    mayor = max(meritos.values())
    return [clave for clave, merito in meritos.items() if merito == mayor]


def _merito(tabla: Tabla, separador: str) -> Merito:
    """El buen separador parte el encabezado en nombres conocidos, y deja enteros los números."""
    cifras = _cifras(tabla)
    if not cifras:
        return Merito(deja_numeros=False, magnitudes=len(magnitudes(tabla.nombres)))

    lo_parte = separador in SIGNOS and sum(map(bool, tabla.nombres)) > 1
    cabe = lo_parte or any(0 < len(tabla.nombres) <= len(fila) for fila in _bien_partidas(tabla))
    rotulos = map(interpretar, tabla.nombres)
    hay_uno_conocido = any(rotulo.magnitud or rotulo.unidad in MAGNITUD for rotulo in rotulos)
    return Merito(
        deja_numeros=True,
        parte_el_encabezado_sin_comas=lo_parte and separador != ",",
        deja_nombres_conocidos=cabe and hay_uno_conocido,
        parte_el_encabezado=lo_parte,
        cifras=cifras,
        el_encabezado_cabe=cabe,
    )


def _bien_partidas(tabla: Tabla) -> list[list[str]]:
    """Las filas en las que no quedó ningún «;», que siempre separa."""
    return [fila.celdas for fila in tabla.filas if ";" not in "".join(fila.celdas)]


def _cifras(tabla: Tabla) -> int:
    """Cuántos dígitos quedan en números bien escritos, y bajo un nombre si hay encabezado."""
    total = 0
    for celdas in _bien_partidas(tabla):
        if tabla.nombres:
            celdas = [celda for nombre, celda in zip(tabla.nombres, celdas) if nombre]
        numeros = "".join(celda for celda in celdas if cantidad(celda))
        total += sum(caracter.isdigit() for caracter in numeros)
    return total

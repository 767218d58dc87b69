"""Lee una tabla de caídas tal como se guardó, y dice qué entendió o qué le falta saber."""

import re
import statistics
from decimal import Decimal
from typing import Any

from ..inferencia.entradas import positivo
from .columnas import (
    ES_UN_RESUMEN,
    PARECE_UN_RESUMEN,
    UNIDADES,
    interpretar,
    simplificar,
    unidad_de,
)
from .datos import Experimento
from .planilla import contenido_de
from .tabla import NUMERO, Tabla, ubicar


def leer_datos(
    origen: Any,
    *,
    columna_altura: Any = None,
    columna_tiempo: Any = None,
    unidad_altura: str | None = None,
    unidad_tiempo: str | None = None,
    altura: float | None = None,
    hoja: str | None = None,
) -> Experimento:
    """Lee un CSV, TSV, texto o xlsx, e imprime las columnas, las unidades y la cantidad leídas.

    Las opciones solo hacen falta si un mensaje las pide. Una columna se indica por su nombre o su
    número, desde 1; varias de tiempos, con una lista. `altura`, en metros, es para una tabla que
    trae solo tiempos.
    """
    columnas = {"altura": columna_altura, "tiempo": columna_tiempo}
    unidades = {"altura": unidad_altura, "tiempo": unidad_tiempo}
    datos, lo_leido = leer(origen, columnas, unidades, altura, hoja)
    print(lo_leido)
    return datos


def leer(
    origen: Any, pedidas: dict, unidades: dict, altura: float | None = None, hoja: str | None = None
) -> tuple[Experimento, str]:
    """Los datos y la descripción de lo que se entendió."""
    tabla = ubicar(contenido_de(origen), pedidas, hoja)
    _exigir_columnas(tabla, pedidas, altura)
    fila_de_unidades, filas, omitidas = _clasificar_filas(tabla)
    informe, sin_unidad = [], []
    valores: dict[int, dict[int, float]] = {}  # Por columna y por línea.
    for magnitud, columnas in tabla.columnas.items():
        for j in columnas:
            escrita = interpretar(tabla.nombres[j]).unidad or fila_de_unidades[j]
            celdas = {linea: fila[j] for linea, fila in filas.items() if fila[j]}
            valores[j], unidad = _convertir(celdas, magnitud, escrita, unidades[magnitud])
            if unidad is None:
                sin_unidad.append(f"unidad_{magnitud}")
                unidad = f"{next(iter(UNIDADES[magnitud]))} (el archivo no trae la unidad)"
            nombre = f"«{tabla.nombres[j]}»" if tabla.nombres[j] else f"n.º {j + 1}"
            informe.append(f"  {magnitud}: columna {nombre}, en {unidad}")
    tiempos = [valores[j] for j in tabla.columnas["tiempo"]]
    if pedidas["tiempo"] is None:
        _exigir_repeticiones(tabla, tiempos)
    if altura is None:
        alturas = valores[tabla.columnas["altura"][0]]
    else:
        alturas = dict.fromkeys(filas, positivo(altura, "altura"))
        informe.insert(0, f"  altura: {altura:g} m en todas")
    datos = _emparejar(list(filas), alturas, tiempos)

    g = float((2 * datos.alturas / datos.tiempos**2).median())
    if sin_unidad and not 4 < g < 25:
        raise ValueError(
            f"Al archivo le faltan unidades, y en metros y segundos daría g ≈ {g:.3g} m/s². "
            f"Escribirlas en el encabezado, como «altura (cm)», o indicar "
            f"{' y '.join(dict.fromkeys(sin_unidad))}."
        )
    if omitidas:
        informe.append(f"  líneas de notas o de resumen, sin usar: {str(omitidas)[1:-1]}")
    return datos, "\n".join([f"Mediciones leídas: {len(datos)}", *informe])


def _exigir_columnas(tabla: Tabla, pedidas: dict, altura: float | None) -> None:
    alturas, tiempos = tabla.columnas["altura"], tabla.columnas["tiempo"]
    nombres = ", ".join(f"«{nombre[:40]}»" for nombre in tabla.nombres if nombre)
    hay = f"Las columnas son {nombres}" if nombres else "Las columnas no tienen nombre"
    como = (
        "Titularlas «altura (m)» y «tiempo (s)», o indicarlas por su nombre o su número: "
        "columna_altura=1, columna_tiempo=2."
    )
    if not tiempos:
        raise ValueError(f"{hay}, y no se sabe cuál trae los tiempos de caída. {como}")
    if altura is not None and (alturas or pedidas["altura"]):
        raise ValueError("La tabla ya tiene una columna de alturas: sobra la opción altura.")
    if altura is None and not alturas:
        raise ValueError(
            f"{hay}, y falta la altura de cada caída (las posiciones de una sola trayectoria no "
            f"sirven). Si fue siempre la misma, darla en metros: altura=1.5. Si no: {como.lower()}"
        )
    if len(alturas) > 1 or set(alturas) & set(tiempos):
        raise ValueError(f"{hay}, y no se sabe cuál trae las alturas: elegir con columna_altura.")
    if nombres and (linea := tabla.desborda()):
        raise ValueError(
            f"La línea {linea} tiene números en una columna sin nombre. Si son repeticiones, "
            "titularlas t1, t2… o listarlas en columna_tiempo. Si la coma es a la vez decimal y "
            "separador, guardar el archivo con punto y coma."
        )


def _clasificar_filas(tabla: Tabla) -> tuple[list[str], dict[int, list[str]], list[int]]:
    """La fila de unidades, las de mediciones por número de línea, y las líneas omitidas."""
    usadas = [j for columnas in tabla.columnas.values() for j in columnas]
    filas: dict[int, list[str]] = {}
    de_unidades, omitidas = [""] * len(tabla.nombres), []
    for linea, fila in enumerate(tabla.celdas[tabla.inicio :], start=tabla.inicio + 1):
        propias = [fila[j] for j in usadas]
        if not any(propias) or fila == tabla.nombres or all("---" in c for c in propias):
            continue
        textos = [simplificar(celda) for celda in fila if celda]
        sin_cifras = not any(re.search(r"\d", celda) for celda in propias)
        # Una nota es una frase sola en su fila, que no puede ser una medición con un comentario.
        es_nota = len(textos) == 1 and re.match(r"#|`|[^\W\d]{3}(?!.*\d[.,]\d+$).* ", textos[0])
        if es_nota and (sin_cifras or len(usadas) > 1):
            omitidas.append(linea)
        elif sin_cifras and propias[-1] and not (filas or any(de_unidades)):
            de_unidades = fila
        elif any(map(ES_UN_RESUMEN.fullmatch, textos)):
            omitidas.append(linea)
        elif PARECE_UN_RESUMEN.search(textos[0]):
            raise ValueError(
                f"No se sabe si la línea {linea} («{textos[0][:40]}») es una medición o un resumen "
                "de las demás: borrar esa fila o cambiarle el rótulo."
            )
        else:
            filas[linea] = fila
    if not filas:
        raise ValueError("La tabla tiene encabezado, pero ninguna medición.")
    return de_unidades, filas, omitidas


def _convertir(
    celdas: dict[int, str], magnitud: str, escrita: str, pedida: str | None
) -> tuple[dict[int, float], str | None]:
    """Los valores de una columna en metros o segundos, y la unidad en que venían."""
    conocidas = UNIDADES[magnitud]
    del_archivo = unidad_de(magnitud, escrita)
    unidad = del_archivo if pedida is None else unidad_de(magnitud, str(pedida))
    if (pedida or escrita) and unidad is None:
        raise ValueError(
            f"«{pedida or escrita}» no es una unidad de {magnitud} conocida. Usar "
            f"{', '.join(conocidas)} en el encabezado o en unidad_{magnitud}."
        )
    if del_archivo not in (None, unidad):
        raise ValueError(f"El archivo dice {del_archivo}, pero unidad_{magnitud} dice {pedida}.")
    valores, vistas = {}, set()
    for linea, celda in celdas.items():
        numero = NUMERO.match(celda)
        resto = celda[numero.end() :] if numero else ""
        propia = unidad_de(magnitud, resto) if resto else unidad
        if not numero or (resto and not propia):
            raise ValueError(f"En la línea {linea}, «{celda[:40]}» no es un número: corregirlo.")
        vistas.add(propia)
        factor = Decimal(conocidas[propia][0] if propia else 1)
        valor = float(Decimal(numero[0].replace(",", ".")) * factor)
        if not 0 < valor < 1e9:
            raise ValueError(
                f"En la línea {linea}, «{celda[:40]}» no puede ser {magnitud} de caída."
            )
        if valor < 0.02 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", numero[0]):
            raise ValueError(
                f"En la línea {linea} no se sabe si «{celda}» tiene decimales o miles: "
                "escribirlo sin separador de miles, o con un decimal más."
            )
        valores[linea] = valor
    return valores, None if None in vistas else " y ".join(sorted(map(str, vistas))) or unidad


def _exigir_repeticiones(tabla: Tabla, tiempos: list[dict[int, float]]) -> None:
    """Varias columnas de tiempos valen solo si son repeticiones, y no un inicio y un final."""
    nombres = [tabla.nombres[j] for j in tabla.columnas["tiempo"]]
    numeros = [interpretar(nombre).repeticion for nombre in nombres]
    cocientes = [
        statistics.median([otra[i] / tiempos[0][i] for i in otra.keys() & tiempos[0].keys()] or [1])
        for otra in tiempos
    ]
    numeradas = len(set(numeros) - {None}) == len(nombres) or len(set(nombres)) == 1
    if not numeradas or not all(0.7 < cociente < 1.4 for cociente in cocientes):
        raise ValueError(
            f"No se sabe si «{'», «'.join(nombres)}» son repeticiones de la misma caída: "
            "indicar con columna_tiempo una de ellas, o una lista con las que lo sean."
        )


def _emparejar(
    lineas: list[int], alturas: dict[int, float], tiempos: list[dict[int, float]]
) -> Experimento:
    pares = []
    for linea in lineas:
        medidos = [columna[linea] for columna in tiempos if linea in columna]
        if linea not in alturas or not medidos:
            falta = "la altura" if medidos else "el tiempo"
            raise ValueError(f"En la línea {linea} falta {falta}: completar o borrar esa fila.")
        pares += [(alturas[linea], tiempo) for tiempo in medidos]
    columnas: list[Any] = list(zip(*pares))
    return Experimento(*columnas)

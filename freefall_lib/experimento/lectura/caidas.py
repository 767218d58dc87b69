"""De una tabla a un Experimento. Dice qué entendió, o qué le falta saber."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from ...inferencia.entradas import positivo
from ..datos import Experimento
from ..unidades import confusion_de_unidades, g_implicada
from .columnas import Serie, armar_series, elegir
from .otros_experimentos import exigir_caidas
from .rotulos import UNIDADES, interpretar, magnitud_de, simbolo, simplificar
from .tabla import Tabla, abrir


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
) -> Experimento:
    """Las caídas de un archivo, de una tabla escrita entre comillas triples o de un DataFrame.

    Imprime las columnas, las unidades y la cantidad leídas; de un DataFrame, solo lo que supuso
    u omitió. Las opciones hacen falta si un mensaje las pide. Una columna se indica por su nombre
    o su número, desde 1; varias de tiempos, con una lista. `altura`, en metros, es para una tabla
    que trae solo tiempos.
    """

    def sirve(tabla: Tabla) -> bool:
        tiempos = elegir(tabla.nombres, "tiempo", columna_tiempo)
        usadas = tiempos + elegir(tabla.nombres, "altura", columna_altura)
        return bool(tiempos) and bool(tabla.hoja or not tabla.linea_que_desborda(usadas))

    tabla = abrir(origen, hoja, sirve)
    alturas = elegir(tabla.nombres, "altura", columna_altura)
    tiempos = elegir(tabla.nombres, "tiempo", columna_tiempo)
    if tiempos and (alturas or altura is not None):
        tabla.exigir_nombres(alturas + tiempos)
    conversor = Conversor(tabla, cuadros_por_segundo)
    valores = conversor.al_si(alturas, "altura", unidad_altura)
    valores |= conversor.al_si(tiempos, "tiempo", unidad_tiempo)
    _descartar_otros_experimentos(tabla, conversor, valores, alturas, tiempos)
    series = armar_series(tabla, alturas, tiempos, altura)
    if columna_tiempo is None and len(series) == 1:
        _exigir_repeticiones(tabla, {j: valores[j] for j in tiempos})
    datos, notas = _emparejar(tabla, series, valores)

    if conversor.supuestas and (confusion := confusion_de_unidades(datos.alturas, datos.tiempos)):
        opciones = " y ".join(f"unidad_{magnitud}" for magnitud in conversor.supuestas)
        raise ValueError(
            "A la tabla le faltan unidades, y en metros y segundos daría "
            f"g ≈ {g_implicada(datos.alturas, datos.tiempos):.3g} m/s². ¿Están {confusion}? "
            f"Escribirlas en el encabezado, como «altura (cm)» o «t (cuadros)», o indicar {opciones}."
        )
    fijas = ", ".join(f"{serie.altura:g}" for serie in series if serie.altura)
    lo_leido = [f"altura: {fijas} m" + (" en todas" if altura else "")] if fijas else []
    lo_leido += conversor.lo_leido + notas + ([tabla.lo_omitido()] if tabla.omitidas else [])
    a_la_vista = isinstance(origen, pd.DataFrame) and not (conversor.supuestas or tabla.omitidas)
    if notas or not a_la_vista:
        print(f"Mediciones leídas: {len(datos)}", *lo_leido, sep="\n  ")
    return datos


@dataclass
class Conversor:
    """Pasa columnas a metros y segundos, y anota en qué unidades venían."""

    tabla: Tabla
    cuadros_por_segundo: float | None
    lo_leido: list[str] = field(default_factory=list)
    supuestas: dict[str, str] = field(default_factory=dict)

    def al_si(self, columnas: list[int], magnitud: str, pedida: Any) -> dict[int, np.ndarray]:
        """Los valores de cada columna, con NaN en las celdas vacías."""
        conocidas = [unidad for unidad in UNIDADES if magnitud_de(unidad) == magnitud]
        if magnitud == "tiempo" and self.cuadros_por_segundo is not None:
            pedida = pedida or "cuadros"
        escritas = [interpretar(self.tabla.nombres[j]).unidad for j in columnas]
        if magnitud == "tiempo":  # En una columna de tiempos, «50 cm» es la altura.
            escritas = ["" if magnitud_de(unidad) == "altura" else unidad for unidad in escritas]
        valores = {}
        for j, escrita in zip(columnas, escritas):
            # Si solo una de las repeticiones dice su unidad, vale para todas.
            unidad = simbolo(str(pedida)) if pedida else escrita or max(escritas)
            if escrita in conocidas and escrita != unidad:
                raise ValueError(
                    f"La tabla da {magnitud} en {escrita}, y una opción dice {pedida}: quitar la "
                    "opción o corregir el encabezado."
                )
            numeros = self.tabla.numeros(j, unidad)
            vistas = {numero.unidad for numero in numeros if numero} or {unidad}
            for rara in vistas - {"", *conocidas}:
                raise ValueError(
                    f"«{rara}» no es una unidad de {magnitud} conocida. Usar "
                    f"{', '.join(conocidas)} en la tabla o en unidad_{magnitud}."
                )
            factores = {vista: self._factor(vista or conocidas[0]) for vista in vistas}
            valores[j] = np.array([n and n.valor * factores[n.unidad] for n in numeros], float)
            if "" in vistas:
                self.supuestas[magnitud] = conocidas[0]
            dichas = sorted(v or f"{conocidas[0]} (el archivo no trae la unidad)" for v in vistas)
            nombre = f"«{self.tabla.nombres[j]}»" if self.tabla.nombres[j] else f"n.º {j + 1}"
            self.lo_leido.append(f"{magnitud}: columna {nombre}, en {' y '.join(dichas)}")
        return valores

    def _factor(self, unidad: str) -> Decimal:
        if unidad != "cuadros":
            return Decimal(UNIDADES[unidad][1])
        if self.cuadros_por_segundo is None:
            raise ValueError(
                "Los tiempos están en cuadros: indicar a cuántos por segundo se filmó, como en "
                "cuadros_por_segundo=240."
            )
        return 1 / Decimal(positivo(self.cuadros_por_segundo, "cuadros_por_segundo"))


def _descartar_otros_experimentos(
    tabla: Tabla,
    conversor: Conversor,
    valores: dict[int, np.ndarray],
    alturas: list[int],
    tiempos: list[int],
) -> None:
    if not alturas:
        largos = [j for j, n in enumerate(tabla.nombres) if re.match(LARGO, simplificar(n))]
        if largos and tiempos:
            alturas = largos
            valores = valores | Conversor(tabla, None).al_si(largos[:1], "altura", None)
    t = valores[tiempos[0]] if tiempos else np.array([])
    h = valores[alturas[0]] if alturas and tiempos else None
    completas = np.isfinite(t if h is None else t + h)
    exigir_caidas(tabla, None if h is None else h[completas], t[completas])


LARGO = r"(longitud|largo|length|l)\b"


def _exigir_repeticiones(tabla: Tabla, tiempos: dict[int, np.ndarray]) -> None:
    """Varias columnas de tiempos valen solo si son repeticiones, y no un inicio y un final."""
    nombres = [tabla.nombres[j] for j in tiempos]
    numeros = {interpretar(nombre).repeticion for nombre in nombres} - {None}
    numeradas = len(numeros) == len(nombres) or len(set(nombres)) == 1
    primera, *otras = tiempos.values()
    for otra in otras:
        ambas = np.isfinite(primera + otra)
        lejanas = np.sum((otra < 0.7 * primera) | (otra > 1.4 * primera))
        if not numeradas or lejanas > max(1, ambas.sum() / 2):
            raise ValueError(
                f"No se sabe si «{'», «'.join(nombres)}» son repeticiones de la misma caída: "
                "indicar con columna_tiempo una de ellas, o una lista con las que lo sean."
            )


def _emparejar(
    tabla: Tabla, series: list[Serie], valores: dict[int, np.ndarray]
) -> tuple[Experimento, list[str]]:
    caidas, notas = [], []
    for i, (linea, celdas) in enumerate(tabla.filas):
        donde = f"En la {tabla.renglon} {linea}"
        for columnas, columna_altura, altura in series:
            usadas = [j for j in (columna_altura, *columnas) if j is not None and celdas[j]]
            tiempos = [valores[j][i] for j in columnas if celdas[j]]
            if usadas and not tiempos:
                raise ValueError(f"{donde} falta el tiempo: completar o borrar esa fila.")
            if tiempos and columna_altura is not None:
                altura = valores[columna_altura][i]
                if np.isnan(altura):
                    raise ValueError(f"{donde} falta la altura: completar o borrar esa fila.")
                if altura == 0 and not any(tiempos):
                    notas.append(f"{tabla.renglon} {linea}: es el origen (0, 0), y no una caída")
                    continue
            for j in usadas:
                if not 0 < valores[j][i] < 1e9:
                    que = "una altura" if j == columna_altura else "un tiempo"
                    raise ValueError(f"{donde}, «{celdas[j][:40]}» no puede ser {que} de caída.")
            caidas += [(altura, tiempo, linea) for tiempo in tiempos]
    if not caidas:
        raise ValueError("La tabla no trae ninguna medición.")
    alturas, medidos, lineas = zip(*caidas)
    lineas = lineas if tabla.renglon == "línea" else ()
    return Experimento(np.array(alturas), np.array(medidos), lineas), notas  # type: ignore[arg-type]

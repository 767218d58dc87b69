"""Decide qué columnas de una tabla traen los tiempos, y a qué altura corresponde cada una."""

import re
from typing import Any, NamedTuple

from ...inferencia.entradas import positivo
from .rotulos import UNIDADES, cantidad, interpretar, magnitud_de, simplificar
from .tabla import Tabla

COMO_INDICARLAS = (
    "titularlas «altura (m)» y «tiempo (s)», o indicarlas por su nombre o su número, como en "
    "columna_altura=1, columna_tiempo=2."
)


class Serie(NamedTuple):
    """Columnas de tiempos con la misma altura: la de una columna, o una fija, en metros."""

    tiempos: list[int]
    columna_altura: int | None = None
    altura: float | None = None


def elegir(nombres: list[str], magnitud: str, pedida: Any) -> list[int]:
    """Las columnas que pidió el usuario o, si no pidió ninguna, las que llevan ese nombre."""
    simples = list(map(simplificar, nombres))
    if pedida is not None:
        halladas = [
            [
                j
                for j, nombre in enumerate(simples)
                if una == j + 1 or simplificar(str(una)) == nombre
            ]
            for una in (pedida if isinstance(pedida, list | tuple | range) else [pedida])
        ]
        return sorted({j for columnas in halladas for j in columnas}) if all(halladas) else []
    magnitudes = [interpretar(nombre).magnitud for nombre in nombres]
    halladas = [[j for j, m in enumerate(magnitudes) if m == magnitud]]
    if magnitud == "tiempo":  # A falta de un tiempo, sirve lo que equivale a uno.
        halladas.append([j for j, m in enumerate(magnitudes) if m == "cuadros"])
        halladas.append([j for j, nombre in enumerate(nombres) if _altura_del_nombre(nombre)])
        if re.search(r"\b(start|inicio)\b", " ".join(simples)):  # Un cronómetro, como en phyphox.
            halladas.append([j for j, n in enumerate(simples) if re.match("diff?erenc", n)])
    return next(filter(None, halladas), [])


def armar_series(
    tabla: Tabla, alturas: list[int], tiempos: list[int], altura: float | None
) -> list[Serie]:
    """Empareja las columnas, o dice qué falta para hacerlo."""
    rotuladas = [_altura_del_nombre(tabla.nombres[j]) for j in tiempos]
    if not tiempos:
        primeras = {interpretar(celdas[0]).magnitud for _, celdas in tabla.filas[:200]}
        if "tiempo" in primeras and not any(tabla.nombres):
            raise ValueError("La tabla está acostada: poner las alturas y los tiempos en columnas.")
        raise ValueError(
            f"{listar(tabla)}, y no se sabe cuál trae los tiempos de caída: {COMO_INDICARLAS}"
        )
    if altura is not None:
        if alturas or any(rotuladas):
            raise ValueError("La tabla ya trae las alturas: sobra la opción altura.")
        return [Serie(tiempos, altura=positivo(altura, "altura"))]
    if not alturas and all(rotuladas):
        return [Serie([j], altura=rotulada) for j, rotulada in zip(tiempos, rotuladas)]
    if not alturas:
        raise ValueError(
            f"{listar(tabla)}, y falta la altura de cada caída. Si fue siempre la misma, darla en "
            f"metros: altura=1.5. Si está en una columna, {COMO_INDICARLAS}"
        )
    if len(alturas) == 1 and alturas[0] not in tiempos:
        return [Serie(tiempos, alturas[0])]
    # Tablas puestas lado a lado: h1, t1, h2, t2.
    if len(alturas) == len(tiempos) and {t - h for h, t in zip(alturas, tiempos)} in ({1}, {-1}):
        return [Serie([t], h) for h, t in zip(alturas, tiempos)]
    raise ValueError(
        f"{listar(tabla)}, y no se sabe cuál trae las alturas: elegir una con columna_altura, y "
        "sus tiempos con columna_tiempo."
    )


def listar(tabla: Tabla) -> str:
    nombres = ", ".join(f"«{nombre[:40]}»" for nombre in tabla.nombres if nombre)
    return f"Las columnas son {nombres}" if nombres else "Las columnas no tienen nombre"


def _altura_del_nombre(nombre: str) -> float | None:
    """En metros, la de una columna de tiempos titulada «50 cm» o «h = 0,5 m (ms)»."""
    numero = cantidad(re.sub(r"^(h|altura) ?[=:]? ?| ?\(\D*\)$", "", simplificar(nombre)))
    if numero and magnitud_de(numero.unidad) == "altura":
        return float(numero.valor * type(numero.valor)(UNIDADES[numero.unidad][1]))
    return None

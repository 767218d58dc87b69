"""Cómo le habla la biblioteca a quien la usa: avisos, progreso, números y tablas."""

import math
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tqdm import tqdm

BARRA = "{percentage:3.0f} % |{bar}| faltan {remaining}"
ESPERA_SIN_BARRA = 3  # Segundos.
SIN_EXPONENTE = 1e-4, 1e10  # Fuera de este rango se usa la notación científica.
PRECISION_POR_OMISION = 1e-3  # Relativa.


class Aviso(UserWarning):
    """Se puede silenciar o convertir en un error con el módulo `warnings`."""


def avisar(mensaje: str | None) -> None:
    """Emite el aviso, si lo hay, cada vez que se repita el cálculo."""
    if not mensaje:
        return
    formato = warnings.formatwarning  # El de Python agrega un archivo y una línea.
    warnings.formatwarning = lambda *_, **__: f"Aviso: {mensaje}\n"
    try:
        warnings.warn_explicit(mensaje, Aviso, "freefall_lib", 0)
    finally:
        warnings.formatwarning = formato


def bloques(total: int, largo: int) -> Iterator[slice]:
    """Parte un trabajo en bloques. Si la espera se alarga, muestra cuánto falta."""
    # La barra va a stdout: en stderr, al borrarse, deja en la notebook una franja roja vacía.
    comienzos = range(0, total, largo)
    barra = tqdm(comienzos, delay=ESPERA_SIN_BARRA, leave=False, bar_format=BARRA, file=sys.stdout)
    for desde in barra:
        yield slice(desde, min(desde + largo, total))


def miles(cantidad: float) -> str:
    """Escribe 500000 como «500 000»."""
    return f"{cantidad:,.0f}".replace(",", " ")


def porcentaje(fraccion: float) -> str:
    """Sin decimales, salvo los que hagan falta para no escribir 0 o 100 sin que lo sea."""
    margen = 100 * min(fraccion, 1 - fraccion)
    decimales = -math.floor(math.log10(margen)) if 0 < margen < 1 else 0
    return f"{100 * fraccion:.{decimales}f} %"


def redondear(valores: Sequence[float], precision: float) -> list[str]:
    """Los valores hasta la primera cifra de `precision`; los extremos, en notación científica."""
    mayor = max((abs(valor) for valor in valores if math.isfinite(valor)), default=0)
    if not 0 < precision < math.inf:
        precision = PRECISION_POR_OMISION * mayor or 1
    # El lugar de una cifra es su potencia de diez: el de las centésimas es −2.
    ultima = math.floor(math.log10(precision))
    if mayor == 0 or SIN_EXPONENTE[0] <= mayor < SIN_EXPONENTE[1]:
        return [f"{valor:z.{max(0, -ultima)}f}" for valor in valores]
    primera = math.floor(math.log10(mayor))
    return [f"{valor / 10**primera:z.{max(0, primera - ultima)}f}e{primera}" for valor in valores]


@dataclass(frozen=True, repr=False)
class TablaDeTexto:
    """Se muestra con la primera columna alineada a la izquierda y las demás, a la derecha."""

    filas: Sequence[Sequence[str]]
    notas: Sequence[str] = ()  # Van al pie.

    def __repr__(self) -> str:
        anchos = [max(map(len, columna)) for columna in zip(*self.filas)]
        lineas = []
        for primera, *otras in self.filas:
            alineadas = [celda.rjust(ancho) for celda, ancho in zip(otras, anchos[1:])]
            lineas.append("   ".join([primera.ljust(anchos[0]), *alineadas]))
        return "\n".join([*lineas, *self.notas])

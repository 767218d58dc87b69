"""Una tabla de celdas de texto, y los errores que la muestran tal como se entendió."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from .casilla import cantidad

# Cuánto de la tabla entra en un mensaje de error.
PRIMERAS_FILAS = 4
FILAS_SENALADAS = 6
COLUMNAS_A_LA_VISTA = 30
LETRAS_POR_CELDA = 30


class Fila(NamedTuple):
    """Las celdas de una línea del archivo. Las líneas se cuentan desde 1."""

    linea: int
    celdas: list[str]


@dataclass
class Tabla:
    """Sus columnas se cuentan desde 0 en el código, y desde 1 en los mensajes."""

    nombres: list[str]
    filas: list[Fila]
    notas: list[str] = field(default_factory=list)  # Se imprimen al terminar de leerla.
    separador: str = ""  # Ninguno, en un xlsx o un DataFrame.
    renglon: str = "línea"  # O «fila», si no vino de un archivo.
    omitidas: set[int] = field(default_factory=set)  # Las líneas que nombró cada opción.
    conservadas: set[int] = field(default_factory=set)

    @property
    def lineas(self) -> list[int]:
        """La de cada fila."""
        return [fila.linea for fila in self.filas]

    def columna(self, j: int) -> list[str]:
        """Sus celdas, sin el nombre."""
        return [fila.celdas[j] for fila in self.filas]

    def rechazo(self, causa: str, *lineas: int) -> ValueError:
        """Un error que muestra las primeras filas y las de esas líneas."""
        senaladas = lineas[:FILAS_SENALADAS]
        filas = self.filas[:PRIMERAS_FILAS]
        filas += [fila for fila in self.filas[PRIMERAS_FILAS:] if fila.linea in senaladas]

        grilla = [["nombre", *self.nombres]]
        grilla += [[f"{self.renglon} {linea}", *celdas] for linea, celdas in filas]
        ancho = max(len(celdas) for celdas in grilla)
        numeracion = ["columna", *map(str, range(1, ancho))]
        return ValueError(f"La tabla se leyó así:\n{_dibujar([numeracion, *grilla])}\n{causa}")

    def error(self, linea: int, causa: str) -> ValueError:
        """El rechazo de una fila, con la opción que la deja afuera."""
        omitir = f"Si esa fila no es una medición: omitir={sorted({linea, *self.omitidas})}."
        return self.rechazo(f"En la {self.renglon} {linea}, {causa}. {omitir}", linea)

    def exigir_nombres(self, usadas: list[int]) -> None:
        """Un número sin nombre, junto a una columna usada o a la última, puede estar corrido."""
        nombradas = [j for j, nombre in enumerate(self.nombres) if nombre]
        if not nombradas:
            return
        vecinas = {j + 1 for j in [*usadas, nombradas[-1]]}
        sin_nombre = vecinas - {*usadas, *nombradas}
        for linea, celdas in self.filas:
            for j in sin_nombre:
                if j < len(celdas) and cantidad(celdas[j]):
                    raise self.rechazo(
                        f"La columna {j + 1} trae números sin nombre. Si los corrió una coma o "
                        "una tabulación, separar con «;»; si no, titularla.",
                        linea,
                    )


def enumerar(lineas: Iterable[int]) -> str:
    """En orden y con comas: «3, 7, 8»."""
    return ", ".join(map(str, sorted(lineas)))


def _dibujar(grilla: list[list[str]]) -> str:
    """Alinea las columnas y las separa con barras. La primera es la de los rótulos."""
    columnas = list(zip_longest(*grilla, fillvalue=""))
    alineadas = []
    for columna in columnas[: 1 + COLUMNAS_A_LA_VISTA]:
        celdas = [celda[:LETRAS_POR_CELDA].replace("\n", " ") for celda in columna]
        ancho = max(len(celda) for celda in celdas)
        alineadas.append([celda.ljust(ancho) for celda in celdas])
    return "\n".join(" | ".join(celdas).rstrip() for celdas in zip(*alineadas))

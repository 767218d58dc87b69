"""Las mediciones de un experimento, y los conjuntos de datos del curso."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from .entradas import vector
from .mensajes import TablaDeTexto, miles

DATOS = Path(__file__).parent.parent / "datos"
MAXIMO_DE_MEDICIONES = 100_000
MAXIMO_DE_FILAS_IMPRESAS = 10
PRIMERAS_FILAS = 4
ULTIMAS_FILAS = 2


@dataclass(frozen=True, eq=False)
class Experimento:
    """Alturas en metros y tiempos en segundos. Una sola altura vale para todos los tiempos."""

    alturas: Tensor
    tiempos: Tensor
    lineas: tuple[int, ...] = ()  # De cada medición, su línea en el archivo, si vino de uno.

    def __post_init__(self) -> None:
        alturas = vector(self.alturas, "alturas")
        tiempos = vector(self.tiempos, "tiempos")
        if len(alturas) not in (1, len(tiempos)):
            raise ValueError(
                f"La cantidad de alturas ({len(alturas)}) no es la de tiempos ({len(tiempos)}): "
                "hace falta un tiempo por caída."
            )
        if len(tiempos) > MAXIMO_DE_MEDICIONES:
            raise ValueError(f"El límite es de {miles(MAXIMO_DE_MEDICIONES)} mediciones.")
        for nombre, valores in ("alturas", alturas), ("tiempos", tiempos):
            if valores.min() <= 0:
                raise ValueError(
                    f"El valor n.º {int(valores.argmin()) + 1} de {nombre} es {valores.min():g} "
                    "y debe ser mayor que cero."
                )
            object.__setattr__(self, nombre, valores.expand(len(tiempos)).clone())

    def __len__(self) -> int:
        return len(self.tiempos)

    def solo(self, posiciones: Any) -> "Experimento":
        """Las mediciones de esas posiciones, contadas desde cero."""
        lineas = tuple(self.lineas[i] for i in posiciones) if self.lineas else ()
        return Experimento(self.alturas[posiciones], self.tiempos[posiciones], lineas)

    def ubicar(self, i: int) -> str:
        """Dónde encontrar una medición, y qué dice."""
        lugar = f"línea {self.lineas[i]}" if self.lineas else f"medición n.º {i + 1}"
        return f"{lugar} ({self.alturas[i]:g} m, {self.tiempos[i]:g} s)"

    def __repr__(self) -> str:
        pares = enumerate(zip(self.alturas.tolist(), self.tiempos.tolist()), start=1)
        filas = [[str(i), f"{altura:g}", f"{tiempo:g}"] for i, (altura, tiempo) in pares]
        if len(filas) > MAXIMO_DE_FILAS_IMPRESAS:
            filas = [*filas[:PRIMERAS_FILAS], ["…", "…", "…"], *filas[-ULTIMAS_FILAS:]]
        return str(TablaDeTexto([["n.º", "altura (m)", "tiempo (s)"], *filas]))


def datos_de_ejemplo() -> Experimento:
    """Cinco caídas simuladas con g = 9.81 m/s² y σₜ = 0.02 s."""
    return Experimento(
        alturas=vector([0.5, 1.0, 1.5, 2.0, 2.5], "alturas"),
        tiempos=vector([0.3260, 0.4541, 0.5577, 0.6432, 0.6915], "tiempos"),
    )


def datos_de_fotopuertas(bloque: int | None = None) -> Experimento:
    """119 caídas reales, o solo las del bloque 1 (75) o del 2 (44).

    Las midieron Auiri Brito, Matheus Xavier Amorim y Erika N. Lima (Universidade Federal de Mato
    Grosso, 2026; doi 10.5281/zenodo.24180985; CC BY 4.0). Los detalles están en fotopuertas.md.
    """
    if bloque not in (None, 1, 2):
        raise ValueError(f"bloque debe ser 1 o 2, u omitirse para tener ambos; es {bloque!r}.")
    archivo = DATOS / "fotopuertas.csv"
    tabla = np.loadtxt(archivo, delimiter=",", skiprows=1, encoding="utf-8")
    if bloque is not None:
        tabla = tabla[tabla[:, 0] == bloque]
    _, alturas, tiempos = tabla.T
    return Experimento(alturas, tiempos)


def datos_del_puente() -> Any:
    """Seis caídas reales desde un puente, seguidas en video, en una tabla de pandas.

    Acompañan al artículo de Brian M. de Silva, David M. Higdon, Steven L. Brunton y J. Nathan Kutz
    (2020; doi 10.3389/frai.2020.00025; licencia MIT). Los detalles están en puente.md.
    """
    import pandas as pd  # Tarda en cargarse, y las primeras notebooks no lo necesitan.

    return pd.read_csv(DATOS / "puente.csv", encoding="utf-8")

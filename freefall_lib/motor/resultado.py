"""Lo que tienen en común los resultados de los tres métodos: resúmenes, tablas y avisos."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from torch import Tensor

from .entradas import fraccion
from .mensajes import TablaDeTexto, miles, redondear
from .priors import limites
from .validacion import Modelo


@dataclass(frozen=True)
class Resumen:
    """La posterior de una incógnita en pocos números."""

    nombre: str
    unidad: str
    media: float
    desvio: float
    intervalo: tuple[float, float]
    nivel: float
    error_mc: float

    def cifras(self) -> list[str]:
        """Media, desvío e intervalo, sin los decimales que el error de Monte Carlo no sostiene."""
        precision = min(max(self.error_mc, self.desvio / 100), self.desvio)
        media, desvio, bajo, alto = redondear([self.media, self.desvio, *self.intervalo], precision)
        return [media, desvio, f"[{bajo}, {alto}]"]

    def __repr__(self) -> str:
        media, desvio, intervalo = self.cifras()
        valor = f"{self.nombre} = {media} ± {desvio} {self.unidad}".strip()
        return f"{valor}; intervalo del {100 * self.nivel:g} %: {intervalo}"


ENCABEZADO = ["media", "desvío", "intervalo del 90 %"]


@dataclass(frozen=True, eq=False, repr=False)
class Resultado(ABC):
    """Una posterior, con el modelo del que salió."""

    metodo: ClassVar[str]
    modelo: Modelo
    costo: int  # Todas las evaluaciones de la verosimilitud, o todas las simulaciones.

    def _titulo(self) -> str:
        return self.metodo.capitalize()

    @abstractmethod
    def _momentos(self, nombre: str) -> tuple[float, float, float]:
        """La media, el desvío y el error de Monte Carlo de la media."""

    @abstractmethod
    def _cuantiles(self, nombre: str, probabilidades: list[float]) -> list[float]: ...

    def resumen(self, nombre: str, nivel: float = 0.9) -> Resumen:
        """La media, el desvío y el intervalo de credibilidad central de una incógnita."""
        self.modelo.columna(nombre)
        cola = (1 - fraccion(nivel, "nivel")) / 2
        bajo, alto = self._cuantiles(nombre, [cola, 1 - cola])
        media, desvio, error = self._momentos(nombre)
        unidad = self.modelo.unidades.get(nombre, "")
        return Resumen(nombre, unidad, media, desvio, (bajo, alto), nivel, error)

    def medias(self) -> dict[str, float]:
        """La media posterior de cada incógnita."""
        return {nombre: self._momentos(nombre)[0] for nombre in self.modelo.priors}

    def rotulo(self, nombre: str) -> str:
        """El nombre de una incógnita, con su unidad."""
        unidad = self.modelo.unidades.get(nombre)
        return f"{nombre} ({unidad})" if unidad else nombre

    def __repr__(self) -> str:
        filas = [[self.rotulo(n), *self.resumen(n).cifras()] for n in self.modelo.priors]
        return f"{self._titulo()}\n{TablaDeTexto([['', *ENCABEZADO], *filas])}"

    def duda(self) -> str | None:
        """El principal motivo para desconfiar del resultado, si hay alguno."""
        if self.modelo.revisar and (motivo := self.modelo.revisar(**self.medias())):
            return motivo
        return next(filter(None, map(self.duda_del_borde, self.modelo.priors)), None)

    def duda_del_borde(self, nombre: str) -> str | None:
        """Si importa un borde del prior. Un cero, o el 1 de una proporción, no los eligió nadie."""
        bordes = limites(self.modelo.priors[nombre])
        es_proporcion = max(map(abs, bordes)) <= 1 and not self.modelo.unidades.get(nombre)
        media, desvio, _ = self._momentos(nombre)
        for borde, cola in zip(bordes, (0.05, 0.95)):
            es_natural = abs(borde) < abs(media) / 100 or (es_proporcion and abs(borde) == 1)
            if es_natural or borde == 0 or abs(borde - media) > 6 * desvio:
                continue
            extremo, mediana = self._cuantiles(nombre, [cola, 0.5])
            if abs(borde - extremo) < 0.2 * abs(extremo - mediana):
                return (
                    f"La posterior de {nombre} se apoya en el borde del prior ({borde:g}), así "
                    "que el resultado depende de ese límite: conviene revisarlo."
                )
        return None


class ResultadoConMuestras(Resultado):
    """Una posterior representada por muestras."""

    @abstractmethod
    def muestras(self, nombre: str) -> Tensor:
        """Una copia de las muestras de una incógnita."""

    def arreglos(self) -> dict[str, np.ndarray]:
        """Las muestras de cada incógnita en un arreglo de NumPy, como las recibe ArviZ."""
        return {nombre: self.muestras(nombre).numpy() for nombre in self.modelo.priors}

    def tabla(self) -> Any:
        """Las muestras en una tabla de pandas, con una columna por incógnita."""
        import pandas as pd  # Tarda en cargarse, y para inferir no hace falta.

        return pd.DataFrame({nombre: x.ravel() for nombre, x in self.arreglos().items()})

    def _cuantiles(self, nombre: str, probabilidades: list[float]) -> list[float]:
        return np.quantile(self.muestras(nombre).numpy(), probabilidades).tolist()


def comparar(resultados: Mapping[str, Resultado], nombre: str) -> TablaDeTexto:
    """Una tabla con una fila por resultado: `comparar({"grilla": grilla, "ABC": abc}, "g")`."""
    if not isinstance(resultados, Mapping) or not resultados:
        raise ValueError('comparar espera un diccionario, como {"grilla": grilla, "ABC": abc}.')
    filas = [[str(k), *r.resumen(nombre).cifras(), miles(r.costo)] for k, r in resultados.items()]
    rotulo = next(iter(resultados.values())).rotulo(nombre)
    return TablaDeTexto([[rotulo, *ENCABEZADO, "costo"], *filas])

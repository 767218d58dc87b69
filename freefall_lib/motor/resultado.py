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

ENCABEZADO = ["media", "desvío", "intervalo del 90 %"]
PRECISION_UTIL = 0.01  # En desvíos: no se imprimen cifras más finas.
# Cuánta probabilidad hay cerca de la media. Una normal tiene 0.20 a menos de un cuarto de desvío,
# y 0.38 a menos de medio.
MEDIA_EN_UN_VALLE = 0.05
DESVIO_INFLADO = 0.8
PERCENTILES = [(i + 0.5) / 100 for i in range(100)]
MAYOR_ERROR_PARA_OPINAR = 0.1  # En desvíos: con menos de cien muestras no se ve la forma.
BORDE_CASI_CERO = 0.01  # Respecto de la media.
BORDE_LEJANO = 6  # En desvíos.
COLA_APLASTADA = 0.2  # Su largo hasta el borde, respecto del cuerpo de la posterior.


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
    nota: str = ""  # Si la media y el desvío no describen la posterior, por qué.

    def cifras(self) -> list[str]:
        """Media, desvío e intervalo, sin los decimales que el error de Monte Carlo no sostiene."""
        precision = max(self.error_mc, PRECISION_UTIL * self.desvio)
        precision = min(precision, self.desvio)
        media, desvio, bajo, alto = redondear([self.media, self.desvio, *self.intervalo], precision)
        return [media, desvio, f"[{bajo}, {alto}]"]

    def __repr__(self) -> str:
        media, desvio, intervalo = self.cifras()
        valor = f"{self.nombre} = {media} ± {desvio} {self.unidad}".strip()
        return f"{valor}; intervalo del {100 * self.nivel:g} %: {intervalo}\n{self.nota}".strip()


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
        nota = self._nota(nombre, media, desvio) if error < MAYOR_ERROR_PARA_OPINAR * desvio else ""
        return Resumen(nombre, unidad, media, desvio, (bajo, alto), nivel, error, nota)

    def _nota(self, nombre: str, media: float, desvio: float) -> str:
        """Por qué media ± desvío engaña, si es el caso."""
        percentiles = np.array(self._cuantiles(nombre, PERCENTILES))
        desvios_hasta_la_media = np.abs(percentiles - media) / desvio
        if np.mean(desvios_hasta_la_media < 1 / 4) < MEDIA_EN_UN_VALLE:
            motivo = "la media cae donde casi no hay probabilidad"
        elif np.mean(desvios_hasta_la_media < 1 / 2) > DESVIO_INFLADO:
            motivo = "unos pocos valores lejanos agrandan el desvío"
        else:
            return ""
        return (
            f"La media y el desvío no describen la posterior de {nombre}: {motivo}. Conviene "
            "mirarla con dibujar_posterior."
        )

    def medias(self) -> dict[str, float]:
        """La media posterior de cada incógnita."""
        return {nombre: self._momentos(nombre)[0] for nombre in self.modelo.priors}

    def rotulo(self, nombre: str) -> str:
        """El nombre de una incógnita, con su unidad."""
        unidad = self.modelo.unidades.get(nombre)
        return f"{nombre} ({unidad})" if unidad else nombre

    def __repr__(self) -> str:
        resumenes = [self.resumen(nombre) for nombre in self.modelo.priors]
        filas = [[self.rotulo(resumen.nombre), *resumen.cifras()] for resumen in resumenes]
        notas = [resumen.nota for resumen in resumenes if resumen.nota]
        tabla = TablaDeTexto([["", *ENCABEZADO], *filas], notas)
        return f"{self._titulo()}\n{tabla}"

    def duda(self) -> str | None:
        """El principal motivo para desconfiar del resultado, si hay alguno."""
        motivo = self.modelo.revisar(**self.medias()) if self.modelo.revisar else None
        for nombre in self.modelo.priors:
            motivo = motivo or self.duda_del_borde(nombre)
        return motivo

    def duda_del_borde(self, nombre: str) -> str | None:
        """Si importa un borde del prior. Un cero, o el 1 de una proporción, no los eligió nadie."""
        bordes = limites(self.modelo.priors[nombre])
        es_proporcion = max(map(abs, bordes)) <= 1 and not self.modelo.unidades.get(nombre)
        media, desvio, _ = self._momentos(nombre)
        for borde, cola in zip(bordes, (0.05, 0.95)):
            es_un_cero = borde == 0 or abs(borde) < BORDE_CASI_CERO * abs(media)
            es_un_uno = es_proporcion and abs(borde) == 1
            esta_lejos = abs(borde - media) > BORDE_LEJANO * desvio
            if es_un_cero or es_un_uno or esta_lejos:
                continue
            extremo, mediana = self._cuantiles(nombre, [cola, 0.5])
            if abs(borde - extremo) < COLA_APLASTADA * abs(extremo - mediana):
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
    filas = [[next(iter(resultados.values())).rotulo(nombre), *ENCABEZADO, "costo"]]
    notas = []
    for titulo, resultado in resultados.items():
        resumen = resultado.resumen(nombre)
        filas.append([str(titulo), *resumen.cifras(), miles(resultado.costo)])
        if resumen.nota:
            notas.append(f"({titulo}) {resumen.nota}")
    return TablaDeTexto(filas, notas)

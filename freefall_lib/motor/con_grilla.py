"""`posterior_en_grilla`: decide cuántas celdas hacen falta, y guarda lo que suma el núcleo."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..nucleo.grilla import normalizar, pesar_filas
from ..nucleo.modelo import ModeloBasico
from .busqueda import encontrar
from .celdas import Celdas, cortes_donde_hay_masa, cortes_junto_a_los_picos
from .entorno import azar_propio
from .mensajes import avisar, miles
from .resultado import Resultado
from .sin_bordes import SinBordes
from .validacion import ConContador, Modelo, exigir_modelo

MAXIMO_DE_CELDAS = 20_000_000


@dataclass(frozen=True)
class Marginal:
    """La posterior de una incógnita, sumada sobre las demás."""

    valores: Tensor
    anchos: Tensor
    bordes: Tensor
    probabilidades: Tensor
    log_evidencia: float

    def momentos(self) -> tuple[float, float]:
        """La media y el desvío."""
        media = self.probabilidades @ self.valores
        return float(media), float(self.probabilidades @ (self.valores - media) ** 2) ** 0.5

    def cuantiles(self, probabilidades: list[float]) -> list[float]:
        """Los valores que dejan esas probabilidades a su izquierda."""
        acumulada = np.append(0, self.probabilidades.numpy().cumsum())
        return np.interp(probabilidades, acumulada, self.bordes.numpy()).tolist()

    def coincide_con(self, otra: "Marginal") -> bool:
        """Si las dos dan la misma evidencia y los mismos números, al 1 % del desvío."""
        unos, otros = ([*m.momentos(), *m.cuantiles([0.05, 0.95])] for m in (self, otra))
        parecidos = np.allclose(unos, otros, rtol=0, atol=0.01 * unos[1])
        return parecidos and abs(self.log_evidencia - otra.log_evidencia) < 0.01


@dataclass(frozen=True, eq=False, repr=False)
class ResultadoGrilla(Resultado):
    """Lo que devuelve `posterior_en_grilla`."""

    metodo = "grilla"
    _marginales: Mapping[str, Marginal]

    @property
    def log_evidencia(self) -> float:
        """La masa de todas las celdas. Solo compara modelos que conservan todas sus constantes."""
        return next(iter(self._marginales.values())).log_evidencia

    def densidad(self, nombre: str) -> tuple[Tensor, Tensor]:
        """Los valores de una incógnita y su densidad posterior en cada uno."""
        self.modelo.columna(nombre)
        m = self._marginales[nombre]
        con_ancho = m.bordes.diff() > 0  # Donde coinciden dos cortes queda una celda vacía.
        return m.valores[con_ancho], (m.probabilidades / m.anchos).nan_to_num()[con_ancho]

    def _momentos(self, nombre: str) -> tuple[float, float, float]:
        return *self._marginales[nombre].momentos(), 0.0

    def _cuantiles(self, nombre: str, probabilidades: list[float]) -> list[float]:
        return self._marginales[nombre].cuantiles(probabilidades)


def posterior_en_grilla(modelo: Modelo) -> ResultadoGrilla:
    """Calcula la posterior de hasta tres incógnitas, siempre con el mismo resultado.

    Concentra las celdas donde está la masa y agrega más hasta que los números dejan de cambiar.
    """
    exigir_modelo(modelo)
    if len(modelo.priors) > 3:
        raise ValueError(
            f"La grilla admite hasta 3 incógnitas y este modelo tiene {len(modelo.priors)}: cada "
            "una multiplica el costo. Usar metropolis_hastings."
        )
    with azar_propio(0):
        contado = ConContador(modelo)
        sin_bordes = SinBordes(contado)
        nube, picos = encontrar(sin_bordes)
        cortes = cortes_donde_hay_masa(contado)
        if picos:
            pares = zip(cortes, cortes_junto_a_los_picos(picos, sin_bordes))
            cortes = [torch.cat(par).unique() for par in pares]
        marginales = {
            nombre: _afinar(contado, Celdas(modelo.prior, sin_bordes.a_x(nube), cortes, j))
            for j, nombre in enumerate(modelo.priors)
        }
    resultado = ResultadoGrilla(modelo, contado.costo, marginales)
    avisar(resultado.duda())
    return resultado


def _sumar(modelo: ModeloBasico, celdas: Celdas) -> Marginal:
    """La posterior de la incógnita del primer eje."""
    log_masas = torch.empty_like(celdas.valores)
    for filas, centros, log_volumenes in celdas.por_filas():
        log_masas[filas] = pesar_filas(modelo.log_posterior, centros, log_volumenes)
    return Marginal(celdas.valores, celdas.anchos, celdas.bordes, *normalizar(log_masas))


def _afinar(modelo: ModeloBasico, celdas: Celdas) -> Marginal:
    """Parte en dos las celdas de un eje por vez, hasta que en ninguno haga diferencia."""
    actual, ejes = _sumar(modelo, celdas), len(celdas.partes)
    eje, sin_cambios = ejes - 1, 0
    while sin_cambios < ejes:
        finas = celdas.partidas_en(eje)
        if finas.cantidad > MAXIMO_DE_CELDAS:
            raise ValueError(
                f"La posterior tiene detalles demasiado finos para {miles(MAXIMO_DE_CELDAS)} de "
                "celdas, que es el límite de la grilla. Usar metropolis_hastings."
            )
        fina = _sumar(modelo, finas)
        if eje == 0:
            mejor = fina
        if fina.coincide_con(actual):
            eje, sin_cambios = (eje - 1) % ejes, sin_cambios + 1
        else:
            celdas, actual, sin_cambios = finas, fina, 0
    return mejor

"""`posterior_en_grilla`: decide cuántas celdas hacen falta, y guarda lo que suma el núcleo."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..nucleo.grilla import normalizar, pesar_filas
from .busqueda import encontrar
from .celdas import Celdas, trazar_el_plano
from .entorno import azar_propio
from .mensajes import avisar, miles
from .resultado import Resultado
from .sin_bordes import SinBordes
from .validacion import ConContador, Modelo, exigir_modelo

MAXIMO_DE_INCOGNITAS = 3
CAMBIO_TOLERADO = 0.01  # Al partir las celdas: en desvíos, y en el logaritmo de la evidencia.
# Para contestar pronto se acota el trabajo, que crece con las celdas y con los datos.
MAXIMO_DE_CELDAS_POR_DATOS = 200_000_000
CELDAS_SIEMPRE_PERMITIDAS = 2_000_000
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
        varianza = self.probabilidades @ (self.valores - media) ** 2
        return float(media), float(varianza.sqrt())

    def cuantiles(self, probabilidades: list[float]) -> list[float]:
        """Los valores que dejan esas probabilidades a su izquierda."""
        acumulada = np.append(0, self.probabilidades.numpy().cumsum())
        return np.interp(probabilidades, acumulada, self.bordes.numpy()).tolist()

    def coincide_con(self, otra: "Marginal") -> bool:
        """Si las dos dan la misma evidencia y el mismo resumen."""
        _, desvio = self.momentos()
        mayor_cambio = np.abs(self._numeros() - otra._numeros()).max()
        cambio_de_evidencia = abs(self.log_evidencia - otra.log_evidencia)
        return mayor_cambio <= CAMBIO_TOLERADO * desvio and cambio_de_evidencia < CAMBIO_TOLERADO

    def _numeros(self) -> np.ndarray:
        return np.array([*self.momentos(), *self.cuantiles([0.05, 0.95])])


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
        marginal = self._marginales[nombre]
        densidades = (marginal.probabilidades / marginal.anchos).nan_to_num()
        con_ancho = marginal.bordes.diff() > 0  # Donde coinciden dos cortes queda una celda vacía.
        return marginal.valores[con_ancho], densidades[con_ancho]

    def _momentos(self, nombre: str) -> tuple[float, float, float]:
        media, desvio = self._marginales[nombre].momentos()
        return media, desvio, 0.0

    def _cuantiles(self, nombre: str, probabilidades: list[float]) -> list[float]:
        return self._marginales[nombre].cuantiles(probabilidades)


def posterior_en_grilla(modelo: Modelo) -> ResultadoGrilla:
    """Calcula la posterior de hasta tres incógnitas, siempre con el mismo resultado.

    Concentra las celdas donde está la masa y agrega más hasta que los números dejan de cambiar.
    """
    exigir_modelo(modelo)
    incognitas = len(modelo.priors)
    if incognitas > MAXIMO_DE_INCOGNITAS:
        raise ValueError(
            f"La grilla admite hasta {MAXIMO_DE_INCOGNITAS} incógnitas y este modelo tiene "
            f"{incognitas}: cada una multiplica el costo. Usar metropolis_hastings."
        )
    contado = ConContador(modelo)
    with azar_propio(0), torch.inference_mode():
        sin_bordes = SinBordes(contado)
        nube, picos = encontrar(sin_bordes)
        plano = trazar_el_plano(sin_bordes, nube, picos)
        tope = contado.costo + _celdas_permitidas(modelo)
        marginales = {}
        for j, nombre in enumerate(modelo.priors):
            sin_partir = Celdas(plano, primera=j, partes=(1,) * incognitas)
            marginales[nombre] = _refinar(contado, sin_partir, tope)
    resultado = ResultadoGrilla(modelo, contado.costo, marginales)
    avisar(resultado.duda())
    return resultado


def _celdas_permitidas(modelo: Modelo) -> int:
    """Entre todas las pasadas de todas las incógnitas."""
    segun_los_datos = MAXIMO_DE_CELDAS_POR_DATOS // len(modelo.observados)
    return min(max(segun_los_datos, CELDAS_SIEMPRE_PERMITIDAS), MAXIMO_DE_CELDAS)


def _refinar(modelo: ConContador, celdas: Celdas, tope: int) -> Marginal:
    """Parte en dos las celdas de un eje por vez, hasta que en ninguno haga diferencia."""
    actual = _sumar(modelo, celdas, tope)
    ejes = len(celdas.partes)
    eje = ejes - 1
    ejes_sin_cambios = 0
    while ejes_sin_cambios < ejes:
        partidas = celdas.partidas_en(eje)
        fina = _sumar(modelo, partidas, tope)
        if eje == 0:  # Es la que tiene más valores de la incógnita que interesa.
            mejor = fina
        if fina.coincide_con(actual):
            eje = (eje - 1) % ejes
            ejes_sin_cambios += 1
        else:
            celdas = partidas
            actual = fina
            ejes_sin_cambios = 0
    return mejor


def _sumar(modelo: ConContador, celdas: Celdas, tope: int) -> Marginal:
    """La posterior de la incógnita del primer eje, si calcularla no lleva el costo tras el tope."""
    if modelo.costo + celdas.cantidad > tope:
        raise ValueError(
            "La posterior tiene saltos o detalles demasiado finos para la grilla, que con estos "
            f"datos llega hasta {miles(_celdas_permitidas(modelo.original))} celdas. Usar "
            "metropolis_hastings."
        )
    log_masas = torch.empty_like(celdas.valores)
    for filas, centros, log_volumenes in celdas.por_filas():
        log_masas[filas] = pesar_filas(modelo.log_posterior, centros, log_volumenes)
    probabilidades, log_evidencia = normalizar(log_masas)
    return Marginal(celdas.valores, celdas.anchos, celdas.bordes, probabilidades, log_evidencia)

"""La posterior en una grilla: evaluar prior × verosimilitud en muchas celdas y sumar."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .ejecucion import avisar, bloques, calculo, miles
from .exploracion import nube_de_la_posterior
from .modelo import Modelo, exigir_modelo
from .propuestas import centro_y_forma
from .resultado import Resultado

CELDAS_POR_EJE = {
    1: [256],
    2: [96, 32],
    3: [48, 14, 14],
}  # Al comenzar, según la cantidad de incógnitas.
MAXIMO_DE_CELDAS = 20_000_000


@dataclass(frozen=True)
class Marginal:
    """La posterior de una incógnita, sumada sobre las demás."""

    valores: Tensor
    bordes: Tensor
    probabilidades: Tensor
    log_evidencia: float

    def momentos(self) -> tuple[float, float]:
        """La media y el desvío."""
        media = self.probabilidades @ self.valores
        return float(media), float(self.probabilidades @ (self.valores - media) ** 2) ** 0.5

    def cuantiles(self, probabilidades: list[float]) -> list[float]:
        """Los valores que dejan esas probabilidades a su izquierda."""
        acumulada = [0, *self.probabilidades.cumsum(0).tolist()]
        return np.interp(probabilidades, acumulada, self.bordes.numpy()).tolist()

    def coincide_con(self, otra: "Marginal") -> bool:
        """Si las dos dan la misma evidencia y los mismos números, al 1 % del desvío."""
        unos, otros = ([*m.momentos(), *m.cuantiles([0.05, 0.95])] for m in (self, otra))
        parecidos = np.allclose(unos, otros, rtol=0, atol=0.01 * unos[1])
        return parecidos and abs(self.log_evidencia - otra.log_evidencia) < 0.01


@dataclass(frozen=True, eq=False, repr=False)
class ResultadoGrilla(Resultado):
    """Lo que devuelve `posterior_en_grilla`."""

    log_evidencia: float
    _marginales: Mapping[str, Marginal]

    def densidad(self, nombre: str) -> tuple[Tensor, Tensor]:
        """Los valores de una incógnita y su densidad posterior en cada uno."""
        self.modelo.columna(nombre)
        marginal = self._marginales[nombre]
        return marginal.valores.clone(), marginal.probabilidades / marginal.bordes.diff()

    def _titulo(self) -> str:
        return f"Grilla: ln evidencia = {self.log_evidencia:.2f}"

    def _momentos(self, nombre: str) -> tuple[float, float, float]:
        return *self._marginales[nombre].momentos(), 0.0

    def _cuantiles(self, nombre: str, probabilidades: list[float]) -> list[float]:
        return self._marginales[nombre].cuantiles(probabilidades)


def posterior_en_grilla(modelo: Modelo) -> ResultadoGrilla:
    """Calcula la posterior de hasta tres incógnitas, siempre con el mismo resultado.

    Concentra las celdas donde está la masa y agrega más hasta que los números dejan de cambiar.
    """
    exigir_modelo(modelo)
    incognitas = len(modelo.priors)
    if incognitas not in CELDAS_POR_EJE:
        raise ValueError(
            f"La grilla admite hasta 3 incógnitas y este modelo tiene {incognitas}: cada una "
            "multiplica el costo. Usar metropolis_hastings."
        )
    marginales, costo = {}, 0
    with calculo(semilla=0):
        nube = nube_de_la_posterior(modelo)
        for j, nombre in enumerate(modelo.priors):
            marginales[nombre], celdas = _afinar(modelo, nube, j)
            costo += celdas
        resultado = ResultadoGrilla(modelo, costo, marginales[nombre].log_evidencia, marginales)
        avisar(resultado.duda())
    return resultado


def _afinar(modelo: Modelo, nube: Tensor, j: int) -> tuple[Marginal, int]:
    """Duplica las celdas de un eje por vez, hasta que en ninguno haga diferencia."""
    celdas = CELDAS_POR_EJE[nube.shape[1]]
    actual, costo = _marginal(modelo, nube, j, celdas), math.prod(celdas)
    eje, sin_cambios = len(celdas) - 1, 0
    while sin_cambios < len(celdas):
        mas = [2 * n if i == eje else n for i, n in enumerate(celdas)]
        costo += math.prod(mas)
        if costo > MAXIMO_DE_CELDAS:
            raise ValueError(
                f"La posterior tiene detalles demasiado finos para {miles(MAXIMO_DE_CELDAS)} de "
                "celdas, que es el límite de la grilla. Usar metropolis_hastings."
            )
        fina = _marginal(modelo, nube, j, mas)
        if eje == 0:
            mejor = fina
        if fina.coincide_con(actual):
            eje, sin_cambios = (eje - 1) % len(celdas), sin_cambios + 1
        else:
            celdas, actual, sin_cambios = mas, fina, 0
    return mejor, costo


def _marginal(modelo: Modelo, nube: Tensor, j: int, celdas: list[int]) -> Marginal:
    """Para cada valor de la incógnita j, suma la posterior sobre una grilla de las demás."""
    orden = [j, *(otra for otra in range(len(celdas)) if otra != j)]
    centro, forma = centro_y_forma(nube[:, orden])
    ejes = list(zip(forma.diag(), modelo.prior.bajo[orden], modelo.prior.alto[orden], celdas))
    (valores,), (anchos,), (bordes,) = _eje(centro[:1], *ejes[0])
    log_masa, por_valor = anchos.log(), math.prod(celdas[1:])
    trabajo = math.prod(celdas) * len(modelo.observados)
    for bloque in bloques(0, celdas[0], max(1, 2_000 // por_valor), trabajo):
        puntos = valores[bloque, None]
        log_volumen = torch.zeros(len(puntos))
        for i in range(1, len(celdas)):
            # Cada eje se centra según las incógnitas anteriores: así sigue las correlaciones.
            z = forma[:i, :i].inverse() @ (puntos - centro[:i]).T
            eje, ancho, _ = _eje(centro[i] + forma[i, :i] @ z, *ejes[i])
            puntos = torch.cat([puntos.repeat_interleave(celdas[i], 0), eje.reshape(-1, 1)], dim=1)
            log_volumen = (log_volumen[:, None] + ancho.log()).flatten()
        log_p = modelo.log_posterior(puntos[:, np.argsort(orden)]) + log_volumen
        log_masa[bloque] += log_p.reshape(-1, por_valor).logsumexp(1)
    return Marginal(valores, bordes, log_masa.softmax(0), float(log_masa.logsumexp(0)))


def _eje(
    centros: Tensor, desvio: Tensor, bajo: Tensor, alto: Tensor, celdas: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Valores, anchos y bordes de celdas finas cerca de cada centro y más gruesas lejos de él."""
    centros = centros.clamp(bajo, alto)[:, None]
    # Llega hasta el borde del prior, o a muchos desvíos del centro: más cuantas más celdas haya.
    escala = 1.5 * desvio
    desde, hasta = (((x - centros) / escala).clamp(-celdas, celdas).asinh() for x in (bajo, alto))
    u = desde + (hasta - desde) * torch.linspace(0, 1, 2 * celdas + 1, dtype=torch.float64)
    marcas = centros + escala * u.sinh()
    anchos = escala * u[:, 1::2].cosh() * (hasta - desde) / celdas
    return marcas[:, 1::2], anchos, marcas[:, ::2]

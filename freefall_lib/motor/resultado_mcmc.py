"""El resultado de MCMC: cada paso de cada cadena, con sus diagnósticos."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor

from ..nucleo.diagnosticos import MINIMO_DE_MUESTRAS, ess, r_hat
from .mensajes import miles, porcentaje
from .resultado import ResultadoConMuestras

ESS_MINIMO = 400
R_HAT_MAXIMO = 1.01
MUCHOS_PASOS = 10_000
MAXIMO_DE_VALORES = 30_000_000  # Pasos × cadenas × incógnitas: ocupan medio gigabyte.
CON_POCOS_PASOS = "probar con más pasos, más burn-in u otro ancho, o revisar el modelo y los datos"
CON_MUCHOS_PASOS = "cambiar el ancho, si se lo eligió; si no, acotar los priors o quitar incógnitas"
MUESTRAS_PARA_R_HAT = 2_000_000  # Si hay más se las ralea: ordenarlas lleva mucha memoria.


@dataclass(frozen=True, eq=False, repr=False)
class ResultadoMCMC(ResultadoConMuestras):
    """Lo que devuelve `metropolis_hastings`."""

    metodo = "MCMC"
    burn_in: int
    _inicio: Tensor  # (cadenas, incógnitas)
    _estados: Tensor  # (pasos, cadenas, incógnitas)
    _propuestas: Tensor  # (pasos, cadenas, incógnitas)
    _aceptadas: Tensor  # (pasos, cadenas)

    def muestras(self, nombre: str) -> Tensor:
        """Las muestras posteriores al burn-in, de forma (cadenas, pasos)."""
        return self._sin_copiar(nombre).clone()

    def _sin_copiar(self, nombre: str) -> Tensor:
        return self._estados[self.burn_in :, :, self.modelo.columna(nombre)].T

    def historia(self, nombre: str) -> tuple[Tensor, Tensor, Tensor]:
        """El recorrido desde el punto inicial, las propuestas y si se aceptaron, por cadena."""
        j = self.modelo.columna(nombre)
        recorrido = torch.cat([self._inicio[None, :, j], self._estados[:, :, j]])
        return recorrido.T, self._propuestas[:, :, j].T.clone(), self._aceptadas.T.clone()

    def cadena(self, i: int) -> "ResultadoMCMC":
        """El resultado de la cadena i sola, con su parte del costo."""
        return replace(
            self,
            costo=self.costo // len(self._inicio),
            _inicio=self._inicio[[i]],
            _estados=self._estados[:, [i]],
            _propuestas=self._propuestas[:, [i]],
            _aceptadas=self._aceptadas[:, [i]],
        )

    @property
    def tasa_aceptacion(self) -> float:
        """La fracción de propuestas aceptadas después del burn-in."""
        decisiones = self._aceptadas[self.burn_in :]
        return int(decisiones.count_nonzero()) / decisiones.numel()

    def ess(self, nombre: str) -> float:
        """El tamaño efectivo de muestra, entre todas las cadenas."""
        return self._cada_ess[self.modelo.columna(nombre)]

    def r_hat(self, nombre: str) -> float:
        """R̂: cerca de 1 si las cadenas coinciden."""
        cadenas = self._sin_copiar(nombre)
        cada = 1 + cadenas.numel() // MUESTRAS_PARA_R_HAT
        cada = min(cada, cadenas.shape[1] // MINIMO_DE_MUESTRAS)
        return r_hat(cadenas[:, ::cada])

    @cached_property
    def _cada_ess(self) -> list[float]:
        return [ess(self._sin_copiar(nombre)) for nombre in self.modelo.priors]

    @property
    def menor_ess(self) -> float:
        """El de la peor incógnita."""
        return min(self._cada_ess)

    @cached_property
    def mayor_r_hat(self) -> float:
        """El de la peor incógnita."""
        return max(map(self.r_hat, self.modelo.priors))

    def _momentos(self, nombre: str) -> tuple[float, float, float]:
        valores = self._sin_copiar(nombre).numpy()
        desvio = float(valores.std())
        efectivas = self.ess(nombre)
        error = desvio / math.sqrt(efectivas) if efectivas else math.inf
        return float(valores.mean()), desvio, error

    def _titulo(self) -> str:
        pasos, cadenas = self._aceptadas.shape
        ess_con_dos_cifras = float(f"{self.menor_ess:.2g}")
        return (
            f"Metropolis-Hastings: {cadenas} {'cadena' if cadenas == 1 else 'cadenas'} de "
            f"{miles(pasos)} pasos, con burn-in de {miles(self.burn_in)}\n"
            f"aceptación = {porcentaje(self.tasa_aceptacion)}, "
            f"ESS = {miles(ess_con_dos_cifras)}, R̂ = {self.mayor_r_hat:.3f}"
        )

    def duda(self) -> str | None:
        """Antes que nada, las cadenas tienen que haber recorrido la posterior."""
        return self.duda_del_muestreo() or super().duda()

    def duda_del_muestreo(self) -> str | None:
        """Si el ESS o R̂ no alcanzan."""
        if self.menor_ess >= ESS_MINIMO and self.mayor_r_hat < R_HAT_MAXIMO:
            return None
        cabe_el_doble = 2 * self._estados.numel() <= MAXIMO_DE_VALORES
        es_corta = len(self._estados) < MUCHOS_PASOS and cabe_el_doble
        consejo = CON_POCOS_PASOS if es_corta else CON_MUCHOS_PASOS
        return (
            f"El muestreo no es confiable (ESS = {int(self.menor_ess)}, R̂ = {self.mayor_r_hat:.3f};"
            f" se busca ESS > {ESS_MINIMO} y R̂ < {R_HAT_MAXIMO}): {consejo}."
        )

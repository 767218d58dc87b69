"""El resultado de MCMC: cada paso de cada cadena, con sus diagnósticos."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from .diagnosticos import Diagnostico, diagnosticar
from .ejecucion import calculo, miles
from .resultado import ResultadoConMuestras


@dataclass(frozen=True, eq=False, repr=False)
class ResultadoMCMC(ResultadoConMuestras):
    """Lo que devuelve `metropolis_hastings`."""

    burn_in: int
    _inicio: Tensor  # (cadenas, incógnitas)
    _estados: Tensor  # (pasos, cadenas, incógnitas)
    _propuestas: Tensor  # (pasos, cadenas, incógnitas)
    _aceptadas: Tensor  # (pasos, cadenas)

    @calculo()
    def muestras(self, nombre: str) -> Tensor:
        """Las muestras posteriores al burn-in, de forma (cadenas, pasos)."""
        return self._estados[self.burn_in :, :, self.modelo.columna(nombre)].T.clone()

    @calculo()
    def historia(self, nombre: str) -> tuple[Tensor, Tensor, Tensor]:
        """El recorrido desde el punto inicial, las propuestas y si se aceptaron, por cadena."""
        j = self.modelo.columna(nombre)
        recorrido = torch.cat([self._inicio[None, :, j], self._estados[:, :, j]])
        return recorrido.T, self._propuestas[:, :, j].T.clone(), self._aceptadas.T.clone()

    @calculo()
    def cadena(self, i: int) -> "ResultadoMCMC":
        """El resultado de la cadena i sola."""
        estados, propuestas = self._estados[:, [i]], self._propuestas[:, [i]]
        partes = self._inicio[[i]], estados, propuestas, self._aceptadas[:, [i]]
        return ResultadoMCMC(self.modelo, len(estados), self.burn_in, *partes)

    @property
    def tasa_aceptacion(self) -> float:
        """La fracción de propuestas aceptadas después del burn-in."""
        decisiones = self._aceptadas[self.burn_in :]
        return int(decisiones.count_nonzero()) / decisiones.numel()

    def ess(self, nombre: str) -> float:
        """El tamaño efectivo de muestra, entre todas las cadenas."""
        return self._diagnosticos[self.modelo.columna(nombre)].ess

    def r_hat(self, nombre: str) -> float:
        """R̂: cerca de 1 si las cadenas coinciden."""
        return self._diagnosticos[self.modelo.columna(nombre)].r_hat

    @cached_property
    def _diagnosticos(self) -> list[Diagnostico]:
        return [diagnosticar(x) for x in self._estados[self.burn_in :].permute(2, 1, 0)]

    def peores(self) -> tuple[float, float]:
        """El menor ESS y el mayor R̂ entre las incógnitas."""
        return min(map(self.ess, self.modelo.priors)), max(map(self.r_hat, self.modelo.priors))

    def _momentos(self, nombre: str) -> tuple[float, float, float]:
        d = self._diagnosticos[self.modelo.columna(nombre)]
        return d.media, d.desvio, d.error_mc

    def _titulo(self) -> str:
        (pasos, cadenas), (ess, r_hat) = self._aceptadas.shape, self.peores()
        return (
            f"Metropolis-Hastings: {cadenas} {'cadena' if cadenas == 1 else 'cadenas'} de "
            f"{miles(pasos)} pasos, con burn-in de {miles(self.burn_in)}\n"
            f"aceptación = {100 * self.tasa_aceptacion:.0f} %, "
            f"ESS = {miles(float(f'{ess:.2g}'))}, R̂ = {r_hat:.2f}"
        )

    def duda(self) -> str | None:
        """Antes que nada, las cadenas tienen que haber recorrido la posterior."""
        ess, r_hat = self.peores()
        if ess < 400 or r_hat > 1.05:
            return (
                f"El muestreo no es confiable (ESS = {ess:.0f}, R̂ = {r_hat:.2f}; se busca "
                "ESS > 400 y R̂ ≈ 1): probar con otro ancho, más pasos o más burn-in."
            )
        return super().duda()

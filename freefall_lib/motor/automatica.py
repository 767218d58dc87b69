"""La propuesta automática: cómo se la encuentra, y cómo se la reajusta con las cadenas en marcha.

Todo ocurre en la variable u de sin_bordes.py, en la que el prior no tiene bordes.
"""

from torch import Tensor

from ..nucleo.metropolis import Propuesta, por_turnos
from .afinacion import afinar
from .ajuste import mejorar_con_em
from .busqueda import encontrar
from .sin_bordes import SinBordes

UN_SOLO_PICO = 0.99  # El peso a partir del cual los demás picos no cuentan.
# La aceptación de las campanas de los picos no se mide: se suponen estas para armar sus turnos.
ACEPTACION_DE_LOS_PICOS = 0.45
ACEPTACION_DE_LOS_REAJUSTADOS = 0.35


class Automatica:
    """Una nube de la posterior, de la que parten las cadenas, y las propuestas que usan."""

    def __init__(self, modelo: SinBordes) -> None:
        self.log_p = modelo.log_posterior
        # 1. El templado lleva una nube desde el prior hasta la posterior.
        self.nube, self.campanas_de_los_picos = encontrar(modelo)
        # 2. Se afinan unas campanas que imitan a la nube, salvo que cada pico ya traiga la suya.
        self.turnos: list[Propuesta] = []
        if self.campanas_de_los_picos is None:
            self.nube, campanas, aceptacion = afinar(self.log_p, self.nube)
            self.turnos = campanas.turnos(aceptacion)

    def propuesta(self) -> Propuesta:
        """La que reciben las cadenas. No cambia mientras corren."""
        picos = self.campanas_de_los_picos
        if picos is None:
            return por_turnos(*self.turnos)
        # Un reajuste podría perder un pico: sus campanas no se abandonan nunca.
        return por_turnos(*picos.turnos(ACEPTACION_DE_LOS_PICOS), *self.turnos)

    def reajustar(self, recorrido: Tensor) -> None:
        """Afina otras campanas, ahora sobre puntos que visitaron las cadenas."""
        picos = self.campanas_de_los_picos
        if picos is None or picos.pesos.max() >= UN_SOLO_PICO:
            _, campanas, aceptacion = afinar(self.log_p, recorrido)
        else:  # Un ajuste desde cero no separaría picos tan finos: se parte de sus campanas.
            iguales = recorrido.new_ones(len(recorrido))
            campanas = mejorar_con_em(recorrido, iguales, picos.reparto(recorrido))
            aceptacion = ACEPTACION_DE_LOS_REAJUSTADOS
        self.turnos = campanas.turnos(aceptacion)

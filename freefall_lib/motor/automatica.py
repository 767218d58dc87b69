"""La propuesta automática: encuentra la posterior, y afina sobre ella unas campanas."""

from torch import Tensor

from ..nucleo.metropolis import LogP, Propuesta, por_turnos
from .afinacion import afinar
from .ajuste import mejorar_con_em
from .busqueda import encontrar
from .campanas import Campanas
from .sin_bordes import SinBordes


class Automatica:
    """Una `nube` de la posterior, de la que parten las cadenas, y los `turnos` que usan."""

    def __init__(self, modelo: SinBordes) -> None:
        self.log_p = modelo.log_posterior
        self.nube, self.picos = encontrar(modelo)  # El templado.
        if self.picos is None:  # Es lo habitual.
            self.nube, campanas, aceptacion = afinar(self.log_p, self.nube)
            self.turnos = campanas.turnos(aceptacion)
        else:
            self.turnos = self.picos.turnos(ACEPTACION_DE_LOS_PICOS)

    def propuesta(self) -> Propuesta:
        """Lo que recibe Metropolis-Hastings: en cada paso, la propuesta a la que le toca."""
        return por_turnos(*self.turnos)

    def reafinar(self, recorrido: Tensor) -> None:
        """Afina otras campanas, ahora sobre puntos que visitaron las cadenas."""
        if self.picos is None:
            _, campanas, aceptacion = afinar(self.log_p, recorrido)
            self.turnos = campanas.turnos(aceptacion)
        else:
            self.turnos = _reafinar_con_picos(self.log_p, recorrido, self.picos)


# El resto se puede saltear. Si la verosimilitud tiene decenas de picos finos, el templado pierde
# algunos. Entonces picos.py los busca y le da una campana a cada uno, y esas son la propuesta.

UN_SOLO_PICO = 0.99  # El peso a partir del cual los demás picos no cuentan.
# La aceptación de las campanas de los picos no se mide: se suponen estas para armar sus turnos.
ACEPTACION_DE_LOS_PICOS = 0.45
ACEPTACION_DE_LOS_REAFINADOS = 0.35


def _reafinar_con_picos(log_p: LogP, recorrido: Tensor, picos: Campanas) -> list[Propuesta]:
    """Las campanas nuevas podrían perder un pico, así que se turnan con las originales."""
    if picos.pesos.max() >= UN_SOLO_PICO:
        _, nuevas, aceptacion = afinar(log_p, recorrido)
    else:  # Un ajuste desde cero no separaría picos tan finos: se parte de sus campanas.
        iguales = recorrido.new_ones(len(recorrido))
        nuevas = mejorar_con_em(recorrido, iguales, picos.reparto(recorrido))
        aceptacion = ACEPTACION_DE_LOS_REAFINADOS
    return picos.turnos(ACEPTACION_DE_LOS_PICOS) + nuevas.turnos(aceptacion)

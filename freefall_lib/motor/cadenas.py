"""Pone en marcha unas cadenas de Metropolis-Hastings y anota todo lo que hacen."""

from itertools import islice

import torch
from torch import Tensor

from ..nucleo.metropolis import Propuesta, pasos_de_metropolis, por_turnos
from ..nucleo.templado import PUNTOS
from .afinacion import afinar
from .busqueda import encontrar
from .campanas import repartir
from .mensajes import bloques
from .sin_bordes import SinBordes
from .validacion import ConContador

PASOS_POR_BLOQUE = 100
PUNTOS_PARA_REAJUSTAR = 2 * PUNTOS
UN_SOLO_PICO = 0.99  # El peso a partir del cual los demás picos no cuentan.
# La aceptación de las campanas de los picos no se mide: se suponen estas para armar sus turnos.
ACEPTACION_DE_LOS_PICOS = 0.45
ACEPTACION_DE_LOS_REAJUSTADOS = 0.35


class Cadenas:
    """Lo que el usuario no eligió, el punto de partida o la propuesta, sale de la nube.

    Con la propuesta del usuario, las cadenas caminan en sus incógnitas, x. Con la automática,
    caminan en la variable sin bordes, u, y cada paso se traduce a x al anotarlo.
    """

    def __init__(
        self, modelo: ConContador, cantidad: int, inicio: Tensor | None, elegida: Propuesta | None
    ) -> None:
        self.sin_bordes = SinBordes(modelo)
        self.es_automatica = elegida is None
        if elegida and inicio is not None:  # El usuario eligió todo: no hay nada que buscar.
            self.inicio = inicio
        else:
            nube, turnos = self._buscar_y_afinar()
            self.inicio = (
                self.sin_bordes.a_x(_al_azar(nube, cantidad)) if inicio is None else inicio
            )

        if elegida:
            self._pasos = pasos_de_metropolis(modelo.log_posterior, elegida, self.inicio)
        else:
            self._seguir_sin_bordes(self.inicio, turnos)

        # Lo anotado tiene una fila por paso, y todavía no hay ninguno.
        self.estados = self.inicio.new_empty(0, *self.inicio.shape)
        self.propuestas = self.inicio.new_empty(0, *self.inicio.shape)
        self.aceptadas = torch.empty(0, cantidad, dtype=torch.bool)

    def avanzar_hasta(self, meta: int) -> None:
        """Sigue anotando pasos hasta tener `meta`."""
        dados = len(self.estados)
        self.estados = _agrandar(self.estados, meta)
        self.propuestas = _agrandar(self.propuestas, meta)
        self.aceptadas = _agrandar(self.aceptadas, meta)
        for bloque in bloques(meta - dados, PASOS_POR_BLOQUE):
            pasos = islice(self._pasos, bloque.stop - bloque.start)
            estados, propuestas, aceptadas = (torch.stack(parte) for parte in zip(*pasos))
            if self.es_automatica:
                estados = self.sin_bordes.a_x(estados)
                propuestas = self.sin_bordes.a_x(propuestas)
            self.estados[dados:][bloque] = estados
            self.propuestas[dados:][bloque] = propuestas
            self.aceptadas[dados:][bloque] = aceptadas

    def reajustar(self) -> None:
        """Ajusta la propuesta a lo que recorrieron las cadenas, que siguen desde donde están."""
        primer_cuarto = len(self.estados) // 4
        recorrido = self.estados[primer_cuarto:].flatten(end_dim=1)
        nube = self.sin_bordes.a_u(_al_azar(recorrido, PUNTOS_PARA_REAJUSTAR))
        if self.picos and self.picos.pesos.max() < UN_SOLO_PICO:
            # Un ajuste desde cero no separaría picos tan finos: se parte de sus campanas.
            campanas = repartir(nube, nube.new_ones(len(nube)), self.picos.reparto(nube))
            aceptacion = ACEPTACION_DE_LOS_REAJUSTADOS
        else:
            _, campanas, aceptacion = afinar(self.sin_bordes.log_posterior, nube)
        self._seguir_sin_bordes(self.estados[-1], campanas.turnos(aceptacion))

    def _buscar_y_afinar(self) -> tuple[Tensor, list[Propuesta]]:
        """Una nube de la posterior, y las propuestas que se le ajustaron."""
        nube, self.picos = encontrar(self.sin_bordes)
        if self.picos:  # Sus campanas ya sirven de propuesta.
            return nube, []
        nube, campanas, aceptacion = afinar(self.sin_bordes.log_posterior, nube)
        return nube, campanas.turnos(aceptacion)

    def _seguir_sin_bordes(self, desde: Tensor, turnos: list[Propuesta]) -> None:
        if self.picos:  # Un reajuste podría perder uno: sus campanas no se abandonan nunca.
            turnos = self.picos.turnos(ACEPTACION_DE_LOS_PICOS) + turnos
        u = self.sin_bordes.a_u(desde)
        self._pasos = pasos_de_metropolis(self.sin_bordes.log_posterior, por_turnos(*turnos), u)


def _al_azar(nube: Tensor, cantidad: int) -> Tensor:
    return nube[torch.randint(len(nube), (cantidad,))]


def _agrandar(anotado: Tensor, filas: int) -> Tensor:
    """Lo mismo, con lugar libre al final hasta llegar a esas filas."""
    nuevo = anotado.new_empty(filas, *anotado.shape[1:])
    nuevo[: len(anotado)] = anotado
    return nuevo

"""Pone en marcha unas cadenas de Metropolis-Hastings y anota todo lo que hacen."""

from itertools import islice

import torch
from torch import Tensor

from ..nucleo.metropolis import Propuesta, pasos_de_metropolis
from ..nucleo.templado import PUNTOS
from .automatica import Automatica
from .mensajes import bloques
from .sin_bordes import SinBordes
from .validacion import ConContador

PASOS_POR_BLOQUE = 100
PUNTOS_PARA_REAFINAR = 2 * PUNTOS


class Cadenas:
    """Lo que el usuario no eligió, el punto de partida o la propuesta, sale de `Automatica`.

    Con la propuesta del usuario, las cadenas caminan en sus incógnitas, x. Con la automática,
    caminan en la variable sin bordes, u, y cada paso se traduce a x al anotarlo.
    """

    def __init__(
        self, modelo: ConContador, cantidad: int, inicio: Tensor | None, elegida: Propuesta | None
    ) -> None:
        self.sin_bordes = SinBordes(modelo)
        self.es_automatica = elegida is None
        if elegida is None or inicio is None:
            self.automatica = Automatica(self.sin_bordes)
        if inicio is None:
            inicio = self.sin_bordes.a_x(_al_azar(self.automatica.nube, cantidad))
        self.inicio = inicio

        if elegida is None:
            self._seguir_con_la_automatica(inicio)
        else:
            self._pasos = pasos_de_metropolis(modelo.log_posterior, elegida, inicio)

        # Lo anotado tiene una fila por paso, y todavía no hay ninguno.
        self.estados = inicio.new_empty(0, *inicio.shape)
        self.propuestas = inicio.new_empty(0, *inicio.shape)
        self.aceptadas = torch.empty(0, cantidad, dtype=torch.bool)

    def avanzar_hasta(self, pasos_en_total: int) -> None:
        """Sigue anotando pasos hasta tener esa cantidad."""
        dados = len(self.estados)
        self.estados = _agrandar(self.estados, pasos_en_total)
        self.propuestas = _agrandar(self.propuestas, pasos_en_total)
        self.aceptadas = _agrandar(self.aceptadas, pasos_en_total)
        for bloque in bloques(pasos_en_total - dados, PASOS_POR_BLOQUE):
            pasos = islice(self._pasos, bloque.stop - bloque.start)
            estados, propuestas, aceptadas = (torch.stack(parte) for parte in zip(*pasos))
            if self.es_automatica:
                estados = self.sin_bordes.a_x(estados)
                propuestas = self.sin_bordes.a_x(propuestas)
            self.estados[dados:][bloque] = estados
            self.propuestas[dados:][bloque] = propuestas
            self.aceptadas[dados:][bloque] = aceptadas

    def reafinar(self) -> None:
        """Afina la propuesta sobre lo que recorrieron las cadenas, que siguen desde donde están."""
        primer_cuarto = len(self.estados) // 4
        recorrido = self.estados[primer_cuarto:].flatten(end_dim=1)
        algunos = _al_azar(recorrido, PUNTOS_PARA_REAFINAR)
        self.automatica.reafinar(self.sin_bordes.a_u(algunos))
        self._seguir_con_la_automatica(self.estados[-1])

    def _seguir_con_la_automatica(self, desde: Tensor) -> None:
        u = self.sin_bordes.a_u(desde)
        proponer = self.automatica.propuesta()
        self._pasos = pasos_de_metropolis(self.sin_bordes.log_posterior, proponer, u)


def _al_azar(nube: Tensor, cantidad: int) -> Tensor:
    return nube[torch.randint(len(nube), (cantidad,))]


def _agrandar(anotado: Tensor, filas: int) -> Tensor:
    """Lo mismo, con lugar libre al final hasta llegar a esas filas."""
    nuevo = anotado.new_empty(filas, *anotado.shape[1:])
    nuevo[: len(anotado)] = anotado
    return nuevo

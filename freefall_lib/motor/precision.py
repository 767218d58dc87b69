"""Descubre si unos datos en precisión simple perdieron cifras que cambian el resultado."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from ..nucleo.modelo import ModeloBasico
from .entorno import azar_propio

PRECISION_SIMPLE = (
    "Hay datos en precisión simple (float32), que guarda siete cifras, y el resultado depende de "
    "las que se perdieron. Ejecutar torch.set_default_dtype(torch.float64) y volver a crearlos "
    "desde los números originales: convertirlos con .double() no las recupera."
)
ERROR_RELATIVO = 2**-24  # El mayor que se comete al guardar un número en precisión simple.
MAYOR_ENTERO_EXACTO = 2**16  # Uno mayor puede parecer entero solo porque perdió sus decimales.
CAMBIO_TOLERADO = 0.3  # En ln L. El redondeo real, que es menor, correría la media 0.1 desvíos.
CUENTAS = {"add", "sub", "__rsub__", "mul", "div", "__rdiv__", "pow", "matmul"}


def redondeo(valores: Tensor) -> Tensor:
    """Cuánto pudo cambiar cada valor al guardarlo en precisión simple."""
    es_exacto = (valores == valores.round()) & (valores.abs() < MAYOR_ENTERO_EXACTO)
    return torch.where(es_exacto, 0, ERROR_RELATIVO * valores.abs().double())


class OtroRedondeo(TorchFunctionMode):
    """Dentro de un `with`, cambia la última cifra de los tensores float32 que entran en una cuenta.

    Siguen siendo float32, de modo que la función del usuario hace las mismas operaciones.
    """

    cambio_algo = False

    def __torch_function__(
        self, funcion: Callable, tipos: Any, args: tuple = (), kwargs: dict | None = None
    ) -> Any:
        if funcion.__name__ in CUENTAS:
            args = tuple(map(self._correr, args))
        return funcion(*args, **(kwargs or {}))

    def _correr(self, valor: Any) -> Any:
        if not isinstance(valor, Tensor) or valor.dtype != torch.float32:
            return valor
        self.cambio_algo = True
        azar = torch.Generator().manual_seed(0)  # Un mismo tensor se corre siempre igual.
        sentido = torch.randint(-1, 2, valor.shape, generator=azar)
        # Dos redondeos alcanzan para pasar al float32 vecino.
        return valor + (2 * sentido * redondeo(valor.detach())).float()


def exigir_cifras_suficientes(modelo: ModeloBasico, nube: Tensor) -> None:
    """Repite la verosimilitud con otro redondeo: a lo sumo debe cambiar en una constante."""
    try:
        with azar_propio(0), OtroRedondeo() as modo:
            corrida = modelo.evaluar_en(nube)
    except ValueError:  # Con sus propios números la función anduvo: la hicimos fallar nosotros.
        return
    if not modo.cambio_algo:
        return
    with azar_propio(0):
        cambios = corrida - modelo.evaluar_en(nube)
    if (cambios - cambios.nanmedian()).abs().nanmedian() > CAMBIO_TOLERADO:
        raise ValueError(PRECISION_SIMPLE)

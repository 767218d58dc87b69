"""El algoritmo de ABC por rechazo."""

from collections.abc import Callable

from torch import Tensor

from .modelo import Modelo

Estadistica = Callable[[Tensor], Tensor]


def proponer_y_medir(
    modelo: Modelo, cantidad: int, estadistica: Estadistica, referencia: Tensor
) -> tuple[Tensor, Tensor]:
    """Los tres primeros pasos. `referencia` es la estadística de los datos observados."""
    # 1. Proponer: sortear valores del prior.
    propuestas = modelo.prior.muestrear(cantidad)
    # 2. Simular un experimento con cada propuesta: una fila por experimento.
    simulados = modelo.simular_en(propuestas)
    # 3. Medir la distancia entre cada simulación y lo observado.
    diferencias = estadistica(simulados) - referencia.to(simulados.dtype)
    return propuestas, diferencias.square_().sum(dim=1).sqrt_()


def aceptar(propuestas: Tensor, distancias: Tensor, epsilon: float) -> Tensor:
    """El último paso, que se puede repetir con otro ε sin volver a simular."""
    # 4. Aceptar las propuestas que quedaron a una distancia de ε o menos.
    return propuestas[distancias <= epsilon]

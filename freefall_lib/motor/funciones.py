"""Llama a las funciones que escribió el usuario. Si fallan, muestra dónde y con qué."""

import inspect
from collections.abc import Callable

import torch
from torch import Tensor

from ..nucleo.modelo import ModeloBasico
from .errores import contar_error

ANTE_UN_VALOR_INVALIDO = (
    "Revisar primero la fórmula, los datos y el prior. Si están bien, y hay valores del prior que "
    "de verdad son imposibles, una distribución de torch los deja pasar con validate_args=False. "
    "Entonces una Uniform da −∞ fuera de su rango, pero otras dan NaN o un número sin sentido."
)
DECIR_IMPOSIBLE = {
    "log_verosimilitud": "return torch.where(es_posible, log_v, -torch.inf)",
    "simular": "return torch.where(es_posible, simulados, torch.inf)",
}


def llamar_con_cuidado(
    modelo: ModeloBasico, funcion: Callable, puntos: Tensor, forma: tuple
) -> Tensor:
    """Lo que devuelve la función, en doble precisión y con la forma pedida."""
    try:
        valor = ModeloBasico.llamar(modelo, funcion, puntos)
    except Exception as error:
        raise ValueError(_explicar_el_error(modelo, funcion, puntos, forma, error)) from error
    try:
        valor = torch.as_tensor(valor, dtype=torch.float64).detach()
    except (TypeError, ValueError, KeyError):
        que = "nada: ¿falta el return?" if valor is None else f"un {type(valor).__name__}."
        raise ValueError(_con_las_formas(modelo, forma, f"devolvió {que}")) from None
    if _sin_unos(valor.shape) != _sin_unos(forma):
        raise ValueError(_con_las_formas(modelo, forma, f"devolvió la forma {(*valor.shape,)}."))
    return valor.reshape(forma)


def escribir_punto(modelo: ModeloBasico, punto: Tensor) -> str:
    """Por ejemplo, «g = 9.81, t0 = 0.02»."""
    valores = zip(modelo.priors, punto.tolist())
    return ", ".join(f"{nombre} = {valor:.4g}" for nombre, valor in valores)


def _explicar_el_error(
    modelo: ModeloBasico, funcion: Callable, puntos: Tensor, forma: tuple, error: Exception
) -> str:
    """La línea que falló y, según el caso, los argumentos, un punto o las formas recibidas."""
    nombre = _nombre_de_la_funcion(forma)
    firma = inspect.signature(funcion)
    try:
        firma.bind(**modelo.priors)
    except TypeError:
        return (
            f"{nombre} debe tener un argumento por cada prior, con estos nombres: "
            f"{', '.join(modelo.priors)}. Sus argumentos son {', '.join(firma.parameters)}: falta "
            "o sobra un prior, o un nombre está mal escrito."
        )
    punto, error_del_punto = _buscar_un_punto_que_falle(modelo, funcion, puntos)
    if not isinstance(error_del_punto, ValueError | torch.linalg.LinAlgError):
        return _con_las_formas(modelo, forma, f"falló. {contar_error(error, funcion)}")
    return (
        f"{nombre} falló con {escribir_punto(modelo, punto)}. "
        f"{contar_error(error_del_punto, funcion)}\n{ANTE_UN_VALOR_INVALIDO} Lo imposible se "
        f"indica con una condición propia:\n    {DECIR_IMPOSIBLE[nombre]}"
    )


def _buscar_un_punto_que_falle(
    modelo: ModeloBasico, funcion: Callable, puntos: Tensor
) -> tuple[Tensor, Exception | None]:
    """Se queda con la mitad que falla hasta llegar a un punto. Da también su error, si lo tiene."""

    def error_con(algunos: Tensor) -> Exception | None:
        try:
            ModeloBasico.llamar(modelo, funcion, algunos)
        except Exception as error:
            return error
        return None

    while len(puntos) > 1:
        una_mitad, la_otra = puntos.chunk(2)
        puntos = una_mitad if error_con(una_mitad) else la_otra
    return puntos[0], error_con(puntos)


def _con_las_formas(modelo: ModeloBasico, forma: tuple, que_paso: str) -> str:
    return (
        f"{_nombre_de_la_funcion(forma)} {que_paso}\nRecibió cada incógnita "
        f"({', '.join(modelo.priors)}) como un tensor de forma ({forma[0]}, 1), con un valor por "
        f"fila, y debe dar un resultado por fila: la forma {forma}. Eso se logra con funciones de "
        "torch y con los datos en tensores de forma (n,). Lo que admite un solo valor, como math, "
        "un if u odeint, va en un bucle sobre las filas."
    )


def _nombre_de_la_funcion(forma: tuple) -> str:
    return "simular" if len(forma) > 1 else "log_verosimilitud"


def _sin_unos(forma: tuple) -> list[int]:
    return [largo for largo in forma if largo != 1]

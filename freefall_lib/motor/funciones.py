"""Llama a las funciones que escribió el usuario. Si fallan, muestra dónde y con qué."""

import inspect
from collections.abc import Callable

import torch
from torch import Tensor

from ..nucleo.modelo import ModeloBasico
from .errores import contar_error

PUNTOS_PARA_TANTEAR = 200
ANTE_UN_VALOR_INVALIDO = (
    "Con otros valores funciona. Revisar primero la fórmula y el prior. Si están bien, y esos "
    "valores de verdad son imposibles, una distribución de torch los deja pasar con "
    "validate_args=False. Entonces una Uniform da −∞ fuera de su rango, pero otras dan NaN o un "
    "número sin sentido."
)
DECIR_IMPOSIBLE = {
    "log_verosimilitud": "return torch.where(es_posible.all(dim=1), log_v.flatten(), -torch.inf)",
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

    def error_con(algunos: Tensor) -> Exception | None:
        try:
            ModeloBasico.llamar(modelo, funcion, algunos)
        except Exception as otro_error:
            return otro_error
        return None

    # Se sigue a la mitad que falla hasta llegar a un solo punto.
    sospechosos = puntos
    while len(sospechosos) > 1:
        una_mitad, la_otra = sospechosos.chunk(2)
        sospechosos = una_mitad if error_con(una_mitad) else la_otra
    error_del_punto = error_con(sospechosos)
    if error_del_punto is None:  # De a un punto funciona.
        return _con_las_formas(modelo, forma, f"falló. {contar_error(error, funcion)}")

    punto = escribir_punto(modelo, sospechosos[0])
    relato = contar_error(error_del_punto, funcion)
    if all(error_con(otro) for otro in puntos[:PUNTOS_PARA_TANTEAR].split(1)):
        que_paso = f"falló con {punto}, y con todos los demás puntos que se probaron. {relato}"
        return _con_las_formas(modelo, forma, que_paso)
    return (
        f"{nombre} falló con {punto}. {relato}\n{ANTE_UN_VALOR_INVALIDO} Lo imposible se indica "
        f"con una condición, como es_posible = sigma > 0:\n    {DECIR_IMPOSIBLE[nombre]}"
    )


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

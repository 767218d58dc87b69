"""Antes de inferir, ensaya las funciones del usuario con unos sorteos del prior.

Rechaza los errores que no hacen fallar a Python, y que darían un resultado falso sin aviso.
"""

import torch
from torch import Tensor

from ..nucleo.modelo import ModeloBasico
from .entorno import azar_propio
from .funciones import escribir_punto
from .mensajes import bloques, miles

SORTEOS_DE_ENSAYO = 500
PARES_DE_ENSAYO = 50
SIMULACIONES_DE_ENSAYO = SORTEOS_DE_ENSAYO + 4 * PARES_DE_ENSAYO  # Cada par se simula dos veces.
FRACCION_ROTA_TOLERADA = 0.01  # Un NaN tan raro cuenta como imposible.
CAMBIAR_NAN_POR_IMPOSIBLE = {
    "log_verosimilitud": "return torch.where(log_v.isnan(), -torch.inf, log_v)",
    "simular": "return torch.where(simulados.isnan(), torch.inf, simulados)",
}
# Una verosimilitud sin logaritmo es positiva, y en sus peores puntos es una fracción ínfima de la
# mejor. Un logaritmo, en cambio, se hace muy negativo lejos de los datos.
PEORES_PUNTOS = 0.05
FRACCION_INFIMA = 1 / 1000


@azar_propio(0)
def ensayar_la_verosimilitud(modelo: ModeloBasico) -> None:
    """Debe estar definida en el prior, y ser un logaritmo."""
    puntos = modelo.prior.muestrear(SORTEOS_DE_ENSAYO)
    log_v = modelo.evaluar_en(puntos)
    exigir_pocos_nan(modelo, "log_verosimilitud", puntos, log_v.isnan(), "sorteos del prior")
    if log_v.min() >= 0 and log_v.quantile(PEORES_PUNTOS) < FRACCION_INFIMA * log_v.max():
        raise ValueError(
            "log_verosimilitud nunca es negativa y se acerca a cero en buena parte del prior: "
            "parece faltarle el logaritmo (o el signo menos). Debe sumar los logaritmos de las "
            "densidades, no multiplicar las densidades."
        )


@azar_propio(0)
def ensayar_el_simulador(modelo: ModeloBasico, puntos_por_bloque: int) -> None:
    """Debe estar definido en el prior, y darle a cada experimento un ruido nuevo."""
    puntos = modelo.prior.muestrear(SORTEOS_DE_ENSAYO)
    son_nan = torch.empty(len(puntos), dtype=torch.bool)
    for bloque in bloques(len(puntos), puntos_por_bloque):
        son_nan[bloque] = modelo.simular_en(puntos[bloque]).isnan().any(dim=1)
    exigir_pocos_nan(modelo, "simular", puntos, son_nan, "sorteos del prior")
    _exigir_un_ruido_nuevo(modelo, puntos[:PARES_DE_ENSAYO])


def exigir_pocos_nan(
    modelo: ModeloBasico, funcion: str, puntos: Tensor, son_nan: Tensor, que_son: str
) -> None:
    """Un NaN no significa «imposible», sino que la fórmula se rompió."""
    rotos = puntos[son_nan]
    if len(rotos) > FRACCION_ROTA_TOLERADA * len(puntos):
        raise ValueError(
            f"{funcion} da NaN en {miles(len(rotos))} de {miles(len(puntos))} {que_son}; por "
            f"ejemplo, con {escribir_punto(modelo, rotos[0])}. Un NaN indica que una cuenta se "
            "rompió, como la raíz o el logaritmo de un número negativo, o que hay un NaN entre los "
            "datos. Revisar primero la fórmula con esos valores. Solo si de verdad son imposibles, "
            "sacarlos del prior o decirlo en la última línea:\n"
            f"    {CAMBIAR_NAN_POR_IMPOSIBLE[funcion]}"
        )


def _exigir_un_ruido_nuevo(modelo: ModeloBasico, puntos: Tensor) -> None:
    """Simula cada punto en dos filas seguidas, y repite la llamada: nada debería coincidir."""
    pares = puntos.repeat_interleave(2, dim=0)
    una = modelo.simular_en(pares).nan_to_num()
    generador_tras_una = torch.get_rng_state()
    torch.rand(1)  # Así el generador avanza aunque el simulador no lo use.
    otra = modelo.simular_en(pares).nan_to_num()
    vuelve_a_sembrar = torch.equal(generador_tras_una, torch.get_rng_state())

    filas_iguales = torch.equal(una[0::2], una[1::2])
    if vuelve_a_sembrar or (torch.equal(una, otra) and not filas_iguales):
        raise ValueError(
            "simular sortea los mismos números en cada llamada, y cada experimento necesita un "
            "ruido nuevo: sacar de la función la semilla, como torch.manual_seed(0). Para repetir "
            "un resultado está la opción semilla."
        )
    cambian_entre_llamadas = (una != otra).any(dim=1)
    if filas_iguales and cambian_entre_llamadas.sum() > PARES_DE_ENSAYO / 2:
        raise ValueError(
            "simular usa el mismo ruido en todas las filas, y cada experimento necesita el suyo: "
            f"sortear una matriz, como torch.randn(len(incógnita), {una.shape[1]})."
        )

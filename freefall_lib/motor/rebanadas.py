"""Recorre la verosimilitud a lo largo de cada incógnita, con las demás fijas, y cuenta sus picos.

Un modelo de un solo pico da uno. Un período, o la posición de una línea, da decenas o miles.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from ..nucleo.modelo import ModeloBasico
from .mensajes import miles
from .validacion import ConContador

TRAMOS = 32
PUNTOS_POR_TRAMO = 32
MUCHOS_PICOS = 4
# Los saltos al cuadrado, sobre la varianza: una onda con siete puntos por período da 0.75.
ASPEREZA = 0.7
MAXIMO_DE_VALORES = 400_000
# Qué fracción del prior puede quedar sin resolver.
DESPRECIABLE = 1e-4  # Con menos, no se busca más.
TOLERABLE = 1e-3  # Con más, se rechaza el modelo.
CASI_IMPOSIBLE = -1e100  # Reemplaza a −∞, para poder restar alturas.
REDONDEO_ABSOLUTO = 1e-3
REDONDEO_RELATIVO = 1e-6


class Rebanada(NamedTuple):
    """Unos valores en orden, más juntos donde la verosimilitud oscila más rápido."""

    valores: Tensor
    picos: int


def rebanadas_con_muchos_picos(modelo: ConContador, punto: Tensor) -> dict[int, Rebanada]:
    """Las que pasan por `punto`, según la columna de su incógnita."""
    # Cada tramo lleva la misma fracción del prior, y los de las puntas llegan hasta sus bordes.
    sorteos = modelo.prior.muestrear(PUNTOS_POR_TRAMO * TRAMOS + 1).sort(dim=0).values
    bordes = sorteos[::PUNTOS_POR_TRAMO]
    bordes[0], bordes[-1] = modelo.prior.bordes_o(bordes[0], bordes[-1])
    todas = {j: _rebanar(modelo, punto, j, bordes[:, j]) for j in range(len(punto))}
    return {j: rebanada for j, rebanada in todas.items() if rebanada.picos >= MUCHOS_PICOS}


def demasiados_picos(modelo: ModeloBasico, rebanadas: dict[int, Rebanada], motivo: str) -> str:
    """El rechazo: qué incógnitas tienen cuántos picos, y qué hacer."""
    nombres = list(modelo.priors)
    cuentas = [f"{miles(r.picos)} a lo largo de {nombres[j]}" for j, r in rebanadas.items()]
    return (
        f"La verosimilitud tiene muchos picos (se contaron {' y '.join(cuentas)}), y {motivo}. "
        "Graficar los datos, o su periodograma, y angostar esos priors alrededor de los valores "
        "plausibles."
    )


def _rebanar(modelo: ModeloBasico, punto: Tensor, j: int, bordes: Tensor) -> Rebanada:
    """Recorre unos tramos. Los que resultan ásperos se parten en dos y se vuelven a recorrer."""
    desde, hasta = bordes[:-1], bordes[1:]
    fraccion_por_tramo = 1 / TRAMOS
    valores = bordes.new_empty(0)
    alturas = bordes.new_empty(0)
    while True:
        x, log_v = _recorrer(modelo, punto, j, desde, hasta)
        asperos = _son_asperos(log_v)
        sin_resolver = fraccion_por_tramo * int(asperos.sum())
        al_partirlos = len(valores) + x.numel() + PUNTOS_POR_TRAMO * int(asperos.sum())
        if sin_resolver < DESPRECIABLE or al_partirlos > MAXIMO_DE_VALORES:
            break
        valores = torch.cat([valores, x[~asperos].flatten()])
        alturas = torch.cat([alturas, log_v[~asperos].flatten()])
        desde, hasta = _partir_en_dos(desde[asperos], hasta[asperos])
        fraccion_por_tramo /= 2

    valores, orden = torch.cat([valores, x.flatten()]).sort()
    alturas = torch.cat([alturas, log_v.flatten()])[orden]
    rebanada = Rebanada(valores, _contar_picos(alturas))
    if sin_resolver > TOLERABLE:
        raise ValueError(demasiados_picos(modelo, {j: rebanada}, "hay más, demasiado juntos"))
    return rebanada


def _recorrer(
    modelo: ModeloBasico, punto: Tensor, j: int, desde: Tensor, hasta: Tensor
) -> tuple[Tensor, Tensor]:
    """Unos valores de la incógnita j y su log-verosimilitud, con una fila por tramo."""
    avance = (torch.arange(PUNTOS_POR_TRAMO).double() + 0.5) / PUNTOS_POR_TRAMO  # Sin los bordes.
    x = desde[:, None] + (hasta - desde)[:, None] * avance
    puntos = punto.repeat(x.numel(), 1)
    puntos[:, j] = x.flatten()
    log_v = modelo.evaluar_en(puntos).clamp(min=CASI_IMPOSIBLE)
    return x, log_v.reshape_as(x)


def _son_asperos(log_v: Tensor) -> Tensor:
    """Un tramo es áspero si sube y baja, y a saltos tan grandes que puede esconder más picos."""
    sentidos = _sentidos(log_v)
    sube = (sentidos > 0).any(dim=1)
    baja = (sentidos < 0).any(dim=1)
    salta = log_v.diff().square().mean(dim=1) > ASPEREZA * log_v.var(dim=1)
    return sube & baja & salta


def _partir_en_dos(desde: Tensor, hasta: Tensor) -> tuple[Tensor, Tensor]:
    medio = (desde + hasta) / 2
    return torch.cat([desde, medio]), torch.cat([medio, hasta])


def _contar_picos(alturas: Tensor) -> int:
    """Cuántas veces se pasa de subir a bajar."""
    sentidos = _sentidos(alturas)
    sin_los_llanos = sentidos[sentidos != 0]
    return int((sin_los_llanos.diff() < 0).sum())


def _sentidos(log_v: Tensor) -> Tensor:
    """1 donde sube, −1 donde baja y 0 donde cambia tan poco que podría ser un redondeo."""
    saltos = log_v.diff()
    redondeo = REDONDEO_ABSOLUTO + REDONDEO_RELATIVO * log_v[..., 1:].abs()
    return saltos.sign() * (saltos.abs() > redondeo)

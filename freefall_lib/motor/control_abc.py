"""Juzga un resultado de ABC usando solo el simulador.

Se simula una réplica con cada valor aceptado, y se intenta adivinar ese valor a partir de ella. Si
las aceptadas tienen un desvío w y un experimento mide con un error σ, la regresión explica una
fracción R² = w²/(w² + σ²) de su varianza, de modo que w²/σ² = R²/(1 − R²). La posterior tiene
1/desvío² = 1/σ² + 1/prior², así que ABC es √(w²/σ² + w²/prior²) veces más ancho que ella.

La regresión usa pocos rasgos de los datos. Como puede no ver un exceso que dependa de otros más
sutiles, lo que da se presenta como una cota inferior.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from .mensajes import bloques
from .validacion import Modelo

EXCESO_TOLERADO = 1.25
MINIMO_DE_ACEPTADAS = 100
FRACCION_DE_REPLICAS = 0.02  # De lo que ya se simuló.
MINIMO_DE_REPLICAS = 1000
MAXIMO_DE_REPLICAS = 4000
MAXIMO_DE_DATOS = 500  # Si un experimento tiene más, se promedian los vecinos.
PROPUESTAS_PARA_EL_PRIOR = 10_000
MARGEN_DE_RAREZA = 1.2  # Cuántas veces más lejos que la réplica más extrema.
CASI_CERO = 1e-9
# Cuando los datos fijan un tope, como el máximo de una uniforme, la posterior empieza de golpe.
# Otro experimento le quita entonces 3/4 de la varianza o más, en lugar de la mitad, y un resultado
# correcto da R²/(1 − R²) entre 3 y 5, en lugar de 1.
RAZON_CON_UN_TOPE = 4
LADO_CORTADO = 0.4  # Su largo, respecto del otro lado. Una normal da 1, y una exponencial, 0.28.
SIN_RUIDO = (
    "El simulador no tiene ruido, así que el ancho del resultado lo decide ε y no los datos: "
    "debe simular también el error de medición."
)
DATOS_RAROS = (
    "Los datos observados no se parecen a ninguna réplica hecha con los valores aceptados: "
    "revisar el simulador, su ruido y la estadística."
)


class Control(NamedTuple):
    """Cuántas simulaciones costó, y un mensaje por cada cosa que salió mal."""

    costo: int = 0
    ancho: str | None = None
    rareza: str | None = None


def controlar(modelo: Modelo, propuestas: Tensor, aceptadas: Tensor) -> Control:
    """Busca un simulador sin ruido, un resultado demasiado ancho y unos datos raros."""
    if modelo.simular is None or len(aceptadas) < MINIMO_DE_ACEPTADAS:
        return Control()
    costo = int(FRACCION_DE_REPLICAS * len(propuestas))
    costo = min(max(costo, MINIMO_DE_REPLICAS), MAXIMO_DE_REPLICAS)
    # Cada valor se simula dos veces seguidas: si las dos dan siempre lo mismo, no hay ruido.
    valores = aceptadas[torch.arange(costo) // 2 % len(aceptadas)]
    observados = _acortar(modelo.observados[None])
    replicas = observados.new_empty(costo, observados.shape[1])
    for bloque in bloques(costo, modelo.puntos_por_bloque):
        replicas[bloque] = _acortar(modelo.simular_en(valores[bloque]))
    pares_iguales = torch.equal(replicas[0:-1:2], replicas[1::2])
    if pares_iguales and (replicas != replicas[0]).any():
        return Control(costo, SIN_RUIDO)

    posibles = replicas.isfinite().all(dim=1)
    valores = valores[posibles]
    valores = (valores - valores.mean(dim=0)) / valores.std(dim=0)
    todos = torch.cat([observados, replicas[posibles]])
    # Con colas anchas un dato extremo tapa a los demás: se mira también cada dato, acotado.
    crudos = _rasgos(valores, todos)
    acotados = _rasgos(valores, _acotar(todos))
    rasgos = torch.cat([crudos, acotados], dim=1)
    r2 = _varianza_explicada(valores[1::2], rasgos[1:])
    ancho = _objecion_al_ancho(modelo, propuestas[:PROPUESTAS_PARA_EL_PRIOR], aceptadas, r2)

    mas_extremo = crudos[1:].abs().amax(dim=0)
    son_raros = (crudos[0].abs() > MARGEN_DE_RAREZA * mas_extremo + CASI_CERO).any()
    return Control(costo, ancho, DATOS_RAROS if son_raros else None)


def _objecion_al_ancho(modelo: Modelo, prior: Tensor, aceptadas: Tensor, r2: Tensor) -> str | None:
    """La cuenta del comienzo de este archivo, para la incógnita que sale peor."""
    contra_el_ruido = r2 / (1 - r2)
    contra_el_ruido[_hay_un_tope(prior, aceptadas)] /= RAZON_CON_UN_TOPE
    contra_el_prior = (aceptadas.var(dim=0) / prior.var(dim=0)).clamp(max=1)
    exceso, peor = (contra_el_ruido + contra_el_prior).sqrt().max(dim=0)
    if not exceso > EXCESO_TOLERADO:
        return None
    return (
        "El resultado es más ancho que la posterior, o está corrido. Se estima que su error en "
        f"{list(modelo.priors)[peor]} es al menos {exceso:.1f} veces el de la posterior exacta, y "
        "puede ser mucho mayor. Conviene bajar la tolerancia y hacer más propuestas, o resumir los "
        "datos con una estadística de pocos números que informen sobre cada incógnita."
    )


def _hay_un_tope(prior: Tensor, aceptadas: Tensor) -> Tensor:
    """Para cada incógnita, si las aceptadas se cortan de golpe donde el prior todavía sigue."""
    hay_un_tope = torch.zeros(aceptadas.shape[1], dtype=torch.bool)
    for lado in (1, -1):  # Cambiar el signo trae la cola derecha a la izquierda.
        ordenadas = (lado * aceptadas).sort(dim=0).values
        bajo, mediana, alto = (ordenadas[int(p * len(ordenadas))] for p in (0.05, 0.5, 0.95))
        se_corta = mediana - bajo < LADO_CORTADO * (alto - mediana)
        el_prior_sigue = (lado * prior).amin(dim=0) < bajo - (mediana - bajo)
        hay_un_tope |= se_corta & el_prior_sigue
    return hay_un_tope


def _varianza_explicada(valores: Tensor, rasgos: Tensor) -> Tensor:
    """El R² de una regresión lineal, para cada incógnita."""
    coeficientes = torch.linalg.pinv(rasgos, rtol=CASI_CERO) @ valores
    predichos = rasgos @ coeficientes
    return predichos.var(dim=0) / valores.var(dim=0)


def _acortar(experimentos: Tensor) -> Tensor:
    largo = min(experimentos.shape[1], MAXIMO_DE_DATOS)
    return torch.adaptive_avg_pool1d(experimentos, [largo])


def _acotar(todos: Tensor) -> Tensor:
    """Lleva cada dato entre −1 y 1, según cuánto se aparta de lo típico en las réplicas."""
    centrados = todos - todos[1:].median(dim=0).values
    apartamiento_tipico = centrados[1:].abs().median(dim=0).values
    return torch.tanh(centrados / apartamiento_tipico).nan_to_num()


def _rasgos(valores: Tensor, todos: Tensor) -> Tensor:
    """Resume un experimento en cuánto se corrió hacia donde empuja cada incógnita, y su dispersión.

    `todos` trae lo observado y, debajo, las réplicas. Las direcciones se aprenden con la mitad de
    ellas. Da los rasgos de lo observado y de la otra mitad, medidos desde su media.
    """
    todos = todos - todos[1:].mean(dim=0)
    # Con una mitad se aprende cuánto mueve cada incógnita a cada dato, y cuánto ruido queda.
    valores_de_practica = valores[0::2]
    replicas_de_practica = todos[1::2]
    pendientes = torch.linalg.pinv(valores_de_practica) @ replicas_de_practica
    ruido = (replicas_de_practica - valores_de_practica @ pendientes).std(dim=0)
    ruido = ruido.where(ruido > 0, 1.0)
    # Los demás experimentos se miden en unidades de ese ruido.
    medidos = todos[0::2] / ruido
    direcciones = pendientes / ruido
    corrimientos = medidos @ torch.linalg.pinv(direcciones)
    residuos = medidos - corrimientos @ direcciones
    dispersion = residuos.square().mean(dim=1, keepdim=True).sqrt()
    rasgos = torch.cat([corrimientos, dispersion], dim=1)
    return rasgos - rasgos[1:].mean(dim=0)

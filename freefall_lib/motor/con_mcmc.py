"""`metropolis_hastings`: decide cuánto hay que correr las cadenas.

Da unos pasos, mira el ESS y R̂, y estima cuántos más hacen falta. Si son muchos, en lugar de seguir
reafina la propuesta a lo que las cadenas ya recorrieron.
"""

from collections.abc import Callable
from typing import Any

import torch

from ..nucleo.diagnosticos import MINIMO_DE_MUESTRAS
from .cadenas import Cadenas
from .entorno import azar_propio
from .entradas import entero
from .mensajes import avisar, miles
from .opciones_mcmc import inicio_elegido, propuesta_elegida
from .resultado_mcmc import ESS_MINIMO, MAXIMO_DE_VALORES, MUCHOS_PASOS, R_HAT_MAXIMO, ResultadoMCMC
from .validacion import ConContador, Modelo, exigir_modelo

CADENAS = 256
MUCHAS_INCOGNITAS = 6  # Con tantas, R̂ pide cadenas largas, y alcanza con la mitad de ellas.
PASOS_POR_CADA_DESCARTADO = 10  # El burn-in es la décima parte.

ESS_BUSCADO = 10_500  # Los 10 000 que se prometen, con un margen.
PASOS_AUTOMATICOS = 56, 20_000  # Lo menos y lo más que corre si no se le dice cuánto.
PASOS_ENTRE_TODAS = CADENAS * MUCHOS_PASOS  # Otro tope, para contestar pronto con muchas cadenas.
MARGEN_AL_ALARGAR = 1.15  # Un poco más que lo estimado, para no tener que volver a medir.
MAYOR_ALARGUE = 3
R_HAT_INACEPTABLE = 1.05  # Si todo lo eligió la biblioteca, no entrega algo peor.

PASOS_PARA_JUZGAR = 150  # Antes de tantos, no se reafina la propuesta.
COSTO_DE_REAFINAR = 600  # Lo que tarda, medido en pasos.
RECORRIDO_PARA_REAFINAR = 3  # Cuántas veces el que había al reafinar la vez anterior.
PASOS_TRAS_REAFINAR = 200
CRECIMIENTO_TRAS_REAFINAR = 0.25  # Si las cadenas ya son largas, crecen al menos esta fracción.


def metropolis_hastings(
    modelo: Modelo,
    *,
    n_pasos: int | None = None,
    ancho: Any = None,
    inicial: Any = None,
    burn_in: int | None = None,
    n_cadenas: int | None = None,
    propuesta: Callable | None = None,
    semilla: int | None = None,
) -> ResultadoMCMC:
    """Muestrea la posterior. Lo que no se indica se ajusta solo.

    `ancho` e `inicial` son un número o una lista con uno por cadena; con varias incógnitas, un
    diccionario con eso para cada una. `n_pasos` incluye el burn-in, que por omisión es la décima
    parte. Sin `n_pasos`, corre hasta superar las 10 000 muestras efectivas con R̂ < 1.01.
    """
    exigir_modelo(modelo, propuesta=propuesta)
    incognitas = len(modelo.priors)
    if n_cadenas is None:
        n_cadenas = CADENAS if incognitas < MUCHAS_INCOGNITAS else CADENAS // 2
    n_cadenas = entero(n_cadenas, "n_cadenas")
    if burn_in is not None:
        burn_in = entero(burn_in, "burn_in", minimo=0)
    pedidos, tope = _cuantos_pasos(n_pasos, burn_in, n_cadenas, incognitas)

    contado = ConContador(modelo)
    with azar_propio(semilla), torch.inference_mode():
        elegida = propuesta_elegida(contado, n_cadenas, ancho, propuesta)
        inicio = inicio_elegido(contado, n_cadenas, inicial)
        cadenas = Cadenas(contado, n_cadenas, inicio, elegida)
        resultado = _correr(contado, cadenas, pedidos, tope, burn_in)

    todo_automatico = cadenas.es_automatica and n_pasos is None and inicial is None
    no_sirve = resultado.menor_ess < ESS_MINIMO or resultado.mayor_r_hat > R_HAT_INACEPTABLE
    if todo_automatico and no_sirve:
        raise ValueError(f"{resultado.duda()} Para ver igual las cadenas, indicar n_pasos.")
    avisar(resultado.duda())
    return resultado


def _correr(
    modelo: ConContador, cadenas: Cadenas, pedidos: int, tope: int, burn_in: int | None
) -> ResultadoMCMC:
    """Llega a los pasos `pedidos`, y pide más mientras hagan falta y no pasen del `tope`.

    Al reafinar, los pasos anteriores pasan a ser burn-in. Así, todas las muestras que se entregan
    salen de una propuesta fija, como pide Metropolis-Hastings.
    """
    se_puede_reafinar = cadenas.es_automatica and burn_in is None
    pasos_viejos = 0  # Los que se dieron con propuestas anteriores.
    while True:
        # 1. Avanzar, y terminar si el ESS y R̂ ya alcanzan.
        cadenas.avanzar_hasta(pedidos)
        burn_in_automatico = max(pedidos // PASOS_POR_CADA_DESCARTADO, pasos_viejos)
        resultado = ResultadoMCMC(
            modelo.original,
            modelo.costo,
            burn_in_automatico if burn_in is None else burn_in,
            cadenas.inicio,
            cadenas.estados,
            cadenas.propuestas,
            cadenas.aceptadas,
        )
        if pedidos == tope:
            return resultado
        alargue = _alargue_necesario(resultado)
        if alargue < 1:  # Ya son más largas que lo necesario.
            return resultado

        # 2. Si falta mucho, reafinar la propuesta. Si no, solo alargar las cadenas.
        pasos_nuevos = pedidos - pasos_viejos
        queda_tiempo = pedidos < tope / 2
        conviene = _conviene_reafinar(pasos_viejos, pasos_nuevos, alargue)
        if se_puede_reafinar and queda_tiempo and conviene:
            cadenas.reafinar()  # Llama a `Automatica.reafinar`.
            pasos_viejos = pedidos
            pedidos += max(PASOS_TRAS_REAFINAR, int(CRECIMIENTO_TRAS_REAFINAR * pedidos))
        else:
            alargue = min(MARGEN_AL_ALARGAR * alargue, MAYOR_ALARGUE)
            pedidos = min(pasos_viejos + round(pasos_nuevos * alargue), tope)


def _alargue_necesario(resultado: ResultadoMCMC) -> float:
    """Cuántas veces más largas deben ser las cadenas: el ESS y 1/(R̂ − 1) crecen con los pasos."""
    por_el_ess = ESS_BUSCADO / (resultado.menor_ess + 1)
    if por_el_ess >= 1:  # R̂ es más caro, y todavía no hace falta.
        return por_el_ess
    return (resultado.mayor_r_hat - 1) / (R_HAT_MAXIMO - 1)


def _conviene_reafinar(pasos_viejos: int, pasos_nuevos: int, alargue: float) -> bool:
    """Unas cadenas lentas suelen haber llegado a zonas que la propuesta no conocía."""
    se_puede_juzgar = pasos_viejos + pasos_nuevos > PASOS_PARA_JUZGAR
    # El costo crece con lo ya gastado, para no reafinar a cada rato.
    costo = COSTO_DE_REAFINAR + pasos_viejos
    seguir_sale_mas_caro = pasos_nuevos * alargue > costo
    hay_mas_para_aprender = pasos_nuevos > RECORRIDO_PARA_REAFINAR * pasos_viejos
    return se_puede_juzgar and seguir_sale_mas_caro and hay_mas_para_aprender


def _cuantos_pasos(
    n_pasos: Any, burn_in: int | None, n_cadenas: int, incognitas: int
) -> tuple[int, int]:
    """Con cuántos pasos empezar y hasta cuántos llegar."""
    descarte = burn_in or 0
    if n_pasos is None:
        menos, mas = PASOS_AUTOMATICOS
        mas = min(mas, PASOS_ENTRE_TODAS // n_cadenas)
        pedidos = descarte + menos
        tope = descarte + max(mas, menos)
    else:
        pedidos = tope = entero(n_pasos, "n_pasos", minimo=MINIMO_DE_MUESTRAS)
    if pedidos - descarte < MINIMO_DE_MUESTRAS:
        raise ValueError(
            f"burn_in = {burn_in} no deja ni {MINIMO_DE_MUESTRAS} muestras de n_pasos = {n_pasos}."
        )
    caben = MAXIMO_DE_VALORES // (n_cadenas * incognitas)
    if pedidos > caben:
        raise ValueError(
            f"{miles(pedidos)} pasos no caben en la memoria: n_pasos × n_cadenas × incógnitas no "
            f"puede pasar de {miles(MAXIMO_DE_VALORES)}."
        )
    return pedidos, min(tope, caben)

"""`metropolis_hastings`: decide cuánto hay que correr las cadenas."""

from collections.abc import Callable
from typing import Any

from .cadenas import Cadenas
from .entorno import azar_propio
from .entradas import entero
from .mensajes import avisar, miles
from .resultado_mcmc import ESS_MINIMO, MAXIMO_DE_VALORES, MUCHOS_PASOS, R_HAT_MAXIMO, ResultadoMCMC
from .validacion import ConContador, Modelo, exigir_modelo

ESS_BUSCADO = 10_500
PASOS_AUTOMATICOS = 56, MUCHOS_PASOS  # Lo menos y lo más que corre si no se le dice cuánto.
PASOS_PARA_JUZGAR = 150  # Antes de tantos, no se reajusta la propuesta.
COSTO_DE_REAJUSTAR = 600  # Lo que tarda, medido en pasos.
R_HAT_INACEPTABLE = 1.05  # Si todo lo eligió la biblioteca, no entrega algo peor.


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
    if n_cadenas is None:  # Con muchas incógnitas R̂ pide cadenas largas, y alcanza con menos.
        n_cadenas = 256 if len(modelo.priors) <= 5 else 128
    n_cadenas = entero(n_cadenas, "n_cadenas")
    meta, tope = _cuantos_pasos(n_pasos, burn_in, n_cadenas * len(modelo.priors))
    with azar_propio(semilla):
        cadenas = Cadenas(contado := ConContador(modelo), n_cadenas, ancho, inicial, propuesta)
        previos = 0  # Los pasos dados antes del último reajuste de la propuesta: son burn-in.
        while True:
            cadenas.avanzar_hasta(meta)
            descarte = max(meta // 10, previos) if burn_in is None else int(burn_in)
            anotado = cadenas.inicio, cadenas.estados, cadenas.propuestas, cadenas.aceptadas
            resultado = ResultadoMCMC(modelo, contado.costo, descarte, *anotado)
            if meta == tope or (falta := _cuanto_falta(resultado)) < 1:
                break
            largo = meta - previos
            van_lentas = PASOS_PARA_JUZGAR < meta < tope / 2
            van_lentas &= largo * falta > COSTO_DE_REAJUSTAR + previos
            # Reajustar solo sirve si hay bastante más recorrido que la vez anterior.
            if van_lentas and largo > 3 * previos and cadenas.es_automatica and burn_in is None:
                cadenas.reajustar()  # Llegaron a zonas que la propuesta no conocía.
                previos, meta = meta, meta + max(200, meta // 4)
            else:
                meta = min(tope, previos + round(largo * min(3, 1.2 * falta)))
    no_sirve = resultado.menor_ess < ESS_MINIMO or resultado.mayor_r_hat > R_HAT_INACEPTABLE
    if no_sirve and cadenas.es_automatica and n_pasos is None and inicial is None:
        raise ValueError(f"{resultado.duda()} Para ver igual las cadenas, indicar n_pasos.")
    avisar(resultado.duda())
    return resultado


def _cuanto_falta(resultado: ResultadoMCMC) -> float:
    """Cuántas veces más largas deben ser las cadenas: el ESS y 1/(R̂ − 1) crecen con los pasos."""
    por_el_ess = ESS_BUSCADO / (resultado.menor_ess + 1)
    return por_el_ess if por_el_ess >= 1 else (resultado.mayor_r_hat - 1) / (R_HAT_MAXIMO - 1)


def _cuantos_pasos(n_pasos: Any, burn_in: Any, valores_por_paso: int) -> tuple[int, int]:
    """Con cuántos pasos empezar y hasta cuántos llegar."""
    descarte = 0 if burn_in is None else entero(burn_in, "burn_in", 0)
    if n_pasos is None:
        menos, mas = (descarte + pasos for pasos in PASOS_AUTOMATICOS)
    else:
        menos = mas = entero(n_pasos, "n_pasos", 4)
    if menos - descarte < 4:
        raise ValueError(f"burn_in = {burn_in} no deja ni 4 muestras de n_pasos = {n_pasos}.")
    if menos * valores_por_paso > MAXIMO_DE_VALORES:
        raise ValueError(
            f"{miles(menos)} pasos no caben en la memoria: n_pasos × n_cadenas × incógnitas no "
            f"puede pasar de {miles(MAXIMO_DE_VALORES)}."
        )
    return menos, min(mas, MAXIMO_DE_VALORES // valores_por_paso)

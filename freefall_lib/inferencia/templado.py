"""El templado: encuentra la posterior, por estrecha o torcida que sea, y le ajusta una propuesta.

Todo ocurre en la variable sin bordes. Una «nube» es una matriz con un punto por fila.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import torch
from torch import Tensor

from . import metropolis
from .campanas import ajustar_campanas
from .entorno import azar_propio, un_solo_hilo
from .modelo import Modelo, exigir_modelo
from .posterior import LogPosterior
from .propuestas import (
    Propuesta,
    paso_corto,
    por_turnos,
    salto_por_diferencias,
    sorteo_independiente,
)
from .sin_bordes import SinBordes


def templar(posterior: SinBordes) -> Iterator[tuple[float, Tensor]]:
    """Lleva una nube de puntos del prior a la posterior, pasando por prior × verosimilitudᵝ."""
    beta, nube = 0.0, sorteos_posibles(posterior)
    yield beta, nube
    while beta < 1:
        # 1. Subir β, pero no tanto que todo el peso quede en unos pocos puntos.
        log_v = posterior.log_verosimilitud(nube)
        aumento = 1 - beta
        while puntos_efectivos(pesos := torch.softmax(aumento * log_v, dim=0)) < len(nube) / 6:
            aumento = 0.7 * aumento
        beta = beta + aumento
        # 2. Copiar cada punto en proporción a su peso: los peores desaparecen.
        nube = remuestrear(nube, pesos, beta)
        # 3. Separar las copias con unos pasos de Metropolis-Hastings.
        nube, _ = acomodar(partial(posterior, beta=beta), nube, a_fondo=False)
        yield beta, nube


PUNTOS = 1024  # Los de la nube, después del primer rastreo del prior.
MAXIMO_DE_CAMPANAS = 16


def sorteos_posibles(posterior: SinBordes) -> Tensor:
    """Puntos del prior con los que los datos no son imposibles."""
    prior = posterior.original.prior
    # Con una o dos incógnitas, un rastreo más denso todavía ayuda a dar con un pico angosto.
    cantidad = PUNTOS * (16 if len(prior.bajo) <= 2 else 4)
    nube = posterior.a_u(prior.muestrear(cantidad))
    if posterior(nube[:256]).isfinite().all():
        return nube
    for intentos in cantidad, 512 * PUNTOS:
        nube = posterior.a_u(prior.muestrear(intentos))
        nube = nube[posterior(nube).isfinite()]
        if len(nube) >= 64:
            return nube[:cantidad]
    raise ValueError(
        "La verosimilitud es cero o NaN en casi todo el prior: revisar su fórmula y los límites."
    )


def puntos_efectivos(pesos: Tensor) -> Tensor:
    """Son n si los n pesos son iguales, y 1 si uno solo se lleva todo."""
    return 1 / (pesos**2).sum()


def remuestrear(nube: Tensor, pesos: Tensor, beta: float) -> Tensor:
    """Pone los pesos en fila, y toma un punto en cada una de unas marcas equiespaciadas."""
    # En el camino alcanza con la mitad, salvo donde hay que conservar un pico angosto del rastreo.
    cantidad = PUNTOS if beta == 1 or nube.shape[1] <= 2 else PUNTOS // 2
    marcas = (torch.arange(cantidad, dtype=torch.float64) + 0.5) / cantidad
    return nube[torch.searchsorted(pesos.cumsum(dim=0), marcas)]


def acomodar(
    log_p: Callable[[Tensor], Tensor], nube: Tensor, a_fondo: bool = True
) -> tuple[Tensor, Propuesta]:
    """Mueve la nube hasta que deja de derivar, reajustando las campanas a lo que va recorriendo."""
    # En una etapa del templado se exige menos que al preparar la propuesta definitiva.
    buscada, deriva_tolerada, paciencia = (0.8, 0.12, 80) if a_fondo else (0.4, 0.2, 15)
    historia, pesos, cantidad, anterior = nube, nube.new_ones(len(nube)), 1, 0.0
    for ronda in range(50):
        campanas = ajustar_campanas(historia, pesos, cantidad)
        sorteo, corto = sorteo_independiente(campanas), paso_corto(campanas)
        turnos = por_turnos(sorteo, salto_por_diferencias(nube), corto, sorteo)
        pasos = metropolis.pasos_de_metropolis(log_p, turnos, antes := nube)
        nube, _, acepta = next(pasos)
        aceptacion = float(acepta.double().mean())
        if aceptacion < 0.7:  # Si casi todos los puntos ya se movieron, alcanza con ese paso.
            *_, (nube, _, _) = islice(pasos, 3)
        # Mientras la nube deriva, sus posiciones anteriores no sirven para ajustar nada.
        quieta = _deriva(antes, nube) < deriva_tolerada
        historia = torch.cat([historia[-4 * len(nube) :], nube]) if quieta else nube
        # Se insiste más cuanto menos se acepta: las puntas de una cresta tardan en aparecer.
        alcanza = ronda > paciencia * (buscada - aceptacion)
        no_mejora = 0.45 < aceptacion < anterior + 0.03
        es_sencilla = cantidad <= 3 and (no_mejora or (cantidad > 1 and aceptacion > 0.6))
        if quieta and (alcanza or es_sencilla):
            break
        pesos, anterior = historia.new_ones(len(historia)), aceptacion
        if aceptacion < buscada:
            # Más campanas, si hay puntos para ajustarlas, y más atención a lo que cubrían mal.
            alcanzan = 1 + len(historia) // (6 * nube.shape[1] ** 2)
            cantidad = min(3 * cantidad, alcanzan, 3 * nube.shape[1] + 1, MAXIMO_DE_CAMPANAS)
            falta = log_p(historia) - campanas.log_q(historia)
            pesos = torch.exp(0.7 * (falta - falta.median()).clamp(0, 4))
    # Cuanto más se aceptan los sorteos, menos pasos cortos hacen falta; pero nunca ninguno.
    return nube, por_turnos(*[sorteo] * (1 + int(10 * aceptacion)), corto)


def etapas_del_templado(modelo: Modelo, semilla: int | None = None) -> list[tuple[float, Tensor]]:
    """β y la nube de cada etapa, con una columna por incógnita."""
    exigir_modelo(modelo)
    with azar_propio(semilla), un_solo_hilo():
        posterior = SinBordes(LogPosterior(modelo))
        return [(beta, posterior.a_x(nube)) for beta, nube in templar(posterior)]


def _deriva(antes: Tensor, ahora: Tensor) -> float:
    """Cuánto se corrió o se ensanchó la nube, en desvíos, en la incógnita que más cambió."""
    desvio = antes.std(dim=0)
    corrimiento, ensanche = (ahora.mean(dim=0) - antes.mean(dim=0)).abs(), ahora.std(dim=0) - desvio
    return float((torch.maximum(corrimiento, ensanche) / desvio).max())

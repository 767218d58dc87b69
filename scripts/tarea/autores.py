"""De quién es una entrega, según el nombre de su carpeta, de su archivo o de su fila.

Un nombre parecido no alcanza para acusar: si puede ser el de quien recibió el archivo, se dice.
Cada estudiante se identifica aquí por el archivo que le tocó.
"""

from functools import cache
from typing import NamedTuple

from .entregas import NUMERO_DE_ARCHIVO, Entrega
from .lista import palabras

PARTICULAS = {"de", "del", "la", "las", "los", "y", "e", "da", "di"}
MAS_PALABRAS_EN_UN_NOMBRE = 10


class Autoria(NamedTuple):
    posibles: list[str]
    con_nombre_entero: bool = False


def identificar(entrega: Entrega, reparto: dict[str, str]) -> Autoria:
    """Decide el primer rótulo con un nombre entero: la carpeta la nombra el aula virtual."""
    rotulos = [_significativas(NUMERO_DE_ARCHIVO.sub(" ", rotulo)) for rotulo in entrega.rotulos]
    nombres = {archivo: _significativas(nombre) for archivo, nombre in reparto.items()}

    for rotulo in rotulos:
        enteros = _enteros(rotulo, nombres)
        if not enteros:
            continue
        # «Ana Pérez Gómez» contiene entero a «Ana Pérez», pero se parece más a sí misma.
        parecidos = _parecidos(rotulo, nombres)
        mejores = [archivo for archivo in enteros if archivo in parecidos] or enteros
        if entrega.archivo in mejores:
            return Autoria([entrega.archivo])
        del_destinatario = set(nombres.get(entrega.archivo, ()))
        esta_todo = bool(del_destinatario) and del_destinatario <= set(rotulo)
        se_parece_igual = len(parecidos.get(entrega.archivo, ())) > 1
        if esta_todo or se_parece_igual:
            return Autoria([*mejores, entrega.archivo])
        return Autoria(mejores, con_nombre_entero=True)

    parecidos = _parecidos(sum(rotulos, ()), nombres)
    posibles = [
        archivo
        for archivo, comunes in parecidos.items()
        if any(_distingue(palabra, nombres) for palabra in comunes)
    ]
    return Autoria([entrega.archivo] if entrega.archivo in posibles else posibles)


@cache
def _significativas(texto: str) -> tuple[str, ...]:
    return tuple(palabra for palabra in palabras(texto) if palabra not in PARTICULAS)


def _enteros(rotulo: tuple[str, ...], nombres: dict[str, tuple[str, ...]]) -> list[str]:
    """Quiénes figuran con todo su nombre seguido: «Ana Pérez», «PEREZ, Ana» o «perezana»."""
    tramos = {
        "".join(rotulo[inicio : inicio + largo])
        for inicio in range(len(rotulo))
        for largo in range(1, MAS_PALABRAS_EN_UN_NOMBRE + 1)
    }
    return [archivo for archivo, nombre in nombres.items() if tramos & _ordenes(nombre)]


@cache
def _ordenes(nombre: tuple[str, ...]) -> set[str]:
    """El nombre sin espacios, empezando por cada una de sus palabras."""
    return {"".join(nombre[i:] + nombre[:i]) for i in range(len(nombre))}


def _parecidos(rotulo: tuple[str, ...], nombres: dict[str, tuple[str, ...]]) -> dict[str, set[str]]:
    """Qué palabras comparte cada uno con el rótulo, si nadie comparte esas mismas y alguna más."""
    comunes = {archivo: set(rotulo) & set(nombre) for archivo, nombre in nombres.items()}
    comunes = {archivo: suyas for archivo, suyas in comunes.items() if suyas}
    return {
        archivo: suyas
        for archivo, suyas in comunes.items()
        if not any(suyas < otras for otras in comunes.values())
    }


def _distingue(palabra: str, nombres: dict[str, tuple[str, ...]]) -> bool:
    """No distingue a nadie un número suelto, ni una palabra que lleva la mayoría de la clase."""
    la_llevan = sum(palabra in nombre for nombre in nombres.values())
    return palabra.isalpha() and la_llevan <= max(1, len(nombres) / 2)

"""Elige qué valores de cada control van a la web cuando sus combinaciones son demasiadas."""

import math
import re

CUADROS = 300  # Los de un explorador, salvo que sus preguntas nombren más valores.
MAXIMO_DE_CUADROS = 1000
NUMERO = r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?"
EN_LETRAS = {"cero": 0, "dos": 2, "tres": 3, "cuatro": 4, "cinco": 5, "diez": 10, "cien": 100}
ESCALAS = {"%": 0.01, "cm": 0.01, "mm": 0.001, "ms": 0.001}


def elegir(controles: list[list[str]], iniciales: list[int], preguntas: str) -> list[list[int]]:
    """Las posiciones que conserva cada control, dados los rótulos de sus valores."""
    nombrados = numeros(preguntas)
    elegidos = [_necesarios(c, inicial, nombrados) for c, inicial in zip(controles, iniciales)]
    if (total := math.prod(map(len, elegidos))) > MAXIMO_DE_CUADROS:
        raise ValueError(
            f"Un deslizador necesita {total} figuras, y el límite es de {MAXIMO_DE_CUADROS}: "
            "usar menos controles."
        )
    while True:  # De a un valor. Un control cuatro veces más largo conserva el doble.
        total = math.prod(map(len, elegidos))
        candidatos = [
            (len(indices) / math.sqrt(len(rotulos)), indices)
            for rotulos, indices in zip(controles, elegidos)
            if len(indices) < len(rotulos) and total + total // len(indices) <= CUADROS
        ]
        if not candidatos:
            return elegidos
        _, indices = min(candidatos)
        desde, hasta = max(zip(indices, indices[1:]), key=lambda hueco: hueco[1] - hueco[0])
        indices.insert(indices.index(hasta), (desde + hasta) // 2)


def numeros(texto: str) -> set[float]:
    """Los que nombra un texto, sin la numeración de sus listas. «20 ms» es 20 y también 0.02."""
    texto = re.sub(r"(?m)^\s*\d+\. ", "", texto).replace("−", "-").replace("$", "")
    texto = re.sub(r"(?<=\d)(\s|\\,)(?=\d{3}\b)", "", texto)
    hallados: set[float] = {EN_LETRAS[p] for p in re.findall(r"\w+", texto) if p in EN_LETRAS}
    for cifras, unidad in re.findall(rf"(?<![\w.])({NUMERO})\s*(%|\w*)", texto):
        hallados |= {float(cifras), float(cifras) * ESCALAS.get(unidad, 1)}
    return hallados


def _necesarios(rotulos: list[str], inicial: int, nombrados: set[float]) -> list[int]:
    """Los extremos, el inicial, los nombrados y los que no son números."""
    return [
        i
        for i, rotulo in enumerate(rotulos)
        if i in (0, inicial, len(rotulos) - 1)
        or not re.fullmatch(NUMERO, rotulo)
        or any(math.isclose(float(rotulo), numero) for numero in nombrados)
    ]

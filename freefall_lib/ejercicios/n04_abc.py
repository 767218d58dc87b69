"""Los ejercicios de la notebook 4."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .cotejo import cotejar, desacuerdo, error_conocido, prueba, vector
from .respuesta import exigir, numeros, un_vector
from .textos import POR_FILA, escribir


def euclidea(simulados: Tensor, observados: Tensor) -> Tensor:
    return (simulados - observados).square().sum(-1).sqrt()


OTRAS_DISTANCIAS = {
    "A la distancia le falta la raíz cuadrada.": lambda s, o: euclidea(s, o) ** 2,
    "Los cuadrados se suman; no se promedian.": lambda s, o: (s - o).square().mean(-1).sqrt(),
    "Eso suma valores absolutos: la raíz va al final.": lambda s, o: (s - o).abs().sum(-1),
    "Solo cuenta la mayor diferencia, y van todas.": lambda s, o: (s - o).abs().amax(-1),
    "El cuadrado va antes de la suma.": lambda s, o: (s - o).sum(-1).abs(),
}


@prueba
def distancia(f: Callable) -> None:
    casos = [
        (vector([4, 6, 3], [0, 4, 1]), vector(1, 2, 3)),
        (vector([0.3, 0.9], [-1.2, 0.1], [0.5, 0.2], [2, -0.7]), vector(0.4, 0.6)),
    ]
    cotejar(f, euclidea, casos, OTRAS_DISTANCIAS, formula="√Σ(simulado − observado)², por fila")


class Intento:
    """Corre la respuesta con un simulador que anota todo: así se sabe qué había que aceptar."""

    def __init__(self, f: Callable, ruido: float, bajo: int, alto: int, n: int, epsilon: float):
        self.observados = vector(0.5, -1, 4)
        self.ruido = ruido
        self.epsilon = epsilon
        self._olvidar()
        self.devueltas = un_vector(f(self, self.observados, bajo, alto, n, epsilon))
        self.distancias = euclidea(self.simulados, self.observados)
        self.cerca = self.distancias <= epsilon
        self.probado = f"bajo = {bajo}, alto = {alto}, n = {n} y epsilon = {epsilon:g}"
        if len(self.propuestas) != n:
            esperado = f"que simular recibiera {n} propuestas, se acepten o no"
            raise desacuerdo(self.probado, esperado, len(self.propuestas))

    def _olvidar(self) -> None:
        self.propuestas = torch.empty(0)
        self.simulados = torch.empty(0, len(self.observados))

    def __call__(self, columna: Any) -> Tensor:
        """El `simular` que recibe la respuesta."""
        valores = numeros(columna)
        pista = f"simular recibe la forma {tuple(valores.shape)}, y espera una columna, (n, 1)."
        exigir(valores.shape[1:] == (1,) or valores.shape == (1,), pista)
        if valores.flatten().equal(self.propuestas):  # Si se simula de nuevo, vale la última vez.
            self._olvidar()
        simulados = self.observados + self.ruido * torch.randn(len(valores), len(self.observados))
        self.propuestas = torch.cat([self.propuestas, valores.flatten()])
        self.simulados = torch.cat([self.simulados, simulados])
        return simulados

    def devuelve(self, valores: Tensor) -> bool:
        """Si la respuesta fueron esos valores, en cualquier orden."""
        unos = _ordenados(self.devueltas)
        otros = _ordenados(valores)
        return unos.shape == otros.shape and unos.allclose(otros, equal_nan=True)


def _ordenados(valores: Tensor) -> Tensor:
    return valores.flatten().double().sort().values


def _aceptar_con(otra_distancia: Callable) -> Callable[[Intento], Tensor]:
    """El error de hacer bien el ABC, pero con esa distancia."""

    def aceptadas(intento: Intento) -> Tensor:
        distancias = otra_distancia(intento.simulados, intento.observados)
        return intento.propuestas[distancias <= intento.epsilon]

    return aceptadas


ERRORES_DE_ABC = {
    "Eso es la máscara: falta usarla, propuestas[mascara].": lambda i: i.cerca,
    "Esas son las distancias, y se piden las propuestas.": lambda i: i.distancias[i.cerca],
    "Esas son las simulaciones, y se piden las propuestas.": lambda i: i.simulados[i.cerca],
    "Esas son las posiciones, y se piden los valores.": lambda i: i.cerca.nonzero(),
    "Las rechazadas quedan como ceros: hay que quitarlas.": lambda i: i.propuestas * i.cerca,
    "No se descarta ninguna: quedan solo las de distancia ≤ ε.": lambda i: i.propuestas,
    "La comparación está al revés: va distancia ≤ ε.": lambda i: i.propuestas[~i.cerca],
    "Hay que comparar con ε, no con ε².": lambda i: i.propuestas[i.distancias <= i.epsilon**2],
    f"Hay una sola distancia para todas las simulaciones. {POR_FILA}": (
        lambda i: i.propuestas[i.distancias.norm() <= i.epsilon]
    ),
}
ERRORES_DE_ABC |= {pista: _aceptar_con(otra) for pista, otra in OTRAS_DISTANCIAS.items()}

# Ordenadas, las propuestas se comparan con un reparto parejo del prior. Cuánto pueden apartarse:
PRIOR_DE_PRUEBA = -3, 2
APARTAMIENTO_MAXIMO = 0.33
APARTAMIENTO_EN_LOS_BORDES = 0.05
APARTAMIENTO_MINIMO = 0.02  # Un sorteo nunca sale tan parejo.


@prueba
def abc(f: Callable) -> None:
    corriente = Intento(f, ruido=0.4, bajo=2, alto=7, n=8, epsilon=0.6)
    sin_ruido = Intento(f, ruido=0, bajo=2, alto=7, n=8, epsilon=1e-6)
    acepta_todo = Intento(f, ruido=0.4, bajo=2, alto=7, n=8, epsilon=20)
    bajo, alto = PRIOR_DE_PRUEBA
    numeroso = Intento(f, ruido=2, bajo=bajo, alto=alto, n=2000, epsilon=2.5)
    _revisar_propuestas(numeroso)

    intentos = [corriente, sin_ruido, acepta_todo, numeroso]
    for intento in intentos:
        aceptadas = intento.propuestas[intento.cerca]
        if not intento.devuelve(aceptadas):
            probado = (
                f"{intento.probado}, en que simular recibió {escribir(intento.propuestas)} y dio "
                f"experimentos a distancias {escribir(intento.distancias, 3)} de los observados"
            )
            raise desacuerdo(probado, aceptadas, intento.devueltas, _nota(intento, intentos))


def _revisar_propuestas(intento: Intento) -> None:
    """Tienen que ser un sorteo uniforme del prior."""
    parejas = torch.linspace(*PRIOR_DE_PRUEBA, len(intento.propuestas))
    apartamientos = (_ordenados(intento.propuestas) - parejas).abs()
    son_uniformes = apartamientos.max() < APARTAMIENTO_MAXIMO
    llegan_a_los_bordes = apartamientos[[0, -1]].max() < APARTAMIENTO_EN_LOS_BORDES
    if not (son_uniformes and llegan_a_los_bordes):
        niveles = torch.linspace(0, 1, 5)
        probado = f"{intento.probado}, los extremos y cuartiles de lo que recibió simular"
        nota = "Debe recibir propuestas uniformes: bajo + (alto − bajo) * torch.rand(n)."
        cuartiles = intento.propuestas.quantile(niveles)
        raise desacuerdo(probado, parejas.quantile(niveles), cuartiles, nota)
    son_sorteadas = apartamientos.max() > APARTAMIENTO_MINIMO
    exigir(son_sorteadas, "Las propuestas son muy parejas: hay que sortearlas.")


def _nota(fallido: Intento, intentos: list[Intento]) -> str:
    """Un error conocido, si explica todos los intentos; si no, lo que se pedía."""

    def reproduce(error: Callable) -> bool:
        return all(intento.devuelve(error(intento)) for intento in intentos)

    conocido = error_conocido(ERRORES_DE_ABC, reproduce)
    if conocido:
        return conocido
    if not torch.isin(fallido.devueltas.float(), fallido.propuestas.float()).all():
        return "Devuelve valores que simular no recibió, y van las mismas propuestas."
    return (
        "Van las propuestas cuya simulación queda a distancia euclídea ≤ ε. "
        "Lo que devuelve simular ya incluye el ruido."
    )

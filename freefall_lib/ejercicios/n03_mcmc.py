"""Los ejercicios de la notebook 3.

Un Metropolis se prueba con posteriores amañadas. Las primeras no dejan nada al azar, y entonces hay
una sola cadena posible. Las últimas miden cómo son los saltos y con qué probabilidad se acepta.
"""

import math
from collections.abc import Callable, Container, Sequence
from itertools import cycle, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.special import ndtr

from .cotejo import cotejar, desacuerdo, error_conocido, prueba, vector
from .respuesta import exigir, numeros, un_vector
from .textos import escribir


@prueba
def aceptacion(f: Callable) -> None:
    def correcta(log_actual: Tensor, log_propuesta: Tensor) -> Tensor:
        return (log_propuesta - log_actual).exp().clamp(max=1)

    pares = [-3, -4.2], [-3, -2.6], [2, 1.7], [-5, -5], [-900, -900.5], [-2, -math.inf]
    casos = [tuple(vector(*par)) for par in pares]
    errores = {
        "Una probabilidad no pasa de 1: falta el mínimo.": lambda a, p: (p - a).exp(),
        "Eso es ln r: falta la exponencial.": lambda a, p: (p - a).clamp(max=1),
        "Los logaritmos se restan; no se dividen.": lambda a, p: (p / a).clamp(max=1),
        "Da 0/0: hay que restar antes de exp.": lambda a, p: (p.exp() / a.exp()).clamp(max=1),
        "min esconde un 0/0: hay que restar antes de exp.": lambda a, p: min(1, p.exp() / a.exp()),
    }
    formula = "mín(1, r), con r = exp(log_propuesta − log_actual)"
    cotejar(f, correcta, casos, errores, formula=formula)
    # Va aparte, para que un desborde no tape un error más básico.
    gran_subida = tuple(vector(-2000, -1000))
    cotejar(f, correcta, [gran_subida], formula=formula)


class Posterior(NamedTuple):
    """Qué hace, y su ln p en el punto inicial y en las sucesivas propuestas, que se repiten."""

    efecto: str
    al_inicio: float
    en_las_propuestas: Sequence[float]


RECHAZA = Posterior("obliga a rechazar toda propuesta", -8, [-70])
ACEPTA = Posterior("obliga a aceptar toda propuesta", -8, [-8])
ALTERNA = Posterior(
    "obliga a rechazar una sí y una no (la 5.ª, con −inf)", -8, [-70, -8, -70, -8, -math.inf, -8]
)
DIMINUTA = Posterior(
    "ronda ln p = −2000 y obliga a rechazar una sí y una no", -2000, [-2060, -2000]
)
EMPINADA = Posterior("pasa de ln p = −2000 a −1000 y a −3000", -2000, [-1000, -3000])
NIVELES = -3 + math.log(2) * vector(0, -1, 1)  # Entre ellos, r vale ¼, ½, 1, 2 o 4.

PASOS_PARA_LOS_SALTOS = 1500
PASOS_PARA_LA_ACEPTACION = 5000
CADENAS_CORTAS, PASOS_DE_UNA_CORTA = 400, 8
# Los márgenes equivalen a cinco errores de Monte Carlo, o más.
ERRORES_DE_MARGEN = 5
ACEPTADAS_DE_MARGEN = 3  # Se suman al margen, que con pocos pasos sería demasiado justo.
MARGEN_DEL_DESVIO = 0.1  # Este y los dos que siguen, en desvíos de un salto.
MARGEN_DE_LA_MEDIA = 0.15
MARGEN_DEL_AVANCE = 0.08
MARGEN_DE_REDONDEO = 1.01
LLAMADAS_POR_PASO = 1.02  # Con más que estas, se avisa.

SE_PIDE = (
    "Se pide pasar a la propuesta si ln u < log_p(propuesta) − log_p(actual), donde log_p ya da el "
    "logaritmo, y anotar un punto por paso."
)


class Decisiones(NamedTuple):
    """Por cada paso: ln p en tres puntos, y 1 si la propuesta entró en la cadena o 0 si no."""

    actual: Tensor
    propuesta: Tensor
    anterior: Tensor  # La propuesta del paso anterior.
    aceptada: Tensor


class Corrida:
    """Corre la respuesta, y le hace de `log_p`: cada punto nuevo recibe el próximo ln p."""

    def __init__(
        self,
        f: Callable,
        posterior: Posterior,
        inicial: float = 9.5,
        ancho: float = 0.4,
        n: int = 6,
    ) -> None:
        self.inicial = inicial
        self.n = n
        self.descripcion = f"una posterior que {posterior.efecto}"
        self.probado = f"{self.descripcion}, inicial = {inicial}, ancho = {ancho} y n_pasos = {n}"
        self.log_p = {inicial: posterior.al_inicio}
        self.proximos = cycle(posterior.en_las_propuestas)
        self.llamadas: list[tuple[Any, float]] = []  # Lo recibido, y cuánto valía entonces.
        # Los puntos se comparan en precisión simple, por si la respuesta la usa.
        self.cadena = un_vector(f(self, inicial, ancho, n)).float().tolist()
        self.propuestas = list(self.log_p)[1:]

    def __call__(self, recibido: Any) -> Tensor:
        punto = _un_punto(recibido)
        self.llamadas.append((recibido, punto))
        if punto not in self.log_p:
            self.log_p[punto] = next(self.proximos)
        return torch.tensor(float(self.log_p[punto]))

    def pasos(self, aceptadas: Container[float]) -> list[float]:
        """El punto inicial y el de después de cada paso, si se aceptan esas propuestas."""
        pasos = [self.inicial]
        for propuesta in self.propuestas:
            pasos.append(propuesta if propuesta in aceptadas else pasos[-1])
        return pasos

    def obligados(self) -> list[float]:
        """Los pasos, cuando cada propuesta o no baja o es un precipicio."""
        al_inicio = self.log_p[self.inicial]
        return self.pasos({x for x in self.propuestas if self.log_p[x] >= al_inicio})

    def es_un_largo_valido(self, largo: int) -> bool:
        """Un punto por paso, con el inicial o sin él."""
        return largo in (self.n, self.n + 1)

    def anota(self, pasos: list[float]) -> bool:
        """Si la cadena son esos pasos: con el punto inicial, sin él, o con él y sin el último."""
        return self.cadena in (pasos, pasos[1:], pasos[:-1])

    def modifico_un_punto(self) -> bool:
        """Si algún tensor que recibió `log_p` ya no vale lo que valía."""
        return any(abs(_un_punto(recibido) - punto) > 0 for recibido, punto in self.llamadas)

    def decisiones(self) -> list[list[float]]:
        """Una fila por paso, con las columnas de `Decisiones`."""
        anotados = set(self.cadena)
        filas = []
        for actual, (anterior, propuesta) in zip(self.pasos(anotados), pairwise(self.log_p)):
            alturas = [self.log_p[punto] for punto in (actual, propuesta, anterior)]
            filas.append([*alturas, propuesta in anotados])
        return filas


def _un_punto(recibido: Any) -> float:
    valor = numeros(recibido)
    exigir(valor.numel() == 1, "log_p recibe varios puntos, y evalúa de a uno.")
    return float(np.float32(valor.item()))


def _con_ceros(corrida: Corrida, pasos: list[float]) -> list[float]:
    return pasos[:1] + [0 if despues == antes else despues for antes, despues in pairwise(pasos)]


# Lo que anota cada error en una corrida c, si los pasos correctos eran x.
ERRORES_AL_ANOTAR = {
    "Falta anotar el punto actual tras cada rechazo.": lambda c, x: list(dict.fromkeys(x)),
    "En los rechazos queda un 0: también entonces hay que anotar el punto actual.": _con_ceros,
    "Hay que anotar el punto, no su log_p.": lambda c, x: [c.log_p[punto] for punto in x],
    # Estas dos cadenas salen de muchos descuidos distintos: se dice solo lo que se ve.
    f"Entra toda propuesta. {SE_PIDE}": lambda c, x: x[:1] + c.propuestas,
    f"Nunca se mueve. {SE_PIDE}": lambda c, x: x[:1] * len(x),
}
# La probabilidad de aceptar, según ln p del actual, de la propuesta y de la propuesta anterior.
ERRORES_AL_ACEPTAR = {
    "El cociente está invertido: va la propuesta sobre el actual.": lambda a, p, _: (a - p).exp(),
    "La comparación está al revés: hay que aceptar si u < r.": lambda a, p, _: 1 - (p - a).exp(),
    "Se decide sin sorteo: hay que aceptar si u < r.": lambda a, p, _: 1.0 * (p >= a),
    "Falta sortear u: lo peor se acepta si u < r.": lambda a, p, _: 1.0 * (p > a),
    "Se compara u con ln r: va u < r, o bien ln u < ln r.": lambda a, p, _: p - a,
    "r es la exponencial de la resta de los logaritmos, no su cociente.": lambda a, p, _: p / a,
    "Se decide con la propuesta sola: falta restar log_p del actual.": lambda a, p, _: p.exp(),
    "u debe ser uniforme, de torch.rand, y no normal.": lambda a, p, _: ndtr((p - a).exp()),
    "Falta actualizar log_p del actual al aceptar.": lambda a, p, _: (p - NIVELES[0]).exp(),
    "log_p del actual no debe cambiar al rechazar.": lambda a, p, antes: (p - antes).exp(),
}


@prueba
def metropolis(f: Callable) -> str:
    corridas = [Corrida(f, posterior) for posterior in (RECHAZA, ACEPTA, ALTERNA)]
    for corrida in corridas:
        _revisar_pasos(f, corrida, corridas)

    nota = "Con ln p = −8 funciona, y la resta de los log_p es la misma. exp(−2000) da 0."
    _revisar_pasos(f, Corrida(f, DIMINUTA), nota=nota)
    nota = "Con inicial = 9.5 funciona. La función no debe poner límites: el prior va en log_p."
    for inicial in 40.0, -20.0:
        _revisar_pasos(f, Corrida(f, ACEPTA, inicial), nota=nota)

    _revisar_saltos(f, inicial=100.0, ancho=25.0)
    larga = _con_tres_niveles(f, PASOS_PARA_LA_ACEPTACION)
    _revisar_largo(larga)
    _revisar_aceptacion(f, larga)
    _revisar_avance(larga)
    _revisar_pasos(f, Corrida(f, EMPINADA), nota="Con cambios menores de ln p funciona.")

    llamadas = len(larga.llamadas)
    if llamadas > LLAMADAS_POR_PASO * larga.n:
        return f"\nPero en {larga.n} pasos llama {llamadas} veces a log_p: basta una por paso."
    return ""


def _revisar_largo(corrida: Corrida, nota: str = "") -> None:
    largo = len(corrida.cadena)
    if not corrida.es_un_largo_valido(largo):
        nota = nota or "Se pide un punto por paso, y devolverlos todos."
        raise desacuerdo(f"{corrida.probado}, el largo de la cadena", corrida.n, largo, nota)


def _revisar_pasos(
    f: Callable, corrida: Corrida, basicas: Sequence[Corrida] = (), nota: str = SE_PIDE
) -> None:
    """Cuando la posterior no deja nada al azar, se sabe cuál tenía que ser la cadena."""
    pasos = corrida.obligados()
    if not corrida.es_un_largo_valido(len(pasos)):
        probado = f"{corrida.probado}, en que log_p recibió {escribir(corrida.propuestas)}"
        esperado = f"{corrida.n} propuestas distintas, una por paso"
        sin_inicial = all(punto != corrida.inicial for _, punto in corrida.llamadas)
        nota = "log_p nunca recibió el punto inicial." if sin_inicial else ""
        raise desacuerdo(probado, esperado, len(corrida.propuestas), nota)

    al_anotar = _error_al_anotar(basicas) if basicas else ""
    _revisar_largo(corrida, al_anotar)
    if corrida.anota(pasos):
        return
    if any(cada.modifico_un_punto() for cada in [corrida, *basicas]):
        nota = (
            "Un tensor que recibió log_p cambió después de valor. a += salto modifica el tensor a, "
            "y con él toda variable o lista que lo guarde; a + salto crea uno nuevo."
        )
    else:
        nota = _error_al_aceptar(f) or al_anotar or nota
    probado = (
        f"{corrida.probado}, en que log_p recibió las propuestas {escribir(corrida.propuestas)}"
    )
    raise desacuerdo(probado, vector(*pasos[-corrida.n :]), vector(*corrida.cadena), nota)


def _error_al_anotar(corridas: Sequence[Corrida]) -> str:
    def reproduce(error: Callable) -> bool:
        return all(c.anota(error(c, c.obligados())) for c in corridas)

    return error_conocido(ERRORES_AL_ANOTAR, reproduce)


def _revisar_saltos(f: Callable, inicial: float, ancho: float) -> None:
    """Si se rechaza todo, las propuestas parten del punto inicial; si se acepta, de la anterior."""
    for posterior in RECHAZA, ACEPTA:
        corrida = Corrida(f, posterior, inicial, ancho, PASOS_PARA_LOS_SALTOS)
        saltos = vector(*corrida.propuestas) - vector(*corrida.obligados()[:-1])
        media, desvio = saltos.mean(), saltos.std()
        validos = [ancho]
        if saltos.abs().max() < MARGEN_DE_REDONDEO * ancho:
            validos = [ancho / 3**0.5, ancho / 12**0.5]  # Uniformes, de ±ancho o de ±ancho/2.
        buen_desvio = any(abs(desvio / valido - 1) < MARGEN_DEL_DESVIO for valido in validos)
        centrados = media.abs() < MARGEN_DE_LA_MEDIA * desvio
        if not (buen_desvio and centrados):
            probado = f"{corrida.probado}, la diferencia entre cada propuesta y el punto actual"
            obtenido = f"media {media:z.2f} y desvío {desvio:.2f}"
            nota = "Se pide propuesta = actual + ancho * torch.randn(()), desde el último aceptado."
            raise desacuerdo(probado, f"media 0 y desvío {ancho}", obtenido, nota)


def _revisar_aceptacion(f: Callable, corrida: Corrida) -> None:
    decisiones = _juntar([corrida])
    if _acepta_con(lambda a, p, _: (p - a).exp(), decisiones):
        return
    r = (decisiones.propuesta - decisiones.actual).exp().round(decimals=2)
    distintos = r.unique()
    tasas = torch.stack([decisiones.aceptada[r == cada].mean() for cada in distintos])
    probado = f"{corrida.probado}, la fracción aceptada cuando r = {escribir(distintos)}"
    esperado = f"cerca de {escribir(distintos.clamp(max=1))}"
    raise desacuerdo(probado, esperado, escribir(tasas, cifras=2), _error_al_aceptar(f) or SE_PIDE)


def _revisar_avance(corrida: Corrida) -> None:
    """Tiene que ser tan fácil aceptar un salto hacia un lado como hacia el otro."""
    avances = vector(*corrida.cadena).diff()
    if avances.mean().abs() > MARGEN_DEL_AVANCE * avances.std():
        probado = f"{corrida.probado}, el avance medio por paso"
        nota = "u y el salto deben ser sorteos independientes."
        raise desacuerdo(probado, "cerca de 0", f"{avances.mean():.2f}", nota)


def _con_tres_niveles(f: Callable, n: int) -> Corrida:
    sorteados = NIVELES[torch.randint(len(NIVELES), (n,))]
    return Corrida(f, Posterior("toma tres valores", NIVELES[0].item(), sorteados.tolist()), n=n)


def _juntar(corridas: Sequence[Corrida]) -> Decisiones:
    filas = [fila for corrida in corridas for fila in corrida.decisiones()]
    return Decisiones(*vector(*filas).T)


def _acepta_con(probabilidad: Callable, decisiones: Decisiones) -> bool:
    """Si en cada clase de paso se aceptan tantas propuestas como prevé esa probabilidad."""
    actual, propuesta, anterior, aceptada = decisiones
    p = probabilidad(actual, propuesta, anterior).clamp(0, 1)
    _, clase = torch.stack([actual, propuesta, p]).unique(dim=1, return_inverse=True)
    exceso = clase.bincount(weights=aceptada - p)
    varianza = clase.bincount(weights=p * (1 - p))
    margen = ERRORES_DE_MARGEN * varianza.sqrt() + ACEPTADAS_DE_MARGEN
    return bool((exceso.abs() < margen).all())


def _error_al_aceptar(f: Callable) -> str:
    """Usa muchas cadenas cortas, porque con algunas reglas una larga se atasca."""
    cortas = []
    for _ in range(CADENAS_CORTAS):
        corta = _con_tres_niveles(f, PASOS_DE_UNA_CORTA)
        completa = corta.propuestas and corta.es_un_largo_valido(len(corta.cadena))
        if not completa or not corta.anota(corta.pasos(corta.cadena)):
            return ""  # Si no anota bien, no se sabe qué aceptó.
        cortas.append(corta)
    decisiones = _juntar(cortas)
    return error_conocido(ERRORES_AL_ACEPTAR, lambda error: _acepta_con(error, decisiones))

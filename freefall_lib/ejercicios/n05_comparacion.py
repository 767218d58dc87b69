"""Los ejercicios de la notebook 5."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from ..motor.validacion import Modelo
from .cotejo import cotejar, desacuerdo, prueba, vector
from .gaussianas import TOLERANCIA, caida, revisar_log_verosimilitud, revisar_simulador
from .respuesta import Pista, Respuesta, exigir, numeros
from .textos import escribir, escribir_forma


@prueba
def cobertura(f: Callable) -> None:
    def fraccion(condiciones: Tensor) -> Tensor:
        return condiciones.double().mean()

    def correcta(bajos: Tensor, altos: Tensor, verdaderos: Tensor) -> Tensor:
        return fraccion((bajos < verdaderos) & (verdaderos < altos))

    casos = [
        (vector(1, 4, 2, 7, 0), vector(3, 6, 5, 9, 1), vector(2, 3, 4.5, 8.2, 0.4)),
        (torch.arange(7.0), 2 + torch.arange(7.0), vector(2.5, 0.5, 3.9, 5.2, 4.1, 9, 1)),
        (vector(-3, 10, 5), vector(-1, 20, 6), vector(-0.5, 11, 17)),
        (vector(1, 6), vector(2, 9), vector(1.5, 7)),
    ]
    errores: dict[str, Callable] = {
        "Falta mirar el extremo superior.": lambda b, a, v: fraccion(b < v),
        "Falta mirar el extremo inferior.": lambda b, a, v: fraccion(v < a),
        "Da siempre 1, como al unir las condiciones con | o al contarlas con len.": lambda *_: 1,
        "Falta contar el último.": lambda b, a, v: ((b < v) & (v < a))[:-1].sum() / len(v),
    }
    cotejar(f, correcta, casos, errores, formula="la fracción con bajo ≤ verdadero ≤ alto")


# La cadena con dos incógnitas se prueba sobre una campana inclinada, y parte de su centro.
CENTRO = vector(9.5, 0.02)
DESVIOS = vector(0.4, 0.01)
CORRELACION = 0.8
ANCHOS = 1.5 * DESVIOS
# Cada margen es de unos cinco errores de Monte Carlo, con los pasos de su prueba.
MARGEN_DE_LOS_SALTOS = 0.16
MARGEN_DE_LA_MEDIA = 0.3  # En desvíos de la campana.
MARGEN_DEL_DESVIO = 0.18
MARGEN_DE_LA_CORRELACION = 0.1


@prueba
def cresta(f: Callable) -> None:
    _revisar_rechazos(f)
    _revisar_saltos(f)
    _revisar_el_reparto(f)


def _correr(f: Callable, posterior: Callable, n_pasos: int, que: str) -> Tensor:
    """La cadena de la respuesta, una fila por paso. Puede traer además el punto inicial."""
    cadena = numeros(f(posterior, *CENTRO.tolist(), *ANCHOS.tolist(), n_pasos))
    if cadena.shape not in [(n_pasos, 2), (n_pasos + 1, 2)]:
        esperado = f"una matriz de forma {(n_pasos, 2)}"
        nota = "En cada paso se anota el par [g, t0], se haya movido o no la cadena."
        raise desacuerdo(f"{que} y {n_pasos} pasos", esperado, escribir_forma(cadena), nota)
    return cadena


def _revisar_rechazos(f: Callable) -> None:
    def solo_el_centro(g: Any, t0: Any) -> Tensor:
        return torch.isclose(vector(float(g), float(t0)), CENTRO).all().double()

    que = "una posterior que vale cero en todo punto salvo el inicial"
    for par in _correr(f, solo_el_centro, 30, que):
        if not par.allclose(CENTRO):
            nota = "Se acepta si u < r, con u uniforme; si no, se anota de nuevo el par actual."
            raise desacuerdo(f"{que}, una de las filas", CENTRO, par, nota)


def _revisar_saltos(f: Callable) -> None:
    que = "una posterior plana, que obliga a aceptar toda propuesta,"
    saltos = _correr(f, lambda g, t0: torch.tensor(1.0), 1000, que).diff(dim=0)
    nota = "Cada incógnita salta desde su valor actual, con su ancho y su propio torch.randn(())."
    if not saltos.std(dim=0).allclose(ANCHOS, rtol=MARGEN_DE_LOS_SALTOS):
        probado = f"{que} el desvío de los saltos de g y de t0"
        raise desacuerdo(probado, f"cerca de {escribir(ANCHOS)}", escribir(saltos.std(0)), nota)
    if _correlacion(saltos).abs() > MARGEN_DE_LOS_SALTOS:
        probado = f"{que} la correlación entre los saltos de g y los de t0"
        raise desacuerdo(probado, "cerca de 0", escribir(_correlacion(saltos), 2), nota)


def _revisar_el_reparto(f: Callable) -> None:
    def campana(g: Any, t0: Any) -> Tensor:
        x, y = ((vector(float(g), float(t0)) - CENTRO) / DESVIOS).tolist()
        chi2 = (x**2 - 2 * CORRELACION * x * y + y**2) / (1 - CORRELACION**2)
        return torch.tensor(-chi2 / 2).exp()

    que = "una posterior con forma de cresta"
    cadena = _correr(f, campana, 6000, que)
    medidas: list[tuple[str, Tensor, Tensor, Tensor | float]] = [
        ("las medias de g y de t0", CENTRO, cadena.mean(dim=0), MARGEN_DE_LA_MEDIA * DESVIOS),
        ("los desvíos de g y de t0", DESVIOS, cadena.std(dim=0), MARGEN_DEL_DESVIO * DESVIOS),
        ("su correlación", vector(CORRELACION)[0], _correlacion(cadena), MARGEN_DE_LA_CORRELACION),
    ]
    nota = "r es la posterior del par propuesto sobre la del actual, y en cada paso se sortea u."
    for nombre, esperado, obtenido, margen in medidas:
        if not ((obtenido - esperado).abs() < margen).all():
            cerca = f"cerca de {escribir(esperado)}"
            raise desacuerdo(f"{que}, {nombre}", cerca, escribir(obtenido), nota)


def _correlacion(pares: Tensor) -> Tensor:
    return pares.T.corrcoef()[0, 1]


def _periodo(g: Any, largos: Tensor) -> Tensor:
    return 2 * torch.pi * (largos / g).sqrt()


ERRORES_DEL_PERIODO = {
    "Esa es la fórmula de la caída; el período es 2π√(L/g).": caida,
    "3.14 es poco preciso: usar torch.pi.": lambda g, x: 2 * 3.14 * (x / g).sqrt(),
    "En el período, 2π√(L/g), falta la raíz.": lambda g, x: 2 * torch.pi * x / g,
    "En el período, 2π√(L/g), la fracción está invertida.": lambda g, x: _periodo(x, g + 0 * x),
}


@prueba
def pendulo(f: Callable) -> None:
    def modelo(largos: Tensor, periodos: Tensor, sigma: float) -> Any:
        hecho = f(largos, periodos, sigma)
        exigir(isinstance(hecho, Modelo), "Hay que devolver un ff.Modelo.")
        exigir(hecho.simular and hecho.log_verosimilitud, "El modelo necesita las dos funciones.")
        exigir(list(hecho.priors) == ["g"], "La única incógnita debe ser g.")
        exigir(hecho.observados.equal(periodos), "Los observados del modelo son los períodos.")
        return hecho

    def simular(g: Any, largos: Tensor, sigma: float, n: int) -> Any:
        funcion = Respuesta(modelo(largos, _periodo(9, largos), sigma).simular)
        return funcion(g=g * torch.ones(n, 1))

    def log_v(g: Tensor, *datos: Any) -> Any:
        return Respuesta(modelo(*datos).log_verosimilitud)(g=g[:, None])

    def casi_sin_ruido(g: Tensor, largos: Tensor) -> Any:
        return simular(g, largos, sigma=1e-9, n=len(g))

    formula = "2π√(L/g)"
    largos = vector(0.5, 2)
    tres_gravedades = vector([7], [12], [9])
    ejemplo = modelo(largos, vector(1.4, 2.8), 0.02)
    with _revisando("simular", ejemplo):
        revisar_simulador(simular, _periodo, ERRORES_DEL_PERIODO, formula, ("g", "largos", "sigma"))
        errores = {"Cada fila debe usar su g.": lambda g, x: _periodo(g[0] + 0 * g, x)}
        caso = tres_gravedades, largos
        cotejar(casi_sin_ruido, _periodo, [caso], errores, TOLERANCIA)
    with _revisando("log_verosimilitud", ejemplo):
        nombres = "g", "largos", "periodos", "sigma"
        revisar_log_verosimilitud(log_v, _periodo, ERRORES_DEL_PERIODO, formula, nombres)


@contextmanager
def _revisando(parte: str, ejemplo: Modelo) -> Iterator[None]:
    """Le agrega a una pista de cuál de las dos funciones del modelo habla."""
    try:
        yield
    except Pista as pista:
        notas = Respuesta(getattr(ejemplo, parte)).notas()
        raise Pista("\n".join([f"Revisar {parte}. {pista}", *notas])) from None

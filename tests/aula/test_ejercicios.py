"""Para cada ejercicio, una respuesta escrita de otra manera y sus errores típicos."""

import math

import numpy as np
import pytest
import torch

import freefall_lib as ff
from freefall_lib.aula.ejercicios import PRUEBAS

RESPUESTAS = {
    "simulador": """
def f(g, h, s, n):
    return np.sqrt(2 * h.numpy() / float(g)) + float(s) * torch.randn(n, len(h)).numpy()""",
    "estimador": """
def f(h, t):
    return [1 / np.linalg.lstsq((2 * h[:, None]) ** 0.5, fila)[0][0] ** 2 for fila in t]""",
    "log_verosimilitud": """
def f(g, h, t, s):
    return sum(-(b - math.sqrt(2 * a / g)) ** 2 / (2 * s**2) - 7 for a, b in zip(h, t))""",
    "grilla": """
def f(log_p, bajo, alto, n):
    x = bajo + (alto - bajo) * (torch.arange(n) + 0.5) / n
    p = (log_p(x) - log_p(x).max()).exp()
    return x, p / torch.trapezoid(p, x)""",
    "aceptacion": "def f(a, b):\n    return math.exp(min(0, b - a))",
    "metropolis": """
def f(log_p, x, ancho, n):
    cadena, actual = [x], float(log_p(x))
    for z, u in zip(torch.randn(n).tolist(), torch.rand(n).tolist()):
        nuevo = float(log_p(x + ancho * z))
        acepta = u < math.exp(nuevo - actual)
        if acepta:
            x, actual = x + ancho * z, nuevo
        if True: cadena.append(x)
    return cadena""",
    "distancia": "def f(s, o):\n    return np.linalg.norm(s.numpy() - o.numpy(), axis=1)",
    "abc": """
def f(simular, o, bajo, alto, n, e):
    p = torch.empty(n, 1).uniform_(bajo, alto)
    return p[(simular(p) - o).square().sum(1) < e**2]""",
    "cobertura": "def f(b, a, v):\n    return np.mean([x < y < z for x, y, z in zip(b, v, a)])",
    "pendulo": """
def f(largos, periodos, s):
    normal = lambda g: torch.distributions.Normal(2 * math.pi * (largos / g).sqrt(), s)
    log_v = lambda g: normal(g).log_prob(periodos).sum(1)
    return ff.Modelo({"g": (5, 15)}, periodos, lambda g: normal(g).sample(), log_v)""",
    "tiempo_con_h0": """
def f(h, g, h0):
    v = math.sqrt(2 * g * h0)
    return ((v**2 + 2 * g * h).sqrt() - v) / g""",
    "probabilidades": "def f(z):\n    return (z - z.logsumexp(0)).exp()",
    "rango": "def f(m, v):\n    return [(fila <= x).sum() / len(fila) for fila, x in zip(m, v)]",
    "correccion": "def f(v, s, o):\n    return v - np.polyfit(s, v, 1)[0] * (s - o)",
}
ERRORES = [
    ("simulador", "randn(n, len(h))", "randn(len(h)).repeat(n, 1)", "un mismo sorteo"),
    ("simulador", "randn(n, len(h))", "randn(len(h))", "un mismo sorteo"),
    ("simulador", "randn(n, len(h))", "randn(n, 1)", "el mismo ruido"),
    ("simulador", "float(s)", "float(s) ** 2", "no por σ²"),
    ("simulador", "2 * h", "h", "valor medio"),
    ("estimador", "[0][0] ** 2", "[0][0]", "√g"),
    ("log_verosimilitud", "s**2", "s", "por σ², no por σ"),
    ("log_verosimilitud", "-(b", "(b", "signo"),
    ("log_verosimilitud", "2 * s**2", "s**2", "½"),
    ("grilla", " / torch.trapezoid(p, x)", "", "Falta normalizar"),
    ("grilla", "torch.trapezoid(p, x)", "p.sum()", "Suma 1"),
    ("grilla", " - log_p(x).max()", "", "restar el máximo"),
    ("aceptacion", "b - a", "a - b", "invertido"),
    ("aceptacion", "min(0, b - a)", "b - a", "mínimo"),
    ("metropolis", "if True", "if acepta", "pasos rechazados"),
    # Lo mismo, pero con un valor repetido por casualidad.
    ("metropolis", "if True", "if acepta or cadena == [x]", "pasos rechazados"),
    ("metropolis", "nuevo - actual", "actual - nuevo", "invertido"),
    ("metropolis", "math.exp(nuevo - actual)", "nuevo - actual", "u con ln r"),
    ("metropolis", "u <", "math.log(u + 1e-9) <", "Se acepta todo"),
    ("metropolis", "ancho * z, nuevo", "ancho * z, actual", "Se actualizan"),
    ("metropolis", "torch.randn(n)", "torch.rand(n)", "un lado"),
    ("distancia", "axis=1", "axis=0", "eje equivocado"),
    ("distancia", "axis=1", "axis=1, ord=1", "valores absolutos"),
    ("abc", "sum(1)", "sum(0)", "eje equivocado"),
    ("abc", "empty(n, 1)", "empty(n)", "una columna"),
    ("abc", "e**2", "e", "raíz cuadrada"),
    ("abc", "<", ">", "casi todas"),
    ("cobertura", "x < y < z", "x < y", "superior"),
    ("pendulo", "normal(g).sample()", "normal(g).mean + s * torch.randn(4)", "un mismo sorteo"),
    ("pendulo", "sum(1)", "sum(0)", "dim=-1"),
    ("tiempo_con_h0", " - v)", ")", "primera puerta"),
    ("probabilidades", "(z - z.logsumexp(0)).exp()", "z.exp() / z.exp().sum()", "desbordó"),
    ("rango", "<=", ">", "de abajo"),
    ("correccion", "v - np", "v + np", "signo"),
]


def definir(codigo):
    espacio = {"torch": torch, "np": np, "math": math, "ff": ff}
    exec(codigo, espacio)
    return espacio["f"]


@pytest.mark.parametrize("ejercicio", PRUEBAS)
def test_otra_respuesta_correcta_pasa(ejercicio):
    for semilla in range(1):
        assert (veredicto := ff.verificar(ejercicio, definir(RESPUESTAS[ejercicio]), semilla)), (
            veredicto
        )


@pytest.mark.parametrize("ejercicio, bien, mal, pista", ERRORES)
def test_cada_error_recibe_su_pista(ejercicio, bien, mal, pista):
    assert bien in RESPUESTAS[ejercicio]
    for semilla in range(1):
        veredicto = ff.verificar(
            ejercicio, definir(RESPUESTAS[ejercicio].replace(bien, mal)), semilla
        )
        assert not veredicto and pista in veredicto.mensaje


@pytest.mark.parametrize("ejercicio", PRUEBAS)
@pytest.mark.parametrize(
    "funcion, mensaje",
    [
        (lambda *_: ..., "sin resolver"),
        (lambda *_: None, "return"),
        (lambda *_: 1 / 0, "ZeroDivision"),
        (lambda *_: 0.123, "✗"),
    ],
)
def test_una_respuesta_incompleta_no_pasa_ni_detiene_la_notebook(ejercicio, funcion, mensaje):
    veredicto = ff.verificar(ejercicio, funcion)
    assert not veredicto and mensaje in veredicto.mensaje

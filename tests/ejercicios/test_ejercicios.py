import math
import random
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import freefall_lib as ff
from freefall_lib.ejercicios import PRUEBAS, respuesta
from tests.ejercicios.respuestas import definir, leer

ARCHIVOS = sorted(Path(__file__).parent.glob("respuestas_*.txt"))
RESPUESTAS = [cada for archivo in ARCHIVOS for cada in leer(archivo)]


@pytest.mark.parametrize("r", RESPUESTAS, ids=lambda r: f"{r.ejercicio}: {r.nota}")
def test_cada_respuesta_recibe_su_veredicto(r, monkeypatch):
    if "no termina" in r.pista:
        monkeypatch.setattr(respuesta, "SEGUNDOS_POR_LLAMADA", 0.05)
    veredicto = ff.verificar(r.ejercicio, definir(r.codigo))
    assert bool(veredicto) == r.correcta and r.pista in veredicto.mensaje, veredicto
    assert "dim=" not in veredicto.mensaje or "dim=" in r.codigo or "axis=" in veredicto.mensaje


def test_cada_ejercicio_tiene_respuestas_de_las_dos_clases():
    assert {(r.ejercicio, r.correcta) for r in RESPUESTAS} == {
        (ejercicio, correcta) for ejercicio in PRUEBAS for correcta in (True, False)
    }


def test_un_metropolis_que_evalua_de_mas_pasa_con_un_aviso():
    (una, dos) = (
        next(r for r in RESPUESTAS if r.nota == nota)
        for nota in ("con el punto inicial", "math y random")
    )
    assert ff.verificar("metropolis", definir(una.codigo)).mensaje == "✓ Correcto."
    assert "llama 10000 veces" in ff.verificar("metropolis", definir(dos.codigo)).mensaje


@given(st.integers(1, 40), st.integers(0, 39), st.integers(1, 12), st.booleans())
def test_lo_esperado_y_lo_obtenido_nunca_se_escriben_igual(largo, lugar, cifra, en_matriz):
    def correcta(x):
        return torch.stack([x, 2 * x]) if en_matriz else x

    def casi(x):
        x[lugar % largo] += 10.0**-cifra
        return correcta(x)

    casos = [(1 + torch.arange(largo, dtype=torch.float64) / 7,)]
    veredicto = ff.verificar(correcta, casi, casos=casos, tolerancia=1e-14)
    esperado, obtenido = (linea[17:] for linea in veredicto.mensaje.splitlines()[1:3])
    assert not veredicto and esperado.split(" en la posición")[0] != obtenido


@pytest.mark.parametrize("ejercicio", PRUEBAS)
@pytest.mark.parametrize(
    "funcion, mensaje",
    [
        (lambda *_: ..., "sin resolver"),
        (lambda *_: 2 * ..., "sin resolver"),
        (lambda *_: None, "return"),
        (lambda *_: 1 / 0, "1 / 0"),
        (lambda *_: torch.ones(2) ^ 2, "**"),
        (lambda: 0, "cantidad de argumentos"),
        (3.5, "sin paréntesis"),
    ],
)
def test_una_respuesta_incompleta_no_pasa_ni_detiene_la_notebook(ejercicio, funcion, mensaje):
    veredicto = ff.verificar(ejercicio, funcion)
    assert not veredicto and mensaje in veredicto.mensaje


RAROS = [0.123, "texto", {"a": 1}, [], (), (1, 2), [None], 1j, True, math.nan, print, iter([1])]
RAROS += [torch.ones(2, 3, 4), torch.empty(0), ([], []), (torch.ones(41), torch.ones(41) / 0)]


@pytest.mark.parametrize("ejercicio", PRUEBAS)
def test_cualquier_resultado_recibe_un_veredicto(ejercicio):
    for raro in RAROS:
        assert ff.verificar(ejercicio, lambda *_, raro=raro: raro).mensaje.startswith("✗")


@pytest.mark.parametrize(
    "bucle",
    [
        "while True:\n        pass",
        "while x > 0:\n        x += 1\n        print(x)",
        "while True:\n        try:\n            x += 1\n        except:\n            continue",
        "return [y for y in iter(int, 1) if y]",
    ],
)
def test_un_bucle_sin_fin_termina_con_una_pista(bucle, capsys, monkeypatch):
    monkeypatch.setattr(respuesta, "SEGUNDOS_POR_LLAMADA", 0.05)
    veredicto = ff.verificar(abs, definir(f"def f(x):\n    {bucle}"), casos=[(1,)])
    assert "no termina" in veredicto.mensaje
    assert capsys.readouterr().out.count("\n") <= 21


def test_verificar_deja_todo_como_estaba():
    def estado():
        azar = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()
        return azar, torch.get_default_dtype(), sys.gettrace()

    antes = estado()
    veredicto = ff.verificar("distancia", lambda s, o: (s - o).norm(dim=-1))
    assert veredicto
    assert estado() == antes


def energia(m, v):
    return m * v**2 / 2


CASOS = [(2.0, torch.tensor([3.0, 5.0])), (0.7, torch.tensor([1.5, -2.0, 4.0]))]


@pytest.mark.parametrize(
    "funcion, mensaje",
    [
        (lambda m, v: v.square_() * m * 0.5, "✓"),
        (lambda m, v: m * v**2, "Falta el ½."),
        (lambda m, v: 3 * m * v**2, "multiplicado por 6."),
        (lambda m, v: v**2 / 2, "dividido por m."),
        (lambda m, v: v**3, "no cambia al cambiar m"),
        (lambda m, v: (m * v) ** 2 / 2, "multiplicado por m."),
        (lambda m, v: v**2 / 2 / m, "1/m en lugar de m"),
        (lambda m, v: np.ones(4)[len(v) / 2], "Un índice debe ser entero"),
        (lambda m, v: v * m**2 / 2, "m y v intercambiados"),
        (lambda m, v: energia(m, v).sum(), "un solo número, y debe dar 2 valores"),
        (lambda m, v: energia(m, v) + torch.rand(1), "azar"),
        (
            lambda m, v: m + v,
            "m = 2, v = [3, 5]:\n    se esperaba  [9, 25]\n    y dio        [5, 7]",
        ),
    ],
)
def test_un_ejercicio_propio(funcion, mensaje):
    errores = {"Falta el ½.": lambda m, v: m * v**2}
    assert mensaje in ff.verificar(energia, funcion, casos=CASOS, errores=errores).mensaje


def test_si_dos_errores_explican_lo_mismo_no_se_culpa_a_ninguno():
    errores = {"CUADRADO": lambda x: x**2, "DOBLE": lambda x: 2 * x}
    veredicto = ff.verificar(lambda x: x + 5, lambda x: x * x, casos=[(2,)], errores=errores)
    assert not veredicto and not any(pista in veredicto.mensaje for pista in errores)


@pytest.mark.parametrize(
    "ejercicio, opciones, causa",
    [
        ("energía", {}, "los que hay"),
        ("rango", {"casos": CASOS}, "no con un nombre"),
        (energia, {}, "lista de tuplas"),
        (energia, {"casos": [1, 2]}, "lista de tuplas"),
        (energia, {"casos": CASOS, "errores": {"pista": 3}}, "una función"),
        (lambda m, v: "mucha", {"casos": CASOS}, "números"),
    ],
)
def test_un_ejercicio_mal_armado_es_un_error_del_docente(ejercicio, opciones, causa):
    with pytest.raises(ValueError, match=causa):
        ff.verificar(ejercicio, energia, **opciones)

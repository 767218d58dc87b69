"""Lo que nbval no ve: los deslizadores, las soluciones y una segunda ejecución."""

import os
import re
import shutil
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
import torch
from scipy import stats

import freefall_lib as ff
from scripts.notebooks import NOTEBOOKS, RAIZ, fuente, leer, tiene
from scripts.recorrido import como_en_la_notebook, evaluar, recorrer
from tests.referencias import posterior_de_g

EJECUTADAS = {}
con_cada_notebook = pytest.mark.parametrize("ruta", NOTEBOOKS, ids=lambda ruta: ruta.stem)


def ejecutada(ruta):
    if ruta not in EJECUTADAS:
        espacio = {}
        with como_en_la_notebook() as impreso:
            EJECUTADAS[ruta] = espacio, recorrer(ruta, espacio), impreso.getvalue()
    return EJECUTADAS[ruta]


def sin_progreso(texto):
    return re.sub(r"\r\[[# ]+\] \d+ %\n?", "", texto)


@con_cada_notebook
def test_ejecutar_todo_otra_vez_da_lo_mismo(ruta):
    espacio, _, primera = ejecutada(ruta)
    with como_en_la_notebook() as segunda:
        recorrer(ruta, dict(espacio))
    assert sin_progreso(segunda.getvalue()) == sin_progreso(primera)


@con_cada_notebook
def test_cada_control_llega_a_sus_dos_extremos(ruta):
    _, exploradores, _ = ejecutada(ruta)
    assert exploradores
    for explorador in exploradores:
        controles = list(explorador.controles.values())
        iniciales = [control.index for control in controles]
        with como_en_la_notebook():
            for control, inicial in zip(controles, iniciales):
                imagenes = set()
                for control.index in (0, len(control.options) - 1, inicial):  # noqa: B020
                    imagenes.add(bytes(explorador.imagen.value))
                assert len(imagenes) > 1, control.description
            for extremos in product(*[(0, len(control.options) - 1) for control in controles]):
                for control, indice in zip(controles, extremos):
                    control.index = indice
                texto = explorador.texto.value
                assert not re.search(r"\b(nan|inf)\b|Aviso: [a-z]", texto)
                assert "Sin resultado" not in texto or "no se acepta ninguna" in texto


@con_cada_notebook
def test_las_soluciones_corren_y_pasan_su_verificacion(ruta):
    espacio, celdas = dict(ejecutada(ruta)[0]), leer(ruta)["cells"]
    verificadas = 0
    with como_en_la_notebook():
        for anterior, celda in zip(celdas, celdas[1:]):
            if tiene(celda, "solucion"):
                for codigo in re.findall(r"```python\n(.*?)```", fuente(celda), re.DOTALL):
                    evaluar(codigo, espacio)
                if llamada := re.search(r"(?m)^ff\.verificar\(.*", fuente(anterior)):
                    assert (veredicto := evaluar(llamada[0], espacio)), veredicto
                    verificadas += 1
    assert verificadas >= 2


@con_cada_notebook
def test_la_estructura_es_la_de_todo_el_curso(ruta):
    notebook = leer(ruta)
    celdas = notebook["cells"]
    texto = "\n".join(map(fuente, celdas))
    assert fuente(celdas[1]) == fuente(leer(NOTEBOOKS[0])["cells"][1])
    ejercicios = len(re.findall(r"(?m)^### \d\.\d ★", texto))
    assert 4 <= ejercicios <= 6
    assert texto.count("<summary>Pista") == texto.count("<summary>Solución") == ejercicios
    assert texto.count("<summary>Respuestas") == len(re.findall(r"(?m)^ff\.explorar\(", texto))
    assert all(tiene(c, "solucion") == ("<details>" in fuente(c)) for c in celdas)
    assert all(
        c["execution_count"] for c in celdas if c["cell_type"] == "code"
    )  # Si no, nbval la saltea.
    assert "widgets" not in notebook["metadata"]  # GitHub no mostraría la notebook.


@pytest.mark.parametrize("epsilon", [0.002, 0.02, 0.2, 1.0])
def test_la_curva_exacta_de_abc_es_la_de_scipy(epsilon):
    with como_en_la_notebook():
        _, desvio = ejecutada(NOTEBOOKS[3])[0]["abc_exacto"](epsilon)
    assert float(desvio) == pytest.approx(posterior_de_g(epsilon=epsilon).std(), rel=1e-3)


def test_el_simulador_del_viento_es_exacto_sin_rafagas_y_converge_con_ellas():
    espacio = ejecutada(NOTEBOOKS[6])[0]
    llegada, g = espacio["tiempos_de_llegada"], torch.tensor([[5.0], [9.81], [15]])
    with como_en_la_notebook():
        exactos = np.arccosh(np.exp(0.13 * espacio["ALTURAS"].numpy())) / np.sqrt(0.13 * g.numpy())
        assert llegada(g, 0 * g).numpy() == pytest.approx(exactos, abs=1e-4)
        torch.manual_seed(0)
        g, viento = torch.full((3000, 1), 9.81), torch.full((3000, 1), 2.0)
        grueso, fino = (llegada(g, viento, dt).reshape(-1, 3, 8) for dt in (0.01, 0.002))
    for i in range(3):
        assert stats.ks_2samp(grueso[:, i].flatten(), fino[:, i].flatten()).pvalue > 0.001


@pytest.mark.parametrize(
    "notebook, archivo, original, cambiado",
    [
        (4, "inferencia/cadena.py", "log_u < log_r", "log_u < 2 * log_r"),
        (4, "experimento/caida.py", "ruido.mul_(", "ruido.mul_(1.1).mul_("),
        (4, "inferencia/rechazo.py", ".square_().sum(dim=1).sqrt_()", ".abs_().amax(dim=1)"),
    ],
    ids=["aceptación", "ruido", "distancia"],
)
def test_nbval_detecta_un_algoritmo_alterado(tmp_path, notebook, archivo, original, cambiado):
    """Usa una notebook que no muestra el código: solo pueden delatarlo los números."""
    shutil.copytree(RAIZ / "freefall_lib", tmp_path / "freefall_lib")
    shutil.copy(NOTEBOOKS[notebook], tmp_path)
    modulo = tmp_path / "freefall_lib" / archivo
    codigo = modulo.read_text("utf-8")
    assert original in codigo
    modulo.write_text(codigo.replace(original, cambiado), "utf-8")
    orden = [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env"]
    entorno = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    salida = subprocess.run(orden, cwd=tmp_path, env=entorno, capture_output=True, encoding="utf-8")
    assert salida.returncode == 1 and "Cell outputs differ" in salida.stdout


def test_se_muestra_el_codigo_que_corre():
    salidas = [s for c in leer(NOTEBOOKS[2])["cells"] for s in c.get("outputs", [])]
    (mostrado,) = [
        "".join(s["data"]["text/plain"]) for s in salidas if "text/markdown" in s.get("data", {})
    ]
    assert mostrado in (RAIZ / "freefall_lib/inferencia/cadena.py").read_text("utf-8")
    assert ff.pasos_de_metropolis.__name__ in mostrado and len(mostrado.splitlines()) < 25

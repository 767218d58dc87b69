"""Lo que nbval no ve: los deslizadores, las soluciones y la estructura de cada notebook."""

import math
import os
import re
import subprocess
import symtable
import sys
from itertools import product
from unittest import mock

import pytest

from scripts.notebooks import NOTEBOOKS, RAIZ, cambiar_fuente, escribir, fuente, leer, tiene
from scripts.recorrido import como_en_la_notebook, evaluar

con_cada_notebook = pytest.mark.parametrize("ruta", NOTEBOOKS, ids=lambda ruta: ruta.stem)


@con_cada_notebook
def test_cada_control_llega_a_sus_dos_extremos(ruta, notebook_ejecutada):
    exploradores = notebook_ejecutada(ruta.name[:2]).exploradores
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
                assert explorador.imagen.value and not re.search(
                    r"\b(nan|inf)\b|Aviso: [a-z]", texto
                )
                assert "Sin resultado" not in texto or "no se acepta ninguna" in texto


@con_cada_notebook
def test_cada_explorador_cabe_en_el_sitio(ruta, notebook_ejecutada):
    for explorador in notebook_ejecutada(ruta.name[:2]).exploradores:
        opciones = [len(control.options) for control in explorador.controles.values()]
        assert len(opciones) <= 2 and math.prod(opciones) <= 90, list(explorador.controles)
        assert explorador.paneles <= 2


def secciones(ruta, nivel="##"):
    """Las celdas, agrupadas bajo el último título de ese nivel o de uno mayor."""
    grupos, titulo = {}, ""
    for celda in leer(ruta)["cells"]:
        if celda["cell_type"] == "markdown":
            titulo = [titulo, *re.findall(rf"(?m)^#{{1,{len(nivel)}}} (.*)", fuente(celda))][-1]
        grupos.setdefault(titulo, []).append(celda)
    return grupos


def ejercicios(ruta):
    return {t: c for t, c in secciones(ruta, "###").items() if re.match(r"\d\.\d ★", t)}


def codigo_de(celdas):
    return "\n".join(fuente(celda) for celda in celdas if celda["cell_type"] == "code")


def globales(codigo):
    """Los nombres que el código define, y los que espera encontrar ya definidos."""
    tablas = [symtable.symtable(codigo, "<celda>", "exec")]
    definidos = {s.get_name() for s in tablas[0].get_symbols() if s.is_local()}
    for tabla in tablas:
        tablas += tabla.get_children()
    leidos = {s.get_name() for tabla in tablas for s in tabla.get_symbols() if s.is_global()}
    return definidos, leidos - definidos


@con_cada_notebook
def test_las_soluciones_corren_en_orden_y_pasan_su_verificacion(
    ruta, ejecutada, tmp_path, monkeypatch
):
    """De una solución anterior solo pueden usar las funciones `mi_...`, que son la consigna."""
    monkeypatch.chdir(tmp_path)
    espacio, partes = ejecutada(ruta.name[:2]), secciones(ruta)
    optativos, _ = globales(codigo_de(partes.pop("Para profundizar", [])))
    ajenos = optativos - globales(codigo_de(sum(partes.values(), [])))[0]
    llamada, verificadas = None, 0
    with mock.patch.dict(espacio), como_en_la_notebook():
        for celda in leer(ruta)["cells"]:
            if tiene(celda, "respuesta"):
                llamada = re.search(r"(?ms)^ff\.verificar\(.*", fuente(celda)) or llamada
            if not tiene(celda, "solucion"):
                continue
            codigo = "\n".join(re.findall(r"```python\n(.*?)```", fuente(celda), re.DOTALL))
            definidos, leidos = globales(codigo)
            assert not leidos & ajenos, "Viene de otra solución, o de «Para profundizar»."
            ajenos |= {nombre for nombre in definidos if not nombre.startswith("mi_")}
            evaluar(codigo or "pass", espacio)
            if llamada:
                assert (veredicto := evaluar(llamada[0], espacio)), veredicto
                llamada, verificadas = None, verificadas + 1
    assert verificadas >= 2


@con_cada_notebook
def test_cada_ejercicio_tiene_donde_responder_una_pista_y_una_solucion(ruta):
    assert 4 <= len(ejercicios(ruta)) <= 6
    for titulo, celdas in ejercicios(ruta).items():
        etiquetas = " ".join(e for c in celdas for e in c["metadata"].get("tags", []))
        assert re.search(r"(respuesta )+pista solucion$", etiquetas), titulo
        for celda in celdas:
            if tiene(celda, "respuesta") and celda["cell_type"] == "markdown":
                assert "*Respuesta:*" in fuente(celda), titulo


@con_cada_notebook
def test_el_texto_sigue_las_convenciones_del_sitio(ruta):
    for celda in leer(ruta)["cells"]:
        if celda["cell_type"] != "markdown":
            continue
        texto = fuente(celda)
        assert not re.search(r"(?m)^#+ .*\$", texto), "Un título con TeX."
        assert "Mayús" not in texto or tiene(celda, "solo-jupyter")
        assert tiene(celda, "pista") == ("<summary>Pista" in texto)
        assert tiene(celda, "pista") + tiene(celda, "solucion") == texto.count("<details>")
        if "Antes de ejecutar" in texto:  # Una votación cierra su celda, con sus opciones.
            parrafos = [p for p in texto.strip().split("\n\n") if not re.match(r"(-|\d\.) ", p)]
            assert parrafos[-1].startswith("Antes de ejecutar"), texto


@con_cada_notebook
def test_la_estructura_es_la_de_todo_el_curso(ruta):
    notebook = leer(ruta)
    celdas = notebook["cells"]
    texto, de_codigo = "\n".join(map(fuente, celdas)), [c for c in celdas if "outputs" in c]
    modelo = next(c for c in leer(NOTEBOOKS[0])["cells"] if tiene(c, "preparacion"))
    assert fuente(de_codigo[0]) == fuente(modelo)
    assert all(parte in texto for parte in ("**Objetivos**", "**Requisitos:**", "**Duración:**"))
    titulos = re.findall(r"(?m)^## (.*)", texto)
    cierre = [t for t in titulos[titulos.index("Ideas clave") :] if t != "Para profundizar"]
    assert cierre == ["Ideas clave", "Ejercicios", "Para seguir leyendo"]
    assert "Para profundizar" not in titulos or titulos[-2] == "Para profundizar"
    assert texto.count("<summary>Respuestas") == len(re.findall(r"(?m)^ff\.explorar\(", texto))
    assert all(c["execution_count"] for c in de_codigo)  # Si no, nbval la saltea.
    assert "widgets" not in notebook["metadata"]  # GitHub no mostraría la notebook.
    # «# @title» y cellView pliegan una celda en Colab, y source_hidden, en JupyterLab.
    assert fuente(modelo).startswith("# @title")
    for celda in de_codigo:
        plegada = celda["metadata"].get("jupyter", {}).get("source_hidden", False)
        assert plegada == fuente(celda).startswith("# @title")
        assert plegada == (celda["metadata"].get("cellView") == "form")


def test_la_guia_docente_cita_secciones_y_ejercicios_que_existen():
    guia = (RAIZ / "docs/docentes.md").read_text("utf-8")
    citas = re.findall(r"\b(\d), (?:hasta )?«(.*?)»", guia)
    citas += [(n, f"{n}.{m} ★") for n, m in re.findall(r"(?:[Ee]jercicio|;) (\d)\.(\d)\b", guia)]
    assert len(citas) > 20
    for numero, cita in citas:
        texto = "\n".join(map(fuente, leer(NOTEBOOKS[int(numero) - 1])["cells"]))
        assert re.search(rf"(?m)^#+ {re.escape(cita)}", texto), (numero, cita)


# Cada alteración envuelve una función de la biblioteca, sin depender de cómo está escrita.
ALTERACIONES = {
    "ninguna": "",
    "aceptacion": """
from freefall_lib.nucleo import metropolis as m
m.pasos_de_metropolis = lambda p, *a, f=m.pasos_de_metropolis: f(lambda x: 2 * p(x), *a)""",
    "ruido": """
import torch
from freefall_lib.nucleo.caida import Caida as C
C.simular = lambda c, f=C.simular, **k: (t := f(c, **k)) + 0.01 * torch.randn_like(t)""",
    "distancia": """
from freefall_lib.nucleo import abc as m
m.proponer_y_medir = lambda *a, f=m.proponer_y_medir: ((r := f(*a))[0], r[1] / 2)""",
}


def test_nbval_detecta_un_algoritmo_alterado(tmp_path):
    """Con el comienzo de la notebook 5, que no muestra código: solo lo delatan los números."""
    for nombre, alteracion in ALTERACIONES.items():
        notebook = leer(NOTEBOOKS[4])
        celdas = notebook["cells"]
        del celdas[1 + next(i for i, c in enumerate(celdas) if "# @title Tabla" in fuente(c)) :]
        cambiar_fuente(celdas[1], fuente(celdas[1]) + alteracion)
        escribir(tmp_path / f"{nombre}.ipynb", notebook)
    orden = [sys.executable, "-m", "pytest", "-rf", "--nbval", "--nbval-current-env"]
    entorno = os.environ | {"PYTHONPATH": str(RAIZ), "PYTHONUTF8": "1"}
    salida = subprocess.run(orden, cwd=tmp_path, env=entorno, capture_output=True, encoding="utf-8")
    assert set(re.findall(r"FAILED (\w+)", salida.stdout)) == ALTERACIONES.keys() - {"ninguna"}
    assert "Cell outputs differ" in salida.stdout and "caused an exception" not in salida.stdout

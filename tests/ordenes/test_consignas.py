"""Lo que un docente escribe en un ejercicio no llega a la edición para estudiantes."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from scripts import consignas
from scripts.edicion import leer_edicion
from scripts.notebooks import NOTEBOOKS, cambiar_fuente, escribir, fuente, leer, tiene
from tests.ordenes.ayudas import ordenar

con_cada_notebook = pytest.mark.parametrize("ruta", NOTEBOOKS, ids=lambda ruta: ruta.stem)


@con_cada_notebook
def test_los_ejercicios_del_curso_estan_anotados(ruta):
    pendientes = [fuente(celda) for celda in consignas.sin_anotar(leer(ruta))]
    assert not pendientes, f"Ejecutar: python curso.py consignas {ruta.name}"


@con_cada_notebook
def test_una_notebook_resuelta_se_reparte_igual_que_sin_resolver(ruta, tmp_path):
    notebook = leer(ruta)
    for celda in notebook["cells"]:
        if tiene(celda, "respuesta"):
            cambiar_fuente(celda, "# SECRETO\n![](attachment:foto.png)\n" + fuente(celda))
        if tiene(celda, "respuesta") and celda["cell_type"] == "markdown":
            celda["attachments"] = {"foto.png": {"image/png": "SECRETO"}}
        if celda["cell_type"] == "code":
            celda["outputs"].append(new_output("stream", text="SECRETO"))
    notebook["metadata"]["widgets"] = {"estado": "SECRETO"}
    escribir(tmp_path / ruta.name, notebook)

    repartida = leer_edicion(tmp_path / ruta.name, con_soluciones=False)

    assert "SECRETO" not in json.dumps(repartida)
    original = leer_edicion(ruta, con_soluciones=False)
    assert list(map(fuente, repartida["cells"])) == list(map(fuente, original["cells"]))
    assert leer(tmp_path / ruta.name) == notebook


@pytest.fixture
def guardar(tmp_path):
    """Guarda un ejercicio ya anotado, después de cambiarle las celdas con esa función."""

    def guardar(cambiar):
        celdas = [
            new_markdown_cell("### Ejercicio"),
            new_code_cell("datos = 1", metadata={"consigna": "datos = 1"}),
            new_code_cell("x = ...", metadata={"tags": ["respuesta"], "consigna": "x = ..."}),
            new_markdown_cell("```python\n# Así:\nx = 2\n```", metadata={"tags": ["solucion"]}),
            new_markdown_cell("## Otro tema"),
        ]
        cambiar(celdas)
        nbformat.write(new_notebook(cells=celdas), tmp_path / "mia.ipynb")
        return tmp_path / "mia.ipynb"

    return guardar


@pytest.mark.parametrize("lugar", [1, 2, 3, 4])
@pytest.mark.parametrize(
    "celda",
    [
        new_code_cell("# Mi intento\nSECRETO"),
        new_code_cell("SECRETO", metadata={"tags": ["respuesta"]}),
        new_markdown_cell("```python\n# Mi intento\nSECRETO\n```"),
    ],
)
def test_una_celda_agregada_a_un_ejercicio_detiene_la_orden(guardar, celda, lugar):
    ruta = guardar(lambda celdas: celdas.insert(lugar, celda))
    with pytest.raises(SystemExit, match=r"(?s)mia.ipynb.*\| SECRETO.*curso.py consignas"):
        leer_edicion(ruta, con_soluciones=False)
    assert "SECRETO" in json.dumps(leer_edicion(ruta, con_soluciones=True))


def test_resolver_en_la_celda_de_los_datos_detiene_la_orden(guardar):
    ruta = guardar(lambda celdas: celdas[1].update(source="datos = 1\nSECRETO"))
    with pytest.raises(SystemExit, match="SECRETO"):
        leer_edicion(ruta, con_soluciones=False)


def test_se_puede_cambiar_el_enunciado_y_ampliar_la_leccion(guardar):
    def cambiar(celdas):
        celdas[0].source += "\nAhora en la Luna."
        celdas.insert(3, new_code_cell(""))
        celdas.insert(3, new_code_cell("SECRETO", metadata={"tags": ["solucion"]}))
        celdas.append(new_code_cell("otro_ejemplo"))

    texto = json.dumps(leer_edicion(guardar(cambiar), con_soluciones=False))
    assert "Luna" in texto and "otro_ejemplo" in texto and "SECRETO" not in texto


@pytest.mark.parametrize(
    "dicho, repartido", [("Sí", "y = ..."), ("", "x = ..."), ("no", "x = ...")]
)
def test_una_consigna_solo_cambia_si_el_docente_lo_confirma(guardar, monkeypatch, dicho, repartido):
    ruta = guardar(lambda celdas: celdas[2].update(source="y = ..."))
    monkeypatch.setattr("builtins.input", lambda pregunta: dicho)
    consignas.anotar(ruta)
    assert fuente(leer_edicion(ruta, con_soluciones=False)["cells"][2]) == repartido
    assert fuente(leer(ruta)["cells"][2]) == "y = ..."


def test_la_orden_reparte_en_blanco_un_ejercicio_resuelto(copia):
    ruta = copia / "notebooks" / NOTEBOOKS[1].name
    notebook = leer(ruta)
    celda = next(celda for celda in notebook["cells"] if "con_todas = ..." in fuente(celda))
    cambiar_fuente(celda, fuente(celda).replace("...", "SECRETO"))
    escribir(ruta, notebook)
    salida = ordenar("colab", "clase", "--sin-soluciones", en=copia)
    assert f"{ruta.name}: no va lo escrito" in salida.stdout, salida.stderr
    repartida = (copia / "clase" / ruta.name).read_text("utf-8")
    assert "SECRETO" not in repartida and "con_todas = ..." in repartida

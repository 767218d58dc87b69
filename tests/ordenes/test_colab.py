"""python curso.py colab"""

import base64
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from scripts.colab import empaquetar
from scripts.edicion import sin_pliegues
from scripts.notebooks import NOTEBOOKS, RAIZ, cambiar_fuente, escribir, fuente, leer, tiene
from tests.ordenes.ayudas import agregar_notebook, ordenar, textos


def test_sin_biblioteca_ni_fuente_la_preparacion_dice_que_hacer(tmp_path):
    celda = fuente(leer(NOTEBOOKS[0])["cells"][1]).replace("FUENTE = ", 'FUENTE = ""  # ')
    orden = [sys.executable, "-I", "-S", "-X", "utf8", "-c", celda]
    salida = subprocess.run(orden, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "RuntimeError: Falta freefall_lib" in salida.stderr


@pytest.mark.parametrize("opciones", [[], ["--sin-soluciones"]])
def test_las_copias_para_colab(tmp_path, opciones):
    assert ordenar("colab", tmp_path, *opciones).returncode == 0
    for ruta in NOTEBOOKS:
        celdas = leer(tmp_path / ruta.name)["cells"]
        assert any(tiene(c, "solucion") for c in celdas) == (not opciones)
        pistas = [c for c in leer(ruta)["cells"] if tiene(c, "pista")]
        assert pistas and [c["id"] for c in pistas] == [
            c["id"] for c in celdas if "<summary>Pista" in fuente(c)
        ]
        assert not any(c.get("outputs") for c in celdas)
        assert ".ipynb)" not in json.dumps(celdas)
    assert celdas[1]["metadata"]["cellView"] == "form"
    assert len(fuente(celdas[1]).splitlines()) < 20  # VS Code la muestra sin plegar.
    codigo = (
        fuente(celdas[1])
        + "\nimport freefall_lib as ff; print(ff.__file__, len(ff.datos_de_fotopuertas()))"
    )
    salida = subprocess.check_output(
        [sys.executable, "-I"], input=codigo.encode(), cwd=tmp_path
    ).decode()
    assert str(RAIZ / "freefall_lib") not in salida and salida.split()[-1] == "119"
    assert (Path(salida.rsplit(maxsplit=1)[0]).parent / "datos/puente.LICENSE").exists()


def test_exportar_no_pisa_una_copia_editada_ni_los_originales(copia):
    assert [ordenar("colab", "clase", en=copia).returncode for _ in range(2)] == [0, 0]
    ruta = copia / "clase" / NOTEBOOKS[2].name
    notebook = leer(ruta)
    cambiar_fuente(notebook["cells"][0], "Mis apuntes")
    escribir(ruta, notebook)
    for carpeta in "clase", "notebooks":
        assert "cambios propios" in ordenar("colab", carpeta, en=copia).stderr
    assert leer(ruta) == notebook and textos(copia) == textos(RAIZ)


def test_exportar_no_pisa_las_salidas_de_una_copia(tmp_path):
    ordenar("colab", tmp_path)
    ruta = tmp_path / NOTEBOOKS[5].name
    notebook = leer(ruta)
    notebook["cells"][1]["outputs"] = [new_output("stream", text="Mi informe")]
    escribir(ruta, notebook)
    assert "cambios propios" in ordenar("colab", tmp_path).stderr and leer(ruta) == notebook


def test_el_paquete_de_una_copia_solo_lleva_la_biblioteca():
    paquete = zipfile.ZipFile(io.BytesIO(base64.b64decode(empaquetar({}))))
    assert {nombre.split("/")[0] for nombre in paquete.namelist()} == {"LICENSE", "freefall_lib"}


def test_las_soluciones_no_reemplazan_a_la_edicion_de_estudiantes(tmp_path):
    assert ordenar("colab", tmp_path).returncode == 0
    for _ in range(2):
        assert ordenar("colab", tmp_path, "--sin-soluciones").returncode == 0
    assert "tiene la edición sin soluciones" in ordenar("colab", tmp_path).stderr
    todo = "".join(ruta.read_text("utf-8") for ruta in tmp_path.iterdir())
    assert todo.count("<details") == todo.count("<summary>Pista<")


def test_una_copia_vieja_con_soluciones_no_queda_entre_las_de_estudiantes(tmp_path):
    ordenar("colab", tmp_path)
    (tmp_path / NOTEBOOKS[0].name).rename(tmp_path / "vieja.ipynb")
    assert "vieja.ipynb tiene soluciones" in ordenar("colab", tmp_path, "--sin-soluciones").stderr


def pliegue(titulo, texto):
    return f"<details><summary>{titulo}</summary>{texto}</details>"


def test_ninguna_solucion_de_un_docente_llega_a_los_estudiantes(copia):
    adjunto = {"SECRETO.png": {"image/png": "AAAA"}}
    agregar_notebook(
        copia,
        "parcial.ipynb",
        new_markdown_cell("Uno\n<details><summary>Solución</summary>SECRETO</details>\nDos"),
        new_markdown_cell("<DETAILS open><summary><b>Ver</b></summary>SECRETO"),
        new_markdown_cell("<details>![](attachment:SECRETO.png)</details>", attachments=adjunto),
        new_code_cell("SECRETO = 1", metadata={"tags": ["Solución"]}),
        new_code_cell("tres", outputs=[new_output("stream", text="SECRETO")]),
        new_markdown_cell("`cuatro[0](x)`"),
        new_markdown_cell(pliegue("Pista", "SECRETO")),
        new_markdown_cell(pliegue("Pista", "SECRETO"), metadata={"tags": ["pista", "solucion"]}),
        *(
            new_markdown_cell(texto, metadata={"tags": ["pista"]})
            for texto in [
                pliegue("Pista", "cinco") + pliegue("Solución", "SECRETO"),
                pliegue("Pista 2", pliegue("Solución", pliegue("Pista", "SECRETO")) + "seis"),
                pliegue("Pista y solución", "SECRETO"),
            ]
        ),
    )
    assert "parcial.ipynb: se quitó" in ordenar("colab", "a", "--sin-soluciones", en=copia).stdout
    texto = (copia / "a/parcial.ipynb").read_text("utf-8")
    assert "SECRETO" not in texto
    assert all(visible in texto for visible in ["Uno", "Dos", "tres", "cuatro[0](x)"])
    assert pliegue("Pista", "cinco") in texto and pliegue("Pista 2", "seis") in texto


pliegues = st.recursive(
    st.just("oculto"), lambda p: st.lists(p).map(lambda ps: f"<details>{''.join(ps)}</details>")
)


@given(st.lists(st.tuples(st.text("ab <>\n"), pliegues)))
def test_quitar_los_pliegues_deja_justo_lo_que_estaba_afuera(partes):
    texto = "".join(f"{afuera}<details>{adentro}</details>" for afuera, adentro in partes)
    assert sin_pliegues(texto) == "".join(afuera for afuera, _ in partes)


@pytest.mark.parametrize("nombre", ["10_propia.ipynb", "Mi práctica.ipynb"])
@pytest.mark.parametrize("celdas", [[], [new_markdown_cell("# Hola")], [new_code_cell("1")]])
def test_se_exporta_la_notebook_que_agrega_un_docente(copia, nombre, celdas):
    agregar_notebook(copia, nombre, *celdas)
    assert ordenar("colab", "clase", en=copia).returncode == 0
    nbformat.validate(notebook := nbformat.read(copia / "clase" / nombre, 4))
    codigo = [celda.source for celda in notebook.cells if celda.cell_type == "code"]
    assert "_desempacar" in codigo[0] and len(notebook.cells) == len(celdas) + 1


def test_una_notebook_rota_se_nombra_y_no_se_escribe_nada(copia):
    (copia / "notebooks/rota.ipynb").touch()
    assert "rota.ipynb está vacía o dañada" in ordenar("colab", "clase", en=copia).stderr
    assert not (copia / "clase").exists()

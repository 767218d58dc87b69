"""Los archivos que lee la notebook de un docente viajan en su copia, o la orden se niega."""

import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from scripts import archivos
from scripts.datos import repartir
from scripts.notebooks import NOTEBOOKS, fuente, leer
from tests.ordenes.ayudas import agregar_notebook, ordenar


@pytest.fixture
def necesarios(tmp_path, monkeypatch):
    monkeypatch.setattr(archivos, "CARPETA", carpeta := tmp_path / "notebooks")
    for nombre in "año 1.csv", "datos/g1.txt", "mio.py", "otra.ipynb", "clave.csv", "../lejos.csv":
        (carpeta / nombre).parent.mkdir(parents=True, exist_ok=True)
        (carpeta / nombre).write_text("1,2")
    return lambda codigo: list(
        archivos.necesarios(new_notebook(cells=[new_code_cell(codigo)]), "mia.ipynb")
    )


@pytest.mark.parametrize(
    "codigo, esperados",
    [
        ('%time ff.leer_datos("año 1.csv")', ["año 1.csv"]),
        ("open('./datos/g1.txt')", ["datos/g1.txt"]),
        ('Path("datos") / "g1.txt"', ["datos/g1.txt"]),
        ('"datos/" + "g1.txt"', ["datos/g1.txt"]),
        ('LLEVAR = ["datos/g1.txt"]\nopen(f"datos/g{n}.txt")', ["datos/g1.txt"]),
        ('ruta.suffix in (".csv", ".txt")', []),
        ("from mio import f", ["mio.py"]),
        ('x = 1  # open("clave.csv")', []),
        (f'plot(label="datos", title=f"{{g}}.", fmt="."), "{"largo " * 99}", "/"', []),
    ],
)
def test_va_lo_que_se_nombra_entero(necesarios, codigo, esperados):
    assert necesarios(codigo) == esperados


@pytest.mark.parametrize(
    "codigo, motivo",
    [
        ('open("clave.csv")', "clave de una tarea"),
        ('open("../lejos.csv")', "ruta relativa"),
        ('open("otra.ipynb")', "otras notebooks"),
        ('open(f"datos/g{n}.txt")', "coincide con datos/g1.txt"),
        ('open("año %d.csv" % n)', "coincide con año 1.csv"),
        ('open(nombre + ".csv")', "coincide con año 1.csv, clave.csv"),
        ('Path("datos").glob("*.txt")', "coincide con datos/g1.txt"),
    ],
)
def test_lo_que_no_puede_ir_se_rechaza(necesarios, codigo, motivo):
    with pytest.raises(ValueError, match=motivo):
        necesarios(codigo)


def test_los_resultados_que_guarda_una_celda_no_viajan_ni_detienen_la_orden(necesarios):
    celda = new_code_cell('open("año 1.csv", "w"), open(f"{carpeta}/g{n}.txt", "w")')
    with pytest.raises(ValueError, match="etiqueta «guarda»"):
        necesarios(celda.source)
    celda.metadata.tags = ["guarda"]
    assert archivos.necesarios(new_notebook(cells=[celda]), "mia.ipynb") == {}


@pytest.mark.parametrize("ruta", NOTEBOOKS, ids=lambda ruta: ruta.stem)
def test_usar_el_curso_no_impide_exportarlo(ruta, tmp_path, monkeypatch):
    monkeypatch.setattr(archivos, "CARPETA", tmp_path)
    for nombre in "informe/tabla_1.csv", "informe/figura_1.pdf", "subido.csv", "subido.xlsx":
        (tmp_path / nombre).parent.mkdir(exist_ok=True)
        (tmp_path / nombre).touch()
    assert archivos.necesarios(leer(ruta), ruta.name) == {}


def test_el_examen_no_viaja_aunque_una_celda_lo_nombre(necesarios):
    (archivos.CARPETA.parent / "docs").mkdir()
    (archivos.CARPETA.parent / "docs/evaluacion.md").touch()
    with pytest.raises(ValueError, match="no puede ir con su copia"):
        necesarios('open("../docs/evaluacion.md")')


def test_un_archivo_enorme_se_rechaza(necesarios):
    (archivos.CARPETA / "video.mp4").write_bytes(bytes(5_000_001))
    with pytest.raises(ValueError, match="5 MB: video.mp4"):
        necesarios('open("video.mp4")')


@pytest.mark.filterwarnings("ignore::freefall_lib.Aviso")
def test_ninguna_clave_de_una_tarea_se_reparte(necesarios):
    repartir(tarea := archivos.CARPETA / "tarea", 1)
    (tarea / "notas.csv").write_bytes((tarea / "clave.csv").read_bytes())
    assert necesarios('open("tarea/entregar/datos_01.csv")')
    for clave in tarea.glob("*.*"):
        with pytest.raises(ValueError, match="clave de una tarea"):
            necesarios(f'open("tarea/{clave.name}")')


def test_la_copia_lee_sus_datos_en_otra_carpeta_y_no_pisa_los_del_estudiante(copia, tmp_path):
    for nombre in "medido.csv", "resuelto.csv":
        (copia / "notebooks" / nombre).write_text(nombre)
    solucion = new_code_cell("open('resuelto.csv')", metadata={"tags": ["solucion"]})
    agregar_notebook(copia, "a.ipynb", new_code_cell("print(open('medido.csv').read())"), solucion)
    salida = ordenar("colab", "clase", "--sin-soluciones", en=copia).stdout
    assert "lleva adentro: medido.csv." in salida and "los pide: resuelto.csv." in salida

    codigo = "\n".join(map(fuente, leer(copia / "clase/a.ipynb")["cells"])).encode()
    (colab := tmp_path / "colab").mkdir()
    for esperado in b"medido.csv", b"propio":
        leido = subprocess.check_output([sys.executable, "-I"], input=codigo, cwd=colab)
        assert leido.strip() == esperado and [r.name for r in colab.iterdir()] == ["medido.csv"]
        (colab / "medido.csv").write_text("propio")

    agregar_notebook(copia, "a.ipynb", new_code_cell("open(f'{x}.csv')"))
    assert "No se escribió ninguna copia" in ordenar("colab", "otra", en=copia).stderr
    assert not (copia / "otra").exists()

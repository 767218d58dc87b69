"""python curso.py publicar"""

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from scripts.notebooks import NOTEBOOKS, RAIZ
from tests.ordenes.ayudas import agregar_notebook, ordenar, textos


def test_publicar_otra_vez_reemplaza_los_enlaces(copia):
    ordenar("publicar", "git@github.com:vieja/curso.git", en=copia)
    ordenar("publicar", "https://github.com/nueva/curso/", "v1.0", en=copia)
    publicados = textos(copia)
    for texto, ruta in zip(publicados, [NOTEBOOKS[0], *NOTEBOOKS]):
        assert "vieja/curso" not in texto and texto.count("Abrir en Colab") == 1
        assert f"/github/nueva/curso/blob/v1.0/notebooks/{ruta.name})" in texto
        assert f"/v2/gh/nueva/curso/v1.0?urlpath=lab/tree/notebooks/{ruta.name})" in texto
    assert all("git+https://github.com/nueva/curso@v1.0" in texto for texto in publicados[1:])
    ordenar("publicar", "https://github.com/nueva/curso", "v1.0", en=copia)
    assert textos(copia) == publicados
    ordenar("publicar", "file:///repos/curso", en=copia)
    assert not any("Abrir en Binder" in texto for texto in textos(copia))


@pytest.mark.parametrize(
    "argumentos",
    [
        [],
        ["github.com/a/b"],
        ["https://github.com/a"],
        ["https://github.com/a/b/tree/main"],
        ["https://yo:clave@example.org/a/b"],
        ['https://example.org/a/b"'],
        ["https://github.com/a/b", "una rama"],
    ],
)
def test_publicar_rechaza_una_direccion_mal_escrita(copia, argumentos):
    assert "Uso:" in ordenar("publicar", *argumentos, en=copia).stderr
    assert textos(copia) == textos(RAIZ)


def test_publicar_conserva_las_insignias_del_docente(copia):
    propio = "[![Abrir en el aula](aula.svg)](https://example.org/aula) Los lunes."
    (copia / "README.md").write_text(f"# Curso\n\n{propio}\n", "utf-8")
    for _ in range(2):
        ordenar("publicar", "https://github.com/a/b", "v1", en=copia)
    readme = textos(copia)[0]
    assert readme.endswith(f"\n\n{propio}\n") and readme.count("en Colab") == 1


def test_sin_git_se_pide_la_rama(copia, monkeypatch):
    (copia / ".git").mkdir()
    monkeypatch.setenv("PATH", "")
    assert ordenar("publicar", "https://github.com/a/b", en=copia).stderr.startswith("Sin git")
    assert ordenar("publicar", "https://github.com/a/b", "main", en=copia).returncode == 0


def test_una_notebook_del_docente_recibe_la_celda_de_preparacion(copia):
    ruta = agregar_notebook(copia, "mi clase.ipynb", new_code_cell("x = 1\ny = 2"))
    for _ in range(2):
        assert ordenar("publicar", "https://github.com/a/b", "v1", en=copia).returncode == 0
    nbformat.validate(notebook := nbformat.read(ruta, 4))
    preparacion, propia = notebook.cells
    assert "git+https://github.com/a/b@v1" in preparacion.source and propia.source == "x = 1\ny = 2"

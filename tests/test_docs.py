import doctest
import re

import pytest

import freefall_lib as ff
from scripts.notebooks import NOTEBOOKS, RAIZ, fuente, leer

PAGINAS = [RAIZ / "README.md", *sorted((RAIZ / "docs").glob("*.md"))]


def test_los_ejemplos_de_la_referencia(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pagina = (RAIZ / "docs/referencia.md").read_text("utf-8").replace("```", "")
    ejemplos = doctest.DocTestParser().get_doctest(pagina, {}, "referencia", None, 0)
    fallidos, probados = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(ejemplos)
    assert probados > 20 and not fallidos


def test_el_ejemplo_del_readme(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGINAS[0].read_text("utf-8"), re.DOTALL)[1], {})
    assert "g (m/s²)   9.6" in capsys.readouterr().out


@pytest.mark.parametrize("nombre", ff.__all__)
def test_cada_nombre_publico_existe_y_figura_en_la_referencia(nombre):
    assert getattr(ff, nombre)
    assert f"`{nombre}" in (RAIZ / "docs/referencia.md").read_text("utf-8")


@pytest.mark.parametrize("ruta", PAGINAS + NOTEBOOKS, ids=lambda ruta: ruta.name)
def test_los_enlaces_internos_llevan_a_un_archivo(ruta):
    texto = (
        ruta.read_text("utf-8") if ruta in PAGINAS else "".join(map(fuente, leer(ruta)["cells"]))
    )
    destinos = re.findall(r"\]\((?!https:|#)([\w./-]+\.\w+)[#)]", texto)
    assert [destino for destino in destinos if not (ruta.parent / destino).exists()] == []

import doctest
import re
from functools import partial

import pytest
import torch

import freefall_lib as ff
from scripts.notebooks import NOTEBOOKS, RAIZ, fuente, leer

PAGINAS = [RAIZ / "README.md", RAIZ / "CHANGELOG.md", *sorted((RAIZ / "docs").glob("*.md"))]
CON_EJEMPLOS = [pagina for pagina in PAGINAS if ">>> " in pagina.read_text("utf-8")]


@pytest.mark.parametrize("pagina", CON_EJEMPLOS, ids=lambda ruta: ruta.name)
def test_los_ejemplos_de_cada_pagina(pagina, tmp_path, monkeypatch, request):
    request.addfinalizer(partial(torch.set_default_dtype, torch.get_default_dtype()))
    monkeypatch.chdir(tmp_path)
    texto = pagina.read_text("utf-8").replace("```", "")
    ejemplos = doctest.DocTestParser().get_doctest(texto, {}, pagina.name, None, 0)
    fallidos, probados = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(ejemplos)
    assert probados and not fallidos


def test_el_ejemplo_del_readme(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGINAS[0].read_text("utf-8"), re.DOTALL)[1], {})
    assert "g (m/s²)   9.6" in capsys.readouterr().out


@pytest.mark.parametrize("nombre", ff.__all__)
def test_cada_nombre_publico_existe_y_esta_documentado(nombre):
    assert getattr(ff, nombre)
    assert any(f"`{nombre}" in pagina.read_text("utf-8") for pagina in CON_EJEMPLOS)


@pytest.mark.parametrize("ruta", PAGINAS + NOTEBOOKS, ids=lambda ruta: ruta.name)
def test_los_enlaces_internos_llevan_a_un_archivo(ruta):
    texto = (
        ruta.read_text("utf-8") if ruta in PAGINAS else "".join(map(fuente, leer(ruta)["cells"]))
    )
    destinos = re.findall(r"\]\((?!https:|#)([\w./-]+\.\w+)[#)]", texto)
    assert [destino for destino in destinos if not (ruta.parent / destino).exists()] == []

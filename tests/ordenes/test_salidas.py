"""Las órdenes que reescriben una notebook no pierden lo que había."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from scripts.notebooks import escribir
from scripts.salidas import refrescar


def test_no_se_pisa_lo_que_alguien_guarda_mientras_la_notebook_corre(tmp_path):
    ruta = tmp_path / "mia.ipynb"
    celda = new_code_cell("import pathlib; pathlib.Path('mia.ipynb').write_text('editada')")
    nbformat.write(new_notebook(cells=[celda]), ruta)
    with pytest.raises(SystemExit, match="cambió mientras se ejecutaba"):
        refrescar(ruta)
    assert ruta.read_text() == "editada"


def test_con_el_disco_lleno_la_notebook_queda_entera(tmp_path, monkeypatch):
    def escribir_a_medias(ruta, *_, **__):
        ruta.write_bytes(b"{")
        raise OSError("No queda espacio.")

    ruta = tmp_path / "mia.ipynb"
    ruta.write_text("anterior")
    monkeypatch.setattr(Path, "write_text", escribir_a_medias)
    with pytest.raises(OSError, match="espacio"):
        escribir(ruta, new_notebook())
    assert ruta.read_text() == "anterior" and list(tmp_path.iterdir()) == [ruta]

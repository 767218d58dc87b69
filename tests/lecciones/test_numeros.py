"""Unos pocos cambios de números en cada lección. numeros.py puede probarlos todos."""

import pytest

from tests.lecciones import numeros


@pytest.mark.parametrize("numero", ["01", "02", "03", "04", "05"])
def test_ninguna_figura_muere_al_cambiar_un_numero(numero, para_cambiar):
    assert list(numeros.figuras_que_mueren(para_cambiar(numero), cuantos=4)) == []


def test_se_nota_una_figura_que_muere():
    celdas = ["n = 10", "lista = [0] * n", "otra = 3", "# @title Figura\nlista[8] + otra"]
    notebook = numeros.Notebook(celdas)
    (falla,) = filter(None, map(notebook.probar, notebook.cambios()))
    assert "10 → 2" in falla and "IndexError" in falla

"""Los kernels que dibujan el sitio, y lo que se guarda de una construcción para la siguiente."""

import socket

import pytest
from jupyter_client.connect import LocalPortCache
from nbformat.v4 import new_notebook

from scripts.notebooks import RAIZ
from scripts.web import cache, ejecucion
from tests.plataformas.web.clase import codigo, texto


def test_si_otro_programa_toma_un_puerto_el_kernel_arranca_con_otros(tmp_path, monkeypatch, capsys):
    buscar = LocalPortCache.find_available_port
    with socket.create_server(("127.0.0.1", 0)) as otro:
        ocupados = [otro.getsockname()[1]]

        def primero_uno_ocupado(puertos, ip):
            return ocupados.pop() if ocupados else buscar(puertos, ip)

        monkeypatch.setattr(LocalPortCache, "find_available_port", primero_uno_ocupado)
        cliente = ejecucion.arrancar(tmp_path)
    with cliente.setup_kernel():
        cliente.nb.cells.append(codigo("print(6 * 7)"))
        assert cliente.execute_cell(cliente.nb.cells[0], 0).outputs[0].text == "42\n"
    assert "no arrancó" in capsys.readouterr().out


def test_una_notebook_se_ejecuta_de_nuevo_solo_si_puede_dar_otra_cosa(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(RAIZ))
    monkeypatch.setattr(cache, "RAIZ", tmp_path)
    monkeypatch.setattr(cache, "CARPETA", tmp_path / "guardado")
    (tmp_path / "notebooks").mkdir()
    medido = tmp_path / "notebooks/medido.csv"

    def impreso(prosa):
        celda = codigo("import uuid\nprint(open('medido.csv').read(), uuid.uuid4())")
        notebook = new_notebook(cells=[texto(prosa), celda])
        ejecucion.con_salidas(notebook, tmp_path / "notebooks/a.ipynb", tmp_path / "imagenes")
        return notebook["cells"][1]["outputs"][0]["text"]

    medido.write_text("9.8")
    primero = impreso("Un texto.")
    assert primero.startswith("9.8") and impreso("Otro texto.") == primero
    medido.write_text("1.6")
    assert impreso("Otro texto.").startswith("1.6")


@pytest.mark.parametrize("edita_mientras_corre, orden", [(True, "1"), (False, "!cat otro.csv")])
def test_no_se_guarda_lo_que_podria_quedar_viejo(
    tmp_path, monkeypatch, edita_mientras_corre, orden
):
    monkeypatch.setattr(cache, "RAIZ", tmp_path)
    monkeypatch.setattr(cache, "CARPETA", tmp_path / "guardado")
    (tmp_path / "notebooks").mkdir()

    def ejecutar(notebook, ruta, resultado):
        (resultado / ejecucion.IMAGENES).mkdir()
        (resultado / ejecucion.SALIDAS).write_text("[[]]")
        if edita_mientras_corre:
            (tmp_path / "notebooks/medido.csv").write_text("1.6")

    monkeypatch.setattr(ejecucion, "_ejecutar", ejecutar)
    notebook = new_notebook(cells=[codigo(orden)])
    ejecucion.con_salidas(notebook, tmp_path / "notebooks/a.ipynb", tmp_path / "imagenes")
    assert not cache.CARPETA.exists()

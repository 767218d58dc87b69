"""El botón de subida, en Chromium: lo que se ve, y lo que queda en el disco."""

import pytest
from playwright.sync_api import expect

from tests.plataformas.conftest import KERNEL, esperar_al_kernel, ordenar

TABLA = b"h (cm);t (ms)\n40;288\n85;414\n130;517\n175;596\n200;640"
OTRA = TABLA + b"\n20;203"


@pytest.fixture
def salida(pagina, ejecutar_celdas, tmp_path):
    ejecutar_celdas(f"subida = ff.subir_datos({str(tmp_path)!r})\nsubida")
    salida = pagina.locator(".jp-Cell-outputArea").nth(1)
    expect(salida).to_contain_text("Si al elegir un archivo", timeout=90_000)
    return salida


def subir(pagina, nombre, contenido):
    with pagina.expect_file_chooser() as dialogo:
        pagina.locator(".widget-upload").click()
    assert ".csv" in dialogo.value.element.get_attribute("accept")
    dialogo.value.set_files({"name": nombre, "mimeType": "text/csv", "buffer": contenido})


def test_subir_recargar_subir_otro_y_ejecutar_todo(pagina, salida, tmp_path):
    subir(pagina, "año.csv", TABLA)
    expect(salida).to_contain_text("Mediciones leídas: 5")

    ordenar(pagina, "docmanager:save")
    pagina.reload()
    esperar_al_kernel(pagina)
    expect(salida).to_contain_text("Mediciones leídas: 5")
    expect(salida.locator("img")).to_be_visible()

    subir(pagina, "año.csv", OTRA)
    expect(salida).to_contain_text("Mediciones leídas: 6")
    expect(salida).not_to_contain_text("Mediciones leídas: 5")
    expect(salida.locator("img")).to_have_count(1)

    pagina.evaluate(f"{KERNEL}.restart()")
    esperar_al_kernel(pagina)
    ordenar(pagina, "notebook:run-all-cells")
    expect(salida).to_contain_text("Último archivo subido", timeout=90_000)
    expect(salida).to_contain_text("Mediciones leídas: 6")
    expect(salida.locator("img")).to_be_visible()

    guardados = {ruta.name: ruta.read_bytes() for ruta in tmp_path.iterdir()}
    assert guardados == {"subida_1_año.csv": TABLA, "subida_2_año.csv": OTRA}


def test_un_video_borra_lo_anterior_y_el_boton_sigue_sirviendo(pagina, salida):
    subir(pagina, "<b>$x$.csv", b"<i>uno,$a$ y $b$\n1,2")
    expect(salida).to_contain_text("<i>uno | $a$ y $b$")  # Lo que trae un archivo es solo texto.
    expect(salida).to_contain_text("Archivo: <b>$x$.csv")
    expect(salida.locator("pre b, pre i, mjx-container")).to_have_count(0)

    subir(pagina, "caida.mp4", bytes(12_000_000))
    expect(salida).to_contain_text("Pesa 12.0 MB")
    expect(salida).not_to_contain_text("uno")

    subir(pagina, "despues.csv", TABLA)
    expect(salida.locator("img")).to_have_count(1)
    expect(salida).to_contain_text("despues.csv")

import html
from datetime import UTC, datetime
from pathlib import Path

import pytest

import freefall_lib as ff

TABLA = b"h,t\n0.5,0.33\n1,0.45\n1.5,0.54\n2,0.65"
SIN_NOMBRES = b"<i>x,y\n1,0.45"  # Se rechaza enseguida, sin calcular ningún informe.


@pytest.fixture(autouse=True)
def en_una_carpeta_vacia(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def subir(subida, nombre, contenido):
    """Lo que envía el navegador, con ipywidgets 7 o con 8."""
    selector = subida.boton.selector
    ficha = {"name": nombre, "type": "", "size": len(contenido)}
    if selector.has_trait("metadata"):
        selector.set_state({"metadata": [ficha], "data": [memoryview(contenido)], "_counter": 1})
    else:
        selector.value = [ficha | {"content": contenido, "last_modified": datetime.now(UTC)}]


def a_la_vista(subida):
    return " ".join(html.unescape(subida.pantalla.value).split())


def test_una_tabla_deja_sus_datos_y_su_informe_tambien_en_el_boton_siguiente():
    subida = ff.subir_datos()
    assert subida.datos is None and not Path("subidas").exists()
    subir(subida, "a.csv", TABLA)
    for boton in subida, ff.subir_datos():
        assert boton.datos.tiempos.tolist() == [0.33, 0.45, 0.54, 0.65]
        for parte in "subidas/subida_1_a.csv", "Mediciones leídas: 4", "g = ", "<img":
            assert parte in a_la_vista(boton)
    assert ff.subir_datos("otra").datos is None


def test_un_rechazo_no_deja_datos_viejos_y_su_consejo_sirve():
    subida = ff.subir_datos()
    subir(subida, "a.csv", TABLA)
    subir(subida, "b.csv", SIN_NOMBRES)
    assert subida.datos is None and "<img" not in subida.pantalla.value
    assert "nombre | <i>x | y" in a_la_vista(subida) and "<i>" not in subida.pantalla.value
    assert "ff.leer_datos(subida, ...)" in a_la_vista(subida)
    for boton in subida, ff.subir_datos():
        assert ff.leer_datos(boton, columna_altura=1, columna_tiempo=2).tiempos.tolist() == [0.45]


def test_cada_archivo_se_guarda_aparte_y_vuelve_el_ultimo():
    contenidos = [SIN_NOMBRES + b"1" * n for n in range(11)]
    for contenido in contenidos:
        subir(ff.subir_datos(), "a.csv", contenido)
    assert sorted(ruta.read_bytes() for ruta in Path("subidas").iterdir()) == contenidos
    assert ff.subir_datos().read() == contenidos[-1]


@pytest.mark.parametrize("nombre", ["../a.csv", "C:\\datos\\año 2: <b>?.csv", "ñ" * 300])
def test_cualquier_nombre_queda_dentro_de_la_carpeta(nombre):
    subir(ff.subir_datos(), nombre, SIN_NOMBRES)
    (copia,) = (ruta for ruta in Path().rglob("*") if ruta.is_file())
    assert copia.parent == Path("subidas") and copia.read_bytes() == SIN_NOMBRES


def test_si_no_puede_guardar_lo_dice_y_sigue():
    Path("subidas").write_bytes(b"un archivo ajeno")
    subida = ff.subir_datos()
    subir(subida, "a.csv", SIN_NOMBRES)
    assert "No se pudo guardar" in a_la_vista(subida) and subida.read() == SIN_NOMBRES
    assert Path("subidas").read_bytes() == b"un archivo ajeno"


@pytest.mark.parametrize("peso, dice", [(12_000_000, "Pesa 12.0 MB"), (500, "Leyendo")])
def test_al_elegir_otro_archivo_se_borra_lo_anterior_aunque_no_llegue(peso, dice):
    subida = ff.subir_datos()
    subir(subida, "a.csv", SIN_NOMBRES)
    subida.boton.elegido = [{"name": "otro", "size": peso}]
    assert dice in a_la_vista(subida) and "a.csv" not in a_la_vista(subida)
    with pytest.raises(ValueError, match="Todavía no"):
        ff.leer_datos(subida)

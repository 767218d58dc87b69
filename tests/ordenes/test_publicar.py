"""Las órdenes de curso.py."""

import csv
import json
import subprocess
import sys

import pytest

import curso
import freefall_lib as ff
from scripts.datos import repartir
from scripts.notebooks import NOTEBOOKS, RAIZ, cambiar_fuente, escribir, fuente, leer, tiene


def ordenar(*argumentos, en=RAIZ):
    orden = [sys.executable, "-X", "utf8", en / "curso.py", *argumentos]
    return subprocess.run(orden, cwd=en, capture_output=True, encoding="utf-8")


def textos(carpeta):
    return [
        r.read_text("utf-8")
        for r in [carpeta / "README.md", *sorted(carpeta.glob("notebooks/*.ipynb"))]
    ]


def test_instala_una_vez_y_se_recupera_de_una_interrupcion(copia, monkeypatch):
    python, ordenes, fallas = copia / ".venv/python", [], [KeyboardInterrupt()]

    def llamar(orden, **_):
        ordenes.append(orden[2:4])
        python.parent.mkdir(exist_ok=True)
        python.touch()
        if orden[2] == "pip" and fallas:
            raise fallas.pop()
        return 0

    for nombre, valor in {"RAIZ": copia, "ENTORNO": python.parent, "PYTHON": python}.items():
        monkeypatch.setattr(curso, nombre, valor)
    monkeypatch.setattr(subprocess, "call", llamar)
    with pytest.raises(KeyboardInterrupt):
        curso.preparar()
    curso.preparar()
    curso.preparar()
    assert [orden[0] for orden in ordenes] == ["venv", "pip"] * 2
    assert "--clear" not in ordenes[0] and "--clear" in ordenes[2]
    (copia / "requirements.txt").write_text("otra cosa")
    curso.preparar()
    assert len(ordenes) == 6 and "--clear" not in ordenes[4]


def test_una_orden_desconocida_muestra_la_ayuda():
    salida = ordenar("prubas")
    assert salida.returncode == 1 and "python curso.py pruebas" in salida.stderr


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
        assert ".ipynb)" not in json.dumps(celdas)
    assert celdas[1]["metadata"]["cellView"] == "form"
    codigo = (
        fuente(celdas[1])
        + "\nimport freefall_lib as ff; print(ff.__file__, len(ff.datos_de_fotopuertas()))"
    )
    salida = subprocess.check_output([sys.executable, "-I", "-c", codigo], cwd=tmp_path, text=True)
    assert str(RAIZ / "freefall_lib") not in salida and salida.split()[-1] == "119"


def test_exportar_no_pisa_una_copia_editada_ni_los_originales(copia):
    assert [ordenar("colab", "clase", en=copia).returncode for _ in range(2)] == [0, 0]
    ruta = copia / "clase" / NOTEBOOKS[2].name
    notebook = leer(ruta)
    cambiar_fuente(notebook["cells"][0], "Mis apuntes")
    escribir(ruta, notebook)
    for carpeta in "clase", "notebooks":
        assert "cambios propios" in ordenar("colab", carpeta, en=copia).stderr
    assert leer(ruta) == notebook and textos(copia) == textos(RAIZ)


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


@pytest.mark.filterwarnings("ignore::freefall_lib.Aviso")
def test_cada_estudiante_recibe_datos_que_dan_su_clave(tmp_path):
    repartir(tmp_path, 5)
    _, *filas = csv.reader((tmp_path / "clave.csv").read_text("utf-8-sig").splitlines())
    assert len({tuple(fila[1:]) for fila in filas}) == len(list(tmp_path.glob("entregar/*"))) == 5
    for archivo, g, media, desvio, *_ in filas:
        modelo = ff.caida_libre(
            ff.leer_datos(tmp_path / "entregar" / archivo), g=(5, 15), sigma_t=0.02
        )
        assert ff.posterior_en_grilla(modelo).resumen("g").media == pytest.approx(
            float(media), abs=1e-3
        )
        assert abs(float(g) - float(media)) < 6 * float(desvio)
    with pytest.raises(SystemExit, match="otra carpeta"):
        repartir(tmp_path, 5)

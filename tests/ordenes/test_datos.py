"""python curso.py datos: los archivos, y las claves contra lo que entregaría un estudiante."""

import re
from pathlib import Path

import numpy as np
import pytest
import torch

import freefall_lib as ff
from scripts.datos import ALTURAS, CLAVES, repartir, resolver, simular
from scripts.notebooks import NOTEBOOKS, fuente, leer, tiene
from scripts.recorrido import como_en_la_notebook, evaluar


def numeros(linea):
    return np.array(linea.split(",")[1:], dtype=float)


def aprueba(entregados, correctos, ejercicio):
    tolerancias = numeros(CLAVES[f"clave.{ejercicio}.csv"][1])
    return (abs(np.array(entregados) - correctos) <= tolerancias).all()


def entregar(ejercicio, archivo, espacio):
    """La línea que imprime la notebook, con ese archivo y con sus propias soluciones."""
    celdas, espacio = leer(NOTEBOOKS[int(ejercicio[0]) - 1])["cells"], dict(espacio)
    datos, ultima = [fuente(c) for c in celdas if tiene(c, "respuesta") and "archivo" in fuente(c)]
    soluciones = re.findall(r"(?s)```python\n(.*?)```", "".join(map(fuente, celdas)))
    previas = [s for s in soluciones if re.match(r"def mi_(log_verosimilitud|grilla)", s)]
    datos = datos.replace('archivo = ""', f"archivo = {archivo!r}")
    with como_en_la_notebook() as impreso:
        for codigo in *previas, datos, soluciones[-1], ultima:
            evaluar(codigo, espacio)
    return impreso.getvalue().splitlines()[-1]


@pytest.mark.parametrize("ejercicio", ["2.6", "5.6"])
def test_la_notebook_imprime_la_linea_de_la_clave(ejercicio, ejecutada, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(1)
    archivos = simular(1, torch.Generator().manual_seed(1))
    # Es todo lo que la solución de 5.6 usa de su notebook, que tarda en ejecutarse.
    de_la_5 = {"ff": ff, "torch": torch, "promedio": lambda tiempos: tiempos.mean(dim=-1)}
    espacio = ejecutada("02") if ejercicio == "2.6" else de_la_5
    correcta = archivos[f"clave.{ejercicio}.csv"][-1]
    nombre = correcta.split(",")[0]
    Path(nombre).write_text("\n".join(archivos[f"entregar/{nombre}"]), "utf-8-sig")
    linea = entregar(ejercicio, nombre, espacio)
    assert linea.startswith(f"{nombre},")
    assert aprueba(numeros(linea), numeros(correcta), ejercicio)


def minimos_cuadrados(alturas, tiempos):
    x = np.sqrt(2 * alturas)
    pendiente = x @ tiempos / (x @ x)
    g, desvio = pendiente**-2, 2 * 0.02 / np.sqrt(x @ x) / pendiente**3
    return [g, desvio, g - 1.645 * desvio, g + 1.645 * desvio]


def test_no_aprueban_minimos_cuadrados_ni_repetir_la_grilla():
    archivos = simular(30, torch.Generator().manual_seed(2))
    for en_grilla, muestreando in zip(archivos["clave.2.6.csv"][2:], archivos["clave.5.6.csv"][2:]):
        filas = archivos[f"entregar/{en_grilla.split(',')[0]}"][4:]
        h, t = np.loadtxt(filas, delimiter=",").T
        receta = minimos_cuadrados(h, t) + minimos_cuadrados(h[:1], t[:1])
        assert receta[:2] == pytest.approx(numeros(en_grilla)[:2], abs=0.02)
        assert not aprueba(receta, numeros(en_grilla), "2.6")
        assert not aprueba(receta[:2] * 2, numeros(muestreando), "5.6")


def test_el_prior_del_retardo_tambien_cuenta():
    """Con un retardo junto al borde de su prior, contra la grilla de dos incógnitas."""
    tiempos = ff.tiempo_de_caida(ALTURAS, 9.0) + 0.08
    modelo = ff.caida_libre(
        ff.Experimento(ALTURAS, tiempos), g=(5, 15), sigma_t=0.02, t0=(-0.1, 0.1)
    )
    with como_en_la_notebook():
        exacta = ff.posterior_en_grilla(modelo).resumen("g")
    assert resolver(tiempos)[1][:2] == pytest.approx([exacta.media, exacta.desvio], abs=0.003)


def test_cada_estudiante_recibe_datos_que_dan_su_clave(tmp_path):
    repartir(tmp_path, 3)
    _, *filas = (tmp_path / "clave.csv").read_text("utf-8-sig").splitlines()
    assert len({tuple(numeros(f)) for f in filas}) == len(list(tmp_path.glob("entregar/*"))) == 3
    for fila in filas:
        archivo, (g, *resumen) = tmp_path / "entregar" / fila.split(",")[0], numeros(fila)
        aclaraciones = archivo.read_text("utf-8").split("altura")[0]
        assert "uniforme entre 5 y 15" in aclaraciones and "σₜ = 0.02 s" in aclaraciones
        with como_en_la_notebook():
            modelo = ff.caida_libre(ff.leer_datos(archivo), g=(5, 15), sigma_t=0.02)
            r = ff.posterior_en_grilla(modelo).resumen("g")
        assert resumen == pytest.approx([r.media, r.desvio, *r.intervalo], abs=0.002)
        assert abs(g - r.media) < 6 * r.desvio


@pytest.mark.parametrize("nombre", ["entregar", "reparto.xlsx", *CLAVES])
def test_no_toca_una_carpeta_en_uso(nombre, tmp_path):
    (tmp_path / nombre).write_text("de antes", "utf-8")
    with pytest.raises(SystemExit, match="ya está en uso"):
        repartir(tmp_path, 1)
    assert [ruta.read_text("utf-8") for ruta in tmp_path.iterdir()] == ["de antes"]


@pytest.mark.parametrize("ruta", ["archivo", "archivo/comision", "x" * 300], ids=lambda r: r[:16])
def test_una_carpeta_imposible_se_explica(ruta, tmp_path):
    (tmp_path / "archivo").touch()
    with pytest.raises(SystemExit, match="No se pudo crear la carpeta"):
        repartir(tmp_path / ruta, 1)

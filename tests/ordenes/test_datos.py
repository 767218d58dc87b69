"""python curso.py datos"""

import csv

import pytest

import freefall_lib as ff
from scripts.datos import repartir


@pytest.mark.filterwarnings("ignore::freefall_lib.Aviso")
def test_cada_estudiante_recibe_datos_que_dan_su_clave(tmp_path):
    repartir(tmp_path, 5)
    _, *filas = csv.reader((tmp_path / "clave.csv").read_text("utf-8-sig").splitlines())
    assert len({tuple(fila[1:]) for fila in filas}) == len(list(tmp_path.glob("entregar/*"))) == 5
    for archivo, g, media, desvio, *_ in filas:
        aclaraciones = (tmp_path / "entregar" / archivo).read_text("utf-8").split("altura")[0]
        assert "uniforme entre 5 y 15" in aclaraciones and "σₜ = 0.02 s" in aclaraciones
        modelo = ff.caida_libre(
            ff.leer_datos(tmp_path / "entregar" / archivo), g=(5, 15), sigma_t=0.02
        )
        assert ff.posterior_en_grilla(modelo).resumen("g").media == pytest.approx(
            float(media), abs=1e-3
        )
        assert abs(float(g) - float(media)) < 6 * float(desvio)
    with pytest.raises(SystemExit, match="otra carpeta"):
        repartir(tmp_path, 5)

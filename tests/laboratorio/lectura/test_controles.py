"""Los veredictos «trayectoria» y «péndulo», sobre tablas simuladas cuya verdad se conoce."""

import os
from collections import Counter

import numpy as np
import pytest

import freefall_lib as ff

CASOS = int(os.environ.get("CASOS", 10))  # Con CASOS=100 se prueban más tablas.


def caidas(azar, alturas, ruido, paso, retardo=0.0, repeticiones=1, h0=0.0):
    h = np.repeat(np.round(alturas, 3), repeticiones)[:: azar.choice([1, -1])]
    t = np.sqrt(2 * (h + h0) / 9.8) - np.sqrt(2 * h0 / 9.8) + retardo
    t = np.abs(t + azar.normal(0, ruido, len(h)))
    return h, np.round(np.maximum(np.round(t / paso), 1) * paso, 5 if paso < 0.001 else 3)


def parejas(azar):
    return azar.choice([0.2, 0.33, 0.5, 1]) + azar.choice([0.02, 0.1, 0.25]) * np.arange(
        azar.integers(3, 13)
    )


def redondas(azar):
    return np.sort(azar.choice(np.arange(2, 26) / 10, azar.integers(3, 11), replace=False))


def medidas(azar):
    return np.sort(azar.uniform(0.2, 2.5, azar.integers(3, 13)))


def casi_parejas(azar):
    alturas = parejas(azar)
    return alturas + azar.normal(0, 0.004, len(alturas))


ALTURAS = [parejas, redondas, medidas, casi_parejas]
HONESTAS = {
    "fotopuertas": {"ruido": 0.0005, "paso": 1e-5, "h0": 0.006},
    "video a 240": {"ruido": 0.003, "paso": 1 / 240},
    "video a 30": {"ruido": 0.003, "paso": 1 / 30},
    "centésimas": {"ruido": 0.002, "paso": 0.01},
    "cronómetro": {"ruido": 0.06, "paso": 0.01, "retardo": 0.1},
    "repetidas": {"ruido": 0.004, "paso": 0.001, "repeticiones": 3},
    "regla rayada": {"ruido": 0.0001, "paso": 1e-5, "h0": 0.03},
}


def trayectoria(azar, sentido, cuadros_por_segundo):
    t = np.arange(azar.integers(5, max(7, 0.7 * cuadros_por_segundo))) / cuadros_por_segundo
    y = 4.9 * (t + azar.choice([0, azar.uniform(0, 0.15)])) ** 2 + azar.normal(0, 0.002, len(t))
    origen = azar.choice([0, -y[0] * sentido, azar.uniform(0, 2), y.max() + azar.uniform(0, 30)])
    filas = np.arange(azar.integers(2), len(t))  # Con su primera fila, o sin ella.
    if len(filas) > 10:
        filas = np.delete(filas, azar.integers(len(filas)))  # Un cuadro salteado.
    t = np.round(t + azar.choice([0, azar.uniform(0, 5)]), azar.choice([3, 4]))
    return np.round(origen + sentido * y, 3)[filas], t[filas]


SENAS = {"trayectoria": "una sola trayectoria", "péndulo": "como con un péndulo"}


def veredicto(h, t, nombre="altura"):
    filas = "\n".join(f"{a:.3f},{b:.5f}" for a, b in zip(h, t))
    try:
        ff.leer_datos(f"{nombre} (m),tiempo (s)\n{filas}")
    except ValueError as error:
        return next((v for v in SENAS if SENAS[v] in str(error)), "otro rechazo")
    return "caídas"


def contar(capsys, nombre, veredictos):
    cuenta = Counter(veredictos)
    capsys.readouterr()
    if "CASOS" in os.environ:
        with capsys.disabled():
            print(nombre, dict(cuenta))
    return cuenta


@pytest.mark.parametrize("montaje", HONESTAS)
def test_unas_caidas_casi_nunca_se_toman_por_otra_cosa(montaje, capsys):
    azar = np.random.default_rng(0)
    tablas = [caidas(azar, f(azar), **HONESTAS[montaje]) for f in ALTURAS for _ in range(CASOS)]
    cuenta = contar(capsys, montaje, (veredicto(*tabla) for tabla in tablas))
    assert cuenta["caídas"] >= 0.97 * len(tablas)


@pytest.mark.parametrize("sentido", [1, -1])
@pytest.mark.parametrize("cuadros_por_segundo", [10, 30, 60, 240])
def test_una_trayectoria_no_pasa_por_caidas(sentido, cuadros_por_segundo, capsys):
    azar = np.random.default_rng(0)
    tablas = [trayectoria(azar, sentido, cuadros_por_segundo) for _ in range(CASOS)]
    veredictos = (veredicto(*tabla, azar.choice(["altura", "distancia"])) for tabla in tablas)
    cuenta = contar(capsys, f"{sentido} {cuadros_por_segundo}", veredictos)
    assert cuenta["trayectoria"] >= 0.9 * CASOS


def con_nota(capsys, h, t):
    return veredicto(h, t) != "caídas" or "hace falta h0" in capsys.readouterr().out


def test_una_trayectoria_irregular_no_da_una_g_falsa_en_silencio(capsys):
    azar, errores = np.random.default_rng(0), []
    for _ in range(4 * CASOS):
        t = np.cumsum(azar.uniform(0.02, 0.07, azar.integers(6, 15)))
        tarde, origen = azar.uniform(0, [0.08, 0.3]) * azar.integers(2, size=2)
        h = np.abs(origen + 4.9 * (t + tarde) ** 2 + azar.normal(0, 0.002, len(t))) + 0.001
        g = (np.sum(2 * h) / np.sum(np.sqrt(2 * h) * t)) ** 2  # Por cuadrados mínimos.
        errores.append(not con_nota(capsys, h, t) and abs(g - 9.8) > 0.5)
    assert contar(capsys, "g falsa en silencio", errores)[True] <= 0.02 * len(errores)


def test_un_pendulo_no_pasa_por_caidas_y_la_camara_lenta_no_pasa_por_pendulo(capsys):
    azar = np.random.default_rng(0)
    largos = [azar.choice(ALTURAS)(azar) for _ in range(CASOS)]
    pendulos = [(x, 2 * np.pi * np.sqrt(x / 9.8) + azar.normal(0, 0.02, len(x))) for x in largos]
    veredictos = (veredicto(*tabla) for tabla in pendulos)
    assert contar(capsys, "péndulos", veredictos)["péndulo"] >= 0.95 * CASOS
    tablas = [caidas(azar, alturas, 0.003, 1 / 240) for alturas in largos]
    veredictos = (veredicto(h, t * azar.choice([2, 4, 8])) for h, t in tablas)
    assert contar(capsys, "cámara lenta", veredictos)["péndulo"] == 0


@pytest.mark.parametrize("desde", [0, 1])
@pytest.mark.parametrize("opciones", [{}, {"altura": 1.5}, {"columna_altura": "y"}])
def test_una_exportacion_de_tracker_se_lee_con_leer_tabla(desde, opciones):
    filas = [f"{n / 30:.3f}\t1.0E-03\t{-4.9 * (n / 30) ** 2:.3E}" for n in range(desde, 15)]
    texto = "\n".join(["masa A", "t\tx\ty", *filas])
    with pytest.raises(
        ValueError, match=r"(?s)t +\| x +\| y.*una sola trayectoria.*leer_tabla"
    ) as error:
        ff.leer_datos(texto, **opciones)
    assert "altura=" not in str(error.value)
    tabla = ff.leer_tabla(texto)
    assert -2 * np.polyfit(tabla["t"], tabla["y"], 2)[0] == pytest.approx(9.8, abs=0.05)


def test_un_pendulo_se_remite_a_leer_tabla_y_se_lee_con_leer_tabla():
    texto = "L (m);10 oscilaciones (s)\n0,4;12,69\n1;20,07"
    with pytest.raises(ValueError, match="péndulo.*leer_tabla"):
        ff.leer_datos(texto)
    assert ff.leer_tabla(texto).to_numpy().tolist() == [[0.4, 12.69], [1, 20.07]]


def test_unos_tiempos_que_solo_crecen_no_son_de_una_misma_altura():
    with pytest.raises(ValueError, match="leer_tabla"):
        ff.leer_datos("L (m),T (s)\n0.4,1.269\n0.6,1.561\n1,2.008\n1.4,2.376", altura=1.5)


def test_con_repeticiones_no_se_habla_de_una_sola_caida(capsys):
    filas = [f"{h},{t},{t}" for h, t in [(0.2, 43), (0.5, 72), (1, 102), (1.5, 127), (2, 149)]]
    ff.leer_datos("\n".join(["h (m),t1,t2", *filas]), cuadros_por_segundo=240)
    assert "h0" not in capsys.readouterr().out

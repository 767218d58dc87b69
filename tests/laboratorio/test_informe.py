"""El informe, con laboratorios simulados. La versión larga es scripts/rendimiento/informe.py."""

import re
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import freefall_lib as ff
from freefall_lib.laboratorio import erratas
from freefall_lib.laboratorio.alturas import PorAltura, paso_del_reloj
from freefall_lib.laboratorio.errores_comunes import modelo_del_laboratorio
from freefall_lib.laboratorio.informe import Informe
from scripts.rendimiento.laboratorios import CAUSAS, LABORATORIOS, G, Laboratorio

TABLA = """altura (m);t1 (s);t2 (s);t3 (s)
0,25;0,227;0,223;0,229
0,6;0,351;0,347;0,352
1,1;0,472;0,477;0,471
1,6;0,573;0,569;0,568
2;0,637;0,641;0,640"""
A_PRIORI = {"g": G, "t0": 0, "dh": 0, "h0": 0, "k": 0}, {"g": 7, "t0": 0.2, "dh": 0.015}
SIN_REPETIR = LABORATORIOS["Doce alturas sin repetir"]


def test_la_verosimilitud_es_la_de_una_normal_con_bloques_por_altura():
    datos = Laboratorio(paso=1e-5)(0).solo(np.arange(1, 14))
    h, modelo = datos.alturas.numpy(), modelo_del_laboratorio(datos)
    covarianza = 0.004**2 * np.eye(13) + 0.003**2 * (h == h[:, None])
    normal = stats.multivariate_normal(0.01 + np.sqrt(2 * (h - 0.02) / 9.5), covarianza)
    punto = torch.tensor([[9.5, 0.01, -0.02, 0.004, 0.003]], dtype=torch.float64)
    assert list(modelo.priors) == ["g", "t0", "dh", "sigma_t", "sigma_u"]
    assert float(modelo.evaluar_en(punto)) == pytest.approx(normal.logpdf(datos.tiempos))
    torch.manual_seed(0)
    simulados = modelo.simular_en(punto.repeat(40_000, 1))
    assert simulados.mean(0).numpy() == pytest.approx(normal.mean, abs=1e-4)
    assert simulados.T.cov().numpy() == pytest.approx(covarianza, abs=1e-6)


def test_el_intervalo_es_el_de_una_cuadratura(capsys):
    """Sin repeticiones, t0 se marginaliza a mano y quedan g, dh y sigma_t en una grilla."""
    datos = SIN_REPETIR(0)
    g, dh, sigma = np.meshgrid(
        np.linspace(8, 12, 200), np.linspace(-0.07, 0.07, 41), np.geomspace(1e-3, 0.03, 40),
        indexing="ij", sparse=True,
    )  # fmt: skip
    r = datos.tiempos.numpy() - np.sqrt(2 * (datos.alturas.numpy() + dh[..., None]) / g[..., None])
    varianza = sigma**2 + 0.001**2 / 12
    densidad = np.exp(-6 * r.var(-1) / varianza) * varianza**-5.5 / g
    densidad *= stats.norm.pdf(r.mean(-1), 0, 0.2) * stats.norm.pdf(dh, 0, 0.015)
    masas = densidad.sum(axis=(1, 2)) / densidad.sum()
    informe = ff.informe(datos)
    debajo = np.interp(informe.g.intervalo, g.ravel(), masas.cumsum() - masas / 2)
    assert debajo == pytest.approx([0.05, 0.95], abs=5 * (0.05 * 0.95 / 10_000) ** 0.5)
    assert capsys.readouterr().out.startswith(f"{informe.g}, con 12 caídas.\n")
    assert informe.ajuste.modelo is informe.modelo and informe.apartados == []


@given(st.floats(12, 65), st.integers(0, 1000))
def test_el_paso_sale_de_las_lecturas_con_cualquier_frecuencia(frecuencia, semilla):
    cuadros = np.random.default_rng(semilla).choice(np.arange(5, 45), 8, replace=False)
    cuadros[1] = cuadros[0] + 1
    datos = ff.Experimento(1, (cuadros / frecuencia).round(3))
    assert paso_del_reloj(datos) == pytest.approx(1 / frecuencia, rel=0.002)


@pytest.mark.parametrize("lab", [Laboratorio(), Laboratorio(ruido=2e-4), SIN_REPETIR])
def test_casi_nunca_encuentra_un_paso_que_no_hay(lab):
    assert np.mean([paso_del_reloj(lab(s)) > 0.0011 for s in range(100)]) <= 0.05


@pytest.mark.parametrize(
    "nombre",
    [
        "Video",
        "De 0.2 a 1 m, con 2 cm de más",
        "Una altura, retardo de 60 ms",
        "29.97 cuadros por segundo",
        "59.94 cuadros por segundo",
        "Doce alturas sin repetir",
    ],
)
def test_un_laboratorio_sano_casi_nunca_da_una_alarma(nombre):
    def alarma(datos):
        discrepan = erratas.desacuerdo(PorAltura(datos), *A_PRIORI)[1] < erratas.FALSAS_ALARMAS
        return discrepan or bool(erratas.tiempos_sospechosos(datos, *A_PRIORI))

    assert np.mean([alarma(LABORATORIOS[nombre](s)) for s in range(60)]) <= 0.05


@pytest.mark.parametrize(
    "lab", [Laboratorio(erratas=2), Laboratorio(ruido=0.002, paso=1 / 119.88, erratas=1)]
)
def test_las_erratas_casi_siempre_se_ven(lab):
    casos = map(lab.medir, range(60))
    assert np.mean([set(erratas.tiempos_sospechosos(d, *A_PRIORI)) == m for d, m in casos]) >= 0.85


@pytest.mark.parametrize(
    "bien, mal, frases",
    [
        ("0,472", "472", ["14 de las 15", "línea 4 (1.1 m, 472 s): la curva da 0.47"]),
        (
            ";0,347;0,352\n1,1;0,472",
            ";0,437;0,352\n1,1;0,742",
            ["13 de las 15", "línea 3 (0.6 m, 0.437 s)", "línea 4 (1.1 m, 0.742 s)"],
        ),
        ("\n2;", "\n2,5;", ["12 de las 15", "Alturas: discrepan", "línea 6 (2.5 m"]),
    ],
)
def test_nombra_lo_mal_anotado_con_su_linea(bien, mal, frases):
    texto = Informe(ff.leer_datos(TABLA.replace(bien, mal))).texto
    assert all(frase in texto for frase in frases) and "Atención" not in texto, texto


def test_lecturas_identicas_son_un_reloj_grueso():
    cuadros = np.repeat([14, 17, 19], 5)
    informe = Informe(ff.Experimento(np.repeat([1, 1.5, 2], 5), (cuadros / 29.97).round(3)))
    assert informe.g.intervalo[0] < G and "pasos de 33.4 ms" in informe.texto


@pytest.mark.parametrize(
    "causa, lado, declarados",
    [
        ("el aire", "baja", {}),
        ("ya baja", "alta", {}),
        ("plano inclinado", "baja", {}),
        ("de más en todas", "baja", {}),
    ],
)
def test_dice_hacia_donde_falla_g_y_la_causa_esta_en_la_lista(causa, lado, declarados):
    texto = Informe(replace(SIN_REPETIR, **CAUSAS[causa])(0), **declarados).texto
    assert f"g da más {lado}" in texto and causa in texto.partition("Supuestos")[0]


def test_con_una_sola_altura_anotarla_de_mas_sube_g():
    texto = Informe(Laboratorio([1.0], 10, dh=-0.08)(0), t0=0).texto
    assert "g da más alta" in texto and "de más en todas" in texto


def test_unas_alturas_corridas_no_pasan_por_un_retardo_y_declararlas_las_corrige():
    lab = replace(SIN_REPETIR, ruido=0.001, dh=-0.02)
    libre, declarado = Informe(lab(0)), Informe(lab(0), dh=-0.02)
    assert abs(libre.g.media - G) < 3 * libre.g.desvio and "Corrimiento" not in libre.texto
    assert abs(declarado.g.media - G) < 3 * declarado.g.desvio < 1.5 * libre.g.desvio
    promesa = re.search(r"±([\d.]+) al medir dh", libre.texto)
    assert declarado.g.desvio == pytest.approx(float(promesa[1]), rel=0.4)
    assert "medir dh" not in declarado.texto


@pytest.mark.parametrize(
    "lab", [LABORATORIOS["Fotopuertas, h0 sin declarar"], replace(SIN_REPETIR, t0=0.15)]
)
def test_de_un_corrimiento_no_elige_la_causa_ni_aconseja_fijar_el_retardo(lab):
    texto = Informe(lab(2)).texto
    assert all(causa in texto for causa in ["Corrimiento:", "(t0)", "(h0)", "(k)", "(dh)"])
    assert "Retardo:" not in texto and "al medir" not in texto


@pytest.mark.parametrize("alturas, dh", [([1.5], 0), ([1.5, 1.52], -0.1)])
def test_si_no_separa_g_del_retardo_empieza_por_decirlo(alturas, dh):
    h = np.resize(alturas, 10)
    t = np.array([0.61, 0.55, 0.66, 0.58, 0.63, 0.69, 0.57, 0.60, 0.64, 0.59])
    texto = Informe(ff.Experimento(h, t), dh=dh).texto
    assert texto.startswith("Estos datos no separan g del retardo") and "90 %" not in texto

    g, desvio = map(float, re.search(r"g sería ([\d.]+) ± ([\d.]+)", texto).groups())
    cambio = float(re.search(r"sumarle unos ([\d.]+)", texto)[1])
    sin_retardo, con_10_ms = (2 * (h.mean() + dh) / (t.mean() - t0) ** 2 for t0 in (0, 0.01))
    assert g == pytest.approx(sin_retardo, abs=0.06)
    assert desvio == pytest.approx(2 * g * stats.sem(t) / t.mean(), rel=0.3)
    assert cambio == pytest.approx(con_10_ms - sin_retardo, rel=0.06)


def test_una_sola_altura_da_un_resultado_si_se_declara_el_retardo():
    datos = LABORATORIOS["Una altura, retardo de 60 ms"](0)
    informe = Informe(datos, t0=torch.distributions.Normal(0.06, 0.01))
    bajo, alto = informe.ajuste.resumen("g", nivel=0.99).intervalo
    assert informe.texto.startswith("g = ") and bajo < G < alto


def test_unas_alturas_tan_bajas_que_dh_puede_anularlas():
    informe = Informe(Laboratorio(np.linspace(0.02, 0.5, 8), 1, 0.001)(0))
    assert abs(informe.g.media - G) < 3 * informe.g.desvio < 1.5


def test_mil_alturas_convergen():
    informe = Informe(Laboratorio(np.linspace(0.2, 2, 1000), 1)(0))
    assert "Aviso" not in informe.texto and abs(informe.g.media - G) < 3 * informe.g.desvio < 0.3


def test_un_rango_declarado_se_objeta_si_los_datos_lo_contradicen():
    ping_pong = Laboratorio(np.linspace(0.2, 2, 40), 1, 0.001, k=0.4)(0)
    assert "borde del prior (0.1)" in Informe(ping_pong, k=(0, 0.1), t0=0, dh=0).texto


@pytest.mark.parametrize(
    "lab, declarados, causa",
    [
        (Laboratorio(marcha=8), {}, "cámara lenta"),
        (Laboratorio(marcha=240), {}, "cuadros"),
        (Laboratorio(), {"t0": 40}, "va en segundos"),
        (Laboratorio(), {"dh": -2}, "va en metros"),
        (Laboratorio(), {"dh": (2, 3)}, "va en metros"),
        (Laboratorio([1, 2], 1), {}, "al menos 3"),
        (Laboratorio(np.linspace(1, 50, 3000), 1), {}, "2000 alturas distintas"),
    ],
)
def test_rechaza_lo_que_no_puede_ser(lab, declarados, causa):
    with pytest.raises(ValueError, match=causa):
        ff.informe(lab(0), **declarados)

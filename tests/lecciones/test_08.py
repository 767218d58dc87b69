"""Lo que afirma la notebook 8, contra cuentas hechas con NumPy y SciPy."""

import doctest
import functools
import os
import re
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, linalg, optimize, special, stats
from torch import distributions as d

import freefall_lib as ff
from scripts.notebooks import NOTEBOOKS, RAIZ, fuente, leer
from scripts.recorrido import como_en_la_notebook, evaluar

(RUTA,) = [ruta for ruta in NOTEBOOKS if ruta.name.startswith("08")]


@pytest.fixture
def nb(ejecutada):
    espacio = ejecutada("08")
    with mock.patch.dict(espacio), como_en_la_notebook():
        torch.manual_seed(0)
        yield espacio


def celda_con(texto):
    (celda,) = [fuente(c) for c in leer(RUTA)["cells"] if texto in fuente(c)]
    return celda


def resolver(texto, nb):
    evaluar(re.search(r"```python\n(.*?)```", celda_con(texto), re.DOTALL)[1], nb)


def base(t):
    return np.stack([t**0, t, -(t**2) / 2], axis=-1)


def posterior_de_g(t, y, nu):
    """Media y desvío de g por muestreo de importancia, alrededor del máximo de la posterior."""

    def log_p(x):  # Las columnas son y0, v0, g y ln σ.
        ruido = stats.t(nu, x[..., :3] @ base(t).T, np.exp(x[..., 3:])).logpdf(y).sum(-1)
        priors = stats.norm.logpdf(x[..., 1], 0, 2) + stats.norm.logpdf(
            x[..., 3], np.log(0.05), 1.5
        )
        return ruido + priors

    pico = optimize.minimize(lambda x: -log_p(x), [49.4, 0.5, 9.7, -2])
    forma = linalg.block_diag(np.exp(2 * pico.x[3]) * np.linalg.inv(base(t).T @ base(t)), 0.02)
    propuesta = stats.multivariate_t(pico.x, 2 * forma, df=4, seed=0)
    x = propuesta.rvs(20_000)
    pesos = np.exp(log_p(x) - propuesta.logpdf(x) + pico.fun)
    media = np.average(x[:, 2], weights=pesos)
    return media, np.sqrt(np.average((x[:, 2] - media) ** 2, weights=pesos))


def test_el_ajuste_es_el_de_minimos_cuadrados_y_sube_una_pelota_que_baja(nb):
    t, y = nb["t"].numpy(), nb["y"].numpy()
    parabola, covarianza = np.polyfit(t, y, 2, cov=True)
    g = nb["ajuste"].resumen("g")
    assert g.media == pytest.approx(-2 * parabola[0], abs=0.003)
    assert g.desvio == pytest.approx(2 * covarianza[0, 0] ** 0.5, rel=0.06)
    assert (round(g.media, 2), round(g.desvio, 2)) == (9.72, 0.04)
    assert nb["ajuste"].resumen("v0").intervalo[0] > 0 > np.diff(y).max()


def test_ningun_ajuste_trae_avisos_y_el_ensayo_recupera_la_verdad(nb):
    for nombre in "ensayo", "ajuste", "mio", "mi_rival":
        assert nb[nombre].duda() is None
    for nombre, verdadero in zip(nb["priors"], nb["verdaderos"][0]):
        resumen = nb["ensayo"].resumen(nombre)
        assert abs(resumen.media - verdadero) < 3 * resumen.desvio
    assert abs(nb["mio"].resumen("g").media - 9.81) < 2 * nb["mio"].resumen("g").desvio


@pytest.mark.parametrize("nu", [4, np.inf])
def test_armar_simula_y_evalua_el_mismo_ruido(nb, nu):
    ruido = torch.distributions.StudentT(nu) if nu == 4 else nb["NORMAL"]
    modelo = nb["armar"](nb["parabola"], nb["priors"], nb["t"], nb["y"], ruido)
    valores = {"y0": 49.0, "v0": 1.0, "g": 9.9, "sigma": 0.3}
    columnas = {nombre: torch.full((200, 1), valor) for nombre, valor in valores.items()}
    exacta = stats.t(nu, base(nb["t"].numpy()) @ [49, 1, 9.9], 0.3)
    assert modelo.log_verosimilitud(**columnas).numpy() == pytest.approx(
        exacta.logpdf(nb["y"]).sum()
    )
    assert stats.kstest(exacta.cdf(modelo.simular(**columnas)).ravel(), "uniform").pvalue > 0.001


def con_odeint(t, y0, v0, g, k):
    return integrate.odeint(lambda s, _: [s[1], -g - k * s[1] * abs(s[1])], [y0, v0], t)[:, 0]


@given(v0=st.floats(-5, 5), g=st.floats(5, 15), k=st.floats(0, 0.01))
def test_con_aire_resuelve_la_ecuacion_con_un_error_mucho_menor_que_el_ruido(ejecutada, v0, g, k):
    nb = ejecutada("08")
    with como_en_la_notebook():
        curva = nb["con_aire"](nb["t"], *torch.tensor([50, v0, g, k])[:, None, None])
    assert curva[0].numpy() == pytest.approx(con_odeint(nb["t"].numpy(), 50, v0, g, k), abs=0.015)


def test_la_verdad_sobre_el_puente(nb):
    t, y = nb["t"].numpy(), nb["y"].numpy()
    ks = [round(1.2 * c * 0.0014 / (2 * 0.046), 3) for c in (0.25, 0.47)]
    assert ks == [0.005, 0.009]
    assert round((y[-5] - y[-1]) / (t[-1] - t[-5])) == 26
    esperadas = [-2 * np.polyfit(t, con_odeint(t, 50, 0, 9.81, k), 2)[0] for k in ks]
    assert np.round(esperadas, 1).tolist() == [8.8, 8.2]
    libres = [
        optimize.curve_fit(con_odeint, c["tiempo (s)"], c["altura (m)"], [48, 1, 9.8, 0.001])[0][3]
        for _, c in ff.datos_del_puente().groupby(["pelota", "caída"])
    ]
    assert np.sign(libres).tolist().count(-1) == 5


def test_las_evidencias_del_puente(nb):
    """Con la curva linealizada, la integral sobre y0, v0 y g es la de una normal."""
    t, y, sigmas = nb["t"].numpy(), nb["y"].numpy(), np.linspace(0.04, 0.3, 200)

    def exacta(k):
        mejor, covarianza = optimize.curve_fit(
            lambda t, *p: con_odeint(t, *p, k), t, y, [49, 0.5, 9.7], absolute_sigma=True
        )
        residuos = (y - con_odeint(t, *mejor, k))[:, None]
        volumen = np.linalg.det(2 * np.pi * covarianza) ** 0.5 * sigmas**3
        priors = stats.norm.pdf(mejor[1], 0, 2) / 600 * stats.lognorm.pdf(sigmas, 1.5, scale=0.05)
        return integrate.simpson(
            stats.norm.pdf(residuos, 0, sigmas).prod(0) * volumen * priors, x=sigmas
        )

    def area_desde(minimo, ancho_del_pico):
        ks = minimo + np.linspace(0, ancho_del_pico, 17)
        return integrate.simpson([exacta(k) for k in ks], x=ks)

    desde_cero = area_desde(0, 0.0016)
    areas = [exacta(0), area_desde(0.005, 0.0016) / 0.004, desde_cero / 0.01, desde_cero / 0.05]
    exactas = np.log(areas)
    halladas = [nb["evidencia"](nb[nombre], 50_000)[0] for nombre in ("ajuste", "rival", "a_ojo")]
    assert halladas == pytest.approx(exactas[[0, 1, 3]], abs=0.05)
    assert (exactas[0] - exactas[1:]).round().tolist() == [33, 4, 6]
    assert np.exp(exactas[0] - exactas[2:]) == pytest.approx([70, 350], rel=0.05)
    assert "borde del prior (0.005)" in nb["rival"].duda()


@pytest.mark.parametrize(
    "prior, densidad",
    [
        ((0, 0.3), stats.uniform(0, 0.3)),
        (d.Exponential(2.0), stats.expon(scale=0.5)),
        (d.LogNormal(0.0, 1.0), stats.lognorm(1)),
        (
            d.TransformedDistribution(d.Uniform(-1, 0), d.ExpTransform()),
            stats.loguniform(1 / np.e, 1),
        ),
    ],
)
def test_la_evidencia_con_una_campana_que_desborda_el_prior(nb, prior, densidad):
    x = torch.tensor([0.3, -0.1, 0.25])
    modelo = ff.Modelo({"s": prior}, x, None, lambda s: d.Normal(0, s).log_prob(x).sum(dim=-1))
    area, _ = integrate.quad(
        lambda s: stats.norm.pdf(x, 0, s).prod() * densidad.pdf(s), *densidad.support()
    )
    valor, error = nb["evidencia"](ff.metropolis_hastings(modelo, semilla=1), 50_000)
    assert valor == pytest.approx(np.log(area), abs=4 * error) and error < 0.01


def test_para_la_evidencia_menos_infinito_es_imposible_y_un_nan_es_un_error(nb):
    def en_el_disco(a, b):
        return torch.log((1 - a**2 - b**2).clamp(min=0))

    priors = {"a": (-2, 2), "b": (-2, 2)}
    ajuste = ff.metropolis_hastings(ff.Modelo(priors, [0], None, en_el_disco), semilla=1)
    valor, error = nb["evidencia"](ajuste, 50_000)
    assert valor == pytest.approx(np.log(np.pi / 2 / 16), abs=4 * error) and error < 0.01

    roto = mock.Mock(priors=ajuste.modelo.priors)
    roto.log_verosimilitud = lambda a, b: torch.log(1 - a**2 - b**2)
    with pytest.raises(ValueError, match="nan"):
        nb["evidencia"](mock.Mock(modelo=roto, tabla=ajuste.tabla), 1000)


def densidad_de(prior):
    if isinstance(prior, tuple):
        return stats.uniform(prior[0], prior[1] - prior[0])
    return stats.lognorm(float(prior.scale), scale=float(prior.loc.exp()))


def evidencias_por_cuadratura(n, priors, nodos=100):
    """Las de una y dos exponenciales, en cuentas a los 0, 1, 2… minutos.

    Las amplitudes se cambian por el total esperado, cuya integral es una gamma angosta, y por la
    fracción de ese total que pone la segunda exponencial.
    """
    a, tau, b, corta = map(densidad_de, priors.values())
    x, w = np.polynomial.legendre.leggauss(nodos)
    x, w, total = (x + 1) / 2, w / 2, n.sum()

    # Los nodos se apiñan en la vida de una sola exponencial, donde está el pico más angosto.
    t = np.arange(len(n))
    centro = optimize.brentq(lambda v: special.softmax(-t / v) @ t - n @ t / total, 0.1, 100)

    def formas(vida):
        bajo, alto = np.arcsinh(10 * np.log(vida.ppf([1e-5, 1 - 1e-5]) / centro))
        z = bajo + (alto - bajo) * x
        vidas = centro * np.exp(np.sinh(z) / 10)
        pesos = w * (alto - bajo) * np.cosh(z) / 10 * vidas * vida.pdf(vidas)
        curvas = np.exp(-t / vidas[:, None])
        areas = curvas.sum(1)
        return curvas / areas[:, None], areas, pesos / areas

    (p, area_p, w_p), (q, area_q, w_q) = formas(tau), formas(corta)
    una = special.logsumexp(np.log(p) @ n, b=w_p * a.pdf((total + 1) / area_p))
    partes = [
        special.logsumexp(
            np.log((1 - f) * p[:, None] + f * q) @ n,
            b=np.outer(
                w_p * a.pdf((total + 2) * (1 - f) / area_p), w_q * b.pdf((total + 2) * f / area_q)
            ),
        )
        for f in x
    ]
    constantes = special.gammaln([total + 1, total + 2]) - special.gammaln(n + 1).sum()
    return np.array([una, special.logsumexp(partes, b=w)]) + constantes


PRIORS_DE_CUENTAS = [
    {"a": (0, 1000), "tau": (3, 30), "b": (0, 1000), "corta": (0.2, 3)},
    {"a": (0, 1000), "tau": (0.2, 30), "b": (0, 1000), "corta": (0.2, 30)},
    dict(zip(["a", "tau", "b", "corta"], [d.LogNormal(4.6, 1.0), d.LogNormal(1.4, 1.0)] * 2)),
]


def test_una_exponencial_o_dos_en_cuentas_simuladas(nb, capsys):
    """Con CASOS=48 da las cifras de la documentación."""
    t, filas = torch.arange(25.0), []
    for caso in range(int(os.environ.get("CASOS", 1))):
        azar, priors = np.random.default_rng(2000 + caso), PRIORS_DE_CUENTAS[caso % 3]
        a = 50 * 10 ** azar.uniform()
        b = caso % 2 * a * azar.uniform(0.3, 1.5)
        vidas = azar.uniform([4, 0.7], [10, 2.5])
        n = azar.poisson(np.exp(-t.numpy()[:, None] / vidas) @ [a, b])

        def poisson(a, tau, b=0, corta=1, n=n):
            lam = a * torch.exp(-t / tau) + b * torch.exp(-t / corta)
            return d.Poisson(lam).log_prob(torch.tensor(n)).sum(dim=-1)

        for incognitas, exacta in zip([2, 4], evidencias_por_cuadratura(n, priors)):
            modelo = ff.Modelo(dict(list(priors.items())[:incognitas]), n, None, poisson)
            ajuste = ff.metropolis_hastings(modelo, semilla=caso)
            for sorteos in [500_000, 5000] if "CASOS" in os.environ else [20_000]:
                valor, error = nb["evidencia"](ajuste, sorteos)
                filas.append((sorteos, incognitas, caso % 3, abs(valor - exacta), error > 0.03))
    tabla = pd.DataFrame(filas, columns=["sorteos", "incógnitas", "priors", "desvío", "alarma"])
    tabla["erra"] = tabla["desvío"] > 0.1
    tabla["sin alarma"] = tabla["erra"] & ~tabla["alarma"]
    if "CASOS" in os.environ:
        grupos = tabla.groupby(["sorteos", "incógnitas", "priors"])
        with capsys.disabled():
            print(grupos.sum().assign(desvío=grupos["desvío"].max()), file=sys.__stdout__)
    assert tabla["sin alarma"].mean() < 0.02
    assert tabla.query("sorteos > 5000")["erra"].mean() < 0.02


def test_una_campana_angosta_erra_y_dispara_la_alarma(nb, notebook_ejecutada):
    (explorador, _), textos = notebook_ejecutada("08").exploradores, []
    for ancho in 0.2, 1.4:
        control = explorador.controles["ancho"]
        control.index = nb["anchos"].index(ancho)
        textos.append([float(x) for x in re.findall(r"\d+\.\d\d", explorador.texto.value)[-3:]])
    (mala, su_error, exacta), (buena, error, _) = textos
    assert exacta == 11.74 and abs(buena - exacta) < 3 * error < 0.09 < 3 * su_error < exacta - mala


@pytest.mark.parametrize("nu, esperadas", [(np.inf, [9.71, 9.48]), (4, [9.65, 9.65])])
def test_los_ajustes_con_el_punto_mal_marcado_y_sin_el(nb, nu, esperadas):
    llamada = f"con_y_sin_el_punto({'StudentT(4)' if nu == 4 else 'NORMAL'})"
    (celda,) = [c for c in leer(RUTA)["cells"] if llamada in fuente(c)]
    impreso = "".join(celda["outputs"][0]["text"])  # Que siga siendo ese lo comprueba nbval.
    hallados = np.array(re.findall(r"g = ([\d.]+) ± ([\d.]+)", impreso), float)
    for (media, desvio), usados, esperada in zip(hallados, [nb["buenos"], ...], esperadas):
        exactos = posterior_de_g(nb["t"][usados].numpy(), nb["y_malo"][usados].numpy(), nu)
        assert (media, desvio) == pytest.approx(exactos, abs=0.08 * desvio)
        assert media == pytest.approx(esperada, abs=0.01)
    assert round(hallados[1, 1] / hallados[0, 1]) == (1 if nu == 4 else 4)


@pytest.mark.parametrize("nu", [4, 30, np.inf])
def test_la_curva_del_deslizador_es_la_de_maxima_verosimilitud(nb, nu):
    def costo(x, y):
        return -stats.t.logpdf(y, nu, base(nb["t"].numpy()) @ x[:3], np.exp(x[3])).sum()

    for fila in 44, 80:
        mejor = optimize.minimize(costo, [49.4, 0.5, 9.7, -2], nb["videos"][fila].numpy())
        assert float(nb["mejores"][nu][0][fila]) == pytest.approx(mejor.x[2], abs=0.002)


def analizar(nb, encabezado, por_metro=1):
    """Pasa por la plantilla un tiro en Marte, como lo exporta Tracker, con dos cuadros malos."""
    t = np.arange(25) / 30
    y = 1 + 2 * t - 3.71 * t**2 / 2 + np.random.default_rng(0).normal(0, 0.003, 25)
    y[20] += 0.3
    filas = [f"{a + 40:.6E}\t0,1\t{por_metro * b:.6E}".replace(".", ",") for a, b in zip(t, y)]
    filas[5] = filas[5].split("\t")[0] + "\t\t"
    Path("video.txt").write_text("\n".join(["masa A", encabezado, *filas]), "utf-8")
    evaluar(re.sub(r'(?s)""".*"""', '"video.txt"', celda_con("masa_A")), nb)
    for texto in "def mi_curva", "def resumir":
        evaluar(celda_con(texto), nb)


def test_una_exportacion_en_cm_llega_al_informe_sin_pisar_nada(nb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    analizar(nb, "t (s)\tx (cm)\ty (cm)", por_metro=100)
    guardar = celda_con('CARPETA = ""')
    evaluar(guardar, nb)
    assert [ruta.name for ruta in tmp_path.iterdir()] == ["video.txt"]

    (tmp_path / "informe").mkdir()
    (tmp_path / "informe/figura_1.pdf").write_text("mía", "utf-8")
    evaluar(guardar.replace('CARPETA = ""', 'CARPETA = "informe"'), nb)
    g = pd.read_csv("informe/tabla_2.csv", index_col=0).loc["g"]
    assert abs(g["media"] - 3.71) < 3 * g["desvío"] < 0.15 and g["unidad"] == "m/s²"
    assert (tmp_path / "informe/figura_2.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "informe/figura_1.pdf").read_text("utf-8") == "mía"


def test_unos_cm_sin_declarar_no_llegan_al_informe(nb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="RUIDO_MAXIMO"):
        analizar(nb, "t\tx\ty", por_metro=100)


@pytest.mark.parametrize(
    "titulo, unidad, factor",
    [("t (seg)", "s", 1), ("t (Seg.)", "s", 1), ("t [segundos]", "s", 1), ("t (mseg)", "s", 0.001)]
    + [("t (s)", "seg", 1), ("t (en metros)", "m", 1), ("t (centímetros)", "m", 0.01)],
)
def test_columna_entiende_otras_maneras_de_escribir_una_unidad(nb, titulo, unidad, factor):
    tabla = ff.leer_tabla(f"{titulo};y\n2;1\n3;4")
    assert nb["columna"](tabla, "t", unidad).tolist() == pytest.approx([2 * factor, 3 * factor])


def test_el_rival_de_la_plantilla_no_decide_ni_cambia_g(nb):
    mia, suya = (nb["evidencia"](nb[nombre], 10_000)[0] for nombre in ("mio", "mi_rival"))
    g, otra = (nb[nombre].resumen("g") for nombre in ("mio", "mi_rival"))
    assert abs(mia - suya) < 1 and abs(g.media - otra.media) < g.desvio / 4


def test_columna_convierte_lo_que_sabe_y_rechaza_lo_demas(nb):
    nombres = ["t [ms]", "y(mm)", "L (in)", "x (m)", "x (cm)", "θ"]
    tabla, columna = pd.DataFrame([[500] * 6], columns=nombres), nb["columna"]
    pedidas = [("t", "s"), ("y", "m"), ("L", "in"), ("x (cm)", "m"), ("θ", "°")]
    assert [float(columna(tabla, *pedida)) for pedida in pedidas] == [0.5, 0.5, 500, 5, 500]
    for nombre, dice in ("L", "pedirla en in"), ("x", "una sola"), ("z", "'θ'"):
        with pytest.raises(ValueError, match=dice):
            columna(tabla, nombre, "m")


@pytest.mark.parametrize("de_pandas", [False, True])
def test_otra_curva_recibe_las_x_tal_como_se_midieron(nb, de_pandas):
    angulos = np.arange(10, 190, 10)
    luz = np.cos(np.radians(angulos - 32)) ** 2 + np.random.default_rng(0).normal(0, 0.01, 18)
    filas = "\n".join(["t;y", *(f"{a};{i:.4f}" for a, i in zip(angulos, luz))])
    evaluar(re.sub(r'(?s)(?<=""").*(?=""")', filas, celda_con("masa_A")), nb)

    def malus(x, eje):
        return torch.cos(torch.deg2rad(x - eje)) ** 2

    datos = (nb["tabla"]["t"], nb["tabla"]["y"]) if de_pandas else (nb["mi_x"], nb["mi_y"])
    modelo = nb["armar"](malus, {"eje": (0, 180), "sigma": (0, 1)}, *datos)
    eje = ff.posterior_en_grilla(modelo).resumen("eje")
    assert abs(eje.media - 32) < 3 * eje.desvio < 1


def test_la_solucion_del_pendulo(nb):
    resolver("del_pendulo = ", nb)

    def curva(t, a, tau, periodo, fase):
        return a * np.exp(-t / tau) * np.cos(2 * np.pi * t / periodo + fase)

    datos = nb["reloj"].numpy(), nb["posiciones"].numpy()
    mejor, covarianza = optimize.curve_fit(curva, *datos, [0.1, 15, 1.8, 0])
    periodo = nb["pendulo"].resumen("periodo")
    assert periodo.media == pytest.approx(mejor[2], abs=0.2 * periodo.desvio)
    assert periodo.desvio == pytest.approx(covarianza[2, 2] ** 0.5, rel=0.1)
    assert round(100 * periodo.desvio / periodo.media, 2) == 0.07
    assert (round(float(nb["g"].mean()), 2), round(float(nb["g"].std()), 2)) == (9.82, 0.03)


def test_la_solucion_del_contador(nb):
    resolver("sin_fondo = ", nb)
    a, tau, b = np.ix_(np.linspace(50, 120, 40), np.linspace(2, 6.5, 40), np.arange(0.1, 10, 0.2))
    mediciones = zip(nb["minutos"].tolist(), nb["cuentas"].tolist())
    p = np.exp(sum(stats.poisson.logpmf(n, a * np.exp(-t / tau) + b) for t, n in mediciones))
    exacta = stats.rv_discrete(values=(tau.ravel(), p.sum((0, 2)) / p.sum()))
    resumen = nb["decaimiento"].resumen("tau")
    assert (resumen.media, resumen.desvio) == pytest.approx((exacta.mean(), exacta.std()), abs=0.02)
    assert (round(exacta.mean(), 1), round(exacta.std(), 1)) == (3.7, 0.4)


def test_la_solucion_de_los_dos_isotopos(nb):
    nb["evidencia"] = functools.partial(nb["evidencia"], n=50_000)
    with como_en_la_notebook() as impreso:
        resolver("de_dos = ", nb)
    halladas = [float(x) for x in re.findall(r"-\d+\.\d+", impreso.getvalue())]
    exactas = evidencias_por_cuadratura(nb["mezcla"].numpy(), nb["de_dos"], nodos=60)
    assert halladas == pytest.approx(exactas, abs=0.06)
    assert exactas.round(1).tolist() == [-76.7, -57.5]


def test_la_solucion_con_errores_en_los_dos_ejes(nb):
    resolver("def en_los_dos_ejes", nb)
    a, b, sigma, mu, s = valores = [0.1, 1.9, 0.4, 2.0, 0.5]
    covarianza = s**2 * np.outer([1, b], [1, b]) + np.diag([0.3**2, sigma**2])
    pares = np.stack([nb["corrientes"], nb["tensiones"]], axis=1)
    exacta = stats.multivariate_normal([mu, a + b * mu], covarianza).logpdf(pares).sum()
    suya = nb["en_los_dos_ejes"](*torch.tensor(valores)[:, None, None])
    assert float(suya) == pytest.approx(exacta)
    hallados = [x for p in nb["pendientes"] for x in (p.media, p.desvio)]
    assert hallados == pytest.approx([1.56, 0.10, 2.0, 0.15], abs=0.025)


def test_los_ejemplos_de_la_pagina_de_modelos(nb):
    e, texto = {}, (RAIZ / "docs/modelos.md").read_text("utf-8").replace("```", "")
    for ejemplo in doctest.DocTestParser().get_examples(texto):
        if not ejemplo.want:
            exec(ejemplo.source, e)
    residuos = torch.randn(1, 9)
    separaciones = abs(np.arange(9) - np.arange(9)[:, None])
    exacta = stats.multivariate_normal(cov=0.6**2 / (1 - 0.8**2) * 0.8**separaciones).logpdf(
        residuos
    )
    assert float(e["log_con_memoria"](residuos, 0.6, torch.tensor(0.8))) == pytest.approx(exacta)


def test_una_curva_que_rompe_la_formula_se_rechaza_y_con_menos_infinito_sirve(nb):
    """Un error porcentual, con un prior que deja ser negativa a la curva."""

    def rota(sigma, **otras):
        log_curva = torch.log(nb["mi_curva"](nb["mi_x"], **otras))
        return d.LogNormal(log_curva, sigma, validate_args=False).log_prob(nb["mi_y"]).sum(dim=-1)

    def a_proposito(**incognitas):
        log_v = rota(**incognitas)
        return torch.where(log_v.isnan(), -torch.inf, log_v)

    def ajustar(funcion):
        modelo = ff.Modelo(nb["mis_priors"], nb["mi_y"], log_verosimilitud=funcion)
        return ff.metropolis_hastings(modelo, semilla=1).resumen("g")

    with pytest.raises(ValueError, match="NaN"):
        ajustar(rota)
    g = ajustar(a_proposito)
    assert abs(g.media - 9.81) < 3 * g.desvio < 0.2

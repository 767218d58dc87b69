"""Lo que afirma la notebook 8, contra cuentas hechas con NumPy y SciPy."""

import re

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import linalg, optimize, stats

import freefall_lib as ff
from scripts.notebooks import NOTEBOOKS, fuente, leer
from scripts.recorrido import como_en_la_notebook, evaluar

(RUTA,) = [ruta for ruta in NOTEBOOKS if ruta.name.startswith("08")]


@pytest.fixture
def nb(ejecutada):
    espacio = dict(ejecutada("08"))
    with como_en_la_notebook():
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
    x = propuesta.rvs(60_000)
    pesos = np.exp(log_p(x) - propuesta.logpdf(x) + pico.fun)
    media = np.average(x[:, 2], weights=pesos)
    return media, np.sqrt(np.average((x[:, 2] - media) ** 2, weights=pesos))


def test_el_ajuste_es_el_de_minimos_cuadrados_y_sus_residuos_van_en_rachas(nb):
    t, y = nb["t"].numpy(), nb["y"].numpy()
    parabola, covarianza = np.polyfit(t, y, 2, cov=True)
    g = nb["ajuste"].resumen("g")
    assert g.media == pytest.approx(-2 * parabola[0], abs=0.003)
    assert g.desvio == pytest.approx(2 * covarianza[0, 0] ** 0.5, rel=0.06)
    assert (round(g.media, 2), round(g.desvio, 2)) == (9.72, 0.04)
    r = y - np.polyval(parabola, t)
    assert float(nb["rho"]) == pytest.approx(r[1:] @ r[:-1] / (r @ r), abs=0.01)
    assert round(float((1 + nb["rho"]) / (1 - nb["rho"])) ** 0.5) == 2


def test_ningun_ajuste_trae_avisos_y_el_ensayo_recupera_la_verdad(nb):
    for ajuste in nb["ensayo"], nb["ajuste"], nb["mio"], *nb["ajustes"].values():
        assert ajuste.duda() is None
    verdaderos, _ = nb["modelo"].simular_del_prior(1, semilla=2)
    for nombre, verdadero in zip(nb["priors"], verdaderos[0]):
        resumen = nb["ensayo"].resumen(nombre)
        assert abs(resumen.media - verdadero) < 2.5 * resumen.desvio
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


@pytest.mark.parametrize("ruido, nu", [("normal", np.inf), ("Student", 4)])
@pytest.mark.parametrize("caso", ["con", "sin"])
def test_los_cuatro_ajustes_del_punto_mal_marcado(nb, ruido, nu, caso):
    usados = nb["buenos"] | (caso == "con")
    media, desvio = posterior_de_g(nb["t"][usados].numpy(), nb["y_malo"][usados].numpy(), nu)
    g = nb["ajustes"][f"{ruido}, {caso} el punto"].resumen("g")
    assert g.media == pytest.approx(media, abs=0.08 * desvio)
    assert g.desvio == pytest.approx(desvio, rel=0.06)


def test_la_t_de_student_hace_lo_que_borrar_el_punto(nb):
    normal_sin, normal_con, t_sin, t_con = (a.resumen("g") for a in nb["ajustes"].values())
    assert normal_sin.media - normal_con.media > 4 * normal_sin.desvio
    assert round(normal_con.desvio / normal_sin.desvio) == 4
    assert t_con.media == pytest.approx(t_sin.media, abs=0.15 * t_sin.desvio)
    assert t_con.desvio == pytest.approx(t_sin.desvio, rel=0.15)
    assert (round(t_sin.media, 2), round(normal_sin.media, 2)) == (9.65, 9.71)


@pytest.mark.parametrize("nu", [2, 4, 10, 30, 100, np.inf])
def test_la_curva_del_deslizador_es_la_de_maxima_verosimilitud(nb, nu):
    def costo(x, y):
        return -stats.t.logpdf(y, nu, base(nb["t"].numpy()) @ x[:3], np.exp(x[3])).sum()

    for fila in 0, 44, 80:
        mejor = optimize.minimize(costo, [49.4, 0.5, 9.7, -2], nb["videos"][fila].numpy())
        assert float(nb["mejores"][nu][0][fila]) == pytest.approx(mejor.x[2], abs=0.002)


def test_una_exportacion_de_tracker_llega_al_informe_sin_pisar_nada(nb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    t = np.arange(25) / 30
    y = 1 + 2 * t - 3.71 * t**2 / 2 + np.random.default_rng(0).normal(0, 0.003, 25)
    y[20] += 0.3
    filas = [f"{a + 40:.6E}\t0,1\t{b:.6E}".replace(".", ",") for a, b in zip(t, y)]
    filas[5] = filas[5].split("\t")[0] + "\t\t"  # Un cuadro sin marcar.
    (tmp_path / "video.txt").write_text("\n".join(["masa A", "t\tx\ty", *filas]), "utf-8")
    evaluar(re.sub(r'(?s)""".*"""', '"video.txt"', celda_con("masa_A")), nb)
    for texto in "def mi_curva", ".describe(", 'CARPETA = ""':
        evaluar(celda_con(texto), nb)
    assert [ruta.name for ruta in tmp_path.iterdir()] == ["video.txt"]

    guardar = celda_con('CARPETA = ""').replace('CARPETA = ""', 'CARPETA = "informe"')
    evaluar(guardar, nb)
    g = pd.read_csv("informe/tabla.csv", index_col=0).loc["g"]
    assert abs(g["media"] - 3.71) < 3 * g["desvío"] < 0.15 and g["unidad"] == "m/s²"
    assert (tmp_path / "informe/figura.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "informe/tabla.csv").write_text("mía", "utf-8")
    with pytest.raises(ValueError, match="Ya existe"):
        evaluar(guardar, nb)
    assert (tmp_path / "informe/tabla.csv").read_text("utf-8") == "mía"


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


def test_la_solucion_del_ruido_con_memoria(nb):
    resolver("def con_memoria", nb)
    valores = [49.4, 0.5, 9.7, 0.06, 0.8]
    pasos = abs(np.arange(43) - np.arange(43)[:, None])
    curva = base(nb["t"].numpy()) @ valores[:3]
    exacta = stats.multivariate_normal(curva, 0.06**2 / (1 - 0.8**2) * 0.8**pasos).logpdf(nb["y"])
    assert float(nb["con_memoria"](*torch.tensor(valores)[:, None, None])) == pytest.approx(exacta)
    g = nb["con_rachas"].resumen("g")
    assert (g.media, g.desvio) == pytest.approx((9.75, 0.12), abs=0.01)


def onda(t, a, tau, periodo, fase, f=torch.cos, vuelta=2 * np.pi):
    return a * torch.exp(-t / tau) * f(vuelta * t / periodo + fase)


@pytest.mark.parametrize(
    "respuesta, dice",
    [
        (onda, "Correcto"),
        (lambda t, a, tau, p, f: onda(t, a, tau, p, f + np.pi / 2, torch.sin), "Correcto"),
        (lambda *x: onda(*x, f=torch.sin), "coseno"),
        (lambda *x: onda(*x, vuelta=1), "2π"),
        (lambda t, a, tau, p, f: onda(t, a, -tau, p, f), "signo menos"),
        (lambda t, a, tau, p, f: onda(t, a, 1 / tau, p, f), "se divide"),
        (lambda t, a, tau, p, f: onda(t, a, tau, p, 0), "fase"),
        (lambda t, a, tau, p, f: onda(t, a, torch.inf, p, f), "decaimiento"),
        (lambda *x: onda(*x).sum(-1), "una matriz"),
    ],
)
def test_la_verificacion_de_la_oscilacion(respuesta, dice):
    assert dice in repr(ff.verificar("oscilacion", respuesta))


@pytest.mark.parametrize(
    "formula, dice",
    [
        (lambda n, lam, b: (n * lam.log() - lam).sum(-1), "Correcto"),
        (lambda n, lam, b: stats.poisson.logpmf(n, lam).sum(-1), "Correcto"),
        (lambda n, lam, b: torch.distributions.Poisson(lam).log_prob(n).sum(-1), "Correcto"),
        (lambda n, lam, b: (n * lam.log()).sum(-1), "restar λ"),
        (lambda n, lam, b: (lam - n * lam.log()).sum(-1), "signo"),
        (lambda n, lam, b: (n * lam.log() - lam).mean(-1), "se suman"),
        (lambda n, lam, b: n * lam.log() - lam, "dim=-1"),
        (lambda n, lam, b: (n * (lam - b).log() - lam + b).sum(-1), "fondo"),
        (lambda n, lam, b: (-((n - lam) ** 2) / (2 * lam)).sum(-1), "normal"),
        (lambda n, lam, b: stats.norm.logpdf(n, lam, lam.sqrt()).sum(-1), "normal"),
        (lambda n, lam, b: stats.poisson.pmf(n, lam).prod(-1), "✗"),
    ],
)
def test_la_verificacion_de_los_conteos(formula, dice):
    def respuesta(t, cuentas, inicial, tau, fondo):
        return formula(cuentas, inicial * torch.exp(-t / tau) + fondo, fondo)

    assert dice in repr(ff.verificar("conteos", respuesta))

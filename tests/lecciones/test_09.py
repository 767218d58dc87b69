"""La notebook 9: sus dos modelos jerárquicos, y la celda en que entran los datos de una clase."""

import numpy as np
import pytest
from scipy import stats

import freefall_lib as ff
from scripts.notebooks import NOTEBOOKS, fuente, leer
from scripts.recorrido import como_en_la_notebook, evaluar
from tests.referencias import coincide, por_cuadratura


def test_las_caidas_del_puente(ejecutada):
    e = ejecutada("09")
    caidas = ff.datos_del_puente().groupby(["pelota", "caída"], sort=False)
    ajustes = [np.polyfit(c["tiempo (s)"], c["altura (m)"], 2, cov=True) for _, c in caidas]
    estimadas, errores = np.array([(-2 * p[0], 2 * cov[0, 0] ** 0.5) for p, cov in ajustes]).T
    assert e["estimadas"].numpy() == pytest.approx(estimadas)
    assert e["errores"].numpy() == pytest.approx(errores)
    g, tau = np.linspace(5, 15, 1001), np.linspace(0, 2, 401)[:, None, None]
    densidad = stats.norm(g[:, None], np.hypot(tau, errores)).pdf(estimadas).prod(-1).sum(0)
    coincide(e["jerarquico"].resumen("g"), por_cuadratura(g, densidad))


def test_la_g_de_la_clase_es_la_de_una_normal_con_su_covarianza_completa(ejecutada):
    e = ejecutada("09")
    h, t, cual = (e[nombre].numpy() for nombre in ("alturas", "tiempos", "cual"))
    g, desvios = np.linspace(7, 14, 351), np.geomspace(0.001, 0.2, 60)
    residuos, densidad = t - np.sqrt(2 * h / g[:, None]), 0
    for sigma in desvios[35:]:
        for tau in desvios:
            # El 1 hace de prior plano para μ.
            normal = stats.multivariate_normal(
                cov=sigma**2 * np.eye(len(t)) + tau**2 * (cual == cual[:, None]) + 1
            )
            prior = stats.norm(np.log(0.02)).pdf(np.log([sigma, tau])).prod()
            densidad = densidad + prior * normal.pdf(residuos)
    coincide(e["clase"].resumen("g"), por_cuadratura(g, densidad))


def test_con_los_retardos_como_incognitas_da_la_misma_g(ejecutada):
    e = dict(ejecutada("09"))
    (solucion,) = [c for c in map(fuente, leer(NOTEBOOKS[8])["cells"]) if "def con_retardos" in c]
    with como_en_la_notebook():
        evaluar(solucion.split("```")[1].removeprefix("python"), e)
    una, otra = e["clase"].resumen("g"), e["completo"].resumen("g")
    assert abs(una.media - otra.media) < 5 * np.hypot(una.error_mc, otra.error_mc)
    assert e["completo"].costo > 2 * e["clase"].costo


def analizar_la_clase(origen, espacio):
    celdas = [fuente(c) for c in leer(NOTEBOOKS[8])["cells"] if c["cell_type"] == "code"]
    desde, hasta = (
        next(i for i, c in enumerate(celdas) if x in c) for x in ("ORIGEN =", "ff.explorar(")
    )
    with como_en_la_notebook():
        for celda in celdas[desde:hasta]:
            evaluar(celda.replace('ORIGEN = ""', f"ORIGEN = {str(origen)!r}"), espacio)


def test_en_una_clase_grande_se_senala_una_errata_pequena(ejecutada, tmp_path):
    azar, h = np.random.default_rng(0), np.tile([0.5, 1, 1.5, 2, 2.5, 3], 30)
    t = np.sqrt(2 * h / 9.81) + azar.normal(0.04, 0.02, 30).repeat(6) + azar.normal(0, 0.04, 180)
    t[17] -= 0.35
    filas = [f"{'gG'[i % 2]}rupo {i // 6 + 1},{h[i]},{t[i]:.2f}" for i in range(180)]
    (tmp_path / "p.csv").write_text("\n".join(["grupo,h (m),t (s)", *filas]))
    analizar_la_clase(tmp_path / "p.csv", e := dict(ejecutada("09")))
    assert len(e["grupos"]) == 30 and e["clase"].duda() is None
    assert e["lugares"][e["peor"]].startswith("grupo 3, línea 19 ")
    assert e["diferencias"].abs().max() > 4 * e["medias"]["sigma_t"]


@pytest.mark.parametrize("origen", ["planilla.csv", "entregas"])
def test_una_planilla_o_una_carpeta_reemplazan_a_la_clase_simulada(origen, ejecutada, tmp_path):
    espacio, filas = dict(ejecutada("09")), ["Clase del martes", "Grupo;Altura (cm);Tiempo (s)"]
    (tmp_path / "entregas").mkdir()
    (tmp_path / "entregas/.DS_Store").write_bytes(b"\0")
    for nombre, datos in list(espacio["simulados"].items())[-4:]:
        pares = [f"{100 * h:.0f};{t:.3f}" for h, t in zip(datos.alturas, datos.tiempos)]
        filas += [f"${nombre}^$;{pares[0]}", *(f";{par}" for par in pares[1:])]
        (tmp_path / f"entregas/{nombre}.csv").write_text("\n".join(["h (cm);t (s)", *pares]))
    (tmp_path / "planilla.csv").write_text("\n".join([*filas, "ausente;;"]).replace(".", ","))
    analizar_la_clase(tmp_path / origen, espacio)
    g = espacio["clase"].resumen("g")
    assert espacio["veces"].tolist() == [6, 8, 12, 20] and abs(g.media - 9.81) < 3 * g.desvio < 3


@pytest.mark.parametrize("fila", ["100;0,45", "1;4,5", "1;no sé"])
def test_una_errata_en_la_planilla_se_nombra_con_su_grupo(fila, ejecutada, tmp_path):
    tabla = f"N.º de grupo;altura (m);tiempo (s)\n1;1;0,46\n;2;0,65\n2;2;0,63\n;{fila}"
    (tmp_path / "p.csv").write_text(tabla, "utf-8")
    with como_en_la_notebook(), pytest.raises(ValueError, match="línea 5"):
        ejecutada("09")["leer_la_clase"](tmp_path / "p.csv")

"""Lo que afirma la notebook 6, contra cuentas independientes."""

import numpy as np
import pytest
import torch
from scipy import optimize, stats

import freefall_lib as ff
from freefall_lib.laboratorio.informe import Informe
from scripts.notebooks import NOTEBOOKS, fuente, leer
from scripts.recorrido import como_en_la_notebook


def test_el_ruido_con_memoria_es_una_normal_con_covarianza_de_toeplitz():
    (celda,) = [fuente(c) for c in leer(NOTEBOOKS[5])["cells"] if "def con_memoria" in fuente(c)]
    e = {"ff": ff, "torch": torch, "datos": ff.datos_de_fotopuertas()}
    exec(celda.split("def ajustar_con_memoria")[0], e)
    h, t = e["datos"].alturas.numpy(), e["datos"].tiempos.numpy()
    sigmas, diferencias = np.linspace(3e-4, 4e-3, 150), []
    for g, rho, t0 in (10.0, 0.8, -0.028), (10.1, 0.5, -0.027):
        r = t - t0 - np.sqrt(2 * h / g)
        log_p = 0
        for bloque in r[:75], r[75:]:
            i = np.arange(len(bloque))
            normal = stats.multivariate_normal(cov=rho ** abs(i - i[:, None]) / (1 - rho**2))
            log_p = log_p + normal.logpdf(bloque / sigmas[:, None]) - len(i) * np.log(sigmas)
        with como_en_la_notebook():
            columnas = (torch.tensor([[x]]) for x in (g, rho, t0))
            suya = e["con_memoria"](**dict(zip(["g", "rho", "t0"], columnas)))
        diferencias.append(float(suya) - np.logaddexp.reduce(log_p))
    assert diferencias[0] == pytest.approx(diferencias[1], abs=1e-3)


def test_con_suelta_y_retardo_g_baja_al_extremo_del_rango_informado():
    datos = ff.datos_de_fotopuertas()

    def curva(h, g, h0, t0):
        return t0 + np.sqrt(2 * (h + h0) / g) - np.sqrt(2 * h0 / g)

    h, t = datos.alturas.numpy(), datos.tiempos.numpy()
    (g, h0, _), _ = optimize.curve_fit(curva, h, t, p0=[9.8, 0.007, 0])
    assert round(g, 1) == 9.4 and h0 > 0.012
    assert round(Informe(datos, h0=(0, 0.03), dh=0).g.media, 1) == 9.4
    texto = "".join(map(fuente, leer(NOTEBOOKS[5])["cells"]))
    assert "de 9.4 a 10.1 m/s²" in texto

"""Lo que afirman las notebooks 1 a 6, contra cuentas independientes."""

import numpy as np
import pytest
from scipy import stats

from scripts.recorrido import como_en_la_notebook
from tests.referencias import coincide, por_cuadratura, posterior_de_g


@pytest.mark.parametrize("epsilon", [0.002, 0.02, 0.2, 1.0])
def test_la_curva_exacta_de_abc_es_la_de_scipy(epsilon, ejecutada):
    with como_en_la_notebook():
        _, desvio = ejecutada("04")["abc_exacto"](epsilon)
    assert float(desvio) == pytest.approx(posterior_de_g(epsilon=epsilon).std(), rel=1e-3)


def test_marginalizar_el_retardo_es_restar_el_residuo_medio(ejecutada):
    e = ejecutada("05")
    g = np.linspace(5, 15, 4001)
    residuos = e["tiempos"].numpy() - np.sqrt(2 * e["alturas"].numpy() / g[:, None])
    exacta = por_cuadratura(g, np.exp(-50 * residuos.var(1) / (2 * 0.02**2)))
    coincide(e["curado"].resumen("g"), exacta)
    a_mano = por_cuadratura(e["valores_g"].numpy(), e["marginal"].numpy())
    assert (a_mano.mean(), a_mano.std()) == pytest.approx((exacta.mean(), exacta.std()), abs=0.005)


def test_el_ruido_con_memoria_es_una_normal_con_covarianza_de_toeplitz(ejecutada):
    e = ejecutada("06")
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
            columnas = (e["torch"].tensor([[x]]) for x in (g, rho, t0))
            suya = e["con_memoria"](**dict(zip(["g", "rho", "t0"], columnas)))
        diferencias.append(float(suya) - np.logaddexp.reduce(log_p))
    assert diferencias[0] == pytest.approx(diferencias[1], abs=1e-3)

"""Respuestas calculadas sin la biblioteca, con NumPy y SciPy."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import integrate, stats

H = np.array([0.5, 1.0, 1.5, 2.0, 2.5])
T = np.array([0.3260, 0.4541, 0.5577, 0.6432, 0.6915])


def por_cuadratura(x, densidad):
    """Lo que usan las pruebas de una distribución de SciPy, para una densidad sin normalizar."""
    p = densidad / densidad.sum()
    acumulada = integrate.cumulative_trapezoid(p, initial=0)
    acumulada /= acumulada[-1]
    return SimpleNamespace(
        mean=lambda: p @ x,
        std=lambda: np.sqrt(p @ (x - p @ x) ** 2),
        cdf=lambda valor: np.interp(valor, x, acumulada),
        ppf=lambda q: np.interp(q, acumulada, x),
    )


def posterior_de_g(h=H, t=T, sigma=0.02, epsilon=None, entre=(5, 15)):
    """La exacta o, con epsilon, aquella a la que tiende ABC."""
    g = np.linspace(*entre, 4001)
    chi2 = np.array([((t - np.sqrt(2 * h / x)) ** 2).sum() for x in g]) / sigma**2
    if epsilon:
        return por_cuadratura(g, stats.ncx2.cdf((epsilon / sigma) ** 2, len(h), chi2))
    return por_cuadratura(g, np.exp((chi2.min() - chi2) / 2))


def coincide(resumen, exacta):
    """A cinco errores de Monte Carlo; la grilla, que no los tiene, al 1 % del desvío."""
    piso = 0.01 * exacta.std()
    relativo = resumen.error_mc / resumen.desvio  # 1/√ESS
    assert resumen.media == pytest.approx(exacta.mean(), abs=max(piso, 5 * resumen.error_mc))
    curtosis = stats.kurtosis(exacta.ppf(np.linspace(0, 1, 20_001)[1:-1]))
    error_del_desvio = relativo * exacta.std() * np.sqrt(curtosis + 2) / 2
    assert resumen.desvio == pytest.approx(exacta.std(), abs=max(piso, 7 * error_del_desvio))
    for valor, p in zip(resumen.intervalo, (0.05, 0.95)):
        assert exacta.cdf(valor) == pytest.approx(p, abs=max(0.002, 7 * relativo * 0.22))

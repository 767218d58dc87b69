"""Lo que afirma la notebook 5, contra cuentas independientes."""

import ast
import re

import numpy as np
import pytest
from scipy import stats

import freefall_lib as ff
from scripts.notebooks import NOTEBOOKS, fuente, leer
from scripts.recorrido import como_en_la_notebook
from tests.referencias import coincide, por_cuadratura, posterior_de_g


def marginal_exacta(leccion):
    """Integrar sobre el retardo equivale a restarles a los residuos su media."""
    g = np.linspace(5, 15, 4001)
    residuos = leccion["tiempos"].numpy() - np.sqrt(2 * leccion["alturas"].numpy() / g[:, None])
    return por_cuadratura(g, np.exp(-50 * residuos.var(1) / (2 * 0.02**2)))


def test_la_grilla_y_las_cadenas_dan_la_marginal(ejecutada):
    leccion = ejecutada("05")
    exacta = marginal_exacta(leccion)
    coincide(leccion["exacta"].resumen("g"), exacta)
    coincide(leccion["cadenas"].resumen("g"), exacta)
    a_mano = leccion["muestras_de_g"]
    error = 4 * ff.error_mc(a_mano)
    assert float(a_mano.mean()) == pytest.approx(exacta.mean(), abs=error)
    assert float(a_mano.std()) == pytest.approx(exacta.std(), abs=error)


def test_la_tabla_pequena_es_la_de_scipy(ejecutada):
    leccion = ejecutada("05")
    g = np.array(leccion["valores_g"])[:, None, None]
    t0 = np.array(leccion["valores_t0"])[:, None]
    ideales = t0 + np.sqrt(2 * leccion["alturas"].numpy() / g)
    tabla = stats.norm.pdf(leccion["tiempos"].numpy(), ideales, 0.02).prod(axis=-1)
    assert leccion["conjunta"].numpy() == pytest.approx(tabla / tabla.sum())
    assert leccion["marginal"].numpy() == pytest.approx(tabla.sum(axis=1) / tabla.sum())


def test_los_costos_son_los_de_los_algoritmos(ejecutada):
    leccion = ejecutada("05")
    with como_en_la_notebook() as impreso:
        leccion["mostrar_tabla"](leccion["grilla"], leccion["mcmc"], leccion["abc"])
    costos = [fila.split("  ")[-1].strip() for fila in impreso.getvalue().splitlines()[1:]]
    assert costos == ["1 001", "20 000", "500 000"]


def test_toda_cadena_lleva_su_ancho_y_su_punto_inicial():
    """Sin alguno de los dos, la biblioteca usaría el muestreador automático."""
    bloques = []
    for celda in leer(NOTEBOOKS[4])["cells"]:
        soluciones = re.findall(r"(?s)```python\n(.*?)```", fuente(celda))
        bloques += [fuente(celda)] if celda["cell_type"] == "code" else soluciones
    llamadas = [n for n in ast.walk(ast.parse("\n".join(bloques))) if isinstance(n, ast.Call)]
    cadenas = [n for n in llamadas if ast.unparse(n.func) == "ff.metropolis_hastings"]
    assert cadenas
    for llamada in cadenas:
        assert {"ancho", "inicial"} <= {opcion.arg for opcion in llamada.keywords}


@pytest.mark.parametrize(
    "caidas, retardo, cobertura", [(5, 0, 0.9), (50, 0, 0.9), (5, 0.02, 0.32), (50, 0.02, 0.002)]
)
def test_la_cobertura_es_la_que_dice_el_texto(ejecutada, caidas, retardo, cobertura):
    with como_en_la_notebook():
        bajos, g, altos = ejecutada("05")["calibrar"](caidas, retardo).numpy().T
    error = np.sqrt(cobertura * (1 - cobertura) / len(bajos))
    assert np.mean((bajos <= g) & (g <= altos)) == pytest.approx(cobertura, abs=3 * error)


def test_los_sesgos_de_abc_son_los_que_dice_el_texto():
    exacta = posterior_de_g()
    assert posterior_de_g(epsilon=0.02).mean() - exacta.mean() == pytest.approx(0.0035, abs=5e-5)
    for epsilon, sesgo in (0.02, 0.04), (0.05, 0.25):
        errores = posterior_de_g(epsilon=epsilon).ppf([0.05, 0.95]) - exacta.ppf([0.05, 0.95])
        assert np.sqrt(np.mean(errores**2)) == pytest.approx(sesgo, abs=0.005)

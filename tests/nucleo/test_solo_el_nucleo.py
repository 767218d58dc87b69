"""El núcleo alcanza para resolver el ejemplo, y la biblioteca respeta su orden."""

import ast
import graphlib
import subprocess
import sys
from collections import Counter
from importlib.util import resolve_name
from itertools import islice

import pytest
import torch
from torch.distributions import Uniform

import freefall_lib as ff
from freefall_lib.nucleo.abc import aceptar, proponer_y_medir
from freefall_lib.nucleo.caida import Caida
from freefall_lib.nucleo.diagnosticos import error_mc, r_hat
from freefall_lib.nucleo.grilla import celdas_iguales, normalizar, pesar_filas
from freefall_lib.nucleo.metropolis import pasos_de_metropolis, salto_gaussiano
from freefall_lib.nucleo.modelo import ModeloBasico
from freefall_lib.nucleo.templado import templar
from scripts.notebooks import RAIZ
from tests.referencias import H, T, posterior_de_g

EXACTA = posterior_de_g()
ARCHIVOS = sorted((RAIZ / "freefall_lib").rglob("*.py"))


@pytest.fixture
def ejemplo():
    torch.manual_seed(0)
    caida = Caida(torch.tensor(H), torch.tensor(T), {"sigma_t": 0.02})
    return ModeloBasico(
        {"g": Uniform(5, 15)}, caida.tiempos, caida.simular, caida.log_verosimilitud
    )


def test_con_la_grilla(ejemplo):
    centros, log_volumen = celdas_iguales(torch.DoubleTensor([5]), torch.DoubleTensor([15]), 1000)
    p, log_evidencia = normalizar(pesar_filas(ejemplo.log_posterior, centros, log_volumen))
    assert (p @ centros.flatten(), log_evidencia) == pytest.approx((EXACTA.mean(), 11.7433), 1e-5)


def test_con_metropolis(ejemplo):
    *_, (_, nube) = templar(ejemplo)
    pasos = pasos_de_metropolis(ejemplo.log_posterior, salto_gaussiano(0.8), nube[::128])
    cadenas = torch.cat([actual for actual, _, _ in islice(pasos, 2000)], dim=1)
    assert r_hat(cadenas) < 1.01
    assert cadenas.mean() == pytest.approx(EXACTA.mean(), abs=5 * error_mc(cadenas))
    assert cadenas.std() == pytest.approx(EXACTA.std(), abs=5 * error_mc(cadenas))


def test_con_abc(ejemplo):
    propuestas, distancias = proponer_y_medir(ejemplo, 500_000, lambda t: t, ejemplo.observados)
    g, exacta = aceptar(propuestas, distancias, 0.02), posterior_de_g(epsilon=0.02)
    error = float(g.std()) / len(g) ** 0.5
    assert (g.mean(), g.std()) == pytest.approx((exacta.mean(), exacta.std()), abs=5 * error)


def test_templar_se_puede_llamar_con_un_modelo_cualquiera(modelo):
    torch.manual_seed(0)
    betas, nubes = zip(*ff.templar(modelo))
    assert (betas[0], betas[-1]) == (0, 1)
    momentos = nubes[-1].mean(), nubes[-1].std()
    assert momentos == pytest.approx((EXACTA.mean(), EXACTA.std()), abs=5 * EXACTA.std() / 32)


def importados(ruta):
    paquete = ".".join(ruta.parent.relative_to(RAIZ).parts)
    for nodo in ast.walk(ast.parse(ruta.read_text("utf-8"))):
        if isinstance(nodo, ast.ImportFrom):
            modulo = resolve_name("." * nodo.level + (nodo.module or ""), paquete)
            for nombre in nodo.names:
                for candidato in f"{modulo}.{nombre.name}", modulo, f"{modulo}.__init__":
                    if (archivo := RAIZ / f"{candidato.replace('.', '/')}.py").exists():
                        yield archivo
                        break


def test_los_import_van_hacia_el_nucleo_y_no_forman_ciclos():
    grafo = {ruta: set(importados(ruta)) for ruta in ARCHIVOS}
    graphlib.TopologicalSorter(grafo).prepare()
    capas = {"nucleo": 0, "motor": 1, "figuras": 2}
    for ruta, destinos in grafo.items():
        propia, *otras = (capas.get(r.parent.name, 3) for r in (ruta, *destinos))
        assert all(otra <= propia for otra in otras), ruta


def test_no_hay_dos_archivos_con_el_mismo_nombre():
    nombres = Counter(ruta.name for ruta in ARCHIVOS if ruta.name != "__init__.py")
    assert max(nombres.values()) == 1, nombres.most_common(3)


def test_importar_y_avisar_no_cambian_nada_global():
    codigo = """
import gc, warnings, torch
def estado():
    return warnings.formatwarning, gc.get_freeze_count(), torch.get_default_dtype()
antes = estado()
import freefall_lib as ff
for nombre in ff.__all__:
    getattr(ff, nombre)
ff.posterior_en_grilla(ff.caida_libre(ff.datos_de_ejemplo(), g=(10, 15), sigma_t=0.02))
assert antes == estado()"""
    orden = [sys.executable, "-X", "utf8", "-c", codigo]
    assert subprocess.run(orden, capture_output=True, check=True).stderr.startswith(b"Aviso: La")

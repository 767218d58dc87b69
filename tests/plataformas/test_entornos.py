"""El curso en los entornos que construye .ci/conda en lugar de Colab y de Binder."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from packaging.version import Version

from scripts.colab import exportar
from scripts.notebooks import NOTEBOOKS, RAIZ, escribir, fuente, leer
from tests.conftest import copiar_el_curso
from tests.plataformas.conducir import AL_FINAL

# Binder garantiza 450 MB y presta hasta 2 GB. De las optativas se mide la que más ocupa.
MEMORIA_EN_MB = dict.fromkeys(NOTEBOOKS[:5], 450) | {NOTEBOOKS[6]: 1000}


def correr(*orden, en, **variables):
    entorno = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | variables
    salida = subprocess.run(orden, cwd=en, env=entorno, capture_output=True, text=True)
    assert salida.returncode == 0, salida.stdout[-4000:] + salida.stderr[-4000:]
    return salida.stdout


def conducir(python, notebook, *prefijo):
    conductor = RAIZ / "tests/plataformas/conducir.py"
    correr(*prefijo, python, conductor, notebook, en=notebook.parent)
    return json.loads((notebook.parent / "visto.json").read_text())


def exploradores(ruta):
    return sum("ff.explorar(" in fuente(c) for c in leer(ruta)["cells"] if c["cell_type"] == "code")


def instalados(python):
    return set(correr(python, "-m", "pip", "freeze", "--all", en="/").splitlines())


def sobre(entorno, carpeta):
    """Un Python que ve los paquetes de ese entorno, para instalar sin ensuciar el que se guarda."""
    original = (RAIZ / ".ci/entornos" / entorno).resolve() / "bin/python"
    correr(original, "-m", "venv", "--system-site-packages", "--without-pip", carpeta, en="/")
    return carpeta / "bin/python"


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    python = sobre("colab", tmp_path_factory.mktemp("colab"))
    antes = instalados(python)
    yield python
    assert instalados(python) == antes


def con_las_salidas(exportada, ruta):
    """La copia recibe las salidas guardadas en el original, para que nbval las compare."""
    copia, original = (nbformat.read(r, as_version=4) for r in (exportada, ruta))
    nbformat.validate(copia)
    guardadas = {celda.id: celda for celda in original.cells if celda.cell_type == "code"}
    for celda in copia.cells:
        if guardada := guardadas.pop(celda.id, None):
            celda.update(outputs=guardada.outputs, execution_count=guardada.execution_count)
    assert not guardadas
    copia.cells.append(nbformat.v4.new_code_cell(AL_FINAL))
    return copia


def test_cada_copia_corre_sola_en_colab_y_da_los_mismos_numeros(colab, tmp_path):
    """Cada una está sola en su carpeta, y tiene su propio kernel."""
    copias = tmp_path / "copias"
    exportar(copias)
    for ruta in NOTEBOOKS:
        (tmp_path / ruta.stem).mkdir()
        nbformat.write(con_las_salidas(copias / ruta.name, ruta), tmp_path / ruta.stem / ruta.name)
    nbval = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with", RAIZ / "tests/nbval.cfg"]
    correr(colab, "-m", "pytest", "-q", *nbval, *[ruta.stem for ruta in NOTEBOOKS], en=tmp_path)
    for ruta in NOTEBOOKS:
        visto = json.loads((tmp_path / ruta.stem / "visto.json").read_text())
        assert visto["movidos"] == exploradores(ruta) and visto["widgets"] == "7.7.1", ruta
        assert not visto["ff"].startswith(str(RAIZ))


def test_una_copia_publicada_se_instala_desde_su_celda_de_preparacion(copia, tmp_path):
    correr(sys.executable, "curso.py", "publicar", copia.as_uri(), "main", en=copia)
    for orden in (
        "init -b main",
        "add -A",
        "-c user.name=prueba -c user.email=a@example.org commit -m x",
    ):
        correr("git", *orden.split(), en=copia)
    python = sobre("colab", tmp_path / "entorno")
    antes = instalados(python)
    (tmp_path / "vacia").mkdir()
    notebook = tmp_path / "vacia" / NOTEBOOKS[1].name
    publicada = leer(copia / "notebooks" / notebook.name)
    escribir(notebook, publicada | {"cells": publicada["cells"][:2]})  # Hasta la preparación.
    assert "site-packages" in conducir(python, notebook)["ff"]
    despues = instalados(python)
    assert [paquete.split()[0] for paquete in antes ^ despues] == ["freefall-lib"]
    shutil.rmtree(copia)  # La segunda vez no necesita la fuente.
    correr(python, "-c", fuente(leer(notebook)["cells"][1]), en=notebook.parent)


def test_una_rueda_instalada_afuera_corre_los_tres_metodos(copia, tmp_path):
    correr(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, copia, en=tmp_path)
    (rueda,) = tmp_path.glob("*.whl")
    biblioteca = [r for r in (copia / "freefall_lib").rglob("*") if r.is_file()]
    esperados = {ruta.relative_to(copia).as_posix() for ruta in biblioteca}
    assert esperados <= set(zipfile.ZipFile(rueda).namelist())
    python = sobre("colab", tmp_path / "entorno")
    # Sin índice: si Colab no cumpliera algún mínimo de pyproject.toml, fallaría.
    correr(python, "-m", "pip", "install", "--no-index", rueda, en=tmp_path)
    codigo = """
import freefall_lib as ff
assert "entorno" in ff.__file__ and len(ff.datos_de_fotopuertas()) == 119
modelo = ff.caida_libre(ff.datos_de_ejemplo(), g=(5, 15), sigma_t=0.02)
for metodo in ff.posterior_en_grilla, ff.metropolis_hastings, ff.abc_rechazo:
    print(metodo(modelo).resumen("g").media)"""
    medias = [float(x) for x in correr(python, "-c", codigo, en=tmp_path).split()]
    assert medias == pytest.approx([9.926] * 3, abs=0.06)


def test_repo2docker_acepta_el_repositorio(copia):
    opciones = ["--no-build", "--user-id", "1000", "--user-name", "jovyan"]
    receta = correr(sys.executable, "-m", "repo2docker", *opciones, copia, en=copia)
    assert "binder/environment.yml" in receta and "binder/postBuild" in receta


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    return sobre("binder", tmp_path_factory.mktemp("entorno"))


@pytest.fixture(scope="module")
def en_binder(binder, tmp_path_factory):
    copia = copiar_el_curso(tmp_path_factory.mktemp("binder"))
    correr("bash", "binder/postBuild", en=copia, PATH=f"{binder.parent}:{os.environ['PATH']}")
    assert NOTEBOOKS[0].name in correr(binder, "-m", "jupyterlab", "--show-config-json", en=copia)
    return copia


def test_binder_trae_todo_lo_que_importa_la_biblioteca(binder, en_binder):
    codigo = "import freefall_lib as ff; print(all(getattr(ff, n) for n in ff.__all__))"
    assert correr(binder, "-c", codigo, en="/").strip() == "True"


def test_binder_tiene_un_jupyterlab_que_no_mezcla_deslizadores_con_celdas(binder):
    version = correr(binder, "-m", "jupyterlab", "--version", en="/")
    assert Version(version) >= Version("4.7")


@pytest.mark.parametrize("ruta", MEMORIA_EN_MB, ids=lambda ruta: ruta.stem)
def test_en_el_entorno_de_binder_alcanzan_un_procesador_y_la_memoria(ruta, binder, en_binder):
    uno = str(min(os.sched_getaffinity(0)))
    visto = conducir(binder, en_binder / "notebooks" / ruta.name, "taskset", "-c", uno)
    print(ruta.stem, visto)
    assert visto["movidos"] == exploradores(ruta) and visto["MB"] < MEMORIA_EN_MB[ruta]

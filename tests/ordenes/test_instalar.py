"""La instalación. Un servidor local hace de índice de PyTorch y de salida a internet."""

import os
import platform
import subprocess
import sys
import sysconfig
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

import pytest
from packaging.requirements import Requirement

from scripts import instalar
from scripts.notebooks import RAIZ
from tests.ordenes.ayudas import ordenar

en_linux = pytest.mark.skipif(sys.platform != "linux", reason="Solo en Linux torch trae CUDA.")


@pytest.fixture
def curso(tmp_path, monkeypatch):
    """Un curso que solo pide torch."""
    (tmp_path / "requirements.txt").write_text("-r requirements-torch.txt")
    (tmp_path / "requirements-torch.txt").write_text("torch==2.13.0")
    monkeypatch.setattr(instalar, "RAIZ", tmp_path)
    monkeypatch.setattr(instalar, "ENTORNO", tmp_path / ".venv")
    monkeypatch.setattr(instalar, "PYTHON", tmp_path / ".venv/bin/python")
    return tmp_path


def escribir_rueda(carpeta, version):
    carpeta.mkdir(parents=True)
    with zipfile.ZipFile(carpeta / f"torch-{version}-py3-none-any.whl", "w") as rueda:
        for nombre, texto in {
            "METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }.items():
            rueda.writestr(f"torch-{version}.dist-info/{nombre}", texto)


@pytest.fixture
def pedidos(curso, monkeypatch):
    """Todo lo que pip pide a la red. Lo que iría a otro sitio llega como CONNECT, y se rechaza."""
    anotados = []

    class Indice(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            anotados.append(f"{self.command} {self.path}")

    escribir_rueda(curso / "indice/cpu/torch", "2.13.0+cpu")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Indice, directory=curso / "indice")) as web:
        threading.Thread(target=web.serve_forever).start()
        direccion = f"http://127.0.0.1:{web.server_port}"
        monkeypatch.setattr(instalar, "TORCH_SIN_CUDA", f"{direccion}/cpu")
        for nombre in [n for n in os.environ if n.startswith("PIP_") or "proxy" in n.lower()]:
            monkeypatch.delenv(nombre)
        monkeypatch.setenv("https_proxy", direccion)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        monkeypatch.setenv("PIP_RETRIES", "0")
        monkeypatch.delenv("PYTHONPATH", raising=False)
        yield anotados
        web.shutdown()


def instalado():
    return subprocess.check_output([instalar.PYTHON, "-m", "pip", "freeze"], text=True).strip()


@en_linux
def test_se_instala_el_torch_sin_cuda_y_se_rehace_si_desaparece_su_python(curso, pedidos, capsys):
    (curso / ".venv/bin").mkdir(parents=True)
    (curso / ".venv/pyvenv.cfg").write_text(f"home = {curso / 'borrado'}")
    (curso / ".venv/instalado.txt").write_text("una instalación anterior")
    for nombre in "python", "python3":
        (curso / ".venv/bin" / nombre).symlink_to(curso / "borrado/python3")
    instalar.preparar()
    assert ".venv-anterior-1" in capsys.readouterr().out and instalado() == "torch==2.13.0+cpu"
    assert (curso / ".venv-anterior-1/instalado.txt").read_text() == "una instalación anterior"
    assert all(pedido.startswith("GET /cpu/torch/") for pedido in pedidos)


@en_linux
def test_un_entorno_de_otra_version_de_python_no_funciona(curso):
    subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", curso / ".venv"])
    assert instalar._funciona()
    next(curso.glob(".venv/lib/python3.*")).rename(curso / ".venv/lib/python3.9")
    assert not instalar._funciona()


@en_linux
def test_con_fuentes_propias_no_se_consulta_ninguna_otra(curso, pedidos, monkeypatch):
    escribir_rueda(curso / "indice/espejo/torch", "2.13.0")
    monkeypatch.setenv("PIP_INDEX_URL", instalar.TORCH_SIN_CUDA.replace("/cpu", "/espejo"))
    instalar.preparar()
    assert instalado() == "torch==2.13.0"
    assert all(pedido.startswith("GET /espejo/torch/") for pedido in pedidos)


@pytest.fixture
def ordenes(curso, monkeypatch):
    """Las órdenes que se lanzan, sin ejecutarlas. La primera instalación se interrumpe."""
    lanzadas = []

    def llamar(orden, **_):
        lanzadas.append(orden[2:])
        instalar.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        instalar.PYTHON.touch()
        if len(lanzadas) == 2:
            raise KeyboardInterrupt
        return 0

    monkeypatch.setattr(subprocess, "call", llamar)
    monkeypatch.setattr(instalar, "_pip_tiene_fuentes_propias", lambda: True)
    monkeypatch.setattr(instalar, "_funciona", instalar.PYTHON.exists)
    with pytest.raises(KeyboardInterrupt):
        instalar.preparar()
    return lanzadas


def test_instala_una_vez_y_se_recupera_de_una_interrupcion(curso, ordenes):
    (curso / ".venv/mio.txt").write_text("agregado a mano")
    instalar.preparar()
    instalar.preparar()
    assert [orden[0] for orden in ordenes] == ["venv", "pip"] * 2
    assert (curso / ".venv-anterior-1/mio.txt").read_text() == "agregado a mano"
    (curso / "requirements-torch.txt").write_text("otra cosa")
    instalar.preparar()
    assert [orden[0] for orden in ordenes[4:]] == ["pip"]
    assert not (curso / ".venv-anterior-2").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Allí un enlace necesita permisos.")
@pytest.mark.parametrize("como", ["carpeta", "enlace", "enlace roto", "archivo"])
@pytest.mark.parametrize("funciona", [True, False])
def test_un_venv_ajeno_se_aparta_entero(curso, monkeypatch, capsys, como, funciona):
    venv = curso / ".venv"
    ajeno = venv if como == "carpeta" else curso / "ajeno"
    ajeno.mkdir()
    for nombre in "pyvenv.cfg", "tesis.txt":
        (ajeno / nombre).write_text(nombre)
    if como == "archivo":
        venv.write_text("otro entorno")
    elif como != "carpeta":
        venv.symlink_to(ajeno if como == "enlace" else "no existe")
    (curso / ".venv-anterior-1").symlink_to("tampoco existe")
    inodo = venv.lstat().st_ino
    monkeypatch.setattr(instalar, "_funciona", lambda: funciona)
    monkeypatch.setattr(instalar, "_crear_el_entorno", venv.mkdir)
    monkeypatch.setattr(instalar, "_pip_tiene_fuentes_propias", lambda: True)
    monkeypatch.setattr(instalar, "_pip", lambda *opciones: True)

    instalar.preparar()

    apartado = curso / ".venv-anterior-2"
    assert str(apartado) in capsys.readouterr().out and apartado.lstat().st_ino == inodo
    conservado = apartado if como == "carpeta" else ajeno
    assert sorted(ruta.read_text() for ruta in conservado.iterdir()) == ["pyvenv.cfg", "tesis.txt"]


def test_el_entorno_activado_no_se_aparta(curso, ordenes, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(curso / ".venv"))
    instalar.preparar()
    assert [orden[0] for orden in ordenes[2:]] == ["pip"] and not list(curso.glob(".venv-*"))


def test_los_paquetes_adicionales_se_instalan_una_vez(curso, ordenes):
    for contenido in "uno", "uno", "otro":
        (curso / "mas.txt").write_text(contenido)
        instalar.agregar("mas.txt")
    assert ordenes[2:] == [["pip", "install", "-r", "mas.txt"]] * 2


@pytest.mark.parametrize(
    "sistema, procesador, version, python, motivo",
    [
        ("Linux", "x86_64", "2.28", 11, ""),
        ("Linux", "aarch64", "2.41", 15, ""),
        ("Darwin", "arm64", "14.0", 13, ""),
        ("Darwin", "arm64", "26.1", 14, ""),
        ("Windows", "amd64", "", 15, ""),
        ("Linux", "x86_64", "2.36", 16, "3.11 a 3.15"),
        ("Linux", "x86_64", "2.9", 12, "glibc 2.28"),
        ("Linux", "x86_64", "", 12, "glibc 2.28"),
        ("Linux", "armv7l", "2.36", 12, "armv7l"),
        ("FreeBSD", "amd64", "", 12, "FreeBSD"),
        ("Darwin", "x86_64", "15.1", 12, "Intel"),
        ("Darwin", "arm64", "13.6.1", 12, "macOS 14"),
        ("Windows", "arm64", "", 12, "64 bits para Intel"),
    ],
)
def test_a_una_computadora_sin_paquetes_se_le_dice_por_que(
    curso, monkeypatch, sistema, procesador, version, python, motivo
):
    with monkeypatch.context() as otra:
        otra.setattr(platform, "system", lambda: sistema)
        otra.setattr(platform, "machine", lambda: procesador)
        otra.setattr(platform, "mac_ver", lambda: [version])
        otra.setattr(platform, "libc_ver", lambda: ("glibc" if version else "", version))
        otra.setattr(sysconfig, "get_platform", lambda: f"win-{procesador}")
        otra.setattr(sys, "version_info", (3, python, 0))
        assert bool(instalar.impedimento()) == bool(motivo)
        if motivo:
            with pytest.raises(SystemExit, match=f"{motivo}.*\nEn Colab"):
                instalar.preparar()
    assert not (curso / ".venv").exists()


@pytest.mark.parametrize(
    "sistema, python", list(product(["linux", "darwin", "win32"], range(11, 16)))
)
def test_cada_sistema_recibe_una_sola_version_de_cada_paquete(sistema, python):
    texto = "".join((RAIZ / f"requirements{n}.txt").read_text("utf-8") for n in ("", "-torch"))
    todos = [Requirement(linea) for linea in texto.splitlines() if linea[:1].isalpha()]
    entorno = {"sys_platform": sistema, "python_version": f"3.{python}"}
    elegidos = [r for r in todos if not r.marker or r.marker.evaluate(entorno)]
    assert sorted(r.name for r in elegidos) == sorted({r.name for r in todos})
    (torch,) = [r.specifier for r in elegidos if r.name == "torch"]
    assert ("2.13.0" in torch) == (sistema != "win32" and python < 15)


def test_una_orden_desconocida_muestra_la_ayuda():
    salida = ordenar("prubas")
    assert salida.returncode == 1 and "python curso.py pruebas" in salida.stderr

"""La puerta de entrada al curso. Solo necesita Python 3.11 a 3.15.

python curso.py                                   abre el curso en JupyterLab
python curso.py colab CARPETA [--sin-soluciones]  escribe copias que funcionan solas
python curso.py web CARPETA [--sin-soluciones]    escribe el curso como un sitio estático
python curso.py datos CARPETA [CANTIDAD] [LISTA]  simula un experimento por estudiante
python curso.py corregir CLAVE ENTREGAS           corrige la tarea, en una planilla
python curso.py publicar URL [REF]                escribe los enlaces a Colab y a Binder
python curso.py pruebas [opciones de pytest]      corre las pruebas
python curso.py salidas [NOTEBOOK ...]            ejecuta las notebooks y guarda sus salidas
python curso.py consignas [NOTEBOOK ...]          anota cómo se reparte un ejercicio cambiado
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("El curso necesita Python 3.11 a 3.15. Instalar uno de ellos, o usar Colab.")

import os
import signal
import subprocess
from pathlib import Path

from scripts.instalar import PYTHON, agregar, preparar
from scripts.notebooks import RAIZ

# Las órdenes que tienen un archivo con su nombre en scripts/.
SIN_INSTALAR = ("colab", "publicar", "consignas")
EN_EL_ENTORNO = ("salidas", "web", "datos", "corregir")


def ejecutar(python: Path | str, *argumentos: str, carpeta: Path | None = None) -> int:
    """Corre `python -m ...` y espera a que termine; Ctrl+C lo atiende el programa lanzado."""
    rutas = f"{Path(python).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    entorno = os.environ | {"PATH": rutas, "PYTHONUTF8": "1", "PYTHONPATH": str(RAIZ)}
    proceso = subprocess.Popen([python, "-m", *argumentos], cwd=carpeta, env=entorno)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: proceso.terminate())
    return proceso.wait()


def abrir(opciones: list[str]) -> int:
    """JupyterLab, solo para esta computadora y con una clave. Imprime la dirección."""
    print(
        "Si no se abre el navegador, copiar la dirección que aparece abajo. Ctrl+C cierra el curso."
    )
    sys.stdout.flush()
    return ejecutar(
        PYTHON,
        "jupyterlab",
        "--ip=127.0.0.1",
        "--allow-root",
        "--ServerApp.answer_yes=True",  # Si no, Ctrl+C pide confirmación.
        "--LabApp.default_url=/lab/tree/notebooks/01_problema.ipynb",
        *opciones,
        carpeta=RAIZ,
    )


def principal(argumentos: list[str]) -> int:
    """Reparte cada orden."""
    orden, *resto = argumentos or [""]
    if orden in ("-h", "--help", "ayuda"):
        print(__doc__)
        return 0
    if orden in SIN_INSTALAR:
        return ejecutar(sys.executable, f"scripts.{orden}", *resto)
    es_para_jupyter = orden == "" or orden.startswith("--")
    if not es_para_jupyter and orden not in ("pruebas", *EN_EL_ENTORNO):
        sys.exit(f"No existe la orden «{orden}».\n\n{__doc__}")

    preparar()
    if es_para_jupyter:
        return abrir(argumentos)
    os.environ["TQDM_DISABLE"] = "1"  # Una barra de progreso quedaría guardada en las salidas.
    if orden == "pruebas":
        return ejecutar(PYTHON, "pytest", *resto, carpeta=RAIZ)
    if orden == "web":
        agregar("requirements-web.txt")
    return ejecutar(PYTHON, f"scripts.{orden}", *resto)


if __name__ == "__main__":
    try:
        sys.exit(principal(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nInterrumpido. Al repetir la orden, la instalación empieza de nuevo.")

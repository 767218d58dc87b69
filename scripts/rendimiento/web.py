"""De abrir la lección 4 a ver un deslizador movido: la edición web frente a JupyterLab.

python -m scripts.rendimiento.web [CARPETA]   Sin una carpeta con el sitio, lo construye.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, sync_playwright

from ..notebooks import NOTEBOOKS, RAIZ

LECCION = NOTEBOOKS[3]
REPETICIONES = 5
DIRECCION_CON_CLAVE = re.compile(r"http://127\.0\.0\.1\S*token=\w{48}")
SIN_RED = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


class Silencioso(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def servir(sitio: Path) -> Iterator[str]:
    """La dirección del sitio, que queda bajo una subruta, como en GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Silencioso, directory=sitio.parent)) as web:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{web.server_port}/{sitio.name}/"
        web.shutdown()


@contextmanager
def jupyterlab(carpeta: Path) -> Iterator[str]:
    """La dirección de un JupyterLab de `python curso.py`, con una copia de las notebooks."""
    shutil.copytree(RAIZ / "notebooks", carpeta / "notebooks")
    ajustes = carpeta / "ajustes/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    ajustes.parent.mkdir(parents=True)
    ajustes.write_text('{"windowingMode": "none"}')  # Todas las celdas en la página.
    opciones = [
        "--no-browser",
        f"--ServerApp.root_dir={carpeta}",
        f"--LabApp.user_settings_dir={carpeta / 'ajustes'}",
        f"--LabApp.workspaces_dir={carpeta / 'espacios'}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    registro = carpeta / "registro.txt"
    with registro.open("w") as salida:
        servidor = subprocess.Popen([sys.executable, RAIZ / "curso.py", *opciones], stderr=salida)
    try:
        yield _esperar_la_direccion(servidor, registro)
    finally:
        servidor.terminate()
        servidor.wait(timeout=30)


def _esperar_la_direccion(servidor: subprocess.Popen, registro: Path) -> str:
    while servidor.poll() is None:
        url = DIRECCION_CON_CLAVE.search(registro.read_text())
        if url:
            return url[0]
        time.sleep(0.2)
    sys.exit(registro.read_text())


def mover(pagina: Page, explorador: Locator, control: str) -> None:
    """Lleva el control al final y espera a que la figura nueva esté lista."""
    imagen = explorador.locator("img").element_handle()
    antes = imagen.evaluate("imagen => imagen.src")
    explorador.locator(control).first.press("End")
    pagina.wait_for_function("([i, antes]) => i.src != antes && i.complete", arg=[imagen, antes])


def en_la_web(pagina: Page, url: str) -> float:
    """Segundos."""
    inicio = time.perf_counter()
    pagina.goto(f"{url}notebooks/{LECCION.stem}.html")
    mover(pagina, pagina.locator(".explorador").first, "input")
    segundos = time.perf_counter() - inicio
    pagina.close()
    return segundos


def en_jupyterlab(pagina: Page, url: str) -> float:
    """Segundos, con un kernel nuevo."""
    sesion = "window.jupyterapp?.shell.currentWidget?.sessionContext"
    inicio = time.perf_counter()
    pagina.goto(url.replace(NOTEBOOKS[0].name, LECCION.name) + "&reset")
    pagina.wait_for_function(f"{sesion}?.session?.kernel?.status === 'idle'")
    pagina.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    mover(pagina, pagina.locator(".widget-vbox:has(.widget-slider)").first, ".noUi-handle")
    segundos = time.perf_counter() - inicio
    pagina.evaluate(f"{sesion}.shutdown()")
    pagina.close()
    return segundos


def informar(nombre: str, medir: Callable[[], float]) -> float:
    """Descarta la primera vez, que calienta el servidor, y devuelve la mediana."""
    medir()
    tiempos = [medir() for _ in range(REPETICIONES)]
    mediana = statistics.median(tiempos)
    print(f"{nombre}: {mediana:.2f} s (de {min(tiempos):.2f} a {max(tiempos):.2f})", flush=True)
    return mediana


def comparar(sitio: Path, taller: Path) -> None:
    """JupyterLab aprovecha la caché del navegador; la web empieza cada vez sin ella."""
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=SIN_RED
        )
        with servir(sitio) as url:
            nueva = partial(chromium.new_page, reduced_motion="reduce")  # Que no se anime solo.
            web = informar("Edición web", lambda: en_la_web(nueva(), url))
        with jupyterlab(taller) as url:
            contexto = chromium.new_context()
            contexto.set_default_timeout(120_000)
            lab = informar("JupyterLab", lambda: en_jupyterlab(contexto.new_page(), url))
    print(f"La web tarda {lab / web:.0f} veces menos.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as taller:
        if len(sys.argv) > 1:
            sitio = Path(sys.argv[1]).resolve()
        else:
            sitio = Path(taller, "sitio")
            subprocess.check_call([sys.executable, RAIZ / "curso.py", "web", sitio])
        comparar(sitio, Path(taller))

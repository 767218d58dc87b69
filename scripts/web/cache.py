"""Guarda lo que dio cada notebook, para no ejecutarla de nuevo mientras nada de eso cambie.

Cada resultado es un zip, cuyo nombre es la huella de todo lo que lo determina.
"""

import hashlib
import os
import platform
import re
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

import matplotlib

from ..notebooks import RAIZ, Celda, fuente, tiene

CARPETA = Path(os.environ.get("CACHE_WEB") or RAIZ / ".cache/web").resolve()
EXTENSION = ".leccion-web"  # Propia, para no borrar nunca un archivo de otro.
VERSIONES_POR_NOTEBOOK = 3
# Una dirección de internet, otra notebook o una orden del sistema: la huella no los alcanza.
LEE_DE_AFUERA = re.compile(r"://|\.ipynb|%run\b|^\s*(!|%%)", re.MULTILINE)
VARIABLES_DE_ENTORNO = ("TQDM_", "MPL")


def se_puede_guardar(codigo: list[Celda]) -> bool:
    """La celda de preparación nombra una dirección, pero aquí no la usa."""
    propias = [celda for celda in codigo if not tiene(celda, "preparacion")]
    return not any(LEE_DE_AFUERA.search(fuente(celda)) for celda in propias)


def huella(codigo: list[Celda]) -> str:
    """Del código de las celdas, de los archivos que puede leer y de los programas instalados."""
    celdas = [(fuente(celda), celda["metadata"].get("tags", [])) for celda in codigo]
    rutas = [
        *_archivos(RAIZ / "notebooks"),
        *_archivos(RAIZ / "freefall_lib"),
        *RAIZ.glob("scripts/web/*.py"),
    ]
    archivos = {ruta.relative_to(RAIZ).as_posix(): _resumir(ruta) for ruta in sorted(rutas)}
    return hashlib.sha256(repr([celdas, archivos, _entorno()]).encode()).hexdigest()


def recuperar(clave: str, resultado: Path) -> bool:
    """Si hay algo guardado con esa huella, y está sano, lo deja en la carpeta `resultado`."""
    guardado = CARPETA / f"{clave}{EXTENSION}"
    try:
        with zipfile.ZipFile(guardado) as paquete:
            if paquete.testzip():
                return False
            paquete.extractall(resultado)
    except (OSError, zipfile.BadZipFile):
        return False
    guardado.touch()
    return True


def guardar(clave: str, resultado: Path) -> None:
    """El zip aparece entero o no aparece, aunque se interrumpa la orden."""
    CARPETA.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CARPETA) as temporal:
        borrador = Path(temporal, "borrador")
        with zipfile.ZipFile(borrador, "w") as paquete:
            for ruta in resultado.rglob("*"):
                paquete.write(ruta, ruta.relative_to(resultado))
        borrador.replace(CARPETA / f"{clave}{EXTENSION}")


def podar(notebooks: int) -> None:
    """Deja solo los resultados que se usaron hace menos tiempo."""
    guardados = sorted(CARPETA.glob(f"*{EXTENSION}"), key=os.path.getmtime, reverse=True)
    for viejo in guardados[VERSIONES_POR_NOTEBOOK * notebooks :]:
        viejo.unlink(missing_ok=True)


def _archivos(carpeta: Path) -> Iterator[Path]:
    """Sin las notebooks, para que editar una no afecte a las demás."""
    for lugar, subcarpetas, nombres in os.walk(carpeta, followlinks=True):
        subcarpetas[:] = set(subcarpetas) - {"__pycache__", ".ipynb_checkpoints"}
        yield from (Path(lugar, nombre) for nombre in nombres if not nombre.endswith(".ipynb"))


def _resumir(ruta: Path) -> str:
    with ruta.open("rb") as archivo:
        return hashlib.file_digest(archivo, "sha256").hexdigest()


def _entorno() -> list:
    paquetes = sorted({f"{paquete.name} {paquete.version}" for paquete in distributions()})
    variables = sorted(par for par in os.environ.items() if par[0].startswith(VARIABLES_DE_ENTORNO))
    estilo = _resumir(Path(matplotlib.matplotlib_fname()))
    return [sys.version, platform.machine(), paquetes, variables, estilo]

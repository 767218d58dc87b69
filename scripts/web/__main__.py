"""Construye el sitio en una carpeta temporal y, si todo salió bien, lo pasa a la definitiva."""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from ..edicion import leer_edicion, leer_orden
from ..notebooks import todas
from . import cache
from .abrir import escribir_descarga
from .destino import entregar, revisar
from .ejecucion import con_salidas
from .leccion import leccion
from .paginas import escribir_paginas
from .piezas import IMAGENES

AQUI = Path(__file__).parent
A_LA_VEZ = min(os.cpu_count() or 1, 4)  # Cada notebook ocupa un procesador y unos 500 MB.


def construir(taller: Path, con_soluciones: bool) -> Path:
    """Devuelve la carpeta que contiene el sitio."""
    sitio = taller / "sitio"
    fuentes = taller / "fuentes"
    lecciones = preparar_lecciones(sitio, con_soluciones)
    escribir_paginas(fuentes, sitio, lecciones, con_soluciones)

    ajustes = shutil.copytree(AQUI / "sphinx", taller / "sphinx")  # Sphinx escribe en ella.
    opciones = ["-q", "-c", str(ajustes), "-d", str(taller / "arboles"), str(fuentes), str(sitio)]
    if subprocess.call([sys.executable, "-m", "sphinx", *opciones]):
        sys.exit("Sphinx no pudo construir el sitio; el motivo está arriba.")
    return sitio


def preparar_lecciones(sitio: Path, con_soluciones: bool) -> dict[Path, str]:
    """El Markdown de cada notebook. Sus imágenes y su descarga quedan ya en el sitio."""
    imagenes = sitio / IMAGENES
    descargas = sitio / "descargas"
    imagenes.mkdir(parents=True)
    descargas.mkdir()
    rutas = todas()
    notebooks = [leer_edicion(ruta, con_soluciones) for ruta in rutas]
    for ruta, notebook in zip(rutas, notebooks):
        escribir_descarga(notebook, descargas / ruta.name, con_soluciones)

    print("Ejecutando las notebooks y dibujando sus deslizadores; la primera vez son unos minutos.")
    sys.stdout.flush()
    with ProcessPoolExecutor(A_LA_VEZ) as procesos:
        ejecutadas = list(procesos.map(con_salidas, notebooks, rutas, repeat(imagenes)))
    cache.podar(len(rutas))
    return {
        ruta: leccion(notebook, ruta, imagenes, con_soluciones)
        for ruta, notebook in zip(rutas, ejecutadas)
    }


if __name__ == "__main__":
    carpeta, con_soluciones = leer_orden("web")
    revisar(carpeta, con_soluciones)
    with tempfile.TemporaryDirectory() as taller:
        try:
            sitio = construir(Path(taller), con_soluciones)
        except ValueError as error:
            sys.exit(f"No se escribió el sitio. {error}")
        entregar(sitio, carpeta, con_soluciones)
    print(
        f"El sitio, {'con' if con_soluciones else 'sin'} soluciones, está en {carpeta}. "
        f"Para verlo, abrir {carpeta / 'index.html'}."
    )

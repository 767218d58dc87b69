"""Escribe copias de las notebooks que llevan adentro la biblioteca y funcionan solas."""

import base64
import hashlib
import io
import re
import sys
import textwrap
import zipfile
from pathlib import Path
from typing import Any

from .notebooks import NOTEBOOKS, RAIZ, cambiar_fuente, escribir, fuente, leer, tiene
from .publicar import INSIGNIAS

USO = "Uso: python curso.py colab CARPETA [--sin-soluciones]"
CELDA = '''\
# @title Biblioteca del curso: ejecutar esta celda; no hace falta abrirla
import base64
import io
import sys
import tempfile
import zipfile

PAQUETE = """
{paquete}
"""
if "freefall_lib" not in sys.modules:
    sys.path.insert(0, tempfile.mkdtemp(prefix="freefall_"))
    zipfile.ZipFile(io.BytesIO(base64.b64decode(PAQUETE))).extractall(sys.path[0])'''


def empaquetar() -> str:
    """La biblioteca, con sus datos y sus licencias, como un zip escrito en texto."""
    archivos = [r for r in (RAIZ / "freefall_lib").rglob("*") if r.suffix in (".py", ".csv", ".md")]
    contenido = io.BytesIO()
    with zipfile.ZipFile(contenido, "w") as paquete:
        for ruta in [RAIZ / "LICENSE", *sorted(archivos)]:
            ficha = zipfile.ZipInfo(ruta.relative_to(RAIZ).as_posix())
            paquete.writestr(ficha, ruta.read_bytes(), zipfile.ZIP_DEFLATED)
    return textwrap.fill(base64.b64encode(contenido.getvalue()).decode(), 1000)


def copiar(ruta: Path, paquete: str, con_soluciones: bool) -> dict[str, Any]:
    """La notebook sin salidas ni enlaces a otros archivos, y con la biblioteca plegada."""
    notebook = leer(ruta)
    celdas = [c for c in notebook["cells"] if con_soluciones or not tiene(c, "solucion")]
    for celda in celdas:
        if celda["cell_type"] == "code":
            celda.update(outputs=[], execution_count=None)
        else:
            texto = INSIGNIAS.sub("", fuente(celda))
            cambiar_fuente(celda, re.sub(r"\[([^][]+)\]\((?!https?:)[^()\s]+\)", r"\1", texto))
    posicion = next(i for i, celda in enumerate(celdas) if tiene(celda, "preparacion"))
    plegada = {"cellView": "form", "jupyter": {"source_hidden": True}}
    biblioteca = celdas[posicion] | {"id": "biblioteca", "metadata": plegada}
    cambiar_fuente(biblioteca, CELDA.format(paquete=paquete))
    notebook["cells"] = [*celdas[:posicion], biblioteca, *celdas[posicion:]]
    notebook["metadata"]["huella"] = huella(notebook)
    return notebook


def huella(notebook: dict[str, Any]) -> str:
    """Cambia si alguien edita una celda."""
    return hashlib.sha256(repr([fuente(c) for c in notebook["cells"]]).encode()).hexdigest()


def se_puede_reemplazar(ruta: Path) -> bool:
    """Solo si no existe o es una copia que nadie editó."""
    try:
        notebook = leer(ruta)
        return bool(notebook["metadata"]["huella"] == huella(notebook))
    except (OSError, ValueError, KeyError):
        return not ruta.exists()


def exportar(carpeta: Path, con_soluciones: bool = True) -> None:
    """Escribe todas las copias, o ninguna."""
    for ruta in NOTEBOOKS:
        if not se_puede_reemplazar(carpeta / ruta.name):
            sys.exit(
                f"{carpeta / ruta.name} ya existe y tiene cambios propios: elegir otra carpeta."
            )
    try:
        carpeta.mkdir(parents=True, exist_ok=True)
    except OSError:
        sys.exit(f"No se puede crear la carpeta {carpeta}.")
    paquete = empaquetar()
    for ruta in NOTEBOOKS:
        escribir(carpeta / ruta.name, copiar(ruta, paquete, con_soluciones))
    print(
        f"Hay {len(NOTEBOOKS)} notebooks en {carpeta}, listas para subir a Drive o al aula virtual."
    )


if __name__ == "__main__":
    carpetas = [argumento for argumento in sys.argv[1:] if argumento != "--sin-soluciones"]
    if len(carpetas) != 1 or carpetas[0].startswith("-"):
        sys.exit(USO)
    exportar(Path(carpetas[0]), con_soluciones="--sin-soluciones" not in sys.argv)

"""La carpeta del sitio lleva un inventario: solo se borra lo que escribió esta orden."""

import json
import shutil
import sys
from pathlib import Path

from ..edicion import YA_SIN_SOLUCIONES

INVENTARIO = ".sitio-del-curso.json"


def revisar(carpeta: Path, con_soluciones: bool) -> None:
    """Antes de trabajar: la carpeta debe ser nueva, estar vacía o tener un sitio anterior."""
    try:
        carpeta.mkdir(parents=True, exist_ok=True)
    except OSError:
        sys.exit(f"No se puede crear la carpeta {carpeta}.")
    if any(carpeta.iterdir()) and not (carpeta / INVENTARIO).exists():
        sys.exit(f"{carpeta} tiene archivos que no escribió esta orden: elegir otra carpeta.")
    if con_soluciones and not _inventario(carpeta)["con_soluciones"]:
        sys.exit(f"{carpeta} {YA_SIN_SOLUCIONES}")


def entregar(sitio: Path, carpeta: Path, con_soluciones: bool) -> None:
    """Reemplaza el sitio anterior, y deja lo que alguien le haya agregado."""
    viejos = set(_inventario(carpeta)["archivos"])
    presentes = _listar(carpeta)
    nuevos = _listar(sitio)
    ajenos = (presentes - viejos) & nuevos  # Los agregados que se perderían.
    if ajenos:
        sys.exit(f"{carpeta / min(ajenos)} no lo escribió esta orden: quitarlo de allí.")
    for nombre in presentes & viejos:
        (carpeta / nombre).unlink()
    inventario = {"con_soluciones": con_soluciones, "archivos": sorted(nuevos)}
    (carpeta / INVENTARIO).write_text(json.dumps(inventario), "utf-8")
    shutil.copytree(sitio, carpeta, dirs_exist_ok=True)


def _inventario(carpeta: Path) -> dict:
    if not (carpeta / INVENTARIO).exists():
        return {"con_soluciones": True, "archivos": []}
    return json.loads((carpeta / INVENTARIO).read_text("utf-8"))


def _listar(carpeta: Path) -> set[str]:
    return {ruta.relative_to(carpeta).as_posix() for ruta in carpeta.rglob("*") if ruta.is_file()}

"""Lee y escribe las notebooks del curso usando solo la biblioteca estándar."""

import json
from pathlib import Path
from typing import Any

RAIZ = Path(__file__).resolve().parent.parent
NOTEBOOKS = sorted((RAIZ / "notebooks").glob("[0-9][0-9]_*.ipynb"))


def leer(ruta: Path) -> dict[str, Any]:
    """La notebook, como diccionario."""
    return json.loads(ruta.read_text(encoding="utf-8"))


def escribir(ruta: Path, notebook: dict[str, Any]) -> None:
    """La guarda con el mismo formato que Jupyter."""
    texto = json.dumps(notebook, ensure_ascii=False, indent=1, sort_keys=True)
    ruta.write_text(texto + "\n", encoding="utf-8", newline="\n")


def fuente(celda: dict[str, Any]) -> str:
    """El texto de una celda."""
    return "".join(celda["source"])


def cambiar_fuente(celda: dict[str, Any], texto: str) -> None:
    """Reemplaza el texto de una celda."""
    celda["source"] = texto.splitlines(keepends=True)


def tiene(celda: dict[str, Any], etiqueta: str) -> bool:
    """Si la celda lleva esa etiqueta."""
    return etiqueta in celda["metadata"].get("tags", [])

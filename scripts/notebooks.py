"""Lee y escribe las notebooks del curso usando solo la biblioteca estándar."""

import json
import sys
from pathlib import Path
from typing import Any

RAIZ = Path(__file__).resolve().parent.parent
NOTEBOOKS = sorted((RAIZ / "notebooks").glob("[0-9][0-9]_*.ipynb"))
Notebook = dict[str, Any]
Celda = dict[str, Any]


def todas() -> list[Path]:
    """Las lecciones numeradas y cualquier otra notebook que un docente deje junto a ellas."""
    return sorted((RAIZ / "notebooks").glob("[!.]*.ipynb"))


def leer(ruta: Path) -> Notebook:
    """La notebook, como diccionario."""
    try:
        return json.loads(ruta.read_text(encoding="utf-8"))
    except ValueError:
        sys.exit(f"{ruta} está vacía o dañada: no se puede leer como una notebook.")


def escribir(ruta: Path, notebook: Notebook) -> None:
    """La guarda con el mismo formato que Jupyter."""
    texto = json.dumps(notebook, ensure_ascii=False, indent=1, sort_keys=True)
    ruta.write_text(texto + "\n", encoding="utf-8", newline="\n")


def fuente(celda: Celda) -> str:
    """El texto de una celda."""
    return "".join(celda["source"])


def cambiar_fuente(celda: Celda, texto: str) -> None:
    """Reemplaza el texto de una celda."""
    celda["source"] = texto.splitlines(keepends=True)


def tiene(celda: Celda, etiqueta: str) -> bool:
    """Si la celda lleva esa etiqueta."""
    return etiqueta in celda["metadata"].get("tags", [])


def agregar_codigo(notebook: Notebook, texto: str, nombre: str, **metadatos: Any) -> None:
    """Inserta una celda plegada antes de la primera de código."""
    celdas = notebook["cells"]
    nueva: Celda = {"cell_type": "code", "execution_count": None, "outputs": []}
    nueva["metadata"] = {"cellView": "form", "jupyter": {"source_hidden": True}} | metadatos
    if notebook["nbformat_minor"] >= 5:  # Antes, las celdas no tenían identificador.
        nueva["id"] = nombre
    cambiar_fuente(nueva, texto)
    posicion = next((i for i, c in enumerate(celdas) if c["cell_type"] == "code"), len(celdas))
    celdas.insert(posicion, nueva)

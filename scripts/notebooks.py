"""Lee y escribe las notebooks del curso usando solo la biblioteca estándar."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

RAIZ = Path(__file__).resolve().parent.parent
NOTEBOOKS = sorted((RAIZ / "notebooks").glob("[0-9][0-9]_*.ipynb"))
ETIQUETAS_DE_SOLUCION = {"solucion", "solución", "soluciones", "solution"}
VERSION_CON_IDENTIFICADORES = 5  # Antes del formato 4.5, las celdas no los tenían.
Notebook = dict[str, Any]
Celda = dict[str, Any]


def todas() -> list[Path]:
    """Las lecciones numeradas y cualquier otra notebook que un docente deje junto a ellas."""
    return sorted((RAIZ / "notebooks").glob("[!.]*.ipynb"))


def elegir(nombres: list[str]) -> list[Path]:
    """Las notebooks cuyo nombre contiene alguno de esos textos; sin ninguno, todas."""
    elegidas = set()
    for nombre in nombres:
        coinciden = [ruta for ruta in todas() if Path(nombre).name in ruta.name]
        if not coinciden:
            sys.exit(f"Ninguna notebook se llama así: {nombre}.")
        elegidas.update(coinciden)
    return sorted(elegidas) or todas()


def leer(ruta: Path) -> Notebook:
    """La notebook, como diccionario."""
    try:
        return json.loads(ruta.read_text(encoding="utf-8"))
    except ValueError:
        sys.exit(f"{ruta} está vacía o dañada: no se puede leer como una notebook.")


def escribir(ruta: Path, notebook: Notebook) -> None:
    """La guarda con el mismo formato que Jupyter."""
    texto = json.dumps(notebook, ensure_ascii=False, indent=1, sort_keys=True)
    escribir_texto(ruta, texto + "\n")


def escribir_texto(ruta: Path, texto: str) -> None:
    """Si la escritura se corta, como con el disco lleno, el archivo anterior sigue entero."""
    ruta = ruta.resolve()  # Si es un enlace, sigue siéndolo.
    borrador = ruta.with_name(f".{ruta.name}.{os.getpid()}")
    try:
        borrador.write_text(texto, encoding="utf-8", newline="\n")
        if ruta.exists():
            shutil.copymode(ruta, borrador)
        borrador.replace(ruta)
    finally:
        borrador.unlink(missing_ok=True)


def fuente(celda: Celda) -> str:
    """El texto de una celda."""
    return "".join(celda["source"])


def cambiar_fuente(celda: Celda, texto: str) -> None:
    """Reemplaza el texto de una celda."""
    celda["source"] = texto.splitlines(keepends=True)


def tiene(celda: Celda, etiqueta: str) -> bool:
    """Si la celda lleva esa etiqueta."""
    return etiqueta in celda["metadata"].get("tags", [])


def es_solucion(celda: Celda) -> bool:
    """Si lleva la etiqueta, escrita de una manera o de otra."""
    etiquetas = celda["metadata"].get("tags", [])
    return any(etiqueta.lower() in ETIQUETAS_DE_SOLUCION for etiqueta in etiquetas)


def celdas_de_codigo(notebook: Notebook) -> list[Celda]:
    """Las celdas que se ejecutan, en orden."""
    return [celda for celda in notebook["cells"] if celda["cell_type"] == "code"]


def quitar_salidas(notebook: Notebook) -> None:
    """La deja como si nunca se hubiera ejecutado."""
    for celda in celdas_de_codigo(notebook):
        celda["outputs"] = []
        celda["execution_count"] = None
    notebook["metadata"].pop("widgets", None)  # Guarda lo que mostraban los deslizadores.


def agregar_codigo(notebook: Notebook, texto: str, nombre: str, **metadatos: Any) -> None:
    """Inserta una celda plegada antes de la primera de código."""
    nueva: Celda = {"cell_type": "code", "execution_count": None, "outputs": []}
    nueva["metadata"] = {"cellView": "form", "jupyter": {"source_hidden": True}} | metadatos
    if notebook["nbformat_minor"] >= VERSION_CON_IDENTIFICADORES:
        nueva["id"] = nombre
    cambiar_fuente(nueva, texto)
    tipos = [celda["cell_type"] for celda in notebook["cells"]]
    posicion = tipos.index("code") if "code" in tipos else len(tipos)
    notebook["cells"].insert(posicion, nueva)

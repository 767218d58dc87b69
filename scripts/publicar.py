"""Escribe la dirección del repositorio en el README y en las notebooks."""

import re
import shutil
import subprocess
import sys
from urllib.parse import quote

from .notebooks import (
    NOTEBOOKS,
    RAIZ,
    Notebook,
    agregar_codigo,
    cambiar_fuente,
    escribir,
    escribir_texto,
    fuente,
    leer,
    tiene,
    todas,
)

USO = "Uso: python curso.py publicar https://github.com/CUENTA/REPOSITORIO [RAMA O ETIQUETA]"
INSIGNIA = r"\[!\[Abrir en (?:Colab|Binder)\]\(\S+?\)\]\(\S+\)"
INSIGNIAS = re.compile(rf"\n\n{INSIGNIA}(?: {INSIGNIA})?")
COLAB = "https://colab.research.google.com"
REFERENCIA = r"\w[\w-]*([./][\w-]+)*"
GITHUB = r"(?:https://(?:www\.)?github\.com/|git@github\.com:)([\w-]+/[\w.-]+?)(?:\.git)?/?"
OTRO = r"https://(?!(?:www\.)?github\.com\b)[\w-]+(\.[\w-]+)+(:\d+)?(/[\w.~-]+){2,}/?"
LOCAL = r"file:///[\w./:%~-]+"


def insignias(url: str, ref: str, notebook: str) -> str:
    """Colab solo abre notebooks de GitHub, y a un repositorio local no llega ningún servicio."""
    ruta = f"notebooks/{quote(notebook)}"
    enlaces = []
    origen = f"git/{quote(url, safe='')}"
    if github := re.fullmatch(GITHUB, url):
        origen = f"gh/{github[1]}"
        destino = f"{COLAB}/github/{github[1]}/blob/{ref}/{ruta}"
        enlaces.append(f"[![Abrir en Colab]({COLAB}/assets/colab-badge.svg)]({destino})")
    if url.startswith("https:"):
        destino = f"https://mybinder.org/v2/{origen}/{quote(ref, safe='')}?urlpath=lab/tree/{ruta}"
        enlaces.append(f"[![Abrir en Binder](https://mybinder.org/badge_logo.svg)]({destino})")
    return "\n\n" + " ".join(enlaces) if enlaces else ""


def bajo_el_titulo(texto: str, nuevas: str) -> str:
    """Pone las insignias tras la primera línea, en lugar de las que hubiera."""
    titulo, salto, resto = INSIGNIAS.sub("", texto).partition("\n")
    return titulo + nuevas + salto + resto


def apuntar(notebook: Notebook, nombre: str, url: str, ref: str) -> None:
    """Escribe la dirección en sus insignias y en su celda de preparación."""
    portada = notebook["cells"][0]
    if portada["cell_type"] == "markdown":
        cambiar_fuente(portada, bajo_el_titulo(fuente(portada), insignias(url, ref, nombre)))
    linea = f'FUENTE = "git+{url.rstrip("/")}@{ref}"'
    for celda in notebook["cells"]:
        if tiene(celda, "preparacion"):
            cambiar_fuente(celda, re.sub(r"(?m)^FUENTE = .*", linea, fuente(celda)))


def publicar(url: str, ref: str) -> None:
    """Valida todo antes de escribir nada."""
    if github := re.fullmatch(GITHUB, url, re.ASCII):
        url = f"https://github.com/{github[1]}"
    elif not re.fullmatch(f"{OTRO}|{LOCAL}", url, re.ASCII) or "/-/" in url:
        sys.exit(f"«{url}» no es la dirección de un repositorio git, sin usuario ni clave.\n{USO}")
    if not re.fullmatch(REFERENCIA, ref, re.ASCII):
        sys.exit(f"«{ref}» no es el nombre de una rama, una etiqueta o un commit.\n{USO}")

    readme = RAIZ / "README.md"
    texto = bajo_el_titulo(readme.read_text("utf-8"), insignias(url, ref, NOTEBOOKS[0].name))
    notebooks = {ruta: leer(ruta) for ruta in todas()}
    primera = notebooks[NOTEBOOKS[0]]
    preparacion = next(fuente(celda) for celda in primera["cells"] if tiene(celda, "preparacion"))
    for ruta, notebook in notebooks.items():
        if not any(tiene(celda, "preparacion") for celda in notebook["cells"]):
            agregar_codigo(notebook, preparacion, "preparacion", tags=["preparacion"])
        apuntar(notebook, ruta.name, url, ref)
        escribir(ruta, notebook)
    escribir_texto(readme, texto)
    print(f"El curso apunta a {url}, en {ref}. Falta hacer commit y subir los cambios.")


def rama_actual() -> str:
    """La rama en uso, o main si esto no es un clon de git."""
    if not (RAIZ / ".git").exists():
        return "main"
    if not shutil.which("git"):
        sys.exit(f"Sin git no se sabe cuál es la rama en uso: escribirla al final.\n{USO}")
    orden = ["git", "branch", "--show-current"]
    salida = subprocess.run(orden, cwd=RAIZ, capture_output=True, text=True)
    return salida.stdout.strip() or "main"


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(USO)
    publicar(sys.argv[1], sys.argv[2] if len(sys.argv) == 3 else rama_actual())

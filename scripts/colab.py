"""Escribe copias de las notebooks que llevan adentro la biblioteca y funcionan solas."""

import base64
import hashlib
import io
import json
import re
import sys
import zipfile
from pathlib import Path

from .archivos import necesarios, presentes
from .edicion import YA_SIN_SOLUCIONES, leer_edicion, leer_orden, tiene_soluciones
from .notebooks import (
    RAIZ,
    Notebook,
    agregar_codigo,
    cambiar_fuente,
    escribir,
    fuente,
    quitar_salidas,
    todas,
)
from .publicar import INSIGNIAS

ENLACE_LOCAL = re.compile(r"\[([^][]+)\]\([\w./%-]+\.(?:ipynb|md|py|csv|LICENSE)(?:#[^()\s]*)?\)")
# VS Code no pliega las celdas: el paquete va al final y en un solo renglón, para que no estorbe.
CELDA = """\
# @title Biblioteca del curso: ejecutar esta celda; no hace falta leerla
def _desempacar(paquete):
    import base64, io, os, sys, tempfile, zipfile

    archivos = zipfile.ZipFile(io.BytesIO(base64.b64decode(paquete)))
    propios = {propios}
    archivos.extractall(members=[nombre for nombre in propios if not os.path.exists(nombre)])
    if "freefall_lib" not in sys.modules:
        sys.path.insert(0, tempfile.mkdtemp(prefix="freefall_"))
        archivos.extractall(sys.path[0], set(archivos.namelist()) - set(propios))


_desempacar("{paquete}")"""


def empaquetar(propios: dict[str, bytes]) -> str:
    """La biblioteca, con sus datos y sus licencias, y esos archivos: un zip escrito en texto."""
    archivos = {}
    for ruta in [RAIZ / "LICENSE", *sorted((RAIZ / "freefall_lib").rglob("*"))]:
        nombre = ruta.relative_to(RAIZ).as_posix()
        if ruta.is_file() and "/." not in nombre and "__pycache__" not in nombre:
            archivos[nombre] = ruta.read_bytes()
    archivos.update(propios)
    comprimido = io.BytesIO()
    with zipfile.ZipFile(comprimido, "w") as paquete:
        for nombre, contenido in archivos.items():
            paquete.writestr(zipfile.ZipInfo(nombre), contenido, zipfile.ZIP_DEFLATED)
    return base64.b64encode(comprimido.getvalue()).decode()


def independizar(notebook: Notebook, nombre: str) -> list[str]:
    """La deja sin salidas ni enlaces locales, y con la biblioteca y sus archivos adentro.

    Devuelve los nombres de esos archivos.
    """
    propios = necesarios(notebook, nombre)
    if propios:
        print(f"{nombre} lleva adentro: {', '.join(propios)}.")
    quitar_salidas(notebook)
    for celda in notebook["cells"]:
        if celda["cell_type"] != "code":
            sin_insignias = INSIGNIAS.sub("", fuente(celda))
            cambiar_fuente(celda, ENLACE_LOCAL.sub(r"\1", sin_insignias))
    codigo = CELDA.format(propios=list(propios), paquete=empaquetar(propios))
    agregar_codigo(notebook, codigo, "biblioteca")
    notebook["metadata"]["huella"] = huella(notebook)
    return list(propios)


def huella(notebook: Notebook) -> str:
    """Cambia si alguien edita una celda."""
    textos = [fuente(celda) for celda in notebook["cells"]]
    return hashlib.sha256(repr(textos).encode()).hexdigest()


def copias_en(carpeta: Path) -> dict[str, Notebook]:
    """Las notebooks de la carpeta que escribió esta orden, aunque después las hayan editado."""
    copias = {}
    for ruta in sorted(carpeta.glob("*.ipynb")):
        try:
            notebook = json.loads(ruta.read_text("utf-8"))
            if "huella" in notebook["metadata"]:
                copias[ruta.name] = notebook
        except (OSError, ValueError, KeyError):
            continue  # No es una copia, y por eso nunca se reemplaza.
    return copias


def esta_intacta(copia: Notebook) -> bool:
    """Las salidas también son trabajo de alguien: allí queda, por ejemplo, un informe."""
    tiene_salidas = any(celda.get("outputs") for celda in copia["cells"])
    return copia["metadata"]["huella"] == huella(copia) and not tiene_salidas


def revisar(carpeta: Path, nombres: list[str], con_soluciones: bool) -> None:
    """Se niega a perder el trabajo de alguien y a dejar soluciones al alcance de estudiantes."""
    copias = copias_en(carpeta)
    intactas = [nombre for nombre, copia in copias.items() if esta_intacta(copia)]
    for nombre in nombres:
        if (carpeta / nombre).exists() and nombre not in intactas:
            sys.exit(f"{carpeta / nombre} ya existe y tiene cambios propios: elegir otra carpeta.")
    resueltas = [nombre for nombre, copia in copias.items() if tiene_soluciones(copia)]
    if con_soluciones and copias and not resueltas:
        sys.exit(f"{carpeta} {YA_SIN_SOLUCIONES}")
    sobrantes = [nombre for nombre in resueltas if nombre not in nombres]
    if sobrantes and not con_soluciones:
        sys.exit(f"{carpeta / sobrantes[0]} tiene soluciones: quitarla, o elegir otra carpeta.")


def exportar(carpeta: Path, con_soluciones: bool = True) -> None:
    """Escribe todas las copias, o ninguna."""
    notebooks = {ruta.name: leer_edicion(ruta, con_soluciones) for ruta in todas()}
    revisar(carpeta, list(notebooks), con_soluciones)
    incluidos = []
    try:
        for nombre, notebook in notebooks.items():
            incluidos += independizar(notebook, nombre)
    except ValueError as error:
        sys.exit(f"No se escribió ninguna copia. {error}")
    try:
        carpeta.mkdir(parents=True, exist_ok=True)
    except OSError:
        sys.exit(f"No se puede crear la carpeta {carpeta}.")
    for nombre, notebook in notebooks.items():
        escribir(carpeta / nombre, notebook)
    afuera = [archivo for archivo in presentes() if archivo not in incluidos]
    if afuera:
        print(f"No van, porque ninguna celda de código los pide: {', '.join(afuera)}.")
    print(
        f"Hay {len(notebooks)} notebooks {'con' if con_soluciones else 'sin'} soluciones "
        f"en {carpeta}, listas para subir a Drive o al aula virtual."
    )


if __name__ == "__main__":
    exportar(*leer_orden("colab"))

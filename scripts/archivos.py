"""Qué archivos de notebooks/ necesita una notebook, según los textos de sus celdas de código."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from .notebooks import RAIZ, Notebook, celdas_de_codigo, fuente, tiene

CARPETA = RAIZ / "notebooks"
MAXIMO_DE_MB = 5
BYTES_DEL_ENCABEZADO = 2000
NOMBRES_POR_MENSAJE = 5
TEXTO_O_COMENTARIO = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|#.*""")
MODULO = re.compile(r"(?m)^\s*(?:import|from) (\w+)")
OCULTO_O_NOTEBOOK = re.compile(r"(^|/)(\.|__)|\.ipynb$")
CLAVE = re.compile(r"(^|/)(claves?|correcci[oó]n)(?![a-z])", re.IGNORECASE)
HUECO = re.compile(r"\{[^{}]*\}|%\d*[ds]")  # f"{n}.csv", "%d.csv"
EXTENSION_SUMADA = re.compile(r"""\+\s*(["'])(?=\.\w+\1)""")  # n + ".csv" es como f"{n}.csv".


def presentes() -> list[str]:
    """Todo lo que hay en la carpeta, salvo las notebooks y lo oculto."""
    rutas = [ruta for ruta in CARPETA.rglob("*.*") if ruta.is_file()]
    nombres = [ruta.relative_to(CARPETA).as_posix() for ruta in rutas]
    return sorted(nombre for nombre in nombres if not OCULTO_O_NOTEBOOK.search(nombre))


def necesarios(notebook: Notebook, nombre: str) -> dict[str, bytes]:
    """El contenido de cada archivo que nombra entero. Si no puede llevar alguno, dice por qué."""
    textos = _textos(notebook)
    nombrados = sorted(texto for texto in textos if os.path.isfile(CARPETA / texto))
    archivos = {_relativo(texto, nombre): (CARPETA / texto).read_bytes() for texto in nombrados}
    for archivo, contenido in archivos.items():
        if CLAVE.search(archivo) or b"g verdadera" in contenido[:BYTES_DEL_ENCABEZADO]:
            raise ValueError(
                f"{nombre} nombra a {archivo}, que puede ser la clave de una tarea: se llama "
                "«clave» o «correccion», o tiene una «g verdadera». Para que no se reparta, pasar "
                "esa notebook a una subcarpeta; si no es una clave, cambiar ese nombre."
            )
    megabytes = sum(len(contenido) for contenido in archivos.values()) / 1e6
    if megabytes > MAXIMO_DE_MB:
        raise ValueError(
            f"Los archivos de {nombre} pasan de {MAXIMO_DE_MB} MB: {', '.join(archivos)}."
        )
    _revisar_nombres_armados(textos, set(archivos), nombre)
    return archivos


def _textos(notebook: Notebook) -> set[str]:
    """Los que van entre comillas, solos o tras una carpeta, y los módulos que se importan.

    No cuentan las celdas con la etiqueta «guarda»: lo que nombran son resultados, y no datos.
    """
    celdas = [celda for celda in celdas_de_codigo(notebook) if not tiene(celda, "guarda")]
    codigo = "\n".join(fuente(celda) for celda in celdas)
    codigo = EXTENSION_SUMADA.sub(r"\1{}", codigo)
    textos = {dobles or simples for dobles, simples in TEXTO_O_COMENTARIO.findall(codigo)}
    textos.discard("")
    carpetas = [texto for texto in textos if _es_una_carpeta(texto)]
    tras_una_carpeta = {f"{carpeta}/{texto}" for carpeta in carpetas for texto in textos}
    modulos = {f"{modulo}.py" for modulo in MODULO.findall(codigo)}
    return textos | tras_una_carpeta | modulos


def _es_una_carpeta(texto: str) -> bool:
    """Sin alguna letra no cuenta: "." y "/" suelen ser un formato o un separador."""
    return bool(re.search(r"\w", texto)) and os.path.isdir(CARPETA / texto)


def _relativo(texto: str, notebook: str) -> str:
    ruta = Path(os.path.normpath(texto))
    if ruta.anchor or ".." in ruta.parts or ruta.suffix == ".ipynb":
        raise ValueError(
            f"{notebook} nombra a {texto}, que no puede ir con su copia. Solo van archivos de "
            "notebooks/, escritos con una ruta relativa, que no sean otras notebooks."
        )
    return ruta.as_posix()


def _revisar_nombres_armados(textos: set[str], incluidos: set[str], notebook: str) -> None:
    """Llevar todo lo que coincide con f"{grupo}.csv" podría repartir algo que no se quería."""
    archivos = presentes()
    for texto in sorted(textos):
        patron = Path(HUECO.sub("*", texto))
        coinciden = [archivo for archivo in archivos if _coincide(archivo, patron)]
        if coinciden and incluidos.isdisjoint(coinciden):
            raise ValueError(
                f"{notebook} arma un nombre con «{texto}», que coincide con "
                f"{', '.join(coinciden[:NOMBRES_POR_MENSAJE])}. Si lee esos archivos, escribir "
                "cada nombre entero y entre comillas en una celda de código. Si son resultados "
                "que guarda, ponerle la etiqueta «guarda» a la celda que los escribe. Si no los "
                "usa, sacarlos de notebooks/."
            )


def _coincide(archivo: str, patron: Path) -> bool:
    """El patrón necesita una extensión fija, y un hueco no puede abarcar varias carpetas."""
    extension = patron.suffix.removeprefix(".")
    if not extension.isalnum() or len(Path(archivo).parts) != len(patron.parts):
        return False
    return fnmatchcase(archivo, patron.as_posix())

"""Busca las líneas entregadas en notebooks, textos y planillas. No ejecuta nada."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

from bs4 import BeautifulSoup

from .clave import Numeros
from .planillas import Fila, como_texto, contenido_de, hojas_de

# Una línea es el nombre de un archivo y varios números, unidos siempre por el mismo signo.
ARCHIVO = r"datos_?\d{1,4}(?!\d)(?:[^,;|\t]{0,20}\.csv)?|[\w()-]{1,50}\.csv|pr[aá]ctica"
NUMERO = r"[-−]?(?:\d+(?:\.\d+|,\d+(?![.\d]))?|nan|inf)"
LINEA = re.compile(
    rf"(?P<archivo>{ARCHIVO}) *(?P<signo>[,;|\t ]) *"
    rf"(?P<numeros>{NUMERO}(?: *(?P=signo) *{NUMERO})+)",
    re.IGNORECASE,
)
NUMERO_DE_ARCHIVO = re.compile(r"datos_?(\d{1,4})", re.IGNORECASE)
OCULTOS = (".", "~$", "__MACOSX")  # Los dejan Jupyter, Excel y macOS.
LARGO_DE_UNA_CITA = 150


@dataclass(frozen=True)
class Entrega:
    """Una línea entregada; o algo que se entregó y no la tiene, con el motivo."""

    origen: str
    rotulos: tuple[str, ...] = ()  # Dónde puede estar el nombre, desde la carpeta hacia adentro.
    archivo: str = ""
    numeros: Numeros = ()
    problema: str = ""


def reunir(lugares: list[Path], del_docente: set[bytes]) -> list[Entrega]:
    """Cada archivo de esos lugares da al menos una entrega, aunque no se lo pueda leer."""
    entregas = []
    for lugar in (lugar.resolve() for lugar in lugares):
        if not lugar.exists():
            raise ValueError(f"No se encuentra «{lugar}».")
        for ruta in sorted(lugar.rglob("*")) if lugar.is_dir() else [lugar]:
            if ruta.is_symlink() or not ruta.is_dir():
                entregas += _leer(ruta, ruta.relative_to(lugar.parent), del_docente)
    return entregas


def _leer(ruta: Path, relativa: Path, del_docente: set[bytes]) -> list[Entrega]:
    origen = relativa.as_posix()
    if any(parte.startswith(OCULTOS) for parte in relativa.parts[1:]):
        return [Entrega(origen, problema="Es un archivo oculto: no se leyó.")]

    base = Entrega(origen, (*relativa.parent.parts, relativa.stem))
    try:
        contenido = contenido_de(ruta)
        if contenido in del_docente:
            return [
                Entrega(origen, problema="Es una clave, un reparto o una corrección: no se leyó.")
            ]
        if ruta.suffix == ".ipynb" or contenido.startswith(b"{"):  # Drive omite la extensión.
            return _de_una_notebook(como_texto(contenido), base)
        if ruta.suffix in (".html", ".htm"):  # El «texto en línea» de un aula virtual.
            texto = BeautifulSoup(como_texto(contenido), "html.parser").get_text("\n")
            return _de_un_texto(texto, base, "La página no tiene la línea.")
        return _de_una_tabla(contenido, base)
    except ValueError as error:
        return [replace(base, problema=str(error))]


def _de_una_notebook(texto: str, base: Entrega) -> list[Entrega]:
    """Solo cuenta lo impreso: los enunciados y las soluciones traen líneas de ejemplo."""
    impreso = ""
    try:
        for celda in json.loads(texto)["cells"]:
            for salida in celda.get("outputs", []):
                impreso += "".join(salida.get("text", ""))
                impreso += "".join(salida.get("data", {}).get("text/plain", ""))
            impreso += "\n"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("La notebook está vacía o dañada.") from None
    sin_linea = "La notebook no muestra la línea: se guardó sin resolver o sin ejecutar esa celda."
    return _de_un_texto(impreso, base, sin_linea)


def _de_un_texto(texto: str, base: Entrega, sin_linea: str) -> list[Entrega]:
    """Es de una sola persona: si repite la misma línea, cuenta una vez."""
    renglones = texto.replace("\xa0", " ").splitlines()
    entregas = [entrega for renglon in renglones for entrega in _lineas(renglon, base)]
    return list(dict.fromkeys(entregas)) or [replace(base, problema=sin_linea)]


def _de_una_tabla(contenido: bytes, base: Entrega) -> list[Entrega]:
    """Cada fila puede ser de otra persona, así que también se informan las que no tienen línea."""
    entregas = []
    for hoja, filas in hojas_de(contenido).items():
        for fila in filas:
            origen = f"{base.origen}, fila {fila.numero}" + (f" de «{hoja}»" if hoja else "")
            entregas += _de_una_fila(fila, replace(base, origen=origen))
    if any(entrega.archivo for entrega in entregas):
        return entregas
    return [replace(base, problema=entregas[0].problema if entregas else "Está vacío.")]


def _de_una_fila(fila: Fila, base: Entrega) -> list[Entrega]:
    texto = "\t".join(fila.celdas)
    con_rotulo = replace(base, rotulos=(*base.rotulos, LINEA.sub("\t", texto)))
    entregas = _lineas(texto, con_rotulo)
    if entregas:
        return entregas
    archivo = _original(texto) if NUMERO_DE_ARCHIVO.search(texto) else ""
    problema = f"No se reconoce la línea en «{str(fila)[:LARGO_DE_UNA_CITA]}»."
    return [replace(con_rotulo, archivo=archivo, problema=problema)]


def _lineas(texto: str, base: Entrega) -> list[Entrega]:
    entregas = []
    for linea in LINEA.finditer(texto):
        escritos = re.findall(NUMERO, linea["numeros"], re.IGNORECASE)
        numeros = tuple(float(n.replace(",", ".").replace("−", "-")) for n in escritos)
        entregas.append(replace(base, archivo=_original(linea["archivo"]), numeros=numeros))
    return entregas


def _original(archivo: str) -> str:
    """«datos_07 (1).csv», que deja una segunda descarga, es datos_07.csv."""
    numero = NUMERO_DE_ARCHIVO.search(archivo)
    return f"datos_{int(numero[1]):02}.csv" if numero else archivo

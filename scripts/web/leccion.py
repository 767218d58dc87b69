"""Escribe una notebook ya ejecutada como una página de Markdown."""

import base64
import re
from collections.abc import Iterator
from html import escape
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..notebooks import Celda, Notebook, fuente, tiene
from ..publicar import INSIGNIAS
from .abrir import INSIGNIA, instrucciones
from .ejecucion import WIDGET
from .explorador import explorador, figura
from .piezas import DENSIDAD, bloque, guardar_imagen, texto_impreso

AULA = '<button class="boton" id="aula" aria-keyshortcuts="A">Modo aula</button>'
SUBTITULO = re.compile(r"^##+ (.*)", re.MULTILINE)
PLEGADA = re.compile(r"# ?@title(.*)\n?")


def leccion(notebook: Notebook, ruta: Path, imagenes: Path, con_soluciones: bool) -> str:
    """El título, los botones y todas las celdas, menos las que solo sirven en Jupyter."""
    celdas = [celda for celda in notebook["cells"] if not tiene(celda, "preparacion")]
    # Las insignias son imágenes de otros sitios, y abren la edición completa.
    servicios = dict(INSIGNIA.findall(fuente(celdas[0]))) if celdas and con_soluciones else {}
    partes = []
    numeros = count(1)  # De los exploradores.
    seccion = ""
    for celda in celdas:
        if not fuente(celda) or tiene(celda, "solo-jupyter"):
            continue
        if celda["cell_type"] == "markdown" and not _solo_un_lugar(celda):
            partes.append(_prosa(celda))
            subtitulos = SUBTITULO.findall(fuente(celda))
            seccion = subtitulos[-1] if subtitulos else seccion
        elif celda["cell_type"] == "code":
            partes.append(_codigo(fuente(celda)))
            if not _es_ejercicio(celda) and all(_exploradores(celda)):
                partes += [_salida(salida, imagenes, numeros) for salida in celda["outputs"]]
        motivo = _motivo_para_abrirla(celda)
        if motivo:
            partes.append(_html(instrucciones(motivo, ruta.name, servicios, seccion)))

    texto = "\n\n".join(partes)
    if not texto.startswith("# "):
        texto = f"# {ruta.stem}\n{texto}"
    titulo, _, resto = texto.partition("\n")
    botones = AULA + instrucciones("Abrir la notebook", ruta.name, servicios)
    return "\n\n".join([titulo, _html(f'<div class="botones">{botones}</div>'), resto])


def _html(contenido: str) -> str:
    return bloque("{raw} html", contenido)


def _solo_un_lugar(celda: Celda) -> bool:
    """En la web no se puede escribir donde dice «Respuesta:»."""
    return fuente(celda).strip("*_: \n") == "Respuesta"


def _es_ejercicio(celda: Celda) -> bool:
    verifica = celda["cell_type"] == "code" and "ff.verificar(" in fuente(celda)
    return verifica or tiene(celda, "respuesta")


def _exploradores(celda: Celda) -> list[dict | None]:
    """None es un widget que no funciona sin Python."""
    datos = [salida.get("data", {}) for salida in celda.get("outputs", [])]
    return [dato[WIDGET]["explorador"] for dato in datos if WIDGET in dato]


def _motivo_para_abrirla(celda: Celda) -> str:
    if _es_ejercicio(celda):
        return "Resolverlo en la notebook"
    if None in _exploradores(celda):
        return "Aquí hay un control que necesita Python: usarlo en la notebook"
    for dibujado in filter(None, _exploradores(celda)):
        if not all(control["completo"] for control in dibujado["controles"]):
            return "Probar más valores en la notebook"
    return ""


def _prosa(celda: Celda) -> str:
    texto = INSIGNIAS.sub("", fuente(celda))
    for nombre, adjunto in celda.get("attachments", {}).items():
        tipo, contenido = next(iter(adjunto.items()))
        direccion = f"data:{tipo};base64,{''.join(contenido)}"
        for escrito in nombre, quote(nombre):
            texto = texto.replace(f"attachment:{escrito}", direccion)
    # Sin un renglón en blanco, lo que sigue al título de un pliegue no se lee como Markdown.
    texto = texto.replace("</summary>", "</summary>\n\n")
    return texto.replace("</details>", "\n\n</details>\n\n")


def _codigo(texto: str) -> str:
    plegada = PLEGADA.match(texto)
    if not plegada:
        return bloque("ipython3", texto)
    titulo = escape(plegada[1].strip() or "Código")
    codigo = bloque("ipython3", texto[plegada.end() :])
    return f'<details class="codigo">\n<summary>{titulo}</summary>\n\n{codigo}\n\n</details>'


def _salida(salida: dict[str, Any], imagenes: Path, numeros: Iterator[int]) -> str:
    """De los formatos que trae una salida, usa el más rico."""
    datos = salida.get("data", {"text/plain": salida.get("text", "")})
    if WIDGET in datos:
        return _html(explorador(next(numeros), **datos[WIDGET]["explorador"]))
    for tipo in "image/png", "image/jpeg":
        if tipo in datos:
            return _figura(datos[tipo], salida["metadata"].get(tipo, {}), imagenes)
    markdown = datos.get("text/markdown") or datos.get("text/latex")
    if markdown:
        return markdown
    html = datos.get("text/html") or datos.get("image/svg+xml")
    if html:
        pide_ejecutar = "nota-de-controles" in html
        return "" if pide_ejecutar else _html(f'<div class="salida">{html}</div>')
    texto = datos.get("text/plain", "")
    if not texto.strip():  # Lo que deja una barra de progreso al borrarse.
        return ""
    clase = "salida aviso" if salida.get("name") == "stderr" else "salida"
    return _html(f'<pre class="{clase}" tabindex="0">{texto_impreso(texto)}</pre>')


def _figura(en_base64: str, metadatos: dict[str, Any], imagenes: Path) -> str:
    densidad = DENSIDAD if "width" in metadatos else 1
    imagen = guardar_imagen(base64.b64decode(en_base64), imagenes, densidad)
    imagen["alt"] = metadatos.get("alt", "Figura que dibuja el código anterior.")
    return _html(figura(imagen))

"""Escribe una notebook ya ejecutada como una página de Markdown."""

import base64
import json
import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..notebooks import Celda, Notebook, fuente, tiene
from .ejecucion import WIDGET
from .paginas import bloque, con_botones
from .piezas import guardar_imagen, texto_impreso

EN_VIVO = '<p class="en-vivo">{}, <a href="#en-vivo">abrir la notebook</a>.</p>'


def leccion(notebook: Notebook, ruta: Path, imagenes: Path, con_soluciones: bool) -> str:
    """El título, los botones y todas las celdas menos la de preparación."""
    partes = []
    for celda in notebook["cells"]:
        if celda["cell_type"] == "markdown":
            partes.append(_prosa(celda))
        elif celda["cell_type"] == "code" and fuente(celda) and not tiene(celda, "preparacion"):
            partes += [_codigo(fuente(celda)), *_salidas(celda, imagenes)]
    texto = "\n\n".join(partes)
    if not texto.startswith("# "):
        texto = f"# {ruta.stem}\n\n{texto}"
    descarga = f'<a href="../descargas/{quote(ruta.name)}" download>Descargar la notebook</a>'
    return con_botones(texto, descarga, con_soluciones)


def _prosa(celda: Celda) -> str:
    texto = fuente(celda)
    for nombre, adjunto in celda.get("attachments", {}).items():
        tipo, contenido = next(iter(adjunto.items()))
        for escrito in nombre, quote(nombre):
            texto = texto.replace(f"attachment:{escrito}", f"data:{tipo};base64,{contenido}")
    # Sin un renglón en blanco, lo que sigue al título de un pliegue no se lee como Markdown.
    return texto.replace("</summary>", "</summary>\n\n").replace("</details>", "\n\n</details>\n\n")


def _codigo(texto: str) -> str:
    if not (plegado := re.match(r"# ?@title(.*)\n?", texto)):
        return bloque("ipython3", texto)
    titulo = escape(plegado[1].strip() or "Código")
    codigo = bloque("ipython3", texto[plegado.end() :])
    return f'<details class="codigo">\n<summary>{titulo}</summary>\n\n{codigo}\n\n</details>'


def _salidas(celda: Celda, imagenes: Path) -> list[str]:
    if "ff.verificar(" in fuente(celda):
        return [EN_VIVO.format("Para resolverlo y comprobar la respuesta")]
    widgets = [s["data"][WIDGET] for s in celda["outputs"] if WIDGET in s.get("data", {})]
    if not all(widget["explorador"] for widget in widgets):
        return [EN_VIVO.format("Aquí hay un control que necesita Python. Para usarlo")]
    return [_salida(salida, imagenes) for salida in celda["outputs"]]


def _salida(salida: dict[str, Any], imagenes: Path) -> str:
    datos = salida.get("data", {"text/plain": salida.get("text", "")})
    if WIDGET in datos:
        return _explorador(**datos[WIDGET]["explorador"])
    if tipo := next((tipo for tipo in ("image/png", "image/jpeg") if tipo in datos), None):
        ficha = salida["metadata"].get(tipo, {})
        alt = ficha.get("alt", "Figura que dibuja el código anterior.")
        imagen = guardar_imagen(
            base64.b64decode(datos[tipo]), imagenes, 2 if "width" in ficha else 1
        )
        return bloque("{raw} html", _figura(imagen | {"alt": alt}))
    if texto := datos.get("text/markdown") or datos.get("text/latex"):
        return texto
    if texto := datos.get("text/html") or datos.get("image/svg+xml"):
        sobra = "nota-de-controles" in texto  # Pide ejecutar las celdas.
        return "" if sobra else bloque("{raw} html", f'<div class="salida">{texto}</div>')
    clase = "salida aviso" if salida.get("name") == "stderr" else "salida"
    if not datos.get("text/plain", "").strip():  # Lo que deja una barra de progreso al borrarse.
        return ""
    texto = texto_impreso(datos["text/plain"])
    return bloque("{raw} html", f'<pre class="{clase}" tabindex="0">{texto}</pre>')


def _figura(atributos: dict[str, Any]) -> str:
    escritos = " ".join(f'{nombre}="{escape(str(valor))}"' for nombre, valor in atributos.items())
    clase = "figura ancha" if atributos.get("width", 0) > 600 else "figura"
    return f'<div class="{clase}"><img loading="lazy" {escritos}></div>'


def _explorador(controles: list[dict], cuadros: list[dict]) -> str:
    """Ya trae el cuadro inicial; los demás los pone curso.js."""
    partes, posicion = [], 0
    for control in controles:
        valores, inicial = control["valores"], control["inicial"]
        posicion = posicion * len(valores) + inicial
        partes.append(
            f"<label><span>{escape(control['rotulo'])}</span>"
            f'<input type="range" max="{len(valores) - 1}" value="{inicial}" autocomplete="off">'
            f'<b aria-hidden="true">{escape(valores[inicial])}</b></label>'
        )
    imagen = dict(cuadros[posicion])
    texto = imagen.pop("texto")
    partes += [_figura(imagen), f'<pre class="salida" aria-live="polite">{texto}</pre>']
    if not all(control["completo"] for control in controles):
        partes.append(EN_VIVO.format("Para probar más valores"))
    datos = json.dumps({"controles": controles, "cuadros": cuadros}, ensure_ascii=False)
    partes.append(f'<div hidden data-cuadros="{escape(datos)}"></div>')
    return bloque("{raw} html", f'<div class="explorador">{"".join(partes)}</div>')

"""Cómo pasar de la página a la notebook: su descarga, y los pasos para ejecutarla en Colab."""

import json
import re
from copy import deepcopy
from html import escape
from pathlib import Path
from urllib.parse import quote

from ..colab import independizar
from ..notebooks import Notebook, escribir
from .reservado import es_para_docentes

COLAB = "https://colab.research.google.com/"
EJECUTAR_TODO = "«Ejecutar todo» (<i>Runtime → Run all</i>)"
INSIGNIA = re.compile(r"\[!\[Abrir en (\w+)\]\(\S+?\)\]\((\S+)\)")


def escribir_descarga(notebook: Notebook, ruta: Path, con_soluciones: bool) -> None:
    """Va también como guion, que es lo único que puede leer una página abierta sin servidor."""
    copia = deepcopy(notebook)
    for archivo in independizar(copia, ruta.name):
        if es_para_docentes(Path(archivo)) and not con_soluciones:
            raise ValueError(
                f"{ruta.name} usa {archivo}, que por su nombre es parte de una evaluación. "
                "Si puede repartirse, cambiarle el nombre."
            )
    escribir(ruta, copia)
    texto = json.dumps(ruta.read_text("utf-8"))
    Path(f"{ruta}.js").write_text(f"guardar({texto});", "utf-8")


def instrucciones(titulo: str, nombre: str, servicios: dict[str, str], seccion: str = "") -> str:
    """Un pliegue con los pasos. Si el curso está publicado, `servicios` da sus direcciones."""
    descargar = (
        f'<a class="boton descarga" href="../descargas/{quote(nombre)}" '
        f'download="{escape(nombre)}">Descargar la notebook</a>'
    )
    colab = _afuera("Abrir Colab", servicios.get("Colab", COLAB))
    pasos = [f"{colab} y entrar con una cuenta de Google. Es gratis, y no hay que instalar nada."]
    otros = [
        _afuera(f"Abrir en {servicio}", url)
        for servicio, url in servicios.items()
        if servicio != "Colab"
    ]
    if "Colab" in servicios:
        otros.append(descargar)
    else:
        pasos = [
            f"{descargar} Queda entre las descargas, como <code>{escape(nombre)}</code>. "
            "No hace falta abrirla.",
            *pasos,
            "En Colab, elegir «Subir» (<i>Upload</i>) y buscar ese archivo. Si no aparece esa "
            "opción, está en el menú «Archivo», que en un teléfono se abre con ☰.",
        ]
    seguir = f", y bajar hasta «{escape(seccion)}»" if seccion else ""
    pasos.append(f"En el menú «Entorno de ejecución», elegir {EJECUTAR_TODO}{seguir}.")
    lista = "".join(f"<li>{paso}</li>" for paso in pasos)
    pie = f"<p>O bien: {' '.join(otros)}</p>" if otros else ""
    return f'<details class="abrir"><summary>{titulo}</summary><ol>{lista}</ol>{pie}</details>'


def _afuera(rotulo: str, url: str) -> str:
    """En otra pestaña, para que los pasos sigan a la vista."""
    return f'<a class="boton" href="{escape(url)}" target="_blank" rel="noopener">{rotulo}</a>'

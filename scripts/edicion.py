"""Las dos ediciones del curso: la completa y la que no trae soluciones ni respuestas."""

import re
import sys
from pathlib import Path
from urllib.parse import unquote

from .consignas import consigna, mostrar, sin_anotar
from .notebooks import (
    Celda,
    Notebook,
    cambiar_fuente,
    es_solucion,
    fuente,
    leer,
    quitar_salidas,
    tiene,
)

YA_SIN_SOLUCIONES = (
    "tiene la edición sin soluciones. Para actualizarla, agregar --sin-soluciones; "
    "para la edición completa, elegir otra carpeta."
)
MARCA_DE_PLIEGUE = re.compile(r"(</?details\b[^>]*>)", re.IGNORECASE)
TITULO_DE_PISTA = re.compile(r"\s*<summary>\s*Pista( \d+)?\s*</summary>", re.IGNORECASE)


def leer_orden(orden: str) -> tuple[Path, bool]:
    """La carpeta que se pidió en la línea de órdenes, y si van las soluciones."""
    carpetas = [argumento for argumento in sys.argv[1:] if argumento != "--sin-soluciones"]
    if len(carpetas) != 1 or carpetas[0].startswith("-"):
        sys.exit(f"Uso: python curso.py {orden} CARPETA [--sin-soluciones]")
    return Path(carpetas[0]), "--sin-soluciones" not in sys.argv


def leer_edicion(ruta: Path, con_soluciones: bool) -> Notebook:
    """Sin soluciones, tampoco van las salidas, lo plegado ni lo que se escribió en un ejercicio."""
    notebook = leer(ruta)
    if con_soluciones:
        return notebook
    _dejar_en_blanco(notebook, ruta.name)
    quitar_salidas(notebook)
    notebook["cells"] = [celda for celda in notebook["cells"] if not es_solucion(celda)]
    for celda in filter(esconde_algo, notebook["cells"]):
        print(
            f"{ruta.name}: se quitó un texto plegado que no tenía la etiqueta «solucion». "
            "Una pista queda si lleva la etiqueta «pista» y el título «Pista»."
        )
        cambiar_fuente(celda, sin_pliegues(fuente(celda), tiene(celda, "pista")))
    for celda in notebook["cells"]:
        _quitar_adjuntos_sin_uso(celda)
    return notebook


def _dejar_en_blanco(notebook: Notebook, nombre: str) -> None:
    """Una celda de respuesta vuelve a su consigna. Cualquier otro cambio detiene la orden."""
    cambiadas = sin_anotar(notebook)
    orden = f'python curso.py consignas "{nombre}"'
    for celda in cambiadas:
        en_blanco = consigna(celda)
        if en_blanco is None or not tiene(celda, "respuesta"):
            sys.exit(
                f"No se escribió nada. Un ejercicio de {nombre} tiene esta celda nueva o "
                f"cambiada:\n{mostrar(celda)}\n"
                "Si contiene una respuesta, ponerle la etiqueta «solucion» o quitar la respuesta. "
                f"Si los estudiantes deben recibirla así, ejecutar: {orden}"
            )
        cambiar_fuente(celda, en_blanco)
    if cambiadas:
        print(
            f"{nombre}: no va lo escrito en las celdas de respuesta (cambiadas: {len(cambiadas)}). "
            f"Si era un cambio de consigna, ejecutar: {orden}"
        )


def _quitar_adjuntos_sin_uso(celda: Celda) -> None:
    """Una imagen pegada en una celda sigue allí aunque se quite el texto que la mostraba."""
    texto = unquote(fuente(celda))
    adjuntos = celda.get("attachments", {})
    for nombre in list(adjuntos):
        if f"attachment:{nombre}" not in texto:
            del adjuntos[nombre]


def tiene_soluciones(notebook: Notebook) -> bool:
    """Si queda algo que la edición sin soluciones quitaría."""
    return any(es_solucion(celda) or esconde_algo(celda) for celda in notebook["cells"])


def esconde_algo(celda: Celda) -> bool:
    """Si es una celda de texto con algún <details> que no sea una pista."""
    texto = fuente(celda)
    return celda["cell_type"] != "code" and sin_pliegues(texto, tiene(celda, "pista")) != texto


def sin_pliegues(texto: str, con_pistas: bool = False) -> str:
    """Lo que está fuera de todo <details>. Uno sin cerrar llega hasta el final.

    Con pistas, quedan los titulados «Pista», pero no otro pliegue que tengan adentro.
    """
    visible, *partes = MARCA_DE_PLIEGUE.split(texto)
    marcas = partes[::2]
    contenidos = partes[1::2]
    son_pistas: list[bool] = []  # Un valor por cada pliegue abierto.
    for marca, contenido in zip(marcas, contenidos):
        cierra = marca.startswith("</")
        if not cierra:
            son_pistas.append(con_pistas and bool(TITULO_DE_PISTA.match(contenido)))
        if son_pistas and all(son_pistas):
            visible += marca
        if cierra and son_pistas:
            son_pistas.pop()
        if all(son_pistas):
            visible += contenido
    return visible

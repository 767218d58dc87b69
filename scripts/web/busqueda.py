"""Una extensión de Sphinx: cambia su buscador, que halla páginas, por un índice de pasajes."""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

TITULOS = ["h1", "h2", "h3", "h4"]
PASAJES = "h1, h2, h3, h4, p, tr, .highlight"
SIN_INDICE = "details, .lecciones, tr"  # Un resultado no debe mostrar una solución.
SOBRE_SU_LETRA = str.maketrans("ˆ¯", "\N{COMBINING CIRCUMFLEX ACCENT}\N{COMBINING MACRON}")


def setup(sphinx: Any) -> None:
    """Lo llama Sphinx al empezar."""
    paginas: dict[str, list] = {}

    def anotar(_: Any, nombre: str, plantilla: str, contexto: dict, arbol: Any) -> None:
        if arbol and nombre != "licencias":
            cuerpo = BeautifulSoup(contexto["body"], "html.parser")
            paginas[nombre] = _pasajes(cuerpo)
            contexto["body"] = str(cuerpo)

    def terminar(_: Any, error: Exception | None) -> None:
        orden = sorted(paginas, key=lambda nombre: (not nombre.startswith("notebooks/"), nombre))
        indice = json.dumps({nombre: paginas[nombre] for nombre in orden}, ensure_ascii=False)
        Path(sphinx.outdir, "indice.js").write_text(f"const INDICE = {indice};", "utf-8")

    sphinx.connect("builder-inited", lambda _: setattr(sphinx.builder, "search", False))
    sphinx.connect("html-page-context", anotar)
    sphinx.connect("build-finished", terminar)


def _pasajes(cuerpo: BeautifulSoup) -> list[dict[str, Any]]:
    """Le pone un ancla a cada uno, y los agrupa bajo su título."""
    ocultos = {id(pasaje) for caja in cuerpo.select(SIN_INDICE) for pasaje in caja.select(PASAJES)}
    secciones: list[dict[str, Any]] = []
    parte = ""  # El último título de segundo nivel: así, «3.2» se halla como «ejercicio 3.2».
    for numero, pasaje in enumerate(cuerpo.select(PASAJES)):
        if id(pasaje) in ocultos:
            continue
        ancla = pasaje.attrs.setdefault("id", f"pasaje-{numero}")
        texto = _texto(pasaje)
        if pasaje.name == "h2":
            parte = texto
        if pasaje.name in TITULOS or not secciones:
            secciones.append({"titulo": texto, "parte": parte, "pasajes": []})
        secciones[-1]["pasajes"].append([ancla, texto])
    return secciones


def _texto(pasaje: Tag) -> str:
    """Una fórmula no se puede escribir en un renglón: queda solo si es sencilla, como χ²."""
    copia = BeautifulSoup(str(pasaje), "html.parser")
    for potencia in copia.select("msup:has(> mi:first-child)"):
        base, exponente = potencia.find_all(recursive=False)
        if exponente.text == "2":
            potencia.replace_with(f"{base.text}²")
    for formula in copia.select("math:has(mfrac, msqrt, msup, msubsup, munderover, mtable)"):
        formula.replace_with("[fórmula]")
    for celda in copia.select("td + td, th + th"):
        celda.insert(0, "· ")
    texto = copia.get_text().translate(SOBRE_SU_LETRA)
    return " ".join(texto.removesuffix("¶").split())

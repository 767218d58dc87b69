"""Una extensión de Sphinx: fórmulas en MathML, que no necesita JavaScript, y números sin cortar."""

import logging
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils import nodes
from fontTools import subset
from fontTools.misc.transform import Offset
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from math_core import LatexError, LatexToMathML

from .piezas import sin_cortes

LETRA = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
# El navegador pone por su cuenta las cursivas, la raíz, el signo menos y los acentos.
CURSIVAS_LATINAS = range(0x1D434, 0x1D468)
CURSIVAS_GRIEGAS = range(0x1D6E2, 0x1D71C)
ACENTOS_COMBINABLES = range(0x300, 0x310)
IMPLICITOS = [*CURSIVAS_LATINAS, *CURSIVAS_GRIEGAS, *ACENTOS_COMBINABLES, *map(ord, "ℎ√−")]
# Sin esto, la coma que sigue a una fórmula puede caer sola en el renglón siguiente.
CON_SIGNOS = re.compile(r"[(¿«]*<math>.*?</math>[,.;:?)»]*")
# Un código sin espacios se corta tras una coma, y no en medio de un número.
CODIGO = re.compile(r'<span class="pre">[^<]*')
ACENTOS = "¯ˆ˜˙¨ˇ˘´`\N{COMBINING RIGHT ARROW ABOVE}"


def setup(sphinx: Any) -> None:
    """Lo llama Sphinx al empezar."""
    usados = set(IMPLICITOS)

    def componer(_: Any, pagina: nodes.document) -> None:
        nombre = sphinx.env.docname
        for formula in [*pagina.findall(nodes.math), *pagina.findall(nodes.math_block)]:
            aparte = isinstance(formula, nodes.math_block)
            html = _mathml(formula.astext(), aparte, nombre)
            usados.update(map(ord, html))
            formula.parent.replace(formula, nodes.raw("", html, format="html"))

    def unir_numeros(_: Any, pagina: nodes.document, nombre: str) -> None:
        for texto in list(pagina.findall(nodes.Text)):
            if not isinstance(texto.parent, nodes.FixedTextElement | nodes.literal):
                texto.parent.replace(texto, nodes.Text(sin_cortes(texto)))

    def guiar_los_cortes(_: Any, nombre: str, plantilla: str, contexto: dict, arbol: Any) -> None:
        cuerpo = CON_SIGNOS.sub(r'<span class="junto">\g<0></span>', contexto.get("body", ""))
        contexto["body"] = CODIGO.sub(lambda codigo: codigo[0].replace(",", ",<wbr>"), cuerpo)

    def terminar(_: Any, error: Exception | None) -> None:
        if not error:
            _recortar_letra(usados, Path(sphinx.outdir) / "_static/formulas.woff")

    sphinx.connect("doctree-read", componer, priority=400)  # Antes de que copie los títulos.
    sphinx.connect("doctree-resolved", unir_numeros)
    sphinx.connect("html-page-context", guiar_los_cortes)
    sphinx.connect("build-finished", terminar)


def _mathml(tex: str, aparte: bool, pagina: str) -> str:
    try:
        mathml = LatexToMathML().convert_with_local_state(tex, displaystyle=aparte)
    except LatexError as error:
        raise SystemExit(
            f"En {pagina} hay una fórmula que no se entiende: {tex}\n{error}"
        ) from None
    return f'<span class="formula">{mathml}</span>' if aparte else mathml


def _recortar_letra(caracteres: set[int], destino: Path) -> None:
    """Entera pesa 1.5 MB. La licencia va entre sus nombres, que se conservan."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    opciones = subset.Options(flavor="woff", name_IDs=["*"], layout_features=["ssty", "dtls"])
    letra = subset.load_font(str(LETRA), opciones)
    recorte = subset.Subsetter(opciones)
    recorte.populate(unicodes=caracteres)
    recorte.subset(letra)
    _bajar_acentos(letra)
    subset.save_font(letra, destino, opciones)


def _bajar_acentos(letra: Any) -> None:
    """WebKit apoya sobre la letra el renglón del acento, y no su trazo: t̄² se leería t⁻².

    Con el trazo apenas sobre su renglón, queda bien también en Chromium y en Firefox.
    """
    altura = letra["MATH"].table.MathConstants.AccentBaseHeight.Value
    hacia_abajo = Offset(0, -altura)
    formas = letra.getGlyphSet()
    nombres = letra.getBestCmap()
    for nombre in [nombres[codigo] for codigo in map(ord, ACENTOS) if codigo in nombres]:
        trazo = DecomposingRecordingPen(formas)
        formas[nombre].draw(trazo)
        pluma = TTGlyphPen(None)
        trazo.replay(TransformPen(pluma, hacia_abajo))
        letra["glyf"][nombre] = pluma.glyph()
        letra["glyf"][nombre].recalcBounds(letra["glyf"])

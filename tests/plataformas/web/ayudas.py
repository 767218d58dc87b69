"""Lo que comparten las pruebas de la edición web."""

import os
import subprocess
import sys
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from playwright.sync_api import expect

from scripts.web import cache

TEX_SIN_COMPONER = r"""() => {
  const copia = document.querySelector(".page").cloneNode(true);
  copia.querySelectorAll("pre, code").forEach(codigo => codigo.remove());
  return copia.textContent.match(/.{0,20}(\$\S|\\[a-zA-Z([]).{0,20}/g);
}"""


def construir(curso, carpeta, *opciones):
    """Con el Python de las pruebas, para no instalar otro .venv en la copia."""
    orden = [sys.executable, "-X", "utf8", "-m", "scripts.web", carpeta, *opciones]
    entorno = os.environ | {"PYTHONPATH": str(curso), "CACHE_WEB": str(cache.CARPETA / "pruebas")}
    return subprocess.run(orden, cwd=curso, env=entorno, capture_output=True, encoding="utf-8")


def revisar_enlaces(sitio):
    """Todo enlace y toda imagen del sitio llegan a algo. Devuelve sus páginas."""
    paginas = {r: BeautifulSoup(r.read_bytes(), "html.parser") for r in sitio.rglob("*.html")}
    anclas = {ruta: {e["id"] for e in html.find_all(id=True)} for ruta, html in paginas.items()}
    for ruta, html in paginas.items():
        assert html.html["lang"] == "es" and not html.select(".xref.myst:not(.download)"), ruta
        for elemento in html.select("a[href], link[href], img[src]"):
            enlace = urlsplit(elemento.get("href") or elemento.get("src", ""))
            destino = (ruta.parent / unquote(enlace.path)).resolve() if enlace.path else ruta
            if not enlace.scheme:
                assert destino.is_file() and sitio in destino.parents, (ruta, enlace)
                assert not enlace.fragment or unquote(enlace.fragment) in anclas[destino], enlace
    return paginas


def a_la_vista(explorador):
    """La dirección de su figura, una vez cargada, y su texto."""
    expect(explorador).not_to_have_attribute("aria-busy", "true")
    imagen = explorador.locator("img")
    imagen.evaluate("i => { i.loading = 'eager' }")
    expect(imagen).to_have_js_property("complete", True)
    return imagen.evaluate("i => i.currentSrc"), explorador.locator("pre").inner_text()

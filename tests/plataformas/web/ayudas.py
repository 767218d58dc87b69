"""Lo que comparten las pruebas de la edición web."""

import os
import subprocess
import sys
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from scripts.web import cache

TEX_SIN_COMPONER = r"""() => {
  const copia = document.querySelector(".page").cloneNode(true);
  copia.querySelectorAll("pre, code").forEach(codigo => codigo.remove());
  return copia.textContent.match(/.{0,20}(\$\S|\\[a-zA-Z([]).{0,20}/g);
}"""
ESPERAR_LA_FIGURA = """async explorador => {
  const imagen = explorador.querySelector("img"), plazo = Date.now() + 30000;
  imagen.loading = "eager";
  do await new Promise(seguir => setTimeout(seguir, 10));
  while ((explorador.ariaBusy || !imagen.complete) && Date.now() < plazo);
  if (explorador.ariaBusy || !imagen.complete) throw Error("La figura no llegó.");
  return [imagen.currentSrc, explorador.querySelector("pre").innerText];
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
    figura, texto = explorador.evaluate(ESPERAR_LA_FIGURA)
    return figura, texto

"""Un curso de una sola notebook breve, sus dos ediciones y un Chromium que las vigila."""

import functools
import re
from contextlib import ExitStack

import pytest
from PIL import Image

from scripts.notebooks import NOTEBOOKS
from scripts.rendimiento.web import servir
from tests.conftest import copiar_el_curso
from tests.ordenes.ayudas import agregar_notebook, ordenar
from tests.plataformas.web.ayudas import construir
from tests.plataformas.web.clase import CELDAS

ALTOS = {390: 664, 1366: 650, 1920: 1080}  # Un teléfono, una portátil y un proyector.
AJENO = re.compile(r"^https?://(?!127\.0\.0\.1:)")


@pytest.fixture(scope="session")
def breve(tmp_path_factory):
    curso = copiar_el_curso(tmp_path_factory.mktemp("breve"))
    agregar_notebook(curso, "mi clase.ipynb", *CELDAS)
    (curso / "notebooks/medido.csv").write_text("<i>```$x$")
    (curso / "notebooks/fotos").mkdir()
    Image.new("RGB", (7, 7)).save(curso / "notebooks/fotos/mi montaje.png")
    assert ordenar("publicar", "https://github.com/a/b", en=curso).returncode == 0
    for ruta in NOTEBOOKS:
        (curso / "notebooks" / ruta.name).unlink()
    (curso / "docs/informe_modelo.md").touch()
    for pagina in [*curso.glob("docs/*.md"), *curso.glob("CHANGELOG.md")]:
        pagina.write_text(f"# {pagina.stem}", "utf-8")
    examen = "# Evaluación\n\n## Preguntas\n\nUn ornitorrinco.\n\n![Trazas](evaluacion_1.png)"
    (curso / "docs/evaluacion.md").write_text(examen, "utf-8")
    for nombre in "evaluacion_1.png", "Evaluacion_2.png":
        Image.new("RGB", (9, 9)).save(curso / "docs" / nombre)
    enlaces = "[guía](docs/docentes.md), [examen](docs/evaluacion.md), ![x](docs/evaluacion_1.png)"
    fila = "| [La clase](notebooks/mi%20clase.ipynb) | Va y viene |"
    readme = f"# Curso\n\nDe física.\n\nVer: {enlaces}\n\n| a | b |\n|-|-|\n{fila}"
    (curso / "README.md").write_text(readme, "utf-8")
    return curso


@pytest.fixture(scope="session")
def edicion(breve):
    """La carpeta del sitio breve, construido con esas opciones."""

    @functools.cache
    def construida(*opciones):
        carpeta = breve.with_name(f"sitio{len(opciones)}")
        salida = construir(breve, carpeta, *opciones)
        assert salida.returncode == 0 and not salida.stderr, salida.stderr
        return carpeta

    return construida


@pytest.fixture(scope="session")
def clase(edicion):
    """La dirección de la lección breve."""
    with servir(edicion()) as url:
        yield f"{url}notebooks/mi%20clase.html"


@pytest.fixture
def abrir(navegador):
    """Abre una página. La prueba falla si hay un error o un pedido a otro sitio, que no sale."""
    problemas = []

    def abrir(url, ancho, **opciones):
        ventana = {"viewport": {"width": ancho, "height": ALTOS[ancho]}, "has_touch": ancho == 390}
        contexto = navegador.new_context(**{"reduced_motion": "reduce"} | ventana | opciones)
        pagina = abiertos.enter_context(contexto).new_page()
        pagina.on("pageerror", lambda error: problemas.append(error))
        pagina.on("response", lambda r: r.status >= 400 and problemas.append(r.url))
        pagina.route(AJENO, lambda ruta: problemas.append(ruta.request.url) or ruta.abort())
        pagina.goto(url)
        return pagina

    with ExitStack() as abiertos:
        yield abrir
    assert not problemas

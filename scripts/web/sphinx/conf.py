"""Los ajustes de Sphinx para la edición web."""

from pathlib import Path

project = "Medir g"
html_title = project
language = "es"
locale_dirs = [str(Path(__file__).with_name("idioma"))]
extensions = [
    "myst_parser",
    "sphinx.ext.githubpages",
    "scripts.web.tipografia",
    "scripts.web.busqueda",
]

myst_enable_extensions = ["dollarmath", "amsmath", "strikethrough"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes = False
suppress_warnings = ["myst.header", "misc.highlighting_failure"]

html_theme = "furo"
html_static_path = ["estaticos"]
html_css_files = ["pagina.css", "explorador.css", "aula.css"]
html_js_files = ["pagina.js", "descargas.js", "explorador.js", "encuadre.js", "aula.js"]
html_favicon = "estaticos/icono.svg"
html_copy_source = False
html_use_index = False
html_show_copyright = False
templates_path = ["plantillas"]
html_additional_pages = {"search": "buscar.html"}

"""Los ajustes de Sphinx para la edición web."""

from pathlib import Path

project = html_title = "Medir g"
language = "es"
locale_dirs = [str(Path(__file__).with_name("idioma"))]
extensions = ["myst_parser", "sphinx.ext.githubpages", "scripts.web.tipografia"]

myst_enable_extensions = ["dollarmath", "amsmath", "strikethrough"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes = False
suppress_warnings = ["myst.header", "misc.highlighting_failure"]

html_theme = "furo"
html_static_path = ["estaticos"]
html_css_files = ["curso.css"]
html_js_files = ["curso.js"]
html_favicon = "estaticos/icono.svg"
html_copy_source = html_use_index = html_show_copyright = False
# El resumen de un resultado podría mostrar una solución, y no se puede leer sin un servidor.
html_show_search_summary = False

"""La edición web: python curso.py web CARPETA [--sin-soluciones]."""

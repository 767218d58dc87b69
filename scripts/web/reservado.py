"""Los archivos que no van a la edición para estudiantes: la guía docente y la evaluación."""

from pathlib import Path
from unicodedata import normalize

from ..notebooks import RAIZ

GUIA_DOCENTE = RAIZ / "docs/docentes.md"


def es_para_docentes(archivo: Path) -> bool:
    """La evaluación es toda página, imagen o tabla cuyo nombre empiece con esa palabra."""
    nombre = normalize("NFC", archivo.name).lower()
    return archivo == GUIA_DOCENTE or nombre.startswith(("evaluacion", "evaluación"))

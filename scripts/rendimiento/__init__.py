"""Las mediciones de docs/rendimiento.md, una por módulo."""

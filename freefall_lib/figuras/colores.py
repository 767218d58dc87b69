"""El color y el trazo de cada papel, en todas las figuras del curso."""

from typing import Any

# Colores de Okabe e Ito, que se distinguen con daltonismo; el tipo de línea es una segunda pista.
ESTILOS: dict[str, dict[str, Any]] = {
    "grilla": {"color": "black", "linestyle": "-"},
    "MCMC": {"color": "#0072B2", "linestyle": "--"},
    "ABC": {"color": "#D55E00", "linestyle": "-."},
    "prior": {"color": "#808080", "linestyle": ":"},
    "verdad": {"color": "#009E73", "linestyle": (0, (6, 2))},
    "observado": {"color": "black", "linestyle": (0, (2, 1))},
    "otro": {"color": "#CC79A7", "linestyle": "-"},
    "extra": {"color": "#56B4E9", "linestyle": (0, (8, 1.5, 1, 1.5, 1, 1.5))},
}
AZUL = ESTILOS["MCMC"]["color"]
NARANJA = ESTILOS["ABC"]["color"]
GRIS = ESTILOS["prior"]["color"]
CELESTE = ESTILOS["extra"]["color"]
ROSA = ESTILOS["otro"]["color"]
OCRE = "#E69F00"
DE_LAS_CADENAS = AZUL, CELESTE, ROSA, OCRE


def color_y_trazo(estilo: str) -> dict[str, Any]:
    """Las opciones de matplotlib para ese estilo."""
    if estilo not in ESTILOS:
        raise ValueError(f"No hay un estilo {estilo!r}; los que hay: {', '.join(ESTILOS)}.")
    return ESTILOS[estilo]

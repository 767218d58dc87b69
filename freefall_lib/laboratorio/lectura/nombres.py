"""Los nombres de columna y las unidades que se reconocen.

Son expresiones regulares, en minúsculas y sin tildes. Para aceptar otro nombre, agregarlo aquí.
"""

import re
from typing import NamedTuple

# No están «x» ni «y», que son posiciones en un video, ni «d», que puede ser un diámetro.
NOMBRES = {
    "altura": "h|alturas?|heights?|distancias?|distances?",
    "tiempo": "t|tiempos?|tempos?|times?|duracion|duration",
    "cuadros": "cuadros?|fotogramas?|frames?",
}

# Estas palabras no cambian lo que mide una columna: «tiempo de caída» es «tiempo».
ADORNOS = "de del la en in of caida queda libre vuelo medido medida drop fall free flight measured"

# Con un número, nombran un tiempo: «intento 2».
INTENTOS = "intento|prueba|ensayo|medicion|medida|repeticion|toma|trial|run"

# Se pregunta por una fila con una palabra que empiece así: puede ser una cuenta, y no una medición.
RESUMENES = (
    r"prom|medi[ao]|mean|average|avg|total|suma?\b|desv|std|sd\b|incert|uncert|varian"
    r"|min\b|max\b|minimo|maximo|error$|resultado|teoric|esperad"
)

# En una columna llamada así, «1.1» y «1.10» son dos nombres distintos.
GRUPO = re.compile(r"(n\S* (de )?)?(grupo|equipo)", re.IGNORECASE)

# Allí un nombre repetido es el de un grupo, como «Max y Sofía», salvo que empiece con una cuenta.
CUENTA = re.compile(r"(promedios?|prom|media(na)?s?|mean|average|total(es)?|desv\w*|std)\b")


class Unidad(NamedTuple):
    """Una unidad de altura o de tiempo."""

    magnitud: str
    factor: float  # Cuántos metros o segundos vale.
    escrituras: str


UNIDADES = {
    "m": Unidad("altura", 1, "m|mts?|metros?|meters?|metres?"),
    "cm": Unidad("altura", 0.01, "cms?|centimet(ros?|ers?|res?)"),
    "mm": Unidad("altura", 0.001, "mm|milimetros?|millimet(ers?|res?)"),
    "in": Unidad("altura", 0.0254, "in|inch(es)?|pulg(adas?)?"),
    "ft": Unidad("altura", 0.3048, "ft|feet|pies?"),
    "s": Unidad("tiempo", 1, "s|segs?|secs?|segundos?|seconds?"),
    "cs": Unidad("tiempo", 0.01, "cs|centesimas?"),
    "ms": Unidad("tiempo", 0.001, "ms|mseg|msec|milisegundos?|milliseconds?"),
    "µs": Unidad("tiempo", 1e-6, "[uμ]s|microsegundos?|microseconds?"),
    "cuadros": Unidad("tiempo", 1, NOMBRES["cuadros"]),  # Falta dividir por la velocidad del video.
}
MAGNITUD = {simbolo: unidad.magnitud for simbolo, unidad in UNIDADES.items()}
FACTOR = {simbolo: unidad.factor for simbolo, unidad in UNIDADES.items()}
CONOCIDAS = "|".join(unidad.escrituras for unidad in UNIDADES.values())

# Junto a un número también se admiten masas, ángulos, temperaturas y cocientes como «m/s».
UNIDAD = re.compile(rf"({CONOCIDAS}|k?g|rad|°c?|%)(/\w+)?\.?")

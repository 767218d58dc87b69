"""Qué dice el encabezado de una columna: qué magnitud trae y en qué unidad."""

import re
import unicodedata
from dataclasses import dataclass

# Cuántos metros o segundos vale cada unidad (en texto, para convertir sin redondeos), y las
# maneras de escribirla.
UNIDADES = {
    "altura": {
        "m": ("1", "m|mts?|metros?|meters?|metres?"),
        "cm": ("0.01", "cms?|centimet(ros?|ers?|res?)"),
        "mm": ("0.001", "mm|milimetros?|millimet(ers?|res?)"),
        "in": ("0.0254", "in|inch(es)?|pulg(adas?)?"),
        "ft": ("0.3048", "ft|feet|pies?"),
    },
    "tiempo": {
        "s": ("1", "s|segs?|secs?|segundos?|seconds?"),
        "cs": ("0.01", "cs|centesimas?"),
        "ms": ("0.001", "ms|mseg|msec|milisegundos?|milliseconds?"),
        "µs": ("1e-6", "[uμ]s|microsegundos?|microseconds?"),
    },
}
# «x», «y» y «posición» no están: una posición en un video no es una altura de caída.
_NOMBRES = {
    "altura": "h|d|alturas?|heights?|distancias?|distances?",
    "tiempo": "t|tiempos?|times?|duracion|duration",
}
_ADORNOS = "de|del|la|of|caida|libre|vuelo|medid[oa]s?|drop|fall|free|flight|measured"
_REPETICION = "intento|prueba|ensayo|medicion|medida|repeticion|toma|trial|run"
_RESUMENES = (
    r"prom(edios?)?|medi[ao]s?|mediana|mean|median|average|avg|total(es)?|sumas?|sum|"
    r"desv\w*|std\w*|sd|incert\w*|uncert\w*|varian\w*|minimo|maximo"
)
# El rótulo de una fila que resume a las demás, y uno que podría serlo («Max» es también un nombre).
ES_UN_RESUMEN = re.compile(rf"((t|tiempo|valor) )?({_RESUMENES})\W*(estandar|dev\w*|\(.*\))?\W*")
PARECE_UN_RESUMEN = re.compile(rf"\b({_RESUMENES}|min|max|error)\b")


def simplificar(texto: str) -> str:
    """En minúsculas, sin tildes y con espacios simples."""
    letras = unicodedata.normalize("NFKD", texto.casefold())
    return " ".join("".join(c for c in letras if not unicodedata.combining(c)).split())


def unidad_de(magnitud: str, texto: str) -> str | None:
    """El símbolo de la unidad escrita en `texto`, si es una conocida para esa magnitud."""
    escrita = re.sub(r"^(en|in) |± ?[\d.,]+ ?", "", simplificar(texto).strip("()[]. ")).strip()
    formas = UNIDADES[magnitud].items()
    return next((simbolo for simbolo, (_, f) in formas if re.fullmatch(f, escrita)), None)


@dataclass(frozen=True)
class Encabezado:
    """«Tiempo de caída 2 (ms)» es la magnitud tiempo, la repetición 2 y la unidad ms."""

    magnitud: str | None
    repeticion: int | None
    unidad: str  # Tal como está escrita; vacía si no figura.


def interpretar(celda: str) -> Encabezado:
    """Separa un encabezado en magnitud, número de repetición y unidad."""
    nombre, unidad = simplificar(celda[:200]), ""
    conocidas = "|".join(f for tabla in UNIDADES.values() for _, f in tabla.values())
    for forma in (
        r"[(\[/] ?(?P<u>[^()\[\]/]+)[)\]]?$",
        rf"[ _,.-]+((en|in)[ _])?(?P<u>{conocidas})$",
    ):
        if hallada := re.search(forma, nombre):
            nombre, unidad = nombre[: hallada.start()], hallada["u"]
            break
    palabras = re.findall(r"\d+|[^\W\d_]+|[^\w\s.,:#-]", nombre)
    numeros = [int(p) for p in palabras if p.isdecimal()]
    palabras = [p for p in palabras if not re.fullmatch(rf"\d+|{_ADORNOS}", p)]
    if numeros:  # «Intento 2» es un tiempo; «Intento», a secas, numera las filas.
        palabras = ["t" if re.fullmatch(_REPETICION, p) else p for p in palabras]
    es_otra_cosa = re.search("[²^°º]", celda) or unidad in ("s2", "ms2", "k")  # t², o temperatura.
    for magnitud, nombres in _NOMBRES.items():
        if palabras and all(re.fullmatch(nombres, p) for p in palabras) and not es_otra_cosa:
            return Encabezado(magnitud, numeros[0] if numeros else None, unidad)
    return Encabezado(None, None, unidad)

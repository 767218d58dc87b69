"""Qué dice una celda: nada, un número con su unidad o el nombre de una columna."""

import re
import unicodedata
from typing import Any, NamedTuple

from .nombres import ADORNOS, CONOCIDAS, FACTOR, INTENTOS, MAGNITUD, NOMBRES, UNIDAD, UNIDADES

LETRAS_QUE_SE_MIRAN = 200  # Ningún nombre es más largo.

HUECO = re.compile(r"[-–—:]*|NaN|nan|(?i:#?n/[ad])")
NUMERO = re.compile(r"[+−-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+−-]?\d{1,3})?")
CRONOMETRO = re.compile(r"(0?0:)?(?P<minutos>\d\d?):(?P<segundos>\d\d[.,]\d+)")
INCERTIDUMBRE = r"± ?[\d.,]+"

# Las tres maneras de poner la unidad en un nombre: «t (ms)», «t/ms» y «t_ms».
EN_EL_ULTIMO_PARENTESIS = r"[(\[][^()\[\]]+[)\]](?=[^(\[]*$)"
TRAS_UNA_BARRA = r"/[^/()]+$"
COMO_SUFIJO = rf"[ _,.-]+({CONOCIDAS})$"
UNIDAD_DEL_NOMBRE = re.compile(f"{EN_EL_ULTIMO_PARENTESIS}|{TRAS_UNA_BARRA}|{COMO_SUFIJO}")
PALABRA_O_SIMBOLO = re.compile(r"[^\W\d_]+|[^\w\s.,:#-]")


class Cantidad(NamedTuple):
    """Un número. Si no trae unidad, la suya es el texto vacío."""

    valor: float
    unidad: str


class Rotulo(NamedTuple):
    """Lo que dice el nombre de una columna."""

    magnitud: str | None
    unidad: str
    altura: float | None = None  # En metros, si la columna se titula «50 cm» o «t (h = 0,5 m)».


def simplificar(texto: str) -> str:
    """En minúsculas, sin tildes y con espacios simples."""
    con_tildes_aparte = unicodedata.normalize("NFKD", texto[:LETRAS_QUE_SE_MIRAN].casefold())
    sin_tildes = "".join(letra for letra in con_tildes_aparte if not unicodedata.combining(letra))
    return " ".join(sin_tildes.split())


def claves(opcion: Any) -> list:
    """Los nombres o los números que trae una opción, sea uno solo o una lista."""
    dadas = opcion if isinstance(opcion, list | tuple | range | set) else [opcion]
    dadas = [clave for clave in dadas if clave is not None]
    return [simplificar(clave) if isinstance(clave, str) else clave for clave in dadas]


def es_hueco(celda: str) -> bool:
    """Si está vacía o dice que falta el dato, con un guion, «NaN» o «N/A»."""
    return HUECO.fullmatch(celda) is not None


def tiene_cifras(texto: str) -> bool:
    """Si hay algún dígito, en cualquier lugar."""
    return re.search(r"\d", texto) is not None


def simbolo(unidad: str) -> str:
    """De «en centímetros», «cm». Una unidad desconocida queda como está."""
    escrita = simplificar(unidad).strip("()[]. ")
    escrita = re.sub(rf"^(en|in) |{INCERTIDUMBRE} ?", "", escrita).strip()
    for conocido, conocida in UNIDADES.items():
        if re.fullmatch(conocida.escrituras, escrita):
            return conocido
    return escrita


def cantidad(celda: str) -> Cantidad | None:
    """El número de una celda como «40,5», «40,5 ± 0,1 cm» o, de un cronómetro, «00:00.47»."""
    reloj = CRONOMETRO.fullmatch(celda)
    if reloj:
        return Cantidad(60 * int(reloj["minutos"]) + _valor(reloj["segundos"]), "s")

    numero = NUMERO.match(celda)
    if not numero:
        return None
    resto = celda[numero.end() :]
    if not resto:
        return Cantidad(_valor(numero[0]), "")

    unidad = simbolo(resto)
    es_solo_su_incertidumbre = "±" in resto and not unidad
    if UNIDAD.fullmatch(unidad) or es_solo_su_incertidumbre:
        return Cantidad(_valor(numero[0]), unidad)
    return None


def _valor(numero: str) -> float:
    return float(numero.replace(",", ".").replace("−", "-"))


def interpretar(celda: str) -> Rotulo:
    """«Tiempo de caída 2 (ms)» es la magnitud tiempo, en ms."""
    nombre = re.sub(rf" ?{INCERTIDUMBRE}$", "", simplificar(celda))
    de_una_altura = _como_altura(nombre)
    if de_una_altura:
        return de_una_altura

    nombre, unidad = _separar_la_unidad(nombre)
    es_un_cuadrado_o_una_temperatura = re.search("[²^°º]", celda) or unidad in ("s2", "ms2", "k")
    if es_un_cuadrado_o_una_temperatura:
        return Rotulo(None, unidad)

    magnitud = _magnitud(nombre)
    if magnitud == "cuadros":
        return Rotulo(magnitud, "cuadros")
    if magnitud == "tiempo":
        parentesis = interpretar(unidad)  # En «t (50 cm)», el paréntesis no es una unidad.
        if parentesis.altura:
            return parentesis
    return Rotulo(magnitud, unidad)


def _como_altura(nombre: str) -> Rotulo | None:
    """El rótulo de una columna de tiempos titulada con su altura: «50 cm», «h = 1 m (ms)»."""
    sin_prefijo = re.sub(r"^(h|altura) ?= ?", "", nombre)
    valor, _, unidad_de_los_tiempos = sin_prefijo.partition("(")
    altura = cantidad(valor.strip())
    if not altura or MAGNITUD.get(altura.unidad) != "altura":
        return None
    return Rotulo(None, simbolo(unidad_de_los_tiempos), altura.valor * FACTOR[altura.unidad])


def _separar_la_unidad(nombre: str) -> tuple[str, str]:
    hallada = UNIDAD_DEL_NOMBRE.search(nombre)
    if not hallada:
        return nombre, ""
    return nombre.replace(hallada[0], " "), simbolo(hallada[0].strip("/ _,.-"))


def _magnitud(nombre: str) -> str | None:
    """La que nombran todas sus palabras, sin contar los adornos."""
    if tiene_cifras(nombre):  # «Intento 2» es un tiempo; «Intento», a secas, numera las filas.
        nombre = re.sub(INTENTOS, "t", nombre)
    palabras = set(PALABRA_O_SIMBOLO.findall(nombre)) - set(ADORNOS.split())
    for magnitud, conocidos in NOMBRES.items():
        if palabras and all(re.fullmatch(conocidos, palabra) for palabra in palabras):
            return magnitud
    return None

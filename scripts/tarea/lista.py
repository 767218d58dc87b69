"""La lista de la clase, tal como se la guarda, y el reparto: qué archivo le tocó a cada uno."""

import re
import unicodedata
from pathlib import Path

from .planillas import Fila, contenido_de, escribir, hojas_de

REPARTO = "reparto.xlsx"
# Los títulos de una columna de nombres: «Apellido(s)», «Nombre y apellidos», «Alumno/a»...
PARTE = (
    r"((primer|segundo|first|last|full) )?(nombre|apellido|name|surname)s?"
    r"( (completos?|paterno|materno|1|2))?"
)
PERSONA = r"(alumno|alumna|estudiante|student)s?"
TITULO = re.compile(rf"{PARTE}(( y)? {PARTE})*( del? (la )?{PERSONA})?|{PERSONA}( {PARTE})?")
TERMINACION = re.compile(r"(?i)[(/](s|a|as)\b")
NUMERACION = re.compile(r"^\d+\s*[.)-]+\s*")
PIE = re.compile(r"(?i)(total(es)?|promedio|cantidad)\b")


def palabras(texto: str) -> list[str]:
    """Sin tildes, mayúsculas ni signos: «Pérez, Ana_2» da perez, ana y 2."""
    separado = unicodedata.normalize("NFKD", texto.casefold())
    sin_tildes = "".join(letra for letra in separado if not unicodedata.combining(letra))
    return re.findall(r"[^\W\d_]+|\d+", sin_tildes)


def leer_lista(ruta: Path) -> tuple[list[str], list[Fila]]:
    """Los nombres, en su orden, y las filas que no son de un estudiante."""
    filas = _unica_hoja(ruta)
    titulos = _fila_de_titulos(filas)
    nombres = {fila.numero: _nombre(fila, titulos) for fila in filas}
    salteadas = [fila for fila in filas if not nombres[fila.numero] and fila != titulos]
    nombres = {numero: nombre for numero, nombre in nombres.items() if nombre}
    if not nombres:
        raise ValueError("No tiene ningún nombre.")
    _exigir_distintos(nombres)
    return list(nombres.values()), salteadas


def escribir_reparto(carpeta: Path, nombres: list[str], archivos: list[str]) -> None:
    """Solo lleva nombres y archivos, porque se publica. Los que sobran quedan sin nombre."""
    con_vacantes = nombres + [""] * (len(archivos) - len(nombres))
    filas = [("Estudiante", "Archivo"), *zip(con_vacantes, archivos)]
    escribir(carpeta / REPARTO, {"Reparto": filas})


def leer_reparto(ruta: Path, archivos: list[str]) -> dict[str, str]:
    """El nombre de quien recibió cada archivo. La planilla puede haberse editado a mano."""
    titulos, *filas = _unica_hoja(ruta)
    if palabras(str(titulos))[:2] != ["estudiante", "archivo"]:
        raise ValueError(f"Debe empezar con «Estudiante | Archivo», y empieza con «{titulos}».")

    reparto: dict[str, str] = {}
    nombres: dict[int, str] = {}
    for fila in filas:
        nombre, archivo = [*fila.celdas, ""][:2]
        if archivo not in archivos:
            raise ValueError(f"La fila {fila.numero}, «{fila}», no trae un archivo de la clave.")
        if nombre and archivo in reparto:
            raise ValueError(f"{archivo} es de {reparto[archivo]}, y también de {nombre}.")
        if nombre:
            reparto[archivo] = nombre
            nombres[fila.numero] = nombre
    _exigir_distintos(nombres)
    return reparto


def _unica_hoja(ruta: Path) -> list[Fila]:
    hojas = hojas_de(contenido_de(ruta))
    if not hojas:
        raise ValueError("No tiene nada escrito.")
    if len(hojas) > 1:
        raise ValueError(f"Tiene varias hojas ({', '.join(hojas)}): dejar solo la de los nombres.")
    (filas,) = hojas.values()
    return filas


def _es_titulo_de_nombres(celda: str) -> bool:
    simplificada = " ".join(palabras(TERMINACION.sub("", celda)))
    return bool(TITULO.fullmatch(simplificada))


def _fila_de_titulos(filas: list[Fila]) -> Fila | None:
    """Si hay varias posibles, la más ancha: un «Alumnos» suelto puede ser el título de la hoja."""
    posibles = [fila for fila in filas if any(map(_es_titulo_de_nombres, fila.celdas))]
    return max(posibles, key=lambda fila: sum(map(bool, fila.celdas)), default=None)


def _nombre(fila: Fila, titulos: Fila | None) -> str:
    """El nombre de una fila, o un texto vacío si no es la de un estudiante."""
    if PIE.match(str(fila)):
        return ""
    if titulos is None:
        return _nombre_sin_titulos(fila)
    if fila.numero < titulos.numero or fila.celdas == titulos.celdas:
        return ""
    if len(titulos.celdas) == 1:  # La coma de «Pérez, Ana» no separaba columnas.
        return _nombre_sin_titulos(fila)

    partes = []
    for titulo, celda in zip(titulos.celdas, fila.celdas):
        # Bajo «Alumno» también puede ir un número de legajo, que no debe publicarse.
        if _es_titulo_de_nombres(titulo) and _tiene_letras(celda):
            if palabras(titulo) == ["nombre", "completo"]:
                return celda
            partes.append(celda)
    return " ".join(partes)


def _nombre_sin_titulos(fila: Fila) -> str:
    """Sin títulos, una fila solo puede traer un nombre, o un apellido y un nombre."""
    partes = [NUMERACION.sub("", celda) for celda in fila.celdas if celda]
    con_correo = len(partes) > 1 and "@" in str(fila)
    if len(partes) > 2 or con_correo or not all(map(_tiene_letras, partes)):
        raise ValueError(
            f"No se sabe cuál es el nombre en la fila {fila.numero}, «{fila}». Agregar arriba una "
            "fila de títulos, con «Nombre» o «Apellido» sobre las columnas que lo forman."
        )
    return ", ".join(partes)


def _tiene_letras(celda: str) -> bool:
    return any(letra.isalpha() for letra in celda)


def _exigir_distintos(nombres: dict[int, str]) -> None:
    vistos: dict[str, int] = {}
    for numero, nombre in nombres.items():
        primera = vistos.setdefault(" ".join(palabras(nombre)), numero)
        if primera != numero:
            raise ValueError(
                f"«{nombre}» está en las filas {primera} y {numero}. Si son dos personas, agregar "
                "a cada una su segundo apellido o un número; si no, borrar una de las filas."
            )

"""Corrige las entregas de 2.6 o de 5.6 con su clave, y escribe una planilla con las notas."""

import itertools
import math
import sys
from collections import Counter
from pathlib import Path

from .tarea import veredictos as v
from .tarea.clave import Clave, como_linea, leer_clave
from .tarea.entregas import reunir
from .tarea.lista import REPARTO, leer_reparto
from .tarea.planillas import Pintada, Valor, escribir
from .tarea.veredictos import Corrector, Veredicto

USO = """Uso: python curso.py corregir CLAVE ENTREGAS ...
Por ejemplo: python curso.py corregir comision_a/clave.2.6.csv entregas
ENTREGAS es una carpeta, una notebook, o un texto o una planilla con las líneas."""
VERDE, AMARILLO, ROJO, GRIS = "C6EFCE", "FFEB9C", "FFC7CE", "E0E0E0"
COLORES = {
    v.APROBADA: VERDE,
    v.SIN_NOMBRE: VERDE,
    v.NO_APROBADA: ROJO,
    v.OTRO_ARCHIVO: ROJO,
    v.REVISAR: AMARILLO,
    v.NO_ENTREGO: GRIS,
    v.SIN_CORREGIR: AMARILLO,
}
EJEMPLOS_EN_PANTALLA = 5


def corregir(ruta_de_la_clave: Path, lugares: list[Path]) -> Path:
    """Escribe la planilla junto a la clave, imprime un resumen y devuelve su ruta."""
    carpeta = ruta_de_la_clave.parent
    clave, reparto = _clave_y_reparto(ruta_de_la_clave)
    # Una clave olvidada entre las entregas aprobaría a toda la clase.
    propios = [ruta_de_la_clave]
    for patron in "clave*.csv", "correccion*.xlsx", REPARTO:
        propios += carpeta.glob(patron)
    entregas = reunir(lugares, {ruta.read_bytes() for ruta in propios})

    corrector = Corrector(clave, reparto, entregas)
    veredictos = [corrector.juzgar(entrega) for entrega in entregas]
    if all(veredicto.resultado == v.SIN_CORREGIR for veredicto in veredictos):
        raise ValueError(f"No hay ninguna entrega que se pueda corregir.{_ejemplos(veredictos)}")
    notas = corrector.calificar(veredictos)

    planilla = _nombre_libre(ruta_de_la_clave)
    hoja_de_notas = _hoja_de_notas(corrector, notas)
    hoja_de_entregas = _hoja_de_entregas(corrector, veredictos)
    escribir(planilla, {"Notas": hoja_de_notas, "Entregas": hoja_de_entregas})
    _resumir(corrector, notas, veredictos)
    print(f"La planilla está en «{planilla}». Trae los números de la clave: no publicarla.")
    return planilla


def _clave_y_reparto(ruta_de_la_clave: Path) -> tuple[Clave, dict[str, str]]:
    try:
        clave = leer_clave(ruta_de_la_clave)
    except ValueError as error:
        raise ValueError(f"No se puede usar la clave «{ruta_de_la_clave}». {error}") from None

    ruta = ruta_de_la_clave.parent / REPARTO
    try:
        reparto = leer_reparto(ruta, list(clave.correctos)) if ruta.exists() else {}
    except ValueError as error:
        raise ValueError(f"No se puede usar el reparto «{ruta}». {error}") from None
    return clave, reparto


def _nombre_libre(ruta_de_la_clave: Path) -> Path:
    """Una corrección anterior puede tener anotaciones, o estar abierta: no se la pisa."""
    nombre = "correccion" + ruta_de_la_clave.stem.removeprefix("clave")
    sufijos = itertools.chain([""], (f" ({n})" for n in itertools.count(2)))
    rutas = (ruta_de_la_clave.with_name(f"{nombre}{sufijo}.xlsx") for sufijo in sufijos)
    return next(ruta for ruta in rutas if not ruta.exists())


def _hoja_de_notas(corrector: Corrector, notas: dict[str, Veredicto]) -> list[list[Valor]]:
    clave = corrector.clave
    titulos = ["Estudiante", "Archivo", "Resultado", "Detalle", "Entrega"]
    filas: list[list[Valor]] = [[*titulos, *clave.columnas]]
    for archivo, nota in notas.items():
        fila: list[Valor] = [corrector.reparto.get(archivo), archivo, _pintar(nota), nota.detalle]
        fila.append(nota.entrega.origen)
        if len(nota.entrega.numeros) in clave.cantidades:
            errores = clave.errores(nota.entrega.numeros, archivo)
            for i, numero in enumerate(nota.entrega.numeros[: len(clave.columnas)]):
                valor = numero if math.isfinite(numero) else str(numero)
                fila.append(Pintada(valor, ROJO) if i in errores else valor)
        filas.append(fila)
    return filas


def _hoja_de_entregas(corrector: Corrector, veredictos: list[Veredicto]) -> list[list[Valor]]:
    filas: list[list[Valor]] = [["Entrega", "Estudiante", "Resultado", "Detalle", "Línea"]]
    for veredicto in veredictos:
        entrega = veredicto.entrega
        autores = " o ".join(corrector.reparto.get(a, a) for a in veredicto.autores)
        linea = como_linea(entrega.archivo, entrega.numeros)
        filas.append([entrega.origen, autores, _pintar(veredicto), veredicto.detalle, linea])
    return filas


def _pintar(veredicto: Veredicto) -> Pintada:
    return Pintada(veredicto.resultado, COLORES[veredicto.resultado])


def _resumir(
    corrector: Corrector, notas: dict[str, Veredicto], veredictos: list[Veredicto]
) -> None:
    print(f"Se comparó: {', '.join(corrector.clave.columnas)}.")
    if len(corrector.clave.medias) == 1:
        print("Esta clave solo sirve para la primera parte del ejercicio 2.6.")
        print("Si el reparto trae clave.2.6.csv y clave.5.6.csv, usar la del ejercicio.")
    cantidades = Counter(nota.resultado for nota in notas.values())
    for resultado in COLORES:
        if cantidades[resultado]:
            print(f"{cantidades[resultado]:5}  {resultado}")

    sin_corregir = [veredicto for veredicto in veredictos if veredicto.resultado == v.SIN_CORREGIR]
    if sin_corregir:
        print(f"Sin corregir, en la hoja «Entregas»: {len(sin_corregir)}.{_ejemplos(sin_corregir)}")
    if not corrector.reparto:
        print(f"Junto a la clave no hay un {REPARTO}: no se sabe si cada uno usó su archivo.")
    elif cantidades[v.SIN_NOMBRE]:
        print("De una entrega sin nombre no se sabe si la hizo quien recibió ese archivo.")


def _ejemplos(veredictos: list[Veredicto]) -> str:
    primeros = veredictos[:EJEMPLOS_EN_PANTALLA]
    texto = "".join(f"\n  {uno.entrega.origen}: {uno.detalle}" for uno in primeros)
    # Lo escribió un estudiante, y una terminal obedece a los caracteres de control.
    return "".join(letra if letra.isprintable() or letra == "\n" else "?" for letra in texto)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(USO)
    try:
        corregir(Path(sys.argv[1]), [Path(lugar) for lugar in sys.argv[2:]])
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"No se pudo usar «{error.filename}». El sistema respondió: {error.strerror}.")

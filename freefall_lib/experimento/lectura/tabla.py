"""Una tabla cualquiera: sus nombres de columna, sus filas de mediciones y sus números."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from typing import Any

import pandas as pd

from .archivo import contenido_de, exigir_que_quepa
from .celdas import MAXIMO_DE_CELDAS, Fila, como_texto, lecturas_posibles
from .encabezado import buscar_encabezado
from .rotulos import UNIDADES, Cantidad, cantidad, interpretar, simplificar

_RESUMENES = (
    r"prom(edios?)?|medi[ao]s?|mediana|mean|median|average|avg|total(es)?|sumas?|sum|"
    r"desv\w*|std\w*|sd|incert\w*|uncert\w*|varian\w*|minimo|maximo"
)
# El rótulo de una fila que resume a las demás, y uno que podría serlo («Max» es también un nombre).
ES_UN_RESUMEN = re.compile(rf"((t|tiempo|valor) )?({_RESUMENES})\W*(estandar|dev\w*|\(.*\))?\W*")
PARECE_UN_RESUMEN = re.compile(rf"\b({_RESUMENES}|min|max|error)\b")
# Una nota es un comentario, o una frase sola en su fila que no termina en una medición.
COMENTARIO = re.compile(r"#( |$|\d+[.,])|```")
FRASE = re.compile(r"#|[^\W\d]{3}(?!.*\d[.,]\d+$).* ")
CON_MILES = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def leer_tabla(origen: Any, *, hoja: str | None = None) -> pd.DataFrame:
    """Cualquier tabla de laboratorio, con sus números leídos y sin convertir unidades.

    El índice es la línea de cada fila en el archivo. Si deja afuera notas o promedios, lo imprime.
    """
    tabla = abrir(origen, hoja)
    tabla.exigir_nombres()
    columnas = [_columna(tabla, j) for j in range(len(tabla.nombres))]
    if tabla.omitidas:
        print(tabla.lo_omitido().capitalize())
    return pd.concat([c for c in columnas if isinstance(c.name, str) or c.count()], axis=1)


@dataclass
class Tabla:
    """Todas las celdas son todavía texto, y las columnas se cuentan desde cero."""

    nombres: list[str]
    filas: list[Fila]
    hoja: str | None = None
    renglon: str = "línea"  # O «fila», si no vino de un archivo.
    omitidas: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        ancho = max([len(self.nombres), *(len(celdas) for _, celdas in self.filas)])
        exigir_que_quepa(ancho <= 200 and ancho * len(self.filas) <= MAXIMO_DE_CELDAS)
        self.nombres = self.nombres + [""] * (ancho - len(self.nombres))
        self.filas = [Fila(linea, c + [""] * (ancho - len(c))) for linea, c in self.filas]

    def apartar_notas(self) -> None:
        """Deja solo las mediciones, y anota qué otras líneas había."""
        filas, self.filas = self.filas, []
        for i, (linea, celdas) in enumerate(filas):
            llenas = [celda for celda in celdas if celda]
            if not llenas or celdas == self.nombres:
                continue
            # Un rótulo que se repite en filas seguidas es de un grupo, como «bola mediana».
            vecinas = {c for k in (i - 1, i + 1) if 0 <= k < len(filas) for c in filas[k].celdas}
            rotulos = ["" if c in vecinas or cantidad(c) else simplificar(c) for c in llenas]
            es_nota = COMENTARIO.match(llenas[0]) or (len(llenas) == 1 and FRASE.match(llenas[0]))
            if es_nota or any(map(ES_UN_RESUMEN.fullmatch, rotulos)):
                self.omitidas.append(linea)
            elif PARECE_UN_RESUMEN.search(rotulos[0]):
                raise ValueError(
                    f"No se sabe si la {self.renglon} {linea} («{llenas[0][:40]}») es una medición "
                    "o un resumen de las demás: borrar esa fila o cambiarle el rótulo."
                )
            else:
                self.filas.append(Fila(linea, celdas))
        if not self.filas:
            raise ValueError("La tabla no trae ninguna medición.")

    def lo_omitido(self) -> str:
        return f"{self.renglon}s de notas o de resumen, sin usar: {str(self.omitidas)[1:-1]}"

    def linea_que_desborda(self, usadas: Collection[int] = ()) -> int | None:
        """La primera con un número sin nombre, a la derecha de una columna usada o de la última."""
        nombradas = [j for j, nombre in enumerate(self.nombres) if nombre]
        # Una coma decimal tomada por separador corre las celdas más allá del último nombre.
        ultima = nombradas[-1:] if self.hoja is None else []
        vecinas = {j + 1 for j in [*usadas, *ultima]} - {*usadas, *nombradas, len(self.nombres)}
        return next((n for n, c in self.filas if any(cantidad(c[j]) for j in vecinas)), None)

    def exigir_nombres(self, usadas: Collection[int] = ()) -> None:
        if any(self.nombres) and (linea := self.linea_que_desborda(usadas)):
            raise ValueError(
                f"La {self.renglon} {linea} tiene números en una columna sin nombre: titularla "
                "(t1, t2, t3…, si son repeticiones). Si la coma es a la vez decimal y separador, "
                "separar las columnas con punto y coma."
            )

    def numeros(self, j: int, unidad: str) -> list[Cantidad | None]:
        """Los de una columna, con None en las celdas vacías. `unidad` vale si no traen otra."""
        numeros = [cantidad(celdas[j]) for _, celdas in self.filas]
        # «1.300» puede ser 1300 si está junto a «850», o si como 1.3 sería menos de 2 cm o 20 ms.
        otras = {n.cifras for n in numeros if n and not CON_MILES.fullmatch(n.cifras)}
        entre_cientos = max(map(len, otras), default=0) == 3 and all(map(str.isdigit, otras))
        for (linea, celdas), numero in zip(self.filas, numeros):
            donde = f"En la {self.renglon} {linea}, «{celdas[j][:40]}»"
            if celdas[j] and not numero:
                raise ValueError(f"{donde} no es un número: corregirlo.")
            if numero and numero.cifras not in otras:
                factor = Decimal(UNIDADES.get(numero.unidad or unidad, UNIDADES["m"])[1])
                if entre_cientos or abs(numero.valor) * factor < 0.02:
                    raise ValueError(
                        f"{donde} puede tener decimales o miles: escribirlo sin separador de "
                        "miles, o con un decimal más."
                    )
        return [n and Cantidad(n.cifras, n.unidad or unidad) for n in numeros]


def abrir(origen: Any, hoja: str | None, sirve: Callable[[Tabla], bool] = bool) -> Tabla:
    """La mejor lectura del origen. `sirve` desempata entre las hojas o los separadores."""
    if isinstance(origen, pd.DataFrame | pd.Series):
        tabla = _de_pandas(pd.DataFrame(origen))
    else:
        tabla = _de_un_archivo(contenido_de(origen), hoja, sirve)
    tabla.apartar_notas()
    return tabla


def _de_pandas(datos: pd.DataFrame) -> Tabla:
    renglon = "línea" if datos.index.name == "línea" else "fila"
    lineas = datos.index.tolist() if renglon == "línea" else range(1, len(datos) + 1)
    celdas = map(como_texto, datos.astype(object).where(datos.notna(), None).to_numpy())
    nombres = [nombre if isinstance(nombre, str) else "" for nombre in datos.columns]
    return Tabla(nombres, list(map(Fila, lineas, celdas)), "", renglon)


def _de_un_archivo(contenido: bytes, hoja: str | None, sirve: Callable[[Tabla], bool]) -> Tabla:
    lecturas, hay_algo = [], False
    for nombre, resto in lecturas_posibles(contenido):
        filas = list(islice(resto, 200)) if hoja in (None, nombre) else []
        hay_algo |= bool(filas)
        if any(cantidad(celda) for _, celdas in filas for celda in celdas):
            encabezado = buscar_encabezado(filas)
            cuerpo = filas[encabezado.hasta :]
            muestra = Tabla(encabezado.nombres[:200], [Fila(n, c[:200]) for n, c in cuerpo], nombre)
            # El separador correcto es el que deja más cifras en su lugar.
            merito = (encabezado.es_de_caidas(), encabezado.cifras(cuerpo)) if not nombre else ()
            lecturas.append(((merito, sirve(muestra)), muestra, encabezado, filas, resto))
    if not lecturas:
        vacio = "El archivo no trae ninguna medición." if hay_algo else "El archivo está vacío."
        raise ValueError(f"No hay una hoja «{hoja}» con datos." if hoja else vacio)
    puntaje, muestra, encabezado, filas, resto = max(lecturas, key=lambda lectura: lectura[0])
    empatadas = [lectura[1] for lectura in lecturas if lectura[0] == puntaje]
    if muestra.hoja and len(empatadas) > 1:
        hojas = ", ".join(f"«{tabla.hoja}»" for tabla in empatadas)
        raise ValueError(f'Hay datos en las hojas {hojas}: elegir con hoja="{muestra.hoja}".')
    if not encabezado.nombres and {1, 2} <= {len(tabla.nombres) for tabla in empatadas}:
        raise ValueError(
            "Las columnas no tienen nombre, y no se sabe si la coma las separa o es decimal: "
            "agregar un encabezado, como «altura (cm),tiempo (ms)» o «tiempo (s)»."
        )
    antes = [n for n, c in filas[: encabezado.desde] if sum(bool(cantidad(x)) for x in c) > 1]
    cuerpo = [*filas[encabezado.hasta :], *resto]
    return Tabla(encabezado.nombres, cuerpo, muestra.hoja, omitidas=antes)


def _columna(tabla: Tabla, j: int) -> pd.Series:
    """De números si lo son todas sus celdas, o si son mediciones con alguna errata."""
    nombre, rotulo = tabla.nombres[j], interpretar(tabla.nombres[j])
    lineas = pd.Index([linea for linea, _ in tabla.filas], name=tabla.renglon)
    celdas = [fila.celdas[j] for fila in tabla.filas]
    hallados, llenas = [n for n in map(cantidad, celdas) if n], sum(map(bool, celdas))
    mide = rotulo.magnitud or rotulo.unidad or not all(n.cifras.isdigit() for n in hallados)
    if len(hallados) < (llenas / 2 if mide else llenas):
        return pd.Series([celda or None for celda in celdas], lineas, name=nombre or j + 1)
    unidad = rotulo.unidad or next((n.unidad for n in hallados if n.unidad), "")
    numeros = tabla.numeros(j, unidad)
    for linea, numero in zip(lineas, numeros):
        if numero and numero.unidad != unidad:
            raise ValueError(
                f"La {tabla.renglon} {linea} está en {numero.unidad} y su columna, en {unidad}: "
                "escribir toda la columna en la misma unidad."
            )
    if unidad != rotulo.unidad:  # Venía en las celdas.
        nombre = f"{nombre} ({unidad})".strip()
    enteros = all(n and re.fullmatch(r"-?\d{1,18}", n.cifras) for n in numeros)
    valores = [n.valor if n else None for n in numeros]
    return pd.Series(valores, lineas, name=nombre or j + 1).astype("int64" if enteros else float)

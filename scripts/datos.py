"""Simula un experimento por estudiante, cada uno con su g oculta, y escribe las claves."""

import math
import sys
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

import freefall_lib as ff

from .tarea.clave import como_linea
from .tarea.lista import REPARTO, escribir_reparto, leer_lista

MAXIMO_DE_ARCHIVOS = 1000
USO = f"""Uso: python curso.py datos CARPETA [CANTIDAD] [LISTA]
Hace falta una cantidad entre 1 y {MAXIMO_DE_ARCHIVOS}, la lista de la clase, o las dos."""

ALTURAS = torch.tensor([0.2, 0.5, 1.0, 1.5, 2.0], dtype=torch.float64).repeat_interleave(4)
MENOR_G, MAYOR_G = 6.5, 12.5  # Entre ellas se sortea la g oculta.
# Los números de los enunciados 2.6 y 5.6.
PRIOR = (5, 15)
SIGMA_T = 0.02
MAYOR_RETARDO = 0.1
EPSILON = 0.02

DELTA_G = 0.001
VALORES = torch.arange(PRIOR[0] + DELTA_G / 2, PRIOR[1], DELTA_G, dtype=torch.float64)
ENCABEZADO = [
    "# Datos simulados",
    f"# Prior de g: uniforme entre {PRIOR[0]} y {PRIOR[1]} m/s²",
    f"# Ruido: σₜ = {SIGMA_T} s",
    "altura (m),tiempo (s)",
]
# Con qué líneas empieza cada clave. Las tolerancias cubren el paso de una grilla de 1001 valores,
# y el error de Monte Carlo con el ESS y las propuestas que pide el enunciado.
CLAVES = {
    "clave.csv": ["archivo,g verdadera,media,desvío,cuantil 5 %,cuantil 95 %"],
    "clave.2.6.csv": [
        "archivo,media,desvío,cuantil 5 %,cuantil 95 %,"
        "media (una caída),desvío (una caída),cuantil 5 % (una caída),cuantil 95 % (una caída)",
        "tolerancia,0.02,0.02,0.02,0.02,0.02,0.02,0.02,0.02",
    ],
    "clave.5.6.csv": [
        "archivo,media (MCMC),desvío (MCMC),media (ABC),desvío (ABC)",
        "tolerancia,0.06,0.05,0.03,0.02",
    ],
}


class Resumen(NamedTuple):
    media: float
    desvio: float
    bajo: float
    alto: float


def resumir(densidad: Tensor) -> Resumen:
    """La media, el desvío y los cuantiles del 5 % y del 95 % de una densidad sobre VALORES."""
    p = densidad / densidad.sum()
    media = p @ VALORES
    varianza = p @ (VALORES - media) ** 2
    acumulada = p.cumsum(dim=0)
    bajo, alto = VALORES[torch.searchsorted(acumulada, p.new_tensor([0.05, 0.95]))]
    return Resumen(float(media), math.sqrt(varianza), float(bajo), float(alto))


def verosimilitud(residuos: Tensor) -> Tensor:
    """La de cada fila de residuos, salvo por un factor común."""
    chi2 = ((residuos / SIGMA_T) ** 2).sum(dim=1)
    return torch.softmax(-chi2 / 2, dim=0)


def promedio_a_menos_de(margen: float, residuos: Tensor) -> Tensor:
    """Para cada g, la probabilidad de que un promedio simulado quede a esa distancia del medido."""
    error_del_promedio = SIGMA_T / math.sqrt(len(ALTURAS))
    diferencia = torch.distributions.Normal(residuos.mean(dim=1), error_del_promedio)
    return diferencia.cdf(torch.tensor(margen)) - diferencia.cdf(torch.tensor(-margen))


def resolver(tiempos: Tensor) -> tuple[list[float], list[float]]:
    """Las respuestas de los ejercicios 2.6 y 5.6, sin error de Monte Carlo."""
    residuos = tiempos - ff.tiempo_de_caida(ALTURAS, VALORES[:, None])
    con_todas = resumir(verosimilitud(residuos))
    con_la_primera = resumir(verosimilitud(residuos[:, :1]))

    # Al integrar sobre t0, el retardo absorbe el residuo medio, siempre que quepa en su prior.
    centrados = residuos - residuos.mean(dim=1, keepdim=True)
    cabe_en_el_prior = promedio_a_menos_de(MAYOR_RETARDO, residuos)
    con_retardo = resumir(verosimilitud(centrados) * cabe_en_el_prior)
    con_abc = resumir(promedio_a_menos_de(EPSILON, residuos))

    en_grilla = [*con_todas, *con_la_primera]
    muestreando = [con_retardo.media, con_retardo.desvio, con_abc.media, con_abc.desvio]
    return en_grilla, muestreando


def nombres_de_archivo(cantidad: int) -> list[str]:
    return [f"datos_{numero:02}.csv" for numero in range(1, cantidad + 1)]


def simular(cantidad: int, azar: torch.Generator) -> dict[str, list[str]]:
    """Las líneas de cada archivo: primero las claves, y después los que se entregan."""
    archivos = {nombre: list(lineas) for nombre, lineas in CLAVES.items()}
    for nombre in nombres_de_archivo(cantidad):
        u = float(torch.rand((), generator=azar))
        g = round(MENOR_G + (MAYOR_G - MENOR_G) * u, 3)
        ruido = SIGMA_T * torch.randn(len(ALTURAS), generator=azar)
        tiempos = (ff.tiempo_de_caida(ALTURAS, g) + ruido).round(decimals=3)
        filas = [f"{h:g},{t:.3f}" for h, t in zip(ALTURAS, tiempos)]
        archivos[f"entregar/{nombre}"] = ENCABEZADO + filas

        en_grilla, muestreando = resolver(tiempos)
        con_todas = en_grilla[: len(Resumen._fields)]
        archivos["clave.csv"].append(como_linea(nombre, [g, *con_todas]))
        archivos["clave.2.6.csv"].append(como_linea(nombre, en_grilla))
        archivos["clave.5.6.csv"].append(como_linea(nombre, muestreando))
    return archivos


def repartir(carpeta: Path, cantidad: int, estudiantes: list[str] | None = None) -> None:
    """Los archivos para entregar van en una subcarpeta; las claves quedan afuera."""
    azar = torch.Generator()
    azar.seed()  # Sin semilla fija: quien lea este archivo no puede deducir las g.
    try:
        if any((carpeta / nombre).exists() for nombre in ["entregar", REPARTO, *CLAVES]):
            sys.exit(
                f"{carpeta} ya está en uso, y una clave no se puede recuperar: elegir otra carpeta."
            )
        (carpeta / "entregar").mkdir(parents=True)
        for nombre, lineas in simular(cantidad, azar).items():
            # Con esta codificación, Excel respeta las tildes.
            (carpeta / nombre).write_text("\n".join(lineas) + "\n", encoding="utf-8-sig")
        if estudiantes:
            escribir_reparto(carpeta, estudiantes, nombres_de_archivo(cantidad))
    except OSError as error:
        sys.exit(
            f"No se pudo crear la carpeta «{carpeta}», o escribir en ella: elegir otra carpeta.\n"
            f"El sistema respondió: {error.strerror}."
        )

    if estudiantes:
        for archivo, estudiante in zip(nombres_de_archivo(cantidad), estudiantes):
            print(f"{archivo}  {estudiante}")
        print(f"Quién recibe cada archivo: {carpeta / REPARTO}.")
    print(f"Para repartir: {carpeta / 'entregar'}.")
    print(f"Para quien corrige, en {carpeta}: {', '.join(CLAVES)}.")


def estudiantes_de(lista: Path) -> list[str]:
    """Los nombres de la lista. Muestra las filas que saltea."""
    try:
        estudiantes, salteadas = leer_lista(lista)
    except ValueError as error:
        sys.exit(f"No se puede usar la lista «{lista}». {error}")
    for fila in salteadas:
        print(f"La fila {fila.numero} de la lista no se tomó como un estudiante: «{fila}».")
    return estudiantes


def principal(argumentos: list[str]) -> None:
    cantidades = [int(argumento) for argumento in argumentos[1:] if argumento.isdecimal()]
    listas = [Path(argumento) for argumento in argumentos[1:] if not argumento.isdecimal()]
    if len(cantidades) > 1 or len(listas) > 1:
        sys.exit(USO)
    if listas and not listas[0].exists():
        sys.exit(f"«{listas[0]}» no es una cantidad, ni un archivo que exista.\n{USO}")

    estudiantes = estudiantes_de(listas[0]) if listas else []
    cantidad = cantidades[0] if cantidades else len(estudiantes)
    if not 1 <= cantidad <= MAXIMO_DE_ARCHIVOS:
        sys.exit(USO)
    if cantidad < len(estudiantes):
        sys.exit(f"La lista tiene {len(estudiantes)} nombres: no alcanzan {cantidad} archivos.")
    repartir(Path(argumentos[0]), cantidad, estudiantes)


if __name__ == "__main__":
    principal(sys.argv[1:])

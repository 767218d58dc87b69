"""Dibuja las figuras de docs/evaluacion.md y de docs/informe_modelo.md.

Se ejecuta con `python -m scripts.ilustraciones`. Van en negro, porque son para imprimir.
"""

import re
import warnings

import torch
from matplotlib.figure import Figure

import freefall_lib as ff

from .notebooks import RAIZ

DOCS = RAIZ / "docs"
PUNTOS_POR_PULGADA = 110

# El ancho de la propuesta y el punto de partida de cada traza del examen.
TRAZAS = {"A": (10.0, 10.0), "B": (0.8, 14.5), "C": (0.03, 10.0)}
PASOS = 500

# Los números del informe modelo.
CUADROS_POR_SEGUNDO = 240
AIRE = 0.007
PRIORS = {"g": (5, 15), "sigma_t": (0.001, 0.02)}
RETARDO = (-0.1, 0.1)


def dibujar_trazas() -> Figure:
    modelo = ff.caida_libre(ff.datos_de_ejemplo(), g=(5, 15), sigma_t=0.02)
    figura = Figure(figsize=(8, 2.3), layout="constrained")
    ejes = figura.subplots(1, len(TRAZAS), sharey=True)
    for ax, (letra, (ancho, inicial)) in zip(ejes, TRAZAS.items()):
        with warnings.catch_warnings(action="ignore", category=ff.Aviso):  # Son malas a propósito.
            cadena = ff.metropolis_hastings(
                modelo,
                ancho=ancho,
                inicial=inicial,
                n_pasos=PASOS,
                n_cadenas=1,
                burn_in=0,
                semilla=1,
            )
        ax.plot(cadena.muestras("g")[0], color="black", linewidth=0.8)
        ax.set(title=letra, xlabel="paso")
    ejes[0].set_ylabel("g (m/s²)")
    return figura


def datos_del_informe() -> ff.Experimento:
    """Los de la primera tabla de la página, que da una altura y sus cuadros en cada fila."""
    pagina = (DOCS / "informe_modelo.md").read_text("utf-8")
    alturas, tiempos = [], []
    for altura, cuadros in re.findall(r"(?m)^\| (\d\.\d+) \| ([\d, ]+) \|", pagina):
        for cantidad in cuadros.split(","):
            alturas.append(float(altura))
            tiempos.append(int(cantidad) / CUADROS_POR_SEGUNDO)
    return ff.Experimento(alturas, tiempos)


def dibujar_residuos() -> Figure:
    datos = datos_del_informe()
    alturas = datos.alturas.unique().tolist()
    retardos = {"Sin retardo": 0, "Con retardo": RETARDO}
    figura = Figure(figsize=(7, 2.2), layout="constrained")
    ejes = figura.subplots(1, len(retardos), sharey=True)
    for ax, (titulo, t0) in zip(ejes, retardos.items()):
        medias = ff.posterior_en_grilla(ff.caida_libre(datos, t0=t0, k=AIRE, **PRIORS)).medias()
        del medias["sigma_t"]
        residuos = datos.tiempos - ff.tiempo_de_caida(datos.alturas, k=AIRE, **medias)
        ax.axhline(0, color="gray", linewidth=0.8)
        ax.plot(datos.alturas, 1000 * residuos, "o", color="black", alpha=0.35)
        promedios = [1000 * float(residuos[datos.alturas == altura].mean()) for altura in alturas]
        ax.plot(alturas, promedios, color="black")
        ax.set(title=titulo, xlabel="altura (m)", xticks=alturas)
    ejes[0].set_ylabel("residuo (ms)")
    return figura


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    dibujar_trazas().savefig(DOCS / "evaluacion_trazas.png", dpi=PUNTOS_POR_PULGADA)
    dibujar_residuos().savefig(DOCS / "informe_modelo.png", dpi=PUNTOS_POR_PULGADA)

"""Cada función dibuja en un panel `ax` algo que ya está calculado."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from torch import Tensor

from ..experimento.datos import Experimento
from ..inferencia.grilla import ResultadoGrilla
from ..inferencia.resultado import ResultadoConMuestras
from ..inferencia.resultado_abc import ResultadoABC
from ..inferencia.resultado_mcmc import ResultadoMCMC
from .lienzo import figura

# Colores de Okabe e Ito, que se distinguen con daltonismo; el tipo de línea es una segunda pista.
ESTILOS: dict[str, dict[str, Any]] = {
    "grilla": {"color": "black", "linestyle": "-"},
    "MCMC": {"color": "#0072B2", "linestyle": "--"},
    "ABC": {"color": "#D55E00", "linestyle": "-."},
    "prior": {"color": "#808080", "linestyle": ":"},
    "verdad": {"color": "#009E73", "linestyle": (0, (6, 2))},
    "otro": {"color": "#CC79A7", "linestyle": (0, (4, 1, 1, 1, 1, 1))},
}
AZUL, NARANJA, GRIS = (ESTILOS[nombre]["color"] for nombre in ("MCMC", "ABC", "prior"))
Limites = tuple[float, float]


def marcar(ax: Axes, valor: float, etiqueta: str = "g verdadera") -> None:
    """Una línea vertical de referencia."""
    ax.axvline(valor, label=etiqueta, **ESTILOS["verdad"])


def dibujar_datos(ax: Axes, datos: Experimento, sigma_t: float = 0.0) -> None:
    """Los tiempos contra las alturas, con barras de ±σₜ."""
    _puntos(ax, datos.alturas, datos.tiempos, sigma_t)
    ax.set_ylabel("tiempo (s)")


def dibujar_residuos(ax: Axes, datos: Experimento, predichos: Tensor, sigma_t: float = 0.0) -> None:
    """Tiempo medido menos tiempo predicho, en milisegundos."""
    ax.axhline(0, color=GRIS, linewidth=1)
    _puntos(ax, datos.alturas, 1000 * (datos.tiempos - predichos), 1000 * sigma_t)
    ax.set_ylabel("residuo (ms)")


def dibujar_histograma(
    ax: Axes, valores: Any, estilo: str, etiqueta: str = "", limites: Limites | None = None
) -> None:
    """Un histograma como densidad: lo que cae fuera de `limites` cuenta, aunque no se vea."""
    valores = np.asarray(valores).ravel()
    cajas = int(np.clip(2 * valores.size ** (1 / 3), 15, 50))
    desde, hasta = np.clip([valores.min(), valores.max()], *(limites or (-np.inf, np.inf)))
    if limites:  # Unas muestras muy juntas no se parten en cajas más finas que lo visible.
        hasta = max(hasta, desde + (limites[1] - limites[0]) / 100)
        cajas = min(cajas, round(100 * (hasta - desde) / (limites[1] - limites[0])))
    cuentas, bordes = np.histogram(valores, cajas, (desde, hasta))
    x, y = bordes.repeat(2), np.pad((cuentas / valores.size / np.diff(bordes)).repeat(2), 1)
    ax.fill(x, y, color=ESTILOS[estilo]["color"], alpha=0.2, linewidth=0)
    ax.plot(x, y, label=etiqueta, **ESTILOS[estilo])
    ax.set_ylabel("densidad")
    if limites:
        ax.set_xlim(limites)


def dibujar_posterior(
    ax: Axes,
    resultado: ResultadoGrilla | ResultadoConMuestras,
    nombre: str = "g",
    *,
    limites: Limites | None = None,
    etiqueta: str | None = None,
    estilo: str | None = None,
) -> None:
    """La curva de una grilla o el histograma de unas muestras, con el color de su método."""
    metodo = {ResultadoGrilla: "grilla", ResultadoMCMC: "MCMC"}.get(type(resultado), "ABC")
    etiqueta, estilo = metodo if etiqueta is None else etiqueta, estilo or metodo
    if isinstance(resultado, ResultadoGrilla):
        x, y = (tensor.numpy() for tensor in resultado.densidad(nombre))
        visible = y > 1e-4 * y.max()
        ax.plot(x[visible], y[visible], label=etiqueta, **ESTILOS[estilo])
    else:
        dibujar_histograma(ax, resultado.muestras(nombre), estilo, etiqueta, limites)
    ax.set_xlabel(resultado.rotulo(nombre))
    ax.set_ylabel("densidad")
    if limites:
        ax.set_xlim(limites)


def dibujar_traza(ax: Axes, mcmc: ResultadoMCMC, nombre: str = "g") -> None:
    """El valor de las primeras cadenas en cada paso, con el burn-in sombreado."""
    recorridos = mcmc.historia(nombre)[0][:4].numpy()
    pasos = np.arange(0, recorridos.shape[1], max(1, recorridos.shape[1] // 1000))
    for recorrido, color in zip(recorridos, [AZUL, "#56B4E9", "#CC79A7", "#E69F00"]):
        ax.plot(pasos, recorrido[pasos], color=color, linewidth=0.7)
    ax.axvspan(0, mcmc.burn_in, color=GRIS, alpha=0.25, linewidth=0, label="burn-in")
    ax.locator_params("x", nbins=5)
    ax.set_xlabel("paso")
    ax.set_ylabel(mcmc.rotulo(nombre))


def dibujar_pasos(ax: Axes, mcmc: ResultadoMCMC, hasta: int, nombre: str = "g") -> None:
    """Los primeros pasos de la primera cadena, con cada propuesta y su suerte."""
    recorrido, propuestas, acepta = (x[0].numpy() for x in mcmc.historia(nombre))
    pasos, propuestas, acepta = np.arange(1, hasta + 1), propuestas[:hasta], acepta[:hasta]
    ax.plot(recorrido[: hasta + 1], ".-", color=GRIS, linewidth=1, label="cadena")
    ax.plot(pasos[acepta], propuestas[acepta], "o", color=AZUL, label="aceptada")
    ax.plot(pasos[~acepta], propuestas[~acepta], "x", color="black", label="rechazada")
    ax.set_xlabel("paso")
    ax.set_ylabel(mcmc.rotulo(nombre))


def dibujar_distancias(
    ax: Axes, abc: ResultadoABC, nombre: str = "g", epsilon: float | None = None, unidad: str = "s"
) -> None:
    """La distancia de hasta 1500 rechazadas y 500 aceptadas, con la línea de ε u otra dada."""
    valores, distancias = (x.numpy() for x in abc.historia(nombre))
    epsilon = epsilon or abc.epsilon
    for cuales, color, etiqueta in [
        (np.flatnonzero(distancias[:1500] > epsilon), "silver", "rechazadas"),
        (np.flatnonzero(distancias <= epsilon)[:500], NARANJA, "aceptadas"),
    ]:
        ax.plot(valores[cuales], distancias[cuales], ".", color=color, ms=5, mew=0, label=etiqueta)
    ax.axhline(epsilon, color=NARANJA, linewidth=1, label="ε")
    if ax.get_yscale() != "log":
        ax.set_yscale("log")
    ax.set_xlabel(f"{abc.rotulo(nombre)}, valor propuesto")
    ax.set_ylabel(f"distancia ({unidad})" if unidad else "distancia")


def dibujar_esquina(resultado: ResultadoConMuestras, nombres: Sequence[str] = ()) -> None:
    """Una figura entera: cada incógnita sola en la diagonal, y de a pares debajo."""
    nombres = nombres or list(resultado.modelo.priors)
    muestras = [resultado.muestras(nombre).flatten().numpy() for nombre in nombres]
    color = AZUL if isinstance(resultado, ResultadoMCMC) else NARANJA
    salto = max(1, len(muestras[0]) // 2000)
    with figura(len(nombres), len(nombres)) as ejes:
        for (i, j), ax in np.ndenumerate(np.reshape(ejes, (len(nombres), -1))):
            if i == j:
                dibujar_posterior(ax, resultado, nombres[i], etiqueta="")
            elif i > j:
                ax.plot(muestras[j][::salto], muestras[i][::salto], ".", color=color, ms=2)
                ax.set(xlabel=resultado.rotulo(nombres[j]), ylabel=resultado.rotulo(nombres[i]))
            ax.locator_params(nbins=4)
            ax.set_visible(i >= j)


def _puntos(ax: Axes, alturas: Tensor, valores: Tensor, error: float) -> None:
    x, y = alturas.numpy(), valores.numpy()
    if error:  # Todas las barras forman una sola línea, cortada por NaN.
        ax.plot(x.repeat(3), (y[:, None] + [-error, error, np.nan]).ravel(), color="black", lw=1)
    ax.plot(x, y, "o", color="black", markersize=5 if len(x) < 30 else 3, label="mediciones")
    ax.set_xlabel("altura (m)")

"""Cada función dibuja en un panel `ax` algo que ya está calculado."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator
from torch import Tensor

from ..motor.con_abc import ResultadoABC
from ..motor.con_grilla import ResultadoGrilla
from ..motor.experimento import Experimento
from ..motor.mensajes import miles
from ..motor.resultado import Resultado, ResultadoConMuestras
from ..motor.resultado_mcmc import ResultadoMCMC
from .colores import AZUL, DE_LAS_CADENAS, ESTILOS, GRIS, NARANJA, color_y_trazo
from .lienzo import figura

MAXIMO_EN_LA_ESQUINA = 8
LADO_MAXIMO = 10  # El de una figura de esquina, en pulgadas.
MS_POR_SEGUNDO = 1000
MINIMO_DE_CAJAS, MAXIMO_DE_CAJAS = 15, 50
CAJAS_VISIBLES = 100  # Más finas que esto, a lo ancho de un panel, no se distinguen.
DENSIDAD_APRECIABLE = 1e-4  # Como fracción de la del pico.
RECORTE_APRECIABLE = 0.01  # La fracción de un histograma que puede quedar afuera sin decirlo.
# Cuántos puntos se dibujan: con más, la figura tarda y no se ve mejor.
PUNTOS_DE_UNA_TRAZA = 1000
PUNTOS_DE_LA_ESQUINA = 2000
PUNTOS_RECHAZADOS, PUNTOS_ACEPTADOS = 1500, 500
POCAS_MEDICIONES = 30  # Con menos, sus puntos van más grandes.
Limites = tuple[float, float]


def marcar(ax: Axes, valor: float, etiqueta: str = "g verdadera", estilo: str = "verdad") -> None:
    """Una línea vertical de referencia. Para algo medido, `estilo="observado"`."""
    ax.axvline(float(valor), label=etiqueta, **color_y_trazo(estilo))


def dibujar_datos(ax: Axes, datos: Experimento, sigma_t: float = 0.0) -> None:
    """Los tiempos contra las alturas, con barras de ±σₜ."""
    _puntos(ax, datos.alturas, datos.tiempos, sigma_t)
    ax.set_ylabel("tiempo (s)")


def dibujar_residuos(ax: Axes, datos: Experimento, predichos: Tensor, sigma_t: float = 0.0) -> None:
    """Tiempo medido menos tiempo predicho, en milisegundos."""
    ax.axhline(0, color=GRIS, linewidth=1)
    residuos = datos.tiempos - predichos
    _puntos(ax, datos.alturas, MS_POR_SEGUNDO * residuos, MS_POR_SEGUNDO * sigma_t)
    ax.set_ylabel("residuo (ms)")


class Contorno(Line2D):
    """El borde de un histograma. Si los ejes lo recortan, su rótulo en la leyenda lo dice."""

    valores: np.ndarray

    def get_label(self) -> str:
        rotulo = str(super().get_label() or "_")  # Con «_» no va a la leyenda.
        recortes = self._recortes()
        if not recortes:
            return rotulo
        nombre = "histograma" if rotulo.startswith("_") else rotulo
        return f"{nombre} ({', '.join(recortes)})"

    def _recortes(self) -> list[str]:
        if not isinstance(self.axes, Axes):
            return []
        recortes = []
        desde, hasta = sorted(self.axes.get_xlim())
        adentro = (desde <= self.valores) & (self.valores <= hasta)
        afuera = 1 - np.mean(adentro)
        if afuera >= RECORTE_APRECIABLE:
            recortes.append(f"{100 * afuera:.0f} % fuera del gráfico")
        pico = np.max(self.get_ydata())
        if pico > max(self.axes.get_ylim()):
            recortes.append(f"sube hasta {pico:.3g}")
        return recortes


def dibujar_histograma(
    ax: Axes, valores: Any, estilo: str, etiqueta: str = "", limites: Limites | None = None
) -> None:
    """Un histograma como densidad: lo que cae fuera de `limites` cuenta, aunque no se vea."""
    valores = np.asarray(valores, dtype=float).ravel()
    finitos = valores[np.isfinite(valores)]
    if finitos.size == 0:
        raise ValueError("El histograma necesita algún valor finito.")
    if limites and not limites[0] < limites[1]:
        raise ValueError(f"limites debe ser (menor, mayor); es {limites}.")
    cajas, tramo = _elegir_cajas(valores.size, finitos, limites)
    cuentas, bordes = np.histogram(finitos, cajas, tramo)
    densidades = cuentas / valores.size / np.diff(bordes)
    # Dos puntos por caja forman los escalones; un cero en cada punta los baja hasta el eje.
    x = bordes.repeat(2)
    y = np.pad(densidades.repeat(2), 1)
    contorno = Contorno(x, y, label=etiqueta, **color_y_trazo(estilo))
    contorno.valores = valores
    ax.fill(x, y, color=contorno.get_color(), alpha=0.2, linewidth=0)
    ax.add_line(contorno)
    ax.set_ylabel("densidad")
    if limites:
        ax.set_xlim(limites)


def _elegir_cajas(
    cantidad: int, finitos: np.ndarray, limites: Limites | None
) -> tuple[int, Limites]:
    """Cuántas cajas lleva un histograma, y entre qué valores."""
    regla_de_rice = 2 * cantidad ** (1 / 3)
    cajas = int(np.clip(regla_de_rice, MINIMO_DE_CAJAS, MAXIMO_DE_CAJAS))
    desde, hasta = finitos.min(), finitos.max()
    if not limites:
        return cajas, (desde, hasta)
    desde, hasta = np.clip([desde, hasta], *limites)
    # Unas muestras muy juntas no se parten en cajas más finas que lo visible.
    panel = limites[1] - limites[0]
    hasta = max(hasta, desde + panel / CAJAS_VISIBLES)
    caben = round(CAJAS_VISIBLES * (hasta - desde) / panel)
    return min(cajas, caben), (desde, hasta)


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
    metodo = _metodo(resultado)
    estilo = estilo or metodo
    if etiqueta is None:
        etiqueta = metodo
    if isinstance(resultado, ResultadoGrilla):
        x, y = (tensor.numpy() for tensor in resultado.densidad(nombre))
        apreciables = np.flatnonzero(y > DENSIDAD_APRECIABLE * y.max())
        visible = slice(max(0, apreciables[0] - 1), apreciables[-1] + 2)
        ax.plot(x[visible], y[visible], label=etiqueta, **color_y_trazo(estilo))
    else:
        dibujar_histograma(ax, resultado.muestras(nombre), estilo, etiqueta, limites)
    ax.set(xlabel=resultado.rotulo(nombre), ylabel="densidad")
    if limites:
        ax.set_xlim(limites)


def dibujar_traza(ax: Axes, mcmc: ResultadoMCMC, nombre: str = "g") -> None:
    """El valor de las primeras cadenas en cada paso, con el burn-in sombreado."""
    recorridos, _, _ = mcmc.historia(nombre)
    largo = recorridos.shape[1]
    salteo = max(1, largo // PUNTOS_DE_UNA_TRAZA)
    pasos = np.arange(0, largo, salteo)
    for recorrido, color in zip(recorridos.numpy(), DE_LAS_CADENAS):
        ax.plot(pasos, recorrido[pasos], color=color, linewidth=0.7)
    if mcmc.burn_in:
        ax.axvspan(0, mcmc.burn_in, color=GRIS, alpha=0.25, linewidth=0, label="burn-in")
    ax.locator_params("x", nbins=5)
    ax.set(xlabel="paso", ylabel=mcmc.rotulo(nombre))


def dibujar_pasos(ax: Axes, mcmc: ResultadoMCMC, hasta: int, nombre: str = "g") -> None:
    """Los primeros pasos de la primera cadena, con cada propuesta y su suerte."""
    recorrido, propuestas, acepta = (x[0].numpy() for x in mcmc.historia(nombre))
    propuestas = propuestas[:hasta]
    acepta = acepta[:hasta]
    pasos = np.arange(1, len(acepta) + 1)
    ax.plot(recorrido[: hasta + 1], ".-", color=GRIS, linewidth=1, label="cadena")
    ax.plot(pasos[acepta], propuestas[acepta], "o", color=AZUL, label="aceptada")
    ax.plot(pasos[~acepta], propuestas[~acepta], "x", color="black", label="rechazada")
    ax.set(xlabel="paso", ylabel=mcmc.rotulo(nombre))


def dibujar_distancias(
    ax: Axes, abc: ResultadoABC, nombre: str = "g", epsilon: float | None = None, unidad: str = "s"
) -> None:
    """La distancia contra la propuesta, con la línea de ε. La leyenda dice cuántas se dibujan."""
    valores, distancias = (x.numpy() for x in abc.historia(nombre))
    epsilon = epsilon or abc.epsilon
    aceptadas = np.flatnonzero(distancias <= epsilon)
    rechazadas = np.flatnonzero(distancias > epsilon)
    for cuales, total, color, suerte in [
        (rechazadas[:PUNTOS_RECHAZADOS], len(valores) - len(aceptadas), "silver", "rechazadas"),
        (aceptadas[:PUNTOS_ACEPTADOS], len(aceptadas), NARANJA, "aceptadas"),
    ]:
        etiqueta = f"{suerte}: {miles(total)} (en la figura, {miles(len(cuales))})"
        ax.plot(valores[cuales], distancias[cuales], ".", color=color, ms=5, mew=0, label=etiqueta)
    ax.axhline(epsilon, color=NARANJA, linewidth=1, label="ε")
    ax.set_yscale("log")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.yaxis.minorticks_off()
    ax.set_xlabel(f"{abc.rotulo(nombre)}, valor propuesto")
    ax.set_ylabel(f"distancia ({unidad})" if unidad else "distancia")


def dibujar_esquina(
    resultado: ResultadoConMuestras, nombres: Sequence[str] = (), archivo: str | Path | None = None
) -> None:
    """Una figura entera: cada incógnita sola en la diagonal, y de a pares debajo."""
    metodo = _metodo(resultado)
    if metodo == "grilla":
        raise ValueError("La figura de esquina necesita muestras: un resultado de MCMC o de ABC.")
    if isinstance(nombres, str):
        nombres = [nombres]
    nombres = list(nombres or resultado.modelo.priors)
    n = len(nombres)
    if n > MAXIMO_EN_LA_ESQUINA:
        raise ValueError(
            f"{n} incógnitas no se leen en una figura de esquina: elegir hasta "
            f"{MAXIMO_EN_LA_ESQUINA}, como en nombres={nombres[:3]}."
        )
    muestras = [resultado.muestras(nombre).flatten().numpy() for nombre in nombres]
    cuales = np.random.default_rng(0).permutation(len(muestras[0]))[:PUNTOS_DE_LA_ESQUINA]
    puntos = {"color": ESTILOS[metodo]["color"], "ms": 3, "mew": 0, "alpha": 0.4}
    with figura(n, n, archivo) as paneles:
        ejes: Any = np.reshape(paneles, (n, n))
        ancho = min(3 + 1.5 * n, LADO_MAXIMO)
        alto = min(2.5 + 1.4 * n, LADO_MAXIMO)
        ejes[0, 0].figure.set_size_inches(ancho, alto)
        for (i, j), ax in np.ndenumerate(ejes):
            if i < j:
                ax.remove()
                continue
            if i == j:
                dibujar_posterior(ax, resultado, nombres[i])
                ax.set_yticks([])  # La altura de cada histograma no comparte escala con su fila.
            else:
                ax.plot(muestras[j][cuales], muestras[i][cuales], ".", **puntos)
                ax.set(xlabel=resultado.rotulo(nombres[j]), ylabel=resultado.rotulo(nombres[i]))
                ax.set_xlim(ejes[j, j].get_xlim())
                ax.locator_params("y", nbins=4)
            ax.locator_params("x", nbins=4 if n < 3 else 3)
            ax.tick_params("x", labelrotation=0 if n < 4 else 45)
            ax.label_outer()


def _metodo(resultado: Any) -> str:
    if not isinstance(resultado, Resultado):
        raise ValueError("Hace falta el resultado de una grilla, de MCMC o de ABC.")
    return resultado.metodo


def _puntos(ax: Axes, alturas: Tensor, valores: Tensor, error: float) -> None:
    x, y = alturas.numpy(), valores.numpy()
    if error:  # Todas las barras forman una sola línea, cortada por NaN.
        barras = y[:, None] + [-error, error, np.nan]
        ax.plot(x.repeat(3), barras.ravel(), color="black", linewidth=1)
    diametro = 5 if len(x) < POCAS_MEDICIONES else 3
    ax.plot(x, y, "o", color="black", markersize=diametro, label="mediciones")
    ax.set_xlabel("altura (m)")

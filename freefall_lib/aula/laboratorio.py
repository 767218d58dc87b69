"""El informe de unas mediciones: cuánto da g, si el modelo ajusta y qué se puede afirmar."""

import math
import textwrap
import warnings
from collections.abc import Sequence

from matplotlib.axes import Axes

from ..experimento.caida import caida_libre
from ..experimento.datos import Experimento
from ..experimento.fisica import tiempo_de_caida
from ..inferencia.avisos import Aviso
from ..inferencia.metropolis import metropolis_hastings
from ..inferencia.resultado_mcmc import ResultadoMCMC
from .dibujos import dibujar_residuos
from .lienzo import figura

PRIOR_G = (1, 30)  # Muy ancho: con un modelo equivocado, g puede parecer cualquier cosa.
EFECTOS: dict[str, dict] = {
    "Modelo ideal": {},
    "Con retardo": {"t0": (-0.3, 0.3)},
    "Con aire": {"k": (0, 1)},
    "Con suelta": {"h0": (0, 0.1)},
}


def informe(datos: Experimento, semilla: int | None = 0) -> None:
    """Ajusta el modelo ideal y otro con retardo, dibuja los residuos y explica el resultado."""
    with figura(2) as ejes:
        for linea in analizar(ejes, datos, semilla).splitlines():
            print(textwrap.fill(linea, 98, subsequent_indent="  "))


def analizar(ejes: Sequence[Axes], datos: Experimento, semilla: int | None = 0) -> str:
    """Dibuja los residuos de los dos modelos, uno por panel, y devuelve la lectura."""
    if isinstance(datos, Experimento) and len(datos) < 3:
        raise ValueError("Hacen falta al menos 3 mediciones para estimar g y el ruido.")
    lineas = []

    def ajustar(nombre: str) -> ResultadoMCMC:
        with warnings.catch_warnings(action="ignore", category=Aviso):  # Van en el informe.
            modelo = caida_libre(datos, g=PRIOR_G, **EFECTOS[nombre])
            ajuste = metropolis_hastings(modelo, semilla=semilla)
        ruido = 1000 * ajuste.medias()["sigma_t"]
        lineas.append(f"{nombre + ':':13} {ajuste.resumen('g')}; ruido de {ruido:.3g} ms")
        if duda := ajuste.duda():
            lineas.append(f"  Aviso: {duda}")
        return ajuste

    ideal = ajustar("Modelo ideal")
    ideal_ajusta = _dibujar_y_juzgar(ejes[0], datos, ideal, "modelo ideal")
    distintas = len(datos.alturas.unique())
    ejes[1].set_axis_off()
    if ideal.medias()["g"] < 1.5:
        raise ValueError("Los datos dan una g diminuta. ¿Son tiempos de un video en cámara lenta?")
    if distintas == 1 or len(datos) < 5:
        efecto = 2 * 0.01 / float(datos.tiempos.mean())
        return "\n".join(lineas) + (
            "\nAjuste: no se puede juzgar con una sola altura ni con menos de cinco mediciones."
            "\nAlturas: no alcanzan para separar el efecto de un retardo del de g. Un retardo de "
            f"10 ms cambiaría g un {100 * efecto:.0f} % sin dejar rastro. Conviene medir más."
        )

    retardo = ajustar("Con retardo")
    retardo_ajusta = _dibujar_y_juzgar(ejes[1], datos, retardo, "con retardo")
    g, t0 = retardo.resumen("g"), retardo.resumen("t0", nivel=0.99)
    lineas.append(f"  El retardo sería de {1000 * t0.media:z.1f} ± {1000 * t0.desvio:.1f} ms.")
    if ideal_ajusta and t0.intervalo[0] < 0 < t0.intervalo[1]:
        lectura = (
            "no se ve un desajuste, lo que no descarta un retardo pequeño. El intervalo del modelo "
            "ideal vale si no lo hay; el otro es el prudente."
        )
    elif not retardo_ajusta:
        lectura = (
            "ninguno de los dos modelos ajusta: los residuos vecinos se parecen demasiado, y los "
            "intervalos son optimistas. Conviene probar con h0 o con k."
        )
    elif t0.media > 0:
        lectura = "el modelo ideal no ajusta, y un retardo lo explica. Conviene informar esa g."
    else:
        ajustar("Con aire")
        ajustar("Con suelta")
        lectura = (
            "el modelo ideal no ajusta. Un retardo negativo, el aire y una distancia de suelta "
            "dejan huellas parecidas y dan valores distintos de g. Hay que informar el rango de "
            "los que dejan menos ruido, salvo que el montaje descarte alguno."
        )
    if ideal.duda() or retardo.duda():
        lectura = f"antes que nada hay que atender los avisos. Con estos datos, {lectura}"
    if distintas == 2:
        lectura += " Con dos alturas no se puede poner a prueba el modelo con retardo."
    alcance = "alcanzan" if g.desvio < 0.05 * g.media else "con este ruido, no alcanzan"
    return "\n".join(lineas) + (
        f"\nAjuste: {lectura}\nAlturas: {alcance} para separar el efecto de un retardo del de g; "
        f"si esa es la única falla, g queda determinada al {100 * g.desvio / g.media:.2g} %."
    )


def _dibujar_y_juzgar(ax: Axes, datos: Experimento, ajuste: ResultadoMCMC, titulo: str) -> bool:
    """Dibuja los residuos y dice si parecen ruido: si los de alturas vecinas no van juntos."""
    medias = ajuste.medias()
    predichos = tiempo_de_caida(datos.alturas, medias["g"], medias.get("t0", 0.0))
    dibujar_residuos(ax, datos, predichos)
    ax.set_title(titulo)
    ax.set_axis_on()
    residuos = (datos.tiempos - predichos)[datos.alturas.argsort(stable=True)]
    residuos -= residuos.mean()
    # Si son ruido, la correlación entre vecinos ronda el cero, con un desvío de 1/√n.
    return bool(residuos[1:] @ residuos[:-1] <= 3 / math.sqrt(len(datos)) * (residuos @ residuos))

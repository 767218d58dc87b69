"""El informe de unas mediciones propias: cuánto da g, si el modelo ajusta y qué se puede afirmar."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from ..experimento.caida import caida_libre
from ..experimento.datos import Experimento
from ..experimento.fisica import tiempo_de_caida
from ..inferencia.metropolis import ResultadoMCMC, metropolis_hastings
from .dibujos import dibujar_residuos
from .lienzo import figura

PRIOR_G, PRIOR_T0 = (1, 30), (-0.3, 0.3)  # Anchos: con un retardo, g puede parecer cualquier cosa.


def informe(datos: Experimento, semilla: int | None = 0) -> None:
    """Ajusta el modelo ideal y otro con retardo, dibuja los residuos y explica el resultado."""
    with figura(2) as ejes:
        print(analizar(ejes, datos, semilla))


def analizar(ejes: Sequence[Axes], datos: Experimento, semilla: int | None = 0) -> str:
    """Dibuja los residuos de cada modelo en un panel y devuelve la lectura."""
    modelo = caida_libre(datos, g=PRIOR_G)
    if len(datos) < 3:
        raise ValueError("Hacen falta al menos 3 mediciones para estimar g y el ruido.")
    ideal = metropolis_hastings(modelo, semilla=semilla)
    ideal_ajusta = _dibujar_y_juzgar(ejes[0], datos, ideal, "modelo ideal")
    ruido = 1000 * ideal.medias()["sigma_t"]
    lineas = [f"Modelo ideal: {ideal.resumen('g')}", f"Ruido estimado: {ruido:.3g} ms."]

    distintas = len(datos.alturas.unique())
    if distintas == 1 or len(datos) < 5:
        ejes[1].set_axis_off()
        efecto = 2 * 0.01 / float(datos.tiempos.mean())
        lineas += [
            "Ajuste: no se puede juzgar con una sola altura ni con menos de cinco mediciones.",
            "Alturas: no alcanzan para distinguir un retardo de g. Cada 10 ms de retardo cambiarían "
            f"g un {100 * efecto:.0f} % sin dejar rastro. Conviene medir desde varias alturas.",
        ]
        return "\n".join(lineas)

    retardo = metropolis_hastings(caida_libre(datos, g=PRIOR_G, t0=PRIOR_T0), semilla=semilla)
    retardo_ajusta = _dibujar_y_juzgar(ejes[1], datos, retardo, "con retardo")
    g, t0 = retardo.resumen("g"), retardo.resumen("t0", nivel=0.99)
    lineas += [
        f"Con retardo:  {g}",
        f"Retardo: {1000 * t0.media:z.1f} ± {1000 * t0.desvio:.1f} ms.",
    ]
    if not retardo_ajusta:
        ajuste = "ninguno de los dos modelos ajusta: los residuos vecinos se parecen demasiado. "
        ajuste += "Los intervalos son optimistas; probar con h0 o con k."
    elif not ideal_ajusta or not t0.intervalo[0] < 0 < t0.intervalo[1]:
        ajuste = "el modelo ideal no ajusta. Conviene informar la g del modelo con retardo."
    elif len(datos) < 10 or distintas < 3:
        ajuste = (
            "no se ve un desajuste, pero con tan pocos datos o alturas solo se vería uno enorme."
        )
    else:
        ajuste = "no se ve un desajuste: los residuos parecen ruido y no hay un retardo claro."
    alcance = (
        "alcanzan para distinguir un retardo de g: aun admitiéndolo, g queda determinada"
        if g.desvio < 0.05 * g.media
        else "no alcanzan, con este ruido, para distinguir un retardo de g. El intervalo del modelo "
        "ideal vale solo si no hay retardo; al admitirlo, g queda determinada apenas"
    )
    lineas += [f"Ajuste: {ajuste}", f"Alturas: {alcance} al {100 * g.desvio / g.media:.2g} %."]
    return "\n".join(lineas)


def _dibujar_y_juzgar(ax: Axes, datos: Experimento, ajuste: ResultadoMCMC, titulo: str) -> bool:
    """Dibuja los residuos y dice si parecen ruido: si los de alturas vecinas no van juntos."""
    medias = ajuste.medias()
    predichos = tiempo_de_caida(datos.alturas, medias["g"], medias.get("t0", 0.0))
    dibujar_residuos(ax, datos, predichos)
    ax.set_title(titulo)
    residuos = (datos.tiempos - predichos)[datos.alturas.argsort(stable=True)]
    residuos -= residuos.mean()
    # Si son ruido, la correlación entre vecinos ronda el cero, con un desvío de 1/√n.
    return bool(residuos[1:] @ residuos[:-1] <= 3 / math.sqrt(len(datos)) * (residuos @ residuos))

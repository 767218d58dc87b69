"""Los ejercicios de la notebook 6."""

from collections.abc import Callable
from math import log

from torch import Tensor

from .cotejo import cotejar, prueba, vector
from .gaussianas import ERRORES_DE_LA_CAIDA, caida


@prueba
def tiempo_con_h0(f: Callable) -> None:
    def entre_puertas(formula: Callable) -> Callable:
        """`formula` da el tiempo de una caída desde el reposo."""

        def tiempo(alturas: Tensor, g: float, h0: float) -> Tensor:
            return formula(g, alturas + h0) - formula(g, vector(h0))

        return tiempo

    casos = [(vector(0.4, 0.9, 2.2), 9.0, 0.05), (vector(0.7, 1.5), 1.6, 0.3)]
    errores = {
        "Falta restar lo que tarda en caer h0.": lambda h, g, h0: caida(g, h + h0),
        "En total cae h + h0, no h.": lambda h, g, h0: caida(g, h) - (2 * h0 / g) ** 0.5,
        "Se restan dos tiempos, no dos alturas.": lambda h, g, h0: caida(g, h - h0),
        "La velocidad no es constante: sigue acelerando.": lambda h, g, h0: h / (2 * g * h0) ** 0.5,
    }
    for pista, mala in ERRORES_DE_LA_CAIDA.items():
        errores[pista] = entre_puertas(mala)
    formula = "el tiempo de caer h + h0 menos el de caer h0"
    cotejar(f, entre_puertas(caida), casos, errores, formula=formula)


@prueba
def probabilidades(f: Callable) -> None:
    def restando(cuanto: Callable) -> Callable:
        """`cuanto` dice qué se les resta a los logaritmos antes de la exponencial."""

        def normalizar(logaritmos: Tensor) -> Tensor:
            evidencias = (logaritmos - cuanto(logaritmos)).exp()
            return evidencias / evidencias.sum()

        return normalizar

    casos = [
        (vector(900, 902, 897),),
        (vector(-1.5, 0.5),),
        (vector(-903, -901, -900.4),),
        (vector(-60, 900, 899, -80, -50, -70, -90, -40),),  # Solo sirve restar uno de los mayores.
    ]
    errores = {
        "La exponencial desborda: antes hay que restar el máximo.": restando(lambda z: 0),
        "La exponencial desborda: hay que restar el máximo, y no otro valor.": restando(min),
        "Se normalizan las evidencias, no sus logaritmos.": lambda z: z / z.sum(),
        "Falta normalizar: deben sumar 1.": lambda z: (z - z.max()).exp(),
        "El signo está al revés.": lambda z: (z.max() - z).exp() / (z.max() - z).exp().sum(),
        "El máximo se resta; no se divide por él.": lambda z: (z / z.max()).softmax(0),
        "Va exp, y no 10 **: los logaritmos son naturales.": lambda z: (log(10) * z).softmax(0),
    }
    formula = "exp(logaritmo − máximo), dividido por su suma"
    cotejar(f, lambda log_evidencias: log_evidencias.softmax(0), casos, errores, formula=formula)

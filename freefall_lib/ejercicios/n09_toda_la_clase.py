"""Los ejercicios de la notebook 9."""

from collections.abc import Callable

import torch
from torch import Tensor

from .cotejo import cotejar, prueba, vector


def _error_de_la_media(pesos: Tensor) -> Tensor:
    return pesos.sum() ** -0.5


def _ponderar(valores: Tensor, pesos: Tensor, error: Callable = _error_de_la_media) -> Tensor:
    """La media ponderada y su error."""
    media = pesos @ valores / pesos.sum()
    return vector(float(media), float(error(pesos)))


@prueba
def combinacion(f: Callable) -> None:
    def varianza_total(s: Tensor, tau: float) -> Tensor:
        return s**2 + tau**2

    def con(varianza: Callable = varianza_total, error: Callable = _error_de_la_media) -> Callable:
        def combinar(estimadas: Tensor, errores: Tensor, tau: float) -> Tensor:
            return _ponderar(estimadas, 1 / varianza(errores, tau), error)

        return combinar

    casos = [
        (vector(9, 10.5, 12), vector(0.2, 0.5, 1.5), 0.4),
        (vector(3, 2.2, 1.4, 2.9), vector(0.6, 0.1, 0.3, 0.25), 0.15),
        (vector(9.7, 9.1), vector(0.04, 0.07), 0),
    ]
    errores = {
        "Se suman las varianzas, no los desvíos.": con(varianza=lambda s, tau: (s + tau) ** 2),
        "El peso es 1 sobre la varianza, no sobre el desvío.": con(
            varianza=lambda s, tau: varianza_total(s, tau).sqrt()
        ),
        "Al error le falta la raíz cuadrada.": con(error=lambda pesos: 1 / pesos.sum()),
        "Para el error, los pesos van sin normalizar.": con(error=lambda pesos: 1),
        "El error no se divide además por √n.": con(
            error=lambda pesos: _error_de_la_media(pesos) / len(pesos) ** 0.5
        ),
        "Faltan paréntesis: el peso es 1 / (s² + τ²).": con(
            varianza=lambda s, tau: 1 / (1 / s**2 + tau**2)
        ),
    }
    formula = "Σwĝ/Σw y su error 1/√Σw, con w = 1/(s² + τ²)"
    cotejar(f, con(), casos, errores, formula=formula)


@prueba
def descarte(f: Callable) -> None:
    def distancias(valores: Tensor, errores: Tensor) -> Tensor:
        """Da lo mismo que comparar a cada grupo con la media de los otros."""
        media, su_error = _ponderar(valores, 1 / errores**2)
        return abs(valores - media) / torch.sqrt(errores**2 - su_error**2)

    def sin(elegir: Callable) -> Callable:
        def descartar(valores: Tensor, errores: Tensor) -> Tensor:
            quedan = torch.arange(len(valores)) != elegir(valores, errores)
            return _ponderar(valores[quedan], 1 / errores[quedan] ** 2)

        return descartar

    casos = [
        (vector(9.7, 8.9, 9.9, 11.5), vector(0.2, 0.1, 0.3, 1.5)),
        (vector(3, 2.2, 1.4, 2.3, 2), vector(0.2, 0.1, 0.6, 0.25, 0.15)),
        (vector(5.1, 4.8, 6.4), vector(0.3, 0.4, 0.2)),
    ]
    errores = {
        "No se descartó a nadie.": lambda valores, s: _ponderar(valores, 1 / s**2),
        "Se descarta al de mayor distancia, no al de menor.": sin(
            lambda valores, s: distancias(valores, s).argmin()
        ),
    }
    correcta = sin(lambda valores, s: distancias(valores, s).argmax())
    formula = "la media ponderada y su error, sin el grupo de mayor distancia"
    cotejar(f, correcta, casos, errores, formula=formula)


@prueba
def efectivos(f: Callable) -> None:
    """Ya no está en la notebook, pero lo piden las copias guardadas de la versión 2."""

    def con(pesar: Callable) -> Callable:
        def contar(log_verosimilitudes: Tensor, aumento: float) -> Tensor:
            pesos = pesar(log_verosimilitudes, aumento)
            normalizados = pesos / pesos.sum()
            return 1 / normalizados.square().sum()

        return contar

    casos = [
        (vector(-1, -2.5, -4), 0.4),
        (vector(3, 8, 5.5, -2, 7), 0.15),
        (vector(-2000, -2001, -2003.5, -2000.4), 0.9),
        (vector(-2010, -2001, -2030), 0.1),
        (vector(-9000, -2001, -2002, -8000, -9500), 0.6),
    ]
    errores = {
        "La exponencial da cero: antes hay que restar el máximo.": con(
            lambda log_v, aumento: torch.exp(aumento * log_v)
        ),
        "Desborda: hay que restar el máximo.": con(
            lambda log_v, aumento: torch.exp(aumento * (log_v - log_v.min()))
        ),
        "Falta multiplicar el máximo por el aumento.": con(
            lambda log_v, aumento: torch.exp(aumento * log_v - log_v.max())
        ),
        "Hay que normalizar al final.": lambda log_v, aumento: (
            1 / (log_v.softmax(0) ** (2 * aumento)).sum()
        ),
        "Los pesos deben sumar 1.": lambda log_v, aumento: (
            1 / torch.exp(aumento * (log_v - log_v.max())).square().sum()
        ),
    }
    correcta = con(lambda log_v, aumento: (aumento * log_v).softmax(0))
    formula = "1/Σw², con pesos w proporcionales a exp(aumento · logaritmo), que suman 1"
    cotejar(f, correcta, casos, errores, formula=formula)

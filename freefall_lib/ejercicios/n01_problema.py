"""Los ejercicios de la notebook 1."""

from collections.abc import Callable

from torch import Tensor

from .cotejo import cotejar, prueba, vector
from .gaussianas import ERRORES_DE_LA_CAIDA, caida, revisar_simulador


@prueba
def simulador(f: Callable) -> None:
    revisar_simulador(f, caida, ERRORES_DE_LA_CAIDA, "√(2h/g)", ("g", "alturas", "sigma_t"))


def _pendiente(x: Tensor, t: Tensor) -> Tensor:
    return (x * t).sum(-1) / (x**2).sum()


def _estimador_con(pendiente: Callable) -> Callable:
    """El estimador de quien calcula así la pendiente de t contra x."""

    def estimar(alturas: Tensor, tiempos: Tensor) -> Tensor:
        x = (2 * alturas).sqrt()
        return 1 / pendiente(x, tiempos) ** 2

    return estimar


def _ingenuo(alturas: Tensor, tiempos: Tensor) -> Tensor:
    return (2 * alturas / tiempos**2).mean(-1)


ERRORES_DE_LA_PENDIENTE = {
    "El denominador es Σx², no (Σx)².": lambda x, t: t @ x / x.sum() ** 2,
    "Cada tiempo pesa según su x: T = Σxt/Σx².": lambda x, t: t.sum(-1) / x.sum(),
    "Se ajusta x contra t, y es t contra x.": lambda x, t: (t**2).sum(-1) / (t @ x),
}


@prueba
def estimador(f: Callable) -> None:
    casos = [
        (vector(0.6, 1.3, 2.1), vector([0.31, 0.57, 0.62], [0.38, 0.49, 0.69])),
        (vector(0.4, 2.2), vector([0.5, 1.1], [0.3, 0.6], [0.7, 1.7], [0.2, 0.8])),
    ]
    errores: dict[str, Callable] = {"Ese es el promedio de 2h/t², la estimación ingenua.": _ingenuo}
    for pista, pendiente in ERRORES_DE_LA_PENDIENTE.items():
        errores[pista] = _estimador_con(pendiente)
    formula = "g = 1/T², con T = Σxt/Σx² y x = √(2h)"
    cotejar(f, _estimador_con(_pendiente), casos, errores, formula=formula)

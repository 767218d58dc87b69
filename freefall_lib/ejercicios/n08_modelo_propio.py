"""Los ejercicios de la notebook 8."""

from collections.abc import Callable

from torch import Tensor, cos, exp, pi, sin

from .cotejo import cotejar, prueba, vector
from .gaussianas import sin_constante

# El coseno amplifica el redondeo de π: con esta tolerancia alcanzan cuatro decimales.
TOLERANCIA_DEL_COSENO = 3e-3
TOLERANCIA_DE_LAS_CUENTAS = 1e-4


def _columnas(*filas: list[float]) -> tuple[Tensor, ...]:
    """Con un juego de valores por fila, una columna por incógnita."""
    return vector(*filas).split(1, dim=1)


@prueba
def oscilacion(f: Callable) -> None:
    def con(onda: Callable) -> Callable:
        """`onda` recibe t/T y la fase."""

        def curva(
            t: Tensor, amplitud: Tensor, tau: Tensor, periodo: Tensor, fase: Tensor
        ) -> Tensor:
            return amplitud * exp(-t / tau) * onda(t / periodo, fase)

        return curva

    casos = [
        (vector(0, 0.7, 2.5), *_columnas([0.2, 8, 1.8, 0.5], [0.5, 3, 1.1, -2])),
        (vector(0.3, 4), *_columnas([3, 20, 2.6, 1.2], [2, 5, 0.7, 0.4], [0.4, 9, 3.3, -0.8])),
    ]
    errores = {
        "Va un coseno, no un seno.": con(lambda x, fase: sin(2 * pi * x + fase)),
        "Falta el 2π.": con(lambda x, fase: cos(x + fase)),
        "Va 2π, no π.": con(lambda x, fase: cos(pi * x + fase)),
        "3.14 es poco preciso: usar torch.pi.": con(lambda x, fase: cos(2 * 3.14 * x + fase)),
        "El 2π no multiplica a la fase.": con(lambda x, fase: cos(2 * pi * (x + fase))),
        "La fase se suma; no se resta.": con(lambda x, fase: cos(2 * pi * x - fase)),
    }
    correcta = con(lambda x, fase: cos(2 * pi * x + fase))
    formula = "A exp(−t/τ) cos(2πt/T + φ)"
    cotejar(f, correcta, casos, errores, tolerancia=TOLERANCIA_DEL_COSENO, formula=formula)


@prueba
def conteos(f: Callable) -> None:
    def poisson(n: Tensor, lam: Tensor) -> Tensor:
        return n * lam.log() - lam

    def con(termino: Callable) -> Callable:
        """`termino` recibe las cuentas y sus valores esperados."""

        def log_verosimilitud(
            t: Tensor, cuentas: Tensor, inicial: Tensor, tau: Tensor, fondo: Tensor
        ) -> Tensor:
            esperadas = inicial * exp(-t / tau) + fondo
            return termino(cuentas, esperadas).sum(-1)

        return sin_constante(log_verosimilitud, -1)

    pocas = vector(22, 13, 6, 0).long()  # Enteras, como en la notebook.
    muchas = vector(310, 240, 95).long()
    casos = [
        (vector(0, 1, 3, 8), pocas, *_columnas([20, 2, 0.5], [15, 3, 2], [9, 4, 3])),
        (vector(0.5, 2, 6), muchas, *_columnas([300, 5, 12], [340, 3, 40])),
    ]
    errores = {
        "Falta restar λ.": con(lambda n, lam: n * lam.log()),
        "ln n! es torch.lgamma(n + 1).": con(lambda n, lam: poisson(n, lam) - n.lgamma()),
    }
    cotejar(
        sin_constante(f, -1),
        con(poisson),
        casos,
        errores,
        tolerancia=TOLERANCIA_DE_LAS_CUENTAS,
        que="y restando el primer valor",
        formula="Σ (n ln λ − λ), con λ = A exp(−t/τ) + B",
        nombres=("t", "cuentas", "inicial", "tau", "fondo"),
    )

"""Lo que comparten los ejercicios que simulan un ruido normal o evalúan su verosimilitud."""

from collections.abc import Callable, Mapping, Sequence

import torch
from torch import Tensor

from .cotejo import cotejar, desacuerdo, error_conocido, vector
from .respuesta import exigir, numeros
from .textos import POR_FILA, escribir, escribir_caso, escribir_forma

CASOS = [(3.7, vector(0.4, 0.9, 1.3, 2.2), 0.03), (12.0, vector(0.6, 1.1, 2.6), 0.008)]
TOLERANCIA = 2e-4  # Alcanza con cuatro decimales de π.
EXPERIMENTOS = 4000
SIGMA_DESPRECIABLE = 1e-12
DECIMALES_SIN_RUIDO = 9
FUERA_DE_DOS_SIGMAS = 0.046  # En una normal.
# Cuánto puede apartarse cada medida del ruido: varias veces su error de Monte Carlo.
MARGEN_DEL_DESVIO = 0.06
MARGEN_DE_UN_ERROR_CONOCIDO = 0.07
MARGEN_DE_LA_CORRELACION = 0.1
MARGEN_DE_LAS_REPETIDAS = 0.01
MARGEN_DE_LA_MEDIA = 0.07
MARGEN_DE_LAS_COLAS = 0.012
REGLA = "A cada valor ideal se le suma σ por un sorteo normal propio, de torch.randn."


def caida(g: float | Tensor, alturas: Tensor) -> Tensor:
    return (2 * alturas / g).sqrt()


ERRORES_DE_LA_CAIDA = {
    "En el tiempo ideal, √(2h/g), falta el 2.": lambda g, h: (h / g).sqrt(),
    "En el tiempo ideal, √(2h/g), falta la raíz.": lambda g, h: 2 * h / g,
    "En el tiempo ideal falta la raíz: x ** 1 / 2 es x/2, no √x.": lambda g, h: h / g,
}
# El desvío que deja cada error en un dato de valor ideal t, medido en x.
ERRORES_DEL_RUIDO = {
    "Todas las filas son iguales: cada dato necesita su propio sorteo.": lambda s, t, x: 0 * s,
    "Falta multiplicar el ruido por σ.": lambda s, t, x: s**0,
    "El ruido se multiplica por σ, no por σ².": lambda s, t, x: s**2,
    "torch.rand es uniforme; el ruido normal sale de torch.randn.": lambda s, t, x: s / 12**0.5,
    "El ruido se suma al valor ideal; no lo multiplica.": lambda s, t, x: s * t,
    "El ruido va en el tiempo medido, no en la distancia.": lambda s, t, x: s * t / (2 * x),
    "El ruido debe sumarse fuera de la raíz.": lambda s, t, x: s / (2 * t),
}


def revisar_simulador(
    simular: Callable, ideal: Callable, errores: Mapping, formula: str, nombres: Sequence[str]
) -> None:
    """`simular(g, x, sigma, n)` debe dar n filas de `ideal(g, x)` más un ruido normal."""

    def filas(g: float, x: Tensor, sigma: float, n: int) -> Tensor:
        devuelto = simular(g, x, sigma, n)
        simulados = numeros(devuelto)
        if simulados.shape != (n, len(x)):
            esperado = f"una matriz de forma {(n, len(x))}, con un experimento por fila"
            obtenido = escribir_forma(devuelto if isinstance(devuelto, tuple) else simulados)
            raise desacuerdo(f"{n} experimentos de {len(x)} datos", esperado, obtenido)
        return simulados

    def sin_ruido(g: float, x: Tensor) -> Tensor:
        return filas(g, x, SIGMA_DESPRECIABLE, 2)[0].round(decimals=DECIMALES_SIN_RUIDO)

    def medir(que: str, esperado: float, medidos: list, margen: float, nota: str = "") -> None:
        for caso, medido in zip(CASOS, medidos):
            if not ((medido - esperado).abs() < margen).all():
                probado = f"{escribir_caso(nombres, caso)} y {EXPERIMENTOS} experimentos, {que}"
                raise desacuerdo(
                    probado, f"cerca de {esperado}", escribir(medido, 3), nota or REGLA
                )

    muestras = [filas(*caso, EXPERIMENTOS) for caso in CASOS]
    # El ruido de cada caso, medido en unidades de σ.
    ruidos = [(muestra - ideal(g, x)) / sigma for muestra, (g, x, sigma) in zip(muestras, CASOS)]

    desvios = [ruido.std(0) for ruido in ruidos]
    causa = _error_del_ruido(muestras, ideal)
    medir("el desvío de cada columna sobre σ", 1, desvios, MARGEN_DEL_DESVIO, causa)

    correlaciones = [ruido.T.corrcoef()[0, 1:] for ruido in ruidos]
    que = "la correlación de la primera columna con las otras"
    medir(que, 0, correlaciones, MARGEN_DE_LA_CORRELACION)

    distintas = [torch.tensor(len(ruido.unique(dim=0)) / EXPERIMENTOS) for ruido in ruidos]
    medir("la fracción de filas distintas", 1, distintas, MARGEN_DE_LAS_REPETIDAS)

    casos = [(g, x) for g, x, _ in CASOS]
    cotejar(sin_ruido, ideal, casos, errores, TOLERANCIA, "y casi sin ruido", formula, nombres[:2])

    medias = [ruido.mean() for ruido in ruidos]
    medir("la media del ruido sobre σ", 0, medias, MARGEN_DE_LA_MEDIA)

    colas = [(ruido.abs() > 2).double().mean() for ruido in ruidos]
    que = "la fracción de los ruidos que pasa de 2σ"
    medir(que, FUERA_DE_DOS_SIGMAS, colas, MARGEN_DE_LAS_COLAS)


def _error_del_ruido(muestras: list[Tensor], ideal: Callable) -> str:
    """La pista del error conocido que deja el mismo desvío en cada dato de cada caso."""
    desvios = torch.cat([muestra.std(0) for muestra in muestras])
    sigmas = torch.cat([torch.full_like(x, sigma) for _, x, sigma in CASOS])
    ideales = torch.cat([ideal(g, x) for g, x, _ in CASOS])
    posiciones = torch.cat([x for _, x, _ in CASOS])

    def reproduce(error: Callable) -> bool:
        return desvios.allclose(error(sigmas, ideales, posiciones), MARGEN_DE_UN_ERROR_CONOCIDO)

    return error_conocido(ERRORES_DEL_RUIDO, reproduce)


def sin_constante(log_v: Callable, incognita: int) -> Callable:
    """Una log-verosimilitud menos su primer valor. Da uno por fila del argumento `incognita`."""

    def relativa(*caso: Tensor) -> Tensor:
        valores = numeros(log_v(*caso)).squeeze()
        filas = len(caso[incognita])
        pista = f"Con incógnitas de {filas} filas da {escribir_forma(valores)}, y va uno por fila."
        exigir(valores.shape == (filas,), f"{pista} {POR_FILA}")
        return valores - valores[0] if valores[0].isfinite() else valores

    return relativa


def _normal(residuos: Tensor, sigma: float) -> Tensor:
    return -0.5 * (residuos / sigma).square().sum(-1)


# Lo que da cada error con los residuos e y el desvío s.
ERRORES_DE_LA_NORMAL = {
    "Al residuo le falta el cuadrado.": lambda e, s: -0.5 * e.sum(-1) / s**2,
    "Primero van los cuadrados y después la suma.": lambda e, s: _normal(e.sum(-1, True), s),
    "Solo cuenta la primera medición: hay que sumar todas.": lambda e, s: _normal(e[:, :1], s),
    "Solo cuenta la última medición: hay que sumar todas.": lambda e, s: _normal(e[:, -1:], s),
    "Eso es la verosimilitud, y se pide su logaritmo.": lambda e, s: _normal(e, s).exp(),
    "El producto se anula: hay que sumar los logaritmos.": lambda e, s: _normal(e, s).exp().log(),
}


def revisar_log_verosimilitud(
    f: Callable, ideal: Callable, errores: Mapping, formula: str, nombres: Sequence[str]
) -> None:
    """`f(g, x, medidos, sigma)` da un número por cada g de un vector, salvo una constante."""

    def con(normal: Callable, curva: Callable) -> Callable:
        def log_v(g: Tensor, x: Tensor, medidos: Tensor, sigma: float) -> Tensor:
            residuos = medidos - curva(g[:, None], x)
            return normal(residuos, sigma)

        return sin_constante(log_v, 0)

    ruido = vector(0.7, -1.3, 0.4, 1.6)
    factores_de_g = vector(1, 0.97, 1.05, 0.1)
    casos = []
    for g, x, sigma in CASOS:
        medidos = ideal(g, x) + sigma * ruido[: len(x)]
        casos.append((g * factores_de_g, x, medidos.round(decimals=3), sigma))
    conocidos = {pista: con(mala, ideal) for pista, mala in ERRORES_DE_LA_NORMAL.items()}
    conocidos |= {pista: con(_normal, mala) for pista, mala in errores.items()}
    cotejar(
        sin_constante(f, 0),
        con(_normal, ideal),
        casos,
        conocidos,
        TOLERANCIA,
        que="y restando el valor de la primera g",
        formula=f"−½ Σ ((medido − {formula}) / σ)²",
        nombres=nombres,
    )

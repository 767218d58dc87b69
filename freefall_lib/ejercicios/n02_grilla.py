"""Los ejercicios de la notebook 2."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .cotejo import cotejar, desacuerdo, prueba
from .gaussianas import ERRORES_DE_LA_CAIDA, caida, revisar_log_verosimilitud
from .respuesta import exigir, numeros
from .textos import escribir, escribir_forma

TOLERANCIA_DE_LA_DENSIDAD = 1e-3
REDONDEO = 1e-5  # Cuánto puede pasarse un extremo de la grilla.
HOLGURA = 1.001
MAXIMO_DE_FORMAS = 3  # Las que se escriben en un mensaje.


@prueba
def log_verosimilitud(f: Callable) -> None:
    def con_cada_g(valores: Tensor, *datos: Any) -> list[Tensor]:
        todos = [numeros(f(g, *datos)) for g in valores.tolist()]
        exigir(todos[0].numel() == 1, f"Da {escribir_forma(todos[0])}, y se pide uno: la suma.")
        return todos

    nombres = "g", "alturas", "tiempos", "sigma_t"
    revisar_log_verosimilitud(con_cada_g, caida, ERRORES_DE_LA_CAIDA, "√(2h/g)", nombres)


def _parabola(maximo: float, centro: float, desvio: float) -> Callable:
    def log_p(x: Any) -> Tensor:
        return maximo - 0.5 * ((numeros(x) - centro) / desvio) ** 2

    vars(log_p)["descripcion"] = f"{maximo} − ½ ((x − {centro}) / {desvio})²"
    return log_p


def _todo_o_nada(densidad: Tensor) -> Tensor:
    """Con un solo valor que no sea finito, toda la densidad es nan."""
    return densidad if densidad.isfinite().all() else torch.full_like(densidad, torch.nan)


def _con_area_1(curva: Tensor, delta: Tensor) -> Tensor:
    area = curva.sum() * delta
    return _todo_o_nada(curva / area)


def _normalizar(log_p: Tensor, delta: Tensor) -> Tensor:
    return _con_area_1(log_p.softmax(0), delta)


# Lo que da cada error con los logaritmos v, en una grilla de separación d.
ERRORES_AL_NORMALIZAR = {
    "La exponencial se anula: antes hay que restar el máximo.": (
        lambda v, d: _con_area_1(v.exp(), d)
    ),
    "Desborda: hay que restar el máximo.": lambda v, d: _con_area_1((v - v.min()).exp(), d),
    "Falta la exponencial.": lambda v, d: _con_area_1(v - v.max(), d),
    "El signo está al revés.": lambda v, d: _con_area_1((v.max() - v).exp(), d),
    "Las densidades suman 1: falta dividir por la separación.": lambda v, d: v.softmax(0),
    "Por la separación se divide; no se multiplica.": lambda v, d: v.softmax(0) * d,
    "Entre n valores hay n − 1 tramos, no n.": lambda v, d: v.softmax(0) / (d - d / len(v)),
    "Falta dividir por el área.": lambda v, d: (v - v.max()).exp(),
}


def _cubre(valores: Tensor, bajo: float, alto: float) -> bool:
    """Si van de bajo a alto. Valen tanto los bordes de los tramos como sus centros."""
    tramo = HOLGURA * (alto - bajo) / len(valores)
    empieza_bien = -REDONDEO < valores[0] - bajo < tramo
    termina_bien = -REDONDEO < alto - valores[-1] < tramo
    crece = valores.diff().min() > 0
    return bool(empieza_bien and termina_bien and crece)


def _llamar(f: Callable, log_p: Callable, bajo: float, alto: float, n: int) -> list[Tensor]:
    """Los valores y las densidades que devuelve el estudiante, si tienen la forma pedida."""
    devuelto = f(log_p, bajo, alto, n)
    probado = f"bajo = {bajo}, alto = {alto} y n = {n}"
    son_varios = isinstance(devuelto, tuple | list) or numeros(devuelto).ndim == 2
    partes = [numeros(parte).squeeze() for parte in (devuelto if son_varios else [devuelto])]
    if [parte.shape for parte in partes] != [(n,), (n,)]:
        formas = " y ".join(map(escribir_forma, partes))
        obtenido = formas if len(partes) <= MAXIMO_DE_FORMAS else "más cosas"
        raise desacuerdo(probado, f"dos cosas: {n} valores y sus {n} densidades", obtenido)
    if not _cubre(partes[0], bajo, alto):
        raise desacuerdo(probado, f"primero los valores, de {bajo} a {alto}", escribir(partes[0]))
    return partes


@prueba
def grilla(f: Callable) -> None:
    def su_densidad(*caso: Any) -> Tensor:
        _, densidad = _llamar(f, *caso)
        return _todo_o_nada(densidad)

    def en_su_grilla(normalizar: Callable) -> Callable:
        """Aplica esa cuenta a los valores que eligió el estudiante."""

        def densidad(log_p: Callable, bajo: float, alto: float, n: int) -> Tensor:
            valores, _ = _llamar(f, log_p, bajo, alto, n)
            return normalizar(log_p(valores), valores[1] - valores[0])

        return densidad

    amable = (_parabola(-3, 3.8, 0.55), 1, 9, 41)
    muy_baja = (_parabola(-2000, 9.5, 2), -1, 29, 76)
    muy_angosta = (_parabola(1, 2.35, 0.003), 2, 3, 501)  # Abarca miles de unidades de ln p.
    cotejar(
        su_densidad,
        en_su_grilla(_normalizar),
        casos=[amable, muy_baja, muy_angosta],
        errores={pista: en_su_grilla(mala) for pista, mala in ERRORES_AL_NORMALIZAR.items()},
        tolerancia=TOLERANCIA_DE_LA_DENSIDAD,
        que="la densidad",
        formula="exp(log_p − máximo), dividido por su área: la suma por la separación",
    )

"""`abc_rechazo`: corre el ABC del núcleo por bloques, y guarda cada propuesta con su distancia."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ..nucleo.abc import Estadistica, aceptar, proponer_y_medir
from .control_abc import MINIMO_DE_ACEPTADAS, Control, controlar
from .ensayos import SIMULACIONES_DE_ENSAYO, ensayar_el_simulador
from .entorno import azar_propio, llamar_aparte
from .entradas import arreglo, entero, fraccion, positivo
from .mensajes import avisar, bloques, miles
from .precision import PRECISION_SIMPLE
from .resultado import ResultadoConMuestras
from .validacion import Modelo, exigir_modelo

CUANTIL_POR_OMISION = 0.002
CASI_TODAS = 0.9
ACEPTADAS_SUGERIDAS = 500
MAXIMO_DE_VALORES = 100_000_000  # Las propuestas y sus distancias: ocupan 800 MB.


@dataclass(frozen=True, eq=False, repr=False)
class ResultadoABC(ResultadoConMuestras):
    """Lo que devuelve `abc_rechazo`: las propuestas, sus distancias y la tolerancia."""

    metodo = "ABC"
    epsilon: float
    _propuestas: Tensor
    _distancias: Tensor
    _aceptadas: Tensor
    _control: Control

    def muestras(self, nombre: str) -> Tensor:
        """Los valores aceptados, de forma (aceptadas,)."""
        return self._aceptadas[:, self.modelo.columna(nombre)].clone()

    def historia(self, nombre: str) -> tuple[Tensor, Tensor]:
        """Todas las propuestas, aceptadas o no, y sus distancias."""
        return self._propuestas[:, self.modelo.columna(nombre)].clone(), self._distancias.clone()

    @property
    def n_aceptadas(self) -> int:
        """Cuántas propuestas se aceptaron."""
        return len(self._aceptadas)

    @property
    def tasa_aceptacion(self) -> float:
        """La fracción de propuestas aceptadas."""
        return self.n_aceptadas / len(self._propuestas)

    def filtrar(self, epsilon: float | None = None, cuantil: float | None = None) -> "ResultadoABC":
        """El resultado con otra tolerancia, sobre las mismas propuestas."""
        gastadas = self.costo - self._control.costo
        return filtrado(self.modelo, gastadas, self._propuestas, self._distancias, epsilon, cuantil)

    def _momentos(self, nombre: str) -> tuple[float, float, float]:
        valores = self.muestras(nombre).numpy()
        desvio = float(valores.std(ddof=1)) if len(valores) > 1 else math.inf
        return float(valores.mean()), desvio, desvio / math.sqrt(len(valores))

    def _titulo(self) -> str:
        return (
            f"ABC con ε = {self.epsilon:.3g}: {miles(self.n_aceptadas)} de "
            f"{miles(len(self._propuestas))} propuestas aceptadas "
            f"({100 * self.tasa_aceptacion:.3g} %)"
        )

    def duda(self) -> str | None:
        """Antes que nada, la tolerancia tiene que ser razonable."""
        if self.tasa_aceptacion > CASI_TODAS:
            return "ABC aceptó casi todo y devuelve el prior: con este ε no se aprendió nada."
        if self.n_aceptadas < MINIMO_DE_ACEPTADAS:
            return f"Hay pocas aceptadas ({self.n_aceptadas}): faltan propuestas o un ε mayor."
        return _juntar(self.falla(), super().duda())

    def falla(self) -> str | None:
        """Lo que encontró el control. Que los datos sean raros puede tener ya otra explicación."""
        rareza = None if super().duda() else self._control.rareza
        return _juntar(rareza, self._control.ancho)


def abc_rechazo(
    modelo: Modelo,
    *,
    n_propuestas: int = 500_000,
    epsilon: float | None = None,
    cuantil: float | None = None,
    estadistica: Estadistica | None = None,
    semilla: int | None = None,
) -> ResultadoABC:
    """Aproxima la posterior usando solo el simulador.

    Acepta hasta la distancia `epsilon`, o la fracción `cuantil` más cercana. Sin ninguno de los
    dos usa el cuantil 0.002, y solo entrega el resultado si pasa el control de `control_abc.py`.
    `estadistica` recibe un experimento por fila y devuelve uno o varios números por fila.
    """
    exigir_modelo(modelo, estadistica=estadistica)
    total = entero(n_propuestas, "n_propuestas")
    caben = MAXIMO_DE_VALORES // (len(modelo.priors) + 1)
    if total > caben:
        raise ValueError(f"En la memoria caben {miles(caben)} de propuestas, no {miles(total)}.")
    validar_tolerancia(epsilon, cuantil)
    resumir = partial(_resumir, estadistica or (lambda datos: datos))
    propuestas = torch.empty(total, len(modelo.priors), dtype=torch.float64)
    distancias = torch.empty(total, dtype=torch.float64)
    ensayar_el_simulador(modelo, modelo.puntos_por_bloque)
    with azar_propio(semilla):
        referencia = resumir(modelo.observados[None].clone())
        for bloque in bloques(total, modelo.puntos_por_bloque):
            cantidad = bloque.stop - bloque.start
            medidas = proponer_y_medir(modelo, cantidad, resumir, referencia)
            propuestas[bloque], distancias[bloque] = medidas
        # Si el redondeo de los datos los aleja más que las mejores propuestas, decide el resultado.
        corridos = resumir((modelo.observados + modelo.redondeo)[None])
        por_el_redondeo = (corridos - referencia).norm()
        mas_cerca = (distancias < por_el_redondeo).count_nonzero()
        if modelo.redondeo.any() and mas_cerca > CUANTIL_POR_OMISION * total:
            raise ValueError(PRECISION_SIMPLE)
    gastadas = total + SIMULACIONES_DE_ENSAYO
    return filtrado(modelo, gastadas, propuestas, distancias, epsilon, cuantil)


def abc_con_distancias(
    modelo: Modelo,
    propuestas: Tensor,
    distancias: Tensor,
    *,
    epsilon: float | None = None,
    cuantil: float | None = None,
) -> ResultadoABC:
    """ABC sobre simulaciones propias: las de `modelo.simular_del_prior`, con sus distancias."""
    exigir_modelo(modelo)
    propuestas = arreglo(propuestas, "propuestas")
    distancias = arreglo(distancias, "distancias")
    if distancias.ndim != 1 or propuestas.shape != (len(distancias), len(modelo.priors)):
        raise ValueError("propuestas lleva una fila por distancia y una columna por incógnita.")
    return filtrado(modelo, len(distancias), propuestas, distancias, epsilon, cuantil)


def _resumir(estadistica: Estadistica, datos: Tensor) -> Tensor:
    """La estadística del usuario, con una fila por experimento."""
    resumen = llamar_aparte(estadistica, datos)
    resumen = torch.as_tensor(resumen, dtype=torch.float64).detach()
    if resumen.shape[:1] != datos.shape[:1]:
        raise ValueError(
            f"La estadística recibió la forma {(*datos.shape,)} y devolvió {(*resumen.shape,)}: "
            "debe dar un resultado por fila, por ejemplo con dim=-1."
        )
    return resumen.reshape(len(datos), -1)


@azar_propio(0)
def filtrado(
    modelo: Modelo,
    gastadas: int,
    propuestas: Tensor,
    distancias: Tensor,
    epsilon: float | None,
    cuantil: float | None,
) -> ResultadoABC:
    """Acepta y controla. Si el control falla, avisa; y si nadie eligió la tolerancia, se niega."""
    validar_tolerancia(epsilon, cuantil)
    cantidad = round(len(distancias) * (cuantil or CUANTIL_POR_OMISION))
    tolerancia = float(epsilon or _distancia_numero(distancias, cantidad))
    aceptadas = aceptar(propuestas, distancias, tolerancia)
    if len(aceptadas) == 0 or tolerancia == math.inf:
        menor = _distancia_numero(distancias, 1)
        util = _distancia_numero(distancias, ACEPTADAS_SUGERIDAS)
        if util == math.inf or tolerancia == math.inf:
            raise ValueError(
                "Casi todas las distancias son NaN o infinitas: revisar el simulador y la "
                "estadística."
            )
        raise ValueError(
            f"Con ε = {tolerancia:.3g} no se acepta ninguna propuesta: la menor distancia fue "
            f"{menor:.3g}. Probar con ε = {util:.3g}, o elegirlo con cuantil."
        )
    control = controlar(modelo, propuestas, aceptadas)
    resultado = ResultadoABC(
        modelo, gastadas + control.costo, tolerancia, propuestas, distancias, aceptadas, control
    )
    if epsilon is None and cuantil is None and resultado.falla():
        raise ValueError(f"{resultado.duda()} Para verlo, indicar cuantil={CUANTIL_POR_OMISION}.")
    avisar(resultado.duda())
    return resultado


def validar_tolerancia(epsilon: float | None, cuantil: float | None) -> None:
    """Puede faltar, o venir de una de las dos maneras."""
    if epsilon is not None and cuantil is not None:
        raise ValueError("Indicar epsilon o cuantil, no ambos.")
    if epsilon is not None:
        positivo(epsilon, "epsilon")
    if cuantil is not None:
        fraccion(cuantil, "cuantil")


def _juntar(*mensajes: str | None) -> str | None:
    return " ".join(mensaje for mensaje in mensajes if mensaje) or None


def _distancia_numero(distancias: Tensor, k: int) -> float:
    """La k-ésima menor distancia; un NaN cuenta como infinita."""
    lugar = min(max(k, 1), len(distancias)) - 1
    distancia = float(np.partition(distancias.numpy(), lugar)[lugar])
    return math.inf if math.isnan(distancia) else distancia

"""`ff.Modelo`: el modelo del núcleo, con sus entradas revisadas y sus cuentas por bloques."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from torch import Tensor

from ..nucleo.modelo import ModeloBasico
from .ensayos import SORTEOS_DE_ENSAYO, ensayar_el_simulador, ensayar_la_verosimilitud
from .entorno import azar_propio, llamar_aparte
from .entradas import entero, vector
from .funciones import escribir_punto, llamar_con_cuidado
from .mensajes import bloques, miles
from .precision import redondeo
from .priors import PriorConBordes, distribucion

NUMEROS_POR_BLOQUE = 100_000  # Los cálculos grandes van por bloques, para acotar la memoria.
MENOR_BLOQUE = 16  # Puntos.
MAYOR_LOG_VEROSIMILITUD = 1e15  # Más allá, la doble precisión ya no distingue una unidad.
MAXIMO_DE_SIMULADOS = 50_000_000
NO_SIMULA = "A este modelo le falta simular, que ABC y simular_del_prior usan."
SOLO_SIMULA = (
    "Este modelo solo sabe simular. La grilla y MCMC necesitan evaluar la verosimilitud de los "
    "datos; ABC no: usar abc_rechazo. Si se conoce su fórmula, va en la opción log_verosimilitud."
)


@dataclass(frozen=True, eq=False)
class Modelo(ModeloBasico):
    """Un `ModeloBasico` en el que un prior puede ser un par, y los datos, una lista."""

    unidades: Mapping[str, str] = field(default_factory=dict)
    revisar: Callable[..., str | None] | None = None  # De las medias posteriores a un aviso.
    redondeo: Tensor = field(init=False)  # Cuánto pudo perder cada dato, si vino con siete cifras.

    def __post_init__(self) -> None:
        if not isinstance(self.priors, Mapping) or not self.priors:
            raise ValueError("El modelo necesita alguna incógnita con su prior, como g: (5, 15).")
        if not callable(self.simular) and not callable(self.log_verosimilitud):
            raise ValueError("El modelo necesita la función simular, log_verosimilitud o ambas.")
        priors = {nombre: distribucion(prior, nombre) for nombre, prior in self.priors.items()}
        object.__setattr__(self, "priors", priors)
        es_simple = str(getattr(self.observados, "dtype", "")).endswith("float32")
        observados = vector(self.observados, "observados")
        object.__setattr__(self, "observados", observados)
        object.__setattr__(self, "redondeo", redondeo(observados) * es_simple)

    def __repr__(self) -> str:
        return f"Modelo de {len(self.observados)} datos. Incógnitas: {', '.join(self.priors)}."

    @cached_property
    def prior(self) -> PriorConBordes:
        """El de todas las incógnitas juntas."""
        return PriorConBordes(self.priors.values())

    def columna(self, nombre: str) -> int:
        """La posición de una incógnita en las matrices de puntos."""
        if nombre not in self.priors:
            raise ValueError(f"{nombre!r} no es una incógnita; lo son: {', '.join(self.priors)}.")
        return list(self.priors).index(nombre)

    @cached_property
    def puntos_por_bloque(self) -> int:
        """Cuántos puntos conviene evaluar o simular de una vez."""
        return max(MENOR_BLOQUE, NUMEROS_POR_BLOQUE // self.observados.numel())

    def llamar(self, funcion: Callable, puntos: Tensor) -> Tensor:
        """Como en el núcleo, pero por bloques y revisando lo que hace la función."""
        if funcion is None:
            raise ValueError(SOLO_SIMULA if self.simular else NO_SIMULA)
        por_punto = self.observados.shape if funcion is self.simular else ()
        forma = (len(puntos), *por_punto)
        if len(puntos) <= self.puntos_por_bloque:
            return llamar_con_cuidado(self, funcion, puntos, forma)
        valores = puntos.new_empty(forma)
        for bloque in bloques(len(puntos), self.puntos_por_bloque):
            valores[bloque] = self.llamar(funcion, puntos[bloque])
        return valores

    def simular_del_prior(self, cantidad: int, semilla: int | None = None) -> tuple[Tensor, Tensor]:
        """Sortea puntos del prior y simula un experimento con cada uno; devuelve ambas cosas."""
        if entero(cantidad, "cantidad") * len(self.observados) > MAXIMO_DE_SIMULADOS:
            raise ValueError(
                f"No se pueden guardar más de {miles(MAXIMO_DE_SIMULADOS)} de datos simulados: "
                "abc_rechazo simula por bloques, sin guardarlos."
            )
        ensayar_el_simulador(self, self.puntos_por_bloque)
        with azar_propio(semilla):
            puntos = self.prior.muestrear(int(cantidad))
            return puntos, self.simular_en(puntos)


class ConContador(ModeloBasico):
    """El mismo modelo, ya ensayado, para la grilla o MCMC. Cuenta las evaluaciones."""

    prior: PriorConBordes

    def __init__(self, modelo: Modelo) -> None:
        super().__init__(modelo.priors, modelo.observados)
        ensayar_la_verosimilitud(modelo)
        self.original = modelo
        self.prior = modelo.prior
        self.costo = SORTEOS_DE_ENSAYO

    def evaluar_en(self, puntos: Tensor) -> Tensor:
        """El ensayo mostró que los NaN son muy raros: los que aparezcan cuentan como imposibles."""
        log_v = self.evaluar_sin_retocar(puntos).nan_to_num(nan=-math.inf, neginf=-math.inf)
        if float(log_v.max()) > MAYOR_LOG_VEROSIMILITUD:
            raise ValueError(
                f"log_verosimilitud da {log_v.max():.3g} con "
                f"{escribir_punto(self, puntos[log_v.argmax()])}, y parece crecer sin límite. "
                "Debería ser muy negativa lejos de los datos: revisar sus signos, y que los "
                "residuos vayan al cuadrado o en valor absoluto."
            )
        return log_v

    def evaluar_sin_retocar(self, puntos: Tensor) -> Tensor:
        """Lo que da la función del usuario, con sus NaN."""
        self.costo += len(puntos)
        return llamar_aparte(self.original.evaluar_en, puntos)


def exigir_modelo(modelo: Any, **funciones: Any) -> None:
    """Rechaza lo que no sea un modelo, y las opciones que debían ser funciones y no lo son."""
    if not isinstance(modelo, Modelo):
        raise ValueError("Hace falta un modelo, como ff.caida_libre(datos, g=(5, 15)).")
    for nombre, funcion in funciones.items():
        if funcion is not None and not callable(funcion):
            raise ValueError(f"{nombre} debe ser una función; es {funcion!r}.")

"""Las cuentas del informe: revisa los datos, aparta las erratas y ajusta el modelo."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..motor.atipicos import linealizar
from ..motor.caida_libre import exigir_g_plausible, g_implicada, separar
from ..motor.con_mcmc import metropolis_hastings
from ..motor.entorno import azar_propio
from ..motor.experimento import Experimento
from ..motor.mensajes import Aviso
from ..motor.resultado_mcmc import ResultadoMCMC
from ..motor.validacion import Modelo
from .alturas import PorAltura
from .erratas import altura_sospechosa, desacuerdo, tiempos_sospechosos
from .errores_comunes import DESVIO_DE_T0, modelo_del_laboratorio

MINIMO_DE_CAIDAS = 3
MAXIMO_DE_ALTURAS = 2000
SORTEOS_DEL_PRIOR = 4000

# Entre qué valores puede estar 2h/t². Con aire o con suelta, se aleja mucho más de la g real.
G_PLAUSIBLE = 1, 300
G_PLAUSIBLE_CON_AIRE_O_SUELTA = 0.2, 900

# Al propagar errores, el desvío de algo que se conoce y el de algo que se ignora por completo.
CONOCIDO = 1e-6
IGNORADO = 1e3
G, T0, DH = range(3)  # Sus lugares en la matriz de covarianzas.


class Analisis:
    """`g` resume a `ajuste`, que es la posterior de `modelo`; `datos` son las caídas usadas."""

    def __init__(self, datos: Experimento, semilla: int | None = 0, **declarados: Any) -> None:
        if not isinstance(datos, Experimento) or len(datos) < MINIMO_DE_CAIDAS:
            raise ValueError(
                f"Hace falta un ff.Experimento con al menos {MINIMO_DE_CAIDAS} mediciones."
            )
        if len(datos.alturas.unique()) > MAXIMO_DE_ALTURAS:
            raise ValueError(f"El límite del informe es de {MAXIMO_DE_ALTURAS} alturas distintas.")
        self.todos = datos
        self.semilla = semilla
        dados = {nombre: valor for nombre, valor in declarados.items() if valor is not None}
        self.declarados = {"h0": 0, "k": 0} | dados
        centro, self.desvios = _a_priori(datos, self.declarados)

        self.erratas = tiempos_sospechosos(datos, centro, self.desvios)
        sin_erratas = PorAltura(_sin(datos, self.erratas))
        self.desacuerdo = desacuerdo(sin_erratas, centro, self.desvios)
        self.altura_errada = altura_sospechosa(sin_erratas, centro, self.desvios)
        de_esa_altura = np.flatnonzero(datos.alturas.numpy() == self.altura_errada)
        self.apartados = sorted({*self.erratas, *de_esa_altura.tolist()})

        self.datos = _sin(datos, self.apartados)
        self.grupos = PorAltura(self.datos)
        self.modelo = modelo_del_laboratorio(self.datos, **self.declarados)
        self.ajuste = self._ajustar(self.modelo)
        self.g = self.ajuste.resumen("g")
        self.valores = centro | _medianas(self.ajuste)

    def _ajustar(self, modelo: Modelo) -> ResultadoMCMC:
        with warnings.catch_warnings(action="ignore", category=Aviso):  # El informe los repite.
            return metropolis_hastings(modelo, semilla=self.semilla)

    def propagar(self, *mas_caidas: Tensor, **otros_desvios: float) -> np.ndarray:
        """Las covarianzas de g, t0 y dh, en ese orden, con más caídas o con otros priors."""
        todas = torch.cat([self.datos.alturas, *mas_caidas])
        alturas, veces = todas.unique(return_counts=True)
        desvios = dict.fromkeys(["g", "t0", "dh"], CONOCIDO) | self.desvios | otros_desvios
        _, derivadas = linealizar(alturas, self.valores, desvios)

        varianza_comun = self.valores.get("sigma_u", 0) ** 2 + self.grupos.redondeo_comun
        varianzas = varianza_comun + self.valores["sigma_t"] ** 2 / veces.numpy()
        informacion_de_los_datos = (derivadas.T / varianzas) @ derivadas
        informacion_del_prior = np.diag([1 / desvio**2 for desvio in desvios.values()])
        return np.linalg.inv(informacion_de_los_datos + informacion_del_prior)

    @cached_property
    def confunde_g_con_el_retardo(self) -> bool:
        """Si el retardo no se declaró, y los datos dicen de él menos que su prior, que es vago."""
        if "t0" in self.declarados:
            return False
        solo_con_los_datos = self.propagar(g=IGNORADO, t0=IGNORADO)
        return bool(solo_con_los_datos[T0, T0] > DESVIO_DE_T0**2)

    @cached_property
    def sin_retardo(self) -> ResultadoMCMC:
        """El ajuste de los mismos datos, con el retardo fijado en cero."""
        return self._ajustar(modelo_del_laboratorio(self.datos, **self.declarados | {"t0": 0}))

    def cambio_de_g_por_segundo(self) -> float:
        """Cuánto sube la g de `sin_retardo` por cada segundo que se les descuente a los tiempos."""
        valores = self.valores | _medianas(self.sin_retardo) | {"t0": 0}
        _, derivadas = linealizar(self.datos.alturas, valores, ["g"])
        dt_dg = derivadas[:, 0]
        return float(-dt_dg.sum() / (dt_dg**2).sum())  # Por mínimos cuadrados.

    def g_ideal(self) -> tuple[float, float]:
        """La de la recta por el origen, t = x / √g con x = √(2h), y su desvío."""
        x = torch.sqrt(2 * self.datos.alturas)
        t = self.datos.tiempos
        pendiente = float(x @ t / (x @ x))
        residuos = t - pendiente * x
        varianza = float((residuos**2).sum()) / (len(t) - 1)
        varianza = max(varianza, self.grupos.varianza_del_redondeo)
        desvio_de_la_pendiente = (varianza / float(x @ x)) ** 0.5
        return 1 / pendiente**2, 2 * desvio_de_la_pendiente / pendiente**3


def _sin(datos: Experimento, posiciones: list[int]) -> Experimento:
    return datos.solo(np.delete(np.arange(len(datos)), posiciones))


def _medianas(ajuste: ResultadoMCMC) -> dict[str, float]:
    return {nombre: float(np.median(muestras)) for nombre, muestras in ajuste.arreglos().items()}


def _a_priori(datos: Experimento, declarados: dict) -> tuple[dict[str, float], dict[str, float]]:
    """Un valor típico de cada parámetro físico y el desvío de cada incógnita, si son posibles."""
    modelo = modelo_del_laboratorio(datos, **declarados)
    with azar_propio(0):
        sorteos = modelo.prior.muestrear(SORTEOS_DEL_PRIOR)

    _, centro = separar(declarados)
    desvios = {}
    for nombre, columna in zip(modelo.priors, sorteos.T):
        if nombre not in ("sigma_t", "sigma_u"):
            centro[nombre] = float(columna.median())
            desvios[nombre] = float(columna.std())
    centro["g"] = g_implicada(datos.alturas, datos.tiempos)

    hay_aire_o_suelta = centro["h0"] or centro["k"]
    exigir_g_plausible(datos, G_PLAUSIBLE_CON_AIRE_O_SUELTA if hay_aire_o_suelta else G_PLAUSIBLE)
    if abs(centro["t0"]) > datos.tiempos.max():
        raise ValueError(f"t0 = {centro['t0']:.3g} es más largo que las caídas: va en segundos.")
    if not -datos.alturas.min() < centro["dh"] < datos.alturas.max():
        raise ValueError(f"dh = {centro['dh']:.3g} es tan grande como las alturas: va en metros.")
    return centro, desvios

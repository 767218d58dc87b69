"""Una suma de campanas que imita a una nube de puntos, aunque sea curva o tenga varios picos.

Su densidad, q, sirve de propuesta para Metropolis-Hastings. Si q fuera igual a la posterior, se
aceptarían todos los sorteos y las muestras serían independientes.
"""

import torch
from torch import Tensor
from torch.distributions import Chi2

from ..nucleo.metropolis import Propuesta

# Los grados de libertad, ν: cuantos menos, más anchas son las colas.
NU_DE_PARTIDA = 7
INCOGNITAS_POR_GRADO = 2  # Con muchas incógnitas, unas colas anchas desperdician sorteos.
CAMPANAS_POR_GRADO = 2.5  # Si hacen falta muchas, la posterior es difícil y convienen más anchas.
MENOR_NU = 3

MAXIMO_DE_SORTEOS_SEGUIDOS = 20
VUELTAS_DE_EM = 5
PUNTOS_POR_INCOGNITA = 3  # Una campana que se queda con menos desaparece.
CAMPANAS_PARA_EL_CENTRO = 3
MAYOR_LEJANIA_POR_INCOGNITA = 3
NITIDEZ_DEL_PRIMER_REPARTO = 20
VARIANZA_MINIMA = 1e-13  # Respecto de la de la nube. Evita una covarianza sin inversa.


class Campanas:
    """Cada campana es una t de Student: una normal dividida por √(χ²/ν), que le da colas anchas."""

    def __init__(self, pesos: Tensor, centros: Tensor, formas: Tensor) -> None:
        """Hay un peso, un centro y una forma por campana; ver `centro_y_forma`."""
        cantidad, self.incognitas = centros.shape
        self.pesos = pesos / pesos.sum()
        self.centros = centros
        self.formas = formas
        nu = NU_DE_PARTIDA + self.incognitas / INCOGNITAS_POR_GRADO - cantidad / CAMPANAS_POR_GRADO
        self.nu = torch.tensor(max(nu, MENOR_NU), dtype=torch.float64)
        self._chi2 = Chi2(self.nu, validate_args=False)
        self._chi2_dado_un_punto = Chi2(self.nu + self.incognitas, validate_args=False)
        self._exponente = (self.nu + self.incognitas) / 2
        self._inversas = formas.inverse()
        # A igual peso, una campana es más baja cuanto más volumen ocupa.
        log_volumenes = formas.diagonal(dim1=1, dim2=2).log().sum(dim=1)
        self._log_alturas = (self.pesos.log() - log_volumenes)[:, None]

    def sortear(self, cantidad: int) -> Tensor:
        """Elige una campana para cada punto y sortea de ella."""
        cual = torch.multinomial(self.pesos, cantidad, replacement=True)
        chi2 = self._chi2.sample((cantidad,))
        return self.centros[cual] + self._ruido(cual, varianzas=self.nu / chi2)

    def sorteo(self, actual: Tensor) -> tuple[Tensor, Tensor]:
        """Una propuesta que no mira dónde está la cadena."""
        propuesta = self.sortear(len(actual))
        return propuesta, self._log_hastings(actual, propuesta)

    def paso_corto(self, actual: Tensor) -> tuple[Tensor, Tensor]:
        """Una propuesta que mezcla cada punto con un ruido de su campana (Crank-Nicolson).

        Saca de las colas a las cadenas que rechazarían casi todos los sorteos. Como la mezcla
        lleva puntos de q a puntos de q, su factor de Hastings es el mismo que el de un sorteo.
        """
        cadenas = len(actual)
        # Se sortea de qué campana pudo salir cada punto.
        distancias = self._distancias(actual)
        reparto = self._log_aportes(distancias).softmax(dim=0)
        cual = torch.multinomial(reparto.T, 1)[:, 0]
        # Un punto lejano salió probablemente con una varianza grande, y su ruido la hereda.
        a_su_campana = distancias[cual, torch.arange(cadenas)]
        chi2 = self._chi2_dado_un_punto.sample((cadenas,))
        ruido = self._ruido(cual, varianzas=(self.nu + a_su_campana) / chi2)
        # Con un ángulo de 0° el punto no se mueve, y con 90° olvida dónde estaba.
        angulo = torch.pi / 2 * torch.rand_like(actual[:, :1])
        centro = self.centros[cual]
        propuesta = centro + angulo.cos() * (actual - centro) + angulo.sin() * ruido
        return propuesta, self._log_hastings(actual, propuesta)

    def turnos(self, aceptacion: float) -> list[Propuesta]:
        """Unos sorteos y un paso corto. Cuanto más se aceptan los sorteos, más van seguidos."""
        sorteos = 1 + int(MAXIMO_DE_SORTEOS_SEGUIDOS * aceptacion**2)
        turnos: list[Propuesta] = [self.sorteo] * sorteos
        return [*turnos, self.paso_corto]

    def log_q(self, puntos: Tensor) -> Tensor:
        """El logaritmo de la densidad en cada fila, salvo una constante."""
        return self._log_aportes(self._distancias(puntos)).logsumexp(dim=0)

    def reparto(self, puntos: Tensor) -> Tensor:
        """La probabilidad de que cada punto (columna) haya salido de cada campana (fila)."""
        return self._log_aportes(self._distancias(puntos)).softmax(dim=0)

    def _log_hastings(self, actual: Tensor, propuesta: Tensor) -> Tensor:
        """ln q(actual) − ln q(propuesta)."""
        en_ambos = self.log_q(torch.cat([actual, propuesta]))
        en_el_actual, en_la_propuesta = en_ambos.chunk(2)
        return en_el_actual - en_la_propuesta

    def _distancias(self, puntos: Tensor) -> Tensor:
        """De cada campana (fila) a cada punto (columna), medidas en desvíos y al cuadrado."""
        desde_el_centro = puntos.T.contiguous() - self.centros[:, :, None]
        en_desvios = self._inversas @ desde_el_centro
        return en_desvios.square().sum(dim=1)

    def _log_aportes(self, distancias: Tensor) -> Tensor:
        """Lo que aporta cada campana a la densidad, a esas distancias."""
        return self._log_alturas - self._exponente * torch.log(self.nu + distancias)

    def _ruido(self, cual: Tensor, varianzas: Tensor) -> Tensor:
        """Un ruido normal por fila, con la forma de su campana y agrandado según su varianza."""
        normal = torch.randn(len(cual), self.incognitas, 1, dtype=torch.float64)
        con_forma = (self.formas[cual] @ normal)[:, :, 0]
        return varianzas.sqrt()[:, None] * con_forma


def ajustar_campanas(nube: Tensor, pesos: Tensor, cantidad: int) -> Campanas:
    """Las que imitan a la nube, donde cada punto cuenta según su peso."""
    if cantidad == 1:
        centros, formas = centro_y_forma(nube, pesos[None])
        return Campanas(pesos.new_ones(1), centros, formas)
    en_desvios = (nube - nube.mean(dim=0)) / nube.std(dim=0)
    lejania = 1 + en_desvios.square().sum(dim=1)
    if cantidad > CAMPANAS_PARA_EL_CENTRO:  # Sobran campanas: en el ajuste pesarán más las puntas.
        pesos = pesos * lejania.clamp(max=MAYOR_LEJANIA_POR_INCOGNITA * nube.shape[1])
    # Cada campana nace en un punto sorteado, más bien lejano para que no nazcan todas juntas, y se
    # lleva los puntos que tiene cerca.
    elegidos = en_desvios[torch.multinomial(pesos * lejania, cantidad)]
    distancias = torch.cdist(elegidos, en_desvios)
    reparto = torch.softmax(-NITIDEZ_DEL_PRIMER_REPARTO * distancias**2, dim=0)
    return repartir(nube, pesos, reparto)


def repartir(nube: Tensor, pesos: Tensor, reparto: Tensor) -> Campanas:
    """Alterna entre ajustar cada campana a sus puntos y volver a repartirlos (el algoritmo EM)."""
    for _vuelta in range(VUELTAS_DE_EM):
        tienen_puntos = reparto.sum(dim=1) > PUNTOS_POR_INCOGNITA * nube.shape[1]
        pesos_por_campana = pesos * reparto[tienen_puntos]
        centros, formas = centro_y_forma(nube, pesos_por_campana)
        campanas = Campanas(pesos_por_campana.sum(dim=1), centros, formas)
        reparto = campanas.reparto(nube)
    return campanas


def centro_y_forma(nube: Tensor, pesos: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """La media, y la matriz triangular L tal que L Lᵀ es la covarianza.

    Sin `pesos`, todos los puntos pesan lo mismo. Con varias filas de pesos, da un par por fila.
    """
    if pesos is None:
        pesos = nube.new_ones(len(nube))
    pesos = pesos / pesos.sum(dim=-1, keepdim=True)
    centro = pesos @ nube
    desde_el_centro = nube.T.contiguous() - centro[..., None]
    covarianza = (pesos[..., None, :] * desde_el_centro) @ desde_el_centro.mT
    piso = VARIANZA_MINIMA * nube.var(dim=0).diag()
    return centro, torch.linalg.cholesky(covarianza + piso)

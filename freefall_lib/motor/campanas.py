"""Una suma de campanas, q, que imita a la posterior, y las dos propuestas que salen de ella.

Si q fuera igual a la posterior, se aceptarían todos sus sorteos y las muestras serían
independientes. Con varias campanas puede imitar a una posterior curva, o con varios picos.
"""

import torch
from torch import Tensor
from torch.distributions import Chi2

from ..nucleo.metropolis import Propuesta

MAXIMO_DE_INDEPENDIENTES_SEGUIDAS = 20

# Cuanto menor es ν, más anchas son las colas de una t de Student.
NU_DE_PARTIDA = 7
INCOGNITAS_POR_UNIDAD_DE_NU = 2  # Lo suben: con muchas, unas colas anchas desperdician sorteos.
CAMPANAS_POR_UNIDAD_DE_NU = 2.5  # Lo bajan: si hacen falta muchas, la posterior es difícil.
MENOR_NU = 3


class Campanas:
    """Cada campana es una t de Student: una normal dividida por √(χ²/ν), que le da colas anchas."""

    def __init__(self, pesos: Tensor, centros: Tensor, formas: Tensor) -> None:
        """Hay un peso, un centro y una forma por campana. Ver `centro_y_forma`, en ajuste.py."""
        cantidad, self.incognitas = centros.shape
        self.pesos = pesos / pesos.sum()
        self.centros = centros
        self.formas = formas
        nu = NU_DE_PARTIDA + self.incognitas / INCOGNITAS_POR_UNIDAD_DE_NU
        nu -= cantidad / CAMPANAS_POR_UNIDAD_DE_NU
        self.nu = torch.tensor(max(nu, MENOR_NU), dtype=torch.float64)
        self._chi2 = Chi2(self.nu, validate_args=False)
        # Conocer el punto agrega un grado de libertad por cada una de sus coordenadas.
        self._chi2_dado_un_punto = Chi2(self.nu + self.incognitas, validate_args=False)
        self._exponente = (self.nu + self.incognitas) / 2
        self._inversas = formas.inverse()
        # A igual peso, una campana es más baja cuanto más volumen ocupa.
        log_volumenes = formas.diagonal(dim1=1, dim2=2).log().sum(dim=1)
        self._log_alturas = (self.pesos.log() - log_volumenes)[:, None]

    def propuesta_independiente(self, actual: Tensor) -> tuple[Tensor, Tensor]:
        """Sortea de q, sin mirar dónde está la cadena. Su factor es q(actual) / q(propuesta)."""
        propuesta = self.sortear(len(actual))
        return propuesta, self._log_hastings(actual, propuesta)

    def turnos(self, aceptacion: float) -> list[Propuesta]:
        """Varias propuestas independientes, y después un paso corto.

        El paso corto saca de las colas a una cadena que rechazaría casi todas las independientes.
        Cuanto mayor es la aceptación, menos falta hace.
        """
        seguidas = 1 + int(MAXIMO_DE_INDEPENDIENTES_SEGUIDAS * aceptacion**2)
        turnos: list[Propuesta] = [self.propuesta_independiente] * seguidas
        return [*turnos, self.paso_corto]

    def sortear(self, cantidad: int) -> Tensor:
        """Elige una campana para cada punto y sortea de ella."""
        cual = torch.multinomial(self.pesos, cantidad, replacement=True)
        chi2 = self._chi2.sample((cantidad,))
        return self.centros[cual] + self._ruido(cual, varianzas=self.nu / chi2)

    def log_q(self, puntos: Tensor) -> Tensor:
        """El logaritmo de la densidad en cada fila, salvo una constante."""
        return self._log_aportes(self._distancias2(puntos)).logsumexp(dim=0)

    def reparto(self, puntos: Tensor) -> Tensor:
        """La probabilidad de que cada punto (columna) haya salido de cada campana (fila)."""
        return self._log_aportes(self._distancias2(puntos)).softmax(dim=0)

    def paso_corto(self, actual: Tensor) -> tuple[Tensor, Tensor]:
        """Una propuesta que mezcla cada punto con un ruido de su campana, y suele quedar cerca.

        La mezcla («preconditioned Crank-Nicolson») cumple el balance detallado respecto de q. Por
        eso su factor de Hastings es el mismo que el de la propuesta independiente.
        """
        cadenas = len(actual)
        # Se sortea de qué campana pudo salir cada punto.
        distancias2 = self._distancias2(actual)
        reparto = self._log_aportes(distancias2).softmax(dim=0)
        cual = torch.multinomial(reparto.T, 1)[:, 0]
        # Un punto lejano salió probablemente con una varianza grande, y su ruido la hereda.
        a_su_campana = distancias2[cual, torch.arange(cadenas)]
        chi2 = self._chi2_dado_un_punto.sample((cadenas,))
        ruido = self._ruido(cual, varianzas=(self.nu + a_su_campana) / chi2)
        # Con un ángulo de 0° el punto no se mueve, y con 90° olvida dónde estaba.
        angulo = torch.pi / 2 * torch.rand_like(actual[:, :1])
        centro = self.centros[cual]
        propuesta = centro + angulo.cos() * (actual - centro) + angulo.sin() * ruido
        return propuesta, self._log_hastings(actual, propuesta)

    def _log_hastings(self, actual: Tensor, propuesta: Tensor) -> Tensor:
        """ln q(actual) − ln q(propuesta)."""
        en_ambos = self.log_q(torch.cat([actual, propuesta]))
        en_el_actual, en_la_propuesta = en_ambos.chunk(2)
        return en_el_actual - en_la_propuesta

    def _distancias2(self, puntos: Tensor) -> Tensor:
        """Las distancias al cuadrado, en desvíos, de cada campana (fila) a cada punto (columna)."""
        desde_el_centro = puntos.T.contiguous() - self.centros[:, :, None]
        en_desvios = self._inversas @ desde_el_centro
        return en_desvios.square().sum(dim=1)

    def _log_aportes(self, distancias2: Tensor) -> Tensor:
        """Lo que aporta cada campana a la densidad, a esas distancias."""
        return self._log_alturas - self._exponente * torch.log(self.nu + distancias2)

    def _ruido(self, cual: Tensor, varianzas: Tensor) -> Tensor:
        """Un ruido normal por fila, con la forma de su campana y agrandado según su varianza."""
        normal = torch.randn(len(cual), self.incognitas, 1, dtype=torch.float64)
        con_forma = (self.formas[cual] @ normal)[:, :, 0]
        return varianzas.sqrt()[:, None] * con_forma

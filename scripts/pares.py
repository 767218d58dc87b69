"""Los mismos trabajos hechos con otras bibliotecas, para `rendimiento.py`.

Cada función importa lo suyo y devuelve otra, que es lo que se cronometra y da las muestras de g.
Los pares reciben gratis un punto de partida en la posterior y su covarianza exacta.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

import freefall_lib as ff


@dataclass
class Problema:
    """El ejemplo (g) o las fotopuertas (g, σₜ, h0), con su posterior por cuadratura."""

    nombre: str

    def __post_init__(self) -> None:
        fotopuertas = self.nombre == "fotopuertas"
        self.datos = ff.datos_de_fotopuertas() if fotopuertas else ff.datos_de_ejemplo()
        self.h, self.t = self.datos.alturas.numpy().copy(), self.datos.tiempos.numpy().copy()
        self.priors = {"g": (5, 15)} | (
            {"sigma_t": (1e-4, 0.05), "h0": (0, 0.03)} if fotopuertas else {}
        )
        self.bajo, self.alto = np.array(list(self.priors.values()), dtype=float).T
        zona = [(9.5, 9.95), (0.0008, 0.0019), (0.005, 0.0072)] if fotopuertas else [(5, 15)]
        ejes = np.meshgrid(*(np.linspace(desde, hasta, 41) for desde, hasta in zona))
        puntos = np.stack(ejes, -1).reshape(-1, len(zona))
        log_p = self.log_p(puntos, np)
        pesos = np.exp(log_p - log_p.max())
        self.media = np.average(puntos, 0, pesos)
        self.forma = np.linalg.cholesky(np.atleast_2d(np.cov(puntos.T, aweights=pesos, ddof=0)))

    def prediccion(self, g: Any, sigma_t: Any = 0.02, h0: Any = 0.0) -> tuple[Any, Any]:
        """Los tiempos ideales y el ruido."""
        return ((2 * (h0 + self.h)) ** 0.5 - (2 * h0) ** 0.5) / g**0.5, sigma_t

    def log_p(self, x: Any, xp: Any) -> Any:
        """La log-posterior, con NumPy o con JAX."""
        dentro = xp.clip(x, self.bajo, self.alto)
        ideales, sigma = self.prediccion(*(dentro[..., j, None] for j in range(len(self.bajo))))
        suma = ((ideales - self.t) ** 2).sum(-1, keepdims=True)
        log_v = -suma / (2 * sigma**2) - len(self.t) * xp.log(sigma)
        return xp.where((dentro == x).all(-1), log_v[..., 0], -np.inf)

    def inicio(self, cadenas: int) -> np.ndarray:
        """Puntos de partida que ya están en la posterior."""
        z = np.random.default_rng(0).normal(size=(cadenas, len(self.media)))
        return self.media + z @ self.forma.T


def con_emcee(p: Problema, muestras: int, diferencial: bool = True) -> Callable:
    import emcee

    def correr() -> Any:
        movida = emcee.moves.DEMove() if diferencial else None
        s = emcee.EnsembleSampler(
            256, len(p.bajo), p.log_p, args=[np], vectorize=True, moves=movida
        )
        s.run_mcmc(p.inicio(256), muestras // 256)
        return s.get_chain()[..., 0].T

    return correr


def con_pymc(p: Problema, muestras: int) -> Callable:
    import nutpie  # noqa: F401
    import pymc as pm

    def correr() -> Any:
        with pm.Model():
            ideales, sigma = p.prediccion(*(pm.Uniform(n, *par) for n, par in p.priors.items()))
            pm.Normal("t", ideales, sigma, observed=p.t)
            traza = pm.sample(
                muestras // 2, tune=300, chains=2, nuts_sampler="nutpie", progressbar=False
            )
        return traza.posterior["g"].values

    return correr


def con_numpyro(p: Problema, muestras: int) -> Callable:
    import jax
    import numpyro
    from numpyro import distributions as dist
    from numpyro import infer

    def modelo() -> None:
        incognitas = (numpyro.sample(n, dist.Uniform(*par)) for n, par in p.priors.items())
        numpyro.sample("t", dist.Normal(*p.prediccion(*incognitas)), obs=p.t)

    def correr() -> Any:
        inicio = infer.init_to_value(values=dict(zip(p.priors, p.media)))
        nuts = infer.NUTS(modelo, dense_mass=True, init_strategy=inicio)
        mcmc = infer.MCMC(nuts, num_warmup=500, num_samples=muestras, progress_bar=False)
        mcmc.run(jax.random.key(0))
        return np.asarray(mcmc.get_samples()["g"])[None]

    return correr


def con_blackjax(
    p: Problema, muestras: int, cadenas: int = 128, independiente: bool = False
) -> Callable:
    import blackjax
    import jax
    import jax.numpy as jnp

    def log_p(x: Any) -> Any:
        return p.log_p(x, jnp)

    d, ancha = len(p.bajo), 1.15 * p.forma
    if independiente:
        metodo = blackjax.irmh(
            log_p,
            lambda clave: p.media + ancha @ jax.random.normal(clave, (d,)),
            lambda _, hacia: (
                -0.5 * ((np.linalg.inv(ancha) @ (hacia.position - p.media)) ** 2).sum()
            ),
        )
    else:
        metodo = blackjax.additive_step_random_walk.normal_random_walk(
            log_p, 2.4 / d**0.5 * p.forma
        )

    def paso(estados: Any, clave: Any) -> Any:
        estados, _ = jax.vmap(metodo.step)(jax.random.split(clave, cadenas), estados)
        return estados, estados.position[:, 0]

    @jax.jit
    def cadenas_enteras(inicio: Any) -> Any:
        claves = jax.random.split(jax.random.key(0), muestras // cadenas)
        return jax.lax.scan(paso, jax.vmap(metodo.init)(inicio), claves)[1]

    return lambda: np.asarray(cadenas_enteras(p.inicio(cadenas))).T


def con_un_for(p: Problema, pasos: int) -> Callable:
    """Metropolis escalar en torch, sin validar ni diagnosticar."""
    h, t = p.datos.alturas, p.datos.tiempos

    def log_p(g: torch.Tensor) -> torch.Tensor:
        if not 5 < g < 15:
            return torch.tensor(-torch.inf)
        return -0.5 * (((t - torch.sqrt(2 * h / g)) / 0.02) ** 2).sum()

    def correr() -> Any:
        g = torch.tensor(10.0)
        log_actual, cadena = log_p(g), torch.empty(pasos)
        for i in range(pasos):
            propuesta = g + 0.15 * torch.randn(())
            log_propuesta = log_p(propuesta)
            if torch.rand(()).log() < log_propuesta - log_actual:
                g, log_actual = propuesta, log_propuesta
            cadena[i] = g
        return cadena[None, 3000:].numpy()

    return correr


def con_un_lote(p: Problema, propuestas: int, usar_sbi: bool = False) -> Callable:
    """ABC en un solo lote de precisión simple, a mano o con sbi."""
    h, t = p.datos.alturas.float(), p.datos.tiempos.float()

    def simular(g: torch.Tensor) -> torch.Tensor:
        return torch.sqrt(2 * h / g) + 0.02 * torch.randn(len(g), len(h))

    def a_mano() -> Any:
        g = 5 + 10 * torch.rand(propuestas, 1)
        return g[(simular(g) - t).norm(dim=1) <= 0.02].T.numpy()

    if not usar_sbi:
        return a_mano
    from sbi.inference import MCABC
    from sbi.utils import BoxUniform

    prior = BoxUniform(torch.tensor([5.0]), torch.tensor([15.0]))
    abc = MCABC(simular, prior, simulation_batch_size=propuestas, show_progress_bars=False)
    return lambda: abc(t, propuestas, eps=0.02).T.numpy()

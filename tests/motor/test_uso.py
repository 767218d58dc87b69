"""Lo que hacen los estudiantes: lo inválido se rechaza, y lo desacertado corre y avisa."""

import dataclasses
import math
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy import stats

import freefall_lib as ff
from freefall_lib.motor import mensajes
from tests.referencias import H, T, coincide, posterior_de_g

METODOS = {
    "grilla": lambda modelo: ff.posterior_en_grilla(modelo),
    "mcmc": lambda modelo: ff.metropolis_hastings(modelo, semilla=1),
    "abc": lambda modelo: ff.abc_rechazo(modelo, cuantil=0.002, semilla=1),
}
con_los_tres = pytest.mark.parametrize("metodo", METODOS.values(), ids=METODOS)


def caida(h=H, t=T, **opciones):
    return ff.caida_libre(ff.Experimento(h, t), **{"g": (5, 15), "sigma_t": 0.02} | opciones)


@pytest.mark.parametrize(
    "opciones, causa",
    [
        ({"sigma_t": 0}, "sigma_t.*0"),
        ({"sigma_t": -0.02}, "sigma_t.*-0.02"),
        ({"sigma_t": math.nan}, "sigma_t.*nan"),
        ({"sigma_t": "0,02"}, "sigma_t.*0,02"),
        ({"g": (15, 5)}, r"\(15, 5\)"),
        ({"g": (5, 10, 15)}, "par"),
        ({"g": (-5, 15)}, "negativos"),
        ({"g": 9.81}, "incógnita"),
        ({"h0": -0.01}, "h0"),
        ({"h": -H}, "alturas es -2.5"),
        ({"t": [0.3, 0.4, math.nan, 0.6, 0.7]}, "3 de tiempos es nan"),
        ({"t": ["0,3"] * 5}, "punto decimal"),
        ({"t": [0.5]}, r"alturas \(5\).*tiempos \(1\)"),
        ({"t": np.ma.masked_greater(T, 0.6)}, "enmascarados"),
        ({"t": []}, "tiempos"),
        ({"t": np.ones((5, 2))}, "forma"),
        ({"h": 100 * H}, "alturas en cm"),
        ({"t": 1000 * T}, "los tiempos en ms"),
        ({"h": 100 * H, "t": 1000 * T}, "cm y los tiempos en ms"),
        ({"h": 1, "t": np.ones(100_001)}, "límite"),
    ],
)
def test_modelo_invalido(opciones, causa):
    with pytest.raises(ValueError, match=causa):
        caida(**opciones)


@pytest.mark.parametrize(
    "metodo, opciones, causa",
    [
        (ff.metropolis_hastings, {"ancho": 0}, "ancho.*0"),
        (ff.metropolis_hastings, {"ancho": [1, 2]}, "uno por cadena"),
        (ff.metropolis_hastings, {"inicial": 20}, "20 está fuera del prior"),
        (ff.metropolis_hastings, {"inicial": {"x": 1}}, "claves g"),
        (ff.metropolis_hastings, {"burn_in": -1}, "burn_in.*-1"),
        (ff.metropolis_hastings, {"burn_in": 500, "n_pasos": 100}, "burn_in = 500"),
        (ff.metropolis_hastings, {"n_pasos": 10.5}, "entero"),
        (ff.metropolis_hastings, {"n_pasos": 1e9}, "30 000 000"),
        (ff.metropolis_hastings, {"semilla": "a"}, "semilla"),
        (ff.abc_rechazo, {"estadistica": "media"}, "una función"),
        (ff.abc_rechazo, {"epsilon": 0}, "epsilon.*0"),
        (ff.abc_rechazo, {"epsilon": 0.1, "cuantil": 0.1}, "no ambos"),
        (ff.abc_rechazo, {"cuantil": 5}, "escribir 0.05"),
        (ff.abc_rechazo, {"n_propuestas": 1e9}, "50 000 000"),
        (ff.metropolis_hastings, {"propuesta": lambda x: x + 1}, "dos cosas"),
        (ff.abc_rechazo, {"estadistica": lambda t: t.mean()}, "por fila"),
        (ff.abc_rechazo, {"estadistica": lambda t: t.mean(0)}, "por fila"),
    ],
)
def test_opcion_invalida(modelo, metodo, opciones, causa):
    with pytest.raises(ValueError, match=causa):
        metodo(modelo, **opciones)


@con_los_tres
def test_los_datos_no_son_un_modelo(metodo, datos):
    with pytest.raises(ValueError, match="caida_libre"):
        metodo(datos)


@pytest.mark.parametrize("prior", [(0, 1e6), np.array([5, 15])])
def test_un_prior_enorme_o_en_un_arreglo(prior):
    coincide(ff.posterior_en_grilla(caida(g=prior)).resumen("g"), posterior_de_g())


def test_resumen_invalido(modelo):
    grilla = ff.posterior_en_grilla(modelo)
    with pytest.raises(ValueError, match="escribir 0.9"):
        grilla.resumen("g", nivel=90)
    with pytest.raises(ValueError, match="lo son: g"):
        grilla.resumen("G")


def test_cada_metodo_dice_que_le_falta():
    solo_simula = ff.Modelo({"a": (0, 1)}, [0.5], simular=lambda a: a)
    for metodo in ff.posterior_en_grilla, ff.metropolis_hastings, lambda m: list(ff.templar(m)):
        with pytest.raises(ValueError, match="solo sabe simular.*abc_rechazo.*log_verosimilitud"):
            metodo(solo_simula)
    with pytest.raises(ValueError, match="simular"):
        ff.abc_rechazo(ff.Modelo({"a": (0, 1)}, [0.5], log_verosimilitud=lambda a: a))
    with pytest.raises(ValueError, match="hasta 3"):
        ff.posterior_en_grilla(caida(t0=(-1, 1), h0=(0, 1), k=(0, 1)))
    with pytest.raises(ValueError, match="un resultado por fila"):
        ff.posterior_en_grilla(ff.Modelo({"a": (0, 1)}, [0.5], log_verosimilitud=lambda a: a.sum()))
    with pytest.raises(ValueError, match="NaN"):
        ff.posterior_en_grilla(
            ff.Modelo({"a": (0, 1)}, [0], log_verosimilitud=lambda a: (-a).log())
        )


@pytest.mark.parametrize("forma", [list, lambda x: x[:, None], lambda x: list(torch.tensor(x))])
def test_cualquier_forma_de_escribir_los_datos(forma):
    coincide(ff.posterior_en_grilla(caida(forma(H), forma(T))).resumen("g"), posterior_de_g())


def test_enteros_una_sola_altura_y_notacion_cientifica():
    t = np.array([0.63, 0.65, 0.64])
    mcmc = ff.metropolis_hastings(caida(2, t), n_pasos=2e3, inicial=5, semilla=1)
    coincide(mcmc.resumen("g"), posterior_de_g(np.full(3, 2), t))


@pytest.mark.filterwarnings("ignore:El muestreo no es confiable")
def test_un_ancho_enorme_propone_g_negativa_y_corre(modelo):
    mcmc = ff.metropolis_hastings(modelo, ancho=100, n_pasos=2000, semilla=1)
    assert "aceptación = 0.4 %" in repr(mcmc)
    _, propuestas, aceptadas = mcmc.historia("g")
    assert (propuestas < 0).any() and not aceptadas[propuestas < 0].any()
    coincide(mcmc.resumen("g"), posterior_de_g())


@pytest.mark.parametrize(
    "opciones", [{"inicial": 10, "n_cadenas": 1}, {"inicial": [6, 14], "n_cadenas": 2}]
)
def test_avisa_de_cadenas_malas(modelo, opciones):
    with pytest.warns(ff.Aviso, match="ESS.*R̂"):
        ff.metropolis_hastings(modelo, ancho=0.001, n_pasos=2000, semilla=1, **opciones)


@con_los_tres
def test_avisa_si_el_prior_no_llega(metodo):
    with pytest.warns(ff.Aviso, match=r"borde del prior \(5\)"):
        metodo(caida(t=np.sqrt(2 * H / 1.62)))


@pytest.mark.parametrize("sigma_t", [0.02, (1e-4, 0.5)])
@con_los_tres
def test_avisa_de_un_tiempo_mal_copiado(metodo, sigma_t):
    with pytest.warns(ff.Aviso, match=r"n.º 5 \(2.5 m, 0.9615 s\)"):
        metodo(caida(t=[*T[:4], 0.9615], sigma_t=sigma_t))


@pytest.mark.parametrize("nombre", ["grilla", "mcmc"])
def test_ruido_minimo_y_miles_de_caidas(nombre):
    with pytest.warns(ff.Aviso, match="sigma_t"):
        resumen = METODOS[nombre](caida(sigma_t=1e-5)).resumen("g")
    coincide(resumen, posterior_de_g(sigma=1e-5, entre=(9.9, 9.904)))
    h = np.linspace(0.5, 2.5, 5000)
    t = np.sqrt(2 * h / 9.81) + np.random.default_rng(0).normal(0, 0.02, 5000)
    coincide(METODOS[nombre](caida(h, t)).resumen("g"), posterior_de_g(h, t, entre=(9.7, 9.9)))


def test_si_no_acepta_nada_sugiere_un_epsilon_que_sirve(modelo):
    with pytest.raises(ValueError, match="la menor distancia fue 0.00") as error:
        ff.abc_rechazo(modelo, epsilon=1e-4, semilla=1)
    sugerido = float(str(error.value).split("Probar con ε = ")[1].split(",")[0])
    assert ff.abc_rechazo(modelo, epsilon=sugerido, semilla=1).n_aceptadas > 400


@pytest.mark.parametrize(
    "epsilon, aviso", [(10, "no se aprendió"), (0.2, "más ancho"), (0.008, "pocas")]
)
def test_avisa_de_un_mal_epsilon(modelo, epsilon, aviso):
    with pytest.warns(ff.Aviso, match=aviso):
        ff.abc_rechazo(modelo, epsilon=epsilon, semilla=1)


def en_otro_proceso(codigo):
    orden = [sys.executable, "-X", "utf8", "-c", f"import freefall_lib as ff\n{codigo}"]
    return subprocess.run(orden, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="lee la memoria de /proc")
def test_las_corridas_enormes_ocupan_poco_mas_que_su_resultado():
    salida = en_otro_proceso("""
import torch
def pico():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
antes = pico()
m = ff.caida_libre(ff.datos_de_ejemplo(), g=(5, 15), sigma_t=0.02)
ff.abc_rechazo(m, n_propuestas=5e6, epsilon=0.02)
h = torch.linspace(0.5, 2.5, 5000)
m = ff.caida_libre(ff.Experimento(h, ff.tiempo_de_caida(h, 9.81)), g=(5, 15), sigma_t=0.02)
ff.abc_rechazo(m, n_propuestas=1e4, cuantil=0.02, estadistica=lambda t: t.mean(-1))
print(pico() - antes)""")
    assert float(salida.split()[-1]) < 80 + 45  # Las propuestas y sus distancias son 80 MB.


def test_la_barra_de_progreso_aparece_solo_si_hay_que_esperar(monkeypatch, capsys):
    reloj = SimpleNamespace(ahora=0.0)
    monkeypatch.setattr("tqdm.std.time", lambda: reloj.ahora)
    monkeypatch.setattr(mensajes, "tqdm", partial(mensajes.tqdm, disable=False))
    for demora, se_ve in (0.1, False), (1, True):
        for _ in mensajes.bloques(10, 1):
            reloj.ahora += demora
        assert ("faltan" in capsys.readouterr().out) == se_ve


def test_inferir_no_carga_figuras_ni_planillas():
    salida = en_otro_proceso("""
import sys
ff.metropolis_hastings(ff.caida_libre(ff.datos_de_fotopuertas(), g=(5, 15)))
print({"matplotlib", "pandas", "ipywidgets", "IPython"} & set(sys.modules))""")
    assert salida.strip() == "set()"


@con_los_tres
def test_se_repite_con_la_semilla_y_no_toca_a_torch(metodo, modelo):
    estado, hilos = torch.get_rng_state(), torch.get_num_threads()
    primero = metodo(modelo)
    assert torch.equal(estado, torch.get_rng_state()) and hilos == torch.get_num_threads()
    torch.rand(3)
    assert primero.resumen("g") == metodo(modelo).resumen("g")


def test_una_interrupcion_deja_a_torch_como_estaba():
    def simular(a):
        raise KeyboardInterrupt

    estado, hilos = torch.get_rng_state(), torch.get_num_threads()
    with pytest.raises(KeyboardInterrupt):
        ff.abc_rechazo(ff.Modelo({"a": (0, 1)}, [0], simular))
    assert torch.equal(estado, torch.get_rng_state()) and hilos == torch.get_num_threads()


@pytest.mark.parametrize("nombre", ["mcmc", "abc"])
def test_los_resultados_no_se_pueden_alterar(nombre, modelo):
    resultado = METODOS[nombre](modelo)
    resultado.muestras("g").zero_()
    assert resultado.muestras("g").min() > 5
    with pytest.raises(dataclasses.FrozenInstanceError):
        resultado.modelo = None


def test_una_funcion_que_modifica_su_argumento_no_altera_las_muestras():
    def simular(a):
        a += 10
        return a + torch.randn_like(a)

    abc = ff.abc_rechazo(ff.Modelo({"a": (-8, 8)}, [10], simular), semilla=1)
    assert abc.resumen("a").media == pytest.approx(0, abs=0.15)


def test_solo_se_imprimen_las_cifras_que_el_error_sostiene(modelo):
    resumen = ff.posterior_en_grilla(modelo).resumen("g")
    assert repr(resumen).startswith("g = 9.926 ± 0.323 m/s²")
    assert repr(dataclasses.replace(resumen, error_mc=0.02)).startswith("g = 9.93 ± 0.32 m/s²")
    with pytest.warns(ff.Aviso):
        assert "1 de 10" in repr(ff.abc_rechazo(modelo, n_propuestas=10, semilla=1))


def con_esta_forma(log_densidad):
    return ff.Modelo({"a": (-50, 50)}, [0], None, lambda a: torch.tensor(log_densidad(a.numpy())))


def dos_normales(peso):
    cerca, lejos = stats.norm(0, 0.5), stats.norm(20, 0.5)
    return lambda a: np.logaddexp(np.log(peso) + cerca.logpdf(a), np.log1p(-peso) + lejos.logpdf(a))


@pytest.mark.parametrize("peso", [0.5, 0.7, 0.8, 0.9, 0.94, 0.97, 0.99])
@pytest.mark.parametrize("nombre", ["grilla", "mcmc"])
def test_se_dice_cuando_la_media_y_el_desvio_no_describen_la_posterior(nombre, peso):
    resultado = METODOS[nombre](con_esta_forma(dos_normales(peso)))
    for impreso in resultado, resultado.resumen("a"), ff.comparar({nombre: resultado}, "a"):
        assert "no describen la posterior de a" in repr(impreso)


@pytest.mark.parametrize(
    "forma", [stats.norm(), stats.uniform(), stats.expon(), stats.t(3), stats.lognorm(1)]
)
@pytest.mark.parametrize("nombre", ["grilla", "mcmc"])
def test_una_posterior_comun_no_lleva_esa_nota(nombre, forma):
    assert "no describen" not in repr(METODOS[nombre](con_esta_forma(forma.logpdf)))


def test_la_grilla_acota_su_trabajo(monkeypatch):
    """Un punto de cambio hace saltar a la verosimilitud en cada año."""
    monkeypatch.setattr("freefall_lib.motor.con_grilla.MAXIMO_DE_CELDAS", 300_000)
    anios = torch.arange(100.0)
    cuentas = torch.tensor(np.random.default_rng(0).poisson(np.where(anios < 40, 3.2, 1)))
    evaluados = []

    def log_v(antes, despues, cambio):
        evaluados.append(len(antes))
        tasa = torch.where(anios < cambio, antes, despues)
        return (cuentas * tasa.log() - tasa).sum(1)

    modelo = ff.Modelo(
        {"antes": (0, 10), "despues": (0, 10), "cambio": (0, 100)}, cuentas, None, log_v
    )
    with pytest.raises(ValueError, match="300 000 celdas. Usar metropolis_hastings"):
        ff.posterior_en_grilla(modelo)
    assert sum(evaluados) < 500_000
    assert ff.metropolis_hastings(modelo, semilla=1).resumen("cambio").media == pytest.approx(
        40, 0.1
    )

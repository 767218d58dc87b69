"""La notebook 9: sus modelos, lo que muestra de cada grupo y la lectura de una clase real.

El estudio completo: CASOS=200 SEMILLA=2027 pytest tests/lecciones/test_09.py -s -k estudio
"""

import os
import re
from collections import Counter
from unittest import mock

import numpy as np
import openpyxl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import stats

import freefall_lib as ff
from freefall_lib.figuras.lienzo import Lienzo
from scripts.notebooks import NOTEBOOKS, fuente, leer
from scripts.recorrido import como_en_la_notebook, evaluar
from tests.referencias import coincide, por_cuadratura

COMPLETO = "CASOS" in os.environ
CASOS = int(os.environ.get("CASOS", 40))
SEMILLA = int(os.environ.get("SEMILLA", 0))
CELDAS = leer(NOTEBOOKS[8])["cells"]


@pytest.fixture(scope="module")
def nb(ejecutada):
    return ejecutada("09")


def llamar(funcion, *argumentos):
    """El resultado de una función de la notebook, y lo que imprime."""
    with como_en_la_notebook() as impreso:
        return funcion(*argumentos), impreso.getvalue()


def resolver(texto, nb):
    """Las variables que deja la solución que contiene ese texto, y lo que imprime."""
    (solucion,) = [c for c in map(fuente, CELDAS) if texto in c]
    espacio = dict(nb)
    _, impreso = llamar(evaluar, solucion.split("```")[1].removeprefix("python"), espacio)
    return espacio, impreso


# Los modelos


def posterior_de_la_clase(pendientes, errores):
    g = np.linspace(5, 15, 1001)[:, None]
    tau = np.arange(0.005, 2, 0.01)[:, None, None]
    normal = stats.norm(g**-0.5, np.hypot(tau / (2 * g**1.5), np.asarray(errores)))
    return por_cuadratura(g[:, 0], normal.pdf(np.asarray(pendientes)).prod(-1).sum(0))


@pytest.mark.parametrize(
    "resultado, pendientes, errores, en_el_texto",
    [
        ("con_todos", "pendientes", "errores", (9.5, 0.3)),
        ("clase", "b", "s", (9.8, 0.2)),
        ("puente", "b_puente", "s_puente", (9.6, 0.2)),
    ],
)
def test_combinar_da_la_cuadratura(nb, resultado, pendientes, errores, en_el_texto):
    g = nb[resultado].resumen("g")
    coincide(g, posterior_de_la_clase(nb[pendientes], nb[errores]))
    assert (round(g.media, 1), round(g.desvio, 1)) == en_el_texto


def test_las_caidas_del_puente(nb):
    estimadas = nb["b_puente"] ** -2
    errores = 2 * nb["s_puente"] * estimadas**1.5
    assert estimadas == pytest.approx([9.718, 9.052, 9.600, 9.388, 10.044, 9.652], abs=0.001)
    assert errores == pytest.approx([0.037, 0.024, 0.068, 0.056, 0.061, 0.043], abs=0.001)


def test_cada_recta_es_la_de_scipy(nb):
    for datos in nb["simulados"].values():
        pendiente, error_por_segundo, _ = nb["recta"](datos)
        error = error_por_segundo * nb["ruido_de"](datos)
        ajuste = stats.linregress(np.sqrt(2 * datos.alturas.numpy()), datos.tiempos)
        assert (pendiente, error) == pytest.approx((ajuste.slope, ajuste.stderr))


def test_el_chi2_es_el_de_todos(nb):
    pendientes, errores = nb["pendientes"].numpy(), nb["errores"].numpy()
    _, (chi2,), *_ = np.polyfit(np.arange(8), pendientes, 0, w=1 / errores, full=True)
    assert float(nb["chi2"]) == pytest.approx(chi2) and nb["libres"] == 7


@given(st.permutations("ABCDEFGH"), st.floats(-0.1, 0.3))
def test_las_rectas_no_dependen_del_orden_ni_de_un_retardo_de_todos(nb, orden, retardo):
    clase = nb["simulados"]
    corrida = {n: ff.Experimento(clase[n].alturas, clase[n].tiempos + retardo) for n in orden}
    (nombres, pendientes, errores), _ = llamar(nb["ajustar_rectas"], corrida)
    assert pendientes[np.argsort(nombres)].numpy() == pytest.approx(nb["pendientes"].numpy())
    assert errores[np.argsort(nombres)].numpy() == pytest.approx(nb["errores"].numpy())


def posterior_con_covarianza(grupos, sigmas, taus):
    """Todas las caídas como una sola normal. El 25 de la covarianza hace de prior plano para μ."""
    h, t = (np.concatenate([getattr(d, x) for d in grupos]) for x in ("alturas", "tiempos"))
    cual = np.repeat(range(len(grupos)), [len(datos) for datos in grupos])
    g, prior = np.linspace(5, 15, 1001), stats.norm(np.log(0.02), 1.5)
    residuos, log_p = t - np.sqrt(2 * h / g[:, None]), []
    for tau in taus:
        valores, vectores = np.linalg.eigh(tau**2 * (cual == cual[:, None]) + 25)
        varianzas = valores + sigmas[:, None] ** 2
        log_v = -((residuos @ vectores) ** 2 @ (1 / varianzas.T) + np.log(varianzas).sum(1)) / 2
        log_p.append(log_v + prior.logpdf(np.log(sigmas)) + prior.logpdf(np.log(tau or 1)))
    return por_cuadratura(g, np.exp(log_p - np.max(log_p)).sum((0, 2)))


@pytest.mark.parametrize(
    "resultado, taus", [("con_jerarquia", np.geomspace(0.01, 0.4, 16)), ("sin_jerarquia", [0])]
)
def test_la_escalera_es_una_normal_con_su_covarianza_completa(nb, resultado, taus):
    exacta = posterior_con_covarianza(nb["escalera"].values(), np.geomspace(0.025, 0.12, 45), taus)
    coincide(nb[resultado].resumen("g"), exacta)


def test_con_dos_alturas_por_grupo_la_escalera_da_el_desvio_del_texto(nb):
    with como_en_la_notebook():
        torch.manual_seed(0)
        alturas = torch.tensor([1.0, 8.0]).repeat(10)
        retardos = 0.1 + 0.05 * torch.randn(8)
        clase = {j: nb["simular_grupo"](alturas, retardos[j], 0.04) for j in range(8)}
        g = nb["ajustar"](clase, nb["JERARQUICO"]).resumen("g")
    assert g.desvio == pytest.approx(0.15, abs=0.02)


def test_la_contraccion_es_la_media_de_la_posterior_de_cada_grupo(nb):
    g, tau = nb["medias"]["g"], nb["medias"]["tau"]
    beta = np.linspace(0.28, 0.36, 2001)
    prior = stats.norm.pdf(beta, g**-0.5, tau / (2 * g**1.5))
    exactas = [
        np.average(beta, weights=prior * stats.norm.pdf(b, beta, s))
        for b, s in zip(nb["b"].tolist(), nb["s"].tolist())
    ]
    llamar(nb["ver_contraccion"], ax := Figure().subplots())
    solos, con_ayuda = (np.asarray(linea.get_ydata()) for linea in ax.lines[-2:])
    assert con_ayuda**-0.5 == pytest.approx(exactas)
    assert set(np.argsort(abs(solos - con_ayuda))[-2:]) == {0, 1}  # A y B.


# Los ejercicios


def test_descartar_al_que_molesta_baja_la_cobertura(nb):
    _, impreso = resolver("for regla in", nb)
    coberturas = [float(numero) for numero in re.findall(r"0\.\d+", impreso)]
    assert coberturas == pytest.approx([0.90, 0.85], abs=0.02)


def test_convienen_mas_grupos_que_mas_caidas(nb):
    e, _ = resolver("mas_caidas = ", nb)
    assert round(e["mas_caidas"].desvio, 1) == 0.3
    assert e["mas_grupos"].desvio < nb["con_todos"].resumen("g").desvio / 2


def test_con_una_incognita_por_grupo_da_casi_la_misma_g(nb):
    e, _ = resolver("de_los_montajes", nb)
    una, otra = e["con_todos"].resumen("g"), e["completo"].resumen("g")
    assert (otra.media, otra.desvio) == pytest.approx((una.media, una.desvio), abs=una.desvio / 5)
    assert e["completo"].resumen("g_F").media == pytest.approx(8.5, abs=0.07)


@pytest.mark.parametrize("ruta", NOTEBOOKS[6:], ids=lambda ruta: ruta.stem)
def test_ninguna_verificacion_necesita_la_respuesta_en_la_notebook(ruta):
    texto = "\n".join(map(fuente, leer(ruta)["cells"]))
    assert set(re.findall(r"ff\.verificar\((.)", texto)) == {'"'}


# Estudios sobre clases simuladas


def caida(h, k=0):
    return np.arccosh(np.exp(k * h)) / np.sqrt(k * 9.81) if k else np.sqrt(2 * h / 9.81)


def simular_clase(azar, k=0, escala=0, veces=(1, 1, 2, 2, 3, 5, 3, 5), ruido=0.008, cuadros=None):
    """Como la de la lección. F suelta una pelota con ese k, y cada cinta yerra en `escala`."""
    grupos = {}
    for letra, repeticiones in zip("ABCDEFGH", veces):
        h = np.tile([0.3, 0.8, 1.5, 2.5], repeticiones)
        t = caida(h * azar.normal(1, escala), k * (letra == "F"))
        t += azar.normal(0.015, 0.0035) + azar.normal(0, ruido, len(h))
        if cuadros:
            t = np.floor(cuadros * t + azar.uniform(size=len(h))) / cuadros
        grupos[letra] = ff.Experimento(h, t)
    return grupos


def en_una_grilla_fija(modelo):
    """Reemplaza a la grilla de la biblioteca, que ya tiene sus pruebas, por una más rápida."""
    g = torch.linspace(5, 15, 401)
    todas_g, taus = torch.cartesian_prod(g, torch.arange(0.025, 2, 0.05)).split(1, dim=1)
    densidad = modelo.log_verosimilitud(g=todas_g, tau=taus).exp().reshape(len(g), -1).sum(1)
    intervalo = por_cuadratura(g.numpy(), densidad.numpy()).ppf([0.05, 0.95])
    return mock.Mock(**{"resumen.return_value.intervalo": intervalo})


CLASES = {
    "sana": {},
    "ping-pong": {"k": 0.13},
    "pelota liviana": {"k": 0.05},
    "alturas al 4 %": {"escala": 0.04, "veces": [5] * 8},
}


@pytest.mark.parametrize("tipo", CLASES)
def test_estudio_de_la_cobertura_de_la_clase(nb, tipo, monkeypatch):
    monkeypatch.setattr(ff, "posterior_en_grilla", en_una_grilla_fija)
    azar = np.random.default_rng([SEMILLA, list(CLASES).index(tipo)])
    aciertos = Counter()
    with como_en_la_notebook():
        for _ in range(CASOS):
            _, pendientes, errores = nb["ajustar_rectas"](simular_clase(azar, **CLASES[tipo]))
            bajo, alto = nb["combinar"](pendientes, errores).resumen("g").intervalo
            aciertos["jerárquico"] += int(bajo < 9.81 < alto)
            media, error = nb["ponderar"](pendientes, errores)
            aciertos["media ponderada"] += int(abs(media - 9.81**-0.5) < 1.645 * error)
    print(f"\n{tipo}, en {CASOS} clases: {dict(aciertos)}")
    assert aciertos["jerárquico"] >= 0.85 * CASOS


@pytest.mark.parametrize(
    "cuadros, minimo, maximo", [(30, 0, 0.3), (60, 0.15, 0.7), (120, 0.7, 1), (240, 0.9, 1)]
)
def test_estudio_de_los_cuadros_por_segundo(nb, cuadros, minimo, maximo):
    """Doce caídas por grupo, con 4 ms de ruido al soltar y un cuadro de duda al marcar."""
    azar = np.random.default_rng([SEMILLA, cuadros])
    montaje = {"veces": [3] * 8, "ruido": np.hypot(0.004, 1 / cuadros), "cuadros": cuadros}
    cuenta = Counter()
    with como_en_la_notebook():
        for k in [0, 0.13] * CASOS:
            grupos = simular_clase(azar, k, **montaje)
            _, b, s = nb["ajustar_rectas"](grupos)
            objeta = (((b - nb["ponderar"](b, s)[0]) / s) ** 2).sum() > stats.chi2.ppf(0.95, 7)
            el_mas_lejano = np.argmax([nb["distancia"](j, b, s) for j in range(8)])
            cuenta["se ve a F"] += bool(k and objeta and el_mas_lejano == 5)
            cuenta["χ² objeta una sana"] += bool(objeta and not k)
    print(f"\n{cuadros} cuadros por segundo, en {CASOS} clases: {dict(cuenta)}")
    assert minimo <= cuenta["se ve a F"] / CASOS <= maximo
    assert cuenta["χ² objeta una sana"] <= stats.binom.ppf(0.999, CASOS, 0.05)


@pytest.mark.parametrize("ruido, detectadas", [(0.008, 0.95), (0.05, 0.6)])
def test_estudio_de_las_erratas(nb, ruido, detectadas):
    """Una errata de 0.4 s, en una clase con video o con cronómetro que tiene una de ping-pong."""
    azar = np.random.default_rng([SEMILLA, round(1000 * ruido)])
    cuenta = Counter()
    with como_en_la_notebook():
        for _ in range(CASOS):
            grupos = simular_clase(azar, k=0.13, veces=azar.integers(1, 6, 8), ruido=ruido)
            cuenta["falsas"] += bool(nb["caidas_dudosas"](grupos))
            i = int(azar.integers(len(grupos["C"])))
            grupos["C"].tiempos[i] += 0.4
            cuenta["halladas"] += nb["caidas_dudosas"](grupos).get("C") == grupos["C"].ubicar(i)
    print(f"\nRuido de {ruido} s, en {CASOS} clases: {dict(cuenta)}")
    assert cuenta["halladas"] >= detectadas * CASOS
    assert cuenta["falsas"] <= stats.binom.ppf(0.99, CASOS, 0.01)


@pytest.mark.skipif(not COMPLETO, reason="Va con CASOS=200.")
def test_estudio_de_la_cobertura_en_la_escalera(nb):
    aciertos = Counter()
    with como_en_la_notebook():
        torch.manual_seed(SEMILLA)
        for _ in range(100):
            alturas, retardos = torch.arange(1.0, 9), 0.1 + 0.05 * torch.randn(8)
            clase = [nb["simular_grupo"](h.repeat(20), r, 0.04) for h, r in zip(alturas, retardos)]
            for priors in "JERARQUICO", "RETARDO_COMUN":
                bajo, alto = (
                    nb["ajustar"](dict(enumerate(clase)), nb[priors]).resumen("g").intervalo
                )
                aciertos[priors] += bajo < 9.81 < alto
    print(aciertos)
    assert 80 <= aciertos["JERARQUICO"] <= 98 and 20 <= aciertos["RETARDO_COMUN"] <= 48


# Una clase real


def planilla(carpeta, filas, encabezado="grupo,altura (m),tiempo (s)"):
    (ruta := carpeta / "planilla.csv").write_text("\n".join([encabezado, *filas]), "utf-8")
    return ruta


def entregar(carpeta, archivos):
    for nombre, texto in archivos.items():
        (carpeta / nombre).parent.mkdir(parents=True, exist_ok=True)
        (carpeta / nombre).write_text(texto, "utf-8")
    return carpeta


def tabla(datos, cuadros=None):
    filas = zip(datos.alturas, datos.tiempos * (cuadros or 1))
    encabezado = f"altura (m),{'cuadros' if cuadros else 'tiempo (s)'}"
    return "\n".join([encabezado, *(f"{h:g},{t:.{0 if cuadros else 3}f}" for h, t in filas)])


def leer_clase(nb, origen, opciones=(), por_grupo=(), son_distintas=False):
    return llamar(nb["leer_la_clase"], origen, dict(opciones), dict(por_grupo), son_distintas)


def filas_de(grupos):
    return [f"{n},{fila}" for n, datos in grupos.items() for fila in tabla(datos).split("\n")[1:]]


def analizar(nb, origen):
    """Ejecuta la notebook con otro ORIGEN, hasta el deslizador, sin pintar las figuras."""
    espacio = dict(nb)
    sin_pintar = mock.patch.object(Lienzo, "para_jupyter", return_value=({}, {}))
    with como_en_la_notebook() as impreso, sin_pintar:
        for celda in [fuente(c) for c in CELDAS if c["cell_type"] == "code"]:
            if "ff.explorar" in celda:
                return espacio, impreso.getvalue()
            evaluar(celda.replace('ORIGEN = ""', f"ORIGEN = {str(origen)!r}"), espacio)


def test_en_una_clase_real_no_se_aparta_a_nadie_aunque_se_llame_f(nb, tmp_path):
    e, impreso = analizar(nb, planilla(tmp_path, filas_de(nb["simulados"])))
    assert e["elegidos"] == list("ABCDEFGH") and "Se aparta" not in impreso
    assert e["clase"].medias() == pytest.approx(nb["con_todos"].medias(), abs=0.01)
    with pytest.raises(ValueError, match="No se puede apartar a «Z»"):
        e["sin"](e["grupos"], {"Z": "no vino"})


def test_una_pelota_de_ping_pong_con_una_caida_por_altura_no_es_una_errata(nb):
    azar = np.random.default_rng(0)
    for _ in range(20):
        grupos = simular_clase(azar, k=0.13, veces=[1] * 8, ruido=0.003)
        assert llamar(nb["caidas_dudosas"], grupos)[0] == {}


def test_un_punto_decimal_perdido_se_muestra_y_no_tapa_a_los_demas(nb, tmp_path):
    filas = filas_de(nb["simulados"])
    filas[10] = filas[10].replace(",0.", ",")  # Del grupo C.
    e, impreso = analizar(nb, planilla(tmp_path, filas))
    de_c = re.findall(r"3\. C .*", impreso)
    assert len(de_c) == 2 and all("línea 12 " in fila and "errores" not in fila for fila in de_c)
    assert np.ptp(e["de_caidas"].get_ylim()) < 150
    assert "fuera de escala" in e["de_caidas"].get_legend_handles_labels()[1]
    sanos = np.delete(np.arange(8), 2)
    sin_c = posterior_de_la_clase(e["pendientes"][sanos], e["errores"][sanos])
    coincide(e["con_todos"].resumen("g"), sin_c)


def test_una_errata_entre_treinta_y_dos_grupos_con_cronometro(nb, tmp_path):
    azar, h = np.random.default_rng(0), np.tile([0.5, 1, 1.5, 2, 2.5, 3], 32)
    t = caida(h) + azar.normal(0.04, 0.02, 32).repeat(6) + azar.normal(0, 0.04, 192)
    t[15] -= 0.4
    filas = [f"{'gG'[i % 2]}rupo {i // 6 + 1},{h[i]},{t[i]:.2f}" for i in range(192)]
    e, impreso = analizar(nb, planilla(tmp_path, filas))
    assert len(e["elegidos"]) == 32 and set(re.findall(r"línea \d+", impreso)) == {"línea 17"}
    g = e["clase"].resumen("g")
    assert abs(g.media - 9.81) < 3 * g.desvio < 1.5


def test_grupos_de_una_altura_o_dos_caidas_con_nombres_que_parecen_formulas(nb, tmp_path):
    filas = [
        "$a^$,1,0.46",
        "$a^$,1,0.47",
        "$a^$,2,0.65",
        r"$\b$,2,0.65",
        "<c>,3,0.80",
        "<c>,1,0.46",
    ]
    e, impreso = analizar(nb, planilla(tmp_path, filas))
    assert "una sola altura" in impreso and not re.search(r"\bnan\b", impreso)
    e["de_caidas"].figure.canvas.draw()
    assert [t.get_text() for t in e["de_caidas"].get_xticklabels()] == ["$A^$", r"$\B$", "<C>"]


def test_si_nadie_tiene_una_pendiente_se_indica_el_otro_modelo(nb, tmp_path):
    with pytest.raises(ValueError, match="Una clase en la escalera"):
        analizar(nb, planilla(tmp_path, filas_de(nb["escalera"])))


def test_las_opciones_llegan_al_lector(nb, tmp_path):
    clase = nb["simulados"]
    entregar(tmp_path, {"a.csv": tabla(clase["C"], 240), "b.csv": tabla(clase["D"], 120)})
    with como_en_la_notebook() as impreso, pytest.raises(ValueError, match="dos grupos"):
        nb["leer_la_clase"](tmp_path, {}, {}, False)
    assert re.search(r"(?s)cuadros_por_segundo.*OPCIONES", impreso.getvalue())
    entregar(tmp_path, {"c.csv": tabla(clase["E"])})
    opciones = {"cuadros_por_segundo": 240}, {"b.csv": {"cuadros_por_segundo": 120}}
    grupos, _ = leer_clase(nb, tmp_path, *opciones)
    for leido, letra in zip(grupos.values(), "CDE", strict=True):
        assert leido.tiempos == pytest.approx(clase[letra].tiempos, abs=1 / 240)
    with pytest.raises(ValueError, match="POR_GRUPO nombra a"):
        leer_clase(nb, tmp_path, {}, {"z": {}})
    with pytest.raises(ValueError, match="«fps».*cuadros_por_segundo"):
        leer_clase(nb, tmp_path, {"fps": 240})


def test_cada_grupo_ilegible_queda_afuera_con_su_motivo(nb, tmp_path):
    a, d, e, h = (nb["simulados"][letra] for letra in "ADEH")
    archivos = {"a.csv": tabla(a, 240), "d.csv": tabla(d), "e.csv": tabla(e)}
    archivos["h.csv"] = tabla(h) + "\n1,ausente"
    grupos, impreso = leer_clase(nb, entregar(tmp_path, archivos))
    assert list(grupos) == ["d.csv", "e.csv"] and "2 grupos de 4" in impreso
    assert re.search(r"(?s)«a.csv».*cuadros_por_segundo.*«h.csv».*«ausente»", impreso)


def test_una_fila_dudosa_de_la_planilla_se_resuelve_con_las_opciones(nb, tmp_path):
    ruta = planilla(tmp_path, ["Luz,1,0.46", "Promedio,1,0.46", "Ana,1,0.45", "Ana,2,0.63"])
    with pytest.raises(ValueError, match=r"(?s)omitir=.*OPCIONES"):
        leer_clase(nb, ruta)
    assert list(leer_clase(nb, ruta, {"omitir": "promedio"})[0]) == ["LUZ", "ANA"]
    assert len(leer_clase(nb, ruta, {"conservar": 3})[0]) == 3


@pytest.mark.parametrize("nombre", ["Max y Sofía", "Máximo", "Prometeo", "Los Totales"])
def test_el_nombre_de_un_grupo_no_se_toma_por_una_cuenta(nb, tmp_path, nombre):
    filas = ["Ana,1,0.45", "Ana,2,0.63", f"{nombre},1,0.46", f"{nombre},2,0.65"]
    assert list(leer_clase(nb, planilla(tmp_path, filas))[0]) == ["ANA", nombre.upper()]


def test_una_carpeta_como_la_entrega_un_aula_virtual(nb, tmp_path):
    c, d, e, h = (tabla(nb["simulados"][letra]) for letra in "CDEH")
    archivos = {"Ana_1/datos.csv": c, "Ana_1/foto.jpg": "", "Luz_2/más/datos.csv": d, "1.1.csv": e}
    archivos |= {"1.10.csv": h, "Teo_4/datos.csv": ""}
    archivos |= {".DS_Store": "", "__MACOSX/x.csv": "", "Ute_5/datos.csv": "h (m),t (s)\n1,\n2,"}
    (tmp_path / "Val_6").mkdir()
    grupos, impreso = leer_clase(nb, entregar(tmp_path, archivos))
    assert list(grupos) == ["1.1.csv", "1.10.csv", "Ana_1/datos.csv", "Luz_2/más/datos.csv"]
    for nombre in "foto.jpg", "Teo_4", "Ute_5", "Val_6":
        assert nombre in impreso
    assert "MACOSX" not in impreso


@pytest.mark.parametrize("nombre", ["0.txt", "z.txt"])  # Se lee antes que las otras, o después.
@pytest.mark.parametrize("caso", ["copia", "corregida", "más larga", "planilla del docente"])
def test_ninguna_caida_cuenta_dos_veces(nb, tmp_path, nombre, caso):
    c, e, h = (tabla(nb["simulados"][letra]) for letra in "CEH")
    otra = {
        "copia": c.replace(",", "\t"),
        "corregida": c + "1",
        "más larga": h + c[c.index("\n") :],
        "planilla del docente": "\n".join(["grupo,h (m),t (s)", *filas_de(nb["simulados"])]),
    }
    entregar(tmp_path, {"c.csv": c, "e.csv": e, nombre: otra[caso]})
    with pytest.raises(ValueError, match=rf"(?s)(?=.*«{nombre}»).*«c.csv».*SON_DISTINTAS"):
        leer_clase(nb, tmp_path)
    assert len(leer_clase(nb, tmp_path, son_distintas=True)[0]) == 3


def test_pocas_caidas_repetidas_detienen_la_lectura_solo_si_estan_seguidas(nb, tmp_path):
    encabezado, *filas = tabla(nb["simulados"]["H"]).split("\n")
    archivos = {"h.csv": [encabezado, *filas], "a.csv": [encabezado, *filas[::5]]}
    entregar(tmp_path, {nombre: "\n".join(lineas) for nombre, lineas in archivos.items()})
    assert "«h.csv» trae 4 de las 4 caídas de «a.csv»" in leer_clase(nb, tmp_path)[1]
    entregar(tmp_path, {"a.csv": "\n".join([encabezado, *filas[:4]])})
    with pytest.raises(ValueError, match="SON_DISTINTAS"):
        leer_clase(nb, tmp_path)


@pytest.mark.parametrize("ausente", ["3;;", "3;100;\n;200;", "3;100;-", "3;ausente;", "3;;Ausente"])
def test_un_grupo_ausente_no_detiene_la_lectura(nb, tmp_path, ausente):
    filas = ["1;100;0,46", ";200;0,65", ausente, "2;100;0,45", "2;200;0,63"]
    ruta = planilla(tmp_path, filas, "Clase del martes\nN.º de grupo;Altura (cm);Tiempo (s)")
    grupos, impreso = leer_clase(nb, ruta)
    assert {n: d.alturas.tolist() for n, d in grupos.items()} == {"1": [1, 2], "2": [1, 2]}
    assert "«3»:\n  Queda afuera" in impreso


def test_los_grupos_1_1_y_1_10_no_se_mezclan(nb, tmp_path):
    filas = ["1.1,1,0.46", "1.1,2,0.65", "1.10,1,0.45", "1.10,2,0.63", "1.2,1,0.44"]
    assert list(leer_clase(nb, planilla(tmp_path, filas))[0]) == ["1.1", "1.10", "1.2"]


def test_si_la_planilla_ya_convirtio_1_10_en_1_1_se_avisa(nb, tmp_path):
    filas = ["1.1,1,0.46", "1.2,2,0.65", "1.9,1,0.45", "1.1,2,0.63"]
    assert "«1.1» no están juntas" in leer_clase(nb, planilla(tmp_path, filas))[1]


def test_una_hoja_de_un_libro(nb, tmp_path):
    libro = openpyxl.Workbook()
    for dia, cuadros in ("lunes", 108), ("martes", 110):
        hoja = libro.create_sheet(dia)
        for fila in ["grupo", "altura (m)", "cuadros"], [1, 1, cuadros], [2, 2, 154]:
            hoja.append(fila)
    libro.save(tmp_path / "p.xlsx")
    grupos, _ = leer_clase(nb, tmp_path / "p.xlsx", {"hoja": "martes", "cuadros_por_segundo": 240})
    assert grupos["1"].tiempos.tolist() == pytest.approx([110 / 240])

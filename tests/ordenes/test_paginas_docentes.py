"""Rehace las cuentas del examen, del informe modelo y de los planes de clase."""

import re

import numpy as np
import pytest
import torch
from scipy import stats

import freefall_lib as ff
from scripts.ilustraciones import AIRE, DOCS, PRIORS, RETARDO, TRAZAS, datos_del_informe
from scripts.notebooks import NOTEBOOKS, fuente, leer
from scripts.recorrido import como_en_la_notebook

EXAMEN, INFORME, GUIA = (
    (DOCS / f"{nombre}.md").read_text("utf-8")
    for nombre in ("evaluacion", "informe_modelo", "docentes")
)
PREGUNTAS, RESPUESTAS = EXAMEN.split("<details>")
G = np.linspace(5, 15, 1001)


def numeros(texto):
    texto = re.sub(r"(?<=\d) (?=\d{3}\b)", "", texto).replace("−", "-")
    return [float(x) for x in re.findall(r"-?[0-9]+(?:\.[0-9]+)?", texto)]


def filas(texto):
    lineas = [linea for linea in texto.splitlines() if linea.startswith("| ")]
    return [[celda.strip() for celda in linea.split("|")[1:-1]] for linea in lineas]


def pregunta(numero):
    return re.split(r"(?m)^\*\*\d+\..*?\*\*", PREGUNTAS)[numero]


def tabla(numero):
    return [np.array(numeros("; ".join(fila[1:]))) for fila in filas(pregunta(numero))]


def responde(apartado, *valores):
    """Los números de esa respuesta son estos, redondeados como los escribe."""
    (texto,) = [fila[1] for fila in filas(RESPUESTAS) if fila[0] == apartado]
    escritos = re.findall(r"[0-9]+(?:\.[0-9]+)?", texto)
    assert len(escritos) == len(valores)
    assert escritos == [f"{v:.{len(e.partition('.')[2])}f}" for e, v in zip(escritos, valores)]


def ideales_del_ejemplo():
    datos = ff.datos_de_ejemplo()
    return datos.tiempos.numpy(), np.sqrt(2 * datos.alturas.numpy() / G[:, None])


def momentos(p):
    media = np.average(G, weights=p)
    return media, np.sqrt(np.average((G - media) ** 2, weights=p))


def posterior_y_aceptacion(ancho):
    """La posterior del ejemplo, y la probabilidad de aceptar un salto desde cada g."""
    medidos, ideales = ideales_del_ejemplo()
    log_p = stats.norm.logpdf(medidos, ideales, 0.02).sum(axis=1)
    saltos = stats.norm.pdf(G[:, None] - G, scale=ancho) * (G[1] - G[0])
    return np.exp(log_p), (saltos * np.exp(np.minimum(log_p - log_p[:, None], 0))).sum(axis=1)


def test_cada_apartado_tiene_su_respuesta_y_su_criterio():
    apartados = [
        f"{n}{letra}" for n in range(1, 13) for letra in re.findall(r"- (\w)\)", pregunta(n))
    ]
    assert [fila[0] for fila in filas(RESPUESTAS)[1:] if all(fila)] == apartados
    assert f"suman {2 * len(apartados)} puntos" in RESPUESTAS


def test_las_preguntas_de_la_grilla():
    h, t, sigma, g1, g2, _, densidad, _ = numeros(pregunta(1))
    ideales = np.sqrt(2 * h / np.array([g1, g2]))
    v = stats.norm.pdf(t, ideales, sigma)
    responde("1a", v[0] / v[1], *ideales)
    assert round(v[0]) == densidad

    _, prior, primera, segunda = tabla(2)
    responde("2a", prior @ primera, *prior * primera / (prior @ primera))
    responde("2b", *prior * primera * segunda / (prior @ (primera * segunda)))

    g, p = tabla(3)
    assert p.sum() == pytest.approx(1)
    responde("3a", *g[np.searchsorted(p.cumsum(), [0.05, 0.95])])

    bajo, alto, h, menor, mayor, mitad, _ = numeros(pregunta(4))
    assert [menor, mayor] == pytest.approx(np.sqrt(2 * h / np.array([alto, bajo])), abs=0.0005)
    assert mitad == pytest.approx((menor + mayor) / 2, abs=0.001)
    responde("4a", np.mean(np.sqrt(2 * h / G) < mitad), 2 * h / mitad**2)


def test_las_preguntas_de_metropolis():
    _, _, actual, log_p = numeros(pregunta(5))[:4]
    _, propuestas, logs, sorteos = tabla(5)
    cocientes, muestras = [], []
    for propuesta, log_nuevo, u in zip(propuestas, [*logs, -np.inf], sorteos):
        cocientes.append(np.exp(log_nuevo - log_p))
        if u < cocientes[-1]:
            actual, log_p = propuesta, log_nuevo
        muestras.append(actual)
    responde("5a", *cocientes, *muestras)

    tasas = []
    for ancho, _ in TRAZAS.values():
        p, aceptacion = posterior_y_aceptacion(ancho)
        tasas.append(100 * np.average(aceptacion, weights=p))
    responde("7a", *tasas)

    p, aceptacion = posterior_y_aceptacion(0.65)  # 6b: sin los rechazos, queda p × aceptación.
    assert np.average(aceptacion, weights=p) == pytest.approx(0.5, abs=0.01)
    assert momentos(p * aceptacion)[1] > 1.03 * momentos(p)[1]

    _, desvio, ess = numeros(pregunta(8))
    responde("8a", desvio / np.sqrt(ess))
    responde("8b", desvio / np.sqrt(4 * ess), desvio)


def test_las_preguntas_de_abc():
    g, simulados = tabla(9)
    medido, *_, epsilon = numeros(pregunta(9))
    aceptadas = g[abs(simulados - medido) <= epsilon]
    responde("9a", *aceptadas, aceptadas.mean())

    medidos, ideales = ideales_del_ejemplo()
    distancias = (((medidos - ideales) / 0.02) ** 2).sum(axis=1)
    for epsilon, cantidad, desvio in zip(*tabla(10)):
        p = stats.ncx2.cdf((epsilon / 0.02) ** 2, len(medidos), distancias)
        assert numeros(pregunta(10))[0] * p.mean() == pytest.approx(cantidad, rel=0.015)
        assert momentos(p)[1] == pytest.approx(desvio, abs=0.005)
    responde("10b", tabla(10)[2][1])


def test_las_preguntas_sobre_el_modelo():
    h, t = tabla(11)
    x = np.sqrt(2 * h)
    assert f"coinciden en g = {(x @ x / (x @ t)) ** 2:.1f} " in pregunta(11)
    responde("11a", *2 * h / t**2)
    pendiente, retardo = np.polyfit(x, t, 1)
    responde("11b", 1000 * retardo, pendiente**-2)

    ideal, con_retardo = numeros(pregunta(12))
    factor = np.exp(con_retardo - ideal)
    responde("12a", factor, factor / (1 + factor))
    responde("12b", factor / 10)


def dice(patron, *valores, margen):
    """El informe tiene esa frase, con estos números donde el patrón lleva un #."""
    expresion = re.escape(patron).replace(r"\#", r"([−+]?[\d.]*\d)")
    escritos = re.search(expresion, " ".join(INFORME.split())).groups()
    assert numeros(" ; ".join(escritos)) == pytest.approx(valores, abs=margen)


def test_el_informe_con_mcmc():
    """Los márgenes suman el redondeo y unos cuatro errores de Monte Carlo."""
    espacio = {"ff": ff, "torch": torch, "datos": datos_del_informe()}
    with como_en_la_notebook():
        exec(re.search(r"(?s)```python\n(.*?)```", INFORME)[1], espacio)
        informe, datos, cinta = espacio["informe"], espacio["datos"], espacio["cinta"]
        sin_aire = ff.informe(datos, dh=cinta).g
        angosto = ff.informe(datos, dh=cinta, k=AIRE, t0=(-0.05, 0.05)).g
        medido = ff.informe(datos, dh=cinta, k=AIRE, t0=torch.distributions.Normal(-0.013, 0.001)).g

    g, t0 = informe.g, informe.ajuste.resumen("t0")
    assert len(informe.datos) == 20
    assert informe.ajuste.menor_ess > 10_000 and informe.ajuste.mayor_r_hat < 1.05
    dice("MCMC da g = # ± #", g.media, g.desvio, margen=0.012)
    dice("Obtuvimos **g = # ± #", g.media, g.desvio, margen=0.012)
    dice("esté entre # y #", *g.intervalo, margen=0.02)
    dice("t₀ = # ± # ms", 1000 * t0.media, 1000 * t0.desvio, margen=0.6)
    assert abs(angosto.media - g.media) < 0.02
    dice("g baja # m/s²", g.media - sin_aire.media, margen=0.015)
    dice("la movería unos #", 0.3 * (g.media - sin_aire.media), margen=0.007)
    dice("sobrestimamos g en #", g.media * (1 - 0.999**2), margen=0.005)
    dice("el desvío de g a #", medido.desvio, margen=0.008)


def test_el_informe_con_la_grilla():
    datos = datos_del_informe()
    with como_en_la_notebook():
        modelos = [
            ff.caida_libre(datos, t0=t0, k=AIRE, **PRIORS) for t0 in (0, RETARDO, (-0.5, 0.5))
        ]
        sin, con, ancho = map(ff.posterior_en_grilla, modelos)

    dice("La grilla da g = # ± #", con.resumen("g").media, con.resumen("g").desvio, margen=0.006)
    dice("Da g = # ± #", sin.resumen("g").media, sin.resumen("g").desvio, margen=0.006)
    dice("es # con retardo y # sin", con.log_evidencia, sin.log_evidencia, margen=0.06)
    dice("unas # veces", np.exp(con.log_evidencia - sin.log_evidencia), margen=2)
    dice("baja a #", np.exp(ancho.log_evidencia - sin.log_evidencia), margen=0.5)

    def promedios(g, sigma_t, t0=0):
        ideales = t0 + torch.arccosh(torch.exp(AIRE * datos.alturas)) / np.sqrt(g * AIRE)
        return 1000 * (datos.tiempos - ideales).reshape(5, 4).mean(dim=1).numpy()

    dice("promedian # ms en la más baja y #", *promedios(**sin.medias())[[0, -1]], margen=0.5)
    assert abs(promedios(**con.medias())).max() < 1


def seccion(titulo):
    return re.split(r"(?m)^#+ ", GUIA.partition(f"# {titulo}")[2])[0]


def test_el_informe_se_corrige_con_la_rubrica_de_la_guia():
    pesos = {fila[0]: numeros(fila[1])[0] for fila in filas(seccion("Rúbrica"))[1:]}
    corregido = filas(INFORME.partition("## La corrección")[2])[1:]
    assert {fila[0]: numeros(fila[2])[1] for fila in corregido} == pesos
    assert sum(pesos.values()) == 100
    dice("la nota sería #", 100 - pesos["Crítica del modelo"] / 2, margen=0)


def test_los_minutos_de_cada_semana_suman_y_alcanzan_para_cada_notebook():
    _, *semanas = filas(seccion("Cuatro semanas"))
    assert len(semanas) == 8
    for _, en_clase, en_casa, total in semanas:
        assert sum(map(int, re.findall(r"\((\d+)\)", en_clase))) == 90
        assert sum(map(int, re.findall(r"\((\d+)\)", en_casa))) == int(total)
        for numero, ejercicio in re.findall(r"(\d)\.(\d) \(", en_casa):
            celdas = leer(NOTEBOOKS[int(numero) - 1])["cells"]
            assert any(f"### {numero}.{ejercicio} ★" in fuente(celda) for celda in celdas)

    asignados = re.findall(r"[Nn]otebook (\d) \((\d+)\)", seccion("Cuatro semanas"))
    assert [int(numero) for numero, _ in asignados] == [1, 2, 3, 4, 5, 6]
    for numero, minutos in asignados:
        portada = fuente(leer(NOTEBOOKS[int(numero) - 1])["cells"][0])
        declarados = re.search(r"Duración.*?(\d+) minutos", portada)[1]
        assert int(minutos) >= int(declarados), numero


def test_la_clase_unica_dura_90_minutos_sin_huecos():
    tramos = [numeros(fila[0]) for fila in filas(seccion("Una sola clase"))[1:]]
    inicios, finales = zip(*tramos)
    assert (*inicios, 90) == (0, *finales)

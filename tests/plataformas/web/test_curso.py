"""El sitio del curso entero, servido bajo una subruta.

Con CAPTURAS=carpeta guarda una imagen de cada página; con SITIO=carpeta usa uno ya construido.
"""

import json
import os
import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from scripts.notebooks import NOTEBOOKS, fuente, leer, tiene
from scripts.rendimiento.web import servir
from tests.ordenes.ayudas import ordenar
from tests.plataformas.web.ayudas import TEX_SIN_COMPONER, a_la_vista, revisar_enlaces

con_cada_notebook = pytest.mark.parametrize("ruta", NOTEBOOKS, ids=lambda ruta: ruta.stem)
NUMEROS_CORTADOS = r"""() => {
  const cortados = [], textos = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (textos.nextNode()) {
    for (const numero of textos.currentNode.data.matchAll(/-?\d+(\s\d{3}\b)*(\.\d+)?(e-?\d+)?/g)) {
      const tramo = new Range();
      tramo.setStart(textos.currentNode, numero.index);
      tramo.setEnd(textos.currentNode, numero.index + numero[0].length);
      const cajas = [...tramo.getClientRects()].filter(caja => caja.width);
      if (new Set(cajas.map(caja => caja.top)).size > 1) cortados.push(numero[0]);
    }
  }
  return cortados;
}"""
# Pulsa Av Pág hasta el final, sin esperar a que se pinte cada paso, y anota qué se veía cada vez.
DICTAR = """async () => {
  const estados = [], todos = selector => [...document.querySelectorAll(selector)];
  const lugar = () => `${location.hash} ${scrollY} ${todos("details[open]").length}`;
  for (let antes; antes !== lugar(); ) {
    const paso = todos(".actual");
    const [arriba, abajo] = [paso[0], paso.at(-1)].map(bloque => bloque.getBoundingClientRect());
    const explorador = paso[0].parentElement.querySelector(":scope > .explorador:not(.futuro)");
    estados.push({
      ancla: location.hash,
      cabe: arriba.top >= 0 && abajo.bottom <= barra.getBoundingClientRect().top,
      clases: paso.flatMap(bloque => [...bloque.classList]),
      adelanta: todos("section > :not(section)").findLast(b => b.offsetHeight) !== paso.at(-1),
      respuestas: Boolean(paso.at(-1).open && explorador),
      conExplorador: todos(".explorador:not(.futuro)").at(-1)?.getBoundingClientRect().top >= 0,
    });
    antes = lugar();
    const abiertos = todos("details[open]").length;
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "PageDown", bubbles: true}));
    if (todos("details[open]").length > abiertos) {
      await new Promise(seguir => addEventListener("toggle", seguir, {capture: true, once: true}));
    }
  }
  return estados;
}"""


@pytest.fixture(scope="module")
def sitio(tmp_path_factory):
    if os.environ.get("SITIO"):
        return Path(os.environ["SITIO"]).resolve()
    carpeta = tmp_path_factory.mktemp("web") / "curso"
    salida = ordenar("web", carpeta)
    assert salida.returncode == 0, salida.stderr
    assert not re.search(r"\.md(:\d+)?: (WARNING|ERROR)", salida.stderr), salida.stderr
    return carpeta


@pytest.fixture(scope="module")
def url(sitio):
    with servir(sitio) as direccion:
        yield direccion


def cuantas(ruta, llamada):
    return sum(llamada in fuente(c) for c in leer(ruta)["cells"] if c["cell_type"] == "code")


def prosa(ruta):
    return "\n".join(fuente(c) for c in leer(ruta)["cells"] if c["cell_type"] == "markdown")


@pytest.mark.parametrize("ancho, fondo", [(390, "light"), (1366, "dark")])
def test_cada_pagina_se_ve_bien(abrir, sitio, url, ancho, fondo):
    pagina = abrir(url, ancho, color_scheme=fondo)
    for nombre in sorted(ruta.relative_to(sitio).as_posix() for ruta in sitio.rglob("*.html")):
        pagina.goto(url + nombre)
        expect(pagina.locator("details[open], merror")).to_have_count(0)
        pagina.evaluate("""async () => {
            document.querySelectorAll("details").forEach(pliegue => pliegue.open = true);
            await Promise.all([...document.images].map(i => (i.loading = "eager", i.decode())));
            await document.fonts.ready;
        }""")
        carpeta = os.environ.get("CAPTURAS")
        if carpeta:
            pagina.screenshot(path=f"{carpeta}/web_{Path(nombre).stem}_{ancho}.png", full_page=True)
        assert pagina.evaluate("document.documentElement.scrollWidth") <= ancho, nombre
        assert not pagina.evaluate(NUMEROS_CORTADOS), nombre
        assert not pagina.evaluate(TEX_SIN_COMPONER), nombre


def test_los_enlaces_internos_llegan_y_las_figuras_se_describen(sitio):
    for ruta, html in revisar_enlaces(sitio).items():
        for imagen in html.select("article img"):
            assert len(imagen["alt"]) > 20 and "código anterior" not in imagen["alt"], ruta


@con_cada_notebook
def test_cada_leccion_esta_entera_y_pesa_poco(abrir, sitio, url, ruta):
    pagina = abrir(f"{url}notebooks/{ruta.stem}.html", 1366)
    pedidos = "performance.getEntries().reduce((suma, p) => suma + (p.encodedBodySize ?? 0), 0)"
    assert 1e4 < pagina.evaluate(pedidos) < 4e6
    assert pagina.locator(".explorador").count() == cuantas(ruta, "ff.explorar(")
    for explorador in pagina.locator(".explorador").all():
        datos = json.loads(explorador.get_attribute("data-cuadros"))
        assert all(control["completo"] for control in datos["controles"])
        assert all((sitio / "notebooks" / cuadro["src"]).exists() for cuadro in datos["cuadros"])
    respuestas = sum(tiene(celda, "respuesta") for celda in leer(ruta)["cells"])
    assert pagina.get_by_text("Resolverlo en la notebook").count() >= respuestas >= 4
    assert pagina.get_by_text("control que necesita").count() == cuantas(ruta, "ff.subir_datos(")
    pliegues = pagina.locator("article details:not(.codigo, .abrir)")
    assert pliegues.count() == prosa(ruta).count("<details")
    expect(pagina.locator("article")).not_to_contain_text("Mayús")
    nbformat.validate(nbformat.read(sitio / "descargas" / ruta.name, as_version=4))


def test_estan_las_paginas_para_docentes(sitio):
    for pagina in "docentes", "evaluacion", "informe_modelo":
        assert (sitio / f"docs/{pagina}.html").exists()


def test_el_sitio_pesa_menos_de_50_mb(sitio):
    assert sum(ruta.stat().st_size for ruta in sitio.rglob("*")) < 50e6


@con_cada_notebook
def test_cada_control_cambia_la_figura_al_tocarlo(abrir, url, ruta):
    pagina = abrir(f"{url}notebooks/{ruta.stem}.html", 390)
    for explorador in pagina.locator(".explorador").all():
        for control in explorador.locator("input").all():
            explorador.evaluate("e => e.scrollIntoView({block: 'nearest'})")
            lugar = control.bounding_box()
            vistas = [a_la_vista(explorador)]
            for x in 2, lugar["width"] - 2:
                control.tap(position={"x": x, "y": 18})
                vistas.append(a_la_vista(explorador))
                assert control.bounding_box() == pytest.approx(lugar, abs=1)
            assert len({figura for figura, _ in vistas}) > 1
            expect(explorador).to_be_in_viewport(ratio=0.99)
            explorador.get_by_text("Reiniciar").tap()
            assert a_la_vista(explorador) == vistas[0]


@con_cada_notebook
def test_cada_leccion_se_dicta_con_una_tecla(abrir, url, ruta):
    pagina = abrir(f"{url}notebooks/{ruta.stem}.html?aula", 1920)
    pagina.evaluate("document.fonts.ready.then(() => 0)")
    estados = pagina.evaluate(DICTAR)
    expect(pagina.locator(".futuro:not(.codigo, [class^=highlight-])")).to_have_count(0)
    assert not any(estado["adelanta"] for estado in estados)
    respuestas = [estado for estado in estados if estado["respuestas"]]
    assert not [r["ancla"] for r in respuestas if not (r["cabe"] and r["conExplorador"])]
    for clase, cuantos in [
        ("explorador", cuantas(ruta, "ff.explorar(")),
        ("voto", len(re.findall(r"(?m)^\W*Antes de ejecutar", prosa(ruta)))),
    ]:
        assert sum(clase in estado["clases"] and estado["cabe"] for estado in estados) == cuantos

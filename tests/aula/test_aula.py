import io
from datetime import UTC, datetime

import numpy as np
import pytest
from PIL import Image

import freefall_lib as ff
from freefall_lib.aula.lienzo import Lienzo


def pixeles(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


@pytest.mark.parametrize("ejes_fijos", [True, False])
def test_mover_da_la_misma_imagen_que_dibujar_de_cero(ejes_fijos):
    def dibujar(ax, a):
        ax.plot([0, 1], [0, a], label="recta")
        if ejes_fijos:
            ax.set_ylim(0, 9)

    explorador = ff.explorar(dibujar, a=ff.deslizador("a", [8, 2]))
    explorador.controles["a"].value = 2
    nuevo = Lienzo()
    dibujar(nuevo.ejes[0], 2)
    assert (pixeles(explorador.imagen.value) != pixeles(nuevo.png())).mean() < 0.002


def test_el_area_del_histograma_es_la_fraccion_visible():
    ax = Lienzo().ejes[0]
    ff.dibujar_histograma(ax, np.linspace(0, 10, 10_000), "ABC", limites=(2, 5))
    x, y = ax.lines[0].get_data()
    assert np.trapezoid(y, x) == pytest.approx(0.3, abs=1e-3)


def test_un_nombre_con_signos_de_formula_se_dibuja_como_texto():
    modelo = ff.Modelo({"p": (0, 9)}, [0], None, lambda p: -((p - 4) ** 2), {"p": r"$\x/$"})
    lienzo = Lienzo()
    ff.dibujar_posterior(lienzo.ejes[0], ff.posterior_en_grilla(modelo), "p", etiqueta=r"$\x$")
    assert lienzo.png().startswith(b"\x89PNG")


def subir(subida, nombre, texto):
    contenido = memoryview(texto.encode())
    archivo = {"name": nombre, "type": "", "size": len(texto), "content": contenido}
    subida.boton.value = [archivo | {"last_modified": datetime.now(UTC)}]


def test_lo_subido_se_muestra_como_texto_y_no_deja_datos_viejos():
    subida = ff.subir_datos()
    subir(subida, "<b>a</b>.csv", "h,t\n0.5,0.33\n1,0.45\n1.5,0.54\n2,0.65")
    assert len(subida.datos) == 4 and "&lt;b&gt;a" in subida.texto.value
    subir(subida, "b.csv", "<i>x,y\n1,0.45")
    assert subida.datos is None and "&lt;i&gt;x" in subida.texto.value
    assert len(ff.leer_datos(subida, columna_altura=1, columna_tiempo=2)) == 1


def simulados(alturas, sigma, **efectos):
    ruido = np.random.default_rng(1).normal(0, sigma, len(alturas))
    return ff.Experimento(alturas, ff.tiempo_de_caida(alturas, 9.81, **efectos).numpy() + ruido)


AMPLIAS = np.linspace(0.2, 2, 600)


@pytest.mark.parametrize(
    "datos, frases",
    [
        (
            ff.Experimento(1.5, [0.54, 0.61, 0.49, 0.58, 0.52]),
            ["no se puede juzgar", "no alcanzan"],
        ),
        (simulados(AMPLIAS, 0.02), ["no se ve un desajuste", "Alturas: alcanzan"]),
        (simulados(AMPLIAS, 0.02, t0=0.03), ["el modelo ideal no ajusta", "Alturas: alcanzan"]),
        (simulados(np.linspace(1.4, 1.5, 20), 0.02), ["no alcanzan"]),
        (simulados(AMPLIAS[::20], 0.002, k=0.13), ["Con aire: g = 9.", "el rango"]),
        (ff.datos_de_fotopuertas(), ["ninguno de los dos"]),
    ],
    ids=["cronómetro", "600 filas", "retardo", "alturas juntas", "ping-pong", "fotopuertas"],
)
def test_el_informe_lee_bien_cada_caso(datos, frases, capsys):
    ff.informe(datos)
    salida = " ".join(capsys.readouterr().out.split())
    assert all(frase in salida for frase in frases), salida


@pytest.mark.parametrize(
    "factor, causa", [(4, "cámara lenta"), (8, "cámara lenta"), (240, "cuadros")]
)
def test_el_informe_reconoce_tiempos_que_no_son_segundos_reales(datos, factor, causa):
    with pytest.raises(ValueError, match=causa):
        ff.informe(ff.Experimento(datos.alturas, factor * datos.tiempos))

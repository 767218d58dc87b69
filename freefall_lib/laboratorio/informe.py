"""El texto y la figura del informe: un método por párrafo. Ver docs/informe.md."""

import textwrap
from functools import cached_property
from typing import Any

import torch
from matplotlib.axes import Axes

from ..figuras.colores import ESTILOS
from ..figuras.dibujos import dibujar_posterior, dibujar_residuos
from ..figuras.lienzo import figura
from ..motor.atipicos import linealizar
from ..motor.experimento import Experimento
from ..motor.mensajes import redondear
from .analisis import DH, Analisis, G
from .erratas import FALSAS_ALARMAS

ECUADOR = 9.78  # La menor g de la Tierra.
POLOS = 9.83  # La mayor.
MARGEN_DE_LA_FIGURA = 0.08  # En m/s², a cada lado de esos dos valores.
ANCHO_DEL_RENGLON = 98

UN_DESVIO = 0.683  # La probabilidad que una campana tiene a menos de un desvío de su media.
LEJOS = 2.6  # En desvíos: el azar llega a tanto una vez de cada cien.
INTERVALO_INUTIL = 0.2  # Su ancho, como fracción de g.
DESVIO_REDUCIDO = 0.7  # Si el de una incógnita baja a esta fracción del de su prior, se la midió.
RETARDO_DE_EJEMPLO = 0.01

# Los planes para angostar el intervalo, en metros y en segundos.
ALTURAS_NUEVAS = 6
REPETICIONES_NUEVAS = 3
MENOR_ALTURA_NUEVA = 0.2
MAYOR_ALTURA_NUEVA = 2
ERROR_AL_MEDIR_DH = 0.001
ERROR_AL_MEDIR_T0 = 0.001
ERROR_AL_MEDIR_T0_A_MANO = 0.01
RUIDO_A_MANO = 0.02  # Un ruido mayor es el de un cronómetro de mano.

EFECTOS = {"h0": "la distancia de suelta", "k": "el aire", "dh": "el error común a las alturas"}
LA_SUBEN = [
    "una pelota que ya baja cuando arranca el reloj (declarar h0), o un k declarado de más",
    "un reloj que arranca tarde o se detiene antes (declarar t0)",
    "un reloj lento, o un video con menos cuadros por segundo que los supuestos",
    "una escala que agranda las alturas",
]
LA_BAJAN = [
    "el aire (declarar k), o un h0 declarado de más",
    "un reloj que arranca antes o se detiene tarde (declarar t0)",
    "un reloj rápido, o un video en cámara lenta o con más cuadros por segundo que los supuestos",
    "una escala que achica las alturas",
    "una caída que no es libre: un plano inclinado, una polea, un roce",
]


class Informe(Analisis):
    """Un análisis, explicado."""

    @cached_property
    def texto(self) -> str:
        """Un párrafo por línea."""
        controles = [self._revisar(), self._alturas(), self._supuestos()]
        if self.confunde_g_con_el_retardo:
            comienzo = [self._sin_resultado(), self._aviso(), self._tierra()]
            final = [self._como_separarlos()]
        else:
            resultado = f"{self.g}, con {self._cuantas()}."
            comienzo = [resultado, self._aviso(), self._tierra() or self._precision()]
            final = [self._retardo(), self._ideal(), self._que_medir()]
        return "\n".join(parrafo for parrafo in [*comienzo, *controles, *final] if parrafo)

    def _cuantas(self) -> str:
        if self.apartados:
            return f"{len(self.datos)} de las {len(self.todos)} caídas"
        return f"{len(self.datos)} caídas"

    def _sin_resultado(self) -> str:
        # Con una sola altura las colas son largas, y el intervalo describe mejor que el desvío.
        bajo, alto = self.sin_retardo.resumen("g", nivel=UN_DESVIO).intervalo
        g = _mas_menos((bajo + alto) / 2, (alto - bajo) / 2)
        cambio = RETARDO_DE_EJEMPLO * self.cambio_de_g_por_segundo()
        return (
            "Estos datos no separan g del retardo del reloj: más gravedad con más retardo daría "
            f"casi los mismos tiempos. Con {self._cuantas()}, solo dicen esto:\n"
            f"  - Si no hubiera retardo, g sería {g} m/s².\n"
            f"  - Por cada {1000 * RETARDO_DE_EJEMPLO:g} ms que el reloj cuente de más, hay que "
            f"sumarle unos {cambio:.2g} m/s²; si cuenta de menos, restárselos."
        )

    def _como_separarlos(self) -> str:
        return (
            "Para obtener g: sumar caídas desde alturas muy distintas, o medir el retardo aparte y "
            "declarar t0=torch.distributions.Normal(valor, error), en segundos."
        )

    def _aviso(self) -> str | None:
        dudas = [self.ajuste.duda_del_muestreo()]
        for nombre, desvio_del_prior in self.desvios.items():
            # Un borde importa solo si son los datos los que empujan contra él.
            if self.ajuste.resumen(nombre).desvio < DESVIO_REDUCIDO * desvio_del_prior:
                dudas.append(self.ajuste.duda_del_borde(nombre))
        if self.confunde_g_con_el_retardo:
            dudas.append(self.sin_retardo.duda_del_muestreo())
        return next((f"Aviso: {duda}" for duda in dudas if duda), None)

    def _precision(self) -> str | None:
        bajo, alto = self.g.intervalo
        if alto - bajo > INTERVALO_INUTIL * self.g.media:
            return "Precisión: el intervalo es tan ancho que estos datos dicen poco de g."
        return None

    def _tierra(self) -> str | None:
        if self._incluye_la_tierra(nivel=0.9):
            return None
        es_alta = self.g.intervalo[0] > POLOS
        causas = list(LA_SUBEN if es_alta else LA_BAJAN)

        # Hacia dónde empuja dh depende de cuánto de su efecto absorbe el retardo.
        g_sube_con_dh = self.propagar()[G, DH] > 0
        signo = "más" if g_sube_con_dh == es_alta else "menos"
        causas.append(f"unos centímetros de {signo} en todas las alturas anotadas (declarar dh)")
        if self._incluye_la_tierra(nivel=0.99):
            causas.append("el azar, que la aleja tanto en menos de un laboratorio de cada diez")

        titulo = (
            f"Atención: g da más {'alta' if es_alta else 'baja'} que en la Tierra, donde va de "
            f"{ECUADOR} a {POLOS} m/s². Cualquiera de estas causas la empuja hacia ese lado; el "
            "orden no dice nada:"
        )
        return "\n  - ".join([titulo, *causas])

    def _incluye_la_tierra(self, nivel: float) -> bool:
        bajo, alto = self.ajuste.resumen("g", nivel).intervalo
        return bajo <= POLOS and alto >= ECUADOR

    def _revisar(self) -> str | None:
        if not self.erratas:
            return None
        curva, _ = linealizar(self.todos.alturas, self.valores)
        titulo = (
            "Revisar: estos datos no concuerdan con los demás y no se usaron. Hay que cotejarlos "
            "con el original; si están bien copiados, el informe debe mencionarlos."
        )
        filas = [f"{self.todos.ubicar(i)}: la curva da {curva[i]:.3f} s." for i in self.erratas]
        return "\n  ".join([titulo, *filas])

    def _alturas(self) -> str | None:
        discrepan = self.desacuerdo.probabilidad < FALSAS_ALARMAS
        if not discrepan:
            return None
        if self.altura_errada:
            posicion = self.todos.alturas.tolist().index(self.altura_errada)
            donde = self.todos.ubicar(posicion)
            efecto = f"Sin la altura de la {donde}, las demás concuerdan: no se la usó."
        else:
            efecto = "Eso ensanchó el intervalo; conviene mirar los residuos."
        return (
            f"Alturas: discrepan unas {self.desacuerdo.veces:.0f} veces más de lo que cabe esperar "
            f"de sus repeticiones. {efecto}"
        )

    def _supuestos(self) -> str:
        frases = []
        for nombre, efecto in EFECTOS.items():
            if nombre in self.desvios:
                media, desvio, _ = self.ajuste.resumen(nombre).cifras()
                valor = f"se infiere y da {media} ± {desvio}"
            else:
                valor = f"vale {self.valores[nombre]:g}"
            frases.append(f"{efecto} ({nombre}, en {self.modelo.unidades[nombre]}) {valor}")
        if self.grupos.libertad and self.grupos.redondeo_comun:
            frases.append(f"las lecturas van en pasos de {1000 * self.grupos.paso:.3g} ms")
        return f"Supuestos: {'; '.join(frases)}."

    @cached_property
    def _hay_un_corrimiento(self) -> bool:
        """Si, sin que se haya declarado un retardo, el ajuste pide uno lejos de cero."""
        if "t0" in self.declarados:
            return False
        t0 = self.ajuste.resumen("t0")
        return abs(t0.media) > LEJOS * t0.desvio

    def _retardo(self) -> str:
        if "t0" not in self.desvios:
            return f"Retardo: se lo fijó en {1000 * self.valores['t0']:g} ms."
        t0 = self.ajuste.resumen("t0")
        valor = f"{_mas_menos(1000 * t0.media, 1000 * t0.desvio)} ms"
        if "t0" in self.declarados:
            return f"Retardo: con el prior declarado, da {valor}."
        if not self._hay_un_corrimiento:
            return f"Retardo: {valor}, compatible con cero. El intervalo de g ya incluye esa duda."
        return (
            f"Corrimiento: los tiempos están corridos {valor}. Eso puede hacerlo un retardo del "
            "reloj (t0), una pelota que ya baja cuando arranca el reloj, como entre dos "
            "fotopuertas (h0), el aire (k) o un error en todas las alturas (dh). El informe no "
            "sabe cuál fue, y calculó g como si fuera un retardo: si el montaje tiene otra de esas "
            "causas, hay que declararla."
        )

    def _ideal(self) -> str:
        g = _mas_menos(*self.g_ideal())
        return f"Modelo ideal: habría dado {g} m/s², que vale solo si el único error es el ruido."

    def _que_medir(self) -> str:
        """Propagar errores es aproximado: solo se le cree en qué proporción baja el desvío."""
        planes = self._planes_con_mas_caidas()
        # Fijar t0 o dh cuando el corrimiento tiene otra causa daría una g precisa y falsa.
        aparte = {} if self._hay_un_corrimiento else self._planes_que_miden_aparte()
        varianza_actual = self.propagar()[G, G]
        desvios = {
            plan: self.g.desvio * (varianza / varianza_actual) ** 0.5
            for plan, varianza in (planes | aparte).items()
        }
        renglones = ["Para angostarlo: el desvío de g quedaría cerca de"]
        for plan, desvio in sorted(desvios.items(), key=lambda par: par[1]):
            (redondeado,) = redondear([desvio], precision=desvio / 3)
            renglones.append(f"±{redondeado} al {plan}.")
        if aparte and not self.valores["h0"]:
            renglones.append(
                "Medir aparte solo sirve si la pelota parte del reposo al arrancar el reloj. Si "
                "no, como entre dos fotopuertas, antes hay que declarar h0."
            )
        return "\n  ".join(renglones)

    def _planes_con_mas_caidas(self) -> dict[str, float]:
        """La varianza de g que dejaría cada uno."""
        actuales = self.datos.alturas
        mayor = max(MAYOR_ALTURA_NUEVA, float(actuales.max()))
        nuevas = torch.linspace(MENOR_ALTURA_NUEVA, mayor, ALTURAS_NUEVAS)
        nuevas = nuevas.repeat(REPETICIONES_NUEVAS)
        repetir = f"repetir las {len(actuales)} caídas"
        sumar = (
            f"sumar {len(nuevas)} caídas, desde {ALTURAS_NUEVAS} alturas de "
            f"{MENOR_ALTURA_NUEVA} a {mayor:.3g} m"
        )
        return {repetir: self.propagar(actuales)[G, G], sumar: self.propagar(nuevas)[G, G]}

    def _planes_que_miden_aparte(self) -> dict[str, float]:
        """La varianza de g que dejaría medir dh o t0, si eso achica su duda a menos de la mitad."""
        es_a_mano = self.valores["sigma_t"] > RUIDO_A_MANO
        errores = {
            "dh": ERROR_AL_MEDIR_DH,
            "t0": ERROR_AL_MEDIR_T0_A_MANO if es_a_mano else ERROR_AL_MEDIR_T0,
        }
        planes = {}
        for nombre, error in errores.items():
            if error < self.desvios.get(nombre, 0) / 2:
                opcion = f"{nombre}=torch.distributions.Normal(valor, {error:g})"
                covarianzas = self.propagar(**{nombre: error})
                planes[f"medir {nombre} y declarar {opcion}"] = covarianzas[G, G]
        return planes

    def dibujar(self, izquierda: Axes, derecha: Axes) -> None:
        """Los residuos y la posterior de g."""
        curva, _ = linealizar(self.datos.alturas, self.valores)
        dibujar_residuos(izquierda, self.datos, torch.tensor(curva))

        if self.confunde_g_con_el_retardo:
            ajuste = self.sin_retardo
            etiqueta = "g, si no hubiera retardo"
        else:
            ajuste = self.ajuste
            etiqueta = "posterior de g"
        bajo, alto = ajuste.resumen("g", nivel=0.995).intervalo
        dibujar_posterior(derecha, ajuste, limites=(bajo, alto), etiqueta=etiqueta)
        derecha.axvspan(ECUADOR, POLOS, color=ESTILOS["otro"]["color"], label="g en la Tierra")
        derecha.set_xlim(
            min(bajo, ECUADOR - MARGEN_DE_LA_FIGURA), max(alto, POLOS + MARGEN_DE_LA_FIGURA)
        )

    def __repr__(self) -> str:
        return self.texto

    def _ipython_display_(self) -> None:
        """`informe` ya lo mostró: la notebook no debe repetirlo."""


def informe(
    datos: Experimento,
    semilla: int | None = 0,
    *,
    t0: Any = None,
    dh: Any = None,
    h0: Any = 0.0,
    k: Any = 0.0,
) -> Informe:
    """Muestra la g que corresponde informar, qué se supuso y qué conviene revisar o medir.

    `t0`, `dh`, `h0` y `k` se declaran como en `caida_libre`: un número, un par o una distribución.
    `dh` es lo que hay que sumarles a todas las alturas anotadas, en metros.
    """
    resultado = Informe(datos, semilla, t0=t0, dh=dh, h0=h0, k=k)
    print(en_renglones(resultado.texto))
    with figura(2) as ejes:
        resultado.dibujar(*ejes)
    return resultado


def en_renglones(texto: str) -> str:
    """Corta cada párrafo para que se lea sin desplazar la página, salvo las filas de una tabla."""
    renglones = []
    for parrafo in texto.splitlines():
        es_de_una_tabla = " | " in parrafo
        if not es_de_una_tabla:
            parrafo = textwrap.fill(parrafo, ANCHO_DEL_RENGLON, subsequent_indent="  ")
        renglones.append(parrafo)
    return "\n".join(renglones)


def _mas_menos(valor: float, desvio: float) -> str:
    """Con una o dos cifras de desvío."""
    return " ± ".join(redondear([valor, desvio], precision=desvio / 5))

"""El HTML de una figura y el de un explorador, cuyos cuadros cambia explorador.js."""

import json
from html import escape
from typing import Any

TELEFONO = "(max-width: 36em)"
ANCHO_LEGIBLE = 500  # En píxeles. En un teléfono, una figura más ancha se amplía al tocarla.


def figura(imagen: dict[str, Any]) -> str:
    """Si tiene una versión con los paneles apilados, un teléfono baja solo esa."""
    angosta = imagen.get("angosta")
    fuente = f'<source media="{TELEFONO}" {_atributos(angosta, "srcset")}>' if angosta else ""
    se_amplia = imagen.get("width", 0) > ANCHO_LEGIBLE and not angosta
    clase = "figura ancha" if se_amplia else "figura"
    img = f'<img loading="lazy" alt="{escape(imagen["alt"])}" {_atributos(imagen, "src")}>'
    return f'<div class="{clase}"><picture>{fuente}{img}</picture></div>'


def explorador(numero: int, controles: list[dict], cuadros: list[dict]) -> str:
    """Ya trae el cuadro inicial."""
    posicion = 0
    for control in controles:
        posicion = posicion * len(control["valores"]) + control["inicial"]
    animado = any(control["animado"] for control in controles)
    datos = json.dumps({"controles": controles, "cuadros": cuadros}, ensure_ascii=False)
    partes = [
        '<div class="mandos">',
        *map(_control, controles),
        '<div class="acciones">',
        '<button class="boton reproducir">▶\ufe0e Reproducir</button>' if animado else "",
        '<button class="boton reiniciar">Reiniciar</button>',
        f'<a class="boton" href="?solo#explorador-{numero}">Ver solo</a>',
        '</div></div><div role="status"></div>',
        figura(cuadros[posicion]),
        f'<div><pre class="salida" aria-live="polite">{cuadros[posicion]["texto"]}</pre></div>',
    ]
    atributos = f'class="explorador" id="explorador-{numero}" data-cuadros="{escape(datos)}"'
    return f"<div {atributos}>{''.join(partes)}</div>"


def _control(control: dict[str, Any]) -> str:
    """Los botones de los lados son para el dedo: con el teclado alcanzan las flechas."""
    rotulo = escape(control["rotulo"])
    valores = control["valores"]
    inicial = control["inicial"]
    return (
        f'<span aria-hidden="true"><span>{rotulo}: <b>{escape(valores[inicial])}</b></span></span>'
        '<div class="control">'
        '<button value="-1" tabindex="-1" aria-label="Valor anterior">−</button>'
        f'<input type="range" max="{len(valores) - 1}" value="{inicial}" aria-label="{rotulo}" '
        'autocomplete="off">'
        '<button value="1" tabindex="-1" aria-label="Valor siguiente">+</button></div>'
    )


def _atributos(imagen: dict[str, Any], nombre: str) -> str:
    if "src" not in imagen:
        return ""
    return f'{nombre}="{imagen["src"]}" width="{imagen["width"]}" height="{imagen["height"]}"'

"""La notebook breve de un docente, con un poco de todo."""

from nbformat.v4 import new_code_cell, new_markdown_cell

RELLENO = "\n\n".join(f"Un párrafo de relleno, el {n}." for n in range(30))
EXPLORADOR = """import freefall_lib as ff
def ver(recta, barra, largo):
    recta.plot([0, largo], label="recta")
    barra.bar([0], [largo])
    return f"<b>{largo} m"
ff.explorar(ver, paneles=2, largo=ff.deslizador("L &lt; 4", range(1, 10), inicial=2))"""
ANIMADO = """def crecer(ax, n):
    ax.plot(range(n))
    return f"n = {n}"
ff.explorar(crecer, n=ff.deslizador("n", [2, 3, 4], inicial=3, animado=True))"""
# Su texto y su rótulo cambian de largo.
DOBLE = """def cruzar(recta, barra, n, modo):
    recta.plot(range(n))
    return f"n = {n}" + ", y algo más" * 4 * n
modos = ff.deslizador("modo", ["uno", "otro, que tiene un nombre largo y ocupa más de un renglón"])
ff.explorar(cruzar, paneles=2, n=ff.deslizador("n", range(4)), modo=modos)"""
CON_PIES = """for numero in 1, 2:
    with ff.figura() as ax:
        ax.set_title(f"Figura {numero}")
        ax.plot([0, numero])
        print(f"Pie {numero}")"""
RESPUESTAS = "\n".join(f"{n}. {'Una respuesta que se extiende bastante. ' * 4}" for n in (1, 2, 3))


def plegado(titulo, contenido, *etiquetas):
    return texto(f"<details><summary>{titulo}</summary>{contenido}</details>", *etiquetas)


def resuelta(celda, consigna):
    celda.metadata.update(tags=["respuesta"], consigna=consigna)
    return celda


def texto(contenido, *etiquetas):
    return new_markdown_cell(contenido, metadata={"tags": list(etiquetas)})


def codigo(contenido, *etiquetas):
    return new_code_cell(contenido, metadata={"tags": list(etiquetas)})


CELDAS = [
    texto("# El péndulo\n\nSu período es $2\\pi\\sqrt{L/g}$."),
    texto('<img width="40" alt="El montaje" src="fotos/mi%20montaje.png">\n\n`<img src="no.png">`'),
    texto("Pulsar Mayús + Intro.", "solo-jupyter"),
    codigo("# @title Plegada\nprint(open('medido.csv').read())"),
    texto("## Con $\\hat{R}$\n\nAntes de ejecutar: ¿sube?\n\n- Sí\n- No"),
    codigo("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"),
    texto(
        f"Subió: $\\bar{{t}}$.\n\n$${'a + ' * 30}b$$\n\n{RELLENO}\n\nEl burn-in <i>a &lt;b></i>."
    ),
    codigo(EXPLORADOR),
    texto("1. ¿Cuánto mide?"),
    plegado("Respuestas", "Un murciélago", "solucion"),
    texto(f"## Una animación\n\n{RELLENO}"),
    codigo(ANIMADO),
    texto(f"## Dos controles\n\nMonte Carlo da un $\\chi^2$ chico. Es suficiente.\n\n{RELLENO}"),
    codigo(DOBLE),
    texto("1. ¿Sube?\n2. ¿Baja?\n3. ¿Por qué?"),
    plegado("Respuestas", RESPUESTAS, "solucion"),
    texto("## Dos figuras"),
    texto("Siguen dos."),
    codigo(CON_PIES),
    texto("Ver la [evaluación](../docs/evaluacion.md#preguntas)."),
    texto('<img alt="Otra traza" src="../docs/Evaluacion_2.png">'),
    texto("## Ejercicios\n\n### 1.1 ★ Contar"),
    resuelta(texto("*Respuesta:*"), "*Respuesta:*"),
    plegado("Pista", "Vuela de noche", "pista"),
    plegado("Solución", "Vale $x$: murciélago", "solucion"),
    codigo("print('murciélago')", "solucion"),
    texto("### 1.2 ★ Programar"),
    resuelta(codigo("animal = 'murciélago'"), "animal = 'completar'"),
    resuelta(texto("*Respuesta:* un murciélago"), "*Respuesta:*"),
    texto("## Final"),
    codigo("print(f'Quedó: {animal}')"),
    plegado("Sin etiqueta", "Otro murciélago"),
]

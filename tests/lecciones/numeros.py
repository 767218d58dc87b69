"""Cambia de a uno los números de las celdas visibles, como un estudiante, y mira qué figura muere.

    python -m tests.lecciones.numeros 03       # todos los cambios
    python -m tests.lecciones.numeros 03 20    # veinte, sorteados

Tras cada cambio se ejecutan solo las celdas que dependen de él, y las figuras no se pintan. Que
falle una celda visible no cuenta: el estudiante ve allí su error. Tampoco cuenta un ValueError que
la notebook o la biblioteca lanzan a propósito, con su explicación.
"""

import ast
import dis
import random
import sys
import traceback
from contextlib import contextmanager
from itertools import product
from types import CodeType, FunctionType
from typing import NamedTuple
from unittest import mock

import torch

from freefall_lib.figuras.congelar import Copiador
from freefall_lib.figuras.lienzo import Lienzo
from scripts.notebooks import NOTEBOOKS, fuente, leer
from scripts.recorrido import como_en_la_notebook, evaluar

copiar = Copiador({}).copiar


class Cambio(NamedTuple):
    celda: int
    codigo: str  # La celda entera, ya cambiada.
    descripcion: str


def otros_valores(numero):
    """Uno menor y uno mayor, del mismo tipo."""
    if isinstance(numero, int):
        return {max(1, numero // 5), 2 * numero} - {numero}
    return {round(0.7 * numero, 6), round(1.3 * numero, 6) or 0.1} - {numero}


def es_plegada(codigo):
    return codigo.startswith("# @title")


def nombres(codigo, operaciones):
    """Los nombres a los que un código compilado, o una función suya, aplica esas operaciones."""
    hallados = {i.argval for i in dis.get_instructions(codigo) if i.opname in operaciones}
    for constante in codigo.co_consts:
        if isinstance(constante, CodeType):
            hallados |= nombres(constante, operaciones)
    return hallados


def definidos(celda):
    return nombres(compile(celda, "<celda>", "exec"), {"STORE_NAME", "STORE_GLOBAL"})


def leidos(celda, espacio):
    """Lo que lee la celda, y lo que leen las funciones de la notebook que ella nombra."""
    hallados = set()
    pendientes = [compile(celda, "<celda>", "exec")]
    while pendientes:
        for nombre in nombres(pendientes.pop(), {"LOAD_NAME", "LOAD_GLOBAL"}) - hallados:
            hallados.add(nombre)
            valor = espacio.get(nombre)
            if isinstance(valor, FunctionType) and valor.__globals__ is espacio:
                pendientes.append(valor.__code__)
    return hallados


def es_a_proposito(error):
    """Si es un ValueError que viene de un `raise` de la notebook o de la biblioteca."""
    *_, (marco, _) = traceback.walk_tb(error.__traceback__)
    es_del_curso = marco.f_globals["__name__"].startswith(("__main__", "freefall_lib"))
    lanza = any(
        i.opname in ("RAISE_VARARGS", "RERAISE") and i.offset == marco.f_lasti
        for i in dis.get_instructions(marco.f_code)
    )
    return isinstance(error, ValueError) and es_del_curso and lanza


def llevar_a_los_extremos(explorador):
    """Llama directamente a la función que dibuja, porque el explorador ataja sus errores."""
    controles = explorador.controles
    extremos = [(control.options[0][1], control.options[-1][1]) for control in controles.values()]
    for valores in product(*extremos):
        try:
            explorador.dibujar(*Lienzo(explorador.paneles).ejes, **dict(zip(controles, valores)))
        except ValueError as error:
            if not es_a_proposito(error):
                raise


@contextmanager
def sin_pintar():
    with como_en_la_notebook(), mock.patch.object(Lienzo, "png", return_value=b"imagen"):
        yield


def celdas_de(numero):
    (ruta,) = [ruta for ruta in NOTEBOOKS if ruta.name.startswith(numero)]
    return [fuente(celda) for celda in leer(ruta)["cells"] if celda["cell_type"] == "code"]


class Notebook:
    """Una notebook ya ejecutada, que recuerda sus variables de antes de cada celda."""

    def __init__(self, cual):
        """`cual` es el número de una notebook, como "03", o el código de sus celdas."""
        self.celdas = celdas_de(cual) if isinstance(cual, str) else cual
        self.espacio = {"__name__": "__main__"}
        self.variables = [copiar(self.espacio)]
        self.azar = []
        self.exploradores = []
        with como_en_la_notebook():
            for celda in self.celdas:
                self.azar.append(torch.get_rng_state())
                valor = evaluar(celda, self.espacio)
                if hasattr(valor, "controles"):
                    self.exploradores.append(valor)
                self._recordar(celda)

    def _recordar(self, celda):
        """Solo hace falta copiar de nuevo lo que la celda nombra, que es lo que pudo cambiar."""
        nombrados = definidos(celda) | leidos(celda, self.espacio)
        nuevos = {nombre: self.espacio[nombre] for nombre in nombrados & self.espacio.keys()}
        self.variables.append(self.variables[-1] | copiar(nuevos))

    def buscar(self, texto):
        """El número de la primera celda de código que contiene ese texto."""
        return next(i for i, celda in enumerate(self.celdas) if texto in celda)

    def cambio(self, viejo, nuevo):
        """Un cambio a medida: reemplaza un texto en la primera celda que lo contiene."""
        i = self.buscar(viejo)
        return Cambio(i, self.celdas[i].replace(viejo, nuevo, 1), f"{viejo} → {nuevo}")

    def cambios(self):
        """Dos por cada número de cada celda visible, salvo la que ajusta torch."""
        for i, celda in enumerate(self.celdas):
            if es_plegada(celda) or "set_num_threads" in celda:
                continue
            arbol = ast.parse(celda)
            for nodo in ast.walk(arbol):
                if not isinstance(nodo, ast.Constant) or type(nodo.value) not in (int, float):
                    continue
                original = nodo.value
                linea = celda.splitlines()[nodo.lineno - 1].strip()
                for valor in sorted(otros_valores(original)):
                    nodo.value = valor
                    yield Cambio(i, ast.unparse(arbol), f"{original} → {valor} en «{linea}»")
                nodo.value = original

    def volver_a(self, celda):
        """Deja las variables como estaban antes de esa celda."""
        self.espacio.clear()
        self.espacio.update(copiar(self.variables[celda]))

    def probar(self, cambio):
        """Ejecuta la celda cambiada y lo que depende de ella. Si muere una figura, dice cuál."""
        self.volver_a(cambio.celda)
        alterados = set()
        with sin_pintar():
            for i in range(cambio.celda, len(self.celdas)):
                celda = cambio.codigo if i == cambio.celda else self.celdas[i]
                if i == cambio.celda or leidos(celda, self.espacio) & alterados:
                    alterados |= definidos(celda)
                    try:
                        self._ejecutar(i, celda)
                    except Exception as error:
                        return self._contar(cambio, i, error)
                else:
                    alterados -= definidos(celda)
                    self._reponer(i)
        return None

    def _ejecutar(self, i, celda):
        torch.set_rng_state(self.azar[i])
        valor = evaluar(celda, self.espacio)
        if hasattr(valor, "controles"):
            llevar_a_los_extremos(valor)

    def _reponer(self, i):
        """Deja lo mismo que dejó la celda la primera vez, sin ejecutarla."""
        despues = self.variables[i + 1]
        for nombre in definidos(self.celdas[i]) & despues.keys():
            self.espacio[nombre] = copiar(despues[nombre])

    def _contar(self, cambio, i, error):
        celda = self.celdas[i]
        dibuja = es_plegada(celda) or "ff.explorar(" in celda or "(*ejes" in celda
        if i == cambio.celda or not dibuja or es_a_proposito(error):
            return None
        return f"Con {cambio.descripcion} muere «{celda.splitlines()[0]}»: {error!r}"


def figuras_que_mueren(notebook, cuantos=None):
    """Prueba todos los cambios de una notebook, o esa cantidad, siempre los mismos."""
    cambios = list(notebook.cambios())
    if cuantos is not None:
        cambios = random.Random(0).sample(cambios, min(cuantos, len(cambios)))
    print(f"Se prueban {len(cambios)} cambios.")
    for cambio in cambios:
        if falla := notebook.probar(cambio):
            yield falla


if __name__ == "__main__":
    for falla in figuras_que_mueren(Notebook(sys.argv[1]), *map(int, sys.argv[2:])):
        print(falla, flush=True)

"""Cuánto acierta el informe: python -m scripts.rendimiento.informe [CANTIDAD [NOMBRE ...]]."""

import re
import sys
import time
from dataclasses import replace

import numpy as np

from freefall_lib.laboratorio.informe import Informe

from .laboratorios import CAUSAS, LABORATORIOS, Laboratorio

PRIMERA_SEMILLA = 100_000  # Lejos de las que usan las pruebas.


def juzgar(lab: Laboratorio, semilla: int) -> dict[str, float]:
    """Lo que dice el informe de un laboratorio, frente a la verdad."""
    datos, malas = lab.medir(semilla)
    comienzo = time.process_time()
    informe = Informe(datos, **lab.declarados)
    bajo, alto = informe.g.intervalo
    texto = informe.texto
    paso = re.search(r"pasos de ([\d.]+) ms", texto)
    return {
        "Medio ancho": (alto - bajo) / 2,
        "Segundos": time.process_time() - comienzo,
        "Cubre": bajo < lab.g < alto,
        "Aparta una buena": bool(set(informe.apartados) - malas),
        "Aparta las malas": bool(malas) and malas <= set(informe.apartados),
        "Discrepan": "Alturas: discrepan" in texto,
        "Atención": "Atención:" in texto,
        "Corrimiento": "Corrimiento:" in texto,
        "No separa": "no separan g del retardo" in texto,
        "Paso falso": paso is not None and abs(float(paso[1]) / 1000 / lab.paso - 1) > 0.05,
        "Aviso": "Aviso:" in texto,
    }


def calibrar(cantidad: int, nombres: list[str]) -> None:
    """Una fila por clase de laboratorio: dos medianas, y en cuántos pasa cada cosa."""
    for fila, nombre in enumerate(nombres):
        primera = PRIMERA_SEMILLA * (1 + list(LABORATORIOS).index(nombre))
        casos = [juzgar(LABORATORIOS[nombre], primera + i) for i in range(cantidad)]
        valores = np.array([list(caso.values()) for caso in casos])
        medianas = [f"{x:.3g}" for x in np.median(valores[:, :2], axis=0)]
        cuentas = [f"{x:.0f}" for x in valores[:, 2:].sum(axis=0)]
        if fila == 0:
            print(f"| Laboratorio (de {cantidad}) |", " | ".join(casos[0]), "|")
        print("|", " | ".join([nombre, *medianas, *cuentas]), "|", flush=True)


def comprobar_las_causas() -> None:
    """Provoca cada causa en cuatro montajes: si el informe objeta g, tiene que nombrarla."""
    montajes = {
        "Video": Laboratorio(),
        "Retardo fijado en cero": Laboratorio(declarados={"t0": 0}),
        "Una altura, retardo fijado": Laboratorio([1.0], 10, declarados={"t0": 0}),
        "Cronómetro": replace(LABORATORIOS["Cronómetro, retardo de 100 ms"], t0=0),
    }
    for nombre, montaje in montajes.items():
        objetadas = {}
        for i, (causa, defecto) in enumerate(CAUSAS.items()):
            declarados = montaje.declarados | defecto.get("declarados", {})
            con_el_defecto = replace(montaje, **defecto)
            texto = Informe(con_el_defecto(PRIMERA_SEMILLA - i), **declarados).texto
            if "Atención:" in texto:
                objetadas[causa] = causa in texto.partition("Supuestos:")[0]
        faltan = [causa for causa, figura in objetadas.items() if not figura]
        print(f"{nombre}: objeta {len(objetadas)} de {len(CAUSAS)}; sin nombrar: {faltan}")


if __name__ == "__main__":
    cantidad = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    nombres = sys.argv[2:]
    calibrar(cantidad, nombres or list(LABORATORIOS))
    if not nombres:
        comprobar_las_causas()

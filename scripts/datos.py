"""Simula un experimento por estudiante, cada uno con su g oculta, y escribe la clave."""

import sys
from pathlib import Path

import torch

import freefall_lib as ff

USO = "Uso: python curso.py datos CARPETA CANTIDAD, con una cantidad entre 1 y 1000."
ALTURAS = torch.tensor([0.2, 0.5, 1.0, 1.5, 2.0], dtype=torch.float64).repeat_interleave(4)
PRIOR, SIGMA_T = (5, 15), 0.02
ENCABEZADO = [
    "# Datos simulados",
    f"# Prior de g: uniforme entre {PRIOR[0]} y {PRIOR[1]} m/s²",
    f"# Ruido: σₜ = {SIGMA_T} s",
    "altura (m),tiempo (s)",
]


def repartir(carpeta: Path, cantidad: int) -> None:
    """Los archivos para entregar van en una subcarpeta; la clave queda afuera."""
    entregar, clave = carpeta / "entregar", carpeta / "clave.csv"
    if entregar.exists() or clave.exists() or carpeta.is_file():
        sys.exit(
            f"{carpeta} ya está en uso, y una clave no se puede recuperar: elegir otra carpeta."
        )
    entregar.mkdir(parents=True)
    azar = torch.Generator()
    azar.seed()  # Sin semilla fija: quien lea este archivo no puede deducir las g.
    lineas = ["archivo,g verdadera,media,desvío,cuantil 5 %,cuantil 95 %"]
    for numero in range(1, cantidad + 1):
        g = round(6.5 + 6 * float(torch.rand((), generator=azar)), 3)
        ruido = SIGMA_T * torch.randn(len(ALTURAS), generator=azar)
        datos = ff.Experimento(ALTURAS, (ff.tiempo_de_caida(ALTURAS, g) + ruido).round(decimals=3))
        filas = [f"{h:g},{t:.3f}" for h, t in zip(datos.alturas, datos.tiempos)]
        nombre = f"datos_{numero:02}.csv"
        _guardar(entregar / nombre, ENCABEZADO + filas)
        r = ff.posterior_en_grilla(ff.caida_libre(datos, g=PRIOR, sigma_t=SIGMA_T)).resumen("g")
        lineas.append(
            ",".join([nombre, *(f"{x:.3f}" for x in (g, r.media, r.desvio, *r.intervalo))])
        )
    _guardar(clave, lineas)
    print(f"Para repartir: {entregar}. Para quien corrige: {clave}.")


def _guardar(ruta: Path, lineas: list[str]) -> None:
    ruta.write_text("\n".join(lineas) + "\n", encoding="utf-8-sig")  # Así Excel respeta las tildes.


if __name__ == "__main__":
    if len(sys.argv) != 3 or not sys.argv[2].isdecimal() or not 1 <= int(sys.argv[2]) <= 1000:
        sys.exit(USO)
    repartir(Path(sys.argv[1]), int(sys.argv[2]))

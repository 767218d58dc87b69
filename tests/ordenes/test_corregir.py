"""python curso.py corregir, con entregas simuladas. Todos los nombres son inventados."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import torch

import curso
from scripts.corregir import corregir
from scripts.datos import CLAVES, nombres_de_archivo, simular
from scripts.notebooks import NOTEBOOKS, RAIZ, leer
from scripts.tarea.clave import leer_clave
from scripts.tarea.entregas import Entrega
from scripts.tarea.lista import escribir_reparto
from scripts.tarea.veredictos import Corrector

ANTERIORES = Path(__file__).parent / "claves_anteriores"  # Las escribió cada versión publicada.
CLASE = ["Fulana Pérez", "Mengano de Tal", "Fulana Pérez Gómez", "=Zutano()", "Perengana Núñez"]
ARCHIVOS = nombres_de_archivo(30)


@pytest.fixture(scope="module")
def simulados():
    return simular(len(ARCHIVOS), torch.Generator().manual_seed(3))


@pytest.fixture
def linea(simulados):
    """`linea(2)` es la correcta para datos_02.csv."""
    return lambda numero, ejercicio="2.6": simulados[f"clave.{ejercicio}.csv"][1 + numero]


@pytest.fixture
def comision(simulados, tmp_path):
    (carpeta := tmp_path / "comision").mkdir()
    for nombre in CLAVES:
        (carpeta / nombre).write_text("\n".join(simulados[nombre]), "utf-8-sig")
    escribir_reparto(carpeta, CLASE, ARCHIVOS)
    return carpeta


@pytest.fixture
def entregar(comision, tmp_path):
    """Guarda esos archivos, los corrige y da las dos hojas, por su primera columna."""

    def guardar_y_corregir(archivos, clave="clave.2.6.csv"):
        for nombre, contenido in archivos.items():
            ruta = tmp_path / "entregas" / nombre
            ruta.parent.mkdir(parents=True, exist_ok=True)
            ruta.write_bytes(contenido if isinstance(contenido, bytes) else contenido.encode())
        libro = openpyxl.load_workbook(corregir(comision / clave, [tmp_path / "entregas"]))
        assert all(celda.data_type != "f" for hoja in libro for fila in hoja for celda in fila)
        return [{fila[0] or fila[1]: fila for fila in list(hoja.values)[1:]} for hoja in libro]

    return guardar_y_corregir


def notebook(impreso, codigo="raise SystemExit"):
    salida = {"output_type": "stream", "name": "stdout", "text": [impreso + "\n"]}
    return json.dumps({"cells": [{"cell_type": "code", "source": codigo, "outputs": [salida]}]})


def resultados(notas):
    return [fila[2] for fila in notas.values()]


def cambiar(linea, columna, cuanto):
    partes = linea.split(",")
    partes[columna] = f"{float(partes[columna]) + cuanto:.3f}"
    return ",".join(partes)


def test_la_orden_llega_desde_curso_py(comision, linea, tmp_path, monkeypatch):
    def ejecutar(_, *argumentos):
        return subprocess.run([sys.executable, "-m", *argumentos], cwd=RAIZ).returncode

    monkeypatch.setattr(curso, "preparar", lambda: None)
    monkeypatch.setattr(curso, "ejecutar", ejecutar)
    (entrega := tmp_path / "lineas.txt").write_text(linea(1), "utf-8")
    assert curso.principal(["corregir", str(comision / "clave.2.6.csv"), str(entrega)]) == 0
    assert (comision / "correccion.2.6.xlsx").exists()
    assert curso.principal(["corregir", str(comision), str(entrega)]) == 1


def test_una_correcta_una_equivocada_una_copiada_y_una_ausente(entregar, linea):
    notas, _ = entregar(
        {
            "Fulana Pérez_11_assignsubmission_file/02.ipynb": notebook(linea(1)),
            "talmengano_12_345_02.ipynb": notebook(cambiar(linea(2), 6, 0.021)),
            "Copia de 02 - PEREZ GOMEZ, Fulana": notebook(linea(2)),
            "Perengana Nunez_15/onlinetext.html": f"<p>Va:</p><p>{cambiar(linea(5), 1, 0.02)}</p>",
        }
    )
    assert list(notas) == CLASE
    esperados = ["Aprobada", "No aprobada", "Usó otro archivo", "No entregó", "Aprobada"]
    assert resultados(notas) == esperados
    assert notas[CLASE[1]][3].startswith("desvío (una caída): ") and ";" not in notas[CLASE[1]][3]
    assert "datos_02.csv (de Mengano de Tal)" in notas[CLASE[2]][3]
    assert notas[CLASE[0]][5:] == tuple(map(float, linea(1).split(",")[1:]))


FORMAS = {
    "formulario": lambda x: f'Hora,Nombre,Línea,Legajo\n9:01,"Pérez, Fulana","{x}",12345',
    "en columnas": lambda x: (
        "Fulana;Pérez;" + x.replace(",", ";").replace(".", ",").replace(",", ".", 1)
    ),
    "con espacios": lambda x: "Fulana Pérez: " + x.replace(",", ", ") + ".",
    "sin comas": lambda x: "Fulana Pérez " + x.replace(",", " "),
    "descargado dos veces": lambda x: "Fulana Pérez\t/content/" + x.replace(".csv", " (1).csv"),
    "renombrado": lambda x: "Fulana Pérez\t" + x.replace("datos_01", "mios"),
    "como práctica": lambda x: "Fulana Pérez\t" + x.replace("datos_01.csv", "práctica"),
    "con otro nombre": lambda x: "Fulana Pérez\t" + x.replace("datos_01", "datos_02"),
    "con el apellido solo": lambda x: f"Pérez\t{x}",
}


@pytest.mark.parametrize("forma", FORMAS)
def test_la_linea_correcta_aprueba_como_sea_que_llegue(forma, entregar, linea):
    notas, _ = entregar({"respuestas.csv": FORMAS[forma](linea(1)).encode("cp1252")})
    assert resultados(notas) == ["Aprobada"] + ["No entregó"] * 4


def test_una_planilla_de_respuestas(entregar, linea, tmp_path):
    libro = openpyxl.Workbook()
    libro.active.append(["=Zutano()", linea(4)])
    archivo, *numeros = linea(5).split(",")
    libro.create_sheet().append([CLASE[4], archivo, *map(float, numeros)])
    libro.active.append([CLASE[0], archivo, *(round(1000 * float(n)) for n in numeros)])
    libro.save(tmp_path / "r.xlsx")
    notas, _ = entregar({"r.xlsx": (tmp_path / "r.xlsx").read_bytes()})
    assert resultados(notas) == ["Revisar", "No entregó", "No entregó", "Aprobada", "Aprobada"]


@pytest.mark.parametrize("ejercicio", ["2.6", "5.6"])
def test_cambiarle_el_nombre_al_archivo_ajeno_no_alcanza(ejercicio, entregar, linea):
    copiada = linea(1, ejercicio).replace("datos_01", "datos_02")
    notas, _ = entregar({"Mengano de Tal.txt": copiada}, f"clave.{ejercicio}.csv")
    assert notas[CLASE[1]][2] == "Revisar" and "Fulana Pérez" in notas[CLASE[1]][3]
    notas, _ = entregar({"Fulana Pérez.txt": linea(1, ejercicio)}, f"clave.{ejercicio}.csv")
    assert notas[CLASE[0]][2] == "Aprobada"
    assert notas[CLASE[1]][2] == "Usó otro archivo" and "Fulana Pérez" in notas[CLASE[1]][3]


def test_nada_de_lo_entregado_desaparece(entregar, linea, comision):
    archivos = {
        "Fulana Pérez/a.ipynb": notebook(linea(1)),
        "Fulana Pérez/b.ipynb": notebook(cambiar(linea(1), 1, float("nan"))),
        "Mengano de Tal/tarea.pdf": b"%PDF-1.4",
        "Mengano de Tal/rota.ipynb": '{"cells": [1]}',
        "Mengano de Tal/vacia.txt": "",
        "Zutano/sin_resolver.ipynb": json.dumps(leer(NOTEBOOKS[1])),
        "Zutano/otro_ejercicio.ipynb": notebook(linea(4, "5.6")),
        "Zutano/.ipynb_checkpoints/vieja.ipynb": notebook(linea(4)),
        "Perengana Núñez/tarea.ipynb": notebook(linea(5) + "\n" + linea(5)),
        "Perengana Núñez/foto.png": b"\x89PNG\0\0\0",
        "=nadie.ipynb": notebook(linea(1).replace("datos_01.csv", "práctica")),
        "olvidada.csv": (comision / "clave.2.6.csv").read_bytes(),
    }
    notas, entregas = entregar(archivos)
    assert set(entregas) == {f"entregas/{nombre}" for nombre in archivos}
    assert resultados(notas) == ["Revisar", "Revisar", "No entregó", "Revisar", "Aprobada"]
    assert all(fila[3] for fila in entregas.values() if fila[2] != "Aprobada")


def test_sin_un_nombre_entero_no_se_acusa(entregar, linea):
    filas = [linea(1), f"Perengana\t{linea(2)}", f"Zutano\t{linea(9)}", "no pude\x07"]
    notas, entregas = entregar({"lineas.txt": "\n".join(filas)})
    assert resultados(notas) == ["Aprobada, sin nombre", "Revisar", "No entregó"] + ["Revisar"] * 2
    assert len(entregas) == len(filas)


def test_una_palabra_que_llevan_todos_no_identifica_a_nadie(entregar, linea, comision):
    (comision / "reparto.xlsx").unlink()
    escribir_reparto(comision, ["Estudiante 1", "Estudiante 2", "Estudiante 3"], ARCHIVOS)
    filas = ["Estudiante;Línea", f"Estudiante 1;{linea(1)}", f"Estudiante 2;{linea(1)}"]
    notas, _ = entregar({"respuestas.csv": "\n".join(filas)})
    assert resultados(notas) == ["Aprobada", "Usó otro archivo", "No entregó"]


def test_sin_lista_un_archivo_repetido_o_ilegible_se_revisa(entregar, linea, comision):
    (comision / "reparto.xlsx").unlink()
    rota = "datos_03.csv,no me dio"
    notas, _ = entregar({"lineas.txt": "\n".join([linea(1), linea(2), linea(2), rota])})
    assert resultados(notas) == ["Aprobada", "Revisar", "Revisar"] + ["No entregó"] * 27


def test_no_pisa_una_correccion_ni_la_toma_por_una_entrega(linea, comision):
    (comision / "lineas.txt").write_text(linea(1), "utf-8")
    primera = corregir(comision / "clave.2.6.csv", [comision])
    antes = primera.read_bytes()
    segunda = corregir(comision / "clave.2.6.csv", [comision])
    assert segunda != primera and primera.read_bytes() == antes
    notas = openpyxl.load_workbook(segunda)["Notas"]
    assert [celda.value for celda in notas["C"]][1:] == ["Aprobada, sin nombre"] + [
        "No entregó"
    ] * 4


def test_con_la_clave_de_otro_ejercicio_no_escribe_nada(entregar, linea, comision):
    with pytest.raises(ValueError, match="trae 8 números, y el ejercicio pide 4"):
        entregar({"lineas.txt": linea(1)}, "clave.5.6.csv")
    assert not list(comision.glob("correccion*"))


@pytest.mark.parametrize(
    "texto", ["", "altura,tiempo\n1,2", "archivo,media\na,1", "archivo;g verdadera;media\na;1;9870"]
)
def test_una_clave_alterada_se_rechaza(texto, tmp_path):
    (ruta := tmp_path / "clave.csv").write_text(texto, "utf-8")
    with pytest.raises(ValueError, match="tal como la escribió"):
        leer_clave(ruta)


def posterior(alturas, tiempos):
    g = np.linspace(5, 15, 1001)
    p = np.exp(-0.5 * (((tiempos - np.sqrt(2 * alturas / g[:, None])) / 0.02) ** 2).sum(axis=1))
    p /= p.sum()
    return [p @ g, np.sqrt(p @ g**2 - (p @ g) ** 2), *g[np.searchsorted(p.cumsum(), [0.05, 0.95])]]


@pytest.mark.parametrize(
    "clave", ["f54b59c/clave.csv", "75c6594/clave.csv", "8811e05/clave.2.6.csv"]
)
def test_las_claves_anteriores_siguen_sirviendo(clave, entregar, tmp_path):
    clave = shutil.copytree(ANTERIORES, tmp_path / "anteriores") / clave
    filas = (clave.parent / "entregar/datos_01.csv").read_text("utf-8-sig").splitlines()[-20:]
    h, t = np.loadtxt(filas, delimiter=",").T
    numeros = [f"{x:.3f}" for x in posterior(h, t) + posterior(h[:1], t[:1])]
    lineas = [["datos_01.csv", *numeros], ["datos_02.csv", *["1.000"] * 8]]
    notas, _ = entregar({"lineas.txt": "\n".join(map(",".join, lineas))}, clave)
    assert resultados(notas) == ["Aprobada", "No aprobada", "No entregó"]


@pytest.mark.parametrize("ejercicio", ["2.6", "5.6"])
def test_nadie_que_uso_su_archivo_queda_acusado(ejercicio, comision):
    """Con pocos nombres y apellidos, firmas incompletas y errores del tamaño de la tolerancia."""
    azar = random.Random(1)
    clave = leer_clave(comision / f"clave.{ejercicio}.csv")
    nombres, apellidos = ["Fulana", "Mengana", "Zutana"], ["Tal", "Cual", "Equis", "Zeta"]
    for _ in range(10):
        personas = {}
        while len(personas) < len(ARCHIVOS):
            partes = azar.sample(nombres, azar.randint(1, 2)) + azar.sample(apellidos, 2)
            personas[" ".join(partes)] = partes
        entregas = []
        for archivo, partes in zip(ARCHIVOS, personas.values()):
            firma = " ".join(azar.sample(partes, azar.randint(1, len(partes))))
            numeros = tuple(x + azar.gauss(0, 0.03) for x in clave.correctos[archivo])
            entregas.append(Entrega("", (firma,), archivo, numeros))
        corrector = Corrector(clave, dict(zip(ARCHIVOS, personas)), entregas)
        for entrega in entregas:
            veredicto = corrector.juzgar(entrega)
            assert entrega.archivo in veredicto.autores
            assert veredicto.resultado != "Usó otro archivo"

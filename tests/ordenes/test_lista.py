"""La lista de la clase, como se la guarda, y el reparto. Todos los nombres son inventados."""

import openpyxl
import pytest

from scripts.datos import principal
from scripts.tarea.lista import leer_lista, leer_reparto, palabras

LISTAS = {
    "uno por línea": "Fulana Pérez\n\nMengano Núñez\n",
    "numerada": "1. Fulana Pérez\r\n2) Mengano Núñez",
    "con coma": "Pérez, Fulana\nNúñez, Mengano\n",
    "un solo título": "Apellido y nombre\nPérez, Fulana\nNúñez, Mengano\n",
    "aula virtual": 'Nombre,Apellido(s),"Nombre de usuario",Correo\n'
    "Fulana,Pérez,fp,fp@example.org\nMengano,Núñez,mn,mn@example.org\n",
    "acta": "Alumnos;;\nFísica I;;\n;;\nLegajo;Alumno/a;Nota\n"
    "11;PÉREZ, Fulana;7,5\n12;NÚÑEZ, Mengano;\nTotal;2;\n",
    "con el completo": "Nombre\tApellidos\tNombre completo\n"
    "Fulana\tPérez\tFulana Pérez\nMengano\tNúñez\tMengano Núñez\n",
    "con legajo": "Alumno,Nombres y apellidos\n11,Fulana Pérez\n12,Mengano Núñez\n",
}


@pytest.mark.parametrize("codificacion", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("forma", LISTAS)
def test_cada_forma_da_los_mismos_nombres(forma, codificacion, tmp_path):
    (lista := tmp_path / "lista.csv").write_bytes(LISTAS[forma].encode(codificacion))
    nombres, _ = leer_lista(lista)
    assert [sorted(palabras(n)) for n in nombres] == [["fulana", "perez"], ["mengano", "nunez"]]
    assert "ñ" in nombres[1].lower()


def test_estudiante_1_no_es_un_titulo(tmp_path):
    (lista := tmp_path / "lista.txt").write_text("Estudiante 1\nAlumno A\n", "utf-8")
    assert leer_lista(lista) == (["Estudiante 1", "Alumno A"], [])


@pytest.mark.parametrize(
    ("contenido", "causa"),
    [
        (b"", "nada escrito"),
        (b"Nombre\n", "ningún nombre"),
        (b"11;Fulana\n12;Mengano\n", "fila de títulos"),
        (b"Fulana,f@example.org\n", "fila de títulos"),
        (b"Fulana Tal\nMengano\nFULANA  TAL\n", "filas 1 y 3"),
        (b"\xd0\xcf\x11\xe0\0\0\0", "xls"),
        (b"PK\x03\x04 roto", "xlsx"),
    ],
)
def test_una_lista_dudosa_no_crea_nada(contenido, causa, tmp_path):
    (lista := tmp_path / "lista.csv").write_bytes(contenido)
    with pytest.raises(SystemExit, match=causa):
        principal([str(tmp_path / "comision"), str(lista)])
    assert list(tmp_path.iterdir()) == [lista]


def test_el_reparto_lleva_solo_nombres_como_texto_y_avisa_lo_que_saltea(tmp_path, capsys):
    libro = openpyxl.Workbook()
    filas = [["Física"], ["Nombre", "DNI"], ["=Fulana()", 1], [None, 2], ["@Mengano", 3]]
    for fila in filas:
        libro.active.append(fila)
    libro.save(lista := tmp_path / "lista.xlsx")
    principal([str(tmp_path), "3", str(lista)])

    hoja = openpyxl.load_workbook(tmp_path / "reparto.xlsx").active
    assert list(hoja.values)[1:] == [
        ("=Fulana()", "datos_01.csv"),
        ("@Mengano", "datos_02.csv"),
        (None, "datos_03.csv"),
    ]
    assert hoja["A2"].data_type == "s"
    archivos = [ruta.name for ruta in tmp_path.glob("entregar/*")]
    reparto = leer_reparto(tmp_path / "reparto.xlsx", archivos)
    assert reparto == {"datos_01.csv": "=Fulana()", "datos_02.csv": "@Mengano"}
    impreso = capsys.readouterr().out
    assert "La fila 1 " in impreso and "La fila 4 " in impreso


def test_los_archivos_tienen_que_alcanzar(tmp_path):
    (lista := tmp_path / "lista.txt").write_text("Fulana\nMengano\n", "utf-8")
    with pytest.raises(SystemExit, match="2 nombres"):
        principal([str(tmp_path), "1", str(lista)])


@pytest.mark.parametrize("resto", [[], ["0"], ["1001"], ["-3"], ["2", "3"], ["no_existe.csv"]])
def test_los_argumentos_invalidos_muestran_el_uso(resto, tmp_path):
    with pytest.raises(SystemExit, match="Uso: "):
        principal([str(tmp_path), *resto])


@pytest.mark.parametrize(
    ("texto", "causa"),
    [
        ("Fulana,a.csv", "Debe empezar"),
        ("Estudiante,Archivo\nFulana,z.csv", "fila 2"),
        ("Estudiante,Archivo\nFulana,a.csv\nMengano,a.csv", "y también de Mengano"),
        ("Estudiante,Archivo\nFulana,a.csv\nFulana,b.csv", "filas 2 y 3"),
    ],
)
def test_un_reparto_mal_editado_se_explica(texto, causa, tmp_path):
    (ruta := tmp_path / "reparto").write_text(texto, "utf-8")
    with pytest.raises(ValueError, match=causa):
        leer_reparto(ruta, ["a.csv", "b.csv"])

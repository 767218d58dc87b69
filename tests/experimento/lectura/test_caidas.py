import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import freefall_lib as ff

DOS = [(0.4, 0.288), (1.3, 0.517)]


def leer(contenido, **opciones):
    datos = ff.leer_datos(
        contenido.encode() if isinstance(contenido, str) else contenido, **opciones
    )
    return list(zip(datos.alturas.tolist(), datos.tiempos.tolist()))


def xlsx(**hojas):
    libro, archivo = openpyxl.Workbook(), io.BytesIO()
    for nombre, filas in hojas.items():
        hoja = libro.create_sheet(nombre)
        for fila in filas:
            hoja.append(fila)
    libro.save(archivo)
    return archivo.getvalue()


@pytest.mark.parametrize(
    "contenido",
    [
        "altura,tiempo\n0.4,0.288\n1.3,0.517",
        "Práctica 2: tiempo de caída;;\n;;\nNº;Altura (cm);Tiempo de caída (ms)\n"
        "1;40,0;288\n2;130;517\n3;;",
        "Lab 1, steel ball\nDate,2026\n\nTime (sec),Drop height (m)\n0.288,0.40\n\n0.517,1.30\n",
        "h\tt\n(m)\t(s)\n4,00E-1\t2,88E-1\n1,30E0\t5,17E-1",
        "h(m),Δh(m),t(s),error t (s),t^2 (s^2),t² (s²)\n"
        "0.4,0.005,0.288,0.01,1,1\n1.3,0.005,0.517,0.01,1,1",
        'h [m],t [s]\n"0,4","0,288"\n"1,3","0,517"',
        "h (m) t (s)\n0,4 0,288\n1,3 0,517",
        "altura en mm    tiempo de caída (s)\n  400    0.288\n  1300   0.517",
        "h (m),t (s),t2 (s2),T (°C)\n0.4,0.288,0.08,21\n1.3,0.517,0.27,21",
        "H/cm;T/s\n40 cm;288 ms\n130;0.517",
        "| h_m | t_s |\n|---|---|\n| 0.4 | 0.288 |\n| 1.3 | 0.517 |",
        "n,h (m),t (s)\n1,0.4,0.288\n2,1.3,0.517\nPromedio,0.85,0.4\nDesvío estándar,0.6,0.2",
        "h (m),t (s),nota\n0.4,0.288,error al soltar\n1.3,0.517,\n0.85,0.4,promedio",
        "h (m),t (s)\n0.4,0.288\nh (m),t (s)\n1.3,0.517\nMedido el 3 de marzo",
        xlsx(
            datos=[
                ["Caída libre"],
                [],
                [None, "h (cm)", "t (s)"],
                [None, 40, 0.288],
                [None, "130", "0,517"],
            ],
            notas=[["nada"]],
        ),
    ],
    ids=range(15),
)
def test_tablas_como_se_guardan(contenido):
    assert leer(contenido) == DOS


@given(
    st.lists(st.tuples(st.integers(10, 300), st.integers(100, 999)), min_size=1, max_size=8),
    st.sampled_from([",.", ";,", ";.", "\t,", "\t.", " .", " ,"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.sampled_from(["", "Práctica 1", "Caída libre; grupo 3, miércoles"]),
    st.booleans(),
)
def test_el_formato_no_cambia_los_datos(pares, signos, codificacion, salto, titulo, al_reves):
    filas = [["ALTURA (m)", "Duración (s)"]]
    filas += [[f"{x}".replace(".", signos[1]) for x in (h / 100, t / 1000)] for h, t in pares]
    texto = salto.join([titulo, *(signos[0].join(f[::-1] if al_reves else f) for f in filas)])
    assert leer(texto.encode(codificacion)) == [(h / 100, t / 1000) for h, t in pares]


@pytest.mark.parametrize(
    "encabezado",
    [
        "h_cm,t1_ms,t2_ms,promedio",
        "Altura (cm),Intento 1 (ms),Intento 2 (ms),t medio (ms)",
        "Altura (cm),Tiempo (ms),,\n,t1,t2,Promedio",
    ],
)
def test_las_repeticiones_cuentan_y_su_promedio_no(encabezado):
    leidos = leer(f"{encabezado}\n40,288,284,286\n130,,517,517")
    assert leidos == [(0.4, 0.288), (0.4, 0.284), (1.3, 0.517)]


def test_dice_lo_que_entendio(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("h (cm),t\n40,0.288\nMedia,0.288", encoding="utf-8")
    ff.leer_datos(tmp_path / "t.csv")
    assert capsys.readouterr().out.splitlines() == [
        "Mediciones leídas: 1",
        "  altura: columna «h (cm)», en cm",
        "  tiempo: columna «t», en s (el archivo no trae la unidad)",
        "  líneas de notas o de resumen, sin usar: 3",
    ]


TABLA = [["h", "t"], *DOS]


@pytest.mark.parametrize(
    "contenido, causa, opciones",
    [
        (
            "0.4,0.288\n1.3,0.517",
            "no tienen nombre.*columna_altura",
            {"columna_altura": 1, "columna_tiempo": 2},
        ),
        ("a;b\n0,288;0,4\n0,517;1,3", "«a», «b»", {"columna_altura": "B", "columna_tiempo": "a"}),
        (
            "h,t\n40,288\n130,517",
            "unidad_altura y unidad_tiempo",
            {"unidad_altura": "cm", "unidad_tiempo": "ms"},
        ),
        ("h (varas),t\n0.4,0.288\n1.3,0.517", "«varas»", {"unidad_altura": "m"}),
        ("h1,h2,t\n0.4,1,0.288\n1.3,2,0.517", "cuál trae las alturas", {"columna_altura": "h1"}),
        ("h,t1,t2\n0.4,0.01,0.288\n1.3,0.01,0.517", "repeticiones", {"columna_tiempo": "t2"}),
        (xlsx(lunes=TABLA, martes=TABLA), "«lunes», «martes»", {"hoja": "martes"}),
    ],
    ids=range(7),
)
def test_lo_ambiguo_se_pregunta_y_despues_se_lee(contenido, causa, opciones):
    with pytest.raises(ValueError, match=causa):
        leer(contenido)
    assert leer(contenido, **opciones) == DOS


@pytest.mark.parametrize("contenido", ["tiempos\n0.54\n0.57", "tiempo (s)\n0,54\n0,57"])
def test_solo_tiempos(contenido):
    with pytest.raises(ValueError, match="altura=1.5"):
        leer(contenido)
    assert leer(contenido, altura=1.5) == [(1.5, 0.54), (1.5, 0.57)]


@pytest.mark.parametrize(
    "contenido, causa",
    [
        ("masa A\nt\tx\ty\n0.000\t0.001\t1.200\n0.033\t0.001\t1.195", "«t», «x», «y»"),
        ("h,t\n0.4,0.288\n0.85,O.414", "línea 3, «O.414»"),
        ("h,t\n0.4,n/a\n0.85,0.414", "línea 2, «n/a»"),
        ("h,t\n0.4,0.288\n\n0.85,", "línea 4 falta el tiempo"),
        ("h,t\n0.4,0.288\n,0.29", "línea 3 falta la altura"),
        ("h,t\n0.4,-0.288", "línea 2, «-0.288»"),
        ("h,t\n0,4,0,288\n1,3,0,517", "coma es a la vez"),
        ("h,t,\n0.4,0.288,0.29", "columna sin nombre"),
        ("h (mm);t (s)\n850;0,414\n1.300;0,517", "decimales o miles"),
        ("quién,h,t\nMax,0.4,0.288", "línea 2.*medición o un resumen"),
        ("h,t promedio\n0.4,0.288", "cuál trae los tiempos"),
        ('h,t\n0.4,"0.288\n1.3,0.517', "comillas"),
        ("h,t\n", "ninguna medición"),
        ("", "vacío"),
        (b"PK\x03\x04xl/roto", "xlsx válido"),
        (b"\xd0\xcf\x11\xe0\0\0", "xls antiguo"),
        (b"h,t\n" + b"0.4,0.288\n" * 300_000, "2 MB"),
        (b"1;" * 1000, "200 columnas"),
    ],
    ids=range(18),
)
def test_lo_invalido_nombra_la_causa(contenido, causa):
    with pytest.raises(ValueError, match=causa):
        leer(contenido)


def test_sin_encabezado_una_coma_decimal_no_se_toma_por_separador():
    assert leer("1,25\n1,31", altura=8, columna_tiempo=1) == [(8, 1.25), (8, 1.31)]
    assert leer("0,4 0,288\n1,3 0,517", columna_altura=1, columna_tiempo=2) == DOS


def test_un_archivo_que_no_existe(tmp_path):
    with pytest.raises(ValueError, match="nada.csv"):
        ff.leer_datos(tmp_path / "nada.csv")

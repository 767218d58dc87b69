import io
import json
import re
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import freefall_lib as ff

DOS = [(0.4, 0.288), (1.3, 0.517)]


def leer(contenido, **opciones):
    datos = ff.leer_datos(contenido, **opciones)
    return list(zip(datos.alturas.tolist(), datos.tiempos.tolist()))


def xlsx(**hojas):
    libro, archivo = openpyxl.Workbook(), io.BytesIO()
    for nombre, filas in hojas.items():
        hoja = libro.create_sheet(nombre)
        for fila in filas:
            hoja.append(fila)
    libro.save(archivo)
    return archivo.getvalue()


def comprimido(**partes):
    with zipfile.ZipFile(archivo := io.BytesIO(), "w") as zip_:
        for nombre, texto in partes.items():
            zip_.writestr(nombre, texto)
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
        "| h_m | t_s |\n|---|---|\n| 0.4 | 0.288 |\n| 1.3 | 0.517 |",
        "h (m),t (s),nota\n0.4,0.288,error al soltar\n1.3,0.517,",
        "h (m),t (s)\n0.4,0.288\nh (m),t (s)\n1.3,0.517\nMedido el 3 de marzo",
        "# h(m) t(s)\n4.0e-01 2.88e-01\n1.3e+00 5.17e-01",
        "#  h (m)  t (s)\n1  0.4  0.288\n2  1.3  0.517",
        '"altura (m)" "tiempo (s)"\n0.4 0.288\n1.3 0.517',
        "altura;tiempo\n0,4 m;0,288 s\n1,3 m;0,517 s",
        "Altura (m);Tempo de queda (s)\n0,4;0,288\n1,3;0,517",
        "Intento,40 cm,130 cm\n1,0.288,0.517",
        "h = 0,4 m (ms);h = 1,3 m (ms)\n288;\n;517",
        "h (m),inicio (s),fin (s),diferencia (s)\n0.4,2,2.288,0.288\n1.3,5,5.517,0.517",
        "h (m),cuadros,t (s)\n0.4,69,0.288\n1.3,124,0.517",
        "distancia (m),t (s)\n0,0\n0.4,0.288\n1.3,0.517",
        'h,t,nota\n0.4,0.288,"dos\nrenglones"\n1.3,0.517,',
        "Datos simulados. Analizar con g=(5, 15), sigma_t=0.02\nh (m),t (s)\n0.4,0.288\n1.3,0.517",
        'Datos simulados\n"Con g=(5, 15), sigma_t=0.02"\nh (m),t (s)\n0.4,0.288\n1.3,0.517',
        "Altura y tiempo\nh t\n0.4 0.288\n1.3 0.517",
        "h (m);t (s)\n0,4 ± 0,01;0,288 ± 0,005\n1,3 ± 0,01;0,517±0,005",
        "h (m);t (s);;g;9,79\n0,4;0,288\n1,3;0,517",
        "t (40 cm);t (h = 1,3 m)\n0,288;0,517",
        "altura (m)\ttiempo (s)\n0.4\t\t0.288\n1.3\t\t0.517",
        "h\tt1\tt2\n0.4\t-\t0.288\n1.3\t0.517",
        "h\t\tt\n0.4\t0.288\n1.3\t\t\t0.517",
        "H/cm;T/ms\n40 cm;288 ms\n130;517",
        "h (m),tiempo\n0.4,00:00.288\n1.3,0:00.517",
        "h,d (cm),t\n0.4,4.2,0.288\n1.3,6.7,0.517",
        "\t40 cm\t130 cm\n1\t0.288\t\n2\t\t0.517",
        xlsx(a=[["h", "t", "g"], [0.4, 0.288, "=2*A2/B2^2"], [1.3, 0.517, "=2*A3/B3^2"]]),
        "h,t1,t2\n0.4,N/A,0.288\n1.3,0.517,#N/D",
        "h;t;t medio\n0,4;0,288;0,3\n1,3;0,517;0,5",
        pd.DataFrame(DOS, columns=["h", "t"]).set_index("h"),
        pd.DataFrame(DOS, columns=["h", "t"]).set_index("h", drop=False),
        pd.DataFrame(DOS, columns=pd.MultiIndex.from_tuples([("h (m)", ""), ("t (s)", 1)])),
        {"subido en Colab.csv": b"h,t\n0.4,0.288\n1.3,0.517"},
        pd.DataFrame({"altura (cm)": [40, 130], "t": ["0,288", 0.517]}),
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
    ids=lambda _: "",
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
        "Altura (cm),Tiempo (ms),,Promedio\n,1,2,",
        "h (cm),t1 (ms),t2,media",
    ],
)
def test_las_repeticiones_cuentan_y_su_promedio_no(encabezado):
    leidos = leer(f"{encabezado}\n40,288,284,286\n130,,517,517")
    assert leidos == [(0.4, 0.288), (0.4, 0.284), (1.3, 0.517)]


def test_dice_lo_que_entendio(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("h (cm),t\n40,0.288\n# se trabó", encoding="utf-8")
    ff.leer_datos(tmp_path / "t.csv")
    assert capsys.readouterr().out.splitlines() == [
        "Mediciones leídas: 1",
        "  altura: columna «h (cm)», en cm",
        "  tiempo: columna «t», en s (el archivo no trae la unidad)",
        "  líneas sin usar: 3",
    ]


def test_un_rechazo_muestra_la_tabla_con_las_columnas_numeradas():
    with pytest.raises(ValueError) as error:
        leer("Mesa 2\n| y (m) | a (s) |\n|---|---|\n| 0.4 | 0.288 |\n| 1.3 | 0.517 |")
    assert str(error.value).splitlines()[:5] == [
        "La tabla se leyó así:",
        "columna | 1     | 2",
        "nombre  | y (m) | a (s)",
        "línea 4 | 0.4   | 0.288",
        "línea 5 | 1.3   | 0.517",
    ]


def consejo(opcion, contenido, **opciones):
    with pytest.raises(ValueError) as error:
        leer(contenido, **opciones)
    return {opcion: json.loads(re.search(rf"{opcion}=(\[.*?\])", str(error.value))[1])}


@pytest.mark.parametrize(
    "filas",
    [
        "Promedio;0,85;0,4\nDesv. est.;0,6;0,2",
        "x̄;0,85;0,4",
        ";0,85;0,4",
        "3;0,85;0,4;media",
        "g =;9,79",
        "n;h (cm);t (ms)",
        "3;0,85;O,414",
        "3;0,85;",
        "3;0,85;0,416;valor teórico",
    ],
)
def test_una_fila_que_no_es_una_medicion_se_omite_como_dice_el_mensaje(filas):
    texto = f"n;h;t;nota\n1;0,4;0,288\n2;1,3;0,517\n{filas}"
    assert leer(texto, **consejo("omitir", texto)) == DOS


@pytest.mark.parametrize("rotulo", ["mediana", "Max", "Total"])
def test_una_fila_dudosa_se_puede_conservar(rotulo):
    texto = f"bola,h,t\nchica,0.4,0.288\n{rotulo},1.3,0.517"
    assert leer(texto, **consejo("conservar", texto)) == leer(texto, conservar=rotulo) == DOS


def test_se_pregunta_tambien_por_el_numero_que_sigue_a_su_rotulo():
    texto = "t (s)\n0,49\n0,51\n\nPromedio\n0,5"
    assert leer(texto, altura=1, **consejo("omitir", texto)) == [(1, 0.49), (1, 0.51)]


def test_el_consejo_no_olvida_las_filas_ya_omitidas():
    texto = "h;t\n0,4;0,288\n0,8;?\n1,3;0,517\nMedia;0,4"
    assert leer(texto, **consejo("omitir", texto, **consejo("omitir", texto))) == DOS


TABLA = [["h", "t"], *DOS]


@pytest.mark.parametrize(
    "contenido, causa, opciones",
    [
        (
            "0.4,0.288\n1.3,0.517",
            "columna_tiempo.*columna_altura",
            {"columna_altura": 1, "columna_tiempo": 2},
        ),
        ("a;b\n0,288;0,4\n0,517;1,3", r"a +\| b", {"columna_altura": "B", "columna_tiempo": "a"}),
        (
            "h,t\n40,288\n130,517",
            "unidad_altura.*unidad_tiempo",
            {"unidad_altura": "cm", "unidad_tiempo": "ms"},
        ),
        ("h (varas),t\n0.4,0.288\n1.3,0.517", "«varas»", {"unidad_altura": "m"}),
        ("h,distancia,t\n0.4,1,0.288\n1.3,2,0.517", "pueden ser alturas", {"columna_altura": "h"}),
        ("h;t;t2\n0,4;0,288;0,28\n1,3;0,517;0,51", "repeticiones", {"columna_tiempo": 2}),
        ("Time,h,Fall\n10:15,0.4,0.288\n10:17,1.3,0.517", "otra columna", {"columna_tiempo": 3}),
        ("h,t1,t2\n0.4,0.01,0.288\n1.3,0.01,0.517", "repeticiones", {"columna_tiempo": "t2"}),
        (
            "h1,h2,t\n0.4,1,0.288\n1.3,2,0.517",
            "columna_tiempo",
            {"columna_altura": 1, "columna_tiempo": 3},
        ),
        ("longitud (m),t (s)\n0.4,0.288\n1.3,0.517", "Falta la altura", {"columna_altura": 1}),
        ("d (cm),t (s)\n40,0.288\n130,0.517", "Falta la altura", {"columna_altura": "d (cm)"}),
        ("h (m),t_prom (ms)\n0.4,288\n1.3,517", "columna_tiempo", {"columna_tiempo": 2}),
        (
            "h1 (m);t1 (s);;h2 (cm);t2 (ms)\n0,4;0,288;;130;517",
            "de a pares",
            {"columna_altura": [1, 4], "columna_tiempo": [2, 5]},
        ),
        ("h (m),cuadros\n0.4,288\n1.3,517", "cuadros_por_segundo=", {"cuadros_por_segundo": 1000}),
        (
            "h (m),t (frames)\n0.4,72\n1.3,129.25",
            "cuadros_por_segundo=",
            {"cuadros_por_segundo": 250},
        ),
        ("h (m),t\n0.4,72\n1.3,129.25", "unidad_tiempo", {"cuadros_por_segundo": 250}),
        ("Altura (m);1;2\n0,4;0,288\n1,3;;0,517", "columna_tiempo", {"columna_tiempo": [2, 3]}),
        (
            "h;1;2\n0,4;0,288;9\n1,3;0,517;9",
            "columna_tiempo",
            {"columna_altura": 1, "columna_tiempo": 2},
        ),
        (xlsx(lunes=TABLA, martes=TABLA), "'lunes', 'martes'", {"hoja": "martes"}),
    ],
    ids=lambda _: "",
)
def test_lo_ambiguo_se_pregunta_y_despues_se_lee(contenido, causa, opciones):
    with pytest.raises(ValueError, match=causa):
        leer(contenido)
    assert leer(contenido, **opciones) == DOS


@pytest.mark.parametrize(
    "contenido",
    [
        "tiempos\n0.54\n0.57",
        "tiempo (s)\n0,54\n0,57",
        '"tiempo (s)"\n0.54\n0.57',
        '"Start (s)","Stop (s)","Difference (s)"\n1.0E0,1.54E0,5.4E-1\n3.0E0,3.57E0,5.7E-1',
    ],
)
def test_solo_tiempos(contenido):
    with pytest.raises(ValueError, match="altura=1.5"):
        leer(contenido)
    assert leer(contenido, altura=1.5) == [(1.5, 0.54), (1.5, 0.57)]


@pytest.mark.parametrize(
    "contenido, causa",
    [
        ("h,t\n0.4,n/a\n0.85,0.414", "línea 2, falta el tiempo"),
        ("quién,h,t\nAna,0.4,falló", "«falló» no es un número: corregirlo"),
        ("h;t1;t2\n1 300;0,517;", "línea 2, «1 300»"),
        ("h,t\n0.4,0\n0.85,0.414", "línea 2.*mayor que cero"),
        ("h (m),t (cm)\n0.4,0.288", "unidad_tiempo admite.*no «cm»"),
        ("altura (m),0.4,0.9\n,t (s),t (s)\n1,0.286,0.429\n2,0.287,0.428", r"«t \(50 cm\)»"),
        ("h,promedio\n0.4,0.288", "columna_tiempo"),
        ("h (m),t (s),t (ms)\n1,0.45,450", "repeticiones"),
        ("h (cm),t\n40,0.288\n\nh (m),t\n1.3,0.517\n1.3,0.52", "línea 4"),
        (pd.DataFrame({"h": [1, 2], "t": [0.45, None]}), "fila 2, falta el tiempo"),
        ("h;1;2\nt;0,452;0,639", "columna_tiempo"),
        ({"a.csv": b"", "b.csv": b""}, "un solo archivo"),
        ({0.2: [0.2, 0.21]}, "comillas triples"),
        (comprimido(mimetype="application/vnd.oasis.opendocument.spreadsheet"), "no se leen ods"),
        (comprimido(tabla="h,t\n0.4,0.288"), "ni zip"),
        (b"\0\0\0\x18ftypmp42" + bytes(3_000_000), "2 MB"),
        (b"\1\0\0\0\2\0\3", "No es un texto"),
        ("h,t\n", "No hay mediciones"),
        (b"", "No hay mediciones"),
        (b"PK\x03\x04xl/roto", "xlsx válido"),
        (b"\xd0\xcf\x11\xe0\0\0", "xls"),
        (b"h,t\n" + b"0.4,0.288\n" * 300_000, "2 MB"),
        (b"1;" * 1000, "200 columnas"),
    ],
    ids=lambda _: "",
)
def test_lo_invalido_nombra_la_causa(contenido, causa):
    with pytest.raises(ValueError, match=causa):
        leer(contenido)


@pytest.mark.parametrize("signo", [";", "\t", ",", ", ", "   "])
def test_un_nombre_de_varias_palabras_no_se_parte(signo):
    texto = "h (m)|Tiempo Ana (s)|Tiempo Luis (s)\n0.4|0.288|0.284".replace("|", signo)
    with pytest.raises(ValueError, match=r"\| Tiempo Ana \(s\) \|"):
        leer(texto)
    assert leer(texto, columna_altura=1, columna_tiempo=[2, 3]) == [(0.4, 0.288), (0.4, 0.284)]


@pytest.mark.parametrize("titulo", ["h = 1 m", "Altura: 1", "Desde 100 cm", "100 cm"])
@pytest.mark.parametrize("opciones", [{}, {"altura": 0.5}])
def test_una_altura_anunciada_entre_las_mediciones_no_se_ignora(titulo, opciones):
    with pytest.raises(ValueError, match="línea 4.*otra altura"):
        leer(f"Intento;t (s)\n1;0,321\n2;0,318\n{titulo}\nIntento;t (s)\n1;0,452", **opciones)


def test_unas_palabras_de_mas_en_las_filas_no_parten_el_encabezado():
    with pytest.raises(ValueError, match=r"\| t inicial \| t final \|"):
        leer("h;t inicial;t final;nota\n0,4;0,3;0,588;se soltó un poco tarde")


def test_sin_encabezado_una_coma_decimal_no_se_toma_por_separador():
    assert leer("t\n1,25\n1,31", altura=8) == [(8, 1.25), (8, 1.31)]
    assert leer("0,4 0,288\n1,3 0,517", columna_altura=1, columna_tiempo=2) == DOS


def test_un_archivo_que_no_existe(tmp_path):
    with pytest.raises(ValueError, match="nada.csv"):
        ff.leer_datos(tmp_path / "nada.csv")


@pytest.mark.parametrize(
    "contenido, causa, escrito, corregido",
    [
        ("h,t\n0.4,0.288\n1.3,O.517", "línea 3, «O.517».*corregirlo", "O", "0"),
        ("h,t\n0.4,-0.288\n1.3,0.517", "línea 2.*mayor que cero", "-", ""),
        ("h,t\n0.4,0.288\n\n1.3,", "línea 4, falta el tiempo: completar", "3,", "3,0.517"),
        ("h,t\n0.4,0.288\n,0.29\n1.3,0.517", "línea 3, falta la altura", ",0.29", ""),
        ("h,t\n0,4,0,288\n1,3,0,517", "separar con «;»", r"(?<=[h43]),", ";"),
        ("h,t1\n0.4,0.288\n1.3,,0.517", "columna 3.*titularla", "t1", "t1,t2"),
        ("h\tt1\tt2\n0.4\t\t0.288\n1.3\t0.517", "línea 2.*un guion", "\t\t", "\t-\t"),
        ("altura (m)\tt\tnota\n0.4\t\t0.288\n1.3\t\t0.517", "con «;»", "\t+", ";"),
        ("h t1 t2\n0.4 0.288 -\n1.3  0.517", "línea 3.*un guion", "0.517", "0.517 -"),
        ("h (mm);t (s)\n400;0,288\n1.300;0,517", "sin separador", r"1\.3", "13"),
        ("h (mm);t (s)\n400;0,288\n1.300;0,517", "un decimal más", r"1\.300", "1300,0"),
        (
            "h (m);t1 (s);t2 (s)\n0,4;2;2,288\n1,3;5;5,517",
            "inicio y un fin se reemplazan por su resta",
            "(?s).+",
            "h (m);tiempo (s)\n0,4;0,288\n1,3;0,517",
        ),
        ("h;t (s)\n0,4;0,288 ± 5 ms\n1,3;0,517", "una sola unidad", "±.*", ""),
        ("t;h (m)\n0,288;0,4\n0,517;1,3 ± 1 cm", "una sola unidad", "±.*", ""),
        ('h,t\n0.4,"0.288\n1.3,0.517', "línea 2 abre comillas", '"', ""),
        ('h,t,nota\n0.4,0.288,"\n1.3,0.517,"', "línea 2 abre comillas", '"', ""),
        ("40,288\n130,517", "agregar un encabezado", "^", "altura (cm),tiempo (ms)\n"),
        ("h,t\n40,0.288\n130,0.517", "da 969 m/s²", "h", "altura (cm)"),
        ("h;0,4;1,3\nt;0,288;0,517", "columna_tiempo", "(?s).+", "h;t\n0,4;0,288\n1,3;0,517"),
        (
            "Listo\nh=0.4, t=0.288\nh=1.3, t=0.517",
            "solo en su celda",
            r"(?s)Listo|[ht]=",
            lambda hallado: "altura (m), tiempo (s)" * (hallado[0] == "Listo"),
        ),
    ],
    ids=lambda _: "",
)
def test_corregida_como_pide_el_mensaje_la_tabla_se_lee(contenido, causa, escrito, corregido):
    with pytest.raises(ValueError, match=causa):
        leer(contenido)
    assert leer(re.sub(escrito, corregido, contenido)) == DOS


@pytest.mark.parametrize(
    "opciones, causa",
    [
        ({"altura": 1}, "sobra la opción altura"),
        ({"unidad_altura": "cm"}, "sobra la opción"),
        ({"cuadros_por_segundo": 240}, "sobra la opción"),
        ({"hoja": "lunes"}, "sobra la opción hoja"),
    ],
)
def test_una_opcion_no_contradice_al_archivo(opciones, causa):
    with pytest.raises(ValueError, match=causa):
        leer("h (m),t (s)\n0.4,0.288", **opciones)


ENCABEZADO = "altura (m)   t1 (s)   t2 (s)   t3 (s)"


@pytest.mark.parametrize(
    "filas",
    [
        ["1            0.45     0.46     -", "1            0.44", "2            0.64"],
        ["1 0,45 0,46 -", "  1 0,44 - -", "2 0.64 - -"],
        ["1 m  0.45 s  0.46 s  -", "1    -       0.44", "2                    0.64"],
    ],
)
@pytest.mark.parametrize("antes, sangria", [("", ""), ("", "    "), ("\n    ", "    ")])
def test_una_tabla_escrita_en_la_celda(filas, antes, sangria):
    texto = antes + f"\n{sangria}".join([ENCABEZADO, *filas, ""])
    assert leer(texto) == [(1, 0.45), (1, 0.46), (1, 0.44), (2, 0.64)]


def test_un_tiempo_alineado_bajo_otro_no_se_toma_por_altura():
    with pytest.raises(ValueError, match="línea 3, falta la altura"):
        leer(f"{ENCABEZADO}\n1            0.45     0.46\n             0.44     0.45")


@pytest.mark.parametrize("fila", ["1;451;0,449", "1;0,449;451"])
def test_una_coma_perdida_se_lee_tal_cual_y_con_su_linea(fila):
    datos = ff.leer_datos(f"Caída libre\nh;t1;t2\n0,5;0,321;0,318\n\n{fila}")
    assert datos.lineas == (3, 3, 5, 5)
    assert sorted(datos.tiempos.tolist()) == [0.318, 0.321, 0.449, 451]


def test_una_coma_perdida_no_hace_dudar_de_los_demas_tiempos():
    assert leer("h (m);t (s)\n4,4;948\n6;1,107\n2;0,64")[:2] == [(4.4, 948), (6, 1.107)]


def test_avisa_que_no_usa_el_origen(capsys):
    leer("distancia (m),t (s)\n0,0\n0.4,0.288")
    assert "línea 2, sin usar: es el origen" in capsys.readouterr().out


def test_cada_grupo_de_un_curso_conserva_sus_lineas_y_no_imprime_nada(capsys):
    tabla = ff.leer_tabla("grupo;altura (cm);tiempo (s)\nA;40;0,288\nB;85;0,414\nA;130;0,517")
    grupos = {grupo: ff.leer_datos(filas) for grupo, filas in tabla.groupby("grupo")}
    assert grupos["A"].alturas.tolist() == [0.4, 1.3] and grupos["A"].lineas == (2, 4)
    assert ff.leer_datos(tabla.reset_index(drop=True)).lineas == ()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("celda", ["XFD3", "A1048576", "XFD1048576"])
def test_una_celda_lejana_con_formato_no_agranda_el_libro(celda):
    libro = openpyxl.load_workbook(io.BytesIO(xlsx(datos=TABLA)))
    libro["datos"][celda].number_format = "0.00"
    libro.save(archivo := io.BytesIO())
    assert leer(archivo.getvalue()) == DOS


@given(st.lists(st.lists(st.integers(1, 3), min_size=2, max_size=2), min_size=3, max_size=3))
def test_alinear_con_tabulaciones_no_pierde_ninguna_caida(saltos):
    filas = [("h", "t1", "t2"), (0.4, 0.288, 0.284), (1.3, 0.517, 0.52)]
    texto = "\n".join(
        f"{h}" + "\t" * i + f"{t1}" + "\t" * j + f"{t2}"
        for (h, t1, t2), (i, j) in zip(filas, saltos)
    )
    try:
        assert leer(texto) == [(h, t) for h, *tiempos in filas[1:] for t in tiempos]
    except ValueError as error:
        assert "separar" in str(error)


@pytest.mark.parametrize("saltos", ["\t\t", "\t\t\t"])
def test_un_tiempo_alineado_no_se_pierde_en_la_columna_de_las_notas(saltos):
    texto = f"altura (m)\tt1 (s)\tt2 (s)\tnota\n0.4{saltos}0.288\t0.284\n1.3{saltos}0.517\t0.521"
    with pytest.raises(ValueError, match="línea 2.*separar las columnas con «;»"):
        leer(texto)
    assert leer(re.sub("\t+", ";", texto)) == [DOS[0], (0.4, 0.284), DOS[1], (1.3, 0.521)]


@pytest.mark.parametrize("funcion", [ff.leer_datos, ff.leer_tabla])
@pytest.mark.parametrize("otra", [0.29, "=B2"])
def test_una_formula_sin_su_resultado_no_pasa_por_un_hueco(funcion, otra):
    with pytest.raises(ValueError, match="línea 2.*una fórmula.*volver a guardarlo"):
        funcion(xlsx(a=[["h", "t1", "t2"], [0.4, 0.288, "=7/24"], [0.4, 0.284, otra]]))


@pytest.mark.parametrize("tipo, valor, mas", [("n", "0.52", [(1.3, 0.52)]), ("str", "", [])])
def test_de_una_formula_se_lee_su_resultado_aunque_sea_vacio(tipo, valor, mas):
    libro = zipfile.ZipFile(io.BytesIO(xlsx(a=[["h", "t1", "t2"], DOS[0], [*DOS[1], "=D9"]])))
    calculada = f'<c r="C3" t="{tipo}"><f>D9</f><v>{valor}</v></c>'
    partes = {
        nombre: re.sub('<c r="C3".*?</c>', calculada, libro.read(nombre).decode())
        for nombre in libro.namelist()
    }
    assert leer(comprimido(**partes)) == DOS + mas


def test_un_archivo_repartido_con_la_version_1():
    ruta = Path(__file__).with_name("datos_repartidos_1.0.csv")
    esperados = pd.read_csv(ruta, skiprows=1).itertuples(index=False, name=None)
    assert leer(ruta) == list(esperados) != []

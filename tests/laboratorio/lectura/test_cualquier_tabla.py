import io
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import freefall_lib as ff

PENDULO = {"largo (m)": [0.4, 1.0], "periodo (s)": [1.269, 2.007]}


@pytest.mark.parametrize(
    "contenido",
    [
        "Péndulo, grupo 3\nmasa (g);28\n\nlargo (m);periodo (s)\n0,4;1,269\n1;2,007\n;",
        "largo\tperiodo\nm\ts\n0.4\t1.269\n1\t2.007",
        "largo,periodo\n0.4 m,1.269 s\n1 m,2.007 s",
        "Montaje,Resultado\nlargo (m),periodo (s)\n0.4,1.269\n1,2.007",
        "Péndulo, grupo A\nlargo (m) periodo (s)\n0,4 1,269\n1,0 2,007",
        "largo (m),periodo (s)\n0.4,1.269\nlargo (m),periodo (s)\n1,2.007",
        "# largo (m)  periodo (s)\n4.0e-01 1.269e+00\n1.0e+00 2.007e+00",
    ],
)
def test_encuentra_el_encabezado_y_lee_los_numeros(contenido, capsys):
    assert ff.leer_tabla(contenido).to_dict("list") == PENDULO
    assert capsys.readouterr().out == ""


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Ana y Luis", "2b", "007x"]), st.floats(-1e6, 1e6), st.integers(0, 99)
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from([",.", ";,", "\t,", "\t.", "|.", "xlsx"]),
)
def test_devuelve_lo_que_escribio_pandas(filas, formato):
    original, archivo = pd.DataFrame(filas, columns=["Grupo", "v (m/s)", "n"]), io.BytesIO()
    if formato == "xlsx":
        original.to_excel(archivo, index=False)
    else:
        original.to_csv(archivo, index=False, sep=formato[0], decimal=formato[1])
    leida = ff.leer_tabla(archivo.getvalue())
    assert leida.index.tolist() == list(range(2, len(filas) + 2))
    pd.testing.assert_frame_equal(leida.reset_index(drop=True), original, check_dtype=False)


def test_un_hueco_queda_en_su_columna_y_lo_omitido_se_imprime(capsys):
    tabla = ff.leer_tabla(
        "x      y      z\n0.1    0.2    0.3\n0.4           0.6\nTotal  0.2    0.9", omitir="total"
    )
    assert tabla.fillna(-1).to_numpy().tolist() == [[0.1, 0.2, 0.3], [0.4, -1, 0.6]]
    assert capsys.readouterr().out == "Líneas sin usar: 4\n"


def test_sin_encabezado_las_columnas_se_numeran():
    assert ff.leer_tabla("0.4 1.269\n1.0 2.007").to_dict("list") == {1: [0.4, 1], 2: [1.269, 2.007]}


@pytest.mark.parametrize(
    "contenido, causa",
    [
        ("x,y\n0.4,1.269\n1,2.OO7", "línea 3, «2.OO7»"),
        ("minuto,cuentas\n0,85\n1,65\n2,5O\n3,39", "línea 4, «5O»"),
        ("millis,lectura\nlisto,\n1000,512\n1010,498", "línea 2, «listo»"),
        ("0,85\n1,65", "agregar un encabezado"),
        ("x,y\n0,4,1,269", "separar con «;»"),
        ("x;y\n850;1\n1.300;2", "puede tener miles"),
        ("x;y\n850;1\n1\xa0300;2", "línea 3.*no es un número"),
        ("quién,y\nAna,0.5\nLuis,falló\nEva,0.6\nSol,0.7", "línea 3, «falló»"),
        ("x,y\n40 cm,1\n1 m,2", "línea 3, «1 m» no está en cm"),
    ],
)
def test_no_adivina(contenido, causa):
    with pytest.raises(ValueError, match=causa):
        ff.leer_tabla(contenido)


@pytest.mark.parametrize(
    "contenido",
    [
        "x;n\n0,5;12.500\n1,0;9.800",
        "x;n\n1;12.500\n2;9.800",
        "x\tn\n0,5\t12.500\n1,0\t9.800",
        'x,n\n0.5,"12,500"\n1.0,"9,800"',
    ],
)
def test_pregunta_por_los_miles_si_el_decimal_es_el_otro_signo(contenido):
    with pytest.raises(ValueError, match="línea 2.*puede tener miles"):
        ff.leer_tabla(contenido)
    sin_separador = re.sub(r"[.,](?=\d00)", "", contenido)
    assert ff.leer_tabla(sin_separador)["n"].tolist() == [12500, 9800]
    assert ff.leer_tabla(contenido.replace("500", "5000"))["n"].tolist() == [12.5, 9.8]


@pytest.mark.parametrize(
    "contenido",
    [
        "x;n\n0,5;12,500\n1,0;9,800",
        "x;n\n1;12,500\n2;9,800",
        "x;n\n0.5;12.500\n1.0;9.800",
        "x,n\n1,12.500\n2,9.800",
        'x,n,nota\n1,12.500,"bien, creo"\n2,9.800,',
    ],
)
def test_no_pregunta_por_los_miles_si_nada_contradice_a_su_signo(contenido):
    assert ff.leer_tabla(contenido)["n"].tolist() == [12.5, 9.8]


@pytest.mark.parametrize("hueco", ["N/A", "n/a", "#N/A", "#N/D"])
def test_no_disponible_es_un_hueco(hueco):
    tabla = ff.leer_tabla(f"x;y\n1;{hueco}\n2;0,5\n3;{hueco}")
    assert tabla["y"].fillna(-1).tolist() == [-1, 0.5, -1]


def test_una_columna_de_nombres_queda_como_texto_si_se_lo_pide():
    texto = "mesa;g\n1;9,7\n3;9,9\n3b;9,6"
    with pytest.raises(ValueError, match=r"conservar=\[4\]"):
        ff.leer_tabla(texto)
    assert ff.leer_tabla(texto, conservar=[4])["mesa"].tolist() == ["1", "3", "3b"]


def test_una_columna_con_mas_erratas_que_numeros_no_pasa_a_texto_en_silencio(capsys):
    ff.leer_tabla("minuto;cuentas\n0;8O\n1;6O\n2;39")
    assert "columna 2 queda como texto, por «8O»" in capsys.readouterr().out


def test_los_grupos_conservan_su_escritura_y_los_ausentes_su_fila():
    tabla = ff.leer_tabla("N.º de grupo;h;t\n1.1;1;0,45\n1.10;1;0,46\n3;1,5;\n4;;")
    assert tabla["N.º de grupo"].tolist() == ["1.1", "1.10", "3", "4"]
    assert tabla["t"].isna().tolist() == [False, False, True, True]


@pytest.mark.parametrize("nombre", ["Max y Sofía", "Máximo", "Prometeo", "Los Totales", "Ana"])
def test_un_grupo_puede_llamarse_como_una_cuenta(nombre):
    tabla = ff.leer_tabla(f"grupo;h;t\n1;1;0,45\n2;1;0,46\n{nombre};1;0,44\n{nombre};2;0,64")
    assert tabla["grupo"].tolist() == ["1", "2", nombre, nombre]


@pytest.mark.parametrize("filas", ["Máximo;2;0,64", "Promedio;1;0,45\nPromedio;2;0,64"])
def test_una_cuenta_no_pasa_por_un_grupo(filas):
    with pytest.raises(ValueError, match="No se sabe si hay una medición en la línea 4"):
        ff.leer_tabla(f"grupo;h;t\nA;1;0,45\nA;2;0,64\n{filas}")


def test_dos_masas_de_tracker_dan_nombres_distintos():
    texto = "#multi:\n\tmasa A\t\tmasa B\t\t\nt\tx\ty\tx\ty\t\n0\t1\t2\t3\t4\n0,1\t\t\t5\t6"
    tabla = ff.leer_tabla(texto)
    assert list(tabla) == ["t", "x", "y", "x_2", "y_2"] and tabla["y_2"].tolist() == [4, 6]


def test_leer_datos_no_vuelve_a_preguntar_por_las_filas_conservadas():
    tabla = ff.leer_tabla("bola;h;t\nchica;1;0,45\nmediana;1;0,46", conservar="mediana")
    assert ff.leer_datos(tabla).lineas == (2, 3)


@pytest.mark.parametrize("texto", ["x y\n1 2\n2 4", ";x;y\n;1;2\n;2;4"])
def test_unos_datos_que_empiezan_con_1_y_2_no_son_nombres(texto):
    assert ff.leer_tabla(texto).to_dict("list") == {"x": [1, 2], "y": [2, 4]}


def test_una_tilde_guardada_aparte_no_divide_a_un_grupo():
    assert set(ff.leer_tabla("grupo;t\nPeña;0,45\nPen\u0303a;0,46")["grupo"]) == {"Peña"}


def test_conservar_una_fila_no_esconde_su_errata(capsys):
    ff.leer_tabla("bola;h;n\nchica;1;85\nmediana;1;5O\ngrande;1;39", conservar="mediana")
    assert "queda como texto, por «5O»" in capsys.readouterr().out

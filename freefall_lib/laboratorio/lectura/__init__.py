"""Lee las tablas de un laboratorio. Ante una duda no adivina: muestra lo que entendió y pregunta.

Conviene leer los archivos en este orden.

Las piezas:
    nombres.py          los nombres de columna y las unidades que se reconocen
    casilla.py          qué dice una celda: un número con su unidad, o el nombre de una columna
    tabla.py            la Tabla, que es de texto, y cómo se la muestra en un error

De un archivo a una Tabla:
    archivo.py          consigue los bytes
    texto.py, libro.py  parten en filas un texto o un xlsx
    encabezado.py       encuentra los nombres de las columnas
    filas.py            decide qué filas son mediciones
    apertura.py         une esos pasos, y elige el separador o la hoja

De una Tabla a sus números:
    numeros.py          lee una columna
    cualquier_tabla.py  `leer_tabla`
    columnas.py         elige las alturas y los tiempos, y los pasa a metros y a segundos
    controles.py        rechaza lo que no son caídas
    caidas.py           `leer_datos`
"""

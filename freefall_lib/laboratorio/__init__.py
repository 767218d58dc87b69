"""Las mediciones propias: leerlas, subirlas y escribir su informe.

Conviene leer los archivos en este orden:
    errores_comunes.py  el modelo del informe
    alturas.py          agrupa las repeticiones, y halla el paso del reloj
    erratas.py          busca tiempos y alturas mal anotados
    analisis.py         las cuentas del informe
    informe.py          su texto y su figura
    lectura/            de un archivo a un Experimento o a un DataFrame
    subida.py           el botón que recibe un archivo, lo guarda y muestra su informe
"""

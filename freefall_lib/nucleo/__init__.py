"""Lo que va al pizarrón. No importa nada del resto de la biblioteca.

Conviene leerlo en este orden:

    modelo.py        el prior, la verosimilitud, el simulador y la regla de Bayes
    caida.py         la física de la pelota, y su ruido
    grilla.py        evaluar la posterior en todas partes
    metropolis.py    caminar por la posterior
    abc.py           simular y comparar, sin verosimilitud
    diagnosticos.py  cuánto vale una cadena
    templado.py      encontrar la posterior antes de caminar por ella

Para los tres métodos alcanzan los cinco primeros. Las pruebas de
tests/nucleo/test_solo_el_nucleo.py resuelven el ejemplo con cada uno, en tres o cuatro líneas.

En todos, `puntos` es una matriz con una fila por punto y una columna por incógnita. Los sorteos
usan el generador general de torch, que se siembra con `torch.manual_seed`.
"""

"""Lo que vuelve automático al núcleo. Para usar el curso no hace falta leerlo.

Para entender el muestreador automático alcanza con los seis archivos numerados, en ese orden,
después de nucleo/metropolis.py y nucleo/templado.py. El resto se puede dejar para otro día.

Lo que trae el usuario
    validacion.py       `ff.Modelo`: el modelo del núcleo, con sus entradas revisadas
    entradas.py         números y listas de números
    priors.py           los priors y sus bordes
    funciones.py        llama a las funciones del usuario; errores.py cuenta dónde fallaron
    ensayos.py          las prueba antes de inferir; precision.py busca cifras perdidas
    experimento.py      las alturas y los tiempos de unas caídas
    caida_libre.py      el modelo del curso; atipicos.py busca en él un dato mal copiado

Encontrar la posterior
    busqueda.py      1  rastrea el prior y templa, hasta tener una nube de puntos de la posterior
    sin_bordes.py    2  el cambio de variables en el que ocurre todo
    campanas.py      3  una suma de campanas que imita a la nube: de ella salen las propuestas
    afinacion.py     4  ajusta las campanas y mueve la nube, por turnos
    rebanadas.py        averigua si la verosimilitud tiene muchos picos
    picos.py            si los tiene, los busca y los pesa, con escaladores.py y cimas.py

Los tres métodos
    cadenas.py       5  pone en marcha las cadenas; opciones_mcmc.py lee lo que eligió el usuario
    con_mcmc.py      6  decide cuántos pasos dar
    con_grilla.py       decide cuántas celdas usar; celdas.py, dónde van
    con_abc.py          simula por bloques; control_abc.py juzga el resultado

Los resultados
    resultado.py        los resúmenes, las tablas y los avisos de los tres métodos
    resultado_mcmc.py   las cadenas y sus diagnósticos

Todos usan entorno.py, para las semillas, y mensajes.py, para los avisos y los números impresos.

Una «nube» es una matriz con un punto por fila y una columna por incógnita. `log_p` es una función
que da el logaritmo de la posterior, sin normalizar, en cada fila.
"""

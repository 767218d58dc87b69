"""Lo que vuelve automático al núcleo. Para usar el curso no hace falta leerlo.

Una «nube» es una matriz con un punto por fila y una columna por incógnita. `log_p` es una función
que da el logaritmo de la posterior, sin normalizar, en cada fila.

El muestreador automático es el Metropolis-Hastings del núcleo, con otra propuesta. En lugar de
saltar desde el punto actual, sortea de una distribución q que imita a la posterior. No hay un ancho
que ajustar: se ajusta q, y cuanto más se acepta, mejor. Para entenderlo alcanza con leer esto:

1. automatica.py, entero. Es el plan: encontrar la posterior, afinar q y, a veces, reajustarla.
2. `templar`, en nucleo/templado.py. Encuentra la posterior, llevando hasta ella una nube del prior.
3. `propuesta_independiente` y `turnos`, en campanas.py. Dicen cómo propone q, una suma de campanas.
4. `afinar`, en afinacion.py. Ajusta q a la nube, y le agrega campanas mientras se acepte poco.
5. `_correr`, en con_mcmc.py. Alarga las cadenas hasta que el ESS y R̂ alcanzan, o pide un reajuste.

El mapa completo:

Lo que trae el usuario
    validacion.py       `ff.Modelo`: el modelo del núcleo, con sus entradas revisadas
    entradas.py         números y listas de números
    priors.py           los priors y sus bordes
    funciones.py        llama a las funciones del usuario; errores.py cuenta dónde fallaron
    ensayos.py          las prueba antes de inferir; precision.py busca cifras perdidas
    experimento.py      las alturas y los tiempos de unas caídas
    caida_libre.py      el modelo del curso; atipicos.py busca en él un dato mal copiado

Encontrar la posterior
    sin_bordes.py       un cambio de variables que quita los bordes del prior
    busqueda.py         templa, y en cada etapa mueve la nube con `afinar`
    campanas.py         q y sus propuestas; ajuste.py la ajusta a una nube
    afinacion.py        decide cuántas campanas hacen falta
    rebanadas.py        averigua si la verosimilitud tiene muchos picos
    picos.py            si los tiene, le da una campana a cada uno, con escaladores.py y cimas.py

Los tres métodos
    con_mcmc.py         decide cuántos pasos dar; opciones_mcmc.py lee lo que eligió el usuario
    cadenas.py          da los pasos y los anota; automatica.py le arma la propuesta
    con_grilla.py       decide cuántas celdas usar; celdas.py, dónde van
    con_abc.py          simula por bloques; control_abc.py juzga el resultado

Los resultados
    resultado.py        los resúmenes, las tablas y los avisos de los tres métodos
    resultado_mcmc.py   las cadenas y sus diagnósticos

Todos usan entorno.py, para las semillas, y mensajes.py, para los avisos y los números impresos.
"""

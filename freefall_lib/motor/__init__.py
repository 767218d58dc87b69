"""Lo que vuelve automático al núcleo. Para usar el curso no hace falta leerlo.

El muestreador automático es el Metropolis-Hastings del núcleo, con otra propuesta. En lugar de
saltar desde el punto actual, sortea de una distribución q que imita a la posterior. No hay un ancho
que elegir, y cuanto más se acepta, mejor. q es una suma de «campanas», que son t de Student.

Para conseguir q se usa una «nube»: una matriz con un punto por fila y una columna por incógnita.
Hay dos operaciones sobre ella:

    ajustar   Encontrar las campanas que imitan a la nube, dado cuántas son. Se reparten los puntos
              entre las campanas, cada una toma la media y la covarianza de los suyos, y se repite.
    afinar    Ajustar una campana, y mover la nube con ella. Si se acepta poco, repetir con el
              triple de campanas, hasta que la nube se estabiliza y la aceptación alcanza.

Con ellas, el muestreador hace esto:

1. Sortea una nube del prior, y la lleva a la posterior con el templado: prior × verosimilitudᵝ, con
   β de 0 a 1. En cada etapa copia los mejores puntos, y separa las copias afinando de pasada.
2. Afina a fondo sobre la nube final. De ahí salen q y los puntos de partida de las cadenas.
3. Corre las cadenas, con q fija, hasta que el ESS y R̂ alcanzan. Si avanzan muy despacio, afina otra
   vez sobre lo que recorrieron, y descarta como burn-in todos los pasos anteriores.

Para verlo en el código alcanza con estas partes, en este orden. En ellas, `log_p` es una función
que da el logaritmo de la posterior, sin normalizar, en cada punto de una nube.

    campanas.py     `propuesta_independiente` y `turnos`: cómo propone q
    afinacion.py    `afinar`
    busqueda.py     `_etapas`: el paso 1, que llama a `templar`, de nucleo/templado.py
    automatica.py   `Automatica`: junta los pasos 1 y 2
    con_mcmc.py     `_correr`: el paso 3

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

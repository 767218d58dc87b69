"""Lo que vuelve automático al núcleo. Para usar el curso no hace falta leerlo.

El muestreador automático es el Metropolis-Hastings del núcleo, con una propuesta independiente:
en lugar de saltar desde el punto actual, sortea de una distribución q que imita a la posterior. No
hay un ancho que elegir. Cuanto mejor la imita, más se acepta y más independientes son las muestras.
q es una suma de «campanas» (t de Student). Cada tanto se intercala un paso corto, que rescata a una
cadena atascada en una cola.

Para conseguir q se usa una «nube»: una matriz con un punto por fila y una columna por incógnita.
«Afinar» es repetir esta ronda, empezando con una sola campana:

- Se ajustan las campanas a la nube, con el algoritmo EM: se reparten los puntos entre ellas, y cada
  una toma la media y la covarianza de los suyos.
- Cada punto de la nube da un paso de Metropolis-Hastings con q, y se cuenta cuántos aceptan.
- Si son pocos, la ronda siguiente usa más campanas, y atiende más a lo que q cubrió mal.

Se termina cuando la nube deja de cambiar y se acepta el 80 %. Alcanza con menos si se lo logra con
pocas campanas, o si ya se insistió mucho. Con eso, el muestreador hace tres cosas:

1. Sortea una nube del prior, y la lleva a la posterior con el templado: prior × verosimilitudᵝ, con
   β de 0 a 1. En cada etapa copia más veces los puntos más verosímiles. Para que las copias se
   separen, afina con una meta más modesta, del 40 %.
2. Afina sobre la nube final. De ahí salen q y los puntos de partida de las cadenas.
3. Corre las cadenas, con q fija, hasta que el ESS y R̂ alcanzan. Si avanzan muy despacio, afina otra
   vez sobre lo que recorrieron, y descarta como burn-in todos los pasos anteriores.

Lo central está en estas partes del código. En ellas las incógnitas están transformadas para
que el prior no tenga bordes, y `log_p` da el logaritmo de la posterior en cada punto.

    automatica.py        `Automatica`, que hace 1 y 2
    campanas.py          `propuesta_independiente` y `turnos`
    afinacion.py         `afinar`
    nucleo/templado.py   `templar`; aquí su argumento `mover` es `afinar`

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

"""La tarea de los ejercicios 2.6 y 5.6, desde la lista de la clase hasta la planilla de notas.

planillas.py    lee y escribe tablas
lista.py        los nombres de la clase, y qué archivo le tocó a cada uno
clave.py        los números correctos de cada archivo
entregas.py     busca las líneas entregadas, sin ejecutar nada
autores.py      de quién es cada entrega
veredictos.py   el resultado de cada entrega, y el de cada estudiante
"""

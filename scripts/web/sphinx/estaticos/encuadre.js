// Qué bloques de la lección aparecen juntos en el modo aula, y cómo se acomodan en la pantalla.

const TITULO = "h1, h2, h3, h4";
const MARGEN = 8; // En píxeles, arriba y abajo.
const ALTO_MINIMO = 0.5; // Una figura o un explorador se achican hasta esta parte de la pantalla.

const arriba = (bloque) => bloque.getBoundingClientRect().top;
const abajo = (bloque) => bloque.getBoundingClientRect().bottom;
const sonRespuestas = (bloque) => bloque.matches("details") && /^\s*Respuesta/.test(bloque.textContent);

// Cada paso es una lista de bloques que aparecen juntos.
function repartirEnPasos(bloques) {
  const pasos = [];
  for (const bloque of bloques) {
    if (pasos.length && vaEn(pasos.at(-1), bloque)) pasos.at(-1).push(bloque);
    else pasos.push([bloque]);
  }
  return pasos;
}

function vaEn(paso, bloque) {
  const anterior = paso.at(-1);
  const tiene = (selector) => paso.some((otro) => otro.matches(selector));
  if (bloque.matches(TITULO)) return false;
  if (anterior.matches(TITULO)) return true;
  if (anterior.nextElementSibling !== bloque) return false; // En el medio hay código oculto.

  // Una figura va con el texto que imprimió su celda, antes o después de dibujarla.
  if (anterior.matches(".salida") && bloque.matches(".figura")) return !tiene(".figura");
  if (anterior.matches(".figura") && bloque.matches(".salida")) return !tiene(".salida");
  if (anterior.matches(".salida")) return bloque.matches(".salida");

  // Un párrafo va con su lista, o con lo que anuncian sus dos puntos.
  const anuncia = /:\s*$/.test(anterior.textContent) && !anterior.matches(".voto");
  return anterior.matches("p") && (bloque.matches("ul, ol") || anuncia);
}

// Deja el paso a la vista, en una pantalla de ese alto. «vistos» son los bloques hasta él, inclusive.
function encuadrarPaso(paso, vistos, alto) {
  todos(".apartado").forEach((bloque) => bloque.classList.remove("apartado"));
  todos(".figura, .explorador").forEach((bloque) => bloque.style.removeProperty("--alto"));

  const seccion = vistos.slice(Math.max(0, vistos.findLastIndex((bloque) => bloque.matches(TITULO))));
  const anteriores = seccion.slice(0, seccion.indexOf(paso[0]));
  const explorador = exploradorComentado(paso, anteriores);
  let primero = explorador ?? paso[0];
  const sobra = () => abajo(paso.at(-1)) - arriba(primero) - alto;

  const dibujo = explorador ?? paso.find((bloque) => bloque.matches(".figura, .explorador"));
  if (dibujo) {
    const minimo = ALTO_MINIMO * alto;
    if (explorador && explorador.offsetHeight - sobra() < minimo) {
      const preguntas = anteriores.slice(anteriores.indexOf(explorador) + 1);
      preguntas.forEach((bloque) => bloque.classList.add("apartado"));
    }
    if (sobra() > 0) dibujo.style.setProperty("--alto", `${Math.max(dibujo.offsetHeight - sobra(), minimo)}px`);
  }

  // Arriba queda todo lo anterior de la sección que quepa entero.
  const cabe = (bloque) => !bloque.matches(".apartado") && abajo(paso.at(-1)) - arriba(bloque) <= alto;
  const masAntiguo = anteriores.find(cabe);
  if (masAntiguo && arriba(masAntiguo) < arriba(primero)) primero = masAntiguo;
  scrollBy(0, arriba(primero) - MARGEN);
}

// Las preguntas que siguen a un explorador, y sus respuestas, se leen con él a la vista.
function exploradorComentado(paso, anteriores) {
  if (paso.some(sonRespuestas)) return anteriores.findLast((bloque) => bloque.matches(".explorador"));
  const sonPreguntas = paso.some((bloque) => bloque.matches("ol, ul"));
  return sonPreguntas && anteriores.at(-1)?.matches(".explorador") ? anteriores.at(-1) : undefined;
}

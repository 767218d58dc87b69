// El modo aula muestra la lección de a un paso: nada aparece antes de que se lo pida.
// Con ?aula#ancla empieza allí; con ?solo#ancla muestra solamente ese explorador.

const CODIGO = '[class^="highlight-"], .codigo';
const ADELANTE = ["PageDown", "ArrowRight", "ArrowDown", " "];
const ATRAS = ["PageUp", "ArrowLeft", "ArrowUp"];
const AVANCE_MAXIMO = 0.8; // Un paso más alto que la pantalla se recorre de a esta parte de ella.
const BARRA = `<nav id="barra" aria-label="Modo aula">
  <button class="boton" name="atras">← Atrás</button>
  <button class="boton" name="adelante">Adelante →</button>
  <span></span>
  <button class="boton" name="secciones">Secciones <kbd>S</kbd></button>
  <button class="boton" name="codigo">Código <kbd>C</kbd></button>
  <button class="boton" name="salir">Salir <kbd>Esc</kbd></button>
</nav>
<dialog id="secciones" aria-label="Ir a una sección"></dialog>`;

// 1 si la tecla avanza, −1 si retrocede y 0 si es otra.
function sentido(tecla) {
  if (ADELANTE.includes(tecla)) return 1;
  return ATRAS.includes(tecla) ? -1 : 0;
}

function prepararAula(interruptor) {
  document.body.insertAdjacentHTML("beforeend", BARRA);
  const modo = document.documentElement.classList;
  const barra = document.getElementById("barra");
  const menu = document.getElementById("secciones");
  const bloques = todos("article section > :not(section, span:empty, .botones, .abrir)");
  const titulos = bloques.filter((bloque) => bloque.matches(TITULO));
  let pasos = [];
  let actual = 0;

  const vistos = () => pasos.slice(0, actual + 1).flat();
  const ultimo = () => pasos[actual].at(-1);
  const pliegue = () => pasos[actual].find((bloque) => bloque.matches("details"));
  const alto = () => arriba(barra) - 2 * MARGEN;
  const estaOculto = (bloque) => bloque.matches(CODIGO) && !modo.contains("con-codigo");

  // Va al paso de ese bloque o, si está oculto, al anterior.
  function empezarEn(bloque) {
    const visibles = modo.contains("solo") ? [bloque] : bloques.filter((otro) => !estaOculto(otro));
    pasos = repartirEnPasos(visibles);
    ir(pasos.findLastIndex((paso) => bloques.indexOf(paso[0]) <= bloques.indexOf(bloque)));
  }

  function ir(numero) {
    actual = Math.max(0, Math.min(numero, pasos.length - 1));
    const yaVistos = new Set(vistos());
    for (const bloque of bloques) {
      bloque.classList.toggle("futuro", !yaVistos.has(bloque));
      bloque.classList.toggle("actual", pasos[actual].includes(bloque));
    }
    const pedido = modo.contains("solo") ? "solo" : "aula";
    history.replaceState(null, "", `?${pedido}#${pasos[actual][0].id}`);
    encuadrar();

    // Mientras se vea un explorador, Tab lleva a su primer control.
    const explorador = vistos().findLast((bloque) => bloque.matches(".explorador") && arriba(bloque) >= 0);
    const enfocado = explorador ?? document.querySelector("article");
    enfocado.tabIndex = -1;
    enfocado.focus({ preventScroll: true });
    barra.querySelector("span").textContent = ayuda(explorador);
  }

  function encuadrar() {
    if (modo.contains("aula")) encuadrarPaso(pasos[actual], vistos(), alto());
  }

  function ayuda(explorador) {
    if (modo.contains("solo")) return "Las flechas mueven el deslizador; Tab pasa a otro control.";
    if (ultimo().matches(".voto")) return "Para votar: el resultado aparece al avanzar.";
    if (pliegue()) return "Intro abre y cierra el recuadro.";
    if (explorador) return "Tab elige el deslizador y las flechas lo mueven; Av Pág sigue.";
    const siguiente = bloques[bloques.indexOf(ultimo()) + 1];
    if (siguiente && estaOculto(siguiente)) return "Sigue código: C lo muestra.";
    return actual === pasos.length - 1 ? "Fin de la lección." : "Flechas, Av Pág y Re Pág.";
  }

  // Un control remoto abre las respuestas de un explorador, pero no una pista ni una solución.
  function adelante() {
    const tapado = abajo(ultimo()) - arriba(barra);
    const respuestas = pasos[actual].find(sonRespuestas);
    if (tapado > 0) scrollBy(0, Math.min(tapado + MARGEN, AVANCE_MAXIMO * alto()));
    else if (respuestas && !respuestas.open) respuestas.open = true;
    else if (actual < pasos.length - 1) ir(actual + 1);
  }

  function atras() {
    if (pliegue()?.open) pliegue().open = false;
    else ir(actual - 1);
  }

  function codigo() {
    modo.toggle("con-codigo");
    empezarEn(ultimo());
  }

  function secciones() {
    const titulo = vistos().findLast((bloque) => bloque.matches(TITULO));
    menu.showModal();
    menu.children[titulos.indexOf(titulo)].focus();
  }

  function entrar(desde, solo = false) {
    modo.add("aula");
    modo.toggle("solo", solo);
    todos("article img").forEach((imagen) => (imagen.loading = "eager"));
    todos("article details").forEach((recuadro) => (recuadro.open = false));
    empezarEn(desde ?? bloques[0]);
  }

  function salir() {
    modo.remove("aula", "solo");
    history.replaceState(null, "", location.pathname);
    pasos[actual][0].scrollIntoView();
  }

  // Cada una de las funciones «tecla…» devuelve si usó la tecla.
  function teclaAlLeer({ key }) {
    if (key.toLowerCase() !== "a") return false;
    entrar(bloques.find((bloque) => arriba(bloque) >= -MARGEN));
    return true;
  }

  // Intro, el espacio y Esc quedan para el navegador, que elige o cierra.
  function teclaEnElMenu({ key, target }) {
    if (key === " " || !sentido(key)) return false;
    const vecino = sentido(key) > 0 ? target.nextElementSibling : target.previousElementSibling;
    vecino?.focus();
    return true;
  }

  // Mueve el deslizador elegido o, si no hay ninguno, el primero.
  function teclaEnUnoSolo({ key, target }) {
    const entrada = target.matches("input") ? target : ultimo().querySelector("input");
    if (!sentido(key)) return false;
    entrada.focus();
    entrada.parentElement.querySelector(`button[value="${sentido(key)}"]`).click();
    return true;
  }

  function teclaEnLaLeccion({ key, target, repeat }) {
    if (target.matches("input") && /^(Arrow|Home|End)/.test(key)) return false;
    if (sentido(key) > 0) {
      const sePasariaLaVotacion = repeat && ultimo().matches(".voto");
      if (!sePasariaLaVotacion) adelante();
    } else if (sentido(key) < 0) atras();
    else if (key === "Home") ir(0);
    else if (key === "Enter") pliegue()?.toggleAttribute("open");
    else if (key.toLowerCase() === "c") codigo();
    else if (key.toLowerCase() === "s") secciones();
    else return false;
    return true;
  }

  function tecla(evento) {
    const { key, target } = evento;
    if (evento.ctrlKey || evento.altKey || evento.metaKey || target.matches("[name=q]")) return false;
    if (!modo.contains("aula")) return teclaAlLeer(evento);
    if (menu.open) return teclaEnElMenu(evento);
    if (target.matches("button, summary, a") && [" ", "Enter"].includes(key)) return false;
    if (key === "Escape") {
      salir();
      return true;
    }
    return modo.contains("solo") ? teclaEnUnoSolo(evento) : teclaEnLaLeccion(evento);
  }

  function leerDireccion() {
    const pedido = new URLSearchParams(location.search);
    const ancla = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const desde = bloques.find((bloque) => bloque.contains(ancla) || ancla?.contains(bloque));
    if (pedido.has("solo") && desde?.matches(".explorador")) entrar(desde, true);
    else if (pedido.has("aula")) entrar(desde);
  }

  bloques.forEach((bloque, i) => {
    bloque.id ||= `bloque-${i}`;
    const sonLasOpciones = bloque.matches("p.voto + :is(ul, ol)");
    if (sonLasOpciones || /^\s*Antes de ejecutar/.test(bloque.textContent)) bloque.classList.add("voto");
  });
  for (const titulo of titulos) {
    const opcion = crear("button", { className: titulo.localName, textContent: titulo.textContent.replace("¶", "") });
    opcion.addEventListener("click", () => {
      menu.close();
      empezarEn(titulo);
    });
    menu.append(opcion);
  }
  menu.addEventListener("click", () => menu.close()); // También al tocar afuera.
  for (const [nombre, accion] of Object.entries({ atras, adelante, secciones, codigo, salir })) {
    barra.querySelector(`[name=${nombre}]`).addEventListener("click", accion);
  }
  interruptor.addEventListener("click", () => entrar());
  addEventListener("keydown", (evento) => {
    if (tecla(evento)) evento.preventDefault();
  });
  addEventListener("resize", encuadrar);
  addEventListener("load", encuadrar);
  addEventListener("toggle", encuadrar, { capture: true });
  addEventListener("hashchange", leerDireccion);
  leerDireccion();
}

todos("#aula").forEach(prepararAula);

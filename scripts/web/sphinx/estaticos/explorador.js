// Los cuadros de cada explorador ya están dibujados: aquí solo se elige cuál mostrar.

const SALTOS_A_LOS_VECINOS = [1, -1, 2, -2, 3];
const MS_POR_CUADRO = 500;
const CASI_ENTERO = 0.8; // Qué parte de una animación debe verse para que empiece sola.

function activar(explorador) {
  const { controles, cuadros } = JSON.parse(explorador.dataset.cuadros);
  const entradas = todos("input", explorador);
  const valores = todos(".mandos b", explorador);
  const imagen = explorador.querySelector("img");
  const angosta = explorador.querySelector("source");
  const texto = explorador.querySelector("pre");
  const estado = explorador.querySelector("[role=status]");
  const descargas = new Descargas(dibujar);

  const posiciones = () => entradas.map((entrada) => entrada.valueAsNumber);

  // El último control es el que cambia más rápido.
  function cuadroEn(lugares) {
    let numero = 0;
    lugares.forEach((lugar, i) => (numero = numero * controles[i].valores.length + lugar));
    return cuadros[numero];
  }

  function direccion(cuadro) {
    const enUnTelefono = angosta && matchMedia(angosta.media).matches;
    return enUnTelefono && cuadro.angosta ? cuadro.angosta.src : cuadro.src;
  }

  // Los cuadros a los que se llega moviendo un poco un solo control.
  function vecinos() {
    const cercanos = [];
    for (const salto of SALTOS_A_LOS_VECINOS) {
      controles.forEach((control, i) => {
        const lugares = posiciones();
        lugares[i] += salto;
        if (lugares[i] in control.valores) cercanos.push(cuadroEn(lugares));
      });
    }
    return cercanos;
  }

  function bajar() {
    descargas.pedir(direccion(cuadroEn(posiciones())), vecinos().map(direccion));
  }

  // Mientras llega la figura, la anterior queda desteñida.
  function dibujar() {
    const cuadro = cuadroEn(posiciones());
    const src = direccion(cuadro); // Un cuadro sin resultado no tiene.
    const enCamino = src && !descargas.llego(src) && !descargas.sePerdio(src);
    explorador.ariaBusy = enCamino ? "true" : null;
    estado.textContent = descargas.sePerdio(src) ? "No se pudo cargar la figura: revisar la conexión." : "";
    if (!enCamino) imagen.style.visibility = descargas.llego(src) ? "" : "hidden";
    if (descargas.llego(src)) {
      if (angosta) angosta.srcset = (cuadro.angosta ?? cuadro).src;
      imagen.src = cuadro.src;
      imagen.alt = cuadro.alt;
    }
    bajar();
  }

  function rotular() {
    entradas.forEach((entrada, i) => {
      entrada.ariaValueText = controles[i].valores[entrada.value];
      valores[i].textContent = entrada.ariaValueText;
    });
  }

  function mostrar() {
    rotular();
    texto.innerHTML = cuadroEn(posiciones()).texto;
    descargas.reintentar();
    dibujar();
  }

  for (const variante of new Set(cuadros.map((cuadro) => cuadro.texto))) {
    reservarLugar(texto, crear("div", { className: "salida", innerHTML: variante }));
  }
  controles.forEach(({ rotulo, valores: variantes }, i) => {
    for (const variante of variantes) {
      reservarLugar(valores[i].parentElement, crear("strong", { textContent: `${rotulo}: ${variante}` }));
    }
  });

  // En una red lenta, los controles se pueden mover antes de que llegue este guion.
  const yaMovido = entradas.some((entrada) => entrada.value !== entrada.defaultValue);
  if (yaMovido) mostrar();
  else rotular();
  explorador.addEventListener("input", mostrar);
  new IntersectionObserver((vistas) => {
    if (vistas.at(-1).isIntersecting) bajar();
  }).observe(explorador);

  manejar(explorador, entradas);
  const animada = entradas.find((_, i) => controles[i].animado);
  if (animada) animar(explorador, animada, yaMovido);
}

// Apila, invisible, otro contenido que puede tener el elemento: al cambiarlo, nada se corre.
function reservarLugar(elemento, variante) {
  variante.classList.add("reserva");
  elemento.parentElement.classList.add("pila");
  elemento.parentElement.append(variante);
}

function mover(entrada, lugar) {
  entrada.value = lugar;
  entrada.dispatchEvent(new Event("input", { bubbles: true }));
}

function traerALaVista(explorador) {
  explorador.scrollIntoView({ block: "nearest" });
}

// Solo el teclado desplaza la página: bajo un dedo o un ratón, el toque siguiente caería en otro lado.
function manejar(explorador, entradas) {
  explorador.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible")) traerALaVista(explorador);
  });
  explorador.querySelector(".reiniciar").addEventListener("click", () => {
    entradas.forEach((entrada) => mover(entrada, entrada.defaultValue));
  });
  for (const entrada of entradas) {
    for (const boton of todos("button", entrada.parentElement)) {
      boton.addEventListener("click", () => mover(entrada, entrada.valueAsNumber + Number(boton.value)));
    }
    // El navegador cancela el toque cuando resulta ser un desplazamiento de la página.
    let antes;
    entrada.addEventListener("pointerdown", () => (antes = entrada.value));
    entrada.addEventListener("pointercancel", () => mover(entrada, antes));
    entrada.addEventListener("keydown", ({ key }) => {
      if (/Arrow|Home|End/.test(key)) traerALaVista(explorador);
    });
  }
}

// Se reproduce una vez al quedar a la vista, y se detiene cuando alguien toca un control.
function animar(explorador, entrada, yaMovido) {
  const boton = explorador.querySelector(".reproducir");
  let reloj = null;
  let empiezaSola = !yaMovido && !matchMedia("(prefers-reduced-motion: reduce)").matches;

  function reproducir(enMarcha) {
    empiezaSola = false;
    clearInterval(reloj);
    reloj = enMarcha ? setInterval(avanzar, MS_POR_CUADRO) : null;
    boton.textContent = enMarcha ? "Pausar" : "▶\ufe0e Reproducir";
    explorador.querySelector("pre").ariaLive = enMarcha ? "off" : "polite";
  }

  function avanzar() {
    if (explorador.ariaBusy) return;
    mover(entrada, entrada.value === entrada.max ? 0 : entrada.valueAsNumber + 1);
    if (entrada.value === entrada.max) reproducir(false);
  }

  function alVerse(vistas) {
    const visible = vistas.at(-1).intersectionRatio;
    if (visible >= CASI_ENTERO && empiezaSola) {
      mover(entrada, 0);
      reproducir(true);
    } else if (visible === 0 && reloj) {
      reproducir(false);
    }
  }

  boton.addEventListener("click", () => {
    if (!reloj) traerALaVista(explorador);
    reproducir(!reloj);
  });
  for (const control of todos(".control, .reiniciar", explorador)) {
    control.addEventListener("click", () => reproducir(false));
    control.addEventListener("input", ({ isTrusted }) => {
      if (isTrusted) reproducir(false);
    });
  }
  new IntersectionObserver(alVerse, { threshold: [0, CASI_ENTERO] }).observe(explorador);
}

todos(".explorador").forEach(activar);

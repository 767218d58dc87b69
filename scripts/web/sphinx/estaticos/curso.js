// Los cuadros de cada explorador ya están dibujados: aquí solo se elige cuál mostrar.

const VECINOS = [1, -1, 2, -2];

function activar(explorador) {
  const { controles, cuadros } = JSON.parse(explorador.lastElementChild.dataset.cuadros);
  const entradas = [...explorador.querySelectorAll("input")];
  const imagen = explorador.querySelector("img");
  const texto = explorador.querySelector("pre");

  const posiciones = () => entradas.map((entrada) => entrada.valueAsNumber);
  const cuadroEn = (lugares) =>
    cuadros[lugares.reduce((n, lugar, i) => n * controles[i].valores.length + lugar, 0)];

  function cargar(cuadro) {
    if (!cuadro.src) return Promise.resolve();
    return (cuadro.carga ??= new Promise((onload, onerror) => {
      cuadro.copia = Object.assign(new Image(), { onload, onerror, src: cuadro.src });
    }).catch((error) => {
      cuadro.carga = null; // Se reintenta en el próximo movimiento.
      throw error;
    }));
  }

  function adelantar() {
    for (const salto of VECINOS) {
      controles.forEach(({ valores }, i) => {
        const lugares = posiciones();
        lugares[i] += salto;
        if (lugares[i] in valores) cargar(cuadroEn(lugares)).catch(() => {});
      });
    }
  }

  function rotular() {
    entradas.forEach((entrada, i) => {
      const valor = controles[i].valores[entrada.value];
      entrada.nextElementSibling.textContent = valor;
      entrada.setAttribute("aria-valuetext", valor);
    });
  }

  // La figura y su texto cambian juntos, y solo si los controles siguen en ese lugar.
  async function mostrar() {
    rotular();
    const cuadro = cuadroEn(posiciones());
    explorador.setAttribute("aria-busy", true);
    const llego = await cargar(cuadro).then(() => true, () => false);
    if (cuadro !== cuadroEn(posiciones())) return;
    explorador.removeAttribute("aria-busy");
    imagen.style.visibility = llego && cuadro.src ? "" : "hidden";
    if (llego && cuadro.src) Object.assign(imagen, { src: cuadro.src, alt: cuadro.alt });
    texto.innerHTML = llego ? cuadro.texto : "No se pudo cargar la figura: revisar la conexión.";
    adelantar();
  }

  rotular();
  explorador.addEventListener("input", mostrar);
  new IntersectionObserver((vistas) => vistas.at(-1).isIntersecting && adelantar(), {
    rootMargin: "400px",
  }).observe(explorador);
}

document.querySelectorAll(".explorador").forEach(activar);

// En un teléfono, tocar una figura la amplía.
for (const figura of document.querySelectorAll(".figura")) {
  figura.addEventListener("click", () => figura.classList.toggle("ampliada"));
}

// El tema trae estos rótulos solo en inglés.
for (const [selector, rotulo] of [
  ["#__navigation", "Mostrar u ocultar las páginas del curso"],
  ["#__toc", "Mostrar u ocultar las secciones de esta página"],
  [".theme-toggle", "Cambiar entre fondo claro, oscuro y automático"],
]) {
  document.querySelectorAll(selector).forEach((e) => e.setAttribute("aria-label", rotulo));
}

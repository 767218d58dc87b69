// Los retoques de todas las páginas.

const todos = (selector, raiz = document) => [...raiz.querySelectorAll(selector)];
const crear = (etiqueta, propiedades) => Object.assign(document.createElement(etiqueta), propiedades);

// En un teléfono, tocar una figura la amplía.
for (const figura of todos(".ancha")) {
  figura.addEventListener("click", () => figura.classList.toggle("ampliada"));
}

// Lo que no cabe a lo ancho avisa que se puede desplazar.
const PIXELES_DE_TOLERANCIA = 4;
for (const caja of todos(".formula, .table-wrapper, .salida, .highlight pre, p:has(math)")) {
  const revisar = () => {
    const sobra = caja.scrollWidth - caja.clientWidth;
    caja.classList.toggle("cortado", sobra > PIXELES_DE_TOLERANCIA);
    caja.classList.toggle("sigue", sobra - caja.scrollLeft > PIXELES_DE_TOLERANCIA);
  };
  new ResizeObserver(() => requestAnimationFrame(revisar)).observe(caja);
  caja.addEventListener("scroll", revisar);
  document.fonts.addEventListener("loadingdone", revisar);
}

// Los paneles laterales se cierran al elegir un destino.
for (const enlace of todos(".sidebar-drawer a, .toc-drawer a")) {
  enlace.addEventListener("click", () => {
    for (const panel of todos(".sidebar-toggle")) panel.checked = false;
  });
}

// Sin un servidor, el navegador mostraría la notebook en vez de guardarla. Su guion llama a guardar.
for (const enlace of location.protocol === "file:" ? todos(".descarga") : []) {
  enlace.addEventListener("click", (evento) => {
    evento.preventDefault();
    window.guardar = (texto) => {
      const href = URL.createObjectURL(new Blob([texto], { type: "application/x-ipynb+json" }));
      crear("a", { href, download: enlace.download }).click();
    };
    document.head.append(crear("script", { src: `${enlace.href}.js` }));
  });
}

// El tema trae estos rótulos solo en inglés.
for (const [selector, rotulo] of [
  ["#__navigation", "Mostrar u ocultar las páginas del curso"],
  ["#__toc", "Mostrar u ocultar las secciones de esta página"],
  [".theme-toggle", "Cambiar entre fondo claro, oscuro y automático"],
]) {
  todos(selector).forEach((elemento) => elemento.setAttribute("aria-label", rotulo));
}

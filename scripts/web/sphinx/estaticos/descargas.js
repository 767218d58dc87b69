// Baja las imágenes de un explorador de a una, para que en una red lenta no compitan entre sí.

const MS_DE_PACIENCIA = 10000; // Una imagen que tarda más se da por perdida.

class Descargas {
  #llegadas = new Map(); // De cada dirección, su imagen: así el navegador la conserva.
  #perdidas = new Set();
  #enCurso = null;

  // Llama a alTerminar cada vez que una imagen llega o se pierde.
  constructor(alTerminar) {
    this.alTerminar = alTerminar;
  }

  llego(src) {
    return this.#llegadas.has(src);
  }

  sePerdio(src) {
    return this.#perdidas.has(src);
  }

  reintentar() {
    this.#perdidas.clear();
  }

  // La elegida no espera a ninguna otra. Las vecinas bajan cuando no hay nada más que hacer.
  pedir(elegida, vecinas) {
    const falta = (src) => src && !this.llego(src) && !this.sePerdio(src);
    if (falta(elegida) && this.#enCurso?.src !== elegida) this.#soltar();
    const siguiente = [elegida, ...vecinas].find(falta);
    if (siguiente && !this.#enCurso) this.#bajar(siguiente);
  }

  #bajar(src) {
    const imagen = new Image();
    const terminar = () => {
      this.#soltar();
      this.alTerminar();
    };
    imagen.onload = () => {
      this.#llegadas.set(src, imagen);
      terminar();
    };
    imagen.onerror = () => {
      this.#perdidas.add(src);
      terminar();
    };
    const plazo = setTimeout(imagen.onerror, MS_DE_PACIENCIA);
    this.#enCurso = { src, imagen, plazo };
    imagen.src = src;
  }

  // Quitarle la dirección a una imagen interrumpe su descarga.
  #soltar() {
    if (!this.#enCurso) return;
    const { src, imagen, plazo } = this.#enCurso;
    clearTimeout(plazo);
    imagen.onload = null;
    imagen.onerror = null;
    if (!this.llego(src)) imagen.removeAttribute("src");
    this.#enCurso = null;
  }
}

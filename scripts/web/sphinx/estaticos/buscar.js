// Busca en INDICE los pasajes que tienen todas las palabras, sin distinguir mayúsculas ni tildes.

const LETRAS_DEL_EXTRACTO = 220;
const LETRAS_ANTES_DEL_HALLAZGO = 70;
const SEPARADORES = /[\s"«»¿?¡!,;]+/;
const COMIENZO = "(?<![\\p{L}\\p{N}])";
// Los símbolos que no están en el teclado se buscan por su nombre.
const SIMBOLOS = new Map(
  Object.entries({
    alfa: "α", beta: "β", delta: "δ", epsilon: "[εϵ]", theta: "θ", lambda: "λ", mu: "μ", pi: "π", rho: "ρ",
    sigma: "σ", tau: "τ", chi: "χ", ji: "χ", cuadrado: "²", chi2: "χ²", chicuadrado: "χ²", jicuadrado: "χ²",
  }),
);

// Conserva el largo, para que una posición valga también en el texto original.
function llano(texto) {
  const sinTilde = (letra) => letra.normalize("NFD")[0].toLowerCase();
  return texto.replace(/\p{L}/gu, (letra) => (letra.length > 1 ? letra : sinTilde(letra)));
}

function literal(texto) {
  return texto.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

// Las maneras en que una palabra puede estar en el texto, como una expresión regular.
function patron(palabra) {
  const singular = palabra.replace(/(?<=\p{L}{4})e?s$/u, "");
  const maneras = [`${COMIENZO}${literal(singular)}\\p{L}*`];
  // Entera, pero con otros espacios o guiones: «montecarlo» halla «Monte Carlo».
  const letras = [...palabra.replaceAll("-", "")].map(literal);
  if (letras.length) maneras.push(`${COMIENZO}${letras.join("[\\s-]?")}(?!\\p{L})`);
  const simbolo = SIMBOLOS.get(letras.join(""));
  if (simbolo) maneras.push(simbolo);
  return maneras.join("|");
}

// Los textos y los <mark> que rodean al primer hallazgo, sin cortar palabras.
function extracto(texto, patrones) {
  const hallazgos = [...llano(texto).matchAll(new RegExp(patrones.join("|"), "gu"))];
  const desde = texto.lastIndexOf(" ", hallazgos[0].index - LETRAS_ANTES_DEL_HALLAZGO) + 1;
  const espacioFinal = texto.indexOf(" ", desde + LETRAS_DEL_EXTRACTO);
  const hasta = espacioFinal < 0 ? texto.length : espacioFinal;
  const partes = [desde ? "… " : ""];
  let lugar = desde;
  for (const hallazgo of hallazgos.filter(({ index }) => index < hasta)) {
    partes.push(texto.slice(lugar, hallazgo.index));
    lugar = hallazgo.index + hallazgo[0].length;
    partes.push(crear("mark", { textContent: texto.slice(hallazgo.index, lugar) }));
  }
  return [...partes, texto.slice(lugar, hasta), hasta < texto.length ? " …" : ""];
}

// Un resultado por sección; primero, las que tienen lo buscado en el título.
function buscar(patrones) {
  const expresiones = patrones.map((escrito) => new RegExp(escrito, "u"));
  const tieneAlguna = (texto) => expresiones.some((expresion) => expresion.test(llano(texto)));
  const tieneTodas = (texto) => expresiones.every((expresion) => expresion.test(llano(texto)));
  const resultados = [];
  for (const [pagina, secciones] of Object.entries(INDICE)) {
    const archivo = pagina.split("/").map(encodeURIComponent).join("/");
    for (const { titulo, parte, pasajes } of secciones) {
      // A un título lo completa el de su parte: «3.2» está en «Ejercicios».
      const enElTitulo = tieneAlguna(titulo) && tieneTodas(`${parte} › ${titulo}`);
      const [encabezado, ...cuerpo] = pasajes;
      const hallado = cuerpo.find(([, texto]) => tieneTodas(texto));
      if (!hallado && !enElTitulo) continue;
      const [ancla, texto] = hallado ?? encabezado;
      const lugar = titulo === secciones[0].titulo ? titulo : `${secciones[0].titulo} › ${titulo}`;
      resultados.push({ href: `${archivo}.html#${ancla}`, lugar, texto, enElTitulo });
    }
  }
  return resultados.sort((a, b) => b.enElTitulo - a.enElTitulo);
}

function contar(secciones) {
  if (secciones === 0) return "Ninguna sección habla";
  return secciones === 1 ? "Una sección habla" : `${secciones} secciones hablan`;
}

function responder(consulta) {
  const patrones = llano(consulta).split(SEPARADORES).filter(Boolean).map(patron);
  const resultados = patrones.length ? buscar(patrones) : [];
  document.querySelector(".buscador input").value = consulta;
  document.getElementById("cuantos").textContent = `${contar(resultados.length)} de «${consulta}».`;
  for (const { href, lugar, texto } of resultados) {
    const renglon = crear("li");
    renglon.append(crear("a", { href, textContent: lugar }), ...extracto(texto, patrones));
    document.getElementById("resultados").append(renglon);
  }
}

const consulta = new URLSearchParams(location.search).get("q")?.normalize().trim();
if (consulta) responder(consulta);

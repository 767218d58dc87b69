"""El resultado de cada entrega, y el de cada estudiante, que puede tener varias o ninguna."""

from dataclasses import dataclass, replace

from .autores import Autoria, identificar
from .clave import MAYOR_NUMERO, Clave
from .entregas import Entrega

APROBADA = "Aprobada"
SIN_NOMBRE = "Aprobada, sin nombre"
NO_APROBADA = "No aprobada"
OTRO_ARCHIVO = "Usó otro archivo"
REVISAR = "Revisar"
NO_ENTREGO = "No entregó"
SIN_CORREGIR = "Sin corregir"  # Solo de una entrega: a quien no tiene otra le queda «Revisar».


@dataclass(frozen=True)
class Veredicto:
    resultado: str
    detalle: str = ""
    entrega: Entrega = Entrega("")
    autores: tuple[str, ...] = ()  # Los archivos que les tocaron. Si hay varios, no se sabe cuál.
    con_nombre: bool = False


@dataclass(frozen=True)
class Corrector:
    clave: Clave
    reparto: dict[str, str]  # El nombre de quien recibió cada archivo. Sin lista, está vacío.
    entregas: list[Entrega]

    def juzgar(self, entrega: Entrega) -> Veredicto:
        autoria = identificar(entrega, self.reparto)
        autores = autoria.posibles
        es_de_la_clave = entrega.archivo in self.clave.correctos
        if es_de_la_clave and not autoria.con_nombre_entero and entrega.archivo not in autores:
            autores = [*autores, entrega.archivo]

        problema = self._problema(entrega, autores)
        if problema:
            resultado, detalle = SIN_CORREGIR, problema
        else:
            resultado, detalle = self._comparar(entrega, autores[0], autoria)

        con_nombre = bool(autoria.posibles)
        if resultado == APROBADA and self.reparto and not con_nombre:
            resultado = SIN_NOMBRE
        return Veredicto(resultado, detalle, entrega, tuple(autores), con_nombre)

    def calificar(self, veredictos: list[Veredicto]) -> dict[str, Veredicto]:
        """Uno por archivo, salvo los que sobraron del reparto y nadie usó."""
        notas = {}
        for archivo in self.clave.correctos:
            suyos = [veredicto for veredicto in veredictos if archivo in veredicto.autores]
            if suyos or archivo in self.reparto or not self.reparto:
                notas[archivo] = _combinar(suyos)
        return notas

    def _problema(self, entrega: Entrega, autores: list[str]) -> str:
        """Por qué no se la puede comparar con la clave; si se puede, un texto vacío."""
        if entrega.problema:
            return entrega.problema
        if len(entrega.numeros) not in self.clave.cantidades:
            pedidos = max(self.clave.cantidades)
            return f"La línea trae {len(entrega.numeros)} números, y el ejercicio pide {pedidos}."
        if any(n.is_integer() and n > MAYOR_NUMERO for n in entrega.numeros):
            return "Trae enteros enormes. Una planilla en español lee 10.931 como 10 931."
        if not autores:
            return f"No trae un nombre conocido, y «{entrega.archivo}» no está en la clave."
        if len(autores) > 1:
            posibles = " o de ".join(self.reparto.get(autor, autor) for autor in autores)
            return f"Puede ser de {posibles}. La línea dice {self._citar(entrega.archivo)}."
        return ""

    def _comparar(self, entrega: Entrega, propio: str, autoria: Autoria) -> tuple[str, str]:
        """El resultado y su detalle, para quien recibió el archivo `propio`."""
        errores = self.clave.errores(entrega.numeros, propio)
        coinciden = [a for a in self.clave.correctos if not self.clave.errores(entrega.numeros, a)]
        declarado = f"La línea dice {self._citar(entrega.archivo)}."

        if entrega.archivo != propio and entrega.archivo in self.clave.correctos:
            if not errores and entrega.archivo not in coinciden:
                return APROBADA, f"{declarado} Los números son los de su propio archivo."
            # Un archivo que sobró pudo habérselo dado quien dicta el curso.
            return OTRO_ARCHIVO if entrega.archivo in self.reparto else REVISAR, declarado

        aclaracion = "" if entrega.archivo == propio else f"{declarado} "
        if not errores:
            return APROBADA, aclaracion.strip()

        # Un error puede caer por azar dentro de la tolerancia de otro archivo. Solo se acusa si
        # repite, cifra por cifra, las dos partes de lo que otro entregó.
        identicas = [e for e in self.entregas if e.numeros == entrega.numeros]
        originales = [e.archivo for e in identicas if e.archivo in coinciden]
        if originales and autoria.posibles and len(self.clave.medias) > 1:
            original = self._citar(originales[0])
            return OTRO_ARCHIVO, f"Repite, cifra por cifra, los números entregados con {original}."
        if coinciden and self.clave.medias <= set(errores):
            ajenos = " y para ".join(map(self._citar, coinciden))
            detalle = f"Los números están mal para su archivo, pero bien para {ajenos}."
            return REVISAR, f"{aclaracion}{detalle} Puede ser una copia o una casualidad."

        correctos = self.clave.correctos[propio]
        fallas = [
            f"{self.clave.columnas[i]}: {entrega.numeros[i]:.3f} en vez de {correctos[i]:.3f}"
            for i in errores
        ]
        return NO_APROBADA, aclaracion + "; ".join(fallas) + "."

    def _citar(self, archivo: str) -> str:
        return f"{archivo} (de {self.reparto[archivo]})" if archivo in self.reparto else archivo


def _combinar(suyos: list[Veredicto]) -> Veredicto:
    """Entre entregas que se contradicen no se elige: no se sabe cuál es la última."""
    if not suyos:
        return Veredicto(NO_ENTREGO)
    corregidos = [veredicto for veredicto in suyos if veredicto.resultado != SIN_CORREGIR]
    principal = max(corregidos or suyos, key=lambda veredicto: veredicto.con_nombre)
    resultados = {APROBADA if v.resultado == SIN_NOMBRE else v.resultado for v in corregidos}
    anonimas_repetidas = len(corregidos) > 1 and not principal.con_nombre
    resultado = principal.resultado if len(resultados) == 1 and not anonimas_repetidas else REVISAR

    detalle = principal.detalle
    if len(suyos) > 1:
        cada_una = ", ".join(f"«{veredicto.resultado}»" for veredicto in suyos)
        detalle += f" Tiene {len(suyos)} filas en la hoja «Entregas»: {cada_una}."
    return replace(principal, resultado=resultado, detalle=detalle.strip())

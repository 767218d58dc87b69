"""Qué significan, en castellano, los errores de Python y de torch más frecuentes."""

import re

from .textos import POR_FILA

# Se busca cada expresión en el tipo y el mensaje del error; vale la primera que esté.
CONSEJOS = {
    r"xor|for \^": "En Python la potencia se escribe **; el signo ^ es otra operación.",
    r"bitwise_|for [&|]": "& y | unen condiciones, cada una entre paréntesis: (a < x) & (x < b).",
    r"Boolean value|truth value": (
        "if, and, or, min, max y a < x < b necesitan un solo valor, y uno de ellos recibe un "
        "vector. Con vectores, dos condiciones se unen así: (a < x) & (x < b)."
    ),
    r"\bout=|argument 'axis'|'dim' must be int, not None|ndarray' and 'Tensor'|Concatenation": (
        "NumPy no siempre acepta un tensor. Sirven sus propios métodos, como x.sum() y x.mean(), o "
        "convertirlo antes con np.asarray(x)."
    ),
    r"must be Tensor, not|of arguments - got \((float|int)|tuple of Tensors|expected Tensor as": (
        "Esa función de torch espera un tensor y recibe otra cosa. Se la convierte con "
        "torch.tensor(x); para un número común sirven también math, ** 0.5 y min."
    ),
    r"'(float|int|list)' object has no attr": "Ese valor no es un tensor, ni tiene sus métodos.",
    r"only one element|converted to (Python )?[Ss]calar": "Se usa un vector donde va un número.",
    r"Got: Bool": "Antes de promediar condiciones hay que convertirlas en números, con .double().",
    r"must match the size|broadcast|size mismatch|cannot be multiplied|inconsistent tensor size": (
        "Se combinan formas que no encajan. Se alinean por el último eje: un vector cuenta como "
        "fila, y x[:, None], como columna."
    ),
    r"unexpected keyword argument 'dim'": POR_FILA,
    r"only integers|indices must be": "Un índice debe ser entero: n / 2 no lo es, y n // 2, sí.",
    r"Dimension out of range|is out of bounds for array of dim": "Ese tensor no tiene tal eje.",
    r"OverflowError": "Un número desbordó: math.exp, por ejemplo, no admite más de 709.",
    r"ZeroDivisionError": "Se divide por cero. También da cero math.exp(x), si x < −745.",
    r"NameError|UnboundLocalError": "Ese nombre no tiene valor: no se lo definió ni se lo importó.",
    r"\(\) (takes|missing) .* positional": "Una función recibe otra cantidad de argumentos.",
    r"_or_method|'method'|'function'": "Se usa una función sin los paréntesis que la llaman.",
    r"is not callable": "Se llama a algo que no es una función. Producto: a * b. Índice: a[b].",
}


def aconsejar(error: Exception) -> str:
    """El consejo que corresponde a un error, si hay alguno."""
    mensaje = f"{type(error).__name__}: {error}"
    for expresion, consejo in CONSEJOS.items():
        if re.search(expresion, mensaje, re.DOTALL):
            return consejo
    return ""

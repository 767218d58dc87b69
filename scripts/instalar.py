"""Prepara el entorno .venv, usando solo la biblioteca estándar."""

import os
import platform
import re
import subprocess
import sys
import sysconfig

from .notebooks import RAIZ

ENTORNO = RAIZ / ".venv"
PYTHON = ENTORNO / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TORCH_SIN_CUDA = "https://download.pytorch.org/whl/cpu"
RUTA_MAS_LARGA = 95  # Windows admite 260 caracteres, y lo instalado agrega hasta 165.


def impedimento() -> str:
    """Por qué no hay paquetes para esta computadora; nada, si los hay."""
    sistema = platform.system()
    procesador = platform.machine()
    if sys.version_info >= (3, 16):
        return "sus paquetes existen para Python 3.11 a 3.15, y este es más nuevo"
    if sistema == "Windows":
        if sysconfig.get_platform() != "win-amd64":
            return "en Windows, torch necesita un Python de 64 bits para Intel o AMD"
    elif sistema == "Darwin":
        if procesador != "arm64":
            return "ya no hay torch para una Mac con procesador Intel, ni para su Python"
        if _numeros(platform.mac_ver()[0]) < (14,):
            return "torch necesita macOS 14 o posterior"
    elif sistema == "Linux" and procesador in ("x86_64", "aarch64"):
        libc, version = platform.libc_ver()
        if libc != "glibc" or _numeros(version) < (2, 28):
            return "torch necesita un Linux con glibc 2.28 o posterior"
    else:
        return f"no hay torch para {sistema} con procesador {procesador}"
    return ""


def _numeros(version: str) -> tuple[int, ...]:
    return tuple(int(numero) for numero in re.findall(r"\d+", version))


def preparar() -> None:
    """Instala el curso en .venv. El sello queda vacío mientras dura la instalación."""
    sello = ENTORNO / "instalado.txt"
    pedido = "\n".join([str(RAIZ), _leer("requirements.txt"), _leer("requirements-torch.txt")])
    instalado = sello.read_text("utf-8") if sello.exists() else ""
    funciona = _funciona()
    if instalado == pedido and funciona:
        return
    if motivo := impedimento():
        sys.exit(
            f"El curso no se puede instalar aquí: {motivo}.\nEn Colab funciona igual: "
            "«python curso.py colab CARPETA» escribe las notebooks para subirlas allí."
        )
    activado = os.path.realpath(sys.prefix) == os.path.realpath(ENTORNO)
    if activado and not funciona:
        sys.exit("Para rehacer .venv, salir de él con «deactivate» y repetir la orden.")
    print("Instalando el curso en .venv; puede tardar varios minutos.", flush=True)
    se_puede_actualizar = activado or (instalado and funciona)
    if not se_puede_actualizar:
        _apartar_el_anterior()
        _crear_el_entorno()
    sello.write_text("", "utf-8")
    if platform.system() == "Linux" and not _pip_tiene_fuentes_propias():
        _instalar_torch_sin_cuda()
    _instalar("requirements.txt")
    sello.write_text(pedido, "utf-8")


def _apartar_el_anterior() -> None:
    """Solo le cambia el nombre a .venv. Si es un enlace, la carpeta a la que apunta no se toca."""
    if not os.path.lexists(ENTORNO):
        return
    numero = 1
    while os.path.lexists(f"{ENTORNO}-anterior-{numero}"):
        numero += 1
    apartado = f"{ENTORNO}-anterior-{numero}"
    try:
        ENTORNO.rename(apartado)
    except OSError as error:
        sys.exit(
            f"Hace falta un .venv nuevo, y no se pudo apartar el que hay: {error.strerror}.\n"
            "Cerrar los programas que lo usen y repetir la orden, o cambiarle el nombre a mano."
        )
    print(
        "El .venv que había dejó de funcionar, quedó a medio instalar o no es de este curso.\n"
        f"No se borró nada: ahora se llama {apartado}.",
        flush=True,
    )


def _crear_el_entorno() -> None:
    if subprocess.call([sys.executable, "-m", "venv", str(ENTORNO)]):
        sys.exit(
            "No se pudo crear .venv; el motivo está arriba. Si nombra a ensurepip, en Debian o "
            "Ubuntu hay que instalar el paquete python3-venv."
        )


def _funciona() -> bool:
    """Si el Python de .venv arranca y encuentra sus paquetes, que son de una sola versión."""
    prueba = "import os, sysconfig; os.listdir(sysconfig.get_path('purelib'))"
    try:
        return subprocess.run([PYTHON, "-I", "-c", prueba], capture_output=True).returncode == 0
    except OSError:
        return False


def agregar(requisitos: str) -> None:
    """Suma a .venv los paquetes de otro archivo, la primera vez que hacen falta."""
    sello = ENTORNO / requisitos
    if not sello.exists() or sello.read_text("utf-8") != _leer(requisitos):
        print(f"Instalando {requisitos} en .venv.", flush=True)
        _instalar(requisitos)
        sello.write_text(_leer(requisitos), "utf-8")


def _pip_tiene_fuentes_propias() -> bool:
    """Quien configuró un espejo o una carpeta de paquetes no espera que se consulte otro sitio."""
    ajustes = subprocess.check_output([PYTHON, "-m", "pip", "config", "list"])
    return bool(re.search(rb"(index-url|find-links|no-index)=", ajustes))


def _instalar_torch_sin_cuda() -> None:
    if not _pip("--no-deps", "--index-url", TORCH_SIN_CUDA, "-r", "requirements-torch.txt"):
        print(
            "No se pudo bajar el torch liviano. Se intenta con el común, que pesa unos 3 GB; "
            "Ctrl+C lo cancela.",
            flush=True,
        )


def _instalar(requisitos: str) -> None:
    if _pip("-r", requisitos):
        return
    consejo = "Si fue la conexión, repetir la orden; si no, consultar docs/instalacion.md."
    if platform.system() == "Windows" and len(str(RAIZ)) > RUTA_MAS_LARGA:
        consejo = r"La ruta del curso es muy larga para Windows: moverlo, por ejemplo, a C:\curso."
    sys.exit(f"Falló la instalación. {consejo}")


def _pip(*opciones: str) -> bool:
    return subprocess.call([PYTHON, "-m", "pip", "install", *opciones], cwd=RAIZ) == 0


def _leer(requisitos: str) -> str:
    return (RAIZ / requisitos).read_text("utf-8")

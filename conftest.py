import gc
import os

# Una barra de progreso depende de lo ocupada que esté la máquina, y nbval la tomaría por un cambio.
os.environ["TQDM_DISABLE"] = "1"


def pytest_collection_finish():
    gc.freeze()  # El recolector deja de revisar, una y otra vez, todo lo que ya se importó.

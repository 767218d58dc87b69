import os

# Una barra de progreso depende de lo ocupada que esté la máquina, y nbval la tomaría por un cambio.
os.environ["TQDM_DISABLE"] = "1"

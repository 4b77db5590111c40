"""What the command and the window both do before they load anything heavy."""

import atexit
import gc
import os


def start_lean() -> None:
    # Numpy's own threads spin after each small matrix product, on the cores that the games need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, so collecting is wasted then and at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)

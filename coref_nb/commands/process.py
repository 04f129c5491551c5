"""Settings of the whole process, which a command may choose and a library may not."""

import ctypes
import gc
import os
import sys

# glibc's mallopt parameters. Each batch frees what the next one needs, so handing it back only costs page faults.
_KEEP_FREED_MEMORY = {
    "M_TRIM_THRESHOLD": (-1, 256 << 20),
    "M_TOP_PAD": (-2, 64 << 20),
    "M_MMAP_THRESHOLD": (-3, 32 << 20),
}


def tune_process() -> None:
    """Call this before NumPy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # We use no BLAS, and its idle threads spin on our cores.
    gc.set_threshold(10_000)  # Imports make many objects and no garbage.
    sys.setswitchinterval(0.0005)  # A thread that comes out of a kernel soon gets to start the next.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for parameter, value in _KEEP_FREED_MEMORY.values():
            mallopt(parameter, value)

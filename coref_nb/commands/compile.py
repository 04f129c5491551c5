"""`compile`."""

import warnings

from coref_nb.commands.console import Threads, progress_bar
from coref_nb.errors import InputError, InputWarning


def compile_kernels(threads: Threads = None) -> None:
    """Compile the kernels now, as when building an image, and print the folder that keeps them."""
    from coref_kernels.cache import writable_cache
    from coref_nb.base.parallel import thread_count
    from coref_nb.jobs.warm_up import compile_all

    try:
        folder = writable_cache()
    except (OSError, RuntimeError) as error:
        raise InputError(f"cannot write the kernel cache ({error}); set COREF_NB_CACHE to a writable folder") from None
    with progress_bar("Compiling") as update, warnings.catch_warnings(action="ignore", category=InputWarning):
        compile_all(thread_count(threads), update)
    print(folder)

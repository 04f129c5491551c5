"""Sparing a command the imports that Arrow and Numba try at their first use. It needs neither, and both are slow."""

import contextlib
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def _absent(package: str) -> Iterator[None]:
    class Finder:
        def find_spec(self, name: str, path: object = None, target: object = None) -> None:
            if name == package:
                raise ModuleNotFoundError(name)

    sys.meta_path.insert(0, finder := Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


def start_arrow() -> None:
    import pyarrow as pa

    with _absent("pandas"):
        pa.array([])


def start_numba() -> None:
    from coref_nb.corpus.strings import Strings

    with _absent("scipy.linalg"):
        _ = Strings.of([]).hashes

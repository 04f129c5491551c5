"""Sparing a command the imports that Arrow and Numba try at their first use. It needs neither, and both are slow."""

import contextlib
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor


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
    """Meanwhile another core unpacks the word-knowledge table."""
    from coref_nb.corpus.strings import Strings
    from coref_nb.language.knowledge import knowledge_table

    with ThreadPoolExecutor() as pool, _absent("scipy.linalg"):
        pool.submit(knowledge_table)
        _ = Strings.of([]).hashes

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


def start_numba(needs_model: bool, needs_annotator: bool) -> None:
    """Meanwhile another core unpacks the bundled weights."""
    from coref_nb.annotation.weights import bundled_weights
    from coref_nb.corpus.strings import Strings
    from coref_nb.language.knowledge import knowledge_table
    from coref_nb.model.file import load_model

    with ThreadPoolExecutor() as pool, _absent("scipy.linalg"):
        for load in [knowledge_table, *[load_model] * needs_model, *[bundled_weights] * needs_annotator]:
            pool.submit(load)
        _ = Strings.of([]).hashes

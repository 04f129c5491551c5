"""Shortening a command's start."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor


def start_arrow() -> None:
    """At its first use Arrow would import pandas, which is slow and not needed."""
    import pyarrow as pa

    class WithoutPandas:
        def find_spec(self, name: str, path: object = None, target: object = None) -> None:
            if name == "pandas":
                raise ModuleNotFoundError(name)

    sys.meta_path.insert(0, finder := WithoutPandas())
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(finder)


def start_numba(needs_model: bool, needs_annotator: bool) -> None:
    """Meanwhile another core unpacks the bundled weights."""
    from coref_kernels.jit import IS_INTERPRETED
    from coref_nb.annotation.weights import bundled_weights
    from coref_nb.corpus.strings import Strings
    from coref_nb.language.knowledge import knowledge_table
    from coref_nb.model.file import linear_stages, load_model

    with ThreadPoolExecutor(1) as pool:
        for load in [knowledge_table, *[bundled_weights] * needs_annotator]:
            pool.submit(load)
        _ = Strings.of([]).hashes
        stages = linear_stages(load_model()).values() if needs_model and not IS_INTERPRETED else ()
    threading.Thread(target=lambda: [stage.scorers for stage in stages]).start()

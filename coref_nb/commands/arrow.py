"""Starting Arrow, for the commands that write Parquet."""

import sys


def keep_arrow_from_importing_pandas() -> None:
    """Arrow looks for pandas once, at its first conversion. Importing it holds up every thread, and we never use it."""
    import pyarrow as pa

    class NoPandas:
        def find_spec(self, name: str, path: object = None, target: object = None) -> None:
            if name == "pandas":
                raise ModuleNotFoundError(name)

    sys.meta_path.insert(0, finder := NoPandas())
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(finder)

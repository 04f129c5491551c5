"""What further columns of a Parquet file cost in `predict` and `bulk`. A linear cost has a ratio near 1."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import typer

from coref_nb.commands.console import print_table
from measuring import PROGRAM, measure


def main(
    columns: Annotated[int, typer.Option(min=1, help="Of the narrower file. The wider has four times as many.")] = 4000,
    rows: Annotated[int, typer.Option(min=1)] = 1000,
    runs: Annotated[int, typer.Option(min=1, help="Report the least of so many.")] = 3,
) -> None:
    def cpu_seconds(command: str, width: int) -> float:
        numbers = {f"x{n}": values for n, values in enumerate(np.random.default_rng(0).random((width, rows)))}
        pq.write_table(pa.table({"text": ["Omar sold his boat."] * rows, **numbers}), file := folder / "rows.parquet")
        shutil.rmtree(folder / "shards", ignore_errors=True)
        out = folder / ("shards" if command == "bulk" else "out.parquet")
        return measure(*PROGRAM, command, file, "--out", out, "--threads", 1).cpu_seconds

    table = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cpu_seconds("bulk", 0)  # This fills the caches.
        for command in ("predict", "bulk"):
            turns = [[cpu_seconds(command, width) for width in (0, columns, 4 * columns)] for _ in range(runs)]
            start, narrow, wide = map(min, zip(*turns, strict=True))
            table.append([command, start, narrow, wide, (wide - start) / (narrow - start) / 4])
    print_table(["CPU s", "text alone", f"{columns} columns", f"{4 * columns} columns", "ratio per column"], table)


if __name__ == "__main__":
    typer.run(main)

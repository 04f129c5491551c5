"""Results as plain, aligned text that reads the same on a terminal, in a pipe and in a log."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from coref_nb.errors import printable


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], labels: int = 1) -> None:
    """The first `labels` columns are aligned to the left, and figures to the right."""
    lines = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(len(line[column]) for line in lines) for column in range(len(header))]
    for line in lines:
        cells = (
            cell.ljust(width) if column < labels else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        print("  ".join(cells).rstrip())


def _cell(value: Any) -> str:
    return f"{value:.2f}" if isinstance(value, float) else printable(str(value))


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))

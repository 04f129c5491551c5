"""What commands print: results as JSON or as plain, aligned text, and notes and progress on standard error."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any

import typer

from coref_nb.errors import printable

Threads = Annotated[int | None, typer.Option(min=1, help="Threads to use. [default: all cores]", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]


def note(message: str) -> None:
    print(message, file=sys.stderr)


@contextlib.contextmanager
def progress_bar(label: str, hidden: bool = False) -> Iterator[Callable[..., None]]:
    """Yield `update(done, total, status="")`, which draws only on a terminal. `total` may be None."""
    if hidden or not sys.stderr.isatty():
        yield lambda done, total, status="": None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    status_column = TextColumn("{task.fields[status]}", markup=False)
    columns = (TextColumn(label, markup=False), BarColumn(), status_column, TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(label, total=None, status="")
        yield lambda done, total, status="": progress.update(task, completed=done, total=total, status=status)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], labels: int = 1) -> None:
    """The first `labels` columns are aligned to the left, and figures to the right."""
    lines = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(len(line[column]) for line in lines) for column in range(len(header))]
    for line in lines:
        aligners = [str.ljust] * labels + [str.rjust] * (len(line) - labels)
        cells = (align(cell, width) for align, cell, width in zip(aligners, line, widths, strict=True))
        print("  ".join(cells).rstrip())


def _cell(value: Any) -> str:
    return f"{value:.2f}" if isinstance(value, float) else printable(str(value))


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))

"""What commands say beside their results: notes, warnings and progress, all on standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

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

"""The Typer app, and how failures reach the user. Commands import the library only when they run."""

import gc
import io
import logging
import os
import sys
import warnings
from typing import Annotated, Any

import typer

from coref_nb.commands.analyze import analyze
from coref_nb.commands.bulk import bulk
from coref_nb.commands.compile import compile_kernels
from coref_nb.commands.console import note
from coref_nb.commands.convert import convert
from coref_nb.commands.download import download
from coref_nb.commands.entities import entities
from coref_nb.commands.inspect import inspect
from coref_nb.commands.interrupts import stopping_on_signals
from coref_nb.commands.predict import predict
from coref_nb.commands.score import score, scorer
from coref_nb.commands.train import train
from coref_nb.errors import InputError, InputWarning
from coref_nb.resolver.compiling import on_first_compile

_HELP = ["--help", "-h"]

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": _HELP},
)
for _command in (train, predict, bulk, entities, score, scorer, analyze, convert, inspect, download):
    app.command()(_command)
app.command("compile")(compile_kernels)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"coref-nb {version('coref-nb')}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the release and exit.")
    ] = False,
) -> None:
    """Resolve, train, score and analyse coreference on a CPU."""
    if sys.stderr.isatty() and set(_HELP).isdisjoint(sys.argv):
        on_first_compile(lambda: note("Compiling kernels for this machine. Later runs use the cached result."))


_shown: dict[str, Warning | str] = {}  # Each batch, on any thread, may raise the same warning.


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    if _shown.setdefault(str(message), message) is message:
        note(f"warning: {message}")


@stopping_on_signals()
def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # BLAS's idle threads would spin on our cores.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own would hold 50 MB more.
    gc.set_threshold(500_000)  # Imports, the compiler and results make many objects, and little garbage.
    sys.setswitchinterval(5e-5)  # A thread that is between two kernels needs the GIL only briefly.
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would give a redirected stream a code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger("coref_nb").setLevel(logging.ERROR)  # Commands speak of compiling only on a terminal.
    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = _show_warning
    try:
        try:
            app(prog_name="coref-nb")
        finally:
            gc.freeze()  # Spares the exit a search of every imported object.
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again on exit.
        sys.exit(1)
    except InputError as error:
        note(f"error: {error}")
        sys.exit(2)
    except MemoryError:
        note("error: out of memory; try fewer --threads or shorter documents (bulk resumes with a lower --max-length)")
        sys.exit(2)
    except OSError as error:
        note(f"error: {InputError(error.strerror or str(error), error.filename)}")
        sys.exit(2)


def scorer_main() -> None:
    """`coref-nb-scorer`: the `scorer` command as one word, for scripts that hold scorer.pl's path in a variable."""
    sys.argv.insert(1, "scorer")
    main()

"""`bulk`."""

import logging
from dataclasses import asdict
from typing import Annotated, Any

import typer

from coref_nb.commands.console import Json, note, print_json, progress_bar
from coref_nb.commands.resolver_options import ResultOptions
from coref_nb.commands.settings import with_options_of
from coref_nb.commands.starting import start_arrow
from coref_nb.errors import without_secrets

SOME_DOCUMENTS_FAILED = 3


@with_options_of(ResultOptions)
def bulk(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders, patterns, or URIs such as s3://bucket/key.")
    ],
    out: Annotated[
        str, typer.Option(metavar="FOLDER", help="A new or empty folder or URI, or that of a run to resume.")
    ],
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on.")] = None,
    shard_size: Annotated[
        float | None,
        typer.Option(metavar="MB", min=0.001, help="Text per shard. [default: 1 to 64, by the size of the input]"),
    ] = None,
    as_json: Json = False,
    worker_io: Annotated[
        bool, typer.Option("--worker-io", help="Let the Dask workers read the inputs and write the shards.")
    ] = False,
    **shared: Any,
) -> None:
    """Resolve a large corpus into a folder of Parquet files. If it stops, the same command resumes it.

    The exit status is 3 if any document went to the folder's table of errors.
    """
    if scheduler is None:
        start_arrow()
        bytes(30 << 20)  # Once it has freed so large a block, glibc keeps one batch's memory for the next.
    else:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for the faults that the run reports in a line.
    from coref_nb.formats.paths import ERRORS
    from coref_nb.jobs.bulk.run import BulkProgress, run_bulk

    options = ResultOptions(**shared)
    resolver = options.resolver()
    added = options.added(resolver)
    with progress_bar("Resolving") as update:

        def show(now: BulkProgress) -> None:
            failed = f", {now.failures:,} failed" if now.failures else ""
            status = f"{now.documents:,} documents{failed}, {now.tokens_per_second:,.0f} tokens/s"
            update(now.bytes_read, now.total_bytes, status)

        summary = run_bulk(
            inputs,
            out,
            resolver,
            **vars(added),
            text_column=options.text_column,
            encoding=options.encoding,
            shard_bytes=None if shard_size is None else round(shard_size * 1e6),
            scheduler=scheduler,
            threads=options.threads,
            progress=show,
            worker_io=worker_io,
        )
    out = without_secrets(out)
    if as_json:
        print_json(asdict(summary))
    else:
        earlier = f" ({summary.reused_shards:,} from an earlier run)" if summary.reused_shards else ""
        print(f"documents: {summary.documents:,}  failed: {summary.failures:,}  tokens: {summary.tokens:,}")
        print(f"shards in {out}: {summary.shards:,}{earlier}")
    if summary.failures:
        note(f"warning: {summary.failures:,} of the documents failed; the causes are in {out.rstrip('/')}/{ERRORS}")
        raise typer.Exit(SOME_DOCUMENTS_FAILED)

"""`bulk`."""

import logging
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from coref_nb.commands import resolver_options as options
from coref_nb.commands.console import Json, Threads, note, progress_bar
from coref_nb.commands.tables import print_json
from coref_nb.config import MAX_LENGTH
from coref_nb.errors import without_secrets
from coref_nb.jobs.compiling import share_compiling

SOME_DOCUMENTS_FAILED = 3


def bulk(
    context: typer.Context,
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders, patterns, or URIs such as s3://bucket/key.")
    ],
    out: Annotated[
        str, typer.Option(metavar="FOLDER", help="A new or empty folder or URI, or that of a run to resume.")
    ],
    model: options.ModelFile = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on.")] = None,
    annotator: options.Annotator = None,
    resolve: options.Resolve = False,
    replace: options.Replace = "third-person",
    min_confidence: options.MinConfidence = None,
    keep_quotations: options.KeepQuotations = False,
    columns: options.Columns = None,
    chunk_size: options.ChunkSize = None,
    threshold: options.Threshold = 0.0,
    singletons: options.Singletons = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    features: options.Features = None,
    effort: options.Effort = None,
    device: options.Device = None,
    encoder: options.Encoder = None,
    shard_size: Annotated[
        float | None,
        typer.Option(metavar="MB", min=0.001, help="Text per shard. [default: 1 to 64, by the size of the input]"),
    ] = None,
    as_json: Json = False,
    threads: Threads = None,
    max_length: options.MaxLength = MAX_LENGTH,
    worker_io: Annotated[
        bool, typer.Option("--worker-io", help="Let the Dask workers read the inputs and write the shards.")
    ] = False,
) -> None:
    """Resolve a large corpus into a folder of Parquet files. If it stops, the same command resumes it.

    The exit status is 3 if any document went to the folder's table of errors.
    """
    if scheduler is None:
        _keep_arrow_from_importing_pandas()
    else:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for the faults that the run reports in a line.
    from coref_nb.formats.paths import ERRORS
    from coref_nb.jobs.added import Added
    from coref_nb.jobs.bulk.run import BulkProgress, run_bulk

    share_compiling(threads)
    resolver = options.resolver_from(context)
    added = Added.of(resolver, resolve, columns or (), chunk_size)
    options.check_rewriting_is_wanted(replace, min_confidence, keep_quotations, added.rewrites)
    with progress_bar("Resolving") as update:

        def show(now: BulkProgress) -> None:
            failed = f", {now.failures:,} failed" if now.failures else ""
            status = f"{now.documents:,} documents{failed}, {now.tokens_per_second:,.0f} tokens/s"
            update(now.bytes_read, now.total_bytes, status)

        summary = run_bulk(
            inputs,
            out,
            resolver,
            resolve=resolve,
            columns=columns or (),
            chunk_size=chunk_size,
            text_column=text_column,
            encoding=encoding,
            shard_bytes=None if shard_size is None else round(shard_size * 1e6),
            scheduler=scheduler,
            threads=threads,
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


def _keep_arrow_from_importing_pandas() -> None:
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

"""`entities`."""

import csv
import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

from coref_nb.commands import resolver_options as options
from coref_nb.commands.console import Json, Threads, note, progress_bar
from coref_nb.commands.tables import print_json, print_table
from coref_nb.config import MAX_LENGTH
from coref_nb.jobs.compiling import share_compiling

_ROWS_IN_TABLE, _WORDS_IN_CELL = 40, 3


class Listing(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


class EntityType(StrEnum):
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    OTHER = "other"


def entities(
    context: typer.Context,
    inputs: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files, folders, patterns, or - for stdin.")],
    to: Annotated[Listing, typer.Option(help="How to print them.")] = Listing.TABLE,
    as_json: Json = False,
    types: Annotated[
        list[EntityType] | None, typer.Option("--type", help="List only this type. Can be given more than once.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help=f"List only so many. [default: {_ROWS_IN_TABLE} in a table, else all]")
    ] = None,
    model: options.ModelFile = None,
    annotator: options.Annotator = None,
    threshold: options.Threshold = 0.0,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    features: options.Features = None,
    effort: options.Effort = None,
    device: options.Device = None,
    encoder: options.Encoder = None,
    max_length: options.MaxLength = MAX_LENGTH,
    threads: Threads = None,
) -> None:
    """List the named people, organisations and places of a book or a collection, the most often mentioned first."""
    from coref_nb import formats
    from coref_nb.formats.rows.formulas import inert
    from coref_nb.jobs.cast import Cast, Member, named_entities
    from coref_nb.jobs.predict_files import FilePrediction
    from coref_nb.jobs.sinks import Sink

    files, to = formats.expand(inputs), Listing.JSON if as_json else to
    share_compiling(threads)
    resolver = options.resolver_from(context, singletons=True)  # A name that each document mentions once still counts.
    with progress_bar("Reading") as update:
        job = FilePrediction(
            resolver, text_column=text_column, encoding=encoding, threads=threads, progress=options.counting(update)
        )
        job.into(Sink(named_entities, (counted := Cast()).add), files)
    cast = [member for member in counted.members() if not types or member.type in types]
    if to == Listing.TABLE:
        _print_cast(cast[: top or _ROWS_IN_TABLE])
        if top is None and len(cast) > _ROWS_IN_TABLE:
            note(f"These are the first {_ROWS_IN_TABLE} of {len(cast):,}; --top or --to csv gives more.")
    elif to == Listing.JSON:
        print_json([member._asdict() for member in cast[:top]])
    else:
        csv.writer(sys.stdout, lineterminator="\n").writerows(
            [Member._fields, *([inert(_cell(value)) for value in member] for member in cast[:top])]
        )


def _print_cast(cast: list[Any]) -> None:
    def few(words: list[str]) -> str:
        return ", ".join(words[:_WORDS_IN_CELL] + ["..."] * (len(words) > _WORDS_IN_CELL))

    rows = (
        (m.name, m.type, few(m.other_names), few(m.pronouns), m.mention_count, m.document_count, m.quotation_count)
        for m in cast
    )
    print_table(["name", "type", "other names", "pronouns", "mentions", "documents", "quotations"], rows, labels=4)


def _cell(value: Any) -> Any:
    return "; ".join(value) if isinstance(value, list) else value

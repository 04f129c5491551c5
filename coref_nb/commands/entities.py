"""`entities`."""

import csv
import sys
from enum import StrEnum
from typing import Annotated, Any, Literal

import typer

from coref_nb.commands import resolver_options as options
from coref_nb.commands.console import Json, Threads, note, progress_bar
from coref_nb.commands.tables import print_json, print_table
from coref_nb.config import MAX_LENGTH
from coref_nb.jobs.compiling import share_compiling

_ROWS_IN_TABLE, _WORDS_IN_CELL = 40, 3


Listing = Literal["table", "json", "csv"]


class EntityType(StrEnum):  # Typer takes no list of literals.
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    OTHER = "other"


def entities(
    context: typer.Context,
    inputs: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files, folders, patterns, or - for stdin.")],
    to: Annotated[Listing, typer.Option(help="How to print them.")] = "table",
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
    from coref_nb.jobs.named_entities import CountedEntity, count_entities
    from coref_nb.jobs.predict_files import FilePrediction

    files, to = formats.expand(inputs), "json" if as_json else to
    share_compiling(threads)
    resolver = options.resolver_from(context, singletons=True)  # A name that each document mentions once still counts.
    with progress_bar("Reading") as update:
        job = FilePrediction(
            resolver, text_column=text_column, encoding=encoding, threads=threads, progress=options.counting(update)
        )
        listed = [entity for entity in count_entities(job, files) if not types or entity.type in types]
    if to == "table":
        _print_entities(listed[: top or _ROWS_IN_TABLE])
        if top is None and len(listed) > _ROWS_IN_TABLE:
            note(f"These are the first {_ROWS_IN_TABLE} of {len(listed):,}; --top or --to csv gives more.")
    elif to == "json":
        print_json([entity._asdict() for entity in listed[:top]])
    else:
        csv.writer(sys.stdout, lineterminator="\n").writerows(
            [CountedEntity._fields, *([inert(_cell(value)) for value in entity] for entity in listed[:top])]
        )


def _print_entities(listed: list[Any]) -> None:
    def few(words: list[str]) -> str:
        return ", ".join(words[:_WORDS_IN_CELL] + ["..."] * (len(words) > _WORDS_IN_CELL))

    rows = (
        (e.name, e.type, few(e.other_names), few(e.pronouns), e.mention_count, e.document_count, e.quotation_count)
        for e in listed
    )
    print_table(["name", "type", "other names", "pronouns", "mentions", "documents", "quotations"], rows, labels=4)


def _cell(value: Any) -> Any:
    return "; ".join(value) if isinstance(value, list) else value

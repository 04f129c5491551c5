"""`entities`."""

import csv
import sys
from enum import StrEnum
from typing import Annotated, Any, Literal

import typer

from coref_nb.commands.console import Json, note, print_json, print_table, progress_bar
from coref_nb.commands.resolver_options import ResolverOptions, counting
from coref_nb.commands.settings import with_options_of

_ROWS_IN_TABLE, _WORDS_IN_CELL = 40, 3

Listing = Literal["table", "json", "csv"]
EntityType = StrEnum("EntityType", "person organisation place other")  # Typer takes no list of literals.


@with_options_of(ResolverOptions)
def entities(
    inputs: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files, folders, patterns, or - for stdin.")],
    to: Annotated[Listing, typer.Option(help="How to print them.")] = "table",
    as_json: Json = False,
    types: Annotated[
        list[EntityType] | None, typer.Option("--type", help="List only this type. Can be given more than once.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help=f"List only so many. [default: {_ROWS_IN_TABLE} in a table, else all]")
    ] = None,
    **shared: Any,
) -> None:
    """List the named people, organisations and places of a book or a collection, the most often mentioned first."""
    from coref_nb import formats
    from coref_nb.formats.rows.formulas import inert
    from coref_nb.jobs.named_entities import CountedEntity, count_entities
    from coref_nb.jobs.predict_files import FilePrediction

    options, files, to = ResolverOptions(**shared), formats.expand(inputs), "json" if as_json else to
    resolver = options.resolver(singletons=True)  # A name that each document mentions once still counts.
    job = FilePrediction(resolver, text_column=options.text_column, encoding=options.encoding, threads=options.threads)
    with progress_bar("Reading") as update:
        listed = [found for found in count_entities(job, files, counting(update)) if not types or found.type in types]
    if to == "table":
        _print_entities(listed[: top or _ROWS_IN_TABLE])
        if top is None and len(listed) > _ROWS_IN_TABLE:
            note(f"These are the first {_ROWS_IN_TABLE} of {len(listed):,}; --top or --to csv gives more.")
    elif to == "json":
        print_json([entity._asdict() for entity in listed[:top]])
    else:
        rows = ([inert(_cell(value)) for value in entity] for entity in listed[:top])
        csv.writer(sys.stdout, lineterminator="\n").writerows([CountedEntity._fields, *rows])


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

"""The options that `predict`, `bulk` and `entities` share."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from coref_nb.errors import InputError

if TYPE_CHECKING:
    from coref_nb.resolver.resolver import Resolver


ReplaceChoice = Literal["third-person", "pronouns", "all"]
ModelFile = Annotated[
    str | None,
    typer.Option("--model", metavar="MODEL", help="A model file, or accurate. [default: the fast English model]"),
]
Effort = Annotated[
    float | None, typer.Option(min=0, max=1, help="How much of the text a model's encoder reads: 0 is fast, 1 full.")
]
Device = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where the encoder runs, such as cpu. [default: a GPU, if any]")
]
Encoder = Annotated[str | None, typer.Option(metavar="FOLDER", help="A copy of the model's encoder, for use offline.")]
Features = Annotated[
    str | None, typer.Option(metavar="FILE", help="The Python file of features that the model was trained with.")
]
Annotator = Annotated[
    str | None,
    typer.Option(
        metavar="builtin|spacy:NAME",
        help="Replace the input's tags, syntax and named entities. [default: add only what is missing]",
    ),
]
Resolve = Annotated[bool, typer.Option("--resolve", help="Also give the text with its pronouns replaced.")]
Replace = Annotated[
    ReplaceChoice, typer.Option(help="What --resolve replaces: he, she, it and they; also I, we and you; or nouns too.")
]
MinConfidence = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="Make only replacements this likely to be right; 0 makes all. [default: 0.5]"),
]
KeepQuotations = Annotated[bool, typer.Option("--keep-quotations", help="Replace nothing in direct quotations.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME,...", help="Columns to add: entities, mentions, edits, quotations, sentences, turns."),
]
ChunkSize = Annotated[
    int | None, typer.Option(min=1, metavar="CHARACTERS", help="Add a column of chunks that stand alone.")
]
Threshold = Annotated[float, typer.Option(min=0, max=1, help="Drop links with a lower confidence.")]
Singletons = Annotated[
    bool | None,
    typer.Option(
        "--singletons/--no-singletons",
        help="Keep entities that are mentioned once. [default: as in the model's training data]",
        show_default=False,
    ),
]
TextColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The field of a row that has its text or turns. [default: text]"),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The encoding of inputs without a byte-order mark, such as cp1252. [default: UTF-8]"
    ),
]
MaxLength = Annotated[
    int, typer.Option(metavar="CHARACTERS", min=1, help="The longest document to resolve. Memory grows with it.")
]


def check_rewriting_is_wanted(
    replace: ReplaceChoice, min_confidence: float | None, keep_quotations: bool, rewrites: bool
) -> None:
    given = {
        "--replace": replace != "third-person",
        "--min-confidence": min_confidence is not None,
        "--keep-quotations": keep_quotations,
    }
    if not rewrites and (flag := next(filter(given.get, given), None)):
        raise InputError(f"{flag} only affects resolved text; add --resolve")


def counting(update: Callable[..., None]) -> Callable[[int, int], None]:
    """What shows the documents and tokens done on a progress bar."""
    return lambda documents, tokens: update(documents, None, f"{documents:,} documents, {tokens:,} tokens")


def resolver_from(context: typer.Context, **fixed: Any) -> "Resolver":
    """`load`, with those of the command's options that it has by the same name."""
    from coref_nb.resolver.resolver import load

    given = {name: context.params[name] for name in inspect.signature(load).parameters if name in context.params}
    return load(**given | fixed)

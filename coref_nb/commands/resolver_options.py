"""The options that `predict`, `bulk` and `entities` share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from coref_nb.commands.console import Threads
from coref_nb.commands.starting import start_numba
from coref_nb.config import MAX_LENGTH, Markup
from coref_nb.errors import InputError
from coref_nb.resolver.compiling import share_compiling

if TYPE_CHECKING:
    from coref_nb.jobs.added import Added
    from coref_nb.resolver.resolver import Resolver

Device = Annotated[
    str | None, Option(metavar="NAME", help="Where the encoder runs, such as cpu. [default: a GPU, if any]")
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The field of a row that has its text or turns. [default: text]")
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The encoding of inputs without a byte-order mark, such as cp1252. [default: UTF-8]"),
]


@dataclass(frozen=True)
class ResolverOptions:
    """What to read, and how to resolve it."""

    model: Annotated[
        str | None,
        Option("--model", metavar="MODEL", help="A model file, or accurate. [default: the fast English model]"),
    ] = None
    annotator: Annotated[
        str | None,
        Option(
            metavar="builtin|spacy:NAME",
            help="Replace the input's tags, syntax and named entities. [default: add only what is missing]",
        ),
    ] = None
    threshold: Annotated[float, Option(min=0, max=1, help="Drop links with a lower confidence.")] = 0.0
    text_column: TextColumn = None
    encoding: Encoding = None
    markup: Annotated[Markup | None, Option(help="How texts are marked up. [default: by extension, else text]")] = None
    features: Annotated[
        str | None, Option(metavar="FILE", help="The Python file of features that the model was trained with.")
    ] = None
    effort: Annotated[
        float | None, Option(min=0, max=1, help="How much of the text a model's encoder reads: 0 is fast, 1 full.")
    ] = None
    device: Device = None
    encoder: Annotated[str | None, Option(metavar="FOLDER", help="A copy of the model's encoder, for use offline.")] = (
        None
    )
    max_length: Annotated[
        int, Option(metavar="CHARACTERS", min=1, help="The longest document to resolve. Memory grows with it.")
    ] = MAX_LENGTH
    threads: Threads = None

    def resolver(self, expects_text: bool = True, **fixed: Any) -> "Resolver":
        """`load`, with the options that it has by the same name."""
        from coref_nb.resolver.resolver import load

        share_compiling(self.threads)
        start_numba(not self.model, expects_text)
        wanted = inspect.signature(load).parameters
        return load(**{name: value for name, value in vars(self).items() if name in wanted} | fixed)


@dataclass(frozen=True)
class ResultOptions(ResolverOptions):
    """Also what to give for each document."""

    singletons: Annotated[
        bool | None, Option(help="Keep entities that are mentioned once. [default: as in the model's training data]")
    ] = None
    resolve: Annotated[bool, Option("--resolve", help="Also give the text with its pronouns replaced.")] = False
    pseudonymise: Annotated[bool, Option("--pseudonymise", help="Put labels in place of people's names.")] = False
    replace: Annotated[
        Literal["third-person", "pronouns", "all"],
        Option(help="What --resolve replaces: he, she, it and they; also I, we and you; or nouns too."),
    ] = "third-person"
    min_confidence: Annotated[
        float | None,
        Option(min=0, max=1, help="Make only replacements this likely to be right; 0 makes all. [default: 0.7]"),
    ] = None
    keep_quotations: Annotated[bool, Option("--keep-quotations", help="Replace nothing in direct quotations.")] = False
    columns: Annotated[
        list[str] | None,
        Option(metavar="NAME,...", help="Add entities, mentions, edits, quotations, sentences, turns or labels."),
    ] = None
    chunk_size: Annotated[
        int | None, Option(min=1, metavar="CHARACTERS", help="Add a column of chunks that stand alone.")
    ] = None
    chunk_overlap: Annotated[int, Option(min=0, metavar="CHARACTERS", help="What a chunk may repeat of the last.")] = 0

    def added(self, resolver: "Resolver") -> "Added":
        from coref_nb.jobs.added import Added

        wanted = self.resolve, self.columns or (), self.chunk_size, self.chunk_overlap, self.pseudonymise
        added = Added.of(resolver, *wanted)
        for name in ("replace", "min_confidence", "keep_quotations"):
            if not added.rewrites and getattr(self, name) != getattr(ResultOptions, name):
                raise InputError(f"--{name.replace('_', '-')} only affects resolved text; add --resolve")
        return added


def counting(update: Callable[..., None]) -> Callable[[int, int], None]:
    """What shows the documents and tokens done on a progress bar."""
    return lambda documents, tokens: update(documents, None, f"{documents:,} documents, {tokens:,} tokens")

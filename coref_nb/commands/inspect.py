"""The `inspect` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coref_nb.commands.console import Json, print_json, print_table
from coref_nb.errors import InputError, printable

if TYPE_CHECKING:
    from coref_nb.corpus.columns import Corpus
    from coref_nb.resolver.inspection import Choice


def inspect(
    model: Annotated[
        str | None, typer.Argument(help="A model file, or accurate. [default: the fast model]", show_default=False)
    ] = None,
    link: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Explain the link of the mention with these words.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="The text that holds the mention.")] = None,
    corpus: Annotated[str | None, typer.Option(metavar="FILE", help="Or the corpus that holds it.")] = None,
    document: Annotated[str | None, typer.Option(metavar="NAME", help="Look only in this document.")] = None,
    occurrence: Annotated[int, typer.Option(min=1, help="Which occurrence of the words.")] = 1,
    annotator: Annotated[str | None, typer.Option(metavar="NAME", help="builtin or spacy:NAME, for --text.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many features to show for each choice.")] = 10,
    features: Annotated[Path | None, typer.Option(metavar="FILE", help="Python file of your own features.")] = None,
    as_json: Json = False,
) -> None:
    """Show a model's config, templates, feature usage and size, or the features that decided one link."""
    from coref_nb.model.file import load_model, model_path
    from coref_nb.resolver.inspection import describe_model, explain

    if (link is None) != (text is None and corpus is None) or (text is not None and corpus is not None):
        raise InputError("to explain a link, give --link WORDS and one of --text and --corpus")
    loaded = load_model(model, features=features)
    if link is None:
        description = {"bytes": Path(model_path(model)).stat().st_size, **describe_model(loaded)}
        (print_json if as_json else _print_description)(description)
        return
    source = _source(text, corpus, document, annotator, loaded.language)
    explanation = explain(loaded, source, *_find(source, link, occurrence))
    choices = {"chosen": explanation.chosen, "runner_up": explanation.runner_up}
    if as_json:
        print_json({"mention": explanation.mention} | {name: _as_dict(choice) for name, choice in choices.items()})
        return
    for label, choice in zip(("Chosen", "\nRunner-up"), choices.values(), strict=True):
        if choice is not None:
            outcome = "starts an entity" if choice.antecedent is None else f'refers to "{choice.antecedent}"'
            print(label, printable(f'({choice.probability:.0%}): "{explanation.mention}" {outcome}'))
            for reason in choice.reasons[:top]:
                print(f"{reason.weight:+10.2f}  {printable(reason.feature)}")


def _source(text: str | None, path: str | None, document: str | None, annotator: str | None, language: str) -> "Corpus":
    from coref_nb.annotation import annotate_texts
    from coref_nb.corpus.selection import select
    from coref_nb.formats import read

    if path is None:
        return annotate_texts([text or ""], annotator, language)[0]
    corpus = read(path)
    if document is not None and document not in corpus.names:
        raise InputError(f"there is no document called {document!r}", path)
    return select(corpus, (index for index, name in enumerate(corpus.names) if document in (None, name)))


def _find(corpus: "Corpus", words: str, occurrence: int) -> tuple[int, int]:
    """The tokens that spell the words, however the words were split into tokens."""
    wanted, found = "".join(words.split()), 0
    tokens = [corpus.strings[word] for word in corpus.tokens.word.tolist()]
    for start in range(len(tokens)):
        spelled, end = "", start
        while end < len(tokens) and spelled != wanted and wanted.startswith(spelled):
            spelled, end = spelled + tokens[end], end + 1
        found += spelled == wanted != ""
        if found == occurrence:
            return start, end
    raise InputError(f"{words!r} occurs {found} times, so there is no occurrence {occurrence}")


def _as_dict(choice: "Choice | None") -> dict[str, Any] | None:
    return None if choice is None else choice._asdict() | {"reasons": [reason._asdict() for reason in choice.reasons]}


def _print_description(description: dict[str, Any]) -> None:
    stages, training = description["stages"], description["training"]
    features, entries = sum(stage["features"] for stage in stages.values()), description["lexicon_entries"]
    print(f"{features:,} features and {entries:,} lexicon entries, {description['bytes']:,} bytes")
    print(f"Trained on {training.get('documents', 0):,} documents, {training.get('tokens', 0):,} tokens")
    print(f"Singletons are {'' if description['singletons'] else 'not '}predicted\n\nConfig")
    for name, value in description["config"].items():
        print(f"{name} = {json.dumps(value)}")
    for name, stage in stages.items():
        print()
        print_table((f"Templates of the {name} stage", "Features"), stage["templates"].items())
        print()
        print_table((f"Basic features of the {name} stage", "Conjunctions"), stage["feature_usage"].items())

"""The `train` command."""

import shlex
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coref_nb.commands.console import Threads, note, progress_bar
from coref_nb.commands.resolver_options import Device
from coref_nb.commands.score import MatchChoice, SingletonChoice
from coref_nb.commands.settings import given_settings, with_options_of
from coref_nb.config import PRESETS, Config, read_config
from coref_nb.errors import InputError

if TYPE_CHECKING:
    from coref_nb.corpus.columns import Corpus
    from coref_nb.training.cascade import Epoch

_SAMPLE_HELD_OUT_EVERY = 4
_STAGE_WORK = {
    "spans": "mention detection",
    "links": "links",
    "entities": "entity pass",
    "pronouns": "pronoun ranker",
    "merges": "entity merging",
    "network": "network",
}


@with_options_of(Config)
def train(
    corpora: Annotated[
        list[str] | None, typer.Argument(metavar="[CORPUS]...", help="Files or folders with gold clusters.")
    ] = None,
    dev: Annotated[list[str] | None, typer.Option(metavar="FILE", help="A corpus to score after each epoch.")] = None,
    preset_name: Annotated[str | None, typer.Option("--preset", metavar="NAME", help=f"[{'|'.join(PRESETS)}]")] = None,
    out: Annotated[str, typer.Option(metavar="MODEL", help="Where to save the model.")] = "coref.model",
    config_file: Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Settings in TOML.")] = None,
    base: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Continue from a model, 'bundled' or 'accurate'.")
    ] = None,
    partial: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="GAP, or a corpus in another scheme: learn its pronouns.")
    ] = None,
    features: Annotated[Path | None, typer.Option(metavar="FILE", help="Python file of your own features.")] = None,
    lexicon: Annotated[Path | None, typer.Option(metavar="FILE", help="Gender and number counts.")] = None,
    annotator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Replace tags, syntax and entities: builtin or spacy:NAME.")
    ] = None,
    memory: Annotated[int, typer.Option(min=0, metavar="MB", help="Features to keep between epochs.")] = 1024,
    encodings: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where --encoder keeps its work. [default: MODEL.encodings]")
    ] = None,
    device: Device = None,
    language: Annotated[
        str | None, typer.Option(metavar="NAME", help="en, universal, or codes such as fr. [default: the corpus's]")
    ] = None,
    dev_match: Annotated[MatchChoice | None, typer.Option(help="How --dev is scored. [default: as in score]")] = None,
    dev_singletons: Annotated[
        SingletonChoice | None, typer.Option(help="Whether --dev counts singletons. [default: as in score]")
    ] = None,
    threads: Threads = None,
    **settings: Any,
) -> None:
    """Train a model. With no corpus, train on a small sample that comes with the package.

    Settings come from the preset, then the config file, then the options that follow --threads below.
    """
    from coref_nb.base.output import check_output
    from coref_nb.datasets.sample import SAMPLE_PATH
    from coref_nb.formats import expand, format_of_name
    from coref_nb.language.profiles import ENGLISH, described, named_language
    from coref_nb.model.file import BUNDLED_PATH, load_model
    from coref_nb.resolver.resolver import Resolver
    from coref_nb.scoring import score
    from coref_nb.training import api
    from coref_nb.training.corpora import dev_corpus, training_corpus

    started = time.perf_counter()
    base_path = BUNDLED_PATH if base == "bundled" else base
    files = expand([*(corpora or [str(SAMPLE_PATH)]), *(dev or []), *(partial or [])], quiet=True)
    check_output(out, [*files, base_path, config_file, features, lexicon])
    if (named := format_of_name(out)) and named.is_corpus and not out.lower().endswith(".json"):
        raise InputError("--out is where the model goes, but this is a corpus's name; choose one like my.model", out)
    base_model = None if base is None else load_model(base_path, features=features)

    def config_for(language: str) -> Config:
        config = api.starting_config(preset_name, language, base_model)
        if config_file is not None:
            config = read_config(config_file, config, default=api.starting_config("default", language, None))
        return config.replace(**given_settings(settings))

    config_for(named_language(language or ENGLISH))  # A slip in a setting shows before a large corpus is read.
    corpus, held_out = (training_corpus(corpora), None) if corpora else _sample()
    held_out = dev_corpus(dev) if dev else held_out
    language = api.training_language(corpus, language, base_model, annotator)
    config = config_for(language)
    if config.encoder and encodings is None and out != "-":
        encodings = Path(f"{out}.encodings")
    with progress_bar("Training") as show:

        def on_epoch(epoch: "Epoch") -> None:
            if epoch.stage == "encoding":
                return show(epoch.number, epoch.total, f"encoding window {epoch.number:,} of {epoch.total:,}")
            work = f"{_STAGE_WORK[epoch.stage]}, epoch {epoch.number} of {epoch.total}"
            show(epoch.number, epoch.total, work)
            if epoch.dev_conll is not None:
                note(f"{work}: dev CoNLL F1 {epoch.dev_conll:.2f}")

        show(0, None, "reading, and finding features")
        model = api.train(
            corpus,
            config,
            dev=held_out,
            partial=partial or None,
            base=base_model,
            features=features,
            lexicon=lexicon,
            annotator=annotator,
            memory_mb=memory,
            threads=threads,
            on_epoch=on_epoch,
            encodings=encodings,
            device=device,
            language=language,
            dev_match=dev_match,
            dev_singletons=dev_singletons,
        )
    model.save(out)
    say = note if out == "-" else print
    size = sum(stage.size for stage in model.stages.values())
    say(
        f"Trained on {model.training['documents']:,} documents ({model.training['tokens']:,} tokens) in "
        f"{time.perf_counter() - started:.1f} s. Saved {size:,} features to {out}."
    )
    say(f"Profile: {described(model.language)}. --language chooses another.")
    if encodings is not None:
        say(f"The encoder's work is kept in {encodings} for another training. The model does not need it.")
    if held_out is not None:  # By the saved model, which lacks the smallest weights that the last epoch had.
        response = Resolver(model, annotator, max_length=sys.maxsize).predict_corpus(held_out, threads=threads)
        scores = score(held_out, response, match=dev_match, singletons=dev_singletons)
        say(f"CoNLL F1 on {'dev' if dev else 'the held-out documents'} ({scores.rules}): {scores.conll:.2f}")
    if not corpora:
        program = "python cli.py" if sys.argv[0].endswith("cli.py") else "coref-nb"
        say(f'Try next: {program} predict --model {shlex.quote(out)} --text "Omar sold his boat. He misses it."')


def _sample() -> tuple["Corpus", "Corpus"]:
    from coref_nb.corpus.selection import select
    from coref_nb.datasets.sample import read_sample

    sample = read_sample()
    held_out = range(_SAMPLE_HELD_OUT_EVERY - 1, len(sample), _SAMPLE_HELD_OUT_EVERY)
    note(
        f"No corpus was named, so this trains on the package's small, model-labelled sample and holds out "
        f"{len(held_out)} of its {len(sample)} documents. For a real corpus, see the download command."
    )
    return select(sample, (index for index in range(len(sample)) if index not in held_out)), select(sample, held_out)

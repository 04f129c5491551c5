"""The resolver: a model, an annotator and options, applied to texts, tokens or corpora."""

import dataclasses
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, get_args, overload

import numpy as np

from coref_nb.annotation.annotators import check_annotator, prepared, prepared_texts
from coref_nb.base.arguments import listed, of_type, share_of, texts_in
from coref_nb.base.frozen import changed
from coref_nb.base.output import StrPath, check_output, open_output
from coref_nb.base.parallel import in_batches, ordered_map, thread_count
from coref_nb.config import MAX_LENGTH, Markup
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.character_spans import with_speakers
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.conversation import Conversation
from coref_nb.errors import InputError
from coref_nb.features.catalogue import OwnFeatures
from coref_nb.language.identification import foreign_documents, warn_of_other_language
from coref_nb.language.profiles import ENGLISH
from coref_nb.language.tokenising import in_sentences
from coref_nb.markup.reading import prose_of
from coref_nb.mentions.document import analyse
from coref_nb.model.file import Model, load_model, with_encoder_options
from coref_nb.model.prediction import TokenRanges, decode_entities, detect_mentions, predict, score_arcs, with_syntax
from coref_nb.resolver.columns import ResultColumns
from coref_nb.resolver.compiling import share_compiling
from coref_nb.resolver.length_limit import check_corpus_length, too_long
from coref_nb.resolver.located import LocatedCorpus, checked_spans, spoken
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.parts import Representative
from coref_nb.resolver.pseudonyms import Pseudonymised, pseudonymised, typed_spans
from coref_nb.resolver.results import Result, with_choices
from coref_nb.resolver.rewriting import Replace, Rewriting
from coref_nb.resolver.source_words import token_facts
from coref_nb.resolver.structure import structures_of

BATCH_CHARACTERS = 1 << 17
Ranges = Sequence[tuple[int, int]]
Genders = Sequence[dict[str, int]]  # of each text's pseudonyms


@dataclass(frozen=True)
class Resolver:
    """Made by `load`. It never changes, so threads can share it. It pickles, with its model unless that is bundled."""

    own_model: Model | None = None
    annotator: str | None = None
    threshold: float = 0.0
    singletons: bool | None = None
    replace: Replace = "third-person"
    representative: Representative | None = None
    max_length: int = MAX_LENGTH
    min_confidence: float | None = None
    keep_quotations: bool = False
    markup: Markup | None = None

    def __post_init__(self) -> None:
        Rewriting(self.replace, self.min_confidence, self.keep_quotations)
        check_annotator(self.annotator)
        if self.markup not in (None, *get_args(Markup)):
            raise InputError(f"markup is {self.markup!r}; choose from {', '.join(get_args(Markup))}")
        object.__setattr__(self, "threshold", share_of(self.threshold, "the threshold"))
        object.__setattr__(self, "singletons", None if self.singletons is None else bool(self.singletons))
        if not isinstance(self.max_length, Real) or not self.max_length >= 1:
            raise InputError(f"max_length is {self.max_length!r}; give a number of characters, 1 or more")

    @property
    def model(self) -> Model:
        return self.own_model or load_model()

    def with_options(self, **options: Any) -> "Resolver":
        """A resolver that differs in the given options of `load`."""
        of_encoder = [options.pop(name, None) for name in ("effort", "device", "encoder")]
        if of_encoder != [None] * 3:
            options["own_model"] = with_encoder_options(self.model, *of_encoder)
        return dataclasses.replace(self, **options)

    def resolve(
        self, text: str, *, speakers: Sequence[tuple[int, int, str]] | None = None, mentions: Ranges | None = None
    ) -> Result:
        """Resolve one text.

        `speakers` lists `(start, end, name)`. `mentions` lists the `(start, end)` to link, in place of those that
        the model would find; each is widened to whole tokens. Offsets count characters, and ends are exclusive.
        """
        located = self._located([text if speakers is None else spoken(_checked(text), speakers)])
        return self.results(self.link(located, None if mentions is None else located.tokens_of(mentions)))[0]

    def resolve_dialogue(self, turns: Iterable[Any]) -> Result:
        """Resolve turns as one text, in which blank lines part them.

        Each is `(speaker, text)`, or a chat message, as a mapping or an object, with a `name` or `role`.
        """
        return self.resolve(Conversation.of(turns))

    def resolve_tokens(
        self,
        sentences: Sequence[Sequence[str]],
        *,
        speakers: Sequence[Sequence[str] | str] | None = None,
        mentions: Ranges | None = None,
    ) -> Result:
        """Resolve one document of your own tokens. The result's text is the tokens joined by spaces.

        `speakers` has a name per sentence, or one per token. `mentions` count tokens through the whole document.
        """
        corpus = prepared_for(self, from_sentences([sentences], speakers=[speakers]))
        spans = None if mentions is None else checked_spans(mentions, corpus.token_count, "a mention", "tokens")
        return self.results(self.link(LocatedCorpus.spelled_out(corpus), spans))[0]

    def pseudonymise(self, text: str, spans: Iterable[Any] = ()) -> Pseudonymised:
        """Hide people's names and e-mail addresses, and a detector's `(start, end, type)` or Presidio's results."""
        rewriting_of(self).check_language()
        return pseudonymised(text, token_facts(self.locate([text]))[0], typed_spans(listed(spans, "spans"), len(text)))

    def pipe(self, texts: Iterable[str], *, batch_size: int = 1000, threads: int | None = 1) -> Iterator[Result]:
        """A result per text, in order, reading only a few batches ahead. `threads=None` uses every core."""
        if isinstance(texts, str):
            raise InputError("pipe takes many texts; for one, call resolve")
        if batch_size < 1:
            raise InputError(f"batch_size must be at least 1, not {batch_size}")
        least = BATCH_CHARACTERS / batch_size
        batches = in_batches(texts_in(texts), lambda text: max(len(text), least), BATCH_CHARACTERS)
        done = ordered_map(lambda batch: self.results(self.locate(batch)), batches, thread_count(threads))
        return _numbered(result for results in done for result in results)

    @overload
    def predict(self, texts: str, *arguments: Any, **options: Any) -> Result: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, texts: Iterable[Any], *arguments: Any, **options: Any) -> list[Result]: ...
    def predict(  # type: ignore[misc]
        self,
        texts: Iterable[Any],
        is_split_into_words: bool = False,
        max_tokens_in_batch: int | None = None,
        output_file: StrPath | None = None,
        *,
        threads: int | None = 1,
    ) -> Result | list[Result]:
        """As in fastcoref: a list of results, or for one text one result.

        With `is_split_into_words`, a text is a list of tokens. Batches are small already, so `max_tokens_in_batch`
        has no effect. `output_file` gets a line of JSON for each text.
        """
        if output_file is not None:
            check_output(output_file)
        if not is_split_into_words:
            is_one = isinstance(texts, str)
            results = [self.resolve(texts)] if isinstance(texts, str) else list(self.pipe(texts, threads=threads))
        elif isinstance(texts, str) or not isinstance(texts, Iterable):
            raise InputError("with is_split_into_words, give a list of tokens or a list of such lists")
        else:
            texts = listed(texts, "texts")
            is_one = bool(texts) and isinstance(texts[0], str)
            documents = map(_in_sentences, [texts] if is_one else texts)
            results = list(_numbered(ordered_map(self.resolve_tokens, documents, thread_count(threads))))
        if output_file is not None:
            _write_as_fastcoref(results, output_file)
        return results[0] if is_one else results

    def predict_corpus(self, corpus: Corpus, *, threads: int | None = 1) -> Corpus:
        """The corpus, with any missing syntax filled in, and with predicted mentions in place of its own."""
        corpus, threads = prepared_for(self, corpus), thread_count(threads)
        return predict(corpus, self.model, threshold=self.threshold, singletons=self.singletons, threads=threads)

    # The columnar steps, which the commands and the spaCy component put together in their own ways.

    def locate(self, texts: Sequence[str], genders: Genders = ()) -> LocatedCorpus:
        """Annotate and link a batch of texts."""
        return self.link(self._located(texts), genders=genders)

    def link(self, located: LocatedCorpus, given: TokenRanges | None = None, genders: Genders = ()) -> LocatedCorpus:
        """Fill in any missing syntax, and predict the entities. Where spans are given, only those are linked."""
        may_hide_names = self.replace == "all" and self.representative is not None
        singletons: Any = self.singletons or ("names" if may_hide_names else self.singletons)
        corpus, model = with_syntax(located.corpus, self.model, given, singletons)
        document = analyse(corpus, model.language)
        for name in document.names.rows if genders else ():
            if gender := genders[name["document"]].get(located.corpus.text(name["first"], name["stop"])):
                name["gender"], name["gender_is_clear"] = gender, True
        mentions = detect_mentions(document, model, given, singletons)
        arcs = score_arcs(mentions, model)
        entities = decode_entities(arcs, model, self.threshold, singletons, may_cross=given is not None)
        return self._identified(changed(located, corpus=corpus)).with_entities(entities)

    def results(self, located: LocatedCorpus) -> list[Result]:
        columns = result_columns(self, located)
        return [Result(columns, number) for number in range(len(located.texts))]

    def _located(self, texts: Sequence[str]) -> LocatedCorpus:
        if (longest := max(map(len, map(_checked, texts)), default=0)) > self.max_length:
            raise InputError(too_long(longest, self.max_length))
        texts = [prose_of(text, self.markup) for text in texts]
        corpus, start, end = prepared_texts(texts, self.annotator, self.model.language)
        located = self._identified(LocatedCorpus(texts, with_speakers(corpus, start, end, texts), start, end))
        if located.is_foreign is not None and np.count_nonzero(located.is_foreign):
            warn_of_other_language("a text")
        return located

    def _identified(self, located: LocatedCorpus) -> LocatedCorpus:
        if self.model.language != ENGLISH or located.is_foreign is not None:
            return located
        return changed(located, is_foreign=foreign_documents(located.corpus))


def prepared_for(resolver: Resolver, corpus: Corpus) -> Corpus:
    check_corpus_length(of_type(corpus, Corpus, "read"), resolver.max_length)
    return prepared(corpus, resolver.annotator, resolver.model.language)


def rewriting_of(resolver: Resolver) -> Rewriting:
    language, curve = resolver.model.language, resolver.model.calibration.replacements
    return Rewriting(resolver.replace, resolver.min_confidence, resolver.keep_quotations, language, curve)


def result_columns(resolver: Resolver, located: LocatedCorpus, with_structure: bool = True) -> ResultColumns:
    """What `results` gives, for all the texts at once. Only the columns that are `STRUCTURAL` need the structure."""
    table = MentionTable.of(located)
    structures = structures_of(located, table.records["cluster"]) if with_structure else []
    columns = ResultColumns(table, structures, rewriting_of(resolver))
    return columns if resolver.representative is None else with_choices(columns, resolver.representative)


def _numbered(results: Iterable[Result]) -> Iterator[Result]:
    for number, result in enumerate(results):
        result.text_idx = number
        yield result


def _write_as_fastcoref(results: Iterable[Result], path: StrPath) -> None:
    with open_output(path) as file:
        for result in results:
            clusters = {"clusters": result.get_clusters(as_strings=False), "clusters_strings": result.get_clusters()}
            file.write(json.dumps({"text": result.text, **clusters}).encode() + b"\n")


def _in_sentences(words: Sequence[str]) -> list[Sequence[str]]:
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise InputError("with is_split_into_words, each text must be a list of strings")
    return in_sentences(words)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        cure = "; use pipe for many texts, or resolve_tokens for tokens" if isinstance(text, list | tuple) else ""
        raise InputError(f"a text must be a string, not {type(text).__name__}{cure}")
    return text


def load(
    model: StrPath | Model | None = None,
    *,
    annotator: str | None = None,
    threshold: float = 0.0,
    singletons: bool | None = None,
    replace: Replace = "third-person",
    representative: Representative | None = None,
    features: OwnFeatures = None,
    effort: float | None = None,
    device: str | None = None,
    encoder: StrPath | None = None,
    max_length: int = MAX_LENGTH,
    min_confidence: float | None = None,
    keep_quotations: bool = False,
    markup: Markup | None = None,
    enable_progress_bar: bool = False,
) -> Resolver:
    """A resolver for the fast bundled model, "accurate", a model file, or a model just trained.

    annotator: "builtin" or "spacy:NAME". By default the built-in one adds only what the input lacks.
    threshold: links with a lower confidence are dropped.
    singletons: whether to keep entities that are mentioned once. By default, as in the model's training data.
    replace: what resolved text replaces: "third-person" pronouns, all personal "pronouns", or "all" mentions.
    representative: given a cluster, returns the mention or the words to replace with, or None to leave it.
    features: the Python file that defines the model's own features, if it has any.
    effort: how much of the text a model's encoder reads, from 0 (none, and fast) to 1 (all).
    device: where that encoder runs, such as "cpu" or "cuda:0". By default on a GPU if there is one.
    encoder: a folder with a copy of that encoder, in place of the Hugging Face hub's.
    max_length: a document with more characters is refused, since memory grows with its length.
    min_confidence: resolved text makes only replacements that are at least this likely to be right. 0 makes all.
    keep_quotations: resolved text leaves direct quotations as they are.
    markup: "markdown", "html", "subtitles" or "text". By default a file's extension says, and a string is text.
    enable_progress_bar: fastcoref's. It has no effect, since a library call shows no progress.
    """
    share_compiling(None, most=4)  # The program that calls may have little memory to spare.
    loaded = model if model is None or isinstance(model, Model) else load_model(model, features=features)
    if loaded is not None or (effort, device, encoder) != (None, None, None):
        loaded = with_encoder_options(loaded or load_model(), effort, device, encoder)
    options = replace, representative, max_length, min_confidence, keep_quotations, markup
    return Resolver(loaded, annotator, threshold, singletons, *options)

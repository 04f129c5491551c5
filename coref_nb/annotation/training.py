"""Training the built-in annotator, and annotating a treebank as if it were new text."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from coref_kernels.annotation.entities import BEGIN, INSIDE, MEMORY, find_boundaries, label_entities
from coref_kernels.annotation.parser import FIRST_RELATIONS, LEFT, MOVES, RIGHT, parse_sentences
from coref_kernels.annotation.tagger import tag_sentences
from coref_kernels.base.key_table import KeyTable, build_table
from coref_kernels.jit import Array
from coref_nb.annotation.builtin import REMEMBERED_NAMES, fill_in
from coref_nb.annotation.layers import stripped
from coref_nb.annotation.learning import NetworkTrainer, Recipe, Trainer
from coref_nb.annotation.spacy_pipeline import load_pipeline
from coref_nb.annotation.tagset import KINDS, TAGS
from coref_nb.annotation.vocabulary import describe_words, new_sheet
from coref_nb.annotation.weights import Component, Weights
from coref_nb.base.parallel import ordered_map
from coref_nb.base.ragged import owners, ranges
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.selection import concatenate, select
from coref_nb.errors import InputError
from coref_nb.language.word_lists import label_numbers

ENTITY_TEACHER = "en_core_web_md"
RECIPES = {
    "tags": Recipe(epochs=6, margin=40, dropout=0.2, mistakes_for_row=3, capacity=300_000, kept=35_000),
    "parser": Recipe(
        epochs=16, dropout=0.1, mistakes_for_row=16, capacity=200_000, kept=30_000, rate=0.5, output_rate=0.003
    ),
    "boundaries": Recipe(epochs=8, margin=30, dropout=0.15, mistakes_for_row=2, capacity=500_000, kept=50_000),
    "entities": Recipe(epochs=10, margin=30, dropout=0.25, mistakes_for_row=2, capacity=150_000, kept=20_000),
}
_TAG_FOLDS = 3
_SURE_COUNT, _SURE_SHARE = 30, 0.997
_MOST_RELATIONS, _RARE_RELATION = 48, 0.002
_SENTENCES_PER_CALL = 1000


def with_model_entities(treebank: Corpus, pipeline: str = ENTITY_TEACHER) -> Corpus:
    """The treebank with a spaCy pipeline's named entities in the documents that have none."""
    return load_pipeline(pipeline).annotate(treebank, skipped=("tagger", "parser", "attribute_ruler", "lemmatizer"))


def train_annotator(treebank: Corpus, seed: int = 0, recipes: Mapping[str, Recipe] = RECIPES) -> Weights:
    """Learn from documents that all have Penn tags and dependencies, and of which some have named entities."""
    if not (treebank.has(Layer.TAGS) & treebank.has(Layer.DEPENDENCIES)).all():
        raise InputError("the annotator learns from CoNLL-U in which every document has tags and dependencies")
    if not len(treebank.named_entities.start):
        raise InputError("the annotator needs some documents with named entities to learn from")
    training = _Training(treebank, np.random.default_rng(seed), recipes)
    stages = [training.tagger(training.sentences)]
    training.tag_unseen()
    parser, outputs, possible = training.parser()
    stages += [parser, *training.entity_tagger()]
    return Weights({stage.name: stage for stage in stages}, training.sure_tags, outputs, possible)


def jackknife(
    treebank: Corpus,
    extra: Corpus | None = None,
    folds: int = 4,
    seed: int = 0,
    threads: int = 1,
    recipes: Mapping[str, Recipe] = RECIPES,
) -> Corpus:
    """`treebank` with each document's tags, syntax and named entities replaced by an annotator that never saw it.

    A resolver trained on the result meets the mistakes that it will meet in new text. Every annotator also learns
    from `extra`.
    """
    if not 2 <= folds <= len(treebank):
        raise InputError(f"folds must be between 2 and the number of documents ({len(treebank)}), not {folds}")
    fold_of = np.arange(len(treebank)) % folds

    def annotate_fold(fold: int) -> Corpus:
        seen = select(treebank, np.flatnonzero(fold_of != fold))
        weights = train_annotator(seen if extra is None else concatenate([seen, extra]), seed, recipes)
        return fill_in(stripped(select(treebank, np.flatnonzero(fold_of == fold))), weights)

    by_fold = concatenate(ordered_map(annotate_fold, range(folds), threads))
    return select(by_fold, np.argsort(np.argsort(fold_of, kind="stable")))


class _Training:
    """A treebank, and the order in which the stages learn from it."""

    def __init__(self, treebank: Corpus, random: np.random.Generator, recipes: Mapping[str, Recipe]) -> None:
        self.treebank, self.random, self.recipes = treebank, random, recipes
        bounds = treebank.sentence_tokens.astype(np.int64)
        self.starts, self.stops = bounds[:-1], bounds[1:]
        self.sentences, self.documents = np.arange(len(self.starts)), owners(treebank.document_sentences)
        self.gold_tags = label_numbers(treebank.strings, TAGS)[treebank.tokens.tag]
        self.gold_tags[self.gold_tags == 0] = 1 + TAGS.index("GW")
        self.sure_tags = _sure_tags(treebank, self.gold_tags)
        self.descriptions = describe_words(treebank.strings, self.sure_tags)
        self.unseen_tags = np.zeros(treebank.token_count + 1, np.uint32)

    def tagger(self, sentences: Array) -> Component:
        trainer = Trainer("tags", TAGS, self.gold_tags - 1, self.recipes["tags"])
        for _ in range(trainer.recipe.epochs):
            sheet = new_sheet(self.descriptions, self.treebank.tokens.word)
            for starts, stops in self._shuffled(sentences):
                tag_sentences(sheet, starts, stops, KINDS, *trainer.stage.with_scratch(), trainer.learner)
        return trainer.finished()

    def tag_unseen(self) -> None:
        """Tag each document with a tagger that never saw it, so that later stages learn how far to trust tags."""
        sheet = new_sheet(self.descriptions, self.treebank.tokens.word)
        for fold in range(_TAG_FOLDS):
            held_out = self.documents % _TAG_FOLDS == fold
            tagger = self.tagger(self.sentences[~held_out])
            tag_sentences(sheet, self.starts[held_out], self.stops[held_out], KINDS, *tagger.with_scratch(), None)
        self.unseen_tags = sheet["tag"].copy()

    def parser(self) -> tuple[Component, Array, Array]:
        """The parser's features, its output layer, and the relations that each move and tag can have."""
        heads, (labels, relations) = self.treebank.tokens.head, _relations(self.treebank)
        possible = _possible_relations(heads, self.unseen_tags[:-1], relations, labels.index("dep"))
        gold = np.stack((heads, relations))
        trainer = NetworkTrainer("parser", labels, gold, self.recipes["parser"], MOVES + 2 * len(labels), self.random)
        network = possible, *trainer.stage.with_scratch(), trainer.layer, trainer.learner, trainer.optimiser
        stack = np.empty((self.stops - self.starts).max(), np.int64)
        for _ in range(trainer.recipe.epochs):
            sheet = self._tagged_sheet()
            for starts, stops in self._shuffled(self.sentences):
                parse_sentences(sheet, starts, stops, stack, *network)
        return trainer.finished(), trainer.finished_outputs(), possible

    def entity_tagger(self) -> tuple[Component, Component]:
        treebank, spans = self.treebank, self.treebank.named_entities
        labels = sorted({treebank.strings[label] for label in np.unique(spans.label)})
        boundary, label = np.zeros((2, treebank.token_count + 1), np.int32)
        boundary[ranges(spans.start, spans.end)] = INSIDE
        boundary[spans.start] = BEGIN
        label[spans.start] = label_numbers(treebank.strings, labels)[spans.label] - 1
        documents = np.flatnonzero(treebank.has(Layer.NAMED_ENTITIES))
        sheet = self._tagged_sheet()
        finder = Trainer("boundaries", ("outside", "begin", "inside"), boundary, self.recipes["boundaries"])
        for _ in range(finder.recipe.epochs):
            for starts, stops in self._shuffled(self._sentences_of(documents)):
                find_boundaries(sheet, starts, stops, *finder.stage.with_scratch(), finder.learner)
        sheet["boundary"] = boundary
        namer = Trainer("entities", labels, label, self.recipes["entities"])
        for _ in range(namer.recipe.epochs):
            order = self._sentences_of(self.random.permutation(documents))  # Names are remembered in text order.
            where = self.starts[order], self.stops[order], self.documents[order]
            memory = np.zeros(REMEMBERED_NAMES, MEMORY)
            label_entities(sheet, *where, memory, *namer.stage.with_scratch(), namer.learner)
        return finder.finished(), namer.finished()

    def _sentences_of(self, documents: Array) -> Array:
        return ranges(self.treebank.document_sentences[documents], self.treebank.document_sentences[documents + 1])

    def _shuffled(self, sentences: Array) -> Iterator[tuple[Array, Array]]:
        order = self.random.permutation(sentences)
        for first in range(0, len(order), _SENTENCES_PER_CALL):
            chosen = order[first : first + _SENTENCES_PER_CALL]
            yield self.starts[chosen], self.stops[chosen]

    def _tagged_sheet(self) -> Array:
        sheet = new_sheet(self.descriptions, self.treebank.tokens.word)
        sheet["tag"], sheet["kind"] = self.unseen_tags, KINDS[self.unseen_tags]
        return sheet


def _sure_tags(treebank: Corpus, tags: Array) -> KeyTable:
    hashes, word = np.unique(treebank.strings.hashes[treebank.tokens.word], return_inverse=True)
    counts = np.zeros((len(hashes), len(TAGS) + 1), np.int32)
    np.add.at(counts, (word, tags), 1)
    sure = counts.max(axis=1) >= np.maximum(_SURE_COUNT, _SURE_SHARE * counts.sum(axis=1))
    return build_table(hashes[sure], counts[sure].argmax(axis=1).astype(np.uint32))


def _relations(treebank: Corpus) -> tuple[list[str], Array]:
    """The labels to learn, and each token's. The rarest fall back to their main type, or to `dep`."""
    ids, which = np.unique(treebank.tokens.relation, return_inverse=True)
    names = [treebank.strings[label] for label in ids]
    totals = Counter(map(names.__getitem__, which.tolist()))
    commonest = sorted(totals, key=lambda name: (-totals[name], name))
    labels = list(dict.fromkeys([*FIRST_RELATIONS, "dep", *commonest]))[:_MOST_RELATIONS]
    nearest = [next(label for label in (name, name.partition(":")[0], "dep") if label in labels) for name in names]
    return labels, np.array([labels.index(label) for label in nearest])[which]


def _possible_relations(heads: Array, tags: Array, relations: Array, fallback: int) -> Array:
    counts = np.zeros((MOVES, len(KINDS), _MOST_RELATIONS), np.int64)
    np.add.at(counts, (np.where(heads > np.arange(len(heads)), LEFT, RIGHT), tags, relations), 1)
    counts[:, :, 0] = 0  # No move makes a root.
    likely = counts > _RARE_RELATION * counts.sum(axis=2, keepdims=True)
    sets = (likely << np.arange(_MOST_RELATIONS)).sum(axis=2)
    return np.where(sets == 0, 1 << fallback, sets)

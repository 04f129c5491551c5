"""Inputs of any size, made from one annotated corpus."""

import contextlib
import dataclasses
import itertools
import json
import math
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from coref_nb import formats
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate, select
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputWarning
from coref_nb.resolver.located import LocatedCorpus

CorpusFile = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="CoNLL-2012 or CoNLL-U.")]
RECURRING_NAME, DISTANT_NAME = "Marisol Okonkwo", "Thaddeus Lindqvist"
SHORT_TEXT = "Omar sold his boat. He misses it."
_CHAPTER_WORDS = 2500
_RARE_COUNT = 3
_NAME_STARTS = {formats.Format.CONLL: r"#begin document \(?", formats.Format.CONLLU: r"# newdoc id = "}


@contextlib.contextmanager
def workloads_of(path: Path) -> Iterator["Workloads"]:
    warnings.simplefilter("ignore", InputWarning)
    with tempfile.TemporaryDirectory() as folder:
        yield Workloads(path, Path(folder))


def write_copies(original: Path, copies: int, path: Path) -> Path:
    """A CoNLL-2012 or CoNLL-U file over and over, with distinct document names."""
    with formats.open_input(original) as source:
        pieces = re.split(f"({_NAME_STARTS[source.format]})", source.text())
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            file.writelines(f"{piece}{copy}/" if at % 2 else piece for at, piece in enumerate(pieces))
    return path


def respelt(corpus: Corpus, copy: int) -> Corpus:
    """The corpus as new text of its kind would be: with other document names and other rare words."""
    tokens, ending = corpus.tokens, "".join(chr(ord("a") + int(digit)) for digit in str(copy))
    words = [corpus.strings[index] for index in range(1, len(corpus.strings))]
    is_word = np.array([False, *(word.isalpha() and len(word) > 3 for word in words)])
    is_rare = (is_word & (np.bincount(tokens.word, minlength=len(is_word)) <= _RARE_COUNT))[tokens.word]
    word, lemma = (
        np.where(is_rare & (column != 0), column + len(is_word), column) for column in (tokens.word, tokens.lemma)
    )
    return dataclasses.replace(
        corpus,
        strings=corpus.strings.extended(Strings.of(word[:2] + ending + word[2:] for word in words)),
        names=tuple(f"{copy}/{name}" for name in corpus.names),
        tokens=dataclasses.replace(tokens, word=word, lemma=lemma),
        sources=None,
    )


class Workloads:
    """Each method writes a file into `folder`. Sizes in tokens are rounded up to whole copies of the corpus."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path, self.folder = path, folder
        with formats.open_input(path) as source:
            if source.format not in _NAME_STARTS:
                raise SystemExit(f"{path}: the benchmarks need a corpus in CoNLL-2012 or CoNLL-U")
            self.format = source.format
        self.corpus = formats.read(path)

    @cached_property
    def texts(self) -> list[str]:
        return list(LocatedCorpus.spelled_out(self.corpus, paragraphs=True).texts)

    def copies_for(self, tokens: int) -> int:
        return math.ceil(tokens / self.corpus.token_count)

    def annotated(self, copies: int) -> Path:
        return write_copies(self.path, copies, self.folder / f"copies-{copies}.{self.format}")

    def raw_text(self, copies: int) -> Path:
        return self._rows(f"text-{copies}", self.texts * copies)

    def varied(self, copies: int) -> Path:
        others = (respelt(self.corpus, copy) for copy in range(1, copies))
        return self.written("varied", concatenate([self.corpus, *others]))

    def spread(self, count: int) -> list[int]:
        """Documents from all over the corpus, which may be ordered by genre."""
        count = min(count, len(self.corpus))
        return [(2 * index + 1) * len(self.corpus) // (2 * count) for index in range(count)]

    def few_documents(self, count: int) -> Corpus:
        return select(self.corpus, self.spread(count))

    def written(self, name: str, corpus: Corpus) -> Path:
        formats.write(corpus, path := self.folder / f"{name}.{self.format}")
        return path

    def book(self, words: int) -> Path:
        """One document. Each chapter opens with RECURRING_NAME; DISTANT_NAME has only the first and last lines."""
        supply = itertools.cycle(re.findall(r"\S+\s*", "\n\n".join(self.texts) + "\n\n"))
        sizes = np.diff(np.linspace(0, words, max(words // _CHAPTER_WORDS, 2) + 1).astype(int))
        chapters = (f"{RECURRING_NAME} read on.\n\n{''.join(itertools.islice(supply, size))}" for size in sizes)
        text = "\n\n".join([f"{DISTANT_NAME} opened the shop.", *chapters, f"{DISTANT_NAME} closed the shop."])
        return self._rows(f"book-{words}", [text])

    def pronouns(self, count: int) -> Path:
        return self._rows(f"pronouns-{count}", ["he " * count])

    def _rows(self, name: str, texts: Iterable[str]) -> Path:
        path = self.folder / f"{name}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps({"id": row, "text": text}) + "\n" for row, text in enumerate(texts))
        return path

"""Build the sample corpus from sample_text.txt: `python scripts/build_sample.py`.

In the source, `# name` starts a document, each line is a paragraph, `@Name: ` gives a paragraph's speaker, and
`[3 some words]` is a mention of entity 3. The built-in annotator adds tokens, tags, dependencies and named entities.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_nb import formats
from coref_nb.annotation import annotate_texts
from coref_nb.base.ragged import pair_keys
from coref_nb.corpus.columns import Corpus, Layer, Mentions
from coref_nb.corpus.strings import Strings
from coref_nb.mentions.mention_set import span_facts

SOURCE = Path(__file__).with_name("sample_text.txt")
TARGET = Path(__file__).parent.parent / "coref_nb" / "data" / "sample.conllu"


@dataclass
class Document:
    name: str
    text: str = ""
    mentions: list[tuple[int, int, int]] = field(default_factory=list)  # start, end, entity
    turns: list[tuple[int, str]] = field(default_factory=list)  # start, speaker

    def add_paragraph(self, line: str) -> None:
        speaker, _, marked = line[1:].partition(": ") if line.startswith("@") else ("", "", line)
        self.turns.append((len(self.text), speaker))
        opened = []
        for piece in re.split(r"(\[\d+ |\])", marked):
            if piece.startswith("["):
                opened.append((len(self.text), int(piece[1:])))
            elif piece == "]":
                start, entity = opened.pop()
                self.mentions.append((start, len(self.text), entity))
            else:
                self.text += piece
        if opened:
            raise ValueError(f"{self.name}: a bracket is not closed in {line!r}")
        self.text += "\n\n"


def read_source(path: Path) -> list[Document]:
    documents: list[Document] = []
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            documents.append(Document(line[2:]))
        else:
            documents[-1].add_paragraph(line)
    return documents


def build(documents: list[Document]) -> Corpus:
    corpus, char_start, char_end = annotate_texts([document.text for document in documents])
    rows, speakers = [], []
    for number, document in enumerate(documents):
        first, stop = corpus.document_tokens[number : number + 2]
        starts, ends = char_start[first:stop].tolist(), char_end[first:stop].tolist()
        rows += [(number, first + starts.index(a), first + ends.index(b) + 1, e) for a, b, e in document.mentions]
        speakers += [max(turn for turn in document.turns if turn[0] <= start)[1] for start in starts]
    owner, start, end, entity = np.array(sorted(rows, key=lambda row: (row[1], -row[2])), np.int32).T.copy()
    names = sorted(set(speakers) - {""})
    ids = {"": 0} | {name: number for number, name in enumerate(names, len(corpus.strings) + 1)}
    speaker = np.array([ids[name] for name in speakers], np.int32)
    head = span_facts(corpus, start, end)[0]
    return replace(
        corpus,
        names=tuple(document.name for document in documents),
        layers=corpus.layers | np.uint8(Layer.COREFERENCE | Layer.MENTION_HEADS),
        strings=corpus.strings.extended(Strings.of(names)),
        tokens=replace(corpus.tokens, speaker=speaker),
        mentions=Mentions.plain(owner, start, end, number_by_appearance(pair_keys(owner, entity)), head),
    )


if __name__ == "__main__":
    formats.write(build(read_source(SOURCE)), TARGET)

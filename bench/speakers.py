"""Who says LitBank's quotations: B-cubed of their speakers, and how far each kind of evidence can be trusted.

    python bench/speakers.py DATA [--split train] [--model FILE]

DATA holds litbank/ with SPLIT.conll.gz and SPLIT.quotations.jsonl.gz.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import coref_nb
from coref_kernels.discourse.utterances import Evidence, UtteranceKind
from coref_kernels.grammar import WordClass
from coref_nb.annotation import annotate
from coref_nb.commands.console import print_table
from coref_nb.corpus.columns import Corpus, Mentions
from coref_nb.discourse.speech import Speech
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import span_facts

FIRST_WORDS = 4


class Quotation(NamedTuple):
    document: int
    start: int
    end: int
    speaker: str
    found: int  # the row of the utterance that was found for it, or -1


def labelled_quotations(data: Path, split: str, corpus: Corpus, speech: Speech) -> Iterator[Quotation]:
    """A quotation is found if an outermost quotation holds its middle token."""
    rows = speech.utterances
    with gzip.open(data / "litbank" / f"{split}.quotations.jsonl.gz", "rt", encoding="utf-8") as lines:
        for labels in map(json.loads, lines):
            document = corpus.names.index(labels["id"])
            first = int(corpus.document_tokens[document])
            for start, end, speaker in labels["quotations"]:
                row, found = speech.utterance[first + (start + end) // 2], -1
                while rows["kind"][row] == UtteranceKind.QUOTATION:
                    row, found = rows["parent"][row], row
                yield Quotation(document, first + start, first + end, speaker, int(found))


def entity_of_tokens(corpus: Corpus, mentions: Mentions) -> np.ndarray:
    """The entity of the shortest mention that each token heads, else that has it among its first words; or -1."""
    head = span_facts(corpus, mentions.start, mentions.end)[0]
    entity = np.full(corpus.token_count + 1, -1)
    longest_first = np.argsort(mentions.start - mentions.end, kind="stable")
    for mention in longest_first:
        start = mentions.start[mention]
        entity[start : min(mentions.end[mention], start + FIRST_WORDS)] = mentions.entity[mention]
    entity[head[longest_first]] = mentions.entity[longest_first]
    return entity


def predicted_speakers(quotations: list[Quotation], speech: Speech, entity: np.ndarray) -> list[Hashable]:
    """The entity of the speaker's token, else the speaker id. A quotation that was missed stands alone."""
    rows = speech.utterances
    return [
        ("missed", start)
        if row < 0
        else who
        if (who := entity[rows["speaker"][row]]) >= 0
        else -1 - rows["speaker_id"][row]
        for _, start, _, _, row in quotations
    ]


def b_cubed(quotations: list[Quotation], predicted: list[Hashable]) -> float:
    gold = [(quotation.document, quotation.speaker) for quotation in quotations]
    both, of_gold, of_predicted = Counter(zip(gold, predicted, strict=True)), Counter(gold), Counter(predicted)
    precision = sum(count**2 / of_predicted[guess] for (_, guess), count in both.items()) / len(gold)
    recall = sum(count**2 / of_gold[truth] for (truth, _), count in both.items()) / len(gold)
    return 200 * precision * recall / (precision + recall)


def quotation_speakers(data: Path, resolver: coref_nb.Resolver, split: str = "dev") -> float:
    """B-cubed F1 over all labelled quotations, with the resolver's own entities."""
    corpus = resolver.predict_corpus(coref_nb.read(data / "litbank" / f"{split}.conll.gz"))
    return _score(data, split, corpus)


def _score(data: Path, split: str, corpus: Corpus) -> float:
    speech = analyse(corpus).speech
    quotations = list(labelled_quotations(data, split, corpus, speech))
    return b_cubed(quotations, predicted_speakers(quotations, speech, entity_of_tokens(corpus, corpus.mentions)))


def evidence_precisions(key: Corpus) -> list[tuple[object, ...]]:
    """Per kind of evidence, how often the key gives a quotation's `I` to its speaker, and its `you` to its hearer."""
    text = analyse(key)
    speech, entity = text.speech, entity_of_tokens(key, key.mentions)
    rows = speech.utterances[speech.utterance]
    is_quoted = (rows["kind"] == UtteranceKind.QUOTATION) & (entity[:-1] >= 0)
    table = []
    for evidence in Evidence:
        cells: list[object] = []
        for participant, pronoun in (("speaker", WordClass.I), ("hearer", WordClass.YOU)):
            chosen = is_quoted & (text.tokens["word_class"] == pronoun) & (rows[participant] >= 0)
            chosen &= rows[f"{participant}_evidence"] == evidence
            is_right = entity[:-1][chosen] == entity[rows[participant][chosen]]
            cells += [len(is_right), float(100 * is_right.mean()) if len(is_right) else ""]
        if cells[0] or cells[2]:
            table.append((evidence.name.lower(), *cells))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--model", help="by default the bundled one")
    options = parser.parse_args()
    key = annotate(coref_nb.read(options.data / "litbank" / f"{options.split}.conll.gz"))
    scores = [
        ("the model's", quotation_speakers(options.data, coref_nb.load(options.model), options.split)),
        ("gold", _score(options.data, options.split, key)),
    ]
    print_table(("Entities", "B3 of speakers"), scores)
    print_table(("Evidence", "I, me, my", "Right", "You, your", "Right"), evidence_precisions(key))


if __name__ == "__main__":
    main()

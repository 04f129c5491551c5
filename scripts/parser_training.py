"""Training the accurate model's parser, which is also the built-in annotator's teacher."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from coref_kernels.jit import Array
from coref_nb.annotation.builtin import fill_in
from coref_nb.annotation.layers import stripped
from coref_nb.annotation.tagset import TAGS
from coref_nb.base.parallel import in_batches
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate, select
from coref_nb.encoder.arithmetic import Arithmetic
from coref_nb.encoder.encoding import Encoding
from coref_nb.encoder.kept_encodings import encoded_windows
from coref_nb.encoder.learning import Differentiable, starting_weights
from coref_nb.encoder.parser import RELATIONS, arc_scores, label_scores, parser_shapes, reparsed
from coref_nb.encoder.pretrained import Encoder
from coref_nb.encoder.torch_layers import one_thread
from coref_nb.encoder.windows import windows_of
from coref_nb.language.word_lists import label_numbers

ENCODER = "FacebookAI/roberta-base"
_LONGEST_SENTENCE, _BATCH_TOKENS = 80, 300
_RATE, _WARM_UP_STEPS, _DECAY = 2e-3, 100, 0.05


class Sentence(NamedTuple):
    tokens: Array
    vectors: Array  # [word, channel]
    attention: Array  # [pair of words, attention head]


def _read(corpus: Corpus, encoder: Encoder, encodings: Path | None) -> Iterator[tuple[int, Encoding]]:
    windows = windows_of(corpus, is_english=True)
    return enumerate(encoded_windows(encoder, corpus, windows, range(len(windows.end)), encodings))


def sentences_of(corpus: Corpus, encoder: Encoder, encodings: Path | None) -> Iterator[Sentence]:
    """All but the very long ones."""
    windows, bounds = windows_of(corpus, is_english=True), corpus.sentence_tokens
    window_of = np.where(np.diff(bounds) <= _LONGEST_SENTENCE, windows.of_tokens(bounds[:-1]), -1)
    for window, (vectors, attention) in _read(corpus, encoder, encodings):
        for sentence in np.flatnonzero(window_of == window):
            own = (tokens := np.arange(*bounds[sentence : sentence + 2])) - windows.first[window]
            yield Sentence(tokens, vectors[own], attention[np.ix_(own, own)].reshape(len(own) ** 2, -1))


def train_parser(
    treebank: Corpus, encoder: Encoder, encodings: Path | None, seed: int, epochs: int = 8
) -> dict[str, Array]:
    sentences, random = list(sentences_of(treebank, encoder, encodings)), np.random.default_rng(seed)
    sample = np.concatenate([sentence.vectors for sentence in sentences[::10]])
    net = Differentiable(starting_weights(parser_shapes(encoder.identity), sample, seed))
    optimiser = torch.optim.AdamW(net.weights.values(), betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    heads = np.where(treebank.tokens.head < 0, np.arange(treebank.token_count), treebank.tokens.head)
    tags, relations = (  # A label that the parser lacks is -1, and is not taught.
        label_numbers(treebank.strings, labels)[column].astype(np.int64) - 1
        for labels, column in ((TAGS, treebank.tokens.tag), (tuple(RELATIONS), treebank.tokens.relation))
    )
    shuffled = (sentences[index] for _ in range(epochs) for index in random.permutation(len(sentences)))
    batches = list(in_batches(shuffled, lambda sentence: len(sentence.tokens), _BATCH_TOKENS))
    with one_thread():
        for step, batch in enumerate(batches):
            optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
            tokens, vectors, attention = map(np.concatenate, zip(*batch, strict=True))
            sentence = owners(offsets_of([len(each.tokens) for each in batch]))
            gold = heads[tokens] - tokens + np.arange(len(tokens)), tags[tokens], relations[tokens]
            arcs, words, pairs = arc_scores(net, vectors, attention, sentence)
            loss = _loss(zip((arcs, *label_scores(net, words, pairs, sentence, gold[0])), gold, strict=True))
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(net.weights.values(), 2)
            optimiser.step()
    return net.arrays()


def _loss(answers: Iterable[tuple[torch.Tensor, Array]]) -> torch.Tensor:
    losses = [
        cross_entropy(scores, torch.from_numpy(gold), ignore_index=-1, reduction="sum") for scores, gold in answers
    ]
    return torch.stack(losses).sum() / _BATCH_TOKENS


def parsed(corpus: Corpus, parser: Mapping[str, Array], encoder: Encoder, encodings: Path | None) -> Corpus:
    """The corpus with the tags and trees that the accurate model gives at full effort."""
    bare = stripped(corpus)
    return reparsed(bare, fill_in(bare), Arithmetic(parser), _read(corpus, encoder, encodings))


def jackknifed(treebank: Corpus, encoder: Encoder, encodings: Path | None, seed: int) -> Corpus:
    """Each half of the treebank as parsed by a parser that learned, briefly, from the other half."""
    halves = [select(treebank, range(first, len(treebank), 2)) for first in range(2)]
    parsers = [train_parser(half, encoder, encodings, seed, epochs=4) for half in reversed(halves)]
    return concatenate(parsed(half, parser, encoder, encodings) for half, parser in zip(halves, parsers, strict=True))

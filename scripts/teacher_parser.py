"""A slow, accurate tagger and parser over a frozen encoder, which labels text for the built-in annotator."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, relu

from coref_kernels.jit import Array
from coref_nb.annotation.layers import Findings, Wanted, merged, stripped
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.corpus.columns import Corpus, Mentions, Spans
from coref_nb.corpus.selection import select
from coref_nb.corpus.strings import Strings
from coref_nb.encoder.kept_encodings import encoded_windows
from coref_nb.encoder.pretrained import Encoder, load_encoder
from coref_nb.encoder.torch_layers import one_thread
from coref_nb.encoder.windows import windows_of

_ENCODER = "FacebookAI/roberta-base"
_LONGEST_SENTENCE, _BATCH_TOKENS = 80, 400
_WORD, _ARC, _PAIR, _FARTHEST = 256, 96, 24, 20
_EPOCHS, _RATE, _DROPOUT = 5, 3e-3, 0.15
_LEAST_CONFIDENCE = 0.85


def taught(treebank: Corpus, texts: list[Corpus], seed: int, encodings: Path | None) -> list[Corpus]:
    """The texts, model-labelled by a teacher that learns from the treebank."""
    encoder = load_encoder(_ENCODER)
    with one_thread():
        teacher = train_teacher(treebank, batches_of(treebank, encoder, encodings), seed)
        return [model_labelled(text, batches_of(text, encoder, encodings), teacher) for text in texts]


class Batch(NamedTuple):
    """Sentences of one length."""

    tokens: Array  # [sentence, word]
    vectors: Tensor  # [sentence, word, channel]
    attention: Tensor  # [sentence, word, word, attention head]


def batches_of(corpus: Corpus, encoder: Encoder, encodings: Path | None) -> list[Batch]:
    """Every sentence but the very long ones."""
    windows, bounds = windows_of(corpus, is_english=True), corpus.sentence_tokens
    starts, lengths = bounds[:-1], np.diff(bounds)
    window_of = np.where(lengths <= _LONGEST_SENTENCE, windows.of_tokens(starts), -1)
    by_length: dict[int, list[tuple[Array, ...]]] = {}
    for window, encoding in enumerate(encoded_windows(encoder, corpus, windows, range(len(windows.end)), encodings)):
        for start, length in zip(starts[window_of == window], lengths[window_of == window], strict=True):
            words = slice(start - windows.first[window], start - windows.first[window] + length)
            parts = np.arange(start, start + length), encoding.vectors[words], encoding.attention[words, words]
            by_length.setdefault(length, []).append(tuple(np.array(part) for part in parts))
    batches = []
    for length in sorted(by_length):
        sentences = by_length.pop(length)
        count = -(-len(sentences) * length // _BATCH_TOKENS)
        for first in range(count):
            tokens, vectors, attention = (np.stack(part) for part in zip(*sentences[first::count], strict=True))
            batches.append(Batch(tokens, torch.from_numpy(vectors), torch.from_numpy(attention)))
    return batches


class Teacher(nn.Module):
    """Dozat and Manning's biaffine parser, which also sees how the encoder's words attend to each other.

    A root is its own head.
    """

    def __init__(self, batches: list[Batch], tags: list[str], relations: list[str]) -> None:
        super().__init__()
        self.tags, self.relations = tags, relations
        sample = torch.cat([batch.vectors[0] for batch in batches]).float()
        self.mean, self.spread = sample.mean(0), sample.std(0)
        self.word = nn.Linear(sample.shape[1], _WORD)
        self.context = nn.LSTM(_WORD, _WORD // 2, bidirectional=True, batch_first=True)
        self.roles = nn.Linear(_WORD, 4 * _ARC)
        self.biaffine = nn.Linear(_ARC, _ARC)
        self.attended = nn.Linear(batches[0].attention.shape[3], 2 * _PAIR, bias=False)
        self.ends = nn.Linear(_WORD, 2 * _PAIR)
        self.distance = nn.Parameter(torch.zeros(2 * _FARTHEST + 1, _PAIR))
        self.pair = nn.Linear(_PAIR, 1)
        self.tag = nn.Linear(_WORD, len(tags))
        self.relation = nn.Linear(3 * _ARC + _PAIR, len(relations))

    def forward(self, batch: Batch, heads: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Scores of each word's tags, heads and relations, and the heads that the relations are for."""
        words = dropout(relu(self.word((batch.vectors.float() - self.mean) / self.spread)), _DROPOUT, self.training)
        words = dropout(words + 2 * self.context(words)[0], _DROPOUT, self.training)
        seeking, offering, as_child, as_head = relu(self.roles(words)).chunk(4, 2)
        towards, back = self.attended(batch.attention.float().div_(64)).chunk(2, 3)
        child, head = self.ends(words).chunk(2, 2)
        place = torch.arange(words.shape[1])
        distance = self.distance[(place - place[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST]
        pairs = relu(towards + back.transpose(1, 2) + child[:, :, None] + head[:, None] + distance)
        arcs = self.biaffine(seeking) @ offering.transpose(1, 2) / _ARC**0.5 + self.pair(pairs)[..., 0]
        if heads is None:
            heads = torch.from_numpy(np.stack([best_tree(each) for each in arcs.log_softmax(2).numpy()]))
        sentence = torch.arange(len(words))[:, None]
        as_head = as_head[sentence, heads]
        relations = self.relation(torch.cat((as_child, as_head, as_child * as_head, pairs[sentence, place, heads]), 2))
        return self.tag(words), arcs, relations, heads


def train_teacher(treebank: Corpus, batches: list[Batch], seed: int) -> Teacher:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    (tag_names, tags), (relation_names, relations) = (
        np.unique([treebank.strings[label] for label in column], return_inverse=True)
        for column in (treebank.tokens.tag, treebank.tokens.relation)
    )
    heads = np.where(treebank.tokens.head < 0, np.arange(treebank.token_count), treebank.tokens.head)
    teacher = Teacher(batches, tag_names.tolist(), relation_names.tolist())
    optimiser = torch.optim.AdamW(teacher.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    steps = _EPOCHS * len(batches)
    for step, index in enumerate(np.concatenate([random.permutation(len(batches)) for _ in range(_EPOCHS)])):
        optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 50, 1 - step / steps)
        tokens = batches[index].tokens
        gold = [torch.from_numpy(each) for each in (tags[tokens], heads[tokens] - tokens[:, :1], relations[tokens])]
        scores = teacher(batches[index], gold[1])[:3]
        losses = (
            cross_entropy(s.flatten(0, 1), g.flatten(), reduction="sum") for s, g in zip(scores, gold, strict=True)
        )
        optimiser.zero_grad()
        (torch.stack(list(losses)).sum() / _BATCH_TOKENS).backward()
        optimiser.step()
    return teacher.eval().requires_grad_(False)


def model_labelled(corpus: Corpus, batches: list[Batch], teacher: Teacher) -> Corpus:
    """The sentences that the teacher is fairly sure of, with its tags and trees."""
    tag, head, relation = np.zeros((3, corpus.token_count), np.int32)
    confidence = np.zeros(corpus.token_count)
    for batch in batches:
        tags, arcs, relations, heads = teacher(batch)
        tag[batch.tokens] = 1 + tags.argmax(2).numpy()
        head[batch.tokens] = heads.numpy() + batch.tokens[:, :1]
        relations[..., teacher.relations.index("root")] = -torch.inf
        relation[batch.tokens] = relations.argmax(2).numpy()
        confidence[batch.tokens] = arcs.softmax(2).gather(2, heads[..., None]).mean(1).numpy()
    is_root = head == np.arange(len(head))
    head[is_root], relation[is_root] = -1, teacher.relations.index("root")
    labels = Strings.of((*teacher.tags, *teacher.relations))
    findings = Findings(labels, tag, head, relation + 1 + len(teacher.tags), Spans())
    every = np.ones(len(corpus), np.bool_)
    labelled = merged(stripped(corpus), findings, Wanted(tags=every, syntax=every, entities=~every))
    return _only_sentences(labelled, np.flatnonzero(confidence[corpus.sentence_tokens[:-1]] >= _LEAST_CONFIDENCE))


def _only_sentences(corpus: Corpus, sentences: Array) -> Corpus:
    """The same documents with fewer sentences, and without mentions."""
    document = owners(corpus.document_sentences)
    one_each = replace(
        corpus,
        names=("",) * len(document),
        parts=corpus.parts[document],
        layers=corpus.layers[document],
        document_sentences=np.arange(len(document) + 1, dtype=np.int32),
        mentions=Mentions.plain([], [], [], []),
        sources=None,
    )
    bounds = offsets_of(np.bincount(document[sentences], minlength=len(corpus)))
    kept = select(one_each, sentences)
    return replace(kept, names=corpus.names, parts=corpus.parts, layers=corpus.layers, document_sentences=bounds)


def best_tree(scores: Array) -> Array:
    """Eisner's algorithm: the heads of the best projective tree with one root, given `scores[word, head]`."""
    size = len(scores)
    # [head, far end]: a subtree's finished half, and an arc with all that lies under it.
    half, arc = np.zeros((2, size, size), np.float32)
    half_split, arc_split = np.zeros((2, size, size), np.int64)
    for width in range(1, size):
        left = np.arange(size - width)
        right, inner = left + width, left[:, None] + np.arange(width)
        joined = half[left[:, None], inner] + half[right[:, None], inner + 1]
        arc_split[left, right] = arc_split[right, left] = left + joined.argmax(1)
        best = joined.max(1)
        arc[left, right], arc[right, left] = best + scores[right, left], best + scores[left, right]
        for near, far, children in ((left, right, inner + 1), (right, left, inner)):
            extended = arc[near[:, None], children] + half[children, far[:, None]]
            half[near, far], half_split[near, far] = extended.max(1), children[:, 0] + extended.argmax(1)
    root = int(np.argmax(half[:, 0] + half[:, -1] + scores.diagonal()))
    heads, halves = np.full(size, root), [(root, 0), (root, size - 1)]
    while halves:
        head, end = halves.pop()
        if head != end:
            child = half_split[head, end]
            heads[child], split = head, arc_split[head, child]
            halves += [(child, end), (min(head, child), split), (max(head, child), split + 1)]
    return heads

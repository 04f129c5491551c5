"""Reading the corpora of a training. A document that nobody labelled must not teach that nothing corefers."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.annotation import annotate
from coref_nb.annotation.labelled_texts import corpus_of_gap
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.selection import concatenate, select
from coref_nb.errors import InputError, warn
from coref_nb.formats import Format, Input, batches_of, expand, open_input, read, read_gap
from coref_nb.formats.paths import Paths
from coref_nb.language.profiles import ENGLISH
from coref_nb.scoring.explanations import counted


def training_corpus(source: Corpus | Paths) -> Corpus:
    files = [] if isinstance(source, Corpus) else expand(source)
    pieces = [source] if isinstance(source, Corpus) else []
    for file in files:
        with open_input(file) as opened:
            pieces.append(_documents_of(opened))
    _require_gold(pieces, "training", files)
    return _labelled_documents(pieces, "training")


def dev_corpus(source: Corpus | Paths) -> Corpus:
    """All of it, since `score` counts every document of a key."""
    files = [] if isinstance(source, Corpus) else expand(source)
    corpus = source if isinstance(source, Corpus) else read(files)
    _require_gold([corpus], "dev", files)
    return corpus


def partial_corpus(source: Corpus | Paths, annotator: str | None, language: str) -> Corpus:
    pieces = [annotate(source, annotator, language)] if isinstance(source, Corpus) else []
    for file in [] if isinstance(source, Corpus) else expand(source):
        with open_input(file) as opened:
            if opened.format != Format.GAP:
                pieces.append(annotate(_documents_of(opened), annotator, language))
            elif language == ENGLISH:
                pieces.append(corpus_of_gap(read_gap(opened), annotator=annotator))
            else:
                raise InputError("GAP is for the English profile; leave it out, or train with --language en", file)
    return _labelled_documents(pieces, "partial")


def _is_unlabelled(corpus: Corpus) -> Array:
    """Per document. CoNLL-2012 has its last column whether or not anyone filled it, so only a mention counts there."""
    is_conll = [bool(source and source.format == Format.CONLL) for source in corpus.sources or [None] * len(corpus)]
    has_layer = corpus.has(Layer.COREFERENCE) & ~np.array(is_conll, np.bool_)
    return ~has_layer & (np.bincount(corpus.mentions.document, minlength=len(corpus)) == 0)


def _documents_of(source: Input) -> Corpus:
    if source.format == Format.JSON_ROWS and source.head.lstrip().startswith(b'{"'):  # Texts may lack clusters.
        source.format = Format.JSONLINES
    return concatenate(batch.parse() for batch in batches_of(source))


def _require_gold(pieces: list[Corpus], role: str, files: list[str]) -> None:
    if not any(np.any(piece.mentions.start < piece.mentions.end) for piece in pieces):
        where = "a last CoNLL column with mentions, Entity attributes in CoNLL-U, or `clusters` in jsonlines"
        file = files[0] if len(files) == 1 else None
        raise InputError(f"the {role} corpus has no gold clusters; it needs {where}", file)


def _labelled_documents(pieces: list[Corpus], role: str) -> Corpus:
    """There is a piece for each file."""
    flags = list(map(_is_unlabelled, pieces))
    if not (count := sum(map(np.count_nonzero, flags))):
        return concatenate(pieces)
    files = sum(bool(len(unlabelled) and unlabelled.all()) for unlabelled in flags)
    among = f", among them {counted(files, 'whole file')}" if files and len(pieces) > 1 else ""
    total = counted(sum(map(len, pieces)), f"{role} document")
    warn(f"left out {count:,} of {total} for having no coreference layer{among}")
    return concatenate(select(piece, np.flatnonzero(~flag)) for piece, flag in zip(pieces, flags, strict=True))

"""Small jobs that between them compile the usual kernels."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import coref_nb
from coref_nb.corpus.columns import Source
from coref_nb.corpus.selection import select
from coref_nb.datasets.sample import read_sample
from coref_nb.formats.conll.reader import parse_conll
from coref_nb.jobs.bulk.run import run_bulk
from coref_nb.jobs.predict_files import FilePrediction
from coref_nb.resolver.compiling import TEXT, share_compiling

_WITH_CONSTITUENTS = b"d 0 0 He PRP (S(NP*) - - - - * -\nd 0 1 left VBD (VP*)) - - - - * -\n"


def compile_all(cores: int, on_job: Callable[[int, int], None] = lambda done, total: None) -> None:
    """Run each kind of job on a small input."""

    def resolve_text(folder: Path) -> None:
        (folder / "text.txt").write_text(coref_nb.load().resolve(TEXT).resolved_text, encoding="utf-8")
        run_bulk(folder / "text.txt", folder / "shards", coref_nb.load(), threads=1)

    def predict_corpora(folder: Path) -> None:
        corpus = select(read_sample(), [0])
        for extension in ("conll", "conllu", "jsonlines", "parquet"):
            key, response = (folder / f"{name}.{extension}" for name in ("key", "response"))
            coref_nb.write(corpus, key)
            FilePrediction(coref_nb.load(), response).run([str(key)])
            coref_nb.score(key, response)
        coref_nb.load().predict_corpus(parse_conll([Source("conll", _WITH_CONSTITUENTS)]))

    def train(_: Path) -> None:
        for preset in ("default", "sparse-tree", "pair"):
            coref_nb.train(read_sample(), coref_nb.preset(preset, epochs=1), threads=1)

    share_compiling(cores)
    jobs = predict_corpora, train, resolve_text  # The other cores compile for the last.
    with tempfile.TemporaryDirectory() as name:
        for done, job in enumerate(jobs):
            on_job(done, len(jobs))
            job(Path(name))

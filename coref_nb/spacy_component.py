"""The spaCy pipeline component: `nlp.add_pipe("coref_nb")`.

spaCy imports this module whenever it builds any pipeline, so the resolver is imported only when it is used.
"""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch

SPAN_PREFIX = "coref_clusters"
_MODEL_FILE = "model"


def _register_extensions() -> None:
    # Plain values live in `doc.user_data`, and so survive `doc.to_bytes()`.
    extensions: dict[str, dict[str, Any]] = {
        "resolved_text": {"default": None},
        "coref_clusters": {"default": []},
        "has_coref": {"getter": lambda doc: bool(doc._.coref_clusters)},  # This and the next are neuralcoref's.
        "coref_resolved": {"getter": lambda doc: doc._.resolved_text},
    }
    for name, definition in extensions.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, **definition)


class CorefComponent:
    """Uses the tags, parse and entities that a Doc has, and the built-in annotator for those that it lacks."""

    def __init__(self, nlp: Language, name: str, model: str | None, span_prefix: str, options: dict[str, Any]) -> None:
        _register_extensions()
        self.name, self._model_path, self._span_prefix, self._options = name, model, span_prefix, options
        self._error_handler = nlp.default_error_handler
        if model is None:  # A user's model must wait, since `from_disk` may yet bring its copy.
            self.resolver = self._loaded(None)

    def _loaded(self, model: str | Path | None) -> Any:
        from coref_nb.resolver.resolver import load

        return load(model, **self._options)

    @cached_property
    def resolver(self) -> Any:
        return self._loaded(self._model_path)

    def __setstate__(self, state: dict[str, Any]) -> None:
        _register_extensions()  # A spawned process starts without them.
        vars(self).update(state)

    def set_error_handler(self, error_handler: Callable[..., Any]) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> Callable[..., Any]:
        return self._error_handler

    def __call__(self, doc: Doc, resolve_text: bool | None = None) -> Doc:
        """`resolve_text` is fastcoref's. By default there is resolved text wherever the model's language allows it."""
        self._annotate([doc], resolve_text)
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256, resolve_text: bool | None = None) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            try:
                self._annotate(batch, resolve_text)
            except Exception:
                yield from (doc for doc in batch if self._succeeds_alone(doc, resolve_text))
            else:
                yield from batch

    def _succeeds_alone(self, doc: Doc, resolve_text: bool | None) -> bool:
        try:
            self._annotate([doc], resolve_text)
        except Exception as error:
            self._error_handler(self.name, self, [doc], error)
            return False
        return True

    def _annotate(self, docs: list[Doc], resolve_text: bool | None) -> None:
        from coref_nb.annotation.annotators import prepared
        from coref_nb.annotation.spacy_docs import corpus_of_docs
        from coref_nb.markup.reading import prose_of
        from coref_nb.resolver.located import LocatedCorpus

        language = self.resolver.model.language
        corpus, char_start, char_end = corpus_of_docs(docs, universal=language != "en")
        corpus = prepared(corpus, None, language)
        texts = [prose_of(doc.text, is_tokenised=True) for doc in docs]
        located = self.resolver.link(LocatedCorpus(texts, corpus, char_start, char_end))
        rewrites = language == "en" if resolve_text is None else resolve_text
        is_own = re.compile(rf"{re.escape(self._span_prefix)}_[0-9]+").fullmatch
        for doc, result in zip(docs, self.resolver.results(located), strict=True):
            doc._.resolved_text = result.resolved_text if rewrites else None
            doc._.coref_clusters = result.get_clusters(as_strings=False)
            for key in list(filter(is_own, doc.spans)):
                del doc.spans[key]
            for number, cluster in enumerate(result.clusters, 1):
                key = f"{self._span_prefix}_{number}"
                spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in cluster)
                facts = {"name": cluster.name, "type": cluster.type, "main": cluster.index(cluster.representative)}
                doc.spans[key] = SpanGroup(doc, name=key, attrs=facts, spans=list(filter(None, spans)))

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        if self._model_path is None:
            return b""
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, _MODEL_FILE).read_bytes()

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> "CorefComponent":
        if data:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, _MODEL_FILE).write_bytes(data)
                self.from_disk(folder)
        return self

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """A saved pipeline carries its own model with it."""
        Path(path).mkdir(exist_ok=True)
        if self._model_path is not None:
            self.resolver.model.save(Path(path) / _MODEL_FILE)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "CorefComponent":
        if (Path(path) / _MODEL_FILE).exists():
            self.resolver = self._loaded(Path(path) / _MODEL_FILE)
            self._model_path = self._model_path or _MODEL_FILE
        return self


@Language.factory("coref_nb", assigns=["doc.spans", "doc._.resolved_text", "doc._.coref_clusters"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    features: str | None = None,
    threshold: float = 0.0,
    singletons: bool | None = None,
    replace: str = "third-person",
    span_prefix: str = SPAN_PREFIX,
    effort: float | None = None,
    device: str | None = None,
    encoder: str | None = None,
    min_confidence: float | None = None,
    keep_quotations: bool = False,
    max_tokens_in_batch: int | None = None,  # This and the next are fastcoref's, and have no effect.
    enable_progress_bar: bool = False,
) -> CorefComponent:
    options = {"features": features, "threshold": threshold, "singletons": singletons, "replace": replace}
    options |= {"min_confidence": min_confidence, "keep_quotations": keep_quotations}
    options |= {"effort": effort, "device": device, "encoder": encoder}
    return CorefComponent(nlp, name, model, span_prefix, options)

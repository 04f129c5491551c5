"""A document transformer and a text splitter for LangChain."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document
from langchain_text_splitters import TextSplitter

from coref_nb.resolver.resolver import Resolver, load


class CorefTransformer(BaseDocumentTransformer):
    def __init__(self, resolver: Resolver | None = None) -> None:
        self.resolver = resolver or load()

    def transform_documents(self, documents: Sequence[Document], **_: Any) -> list[Document]:
        pairs = zip(documents := list(documents), self.resolver.pipe(d.page_content for d in documents), strict=True)
        return [each.model_copy(update={"page_content": result.resolved_text}, deep=True) for each, result in pairs]


class CorefTextSplitter(TextSplitter):
    def __init__(self, resolver: Resolver | None = None, chunk_size: int = 1000, chunk_overlap: int = 0, **more: Any):
        super().__init__(chunk_size, chunk_overlap, **more)
        self.resolver, self.sizes = resolver or load(), (chunk_size, chunk_overlap, more.get("length_function", len))

    def split_text(self, text: str) -> list[str]:
        return [chunk.page_content for chunk in self.create_documents([text])]

    def create_documents(self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None) -> list[Document]:
        return [
            Document(chunk.text, metadata=deepcopy(metadata) | {"start_index": chunk.start, "end_index": chunk.end})
            for result, metadata in zip(self.resolver.pipe(texts), metadatas or [{}] * len(texts), strict=True)
            for chunk in result.chunks(*self.sizes)
        ]

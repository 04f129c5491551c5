"""A node parser for LlamaIndex."""

from collections.abc import Callable, Sequence
from typing import Any

from llama_index.core.node_parser import NodeParser, node_utils

from coref_nb.resolver.resolver import load


class CorefNodeParser(NodeParser):
    resolver: Any = load()
    chunk_size: int = 1000
    chunk_overlap: int = 0
    length_function: Callable[[str], int] = len

    def _parse_nodes(self, nodes: Sequence[Any], show_progress: bool = False, **_: Any) -> list[Any]:
        parsed = []
        for source, result in zip(nodes, self.resolver.pipe(node.get_content() for node in nodes), strict=True):
            chunks = result.chunks(self.chunk_size, self.chunk_overlap, self.length_function)
            built = node_utils.build_nodes_from_splits([chunk.text for chunk in chunks], source, id_func=self.id_func)
            for node, chunk in zip(built, chunks, strict=True):
                node.start_char_idx, node.end_char_idx = chunk.start, chunk.end
            parsed += built
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[Any], parent_doc_map: dict[str, Any]) -> list[Any]:
        """The base class looks for each text in its source, where a rewritten one can match another place."""
        offsets = [(node.start_char_idx, node.end_char_idx) for node in nodes]
        for node, span in zip(super()._postprocess_parsed_nodes(nodes, parent_doc_map), offsets, strict=True):
            node.start_char_idx, node.end_char_idx = span
        return nodes

"""Against the real packages."""

import asyncio
import pickle

import pytest

import coref_nb

TEXT = "Nora opened the door.\n\nShe smiled.\n\nNora smiled."
CHUNKS = [("Nora opened the door.", 0, 21), ("Nora smiled.", 23, 34), ("Nora smiled.", 36, 48)]


@pytest.fixture
def langchain():
    pytest.importorskip("langchain_text_splitters")
    from coref_nb.integrations import langchain

    return langchain


@pytest.fixture
def llama():
    return pytest.importorskip("llama_index.core")


def test_langchain_transformer_keeps_all_but_the_text(langchain):
    documents = [langchain.Document("Omar sold his boat.", id="a", metadata={"tags": ["x"]}), langchain.Document("")]
    first, second = asyncio.run(langchain.CorefTransformer().atransform_documents(iter(documents)))
    assert (first.page_content, first.id, first.metadata) == ("Omar sold Omar's boat.", "a", {"tags": ["x"]})
    first.metadata["tags"].clear()
    assert (documents[0].page_content, documents[0].metadata) == ("Omar sold his boat.", {"tags": ["x"]})
    assert second.page_content == ""


def test_langchain_splitter_gives_source_offsets(langchain):
    splitter = langchain.CorefTextSplitter(chunk_size=22)
    chunks = splitter.transform_documents([langchain.Document(text, metadata={"n": 1}) for text in (TEXT, "", TEXT)])
    assert [(c.page_content, c.metadata["start_index"], c.metadata["end_index"]) for c in chunks] == CHUNKS * 2
    assert all(chunk.metadata["n"] == 1 for chunk in chunks)
    assert splitter.split_text(TEXT) == [text for text, *_ in CHUNKS]


def test_langchain_splitter_takes_a_resolver_a_length_and_an_overlap(langchain):
    resolver, text = coref_nb.load(markup="markdown"), "# Doors\n\n" + "Nora opened the door. She smiled. " * 4
    sizes = {"chunk_size": 9, "chunk_overlap": 4, "length_function": lambda words: len(words.split())}
    expected = [chunk.text for chunk in resolver.resolve(text).chunks(*sizes.values())]
    assert langchain.CorefTextSplitter(resolver, **sizes).split_text(text) == expected and len(expected) > 2


def test_llama_index_nodes_have_source_offsets_metadata_and_neighbours(llama):
    from llama_index.core.ingestion import IngestionPipeline

    from coref_nb.integrations.llama_index import CorefNodeParser

    documents = [llama.Document(text=text, metadata={"n": 1}) for text in (TEXT, "", TEXT)]
    parser = pickle.loads(pickle.dumps(CorefNodeParser(chunk_size=22)))
    nodes = IngestionPipeline(transformations=[parser]).run(documents=documents)
    assert [(node.text, node.start_char_idx, node.end_char_idx) for node in nodes] == CHUNKS * 2
    assert (nodes[4].metadata, nodes[4].ref_doc_id) == ({"n": 1}, documents[2].id_)
    assert nodes[0].next_node.node_id == nodes[1].node_id and nodes[2].next_node is None


def test_llama_index_caches_each_resolver_apart(llama):
    from llama_index.core.ingestion import IngestionCache, IngestionPipeline

    from coref_nb.integrations.llama_index import CorefNodeParser

    cache, documents, texts = IngestionCache(), [llama.Document(text=TEXT)], []
    for resolver in (coref_nb.load(), coref_nb.load(min_confidence=1)):
        parser = CorefNodeParser(resolver=resolver, chunk_size=22)
        texts.append(IngestionPipeline(transformations=[parser], cache=cache).run(documents=documents)[1].text)
    assert texts == ["Nora smiled.", "She smiled."]

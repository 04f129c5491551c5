import re
from dataclasses import replace

import pytest

from coref_nb import formats, read
from coref_nb.corpus.selection import concatenate, select
from coref_nb.formats import render
from format_examples import FORMATS, TEXTS, content, entities, random_corpus, saved, with_mentions, written

pytestmark = pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")

SEEDS = range(40)
EVERYWHERE = ["names", "parts", "document_sentences", "sentence_tokens", "word", "speaker", "entities"]
HELD = {
    "conll": [*EVERYWHERE, "tag", "lemma", "sense", "constituents", "named_entities", "roles"],
    "conllu": [
        *(*EVERYWHERE, "tag", "lemma", "universal_tag", "head", "relation", "space_after"),
        *("starts_paragraph", "named_entities", "empty_nodes", "heads", "morphology"),
    ],
    "jsonlines": EVERYWHERE,
}


def held(corpus, format):
    return {name: value for name, value in content(corpus).items() if name in HELD.get(format, [name])}


@pytest.mark.parametrize("format", FORMATS)
def test_a_format_gives_back_all_that_it_can_hold(tmp_path, format):
    for seed in SEEDS:
        corpus = random_corpus(seed, tangled=format == "parquet")
        assert held(written(corpus, tmp_path / "out", format)[0], format) == held(corpus, format), seed


@pytest.mark.parametrize("format", TEXTS)
def test_each_mention_is_kept_in_its_entity_or_counted_in_a_warning(tmp_path, format):
    def spans(entity):
        if format == "conllu":
            return set(entity)
        tokens = ([node for node in nodes if node >= 0] for nodes in entity)
        return {tuple(range(kept[0], kept[-1] + 1)) for kept in tokens if kept}

    for seed in range(100):
        corpus = random_corpus(seed, tangled=True)
        back, said = written(corpus, tmp_path / "out", format)
        left_out = sum(map(int, re.findall(r"left out.*: (\d+)", said)))
        assert len(back.mentions) + left_out == len(corpus.mentions), seed
        assert len(set(sum(entities(back), []))) == len(back.mentions), seed
        assert all(any(set(new) <= spans(old) for old in entities(corpus)) for new in entities(back)), seed


@pytest.mark.parametrize("format", TEXTS)
def test_new_mentions_in_a_source_read_as_they_do_in_a_new_file(tmp_path, format):
    for seed in SEEDS:
        corpus = random_corpus(seed, tangled=True)
        source, _ = written(corpus, tmp_path / "source", format)
        spans = [(token, token + 1, token) for token in range(seed % 3, corpus.token_count, 3)]
        changed = with_mentions(source, [(start, end, n) for n, (start, end, _) in enumerate(spans)], seed % 2)
        rewritten, composed = (
            written(c, tmp_path / "out", format)[0] for c in (changed, replace(changed, sources=None))
        )
        assert held(rewritten, format) == held(composed, format), seed


@pytest.mark.parametrize("format", FORMATS)
def test_the_bytes_do_not_depend_on_the_batches(tmp_path, format):
    examples = [read(saved(tmp_path, text)) for text in TEXTS.values()]
    corpus = concatenate([*examples, *(random_corpus(seed, tangled=True) for seed in range(5)), *examples])
    formats.write(corpus, tmp_path / "whole", format)
    with formats.open_writer(tmp_path / "pieces", format) as writer:
        for document in range(len(corpus)):
            writer.append(render(select(corpus, [document]), writer.format))
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "pieces").read_bytes()


@pytest.mark.parametrize("format", FORMATS)
def test_batches_and_their_single_documents_add_up_to_the_file(tmp_path, format):
    corpus, _ = written(concatenate(random_corpus(seed, tangled=True) for seed in range(8)), tmp_path / "in", format)
    batches = list(formats.read_batches(tmp_path / "in", 2000))
    singles = [single for batch in batches for single in batch.split()]
    assert 1 < len(batches) < len(singles)
    assert [single.first_document for single in singles] == list(range(len(corpus)))
    for pieces in (batches, singles):
        assert content(concatenate(piece.parse() for piece in pieces)) == content(corpus)


@pytest.mark.parametrize("format", TEXTS)
def test_a_file_comes_back_byte_for_byte_also_through_parquet(tmp_path, format):
    corpus = read(saved(tmp_path, TEXTS[format]))
    for copy in (corpus, written(corpus, tmp_path / "copy.parquet")[0]):
        assert written(copy, tmp_path / "out")[1] == ""
        assert (tmp_path / "out").read_text(encoding="utf-8") == TEXTS[format]


@pytest.mark.parametrize("name", ["gum/dev.conllu.gz", "litbank/dev.conll.gz"])
def test_published_corpora_keep_their_entities_in_every_format(tmp_path, shared_data, name):
    corpus = read(shared_data / name)
    spans = sorted(zip(corpus.mentions.start.tolist(), corpus.mentions.end.tolist(), strict=True))
    for format in FORMATS:
        back = written(corpus, tmp_path / "out", format)[0].mentions
        assert sorted(zip(back.start.tolist(), back.end.tolist(), strict=True)) == spans
        assert back.entity.max() == corpus.mentions.entity.max()

"""A Parquet corpus whose columns were edited, or lack what version 1 did not store."""

import json
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from command_line import run
from coref_nb import InputWarning, annotate, convert, read
from coref_nb.formats.parquet.schema import LATER_FIELDS, SCHEMA, VERSION_KEY
from format_examples import CONLL, CONLLU, JSONLINES, PIECES_RECORD, TEXTS, content, entities, saved, written

RELATED = """\
# newdoc id = trip
# global.Entity = eid-etype-head-identity
# meta::genre = news
# meta::title = The INES story
# sent_id = ines-1
# text = Ines's van met Bo
# text_fr = Le fourgon d'Inès
1-2 Ines's _ _ _ _ _ _ _ _
1 Ines _ PROPN NNP Number=Sing 3 nmod:poss _ Entity=(e2-object-3(e1-person-1-Ines_Roy)|MSeg=In-es|Note=x
2 's 's PART POS _ 1 case _ _
3 van van NOUN NN _ 4 nsubj _ Entity=e2)
4 met meet VERB VBD _ 0 root _ _
5 Bo Bo PROPN NNP _ 4 obj _ Entity=(e3-person-1-Bo_Lee)

# sent_id = b
# text = They gave her wheels
1 They they PRON PRP _ 2 nsubj _ Entity=(e4-person-1)|SplitAnte=e1<e4,e3<e4
2 gave give VERB VBD _ 0 root _ _
3 her she PRON PRP _ 2 iobj _ Entity=(e1-person-1-Ines_Roy)
4 wheels wheel NOUN NNS _ 2 obj _ Bridge=e2<e5:part|Entity=(e5-object-1)
4.1 left leave VERB VBD Tense=Past _ _ 2:conj _

"""
RELATED = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in RELATED.splitlines(keepends=True))


def edited(folder, text, edit, schema=SCHEMA):
    convert(saved(folder, text), path := folder / "corpus.parquet")
    rows = pq.read_table(path).to_pylist()
    edit(rows[0])
    pq.write_table(pa.Table.from_pylist(rows, schema), path)
    return path


def as_text(path, format="conllu"):
    convert(path, out := path.with_name(f"out.{format}"))
    return out.read_text(encoding="utf-8")


def anonymise(row):
    row["tokens"][0].update(word="XXX", lemma=None)


def test_a_replaced_word_is_gone_and_the_rest_stays(tmp_path):
    path = edited(tmp_path, RELATED, anonymise)
    due = re.sub(r"(?m)^(# meta::title|# text_fr|1-2).*\n|-Ines_Roy", "", RELATED).replace("ines-1", "trip-0-1")
    assert as_text(path) == due.replace("Ines", "XXX").replace("MSeg=In-es|Note=x", "Note=x|SpaceAfter=No")
    predicted = run("predict", path, "--to", "conllu").stdout
    assert "XXX" in predicted and "ines" not in predicted.lower()
    convert(path, tmp_path / "copy.parquet")
    assert "ines" not in str(pq.read_table(tmp_path / "copy.parquet")["source"].to_pylist()).lower()


def test_other_formats_keep_their_own_columns_and_fields(tmp_path):
    commented = CONLL.replace("000\n", "000\n# about Ines\n", 1)
    assert as_text(edited(tmp_path, commented, anonymise), "conll") == CONLL.replace("Ines", "XXX")
    titled = JSONLINES.replace('"genre"', '"title": "On Ines", "genre"')
    assert as_text(edited(tmp_path, titled, anonymise), "jsonlines") == JSONLINES.replace("Ines", "XXX")


@pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")
def test_word_pieces_do_not_keep_a_replaced_word(tmp_path):
    text = as_text(edited(tmp_path, json.dumps(PIECES_RECORD), anonymise), "jsonlines")
    assert "XXX" in text and "mar" not in text


EDITS = {
    "lemma": lambda row: row["tokens"][2].update(lemma="other"),
    "speaker": lambda row: row["tokens"][2].update(speaker="Cy"),
    "tag": lambda row: row["tokens"][2].update(tag="FW"),
    "head": lambda row: row["tokens"][1].update(head=2),
    "relation": lambda row: row["tokens"][1].update(relation="dep"),
    "space_after": lambda row: row["tokens"][0].update(space_after=True),
    "starts_paragraph": lambda row: row["sentences"][1].update(starts_paragraph=True),
    "named_entities": lambda row: row["named_entities"][0].update(label="ORG"),
    "empty_nodes": lambda row: row["empty_nodes"][0].update(word="it"),
    "names": lambda row: row.update(name="other"),
    "parts": lambda row: row.update(part=7),
}


@pytest.mark.parametrize("column", EDITS)
def test_any_edit_reaches_conllu_beside_what_only_the_source_has(tmp_path, column):
    corpus = read(edited(tmp_path, CONLLU, EDITS[column]))
    back, _ = written(corpus, tmp_path / "out.conllu")
    assert content(back) == content(corpus) and content(back)[column] != content(read(tmp_path / "input"))[column]
    assert b"Bridge=e2<e3|Entity=(e3[1/2]-object-2|Note=x" in back.sources[0].text


@pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")
@pytest.mark.parametrize("format", ["conll", "jsonlines"])
@pytest.mark.parametrize("column", ["speaker", "names", "parts"])
def test_edits_reach_the_other_formats(tmp_path, format, column):
    corpus = read(edited(tmp_path, TEXTS[format], EDITS[column]))
    assert content(written(corpus, tmp_path / "out", format)[0])[column] == content(corpus)[column]


def test_a_document_with_other_tokens_is_written_from_its_columns(tmp_path):
    def lengthen(row):
        row["tokens"].append(row["tokens"][-1])
        row["sentences"][-1]["end"] += 1

    with pytest.warns(InputWarning, match="no longer fits"):
        assert "# text = They gave her wheels wheels\n" in as_text(edited(tmp_path, RELATED, lengthen))


@pytest.mark.parametrize(
    ("mention", "gone"),
    [
        (4, ["Entity=(e1-person-1-Ines_Roy)\n"]),
        (2, ["Entity=(e3-person-1-Bo_Lee)", ",e3<e4"]),
        (5, ["Bridge=e2<e5:part|Entity=(e5-object-1)"]),
        (0, ["(e2-object-3", "Entity=e2)", "Bridge=e2<e5:part|"]),
    ],
)
def test_a_deleted_mention_takes_only_its_own_relations(tmp_path, mention, gone):
    due = RELATED
    for piece in gone:
        due = due.replace(piece, "\n" * piece.endswith("\n"))
    assert as_text(edited(tmp_path, RELATED, lambda row: row["mentions"].pop(mention))) == due.replace("\t\n", "\t_\n")


def test_brackets_that_stay_keep_their_declaration_when_heads_are_only_promised(tmp_path):
    headless = RELATED.replace("-head-", "-size-")
    assert as_text(edited(tmp_path, headless, lambda row: row["layers"].append("mention_heads"))) == headless


def test_mentions_can_be_added_and_moved_to_other_entities(tmp_path):
    def relink(row):
        mentions = row["mentions"]
        mentions[4]["entity"], mentions[2]["entity"] = 9, mentions[0]["entity"]
        mentions.append(mentions[5] | {"start": 6, "end": 7, "head": 6})

    text = as_text(path := edited(tmp_path, RELATED, relink))
    assert entities(read(tmp_path / "out.conllu")) == entities(read(path))
    assert all(
        piece in text for piece in ("SplitAnte=e1<e4,e2<e4", "(d1.e6-person-1-Ines_Roy)", "\tEntity=(e5-object-1)")
    )


@pytest.mark.parametrize("text", [RELATED, "0\tIda\t_\n1\tleft\t_\n2\t.\t_\n3\tShe\t_\n4\tran\t_\n"])
def test_an_annotators_layers_are_no_edit(tmp_path, text):
    source = saved(tmp_path, text, f"in.{(format := 'conllu' if text == RELATED else 'conll')}")
    run("predict", source, "--out", tmp_path / "out.parquet")
    assert as_text(tmp_path / "out.parquet", format) == run("predict", source).stdout


def version_1():
    def without(name, fields):
        kept = [field for field in SCHEMA.field(name).type.value_type if field.name not in fields]
        return pa.field(name, pa.list_(pa.struct(kept)))

    fields = [without(f.name, LATER_FIELDS[f.name]) if f.name in LATER_FIELDS else f for f in SCHEMA]
    return pa.schema(fields, metadata={VERSION_KEY: "1"})


def as_converted_from_version_1(row):
    for table, fields in LATER_FIELDS.items():
        for item in row[table]:
            item.update(dict.fromkeys(fields))


@pytest.mark.parametrize("schema", [version_1(), SCHEMA], ids=["1", "2"])
def test_what_version_1_did_not_store_comes_from_the_source(tmp_path, schema):
    path = edited(
        tmp_path, RELATED + CONLLU.replace("(e", "(f").replace("=e", "=f"), as_converted_from_version_1, schema
    )
    assert content(read(path)) == content(read(tmp_path / "input"))
    assert content(read(path))["morphology"][0] == "Number=Sing" and as_text(path).startswith(RELATED)


def test_morphology_that_an_annotator_removed_stays_away(tmp_path):
    corpus = annotate(read(saved(tmp_path, CONLLU)), "builtin")
    assert not written(corpus, tmp_path / "out.parquet")[0].tokens.morphology.any()

"""An English model leaves other languages as they are, and says so."""

import json

import pytest

import coref_nb
from command_line import run
from coref_nb import InputWarning

FOREIGN = [
    "Die Frau stand vor dem Laden. Sie rief den Hund, aber er kam nicht her. Gib das her, sagte Lena.",
    "María llegó tarde a la oficina. Yo he comido ya.",
    "Pekka ja Liisa tulivat kotiin. He olivat väsyneitä.",
    "Kari kom hjem i går. Hun bor her.",
    "Ali her gün okula gider. Her sabah erken kalkar.",
    "Иван купил новый телефон у компании Apple. Он смотрел на нём фильм It весь вечер.",
]
ENGLISH = [
    "Bo ate. He slept.",
    "Leonardo da Vinci met Ludwig Mies van der Rohe. He smiled.",
    "Tolstoy (Лев Николаевич Толстой) wrote. He died.",
    "Tom said je ne sais quoi. He left.",
    "kubectl restarts nginx. it segfaults",
    "Staphylococcus aureus secretes leukocidin. It lyses neutrophils.",
    "",
    "12 + 30 = 42 🙂🙂🙂",
]


@pytest.mark.parametrize("text", FOREIGN)
def test_another_language_is_left_unchanged_with_one_warning(text):
    resolver = coref_nb.load(min_confidence=0, replace="all")
    for resolve in (resolver.resolve, lambda text: resolver.resolve_tokens([text.split()])):
        with pytest.warns(InputWarning, match="seems to be in another language") as caught:
            result = resolve(text)
        assert (result.resolved_text, result.edits, len(caught)) == (text, [], 1)


@pytest.mark.filterwarnings("error::coref_nb.InputWarning")
def test_short_and_odd_english_gets_no_warning():
    first, *_ = coref_nb.load().pipe(ENGLISH)
    assert first.resolved_text == "Bo ate. Bo slept."
    assert coref_nb.load().resolve_tokens([[""]]).resolved_text == ""


def test_a_command_judges_each_row_and_warns_once(tmp_path):
    texts = [FOREIGN[0], "Omar sold his boat.", "", FOREIGN[3]]
    for name in "ab":
        rows = (json.dumps({"text": text, "filler": "x" * 100_000}) + "\n" for text in texts * 3)
        (tmp_path / f"{name}.jsonl").write_text("".join(rows))
    done = run("predict", tmp_path, "--resolve", "--to", "jsonl")
    resolved = [json.loads(line)["resolved_text"] for line in done.stdout.splitlines()]
    assert resolved == [text.replace("sold his", "sold Omar's") for text in texts] * 6
    assert done.stderr.count("another language") == 1


def test_a_corpus_without_tags_gets_a_warning(tmp_path):
    (path := tmp_path / "a.jsonlines").write_text(json.dumps({"sentences": [FOREIGN[1].split()]}))
    with pytest.warns(InputWarning, match="the corpus seems to be in another language"):
        coref_nb.load().predict_corpus(coref_nb.read(path))

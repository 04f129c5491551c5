import random

import numpy as np
import pytest

from coref_kernels.discourse.utterances import Evidence, SpeechRole, UtteranceKind, drafts, nest
from coref_nb.annotation import annotate, annotate_texts
from coref_nb.corpus.building import from_sentences
from coref_nb.mentions.document import analyse


class Reading:
    def __init__(self, text):
        self.text = text
        self.corpus, self.start, self.end = annotate_texts([text])
        self.speech = analyse(self.corpus).speech
        self.rows = self.speech.utterances[1:]

    def word(self, token):
        return self.corpus.text(token, token + 1) if token >= 0 else "-"

    def words(self, field):
        return " ".join(self.word(token) for token in self.rows[field])

    def spans(self):
        return [self.text[self.start[row["start"]] : self.end[row["end"] - 1]] for row in self.rows]

    def with_role(self, role):
        return " ".join(self.word(token) for token in np.flatnonzero(self.speech.role == role))

    def voices(self):
        """A letter per utterance; `n` is the narrator."""
        voices = self.speech.utterances["speaker_id"].tolist()
        letters = dict(zip(dict.fromkeys(voices), "nabcdefg", strict=False))
        return "".join(letters[voice] for voice in voices[1:])


@pytest.mark.parametrize(
    ("text", "quotations"),
    [
        ('"Go," she said, "and take it."', ['"Go,"', '"and take it."']),
        ("“He said, ‘I am tired.’” She sat.", ["“He said, ‘I am tired.’”", "‘I am tired.’"]),
        ("'The boys' boat is gone, and 'tis my fault,' he said.", ["'The boys' boat is gone, and 'tis my fault,'"]),
        ("The boys' boat sank in the '90s, and the girls' didn't.", []),
        ('"I went home.\n\n"Then I slept."\n\n"Good."', ['"I went home.\n\n"Then I slept."', '"Good."']),
        ('"I went home.\n\nThe rain fell.\n\n"Good."', ['"I went home.', '"Good."']),
        ('She read "The Long Road Home" and found it "boring".', []),
        ('The so-called "experts" bought a 5" nail.', []),
        ('He called it "a disaster for my city".', ['"a disaster for my city"']),
        ("„Ich gehe“, said Anna. « Je reste », said Paul.", ["„Ich gehe“", "« Je reste »"]),
    ],
)
def test_quotations(text, quotations):
    assert Reading(text).spans() == quotations


def test_random_nested_quotations_are_found_as_they_were_written():
    rng = random.Random(0)

    def quotation(marks):
        inner, inners = quotation(marks[1:]) if marks[1:] and rng.random() < 0.5 else ("", [])
        words = rng.choice(["I can't stay", "The girls' coats are wet", "You were goin' home"])
        whole = f"{marks[0][0]}{words}{f' and he said, {inner} Yes' if inner else ''}{rng.choice('.?!')}{marks[0][1]}"
        return whole, [whole, *inners]

    for marks in (['""', "''", '""'], ["“”", "‘’", "“”"], ["‘’", "“”"], ["''", '""']):
        written = [quotation(marks) for _ in range(30)]
        text = "".join(whole + rng.choice([" ", "\n\n", " It rained. "]) for whole, _ in written)
        assert Reading(text).spans() == [span for _, spans in written for span in spans]


@pytest.mark.parametrize(
    ("text", "speakers", "voices"),
    [
        ('"I am leaving," said Alice. "I am staying," said Martin.', "Alice Martin", "ab"),
        ('"I paid," Victor said. "I did not," Greta replied.', "Victor Greta", "ab"),
        ('"I know," said the old porter, "and I am sorry."', "porter porter", "aa"),
        ('Greta put down her cup and whispered, "I saw him."', "Greta", "a"),
        ('"I will not resign," according to Victor.', "Victor", "a"),
        ('Orla turned to Fergus. "You owe me ten pounds."', "Orla", "a"),
        (
            '"Is it far?" asked Greta.\n\n"No," said Victor.\n\n"Is it near?"\n\n"Yes."',
            "Greta Victor Greta Victor",
            "abab",
        ),
        (
            '"Is it far?"\n\n"No."\n\n"Is it near?" asked Greta.\n\n"Yes," said Victor.',
            "Greta Victor Greta Victor",
            "abab",
        ),
        ('"Did you pay, Victor?" asked Greta.\n\n"I did."', "Greta Victor", "ab"),
        ('"Is it far?" said I.\n\n"No," said Victor.\n\n"Good."', "I Victor I", "nan"),
        ('"Is it far?" asked Greta. Victor replied that it was not.', "Greta", "a"),
        ("\"He asked, and I said, 'I will not.'\" said Greta.", "Greta I", "aa"),
    ],
)
def test_speakers_of_quotations(text, speakers, voices):
    reading = Reading(text)
    assert (reading.words("speaker"), reading.voices()) == (speakers, voices)


@pytest.mark.parametrize(
    ("text", "hearers", "evidence"),
    [
        ('"You are late," Greta told Victor.', "Victor", Evidence.EXPLICIT),
        ('Orla turned to Fergus. "You owe me ten pounds."', "Fergus", Evidence.ACTION),
        ('"You are late, my dear Victor," said Greta.', "Victor", Evidence.VOCATIVE),
        ('"You are late," said Greta.\n\n"So are you," said Victor.', "Victor Greta", Evidence.ALTERNATION),
        ('"You know my brother, Victor, from school," said Greta.', "-", Evidence.NONE),
    ],
)
def test_hearers_of_quotations(text, hearers, evidence):
    reading = Reading(text)
    assert reading.words("hearer") == hearers
    assert set(reading.rows["hearer_evidence"]) == {evidence}


def test_a_pronoun_in_a_tag_is_known_as_the_one_who_was_asked():
    reading = Reading('"Did you pay, Victor?" asked Greta.\n\n"I did," he said.')
    assert (reading.words("speaker"), reading.words("known_as")) == ("Greta he", "- Victor")


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "[00:12] {}: ",
        "{} (10:02): ",
        "**{}:** ",
        "**{}**: ",
        "<{}> ",
        "{}\n",
        "{}  0:03\n",
        "{}, Sales: ",
        "12/03/2020, 10:15 - {}: ",
    ],
)
def test_turn_labels(label):
    turns = [("Mira", "Did you send the invoice?"), ("Tom", "Yes, I sent it."), ("Mira", "I never got it.")]
    reading = Reading("\n".join(label.format(name) + words for name, words in turns))
    assert (reading.words("speaker"), reading.words("hearer")) == ("Mira Tom Mira", "Tom Mira Tom")
    assert reading.voices() == "aba"
    assert "".join(reading.with_role(SpeechRole.LABEL).split()) == "".join(
        "".join(label.format(n) for n, _ in turns).split()
    )


@pytest.mark.parametrize(
    ("text", "voices"),
    [
        ("SPEAKER 1: I grew up here.\nSPEAKER 2: Did you?\nSPEAKER 1: I did.", "aba"),
        ("Q: Where were you?\nA: I was at home.", "ab"),
        ("alice: did you deploy it\nbob: yes i did", "ab"),
        ("Mira: I sent it. Tom: I never got it.", "ab"),
        ("Mira: I pushed it.\nNote: the build is slow.\nTom: I will wait.", "ab"),
        ("Apple: a fruit that grows on trees.\nBanana: a fruit that you peel.", ""),
        ("Hamlet: prince of Denmark\nOphelia: his beloved", ""),
        ("Note: I moved the file.\nWarning: you may lose it.", ""),
        ("Paris: I loved the food.\nRome: I hated the traffic.", ""),
    ],
)
def test_only_people_talking_have_turns(text, voices):
    assert Reading(text).voices() == voices


def test_among_three_the_hearer_is_the_one_who_is_called():
    rows = Reading("Mira Okafor: I am done.\nTom: So am I.\nAnn: Can you stay, Mira?").rows
    assert rows["hearer_id"][2] == rows["speaker_id"][0]
    assert rows["hearer_evidence"].tolist() == [Evidence.ALTERNATION, Evidence.ALTERNATION, Evidence.LABEL]


@pytest.mark.parametrize(
    ("text", "speakers", "hearers"),
    [
        ("Hi Priya,\n\nI reset your password.\n\nBest,\nJonas", "Jonas", "Priya"),
        ("Dear Priya,\nI am writing about your flat.\nYours sincerely,\nOmar\nP.S. I have a cat.", "Omar", "Priya"),
        ("Hi Tom, I fixed it. Thanks, Mira", "Mira", "Tom"),
        ("Priya,\n\nI have read your draft.\n\n- Jonas", "Jonas", "Priya"),
        ("From: Jonas <j@example.org>\nTo: Priya\nSubject: Help\n\nI reset it.", "Jonas", "Priya"),
        ("I refunded it.\n\nOn Monday, Priya wrote:\n> I was charged twice.", "- Priya", "Priya -"),
        (
            "I can.\n\nThanks,\nMira\n\nOn 3 May at 10:15 AM Tom <t@example.org> wrote:\n> Can you come?\n>\n"
            "> On 2 May, Ann wrote:\n>> I need help.",
            "Mira Tom Ann",
            "Tom Mira Tom",
        ),
        ("Hi! I fixed it. Thanks, Mira", "", ""),
    ],
)
def test_letters(text, speakers, hearers):
    reading = Reading(text)
    assert (reading.words("speaker"), reading.words("hearer")) == (speakers, hearers)


def test_the_names_of_a_letter_have_their_roles():
    reading = Reading("Hi Priya,\n\nI paid.\n\nBest,\nJonas\n\nOn Monday, Priya Nair wrote:\n> Did you pay, Jonas?")
    roles = (SpeechRole.GREETING, SpeechRole.SIGNATURE, SpeechRole.HEADER, SpeechRole.VOCATIVE)
    assert [reading.with_role(role) for role in roles] == ["Priya", "Jonas", "Priya Nair", "Jonas"]


def test_replies_between_quoted_lines_have_one_voice():
    assert Reading("Tom wrote:\n> I need the file.\nI sent it.\n> I need the key.\nI lost it.").voices() == "abab"


def test_given_speakers_win_over_labels_and_keep_their_quotations():
    sentences = ["Mira : I left .", 'Tom : Greta said , " I stay . "', "Mira : I know ."]
    corpus = annotate(from_sentences([[sentence.split() for sentence in sentences]], speakers=[["x", "x", "y"]]))
    _, first, quotation, second = analyse(corpus).speech.utterances
    assert (first["kind"], first["end"], second["kind"]) == (UtteranceKind.GIVEN, 15, UtteranceKind.GIVEN)
    assert (first["hearer_id"], second["hearer_id"]) == (second["speaker_id"], first["speaker_id"])
    assert (quotation["parent"], corpus.text(quotation["speaker"], quotation["speaker"] + 1)) == (1, "Greta")


def test_nesting_is_that_of_the_shortest_enclosing_span():
    rng = random.Random(1)

    def spans(start, end):
        cuts = sorted(rng.sample(range(start + 1, end), min(end - start - 1, 4)))
        return [(start, end), *(span for pair in zip(cuts[::2], cuts[1::2], strict=False) for span in spans(*pair))]

    start, end = np.array(spans(0, 400)).T
    rows, utterance = drafts(UtteranceKind.QUOTATION, start, end), np.empty(400, np.int32)
    nest(rows, utterance)
    holders = [np.flatnonzero((start <= token) & (token < end)) for token in range(400)]
    assert utterance.tolist() == [rows_over[-1] for rows_over in holders]
    assert rows["parent"].tolist() == [[-1, *holders[token]][-2] for token in start]


PIECES = (
    '"|"|“|”|\'|‘|’| | |, |. |? |: |\n|\n\n|\n> |-|**|(|)|Tom|Greta|Mr. Ito| said | she | I | you |Hi |Best,|Thanks|'
    ' wrote:|On |From: |10:15|according to |the man | turned to |\nTom: I |\nGreta: you |"Go," '
).split("|")


def test_any_text_gets_sound_utterances_that_do_not_depend_on_its_neighbours():
    rng = random.Random(2)
    texts = ["".join(rng.choices(PIECES, k=rng.choice([0, 1, 3, 10, 40]))) for _ in range(1500)]

    def documents(texts):
        corpus = annotate_texts(texts)[0]
        speech, bounds = analyse(corpus).speech, corpus.document_tokens
        rows, place = speech.utterances, np.arange(corpus.token_count)
        inner, parent = rows[speech.utterance], rows[rows["parent"]]
        assert ((inner["start"] <= place) & (place < inner["end"])).all()
        assert ((rows["parent"] < 0) | ((parent["start"] <= rows["start"]) & (rows["end"] <= parent["end"]))).all()
        seen = set()
        for first, stop in zip(bounds[:-1], bounds[1:], strict=True):
            own = rows[(first <= rows["start"]) & (rows["start"] < stop)]
            tokens = np.stack([own[name] for name in ("start", "speaker", "hearer", "known_as")])
            assert ((tokens == -1) | ((first <= tokens) & (tokens < stop))).all()
            voices = [*own["speaker_id"].tolist(), *own["hearer_id"].tolist()]
            assert not seen & set(voices) and -1 not in own["speaker_id"]
            seen |= set(voices) - {-1}
            places = np.where(tokens < 0, -1, tokens - first).tolist()
            yield places, [voices.index(voice) for voice in voices], speech.role[first:stop].tolist()

    together = list(documents(texts))
    assert together == list(documents(texts[::-1]))[::-1]
    assert together[:400] == [alone for text in texts[:400] for alone in documents([text])]

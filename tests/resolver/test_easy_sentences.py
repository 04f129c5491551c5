"""Short texts that any reader resolves at a glance, from raw text with the bundled model.

Words marked `[1 like this]` with one number must be in one cluster, and with different numbers in different ones.
A word marked `[0 like this]` must be in none.
"""

import re

import pytest

import coref_nb

# None of these names is among the seeds of the word-knowledge table.
WOMEN = "Belinda Cecilia Doreen Felicity Gwendolyn Ludmila Rosalind Sabine Valentina Wanda Marisa Tamara".split()
MEN = "Bernard Clifford Desmond Enrique Gustav Mahmoud Rupert Stanislav Vincenzo Leonard Rodrigo Bertrand".split()

GENDER = [
    template.format(woman=woman, man=man)
    for woman, man in zip(WOMEN, MEN, strict=True)
    for template in (
        "[1 {woman}] met [2 {man}] at the station. [2 He] gave [1 her] a book.",
        "[1 {man}] called [2 {woman}] yesterday. [2 She] was busy, so [1 he] left a message.",
    )
]
NAMES = [
    "[1 Nora] opened the door. [1 She] smiled.",
    "[1 Zorvath] opened the door. [1 He] smiled.",
    "[1 Dr. Okafor] examined the patient. [1 She] wrote a report.",
    "[1 Mr. Tanaka] thanked [2 Mrs. Tanaka]. [2 She] smiled at [1 him].",
    "[1 Elena Petrova] joined the firm in May. [1 Petrova] had worked in Oslo, where [1 she] studied law.",
    "[1 Anna Berg] hired [2 Tom Berg]. [2 He] thanked [1 her].",
    "[1 The International Monetary Fund] issued a warning. [1 The IMF] said that prices were rising.",
    "[1 Lena] said the prize surprised [1 her] and [1 her] team.",
    "[1 Acme Corp] reported a loss. [1 The company] will close two plants.",
    "[1 Lisbon] is hilly. [1 The city] has many trams.",
]
THINGS = [
    "[1 Omar] sold [2 his boat]. [1 He] misses [2 it].",
    "[1 Sara] bought [2 a laptop]. [2 It] was expensive, but [1 she] loves [2 it].",
    "[1 The dog] wagged [1 its] tail.",
    "[1 The committee] published [1 its] report.",
    "[1 A man] walked into the shop. [1 The man] asked for bread.",
    "[1 My sister] has [2 a cat]. [1 She] feeds [2 it] every morning.",
    "[1 The teacher] dropped [2 the vase] and [2 it] broke. [1 She] apologised.",
    "[1 The boy] kicked [2 the ball] because [1 he] was angry. [2 It] hit a window.",
]
PLURALS = [
    "[1 The students] finished [1 their] exams. [1 They] were tired.",
    "[1 The teacher] praised [2 the children]. [2 They] thanked [1 her].",
    "[1 Paul] bought [2 three apples] and ate [2 them]. [1 He] was hungry.",
    "[1 Ravi and Mei] came late. [1 They] apologised.",
    "[1 Tom and his sister] live in Rome. [1 They] love the food.",
    "[1 The cat and the dog] were hungry, so I fed [1 them].",
]
REFLEXIVES = [
    "[1 Maria] taught [1 herself] to paint.",
    "[1 John] said that [2 Peter] hurt [2 himself].",
    "[1 The children] dressed [1 themselves].",
    "[1 The machine] turned [1 itself] off.",
    "[1 David] arrived early. [2 Mark] greeted [1 him].",
]
PLEONASTIC = [
    "Tom took an umbrella. [0 It] is important to stay dry.",
    "The shop was closed. [0 It] was raining.",
    "The bus reached the pass. [0 It] began to snow.",
    "The meeting went on. [0 It] was nine o'clock.",
    "The fair opened. [0 It] was a bright Saturday.",
    "Anna read the letter. [0 It] seems that nobody is coming.",
    "The bridge is old. [0 It] is clear that repairs are needed.",
    "We saw the house. [0 It] takes two hours to get there.",
]
SPEECH = [
    '"[1 I] am tired," said [1 Maria].',
    '[1 Ivan] said, "[1 I] lost [1 my] keys."',
    "[1 I] think [1 I] left [1 my] bag on the train.",
    "When [1 she] arrived, [1 Maria] sat down.",
]


def read_marks(marked):
    text, marks = "", []
    for number, piece in enumerate(re.split(r"\[(\d .*?)\]", marked)):
        if number % 2:
            marks.append((int(piece[0]), (len(text), len(text) + len(piece) - 2)))
        text += piece[2:] if number % 2 else piece
    return text, marks


@pytest.mark.parametrize("marked", GENDER + NAMES + THINGS + PLURALS + REFLEXIVES + PLEONASTIC + SPEECH)
def test_easy_sentence(marked):
    text, marks = read_marks(marked)
    clusters = coref_nb.load().resolve(text).get_clusters(as_strings=False)
    cluster_of = {tuple(span): number for number, cluster in enumerate(clusters) for span in cluster}
    for entity, span in marks:
        assert entity != 0 or span not in cluster_of
        for other_entity, other in marks:
            if span < other:
                assert (cluster_of.get(span, span) == cluster_of.get(other, other)) == (entity == other_entity)

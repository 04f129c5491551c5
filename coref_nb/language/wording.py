"""The small changes of English form that let a name stand where a pronoun stood."""

import functools
import re
import unicodedata

from coref_kernels.results.records import WordCue

_LEGAL_FORMS = "inc incorporated corp corporation co ltd limited llc plc gmbh ag sa".split()
CUES: dict[int, str] = {
    WordCue.ARTICLE: "the a an",
    WordCue.ASIDE: "that",
    WordCue.OF: "of",
    WordCue.AND: "and &",
    WordCue.OR: "or",
    WordCue.GLUE: "- / _ =",
    WordCue.MARKUP: "* ** *** _ __ > - + •",  # of plain text, where they stay among the words
    WordCue.BINDER: """
        every each no any either neither none few most whatever whichever whoever what which who whose nobody nothing
        anybody anyone anything everybody everyone everything somebody someone something""",
    WordCue.ADVERBIAL: """
        today tonight tomorrow yesterday next last daily home back
        monday tuesday wednesday thursday friday saturday sunday""",
    WordCue.SOME: "some several many all both",
    WordCue.PARTITIVE: """
        lot lots number couple majority minority rest half third quarter percent % some all many several""",
    WordCue.FLOATING: "all both each",
    WordCue.PLURAL_WORD: "these those both many several people police",
    WordCue.SUBJECT_FORM: "i we you he she it they",
    WordCue.POSSESSIVE_FORM: "my mine our ours your yours his hers its their theirs",
    WordCue.HER: "her",
    WordCue.OWN: "own",
    WordCue.GIVING: """
        give gives gave given giving offer offers offered offering teach teaches taught teaching owe owes owed lend
        lends lent wish wishes wished grant grants granted hand hands handed promise promises promised cost costs
        award awards awarded""",
    WordCue.BRINGING: """
        bring brings brought bringing send sends sent sending show shows showed shown showing buy buys bought tell
        tells told telling serve serves served deny denies denied""",
    WordCue.AWAY: "away back to",
    WordCue.CLITIC: "'s 'd 'll 're 've 'm",
    WordCue.HAD_OR_WOULD: "'d",
    WordCue.AFTER_HAD: "better been",
    WordCue.PLURAL_AUXILIARY: "am are were have do",
    WordCue.NOT: "n't",
    WordCue.NEVER_PASSIVE: """
        been got had gone come become arrived died happened fallen risen grown lived stayed decided said""",
    WordCue.NAMING: "called named name",
    WordCue.LEGAL_FORM: " ".join(f"{form} {form}." for form in _LEGAL_FORMS),
}

_INDEFINITE = re.compile(r"(an?(?! (lot|few|little|couple|number) )|some|several|many|another) (?!of )")
_MARK = re.compile(r"""[][(){}<>“”«»"`*_‘]|[^\S ]|  |(?<!\w)'""")
_PAIRS = ("()", "[]", "{}", "<>", "“”", "«»", '""', "``", "**")
_IDENTIFIER = re.compile(r"_|\(\)|\w[.@]\w\w")
_WORD_PAIRS = ("‘’", "''", "__")  # These also stand inside words.
_NOT_IN_KEY = re.compile(r"[\u0300-\u036f.]|['’](s\b)?")
_KEY_WORD = re.compile(r"[^\s!-\"$%'-*,-/:-@[-`{-~‐-‧«»]+")
_TITLES = frozenset("mr mrs ms miss dr doctor prof professor sir dame president senator sen gov governor rev".split())
_SPELLED_OUT = {"'s": "is", "'d": "would", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_SPELLED_OUT_PERFECT = _SPELLED_OUT | {"'s": "has", "'d": "had"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has"}
_UNCHANGING = {"is", "was", "has", "had", "would", "will", "ai"}


def tidy(text: str, start: int, end: int, words: str | None = None) -> str:
    """The words of a span on one line. A mark that lacks its partner takes it from beside the span, or else goes."""
    words = text[start:end] if words is None else words
    if not _MARK.search(words):
        return words
    before, after = text[max(start - 4, 0) : start], text[end : end + 4]
    for _ in range(4):
        if after and _lacks(words, after[0], closing=True):
            words, after = words + after[0], after[1:]
        elif before and _lacks(words, before[-1], closing=False):
            words, before = before[-1] + words, before[:-1]
    for opening, closing in map(tuple, _PAIRS):
        if not _is_balanced(words, opening, closing):
            words = words.replace(opening, "").replace(closing, "")
    for opening, closing in map(tuple, _WORD_PAIRS):
        if (found := re.search(rf"(?<![^\W_]){opening}(?=\w)", words)) and closing not in words[found.end() :]:
            words = words + closing if after.startswith(closing) else words[: found.start()] + words[found.end() :]
    return " ".join(words.split())


def is_only_marks(name: str) -> bool:
    """Whether it has no letter, digit or symbol such as "€"."""
    return not any(unicodedata.category(character)[0] in "LNS" for character in name)


def _lacks(words: str, mark: str, closing: bool) -> bool:
    return any(pair[closing] == mark and not _is_balanced(words, *pair) for pair in _PAIRS if mark in pair)


def _is_balanced(words: str, opening: str, closing: str) -> bool:
    if opening == closing:
        runs = re.findall(f"[{opening}]+", words)
        return runs[::2] == runs[1::2]
    return words.count(opening) == words.count(closing) and words.find(opening) <= words.find(closing)


@functools.lru_cache(1 << 14)
def name_key(name: str) -> str:
    """Without case, accents, punctuation, "the", a legal form or a title."""
    words = _KEY_WORD.findall(_NOT_IN_KEY.sub("", unicodedata.normalize("NFKD", name).casefold()))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    while len(words) > 1 and words[0] in _TITLES and words[1] != "of":
        del words[0]
    while len(words) > 1 and words[-1] in _LEGAL_FORMS:
        del words[-1]
    return " ".join(words) or name


def distinguishing_title(name: str, key: str | None) -> str:
    """The title of someone who is known by nothing else but one word."""
    title = name.partition(" ")[0].casefold().rstrip(".")
    return title if title in _TITLES and " " not in (key or "") else ""


@functools.lru_cache(1 << 8)
def citation_form(pronoun: str) -> str:
    return "I" if pronoun in "Ii" else pronoun.lower().replace("’", "'")


def mid_sentence(name: str) -> str:
    """A sentence's opening words, without the capital that they had for it. "TV" and "McCoy" keep theirs."""
    first_word = name.partition(" ")[0]
    return name if first_word[1:] != first_word[1:].lower() else name[:1].lower() + name[1:]


def capitalised(name: str) -> str:
    """With a capital first, unless it is a name such as "eBay" or an identifier such as "setup.py"."""
    first_word = name.partition(" ")[0]
    return name[:1].upper() + name[1:] if first_word.islower() and not _IDENTIFIER.search(first_word) else name


def definite(name: str, counted: bool) -> str:
    """What was introduced as "a boat" or "two boats" is "the boat" or "the two boats" from then on."""
    if counted:
        return f"the {name}"
    article = _INDEFINITE.match(name)
    return name if article is None else f"the {name[article.end() :]}"


def possessive(name: str, plural: bool, apostrophe: str) -> str:
    if name.endswith(("'s", "’s")):
        return name
    return name + apostrophe + ("" if plural and name.endswith("s") else "s")


def spelled_out(verb: str, perfect: bool) -> str:
    """The full form of a contraction, since "Omar's" would read as a possessive. Other verbs stay as they are."""
    return (_SPELLED_OUT_PERFECT if perfect else _SPELLED_OUT).get(verb.lower().replace("’", "'"), verb)


def third_person_singular(verb: str) -> str:
    plain = verb.lower()
    if plain in _UNCHANGING:
        return verb
    if plain in _SINGULAR:
        changed = _SINGULAR[plain]
    elif re.search("[^aeiou]y$", plain):
        changed = f"{plain[:-1]}ies"
    else:
        changed = plain + ("es" if re.search("([sxz]|[cs]h|[^o]o)$", plain) else "s")
    return changed.capitalize() if verb[0].isupper() else changed

"""Whose clause a word is in, and so what it can and cannot refer to."""

from coref_kernels.grammar import PRONOUNS, VERBS, Relation, Tag, among, members
from coref_kernels.jit import Array, helper, kernel

R = Relation
_FINITE = members(Tag.VBD, Tag.VBZ, Tag.VBP)
_RELATIVES = members(Tag.WP, Tag.WDT)
_OWN_SUBJECT = members(R.CSUBJ, R.EXPL)
_INSIDE_CLAUSE = members(R.OBJ, R.IOBJ, R.OBL, R.NMOD, R.POSS, R.CONJ, R.COMPOUND, R.APPOS)
_COMMANDED = members(R.OBJ, R.IOBJ, R.OBL, R.NMOD, R.POSS, R.NSUBJ, R.CCOMP, R.XCOMP)
_FRONTED = members(R.ADVCL, R.OBL)
_DEEPEST = 6
SUBJECT, OBJECT, UNDERSTOOD = range(3)


@kernel
def find_arguments(tokens: Array, arguments: Array) -> None:
    """For each token: its subject, its first object, and its subject whether stated or understood; -1 for none."""
    for at in range(len(tokens) - 1, -1, -1):
        head, relation = tokens[at].head, tokens[at].relation
        if head >= 0 and relation == R.NSUBJ and arguments[head, SUBJECT] < 0:
            arguments[head, SUBJECT] = at
        elif head >= 0 and (relation == R.OBJ or relation == R.IOBJ):
            arguments[head, OBJECT] = at
    for at in range(len(tokens)):
        verb, subject = at, arguments[at, SUBJECT]
        is_finite = among(tokens[at].tag, _FINITE)
        if subject < 0 and not (among(tokens[at].tag, VERBS) or tokens[at].relation == R.XCOMP):
            continue
        for _ in range(_DEEPEST):
            token, above = tokens[verb], tokens[verb].head
            if subject >= 0 or above < 0 or token.child_relations & _OWN_SUBJECT:
                break
            taken = arguments[above, OBJECT]
            if token.relation == R.ACL and not is_finite:
                subject = above if token.marker == 0 else -1
                break
            if token.relation == R.XCOMP and taken >= 0 and not is_finite:
                subject = taken
                break
            if not (token.relation == R.CONJ or token.relation == R.XCOMP or token.relation == R.ADVCL):
                if not (is_finite and verb != at):  # A finite verb is not coordinated with an infinitive.
                    break
            verb, subject = above, arguments[above, SUBJECT]
        if subject >= 0 and among(tokens[subject].tag, _RELATIVES):
            subject = tokens[verb].head if tokens[verb].relation == R.RELCL else -1
        arguments[at, UNDERSTOOD] = subject


@helper
def clause_of(tokens: Array, arguments: Array, token: int) -> int:
    """The nearest predicate above a token that has a subject other than the token's own phrase, or -1."""
    for _ in range(_DEEPEST):
        above = tokens[token].head
        if above < 0:
            break
        if arguments[above, UNDERSTOOD] >= 0 and arguments[above, UNDERSTOOD] != token:
            if among(tokens[token].relation, _INSIDE_CLAUSE) and arguments[token, UNDERSTOOD] < 0:
                return above
            if tokens[token].relation != R.CONJ and tokens[token].relation != R.PARATAXIS:
                return above
        token = above
    return -1


@helper
def commanding_pronoun(tokens: Array, arguments: Array, token: int) -> int:
    """A subject pronoun whose complement holds the token: in "He says Doyle left", Doyle is somebody else."""
    at = token
    for _ in range(_DEEPEST):
        if tokens[at].head < 0 or not among(tokens[at].relation, _COMMANDED):
            break
        at = tokens[at].head
        subject = arguments[at, SUBJECT]
        if 0 <= subject < at < token and among(tokens[subject].tag, PRONOUNS):
            return subject
    return -1


@helper
def following_subject(tokens: Array, arguments: Array, pronoun: int) -> int:
    """The subject that follows the opening phrase in which a pronoun stands: "When it opened, the museum"."""
    at = pronoun
    for _ in range(_DEEPEST):
        above = tokens[at].head
        if above < 0:
            break
        if among(tokens[at].relation, _FRONTED) and arguments[above, SUBJECT] > pronoun:
            return arguments[above, SUBJECT]
        at = above
    return -1

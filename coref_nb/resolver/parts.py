"""The values that a result is made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Mention:
    """`text[start:end]` of the whole text is this mention's `text`. A mention unpacks as `start, end`."""

    text: str
    start: int
    end: int
    token_start: int
    token_end: int
    sentence: int
    head: str
    kind: str  # name, noun, pronoun, demonstrative or verb
    cluster: int  # index into `Result.clusters`
    antecedent: int | None  # index into `Result.mentions` of the mention that this one was linked to
    confidence: float | None  # of that link, from 0 to 1

    def __iter__(self) -> Iterator[int]:
        return iter((self.start, self.end))

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Cluster(Sequence[Mention]):
    """The mentions of one entity, in text order, and what they say of it."""

    mentions: tuple[Mention, ...]
    representative: Mention
    name: str = field(compare=False)  # the representative's words, without a clause, aside or 's
    key: str | None = field(compare=False)  # its fullest proper name, normalised; None without one
    type: str = field(compare=False)  # person, organisation, place or other
    other_names: tuple[str, ...] = field(compare=False)  # the commonest first
    pronouns: tuple[str, ...] = field(compare=False)  # likewise

    @property
    def mention_count(self) -> int:
        return len(self.mentions)

    @property
    def main(self) -> Mention:
        """The representative, under the name that neuralcoref uses."""
        return self.representative

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, index: Any) -> Any:
        return self.mentions[index]

    def __repr__(self) -> str:
        return f"Cluster({[mention.text for mention in self.mentions]})"


# Given a cluster: one of its mentions, or any words, to replace its pronouns with; or None to leave them.
Representative = Callable[[Cluster], Mention | str | None]


class _EditFields(NamedTuple):
    start: int
    end: int
    text: str
    cluster: int


class Edit(_EditFields):
    """Characters of the original text, and what resolved text has in their place. It unpacks as those four values."""

    confidence: float = 1.0  # that the mention and the cluster's representative are one entity

    def __new__(cls, start: int, end: int, text: str, cluster: int, confidence: float = 1.0) -> "Edit":
        edit = tuple.__new__(cls, (start, end, text, cluster))
        edit.confidence = confidence
        return edit

    def _replace(self, **changes: Any) -> "Edit":
        fields: dict[str, Any] = {**self._asdict(), "confidence": self.confidence, **changes}
        return Edit(**fields)

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, confidence={self.confidence:.2f})"


@dataclass(frozen=True)
class Quotation:
    """Direct speech, with its quotation marks."""

    text: str
    start: int
    end: int
    speaker: str | None  # the name of the speaker's cluster, else the words that say who speaks
    cluster: int | None  # the speaker's


@dataclass(frozen=True)
class Turn:
    """A turn of a conversation that was given as such."""

    speaker: str
    start: int
    end: int
    resolved_text: str


@dataclass(frozen=True)
class Chunk:
    """The characters from `start` to `end` of the whole text, reworded so as to stand alone."""

    text: str
    start: int
    end: int
    entities: tuple[str, ...]  # the names of the clusters that it is about, in order of appearance, and speakers
    clusters: tuple[int, ...]  # the numbers of those clusters; a speaker without one comes last in `entities`
    headings: tuple[str, ...] = ()  # the titles that it starts under, the outermost first

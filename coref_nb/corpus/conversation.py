"""Turns of talk as one text that remembers who said what, and to whom."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from coref_nb.base.arguments import items_of
from coref_nb.config import Markup
from coref_nb.corpus.messages import ASSISTANT, CURE, SYSTEM, TOOL, USER, Message, read_message
from coref_nb.errors import InputError

_BREAK = "\n\n"


class Conversation(str):
    """It goes wherever a text does."""

    turns: Sequence[tuple[int, int, str]]  # start, end and speaker
    # Start, end, speaker and hearer, which is "" if unknown. A tool's result inside a turn is the tool's utterance.
    utterances: Sequence[tuple[int, int, str, str]]
    markup: Markup | None = None  # if it is a whole file, whose name says so

    @staticmethod
    def of(turns: Iterable[Any]) -> "Conversation":
        """Join pairs of speaker and text, or chat messages, by blank lines."""
        if isinstance(turns, str | bytes | Mapping) or not isinstance(turns, Iterable):
            raise InputError(f"a conversation is a list of turns, not {type(turns).__name__}; {CURE}")
        messages = [_message(turn, number) for number, turn in enumerate(items_of(turns, "turns"), 1)]
        hearers, texts, places, utterances, start = _hearers(messages), [], [], [], 0
        for message in messages:
            first = start
            for text, from_tool in message.texts or [("", False)]:
                speaker = TOOL if from_tool and message.role != TOOL else message.speaker
                texts.append(text)
                utterances.append((start, start + len(text), speaker, hearers.get(speaker, "")))
                start += len(text) + len(_BREAK)
            places.append((first, start - len(_BREAK), message.speaker))
        conversation = Conversation(_BREAK.join(texts))
        conversation.turns, conversation.utterances = places, utterances
        return conversation

    @staticmethod
    def with_turns(text: str, turns: Sequence[tuple[int, int, str]], markup: Markup | None = None) -> "Conversation":
        conversation = Conversation(text)
        conversation.markup = markup
        conversation.turns, conversation.utterances = turns, [(*turn, "") for turn in turns]
        return conversation


def turns_of(text: str) -> Sequence[tuple[int, int, str]]:
    return text.turns if isinstance(text, Conversation) else ()


def utterances_of(text: str) -> Sequence[tuple[int, int, str, str]]:
    return text.utterances if isinstance(text, Conversation) else ()


def _message(turn: Any, number: int) -> Message:
    try:
        return read_message(turn)
    except InputError as error:
        raise InputError(f"turn {number} {error.cause}; {CURE}") from None


def _hearers(messages: Sequence[Message]) -> dict[str, str]:
    """Whom speakers address, where a system message or a tool's result would mislead the order of the turns."""

    def speakers(*roles: str | None) -> list[str]:
        return list(dict.fromkeys(message.speaker for message in messages if message.role in roles))

    if not speakers(SYSTEM) and not any(from_tool for message in messages for _, from_tool in message.texts):
        return {}
    assistants, users = speakers(ASSISTANT) or [ASSISTANT], speakers(USER, None) or [USER]
    hearers = dict.fromkeys(speakers(SYSTEM), assistants[0])
    if len(assistants) == len(users) == 1:
        hearers |= {users[0]: assistants[0], assistants[0]: users[0]}
    return hearers

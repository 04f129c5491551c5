"""Chat messages in the shapes of APIs and frameworks."""

from types import SimpleNamespace as Object

import numpy as np
import pyarrow as pa
import pytest

import coref_nb

FACT, QUESTION = "Nora Quinn founded Acme.", {"role": "user", "content": "Where does she live?"}
TEXT = {"type": "text", "text": FACT}
SEALED = {"type": "web_search_result", "encrypted_content": "AAAA"}
PICTURE = {"type": "image", "source": {"type": "base64", "data": "AAAA"}}


def user(*parts):
    return {"role": "user", "content": list(parts)}


@pytest.mark.parametrize(
    "message",
    [
        user({"type": "tool_result", "tool_use_id": "t1", "content": FACT}),
        user({"type": "tool_result", "content": [PICTURE, TEXT]}),
        user(Object(type="tool_result", content=[Object(**TEXT)])),
        user({"type": "document", "source": {"type": "text", "data": FACT}}, {**PICTURE, "type": "document"}),
        user({"type": "search_result", "source": "wiki", "content": [TEXT]}),
        user({"toolResult": {"toolUseId": "t1", "content": [{"json": {"fact": FACT}}, {"image": {"format": "png"}}]}}),
        {"role": "user", "parts": [{"functionResponse": {"name": "look", "response": {"fact": FACT, "rank": 1}}}]},
        {"role": "model", "parts": [{"text": FACT}]},
        {"role": "assistant", "content": [Object(type="thinking", thinking="Let me see."), Object(**TEXT)]},
        {"role": "assistant", "content": TEXT},
        {"role": "assistant", "content": np.array([TEXT])},
        {"role": "assistant", "content": None, "refusal": FACT},
        {"role": "tool", "content": {"answer": FACT}},
        {"type": "function_call_output", "call_id": "c1", "output": FACT},
        {"type": "ai", "data": {"type": "ai", "content": FACT}},
        Object(role="assistant", content=FACT),
        Object(type="ai", name=None, content=[FACT]),
        ("ai", [TEXT]),
    ],
)
def test_no_words_are_lost(message):
    turns = coref_nb.load().resolve_dialogue([message, QUESTION]).turns
    assert [turn.resolved_text for turn in turns] == [FACT, "Where does Nora Quinn live?"]


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant"},
        {"role": "assistant", "function_call": {"name": "look", "arguments": "{}"}},
        {"role": "assistant", "content": [{"type": "tool_use", "name": "look", "input": {"text": "Who is it?"}}]},
        {"type": "function_call", "name": "look", "arguments": '{"query": "who is it"}'},
        {"type": "reasoning", "summary": []},
        {"type": "image_generation_call", "result": "AAAA"},
        {"role": "assistant", "content": [{"type": "web_search_tool_result", "content": [SEALED]}]},
        Object(type="AIMessageChunk", content="", text=lambda: ""),
    ],
)
def test_a_message_without_words_is_an_empty_turn(message):
    turns = coref_nb.load().resolve_dialogue([("user", FACT), message, QUESTION]).turns
    assert [(t.speaker, t.resolved_text) for t in turns[1:]] == [
        ("assistant", ""),
        ("user", "Where does Nora Quinn live?"),
    ]


def test_speakers_may_be_numbers():
    resolver, said = coref_nb.load(), ["I lost my keys.", "I saw my car."]
    for result in (
        resolver.resolve_dialogue(enumerate(said)),
        resolver.resolve_dialogue({"speaker": np.int64(number), "text": text} for number, text in enumerate(said)),
        resolver.resolve(" ".join(said), speakers=[(0, 15, 0), (16, 29, 1)]),
    ):
        assert [turn.speaker for turn in result.turns] == ["0", "1"]
        assert result.get_clusters() == [["I", "my"], ["I", "my"]]


def parties(messages):
    """Each cluster of *I* and *you* as its mentions' turns and words."""
    result = coref_nb.load().resolve_dialogue(messages)
    return [
        [f"{sum(turn.end < mention.start for turn in result.turns)} {mention.text}" for mention in cluster]
        for cluster in result.clusters
        if cluster[0].text.lower() in ("i", "my", "you", "your")
    ]


@pytest.mark.parametrize("role", ["system", "developer"])
def test_a_system_message_addresses_the_assistant(role):
    chat = [
        {"role": role, "content": "You are helpful. You answer briefly."},
        {"role": "user", "content": "I lost my keys. Can you help me?"},
        {"role": "assistant", "content": "I can help you."},
    ]
    assert parties(chat) == [["0 You", "0 You", "1 you", "2 I"], ["1 I", "1 my", "1 me", "2 you"]]
    assert parties(chat[:2]) == [["0 You", "0 You", "1 you"], ["1 I", "1 my", "1 me"]]
    table = coref_nb.resolve_batch(pa.table({"text": [chat[1:], chat]}))
    assert table["clusters"][1].as_py() == coref_nb.load().resolve_dialogue(chat).to_dict()["clusters"]


@pytest.mark.parametrize("role, kind", [("tool", "text"), ("user", "tool_result")])
def test_a_tool_is_no_party_to_the_talk(role, kind):
    chat = [
        {"role": "user", "content": "I want my mail."},
        {"role": role, "content": [{"type": kind, "text": "I sold my boat."}]},
        {"role": "assistant", "content": "You have one letter."},
    ]
    assert parties(chat) == [["0 I", "0 my", "2 You"], ["1 I", "1 my"]]


@pytest.mark.parametrize("reply", ["I found it for you.", "It was Nora Quinn. Can I help you further?"])
def test_whoever_a_tool_names_is_neither_the_user_nor_the_assistant(reply):
    roles = "system", "user", "tool", "assistant", "user"
    said = (
        "You are helpful.",
        "Can you tell me who founded Acme?",
        FACT,
        reply,
        "Where does she live? I need your help.",
    )
    result = coref_nb.load().resolve_dialogue({"role": r, "content": text} for r, text in zip(roles, said, strict=True))
    assert result.turns[-1].resolved_text == "Where does Nora Quinn live? I need your help."
    assert [{m.text for m in c} for c in result.clusters if c.name == "Nora Quinn"] == [{"Nora Quinn", "she"}]

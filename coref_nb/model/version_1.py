"""Models of format version 1, which recorded less than they depend on. Released values here never change."""

from typing import Any

# Each setting that version 1 did not have, with the value that gives version 1's behaviour.
LATER_SETTINGS: dict[str, Any] = {
    "span_variants": False,
    "entity_decoding": False,
    "merge_pass": False,
    "encoder": "",
    "encoder_epochs": 6,
}

_KNOWLEDGE = "003ab98b6dd17cd4e7103e45686453f235f54d630d28c3861868c9f5135ebd8b"


def upgraded(meta: dict[str, Any]) -> dict[str, Any]:
    """A version 1 header as version 2 has it. The arrays are the same."""
    names = [name for name in ("spans", "links", "entities") if name in meta["templates"]]
    return meta | {
        "language": "en",
        "config": LATER_SETTINGS | meta["config"],
        "stages": [{"name": name, "kind": "linear", "templates": meta["templates"][name]} for name in names],
        "resources": {"knowledge": _KNOWLEDGE},
    }

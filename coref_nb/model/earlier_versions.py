"""The headers of earlier format versions, as the current one has them. Released values here never change."""

from typing import Any

# For each version: the settings that the next one added, with the values that give its own behaviour.
LATER_SETTINGS: dict[int, dict[str, Any]] = {
    1: {"span_variants": False, "entity_decoding": False, "merge_pass": False, "encoder": "", "encoder_epochs": 6},
    2: {"pronoun_ranker": False, "arc_threshold": 0.0, "verb_mentions": True},
}
_KNOWLEDGE = "003ab98b6dd17cd4e7103e45686453f235f54d630d28c3861868c9f5135ebd8b"


def upgraded(meta: dict[str, Any], version: int) -> dict[str, Any]:
    """The arrays are the same in all versions."""
    if version <= 1:
        names = [name for name in ("spans", "links", "entities") if name in meta["templates"]]
        meta = meta | {
            "language": "en",
            "config": LATER_SETTINGS[1] | meta["config"],
            "stages": [{"name": name, "kind": "linear", "templates": meta["templates"][name]} for name in names],
            "resources": {"knowledge": _KNOWLEDGE},
        }
    if version <= 2:
        calibration = [[[*meta["calibration"], 0, 0, 0]] * 5, [1, 0]]
        meta = meta | {"config": LATER_SETTINGS[2] | meta["config"], "calibration": calibration}
    return meta

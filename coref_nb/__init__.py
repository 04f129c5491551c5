"""Fast coreference resolution, training, scoring and error analysis on a CPU."""

from importlib import import_module
from typing import Any

# Each public name and its module. They are imported on first use, so that the command line starts quickly.
_EXPORTS = {
    "Corpus": "coref_nb.corpus",
    "InputError": "coref_nb.errors",
    "InputWarning": "coref_nb.errors",
    "score": "coref_nb.scoring",
    "analyze": "coref_nb.analysis",
    "html_report": "coref_nb.analysis",
    "convert": "coref_nb.conversion",
    "read": "coref_nb.formats",
    "read_sample": "coref_nb.sample",
    "train": "coref_nb.training",
    "Config": "coref_nb.config",
    "preset": "coref_nb.presets",
    "read_config": "coref_nb.presets",
    "Model": "coref_nb.model",
    "load_model": "coref_nb.model",
    "mention_feature": "coref_nb.features.definition",
    "pair_feature": "coref_nb.features.definition",
    "explain": "coref_nb.inspection",
    "write": "coref_nb.formats",
}

__all__ = sorted(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)


def __dir__() -> list[str]:
    return __all__

"""The check that comes before any import of the `accurate` or `torch` extra."""

from importlib.util import find_spec

from coref_nb.errors import InputError

_RUNTIME = ("onnxruntime", "tokenizers", "safetensors", "huggingface_hub")
_MODULES = {"accurate": _RUNTIME, "torch": ("torch", "transformers", *_RUNTIME)}


def require_extra(extra: str = "accurate", what: str = "a model with an encoder") -> None:
    if missing := [name for name in _MODULES[extra] if find_spec(name) is None]:
        raise InputError(f"{what} needs {', '.join(missing)}; run: pip install 'coref-nb[{extra}]'")

"""Named configs: the two papers' systems and our own. Also configs from TOML files."""

import re
import tomllib
from os import PathLike
from pathlib import Path
from typing import Any

from coref_nb.config import THESIS_SIEVES, Config
from coref_nb.errors import InputError

_PAPERS = Config(
    update="perceptron",
    features_from="correct",
    min_count=1,
    least_weight=0,
    link_bias=0,
    avoid_clashes=False,
    entity_pass=False,
    folds=1,
    singletons="drop",
)
_RANKING = _PAPERS.replace(
    mentions="slides",
    sieves=THESIS_SIEVES,  # The slides take all backward arcs, which is several times slower and scores no better.
    window=20,
    reach=10,
    skip_embedded=True,
    feature_set="slides",
    margin=100,
    root_loss=1,
    epochs=5,
)

PRESETS = {
    "default": Config(),
    "sparse-tree": _PAPERS.replace(
        mentions="thesis",
        sieves=THESIS_SIEVES,
        window=9,
        reach=20,
        skip_embedded=True,
        feature_set="thesis",
        induced_templates=252,
        substructure="document",
        cost="tree",
        margin=1000,
        root_loss=0.5,
        threshold=5,
        dropout=0.6,
        averaging="changes",
        epochs=50,
    ),
    "pair": _RANKING.replace(substructure="pair", gold_arc="closest", margin=0, root_loss=0),
    "ranking-closest": _RANKING.replace(gold_arc="closest"),
    "ranking-latent": _RANKING,
    "antecedent-tree": _RANKING.replace(substructure="document"),
}


def preset(name: str = "default", **settings: Any) -> Config:
    """A named config, with any settings changed."""
    if not isinstance(name, str) or name not in PRESETS:
        raise InputError(f"unknown preset {name!r}; the presets are {', '.join(PRESETS)}")
    return PRESETS[name].replace(**settings)


def read_config(path: str | PathLike[str], base: Config | None = None) -> Config:
    """A TOML file's settings, over those of the `preset` that it names, else over `base`, else over the default."""
    try:
        content = Path(path).read_bytes()
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        settings = {name.replace("-", "_"): value for name, value in tomllib.loads(text).items()}
    except OSError as error:
        raise InputError(f"cannot read the config: {error.strerror}", path) from None
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise InputError(f"not valid TOML: {error}", path, int(line[1]) if line else None) from None
    config = base or Config()
    for name, value in sorted(settings.items(), key=lambda item: item[0] != "preset"):
        try:
            config = preset(value) if name == "preset" else config.replace(**{name: value})
        except InputError as error:
            lines = text.replace("-", "_").splitlines()
            key = re.compile(rf"""[\s["']*{re.escape(name)}\b""")
            number = next((at for at, line in enumerate(lines, 1) if key.match(line)), None)
            raise InputError(error.cause, path, number) from None
    return config

"""Every setting of training and prediction, in one typed value; its named presets; and configs from TOML files."""

import dataclasses
import math
import numbers
import re
import tomllib
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from coref_nb.decoding import decoded, encoding_of
from coref_nb.errors import InputError

SieveName = Literal["distance", "alias", "head-match", "discourse", "pronoun", "shared-word", "salient", "nearby"]
THESIS_SIEVES: tuple[SieveName, ...] = ("distance", "alias", "head-match", "discourse", "pronoun")
Markup = Literal["markdown", "html", "subtitles", "text"]
MAX_LENGTH = 5_000_000  # the characters of the longest document that is resolved, unless the user says otherwise


def _setting(default: Any, meaning: str, least: float = 0, most: float = math.inf) -> Any:
    return dataclasses.field(default=default, metadata={"help": meaning, "range": (least, most)})


@dataclass(frozen=True, kw_only=True)
class Config:
    """The values here are the `default` preset."""

    mentions: Literal["learned", "thesis", "slides"] = _setting("learned", "How mentions are detected.")
    span_variants: bool = _setting(
        True, "Learned detection also considers whole names, and edges that the parse does not give."
    )
    verb_mentions: bool = _setting(True, "Verbs are candidates too, as in OntoNotes; without them is faster.")
    mention_threshold: float = _setting(0.025, "Learned detection drops candidates less likely than this.", 0, 1)
    singletons: Literal["auto", "keep", "drop"] = _setting(
        "auto", "Whether to predict entities of one mention; auto follows the training corpus."
    )

    sieves: tuple[SieveName, ...] = _setting(
        ("nearby", "shared-word", "salient"), "The sieves that propose antecedents."
    )
    window: int = _setting(16, "How many preceding mentions the distance or nearby sieve looks at.", 0, 10_000)
    reach: int = _setting(4, "The most antecedents that any other sieve proposes for one key.", 0, 1_000)
    arc_threshold: float = _setting(
        0.0, "Propose no arc whose two ends are less likely than this to be mentions.", 0, 1
    )
    skip_embedded: bool = _setting(False, "Propose no antecedent that contains the anaphor.")

    feature_set: Literal["default", "thesis", "slides", "none"] = _setting("default", "The templates to start from.")
    templates: tuple[str, ...] = _setting((), "More templates, such as 'anaphor.fine_type + head_match'.")
    induced_templates: int = _setting(0, "The most templates to induce with decision trees.", 0, 2_000)
    induction_depth: int = _setting(5, "The length of the longest induced template.", 2, 12)
    features_from: Literal["correct", "all"] = _setting("all", "The arcs whose features may get a weight.")
    min_count: int = _setting(2, "A feature must occur on this many of those arcs.", 1, 1_000_000)

    update: Literal["softmax", "perceptron"] = _setting("softmax", "Softmax-margin with AdaGrad, or the perceptron.")
    substructure: Literal["document", "anaphor", "pair"] = _setting("anaphor", "What is decoded between two updates.")
    gold_arc: Literal["latent", "closest"] = _setting("latent", "The best-scoring correct arc, or the closest.")
    cost: Literal["consistency", "tree"] = _setting(
        "consistency", "Which arcs cost: those against the gold clusters, or all outside the gold tree."
    )
    margin: float = _setting(1.0, "The cost of a wrong link (the thesis's C).", 0, 1e9)
    root_loss: float = _setting(0.0, "A false 'new' costs margin * (1 + this) (the thesis's r).", -1, 1e3)
    false_link_loss: float = _setting(0.0, "Linking a new mention costs margin * (1 + this).", -1, 1e3)
    epochs: int = _setting(5, "Passes over the training corpus.", 1, 10_000)

    threshold: int = _setting(0, "Perceptron: counted updates before a feature scores (the thesis's T).", 0, 1_000_000)
    dropout: float = _setting(1.0, "Perceptron: the probability that an update is counted.", 0, 1)
    averaging: Literal["changes", "collins", "none"] = _setting("collins", "Perceptron: how weights are averaged.")
    rate: float = _setting(0.04, "Softmax: AdaGrad's learning rate.", 0, 100)
    decay: float = _setting(0.04, "Softmax: how strongly weights shrink when they are updated.", 0, 100)
    least_weight: float = _setting(0.003, "Features with a smaller weight are left out of the model.", 0, 1e9)

    clusterer: Literal["best-first", "closest-first", "aggressive-merge"] = _setting(
        "best-first", "Which arcs that outscore the root join clusters."
    )
    link_bias: float = _setting(
        0.7, "Added to every link's final score; more of it trades precision for recall.", -1e9, 1e9
    )
    avoid_clashes: bool = _setting(True, "Penalise links that clash in gender, number or speaker.")
    entity_decoding: bool = _setting(
        True,
        "Join names and speakers first, and never join entities that contradict. Needs best-first and avoid_clashes.",
    )
    pronoun_ranker: bool = _setting(False, "With entity decoding, a small network ranks third-person pronouns' links.")
    merge_pass: bool = _setting(False, "With entity decoding, end by merging whole entities over any distance.")
    entity_pass: bool = _setting(False, "Decide again, with features of the entities that a first decoding built.")
    encoder: str = _setting("", "Add a network over this pretrained encoder: a Hugging Face name, or a folder.")
    encoder_epochs: int = _setting(6, "That network's passes over the training corpus.", 1, 1_000)
    folds: int = _setting(4, "Average this many models, each with some documents held out; 1 trains one.", 1, 20)
    seed: int = _setting(0, "Seeds the order of documents and dropout.", 0, 2**32 - 1)

    def __post_init__(self) -> None:
        for setting in dataclasses.fields(self):
            value = _as_type(setting.name, getattr(self, setting.name), setting.type)
            least, most = setting.metadata["range"]
            if setting.type in (int, float):
                if not least <= value <= most:
                    raise InputError(f"{setting.name} must be from {least:,.10g} to {most:,.10g}, not {value}")
                value = int(value) if setting.type is int else float(value)  # 2 and 2.0 must give the same model file
            object.__setattr__(self, setting.name, value)

    def replace(self, /, **settings: Any) -> "Config":
        """A copy with the given settings changed."""
        known = self.to_dict()
        if unknown := [name for name in settings if name not in known]:
            raise InputError(f"unknown setting {unknown[0]!r}; the settings are {', '.join(known)}")
        return dataclasses.replace(self, **settings)

    def to_dict(self) -> Mapping[str, Any]:
        return dataclasses.asdict(self)


def decodes_entities(config: Config) -> bool:
    return config.entity_decoding and config.avoid_clashes and config.clusterer == "best-first"


def ranks_pronouns(config: Config) -> bool:
    return config.pronoun_ranker and decodes_entities(config)


def _as_type(name: str, value: Any, kind: Any) -> Any:
    options = typing.get_args(kind)
    if typing.get_origin(kind) is tuple:
        if not isinstance(value, list | tuple):
            raise InputError(f"{name} must be a list, not {value!r}")
        return tuple(_as_type(name, item, options[0]) for item in value)
    if typing.get_origin(kind) is Literal:
        if value not in options:
            raise InputError(f"{name} must be one of {', '.join(options)}, not {value!r}")
        return value
    accepted = {int: numbers.Integral, float: numbers.Real}.get(kind, kind)
    if not isinstance(value, accepted) or (isinstance(value, bool) and kind is not bool):
        wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[kind]
        raise InputError(f"{name} must be {wanted}, not {value!r}")
    return value


_PAPERS = Config(
    update="perceptron",
    features_from="correct",
    min_count=1,
    least_weight=0,
    link_bias=0,
    avoid_clashes=False,
    span_variants=False,
    entity_decoding=False,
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


# The universal profile switches these off whatever the config says, and has its own `default` preset.
ENGLISH_ONLY: dict[str, Any] = dict.fromkeys(
    ("avoid_clashes", "span_variants", "entity_decoding", "merge_pass", "pronoun_ranker"), False
)
UNIVERSAL_SETTINGS: dict[str, Any] = ENGLISH_ONLY | {
    "mention_threshold": 0.08,
    "sieves": ("nearby", "shared-word", "salient", "pronoun"),
    "window": 40,
    "reach": 6,
    "rate": 0.04,
    "decay": 0.2,
    "least_weight": 0.003,
    "epochs": 6,
    "link_bias": 1.1,
}


def preset(name: str = "default", **settings: Any) -> Config:
    """A named config, with any settings changed."""
    if not isinstance(name, str) or name not in PRESETS:
        raise InputError(f"unknown preset {name!r}; the presets are {', '.join(PRESETS)}")
    return PRESETS[name].replace(**settings)


def read_config(path: str | PathLike[str], base: Config | None = None, *, default: Config | None = None) -> Config:
    """A TOML file's settings, over those of the `preset` that it names, else over `base`, else over the default.

    `default` is what the preset of that name stands for, where a language profile has its own.
    """
    if not isinstance(path, str | PathLike):
        raise InputError(f"expected the path of a TOML file, not {type(path).__name__}; for settings, use preset")
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the config: {error.strerror}", path) from None
    text = decoded(content, path, encoding=encoding_of(content))
    try:
        settings = {name.replace("-", "_"): value for name, value in tomllib.loads(text).items()}
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise InputError(f"not valid TOML: {error}", path, int(line[1]) if line else None) from None
    default = default or Config()
    config = base or default
    for name, value in sorted(settings.items(), key=lambda item: item[0] != "preset"):
        try:
            if name == "preset":
                config = default if value == "default" else preset(value)
            else:
                config = config.replace(**{name: value})
        except InputError as error:
            lines = text.replace("-", "_").splitlines()
            key = re.compile(rf"""[\s["']*{re.escape(name)}\b""")
            number = next((at for at, line in enumerate(lines, 1) if key.match(line)), None)
            raise InputError(error.cause, path, number) from None
    return config

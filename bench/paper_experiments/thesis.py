"""The thesis's ablations of its learner."""

from collections.abc import Mapping
from typing import Any

from coref_nb.features.sets import ROOT_FEATURES
from paper_experiments import published
from paper_experiments.report import METRIC_COLUMNS, Report, conll, mean_features, metric_cells, recall_precision_f1
from paper_experiments.runs import Runner

PRESET = "sparse-tree"
_BASIC_ONLY = {"induced_templates": 0}
_DENSE = {"threshold": 0, "dropout": 1}
_SPARSITY_EPOCHS = 15  # Table 4.8 stops early.
_MARGINS, _THRESHOLDS = (30, 100, 300, 1000, 3000), (0, 2, 5, 10)

Systems = Mapping[str, Mapping[str, Any]]  # each one's label, and how it differs from the preset


def induction(runner: Runner, report: Report) -> None:
    systems = {"No": runner.runs(PRESET, **_BASIC_ONLY), "Yes": runner.runs(PRESET)}
    report.table(
        "Table 4.4: mentions after clustering",
        ("Induction", "R / P / F1", "Published"),
        [
            (name, recall_precision_f1(runs, "mentions"), published.MENTIONS_AFTER_CLUSTERING[name])
            for name, runs in systems.items()
        ],
    )
    # Induction may also use our root features. This system has them alone, to show what conjunctions add.
    with_roots = runner.runs(PRESET, templates=[f"anaphor.{name}" for name in ROOT_FEATURES], **_BASIC_ONLY)
    systems["No, with root features"] = with_roots
    report.table(
        "Table 4.7: feature induction",
        ("Induction", *METRIC_COLUMNS, "CoNLL", "Published"),
        [(name, *metric_cells(runs), conll(runs), published.INDUCTION.get(name, "")) for name, runs in systems.items()],
    )


def _compare(runner: Runner, report: Report, name: str, title: str, systems: Systems) -> None:
    results = {label: runner.runs(PRESET, **settings) for label, settings in systems.items()}
    rows = [(label, mean_features(runs), conll(runs)) for label, runs in results.items()]
    report.table(title, ("System", "Features", "CoNLL"), rows)
    report.plot(name, title, {label: [run.curve for run in runs] for label, runs in results.items()})


def margin(runner: Runner, report: Report) -> None:
    systems: Systems = {"No margin": {"margin": 0}, "Margin": {"root_loss": 0}, "Margin and root loss": {}}
    _compare(runner, report, "margin", "Figure 4.1: margin and root loss", systems)


def averaging(runner: Runner, report: Report) -> None:
    labels = {"none": "No average", "collins": "Collins's average", "changes": "The thesis's average"}
    systems = {label: {"averaging": choice, **_BASIC_ONLY} for choice, label in labels.items()}
    _compare(runner, report, "averaging", "Figure 4.2: averaging, without induction", systems)


def sparsity(runner: Runner, report: Report) -> None:
    dense = mean_features(runner.runs(PRESET, **_DENSE, epochs=_SPARSITY_EPOCHS))
    rows = []
    for (threshold, dropout), expected in published.SPARSITY.items():
        runs = runner.runs(PRESET, threshold=threshold, dropout=dropout, epochs=_SPARSITY_EPOCHS)
        removed = 100 - 100 * mean_features(runs) / dense
        rows.append((threshold, f"{dropout:g}", mean_features(runs), removed, conll(runs), *expected))
    header = ("Threshold", "Dropout", "Features", "Removed %", "CoNLL", "Published features", "Published CoNLL")
    report.table(f"Table 4.8: threshold and dropout, after {_SPARSITY_EPOCHS} epochs", header, rows)


def overfitting(runner: Runner, report: Report) -> None:
    systems: Systems = {"All features": _DENSE, "Threshold and dropout": {}}
    title = "Figure 4.3: sparsity, on the training corpus"
    curves = {
        label: runner.fit(runner.configs(PRESET, **settings)[0], watched=runner.train)[1]
        for label, settings in systems.items()
    }
    report.table(title, ("System", "CoNLL, first seed"), [(label, curve[-1]) for label, curve in curves.items()])
    report.plot("sparsity-train", title, {label: [curve] for label, curve in curves.items()})
    _compare(runner, report, "sparsity-dev", "Figure 4.4: sparsity, on the dev corpus", systems)


def tuning(runner: Runner, report: Report) -> None:
    """The thesis tuned C and T on OntoNotes. Vary each with the other at the thesis's value."""
    for setting, letter, values in (("margin", "C", _MARGINS), ("threshold", "T", _THRESHOLDS)):
        results = {value: runner.runs(PRESET, **{setting: value}) for value in values}
        rows = [(value, mean_features(runs), conll(runs)) for value, runs in results.items()]
        report.table(f"The {setting} that suits this corpus", (letter, "Features", "CoNLL"), rows)

"""Martschat and Strube's comparison of pairs, rankings and trees."""

import dataclasses

import coref_nb
from coref_nb.analysis.categories import CATEGORIES
from paper_experiments import published
from paper_experiments.report import METRIC_COLUMNS, Report, conll, metric_cells
from paper_experiments.runs import ALL_ARCS, Runner


def results(runner: Runner, report: Report) -> None:
    rows = []
    for preset, expected in published.STRUCTURES.items():
        runs = runner.runs(preset)
        rows.append((f"`{preset}`", *metric_cells(runs), conll(runs), expected))
    runs = runner.runs("ranking-latent", **ALL_ARCS)
    rows.append(
        ("The latent ranking on all arcs", *metric_cells(runs), conll(runs), published.STRUCTURES["ranking-latent"])
    )
    report.table("Slides: results", ("Preset", *METRIC_COLUMNS, "CoNLL", "Published"), rows)


def clusterers(runner: Runner, report: Report) -> None:
    """The clusterer plays no part in learning, so one pair model serves all three."""
    models = [runner.fit(config)[0] for config in runner.configs("pair")]
    rows = []
    for name in ("best-first", "closest-first", "aggressive-merge"):
        variants = (dataclasses.replace(model, config=model.config.replace(clusterer=name)) for model in models)
        runs = [runner.evaluate(variant, []) for variant in variants]
        rows.append((name, *metric_cells(runs), conll(runs)))
    report.table("Slides: clustering the pair model's links", ("Clusterer", *METRIC_COLUMNS, "CoNLL"), rows)


def errors(runner: Runner, report: Report) -> None:
    """Each cell is the mean over the seeds, and then the published count."""
    counts = {}
    for preset in published.STRUCTURES:
        responses = [run.response for run in runner.runs(preset)]
        summary = coref_nb.analyze(runner.dev, responses, match="exact", singletons="drop").summary()
        counts["recall_errors", "Max"] = [summary["key_links"]]
        for table in published.LINKS:
            counts[table, preset] = [system[table] for system in summary["systems"]]

    def cells(table: str, system: str) -> list[str]:
        of_seeds = counts[table, system]
        means = (sum(count[category] for count in of_seeds) / len(of_seeds) for category in CATEGORIES)
        return [f"{mean:.0f} ({theirs})" for mean, theirs in zip(means, published.LINKS[table][system], strict=True)]

    for table, systems in published.LINKS.items():
        title = f"Slides: {table.replace('_', ' ')} (published counts in brackets)"
        report.table(title, ("System", *CATEGORIES.values()), [(system, *cells(table, system)) for system in systems])

"""`analyze`: error tables and the HTML report."""

from pathlib import PurePath
from typing import Annotated, Any

import typer

from coref_nb.commands.console import Json, note, print_json, print_table
from coref_nb.commands.resolver_options import Encoding, TextColumn
from coref_nb.commands.score import MatchOption, SingletonOption
from coref_nb.errors import InputError


def analyze(
    key: Annotated[
        str, typer.Argument(help="The gold annotation, or alone, any corpus or text whose entities to show.")
    ],
    responses: Annotated[
        list[str] | None, typer.Argument(metavar="[RESPONSE]...", help="One system's output each, in any format.")
    ] = None,
    out: Annotated[str | None, typer.Option(metavar="REPORT.html", help="Write a report to browse.")] = None,
    match: MatchOption = None,
    singletons: SingletonOption = None,
    json: Json = False,
    text_column: TextColumn = None,
    encoding: Encoding = None,
) -> None:
    """Count and list the recall and precision errors of one or more systems."""
    if not responses and (out is None or json or match or singletons):
        raise InputError("name a response to analyse; or, to browse this one file, give only --out REPORT.html")
    if responses and (text_column or encoding):
        raise InputError("--text-column and --encoding are for browsing one file; leave them out, or name no response")
    if json and out == "-":
        raise InputError("the JSON and the report cannot both go to standard output; name a file with --out")
    from coref_nb import analysis
    from coref_nb.base.output import check_output, open_output
    from coref_nb.formats import expand, format_of_name
    from coref_nb.jobs.browsing import with_entities
    from coref_nb.scoring.evaluation import check_one_standard_input

    inputs = [key, *(responses or ())]
    check_one_standard_input(*inputs)
    if out is not None:
        check_output(out, [*inputs, *expand(inputs, quiet=True)])
        if format_of_name(out) is not None:
            raise InputError("--out writes an HTML report; name it .html, or redirect the tables or --json with >", out)
    options: dict[str, Any] = {"match": match, "singletons": singletons}
    subject = analysis.analyze(key, responses, **options) if responses else with_entities(key, text_column, encoding)
    if out is not None:
        with open_output(out) as file:
            file.write(analysis.html_report(subject, PurePath(key).name).encode())
    if out == "-":
        return
    if isinstance(subject, analysis.Analysis):
        print_json(subject.to_dict()) if json else _print_summary(subject.summary())
    if out is not None:
        note(f"Wrote {out}. Open it in a browser.")


def _print_summary(summary: dict[str, Any]) -> None:
    from coref_nb.analysis.categories import CATEGORIES
    from coref_nb.analysis.spanning_trees import CAUSES
    from coref_nb.scoring.scores import LABELS

    def row(label: str, counts: dict[str, int]) -> list[Any]:
        return [label, *counts.values(), sum(counts.values())]

    systems, columns = summary["systems"], [*CATEGORIES.values(), "All"]
    averaged = ("muc", "bcub", "ceafe")
    scores = [[s["name"], *(s["scores"][metric]["f1"] for metric in averaged), s["scores"]["conll"]] for s in systems]
    print_table(["F1", *(LABELS[metric] for metric in (*averaged, "conll"))], scores)
    print()
    missed = [row(system["name"], system["recall_errors"]) for system in systems]
    print_table(["Recall errors", *columns], [row("Max (no links)", summary["key_links"]), *missed])
    print()
    wrong = []
    for system in systems:
        wrong += [row(system["name"], system["precision_errors"]), row("  correct links", system["correct_links"])]
    print_table(["Precision errors", *columns], wrong)
    print()
    causes = [[label, *(system["causes"][cause] for system in systems)] for cause, label in CAUSES.items()]
    print_table(["Errors by cause", *(system["name"] for system in systems)], causes)

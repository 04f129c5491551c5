"""`score`, and `scorer`, which stands in for scorer.pl."""

import gc
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from coref_nb.commands.console import Json, Threads, print_json, print_table
from coref_nb.errors import InputError

if TYPE_CHECKING:
    from coref_nb.scoring import GapScores, Scores


MatchChoice = Literal["exact", "head", "partial"]
SingletonChoice = Literal["keep", "drop"]
Key = Annotated[str, typer.Argument(help="The gold annotation: a file, a folder, or - for standard input.")]
Response = Annotated[str, typer.Argument(help="A system's output, in any format.")]
MatchOption = Annotated[
    MatchChoice | None,
    typer.Option(help="When two mentions are the same. [default: head for a CoNLL-U key with heads, else exact]"),
]
SingletonOption = Annotated[
    SingletonChoice | None,
    typer.Option(help="Whether entities of one mention count. [default: drop for a CoNLL-U key, else keep]"),
]


def score(
    key: Key,
    response: Response,
    match: MatchOption = None,
    singletons: SingletonOption = None,
    json: Json = False,
    per_document: Annotated[bool, typer.Option("--per-document", help="Add each document's scores.")] = False,
    intervals: Annotated[bool, typer.Option("--intervals", help="Add 95% bootstrap confidence intervals.")] = False,
    compare: Annotated[
        str | None, typer.Option(metavar="OTHER", help="Test whether a second response differs significantly.")
    ] = None,
    samples: Annotated[int, typer.Option(min=1, help="Resamples for --intervals and --compare.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, help="Seed for --intervals and --compare.")] = 0,
    threads: Threads = None,
) -> None:
    """Score a response against a key, as the official CoNLL-2012, CorefUD or GAP scorer does."""
    gc.disable()  # Searching the imported modules for cycles would be a tenth of this short run.
    from coref_nb import scoring
    from coref_nb.formats import GapExamples
    from coref_nb.scoring.evaluation import check_one_standard_input, evaluate, read_key, read_response, rules_for_file

    check_one_standard_input(key, response, compare)
    gold = read_key(key, threads)
    if isinstance(gold, GapExamples):
        if match or singletons or per_document or intervals or compare:
            raise InputError("GAP has a measure of its own; leave out every option but --json", key)
        gap = scoring.score_gap(gold, response)
        return print_json(gap.to_dict()) if json else _print_gap(gap)

    rules = rules_for_file(gold, match, singletons)
    scores = evaluate(gold, read_response(response, threads), rules)[1]
    results = scores.to_dict()
    if intervals:
        results["intervals"] = _as_dicts(scoring.confidence_intervals(scores, samples=samples, seed=seed))
    if compare is not None:
        other = evaluate(gold, read_response(compare, threads), rules)[1]
        results["other"] = other.to_dict()
        results["comparison"] = _as_dicts(scoring.compare(scores, other, samples=samples, seed=seed))
    if per_document:
        results["documents"] = [{"document": one.documents[0]} | one.to_dict() for one in scores.per_document()]
    return print_json(results) if json else _print_scores(scores, results)


def _as_dicts(by_metric: dict[str, Any]) -> dict[str, dict[str, float]]:
    return {metric: figures._asdict() for metric, figures in by_metric.items()}


def _print_scores(scores: "Scores", results: dict[str, Any]) -> None:
    from coref_nb.scoring.explanations import counted
    from coref_nb.scoring.scores import LABELS

    def f1(figures: dict[str, Any], metric: str) -> Any:
        return figures[metric] if metric == "conll" else figures.get(metric, {"f1": 0.0})["f1"]

    labels = {metric: label for metric, label in LABELS.items() if metric in results}

    if "documents" in results:
        rows = [[one["document"], *(f1(one, metric) for metric in labels)] for one in results["documents"]]
        print_table(["F1", *labels.values()], rows)
        print()

    print(f"{counted(len(scores.documents), 'document')}; {scores.rules}\n")
    header, rows = ["", "Recall", "Precision", "F1"], []
    for metric, label in labels.items():
        rows.append([label, *(("", "", scores.conll) if metric == "conll" else results[metric].values())])
        if "intervals" in results:
            rows[-1].append("{low:.2f} to {high:.2f}".format(**results["intervals"][metric]))
    print_table(header + ["95% interval"] * ("intervals" in results), rows)

    if "comparison" in results:
        print()
        rows = []
        for metric, test in results["comparison"].items():
            difference, interval = f"{test['difference']:+.2f}", f"{test['low']:+.2f} to {test['high']:+.2f}"
            p = f"{test['p_value']:.4f}" if test["p_value"] >= 0.00005 else "<0.0001"
            rows.append([LABELS[metric], f1(results, metric), f1(results["other"], metric), difference, interval, p])
        print_table(["F1", "Response", "Other", "Difference", "95% interval", "p"], rows)


def _print_gap(scores: "GapScores") -> None:
    groups = {"Overall": scores.overall, "Masculine": scores.masculine, "Feminine": scores.feminine}
    header = ["", "Recall", "Precision", "F1", "TP", "FP", "FN", "TN"]
    print_table(header, [[label, *figures] for label, figures in groups.items()])
    print(f"\nBias (feminine over masculine F1): {'-' if scores.bias is None else format(scores.bias, '.2f')}")


def scorer(
    metric: Annotated[str, typer.Argument(help="muc, bcub, ceafm, ceafe, blanc, lea or all.")],
    key: Key,
    response: Response,
    name: Annotated[str | None, typer.Argument(help="One document to score, or none for the totals alone.")] = None,
) -> None:
    """Score with the arguments and output lines of the CoNLL-2012 scorer.pl."""
    gc.disable()
    from coref_nb.scoring.drop_in import run_scorer

    print("\n".join(run_scorer(metric, key, response, name)))

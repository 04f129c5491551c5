"""Speed and memory of the scorer.

python bench/scorer.py versus KEY RESPONSE --scorer-pl PATH    whole processes, against `scorer.pl all`
python bench/scorer.py large                                   one document of 200,000 mentions
"""

import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from coref_kernels.jit import Array
from measuring import PROGRAM, measure, measure_warm
from workloads import write_copies

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, help=__doc__)


@app.command()
def versus(
    key: Path,
    response: Path,
    scorer_pl: Annotated[Path, typer.Option(envvar="COREF_SCORER_PL", exists=True)],
    copies: int = 10,
    runs: int = 5,
) -> None:
    """Score copies of a pair of CoNLL-2012 files with every metric."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "key.conll"), Path(folder, "response.conll")
        for original, copied in zip((key, response), files, strict=True):
            write_copies(original, copies, copied)
        official = measure("perl", scorer_pl, "all", *files, "none")
        print(f"{'scorer.pl all':22}{official}")
        for label, arguments in (("score", ["score", *files]), ("scorer all", ["scorer", "all", *files, "none"])):
            ours = measure_warm(*PROGRAM, *arguments, runs=runs)
            ratios = official.seconds / ours.seconds, official.cpu_seconds / ours.cpu_seconds
            print(f"coref-nb {label:13}{ours}  {ratios[0]:.1f} times as fast, {ratios[1]:.1f} by CPU time")


def clusterings(mentions: int) -> dict[str, tuple[Array, Array]]:
    """Each mention's entity in a key and in a response."""
    random, position = np.random.default_rng(0), np.arange(mentions)
    key = position // 100 * 20 + random.integers(20, size=mentions)
    return {
        "local errors": (key, np.where(random.random(mentions) < 0.2, np.roll(key, 7), key)),
        "one entity": (key, np.zeros(mentions, np.int64)),
        "one long chain": (position // 4, (position + 2) // 4),
        "unrelated entities": (key, random.permutation(key)),
    }


@app.command()
def large(mentions: int = 200_000) -> None:
    """Score one very long document, from mild errors to a response that is pure noise."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "key.conll"), Path(folder, "response.conll")
        for label, sides in clusterings(mentions).items():
            for file, entities in zip(files, sides, strict=True):
                sentences = "".join(f"d\t0\t0\tit\t({entity})\nd\t0\t1\tworks\t-\n\n" for entity in entities.tolist())
                file.write_text(f"#begin document (d); part 000\n{sentences}#end document\n")
            print(f"{label:22}{measure_warm(*PROGRAM, 'score', *files, runs=1)}")


if __name__ == "__main__":
    app()

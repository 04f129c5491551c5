"""Train the bundled accurate model: linear stages and a network over RoBERTa, on the fast model's data and excerpts.

    python scripts/train_accurate_model.py DATA

DATA and --jackknifed are as for train_bundled_model.py. Encoding takes most of the time. Its 12 GB are kept in the
--encodings folder, so a run that is stopped goes on from there.
"""

from pathlib import Path

from train_bundled_model import CONFIG, parser_of, training_corpora

import coref_nb
from coref_nb.commands.console import progress_bar
from coref_nb.corpus.selection import concatenate
from coref_nb.model.file import ACCURATE_PATH

ENCODER = "FacebookAI/roberta-base"


def main() -> None:
    parser = parser_of(__doc__, ACCURATE_PATH)
    parser.add_argument("--encodings", type=Path, default=Path("accurate.encodings"))
    options = parser.parse_args()
    full, partial = training_corpora(options.data, options.jackknifed, options.seed)
    with progress_bar("Training") as show:
        coref_nb.train(
            concatenate(full.values()),
            CONFIG.replace(seed=options.seed, encoder=ENCODER),
            partial=concatenate(partial.values()),
            encodings=options.encodings,
            on_epoch=lambda epoch: show(epoch.number, epoch.total, epoch.stage),
        ).save(options.out)


if __name__ == "__main__":
    main()

"""Choose the templates that the bundled fast model keeps. Scoring takes time in proportion to their number.

    python scripts/prune_templates.py MODEL CORPUS...

MODEL has all the default templates. One at a time, the template goes whose part in the scores of likely arcs the
others can best make up, as in Hassibi and Stork's Optimal Brain Surgeon. The corpora's labels are not used.
"""

import argparse
from pathlib import Path

import numpy as np

import coref_nb
from coref_kernels.features.templates import feature_keys
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import softmax
from coref_nb.annotation import annotate
from coref_nb.corpus.selection import concatenate
from coref_nb.features.graph import Graph
from coref_nb.features.templates import is_root_only, spelled
from coref_nb.mentions.document import analyse
from coref_nb.mentions.lexicon import with_attributes
from coref_nb.model.detection import propose, span_graph
from coref_nb.model.file import linear_stages
from coref_nb.model.graphs import link_graph
from coref_nb.model.linear import LinearStage
from coref_nb.model.prediction import detect_mentions

KEPT_PATH = Path(__file__).with_name("bundled_templates.toml")
KEPT = {"spans": 45, "links": 60}
_LIKELY = 2e-3


def most_needed(stage: LinearStage, graph: Graph, count: int) -> list[str]:
    templates, is_root = stage.templates, graph.arcs.antecedent == ROOT
    probability, basic = softmax(graph.arcs.offsets, stage.score(graph)), templates.basic_features(graph)
    arcs = np.flatnonzero((probability > _LIKELY) | is_root)
    parts = np.array([stage.weights_of(feature_keys(basic, templates.plan_of([t]), arcs)[0]) for t in templates.items])
    parts[list(map(is_root_only, templates.items))] *= is_root[arcs]
    means = np.add.reduceat(parts * probability[arcs], np.flatnonzero(is_root[arcs]), axis=1)
    deviations = (parts - means[:, np.cumsum(is_root[arcs]) - 1]) * np.sqrt(probability[arcs])
    curvature = (deviations @ deviations.T).astype(float) + 1e-3 * np.eye(len(parts))
    kept, scales = np.arange(len(parts)), np.ones(len(parts))
    while len(kept) > count:
        inverse = np.linalg.inv(curvature[np.ix_(kept, kept)])
        least = np.argmin(scales**2 / np.diag(inverse))
        kept, scales = (
            np.delete(kept, least),
            np.delete(scales - scales[least] / inverse[least, least] * inverse[least], least),
        )
    return [spelled(templates.items[at]) for at in kept]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("corpora", nargs="+")
    options = parser.parse_args()
    model = coref_nb.load_model(options.model)
    text = analyse(concatenate(annotate(coref_nb.read(path)) for path in options.corpora))
    spans = propose(text, model.config)
    graphs = {
        "spans": span_graph(with_attributes(spans, model.lexicon.classify(spans))),
        "links": link_graph(detect_mentions(text, model), model.config),
    }
    lines = ["# Written by prune_templates.py."]
    for name, count in KEPT.items():
        lines += [
            f"{name} = [",
            *(f'    "{t}",' for t in most_needed(linear_stages(model)[name], graphs[name], count)),
            "]",
        ]
    KEPT_PATH.write_text("\n".join([*lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()

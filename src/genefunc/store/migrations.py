"""What a results folder of format 1 does not store."""

from dataclasses import replace

import pandas as pd

from genefunc.model.labels import Labels, Negations
from genefunc.model.traits import Traits

FORMAT_1_TRAITS = {
    name: Traits(name, scale, on_training_genes)  # type: ignore[arg-type]
    for names, scale, on_training_genes in [
        ("stacked", "calibrated", "cross_fitted"),
        ("prior", "probability", "cross_fitted"),
        ("hier_mb hier_bfs hier_net naive_bayes", "probability", "optimistic"),
        ("logistic", "probability", "in_sample"),
        ("svm rules degree", "score", "cross_fitted"),
        ("ensemble hier_map", "score", "optimistic"),
        ("propagation", "score", "in_sample"),
    ]
    for name in names.split()
}


def with_dropped_negations(labels: Labels, dropped: pd.DataFrame, role: str) -> Labels:
    """Format 1 has negations only among the dropped rows, each as `GENE TERM`."""
    is_negation = dropped["reason"] == "the annotation is negated by NOT"
    items = dropped["item"][is_negation & (dropped["role"] == role)]
    if items.empty:
        return labels
    rows = items.str.extract(r"(?P<gene>.*) (?P<term>.*)").assign(evidence="")
    rows = rows[rows["term"].isin(labels.ontology.ids)]
    return replace(labels, negations=Negations.of(labels.ontology, rows))

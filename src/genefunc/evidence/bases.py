"""What evidence can be from, in the words of the report, `show` and `predict`."""

import math
from dataclasses import dataclass

from genefunc.results import Results

USING_DATASET_SVMS = ("ensemble", "naive_bayes")


@dataclass(frozen=True)
class Basis:
    """`title` heads the column of effects, and is empty if there are only shares. `no_effect` is
    the effect of a source that did nothing."""

    title: str
    help: str
    voters_help: str
    no_effect: float = math.nan


_LINKED = "They are the term's genes that the datasets' neighbour graphs link most to this one."

REMOVAL = Basis(
    "Effect on the log-odds",
    "A source's effect is how far the log-odds fall when the gene's data in it is taken away: 0.7 "
    "halves the odds, a negative effect speaks against the term, and one under 0.1 counts as none. "
    "Sources that say the same stand in for each other, so each of them has a small effect.",
    "They are the term's genes that weigh most in the model's vote on this gene.",
    no_effect=0,
)
CARRIED = Basis(
    "Effect on the probability",
    "The references give a probability, and each further source adds to it or takes from it.",
    "They are genes with similar data, whose homologs have the term.",
    no_effect=0,
)
SVMS = Basis(
    "Percentile in its own SVM",
    "The evidence is from each dataset's own SVM, which naive Bayes combines: a dataset supports "
    "the gene the more, the nearer the top its SVM ranks it. Where a term has no such SVMs, the "
    "shares are of the gene's links to the term's genes, and are not from the model.",
    _LINKED,
)
PROPAGATION = Basis(
    "",
    "A dataset's share is of what reaches the gene from the term's genes in the first step of "
    "label propagation, under the weights that it fitted for the term.",
    _LINKED,
)
LINKS = Basis(
    "",
    "This method keeps no account of the datasets. A dataset's share is of the gene's links to "
    "the term's genes in the neighbour graphs: it shows where the likeness lies, and is not from "
    "the model.",
    _LINKED,
)
EARLIER = Basis(
    "",
    "An earlier version made these results. A dataset's share is of what reaches the gene from "
    "the term's genes in one step of label propagation, whichever method made the prediction. "
    "Run the study again for evidence from the model itself.",
    _LINKED,
)
EARLIER_WITH_SVMS = Basis(SVMS.title, EARLIER.help, _LINKED)
LIST = Basis(
    REMOVAL.title,
    "A source's effect is what it adds to the log-odds that the gene belongs on the list.",
    "They are the list's genes that add most to the gene's score in its leading source.",
)


def basis_of(results: Results) -> Basis:
    method, parts = results.default_method, results.parts
    if method == "stacked" and "stacked_model" in parts:
        return REMOVAL
    if not (parts.get("raw_datasets") and len(results.table().dense_terms)):
        return CARRIED
    if "dataset_weights" in parts:
        return EARLIER_WITH_SVMS if method in USING_DATASET_SVMS else EARLIER
    if method in USING_DATASET_SVMS:
        return SVMS
    return PROPAGATION if method == "propagation" else LINKS

"""What the later annotations made of each new prediction."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genefunc.model.labels import Labels
from genefunc.report.pairs import among

CONFIRMED, UNTESTED = "confirmed", "not yet studied"
OUTCOME_HELP = {
    CONFIRMED: "The later annotations give the gene this term, or a narrower one.",
    "refuted": "The later annotations rule it out with NOT.",
    "studied without it": "The gene has gained other terms, and not this one.",
    UNTESTED: "The gene has gained no term, so the prediction is untested.",
}


def outcomes(pairs: pd.DataFrame, now: Labels, later: Labels, by_aspect: bool) -> pd.Categorical:
    """For rows of `listed`, one of `OUTCOME_HELP`, or nothing for a known pair.

    With `by_aspect`, only a gain in the term's own aspect makes a gene studied.
    """
    ontology = later.ontology
    genes, terms = (later.matrix > now.columns(ontology.ids)).nonzero()
    is_telling = ~ontology.is_root[terms]
    aspects, names = pd.factorize(now.ontology.terms["aspect"])
    # The last column is for the aspects that only the later annotations have.
    studied = np.zeros((len(now.genes), len(names) + 1), bool)
    studied[genes[is_telling], names.get_indexer(ontology.terms["aspect"])[terms[is_telling]]] = 1
    if not by_aspect:
        studied[:] = studied.any(axis=1, keepdims=True)
    tests = [
        pairs["known"].to_numpy(),
        among(later.columns(now.ontology.ids), pairs),
        among(replace(now, negations=later.negations).negated, pairs),
        studied[pairs["gene"], aspects[pairs["term"]]],
    ]
    return pd.Categorical.from_codes(np.select(tests, range(4), 4), pd.Index(["", *OUTCOME_HELP]))

"""Each term's best new genes, which a later run looks back on."""

import pandas as pd

from genefunc.evidence.pairs import read_listed
from genefunc.model.labels import Labels
from genefunc.report.candidates import PER_TERM
from genefunc.results import Results


def top_predictions(results: Results) -> pd.DataFrame:
    pairs = ranked_pairs(read_listed(results), results.annotations)
    return pairs.drop(columns="probability")


def ranked_pairs(listed: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """The `term`, `gene`, `rank` and `probability` of each term's best new genes, in order."""
    rows = listed.loc[~listed["known"] & (listed["rank"] <= PER_TERM)]
    return rows[["term", "gene", "rank", "probability"]].assign(
        term=labels.ontology.ids.take(rows["term"]), gene=labels.genes.take(rows["gene"])
    )

"""What NOT annotations rule out: their terms, all below them, and what rests on them above.

The tables have `gene`, `term` and the `negated` term as positions in the annotations, a `status`,
and the `evidence` codes of the NOT.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.labels import Labels
from genefunc.report.pairs import among, evidence_codes, row_of
from genefunc.report.probabilities import confidence_of, is_offered, probable_pairs
from genefunc.results import Results

NOT, DISPUTED, RESTING = "NOT", "NOT, but also annotated", "rests on a NOT"
LEAST_PROBABILITY = 1e-4
EXPLAINED_SHARE, SUPPORTING_SHARE = 1 / 3, 1 / 2


def stated_negations(labels: Labels) -> pd.DataFrame:
    rows = evidence_codes(labels.negations.rows)
    return rows.assign(
        gene=labels.genes.get_indexer(rows["gene"]),
        term=labels.ontology.ids.get_indexer(rows["term"]),
    ).rename(columns={"term": "negated"})


def negations_passed_down(labels: Labels) -> pd.DataFrame:
    """A row for each negated pair, and for each pair below one, with the nearest NOT."""
    stated, ancestors = stated_negations(labels), labels.ontology.ancestors
    deepest_first = np.argsort(-np.diff(ancestors.indptr)[stated["negated"]], kind="stable")
    stated = stated.take(deepest_first)
    source, terms = ancestors.T.tocsr()[stated["negated"].to_numpy()].nonzero()
    rows = stated.take(source).assign(term=terms).drop_duplicates(["gene", "term"])
    return rows.assign(status=np.where(among(labels.matrix, rows), DISPUTED, NOT))


def resting_on_negations(
    results: Results, method: str, chances: sparse.csr_array | None = None
) -> pd.DataFrame:
    """The new pairs above a negated one that nothing else supports.

    A pseudoenzyme scores high for the activity that it lacks, and so for every term above that.
    Such a term goes if the negated one has over a third of its probability, unless another
    branch below it is at least half as probable as the negated term. `chances` has the negated
    genes' probabilities, genes by the annotations' terms, if they have been read already.
    """
    labels, stated = results.annotations, stated_negations(results.annotations)
    found = [stated[:0].assign(term=0)]
    if len(stated):
        ancestors, sizes = labels.ontology.ancestors, labels.sizes.to_numpy()
        known, is_scored = (
            labels.matrix.tocsr(),
            is_offered(results, method),
        )
        if chances is None and confidence_of(results, method).is_known:
            genes = stated["gene"].unique()
            chances = probable_pairs(results, method, LEAST_PROBABILITY, genes)
        for gene, own in stated.groupby("gene"):
            # Without probabilities, the sizes of the terms say how much of one another makes up.
            chance = sizes * is_scored if chances is None else chances[[gene]].toarray()[0]
            above = [row_of(ancestors, term) for term in own["negated"]]
            elsewhere = chance.copy()
            elsewhere[np.concatenate([*above, row_of(labels.negated, gene)])] = 0
            settled = np.concatenate([row_of(known, gene), row_of(labels.negated, gene)])
            for place, (negated, terms) in enumerate(zip(own["negated"], above, strict=True)):
                # A term with no score takes its share of the genes of a term above it.
                shares = sizes[negated] / sizes[terms].clip(1)
                lost = chance[negated] if is_scored[negated] else (chance[terms] * shares).max()
                rivals = np.flatnonzero((elsewhere > 0) & (elsewhere >= SUPPORTING_SHARE * lost))
                terms = terms[is_scored[terms] & (lost > EXPLAINED_SHARE * chance[terms])]
                terms = np.setdiff1d(terms, np.concatenate([settled, ancestors[rivals].indices]))
                found.append(own.take(np.full(len(terms), place)).assign(term=terms))
    return pd.concat(found).drop_duplicates(["gene", "term"]).assign(status=RESTING)


def ruled_out(labels: Labels, resting: pd.DataFrame) -> sparse.csr_array:
    """Boolean, genes by the annotations' terms: the new pairs that are never offered."""
    places = resting["gene"].to_numpy(), resting["term"].to_numpy()
    marked = sparse.csr_array((np.ones(len(resting), bool), places), labels.direct.shape)
    return sparse.csr_array((marked + labels.negated) > labels.matrix)


def negation_remarks(labels: Labels) -> pd.Series:
    """By gene, all that it is stated not to do, such as `NOT kinase activity`; or nothing."""
    rows = labels.negations.rows.drop_duplicates(["gene", "term"])
    remarks = f"{NOT} " + rows["term"].map(labels.negations.ontology.terms["name"]).astype(str)
    return remarks.groupby(rows["gene"]).agg("; ".join).reindex(labels.genes, fill_value="")

"""What changed since the study's previous run."""

import numpy as np
import pandas as pd

from genefunc.model.labels import Labels

TOP = 10
RANK_BOUNDS = [0, 10, 50, 100, 500]
RANK_CLASSES = ["1-10", "11-50", "51-100", "101-500"]
_PAIR = ["gene", "term"]


def changes(
    before: Labels, now: Labels, earlier_top: pd.DataFrame, predictions: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Compare annotations, and ranked tables of new predictions with `gene`, `term` and `rank`.

    Returns
    -------
    annotations
        Direct annotations, with `change` either `gained` or `lost`.
    confirmed
        Earlier predictions that are now annotated, directly or through a descendant.
    confirmation
        By earlier rank, how many `predictions` were `confirmed`, and how many chance would give.
    risers
        The pairs that have entered a term's top ten, with their `earlier_rank` if they had one.
    """
    earlier = earlier_top[[*_PAIR, "rank"]].rename(columns={"rank": "earlier_rank"})
    is_confirmed = _holds(now, earlier)
    judged = earlier.assign(
        ranks=pd.cut(earlier["earlier_rank"], RANK_BOUNDS, labels=RANK_CLASSES),
        predictions=1,
        confirmed=is_confirmed.astype(int),
        by_chance=_gain_rates(before, now).reindex(earlier["term"], fill_value=0).to_numpy(),
    )
    counts = judged.groupby("ranks", observed=True)[["predictions", "confirmed", "by_chance"]].sum()
    top = predictions[predictions["rank"] <= TOP].groupby("term").head(TOP)
    top = top.merge(earlier, "left", on=_PAIR)
    risers = top[~(top["earlier_rank"] <= TOP)]
    return {
        "annotations": pd.concat(
            [
                _only_in(now, before).assign(change="gained"),
                _only_in(before, now).assign(change="lost"),
            ]
        ),
        "confirmed": earlier[is_confirmed].sort_values(["earlier_rank", "term", "gene"]),
        "confirmation": counts.reset_index().astype({"ranks": str}),
        "risers": risers[[*_PAIR, "rank", "earlier_rank", "probability"]],
    }


def _only_in(labels: Labels, others: Labels) -> pd.DataFrame:
    pairs = labels.annotations.drop_duplicates(_PAIR)[[*_PAIR, "evidence"]]
    both = pairs.merge(others.annotations[_PAIR].drop_duplicates(), "left", indicator=True)
    alone = both[both.pop("_merge") == "left_only"]
    # A lost term may have left the ontology, so its name has to come along.
    return alone.assign(name=labels.ontology.terms["name"].loc[alone["term"]].to_numpy())


def _holds(labels: Labels, pairs: pd.DataFrame) -> np.ndarray:
    width = len(labels.ontology.ids)
    genes = labels.genes.get_indexer(pairs["gene"]).astype(np.int64)
    terms = labels.ontology.ids.get_indexer(pairs["term"])
    rows, columns = labels.matrix.nonzero()
    held = np.isin(genes * width + terms, rows.astype(np.int64) * width + columns)
    return held & (genes >= 0) & (terms >= 0)


def _gain_rates(before: Labels, now: Labels) -> pd.Series:
    """For each term, the share of the genes that lacked it and have it now."""
    terms, genes = before.ontology.ids, before.genes.intersection(now.genes)
    had, has = (one.columns(terms)[one.genes.get_indexer(genes)] for one in (before, now))
    return pd.Series((has > had).sum(axis=0) / (len(genes) - had.sum(axis=0)).clip(1), terms)

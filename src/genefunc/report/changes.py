"""What changed since the study's previous run."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.labels import Labels
from genefunc.results import Results

TOP = 10
RANK_BOUNDS = [0, 10, 50, 100, 500]
RANK_CLASSES = ["1-10", "11-50", "51-100", "101-500"]
_PAIR = ["gene", "term"]


def changes(
    before: Labels, now: Labels, earlier_top: pd.DataFrame, predictions: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Compare annotations, and ranked tables of new predictions with `gene`, `term` and `rank`.

    A term that has been merged into another goes by its new ID, and the merge is no change.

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
    former = now.ontology.terms["former_ids"].str.split("|").explode()
    current = dict(zip(former, former.index, strict=True))
    gained = _gained(before, now, current)

    genes, gene_ids = pd.factorize(earlier_top["gene"])
    terms, term_ids = pd.factorize(earlier_top["term"])
    term_ids = term_ids.map(lambda term: current.get(term, term))
    rows, columns = (
        now.genes.get_indexer(gene_ids)[genes],
        now.ontology.ids.get_indexer(term_ids)[terms],
    )
    ranks, remains = earlier_top["rank"].to_numpy(), (rows >= 0) & (columns >= 0)
    keys = np.where(remains, rows.astype(np.int64) * len(now.ontology.ids) + columns, -1)
    is_confirmed = np.isin(keys, np.ravel_multi_index(gained.nonzero(), gained.shape))
    lacking = len(now.genes) - now.sizes.to_numpy() + gained.sum(axis=0)
    chance = np.where(remains, (gained.sum(axis=0) / lacking.clip(1))[columns], 0)
    judged = pd.DataFrame({"predictions": 1, "confirmed": is_confirmed, "by_chance": chance})
    counts = judged.groupby(pd.cut(ranks, RANK_BOUNDS, labels=RANK_CLASSES), observed=True).sum()
    confirmed = {
        "gene": gene_ids.take(genes[is_confirmed]),
        "term": term_ids.take(terms[is_confirmed]),
        "earlier_rank": ranks[is_confirmed],
    }

    top = predictions[predictions["rank"] <= TOP].groupby("term").head(TOP)
    places = now.genes.get_indexer(top["gene"]), now.ontology.ids.get_indexer(top["term"])
    top_keys = np.ravel_multi_index(places, gained.shape)
    again = np.isin(keys, top_keys)
    earlier = pd.Series(ranks[again]).groupby(keys[again]).min().reindex(top_keys).to_numpy()
    risers = top.assign(earlier_rank=earlier)[~(earlier <= TOP)]

    old, new = _direct(before, current), _direct(now, current)
    moved = {"gained": _only_in(new, old), "lost": _only_in(old, new)}
    return {
        "annotations": pd.concat(rows.assign(change=change) for change, rows in moved.items()),
        "confirmed": pd.DataFrame(confirmed).sort_values(["earlier_rank", "term", "gene"]),
        "confirmation": counts.reset_index(names="ranks").astype({"ranks": str}),
        "risers": risers[[*_PAIR, "rank", "earlier_rank", "probability"]],
    }


def top_predictions(results: Results) -> pd.DataFrame:
    """Each term's best genes among those not annotated to it, for a later run to look back on."""
    table, blocks = results.table(), []
    offered = table.dense_terms.difference(results.ruled_out_terms)
    count = min(RANK_BOUNDS[-1], len(table.genes))
    for terms in table.blocks(offered) if len(offered) else [offered]:
        scores = table.read(terms)
        scores[results.annotations.columns(terms).T.nonzero()] = -np.inf
        best = np.sort(np.argpartition(scores, -count)[:, -count:])
        order = np.argsort(-np.take_along_axis(scores, best, 1), kind="stable")
        best = np.take_along_axis(best, order, 1)
        block = {
            "term": terms.repeat(count),
            "gene": table.genes[best.ravel()],
            "rank": np.tile(np.arange(1, count + 1, dtype=np.int16), len(terms)),
            "score": np.take_along_axis(scores, best, 1).ravel().astype(np.float32),
        }
        blocks.append(pd.DataFrame(block)[np.isfinite(block["score"])])
    if len(table.sparse_terms):
        # Of these terms, what was listed is all that was predicted with any confidence.
        rows, ids = results.read("predictions", "listed"), results.annotations.ontology.ids
        rows = rows[ids.isin(table.sparse_terms)[rows["term"]] & ~rows["known"]]
        rows = rows.loc[rows["rank"] <= count, ["term", "gene", "rank", "score"]]
        blocks.append(rows.assign(term=ids.take(rows["term"]), gene=table.genes.take(rows["gene"])))
    return pd.concat(blocks, ignore_index=True)


def _direct(labels: Labels, current: dict[str, str]) -> pd.DataFrame:
    rows = labels.annotations[[*_PAIR, "evidence"]]
    # A lost term may have left the ontology, so its name has to come along.
    names = labels.ontology.terms["name"].loc[rows["term"]].to_numpy()
    terms = rows["term"].map(current).fillna(rows["term"]).astype(str)
    return rows.assign(term=terms, name=names).drop_duplicates(_PAIR)


def _only_in(pairs: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    both = pairs.merge(others[_PAIR], "left", indicator=True)
    alone = both.pop("_merge") == "left_only"
    return both[alone]


def _gained(before: Labels, now: Labels, current: dict[str, str]) -> sparse.csr_array:
    """Boolean, genes by terms as they are now: what the earlier annotations do not imply."""
    rows = _direct(before, current)
    rows = rows[(now.genes.get_indexer(rows["gene"]) >= 0) & rows["term"].isin(now.ontology.ids)]
    return sparse.csr_array(now.matrix > Labels(now.genes, now.ontology, rows).matrix)

"""What changed since the study's previous run."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import yaml
from scipy import sparse
from scipy.special import pdtrc

from genefunc.model.labels import Labels
from genefunc.report.pairs import among, evidence_codes, most_specific
from genefunc.report.top import ranked_pairs
from genefunc.results import Results
from genefunc.store.objects import read_labels
from genefunc.store.publication import RECORD

TOP = 10
RANK_BOUNDS = [0, 10, 50, 100]
RANK_CLASSES = ["1-10", "11-50", "51-100"]
SIGNIFICANCE = 0.05
_PAIR = ["gene", "term"]


def changes_of(results: Results, listed: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The tables of `changes`, and a `summary` of one row.

    It names the releases `before` and `now`, and says how many predictions in the terms' `top`
    ten were `confirmed`, how many would be `by_chance`, and whether that `beats_chance`.
    """
    before, now = read_labels(results.part("previous")), results.annotations
    tables = changes(before, now, results.read("previous", "top"), ranked_pairs(listed, now))
    record = yaml.safe_load((results.part("previous") / RECORD).read_text(encoding="utf-8"))
    sources = {source.role: vars(source) for source in results.sources}
    counts = tables["confirmation"].set_index("ranks").reindex(RANK_CLASSES, fill_value=0).iloc[0]
    confirmed, by_chance = int(counts["confirmed"]), float(counts["by_chance"])
    summary = {
        "before": _release(record["inputs"], before),
        "now": _release(sources, now),
        "top": TOP,
        "confirmed": confirmed,
        "by_chance": by_chance,
        "beats_chance": confirmed > 0 and bool(pdtrc(confirmed - 1, by_chance) < SIGNIFICANCE),
    }
    return {"summary": pd.DataFrame([summary]), **tables}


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
        Earlier predictions that are now annotated, directly or through a descendant. One is
        `most_specific` if the gene gained no predicted term below it.
    confirmation
        By earlier rank, how many `predictions` were `confirmed` as the most specific, so that an
        annotation counts once, and how many a random ranking would give.
    risers
        The pairs that have entered a term's top ten, with their `earlier_rank` if they had one.
    """
    # Formats 1 and 2 kept ranks down to 500, where chance explains half of what comes true.
    earlier_top = earlier_top[earlier_top["rank"] <= RANK_BOUNDS[-1]]
    current = now.ontology.current_ids
    old, new = _direct(before, current), _direct(now, current)
    gained = _gained(old, now)

    genes, gene_ids = pd.factorize(earlier_top["gene"])
    terms, term_ids = pd.factorize(earlier_top["term"])
    term_ids = term_ids.map(lambda term: current.get(term, term))
    rows, columns = (
        now.genes.get_indexer(gene_ids)[genes],
        now.ontology.ids.get_indexer(term_ids)[terms],
    )
    ranks, remains = earlier_top["rank"].to_numpy(), (rows >= 0) & (columns >= 0)
    keys = np.where(remains, rows.astype(np.int64) * len(now.ontology.ids) + columns, -1)
    was_predicted = sparse.diags_array(now.ontology.ids.isin(term_ids), dtype="i1")
    specific = most_specific((gained @ was_predicted).tocsr(), now.ontology)
    places = pd.DataFrame({"gene": rows.clip(0), "term": columns.clip(0)})
    is_confirmed, is_counted = (remains & among(marked, places) for marked in (gained, specific))
    lacking = len(now.genes) - now.sizes.to_numpy() + gained.sum(axis=0)
    chance = np.where(remains, (specific.sum(axis=0) / lacking.clip(1))[columns], 0)
    judged = pd.DataFrame({"predictions": 1, "confirmed": is_counted, "by_chance": chance})
    counts = judged.groupby(pd.cut(ranks, RANK_BOUNDS, labels=RANK_CLASSES), observed=True).sum()
    confirmed = {
        "gene": gene_ids.take(genes[is_confirmed]),
        "term": term_ids.take(terms[is_confirmed]),
        "earlier_rank": ranks[is_confirmed],
        "most_specific": is_counted[is_confirmed],
    }

    top = predictions[predictions["rank"] <= TOP].groupby("term").head(TOP)
    places = now.genes.get_indexer(top["gene"]), now.ontology.ids.get_indexer(top["term"])
    top_keys = np.ravel_multi_index(places, gained.shape)
    again = np.isin(keys, top_keys)
    earlier = pd.Series(ranks[again]).groupby(keys[again]).min().reindex(top_keys).to_numpy()
    risers = top.assign(earlier_rank=earlier)[~(earlier <= TOP)]

    moved = {"gained": _only_in(new, old), "lost": _only_in(old, new)}
    return {
        "annotations": pd.concat(rows.assign(change=change) for change, rows in moved.items()),
        "confirmed": pd.DataFrame(confirmed).sort_values(["earlier_rank", "term", "gene"]),
        "confirmation": counts.reset_index(names="ranks").astype({"ranks": str}),
        "risers": risers[[*_PAIR, "rank", "earlier_rank", "probability"]],
    }


def _release(inputs: Mapping[str, Mapping[str, str]], labels: Labels) -> str:
    """Each file of annotations with its release, or failing that, what else tells it apart."""
    newest = labels.annotations["date"].max()

    def described(file: Mapping[str, str]) -> str:
        dated = f"annotated until {newest:%Y-%m-%d}" if pd.notna(newest) else ""
        version = file["release"] and f"release {file['release']}"
        return f"{file['location']} ({version or dated or 'SHA-256 ' + file['sha256'][:8]})"

    roles = [role for role in inputs if role.startswith("annotations")] or ["ontology"]
    return " and ".join(described(inputs[role]) for role in roles)


def _direct(labels: Labels, current: dict[str, str]) -> pd.DataFrame:
    """A row for each annotated pair, with all its evidence codes."""
    rows = labels.annotations
    terms = rows["term"].map(lambda term: current.get(term, term)).astype(str)
    # A lost term may have left the ontology, so its name has to come along.
    names = labels.ontology.terms["name"].loc[rows["term"]].set_axis(terms)
    pairs = evidence_codes(rows.assign(term=terms))
    return pairs.assign(name=pairs["term"].map(names[~names.index.duplicated()]))


def _only_in(pairs: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    both = pairs.merge(others[_PAIR], "left", indicator=True)
    alone = both.pop("_merge") == "left_only"
    return both[alone]


def _gained(rows: pd.DataFrame, now: Labels) -> sparse.csr_array:
    """Boolean, genes by terms as they are now: what the earlier rows do not imply."""
    rows = rows[(now.genes.get_indexer(rows["gene"]) >= 0) & rows["term"].isin(now.ontology.ids)]
    return sparse.csr_array(now.matrix > Labels(now.genes, now.ontology, rows).matrix)

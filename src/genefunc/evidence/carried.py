"""Evidence for what the references carry over: all of a new genome's terms, and small terms."""

import numpy as np
import pandas as pd

from genefunc.evidence.findings import Findings, Tables, mostly_beyond_sequence, table
from genefunc.evidence.homologs import Homologs
from genefunc.evidence.sources import FEATURES, HOMOLOGS, REFERENCES
from genefunc.evidence.support import Support, has_support
from genefunc.results import Results


def from_references(
    results: Results, pairs: pd.DataFrame, sources: pd.DataFrame, with_effects: bool
) -> Tables:
    """A pair's probability is what the references give, plus what the genome's own data changed.

    Effects are given only `with_effects`, since they are not on the scale of a learned model's.
    """
    support, numbers = np.zeros((len(pairs), len(sources)), np.float32), pairs.index.to_numpy()
    voters, via, shares = np.zeros((3, len(pairs), 1), np.int32)
    traits: Tables = {}
    if has_support(results):
        own = Support(results)
        rows, names = own.of(pairs), pd.Index(results.read("support", "sources")["source"])
        places = names.get_indexer(rows["source"])
        support[rows["pair"], places] = rows["change"]
        at = np.flatnonzero(rows["neighbour"] >= 0)
        voted = rows["pair"].to_numpy()[at]
        voters[voted, 0], via[voted, 0], shares[voted] = rows["neighbour"].iloc[at], places[at], 1
        features, named = suggested_features(own), rows[rows["via"] != ""]
        found = pd.MultiIndex.from_frame(features[["dataset", "feature"]]).get_indexer(
            pd.MultiIndex.from_frame(named[["source", "via"]])
        )
        traits["traits"] = table("traits", numbers[named["pair"]], found, np.zeros(len(found)))

    is_held = np.zeros(len(pairs), bool)
    is_held[Homologs(results).supporting(pairs)["pair"]] = True
    held, unheld = (np.flatnonzero(sources["kind"] == kind)[0] for kind in (HOMOLOGS, REFERENCES))
    carried = pairs["probability"].fillna(pairs["score"]).to_numpy() - support.sum(axis=1)
    support[np.arange(len(pairs)), np.where(is_held, held, unheld)] = carried.clip(0)
    effects = support.round(2) if with_effects else np.full_like(support, np.nan)
    beyond = mostly_beyond_sequence(support, sources["is_sequence"].to_numpy())
    return Findings(effects, support, beyond, voters, via, shares).tables(numbers) | traits


def suggested_features(support: Support) -> pd.DataFrame:
    """The domains by which terms were suggested, and how many genes each raised a term of."""
    rows = support.rows[support.rows["via"] != ""]
    counts = rows.groupby(["source", "via"])["gene"].nunique().reset_index()
    counts.insert(1, "kind", "suggestions")
    return counts.set_axis(list(FEATURES), axis=1).astype(FEATURES)

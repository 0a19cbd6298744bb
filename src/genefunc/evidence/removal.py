"""Evidence from `stacked`: what each source does to a score, found by taking it away."""

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from genefunc.evidence.findings import LEAST_EFFECT, VOTERS, Findings, Tables, table
from genefunc.evidence.known import KnownAnnotations, log_odds_of
from genefunc.evidence.sources import HOMOLOGS
from genefunc.fitted.stacked import read_stacked
from genefunc.fitted.views import view_names
from genefunc.learners.stacked.model import Stacked
from genefunc.learners.stacked.removal import Removal, Variants
from genefunc.results import Results

STEP = 0.05
"""Effects are rounded to this, which halves their size on disk."""
NEUTRAL_GENES = 255


def from_removal(results: Results, pairs: pd.DataFrame, sources: pd.DataFrame) -> Tables:
    """The last of the `sources` is the gene's own annotations."""
    terms = results.training.terms.get_indexer(results.annotations.ontology.ids)[pairs["term"]]
    # Inside BLAS, threads would change the order of sums, and so the last digits.
    with threadpool_limits(1):
        falls, voters = _from_data(results, pairs, terms, sources[:-1])
        known = KnownAnnotations(results)
        falls = known.passed_on(pairs, falls)
        of_annotations, strongest = known.effects(pairs, terms)
    effects = np.column_stack([falls[:, :-1], of_annotations])
    from_sequence = expit(log_odds_of(pairs) - falls[:, -1] - of_annotations)
    is_beyond = from_sequence < pairs["probability"].to_numpy() / 2
    found = Findings(np.round(effects / STEP) * STEP, effects, is_beyond, *voters, LEAST_EFFECT)
    numbers, is_named = pairs.index.to_numpy(), (strongest >= 0) & (of_annotations >= LEAST_EFFECT)
    named = table("annotations", numbers[is_named], strongest[is_named])
    return found.tables(numbers) | {"annotations": named}


def _from_data(
    results: Results, pairs: pd.DataFrame, terms: np.ndarray, sources: pd.DataFrame
) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """How far the score from data falls in each of `variants_of` but the first, and the voters."""
    model = read_stacked(results.paths("stacked_model"))
    variants = variants_of(results, model, sources)
    removal = Removal(model, variants, terms, pairs["gene"].to_numpy(), VOTERS)
    removal.run(priorities=pairs["informativeness"].to_numpy())
    falls = removal.log_odds[:, :1] - removal.log_odds[:, 1:]
    return falls, (removal.voters, removal.via, removal.shares)


def variants_of(results: Results, model: Stacked, sources: pd.DataFrame) -> Variants:
    """The whole gene, the gene without each source, and last with domains and homologs alone."""
    names, is_homologs = sources["source"], (sources["kind"] == HOMOLOGS).to_numpy()
    is_dataset = sources.index < len(results.parts["raw_datasets"])
    folders = results.paths("stacked_model")["views"]
    views = np.column_stack(
        [
            is_dataset & (names == name) if name in results.parts["raw_datasets"] else is_homologs
            for name in view_names(folders)
        ]
    )
    owners = {"references": is_homologs, "rules": names.isin(results.parts.get("time_courses", []))}
    tables = sorted(model.learners.tables.items())
    of_tables = np.array([owners[name] for name, _ in tables], bool).reshape(-1, len(names)).T
    neutral = [
        _neutral(scores, model.learners.views[views[own].argmax()].covered)
        for (_, scores), own in zip(tables, of_tables.argmax(axis=0), strict=True)
    ]
    is_other = ~sources["is_sequence"].to_numpy()
    taken = np.vstack([np.zeros(len(names), bool), np.eye(len(names), dtype=bool), is_other])
    return Variants(len(names), taken @ views, taken @ of_tables, np.array(neutral))


def _neutral(scores: np.ndarray, is_covered: np.ndarray) -> np.ndarray:
    """Each term's usual score among the genes that a source does not cover, or else among all."""
    genes = np.flatnonzero(~is_covered | is_covered.all())
    return np.median(
        scores[:, genes[:: len(genes) // NEUTRAL_GENES + 1]].astype(np.float32), axis=1
    )

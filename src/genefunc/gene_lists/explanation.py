"""What lies behind a list's candidates, and when to doubt them."""

import numpy as np
import pandas as pd
from scipy.special import expit

from genefunc.evidence.findings import LEAST_EFFECT, VOTERS, Findings, leads_of, shares_of
from genefunc.evidence.naming import named_effects, named_voters
from genefunc.gene_lists.accuracy import measures, rivals_ahead
from genefunc.gene_lists.ranker import Fit, Ranker

FEWEST_TO_TRUST = 10
EXPLAINED = 25


def explained(ranker: Ranker, fit: Fit, symbols: pd.Series) -> dict[str, pd.DataFrame]:
    """The `candidates`, the `effects` and `voters` of the first, and the list's `datasets`."""
    rows = np.flatnonzero(ranker.folds < 0)
    rows = rows[np.argsort(-fit.log_odds[rows], kind="stable")]
    owners, sources = pd.factorize(pd.Index([one.dataset for one in ranker.scorers]), sort=True)
    effects = fit.support.T @ np.eye(len(sources), dtype=np.float32)[owners]
    candidates = symbols.iloc[rows].reset_index()
    candidates.insert(0, "rank", np.arange(1, len(rows) + 1))
    candidates["score"] = expit(fit.log_odds[rows].astype(np.float64))
    candidates["main_dataset"] = pd.Index([*sources, ""]).take(leads_of(effects[rows]))

    first, own = rows[:EXPLAINED], effects[rows[:EXPLAINED]]
    voters = _voters(ranker, fit.support[:, first] * (owners[:, None] == leads_of(own)), first)
    via = np.repeat(leads_of(own)[:, None], voters[0].shape[1], axis=1)
    found = Findings(own, own, np.zeros(len(first)), voters[0], via, voters[1], LEAST_EFFECT)
    tables = found.tables(first)
    named = {
        "effects": named_effects(tables["effects"], sources),
        "voters": named_voters(tables["voters"], sources, symbols),
    }
    for name, table in named.items():
        table.insert(0, "candidate", symbols.index.take(tables[name]["pair"]))

    alone = [
        rivals_ahead(ranker.folds, ranker.using(owners == source).usual_mixture)
        for source in range(len(sources))
    ]
    datasets = pd.DataFrame(
        {
            "dataset": sources,
            "share": shares_of(effects[ranker.folds >= 0].sum(axis=0)),
            "auc_alone": [measures(ahead, len(rows))["auc"] for ahead in alone],
        }
    )
    datasets = datasets.sort_values("share", ascending=False, ignore_index=True)
    return {"candidates": candidates, "datasets": datasets, **named}


def _voters(
    ranker: Ranker, support: np.ndarray, genes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The list's genes that vote most on each of `genes`, by the scorer that supports it most, and
    their shares. A scorer is symmetric: their votes on a gene equal its votes on them."""
    members, leads = np.flatnonzero(ranker.folds >= 0), leads_of(support.T)
    votes = np.zeros((len(genes), len(members)), np.float32)
    for lead in np.unique(leads[leads >= 0]):
        lists = (np.arange(len(ranker.folds))[:, None] == genes[leads == lead]).astype(np.float32)
        votes[leads == lead] = ranker.scorers[lead].scores(lists)[members].T
    strongest = np.argsort(-votes, axis=1, kind="stable")[:, :VOTERS]
    return members[strongest], np.take_along_axis(shares_of(votes), strongest, axis=1)


def cautions(aucs: np.ndarray, genes: int) -> list[str]:
    """`aucs` run from that of the candidates to that of the control."""
    notes = []
    if genes < FEWEST_TO_TRUST:
        notes.append(f"With only {genes} genes, the accuracy is a rough guess.")
    # Two standard errors of a random ranking's AUC.
    if aucs[0] < 0.5 + 2 / np.sqrt(12 * genes):
        notes.append("Hidden genes were found no better than by chance: do not trust the ranks.")
    elif aucs[0] < aucs[-1] + 0.02:
        notes.append(
            "Ranking genes by their amount of data does about as well: the candidates may be "
            "no more than well studied."
        )
    return notes

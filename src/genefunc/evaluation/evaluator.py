"""All of a study's accuracy figures, from one pass over each method's score table."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import expit

from genefunc.evaluation.cafa import Cafa, information_accretion
from genefunc.evaluation.calibration import calibration
from genefunc.evaluation.categories import CROSS_VALIDATION, categories
from genefunc.evaluation.methods import (
    CALIBRATED,
    IN_SAMPLE,
    OPTIMISTIC,
    PROBABILITIES,
    is_log_odds,
)
from genefunc.evaluation.precision import PrecisionTally, scales
from genefunc.evaluation.ranking import MEASURES, jackknifed_measures
from genefunc.evaluation.sets import EvaluationSet
from genefunc.evaluation.summary import compare, group_bounds, improvements, summarise
from genefunc.model.labels import Labels
from genefunc.store.scores import ScoreTable

MAX_POOLED_GENES = 5000
"""CAFA's measures need all of a gene's terms at once, so they take a sample of a larger set."""


class Evaluator:
    """Takes methods one at a time, and then gives the tables.

    `terms` has the `aspect` and training `size` of each modelled term, and the first of `sets` is
    the main one.
    """

    def __init__(
        self, labels: Labels, training: Labels, terms: pd.DataFrame, sets: list[EvaluationSet]
    ) -> None:
        self.terms, self.sets, self.main = terms, sets, sets[0]
        self.categories = categories(terms)
        self.pooled = self.main.genes[:MAX_POOLED_GENES]
        self.cafa = Cafa(labels, self.pooled, information_accretion(training, labels.ontology))
        self.replicates: dict[str, dict[str, np.ndarray]] = {chosen.name: {} for chosen in sets}
        self.pieces: dict[str, list[pd.DataFrame]] = defaultdict(list)

    def add(self, method: str, table: ScoreTable, as_new: ScoreTable | None = None) -> None:
        """Judge a method. Training genes are judged on `as_new`, if their `table` knows more."""
        for chosen in self.sets:
            shape = len(self.terms), len(group_bounds(len(chosen.genes))), len(MEASURES)
            self.replicates[chosen.name][method] = np.full(shape, np.nan)
        tally, scale = PrecisionTally(), scales(table, self.terms["size"])
        pooled = np.empty((len(table.terms), len(self.pooled)), np.float32)

        for block in table.blocks():
            rows, ranking = self.terms.index.get_indexer(block), table.ranking(block)
            validated = ranking if as_new is None else as_new.ranking(block)
            for chosen in self.sets:
                scores = (validated if chosen.cross_validated else ranking).take(chosen.genes, 1)
                states, bounds = chosen.states[rows].toarray(), group_bounds(len(chosen.genes))
                replicates = self.replicates[chosen.name][method]
                replicates[rows] = jackknifed_measures(scores, states, bounds)
                if chosen.name == CROSS_VALIDATION and method not in IN_SAMPLE | CALIBRATED:
                    tally.add(scale.loc[block].to_numpy(), scores, states)
                if chosen is self.main:
                    sample, log_odds = scores[:, : len(self.pooled)], is_log_odds(table, block)
                    sample[log_odds] = expit(sample[log_odds])
                    pooled[table.terms.get_indexer(block)] = sample

        self.pieces["precision"].append(tally.curves().assign(method=method))
        self._add_pooled(method, pooled, table.terms)
        for chosen in self.sets:
            self._add_by_term(method, chosen)

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {name: pd.concat(parts, ignore_index=True) for name, parts in self.pieces.items()}
        tables["improvements"] = improvements(tables["metrics"])
        tests = {name: compare(by_method) for name, by_method in self.replicates.items()}
        tables["comparisons"] = pd.concat(tests, names=["set"]).reset_index("set")
        tables["sets"] = pd.DataFrame(
            [(s.name, s.description, len(s.genes), s.positives.sum()) for s in self.sets],
            columns=["set", "description", "genes", "positives"],
        )
        return tables

    def _add_pooled(self, method: str, scores: np.ndarray, terms: pd.Index) -> None:
        self._keep(
            "cafa", method, self.main, self.cafa.measure(scores, terms, method in PROBABILITIES)
        )
        states = self.main.states[self.terms.index.get_indexer(terms)][:, : len(self.pooled)]
        judged = len(terms) if method in PROBABILITIES else 0
        bins = calibration(scores[:judged], states[:judged].toarray())
        self._keep("calibration", method, self.main, bins)

    def _add_by_term(self, method: str, chosen: EvaluationSet) -> None:
        replicates = self.replicates[chosen.name][method]
        metrics = self.terms[["aspect", "size"]].reset_index(names="term")
        metrics["positives"] = chosen.positives
        metrics[MEASURES] = replicates[:, 0]
        self._keep("metrics", method, chosen, metrics.dropna(subset="auc"))
        self._keep("summary", method, chosen, summarise(replicates, self.categories))
        # Only the paired tests need them from here on.
        self.replicates[chosen.name][method] = replicates.astype(np.float32)

    def _keep(self, name: str, method: str, chosen: EvaluationSet, table: pd.DataFrame) -> None:
        optimistic = chosen.cross_validated and method in OPTIMISTIC
        labelled = table.assign(method=method, set=chosen.name, optimistic=optimistic)
        self.pieces[name].append(labelled[["method", "set", *table.columns, "optimistic"]])

"""All of a study's accuracy figures, from one pass over each method's score table."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import expit

from genefunc.evaluation.cafa import Cafa, information_accretion
from genefunc.evaluation.calibration import calibration
from genefunc.evaluation.categories import CROSS_VALIDATION, categories
from genefunc.evaluation.curves import curves
from genefunc.evaluation.methods import (
    CALIBRATED,
    IN_SAMPLE,
    OPTIMISTIC,
    PROBABILITIES,
    is_log_odds,
)
from genefunc.evaluation.precision import Confidence, PrecisionTally, scales
from genefunc.evaluation.ranking import MEASURES, jackknifed_measures
from genefunc.evaluation.sets import EvaluationSet
from genefunc.evaluation.summary import compare, group_bounds, improvements, summarise
from genefunc.model.labels import Labels
from genefunc.store.scores import ScoreTable

MAX_POOLED_GENES = 5000
"""CAFA's measures need all of a gene's terms at once, so they take a sample of a larger set."""

SETS_WITH_CURVES = {"held_out", "novel", CROSS_VALIDATION}


class Evaluator:
    """Takes methods one at a time, the default first, and then gives the tables.

    `terms` has the `aspect` and training `size` of each modelled term, and the first of `sets` is
    the main one.
    """

    def __init__(
        self, labels: Labels, training: Labels, terms: pd.DataFrame, sets: list[EvaluationSet]
    ) -> None:
        self.terms, self.sets, self.main = terms, sets, sets[0]
        self.categories = categories(terms)
        self.pooled = np.flatnonzero(labels.annotated[self.main.genes])[:MAX_POOLED_GENES]
        weights = information_accretion(training, labels.ontology)
        self.cafa = Cafa(labels, self.main.genes[self.pooled], weights)
        self.replicates: dict[str, dict[str, np.ndarray]] = {chosen.name: {} for chosen in sets}
        self.pieces: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self.in_sample: dict[str, bool] = {}

    def add(self, method: str, table: ScoreTable, as_new: ScoreTable | None = None) -> None:
        """Judge a method. Training genes are judged on `as_new`, if their `table` knows more."""
        is_default = not self.in_sample
        self.in_sample[method] = method in IN_SAMPLE and as_new is None
        tallied = method not in CALIBRATED and not self.in_sample[method]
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
                if is_default and chosen.name in SETS_WITH_CURVES:
                    self.pieces["curves"].append(curves(block, scores, states, chosen.name))
                if tallied and chosen.name == CROSS_VALIDATION:
                    tally.add(scale.loc[block].to_numpy(), scores, states)
                if chosen is self.main:
                    pooled[table.terms.get_indexer(block)] = scores[:, self.pooled]

        precision = tally.curves()
        self.pieces["precision"].append(precision.assign(method=method))
        # The default method is judged on the probabilities that the report shows for it.
        self._add_pooled(method, table, pooled, precision if is_default else precision[:0])
        for chosen in self.sets:
            self._add_by_term(method, chosen)

    def tables(self) -> dict[str, pd.DataFrame]:
        self.pieces["curves"].append(curves(self.terms.index[:0], np.zeros(0), np.zeros(0), ""))
        tables = {name: _joined(parts) for name, parts in self.pieces.items()}
        tables["improvements"] = improvements(tables["metrics"])
        tables["comparisons"] = _joined([self._comparisons(chosen) for chosen in self.sets])
        tables["sets"] = pd.DataFrame(
            [(s.name, s.description, len(s.genes), s.positives.sum()) for s in self.sets],
            columns=["set", "description", "genes", "positives"],
        )
        return tables

    def _add_pooled(
        self, method: str, table: ScoreTable, pooled: np.ndarray, precision: pd.DataFrame
    ) -> None:
        confidence = Confidence(method, precision, table, self.terms["size"])
        judged = table.terms if confidence.is_known else table.terms[:0]
        chances = np.empty((len(judged), len(self.pooled)), np.float32)
        for row, term in enumerate(judged.tolist()):
            chances[row] = confidence(term, pooled[row])
        states = self.main.states[self.terms.index.get_indexer(judged)][:, self.pooled]
        self._keep("calibration", method, self.main, calibration(chances, states.toarray()))

        for row in np.flatnonzero(is_log_odds(table, table.terms)).tolist():
            pooled[row] = expit(pooled[row])
        measured = self.cafa.measure(pooled, table.terms, method in PROBABILITIES)
        self._keep("cafa", method, self.main, measured)

    def _add_by_term(self, method: str, chosen: EvaluationSet) -> None:
        replicates = self.replicates[chosen.name][method]
        metrics = self.terms[["aspect", "size"]].reset_index(names="term")
        metrics["positives"] = chosen.positives
        metrics[MEASURES] = replicates[:, 0]
        self._keep("metrics", method, chosen, metrics.dropna(subset="auc"))
        self._keep("summary", method, chosen, summarise(replicates, self.categories))
        # Only the paired tests need them from here on.
        self.replicates[chosen.name][method] = replicates.astype(np.float32)

    def _comparisons(self, chosen: EvaluationSet) -> pd.DataFrame:
        tests = compare(self.replicates[chosen.name])
        flattered = [method for method in self.in_sample if self._is_optimistic(method, chosen)]
        optimistic = tests["method"].isin(flattered) | tests["baseline"].isin(flattered)
        return tests.assign(set=chosen.name, optimistic=optimistic)

    def _is_optimistic(self, method: str, chosen: EvaluationSet) -> bool:
        return chosen.cross_validated and (method in OPTIMISTIC or self.in_sample[method])

    def _keep(self, name: str, method: str, chosen: EvaluationSet, table: pd.DataFrame) -> None:
        optimistic = self._is_optimistic(method, chosen)
        labelled = table.assign(method=method, set=chosen.name, optimistic=optimistic)
        self.pieces[name].append(labelled[["method", "set", *table.columns, "optimistic"]])


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """An empty table has no types, and would turn the others' numbers into objects."""
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)

"""All of a study's accuracy figures, from one pass over each method's score table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from genefunc.evaluation.cafa import Cafa, information_accretion
from genefunc.evaluation.calibration import calibration
from genefunc.evaluation.categories import CROSS_VALIDATION, INDEPENDENT, categories
from genefunc.evaluation.curves import curves
from genefunc.evaluation.precision import Confidence, PrecisionTally, is_log_odds, scales
from genefunc.evaluation.ranking import MEASURES, jackknifed_measures
from genefunc.evaluation.sets import EvaluationSet
from genefunc.evaluation.summary import compare, group_bounds, improvements, summarise
from genefunc.model.labels import Labels
from genefunc.model.traits import Traits
from genefunc.store.scores import ScoreTable

MAX_POOLED_GENES = 5000
"""CAFA's measures need all of a gene's terms at once, so they take a sample of a larger set."""

SETS_WITH_CURVES = {"held_out", "novel", CROSS_VALIDATION, INDEPENDENT}


@dataclass
class Evaluation:
    """One method's rows of each table, and for the paired tests its replicates on each set."""

    method: str
    traits: Traits
    pieces: dict[str, list[pd.DataFrame]] = field(default_factory=lambda: defaultdict(list))
    replicates: dict[str, np.ndarray] = field(default_factory=dict)

    def is_optimistic(self, chosen: EvaluationSet) -> bool:
        return chosen.cross_validated and self.traits.on_training_genes != "cross_fitted"

    def keep(self, name: str, chosen: EvaluationSet, table: pd.DataFrame) -> None:
        optimistic = self.is_optimistic(chosen)
        labelled = table.assign(method=self.method, set=chosen.name, optimistic=optimistic)
        self.pieces[name].append(labelled[["method", "set", *table.columns, "optimistic"]])


class Evaluator:
    """Evaluates methods, in any threads, and joins the evaluations into tables.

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
        # pandas fills an index's hash table at its first use, which threads must not share.
        for shared in (terms.index, labels.ontology.ids):
            shared.get_indexer(terms.index[:1])

    def evaluate(
        self,
        method: str,
        traits: Traits,
        table: ScoreTable,
        as_new: ScoreTable | None,
        is_default: bool,
    ) -> Evaluation:
        """Training genes are judged on `as_new`, if their `table` knows more."""
        if as_new is not None:
            traits = replace(traits, on_training_genes="cross_fitted")
        found = Evaluation(method, traits)
        tallied = traits.scale != "calibrated" and traits.on_training_genes != "in_sample"
        for chosen in self.sets:
            shape = len(self.terms), len(group_bounds(len(chosen.genes))), len(MEASURES)
            found.replicates[chosen.name] = np.full(shape, np.nan)
        tally, scale = PrecisionTally(), scales(table, self.terms["size"])
        pooled = np.empty((len(table.terms), len(self.pooled)), np.float32)

        for block in table.blocks():
            rows, ranking = self.terms.index.get_indexer(block), table.ranking(block)
            validated = ranking if as_new is None else as_new.ranking(block)
            for chosen in self.sets:
                scores = (validated if chosen.cross_validated else ranking).take(chosen.genes, 1)
                states, bounds = chosen.states[rows].toarray(), group_bounds(len(chosen.genes))
                found.replicates[chosen.name][rows] = jackknifed_measures(scores, states, bounds)
                if is_default and chosen.name in SETS_WITH_CURVES:
                    found.pieces["curves"].append(curves(block, scores, states, chosen.name))
                if tallied and chosen.name == CROSS_VALIDATION:
                    tally.add(scale.loc[block].to_numpy(), scores, states)
                if chosen is self.main:
                    pooled[table.terms.get_indexer(block)] = scores[:, self.pooled]

        precision = tally.curves()
        found.pieces["precision"].append(precision.assign(method=method))
        # The default method is judged on the probabilities that the report shows for it.
        self._add_pooled(found, table, pooled, precision if is_default else precision[:0])
        for chosen in self.sets:
            self._add_by_term(found, chosen)
        return found

    def tables(self, evaluations: Sequence[Evaluation]) -> dict[str, pd.DataFrame]:
        """`evaluations` start with the default method's."""
        no_curves = curves(self.terms.index[:0], np.zeros(0), np.zeros(0), "")
        pieces = defaultdict(list, curves=[no_curves])
        for found in evaluations:
            for name, parts in found.pieces.items():
                pieces[name] += parts
        tables = {name: _joined(parts) for name, parts in pieces.items()}
        tables["improvements"] = improvements(tables["metrics"])
        tables["comparisons"] = _joined([_comparisons(evaluations, chosen) for chosen in self.sets])
        tables["sets"] = pd.DataFrame(
            [(s.name, s.description, len(s.genes), s.positives.sum()) for s in self.sets],
            columns=["set", "description", "genes", "positives"],
        )
        return tables

    def _add_pooled(
        self, found: Evaluation, table: ScoreTable, pooled: np.ndarray, precision: pd.DataFrame
    ) -> None:
        confidence = Confidence(found.traits, precision, table, self.terms["size"])
        judged = table.terms if confidence.is_known else table.terms[:0]
        chances = np.empty((len(judged), len(self.pooled)), np.float32)
        for row, term in enumerate(judged.tolist()):
            chances[row] = confidence(term, pooled[row])
        states = self.main.states[self.terms.index.get_indexer(judged)][:, self.pooled]
        found.keep("calibration", self.main, calibration(chances, states.toarray()))

        for row in np.flatnonzero(is_log_odds(table, table.terms)).tolist():
            pooled[row] = expit(pooled[row])
        measured = self.cafa.measure(pooled, table.terms, found.traits.gives_probabilities)
        found.keep("cafa", self.main, measured)

    def _add_by_term(self, found: Evaluation, chosen: EvaluationSet) -> None:
        replicates = found.replicates[chosen.name]
        metrics = self.terms[["aspect", "size"]].reset_index(names="term")
        metrics["positives"] = chosen.positives
        metrics[MEASURES] = replicates[:, 0]
        found.keep("metrics", chosen, metrics.dropna(subset="auc"))
        found.keep("summary", chosen, summarise(replicates, self.categories))
        # Only the paired tests need them from here on.
        found.replicates[chosen.name] = replicates.astype(np.float32)


def _comparisons(evaluations: Sequence[Evaluation], chosen: EvaluationSet) -> pd.DataFrame:
    tests = compare({found.method: found.replicates[chosen.name] for found in evaluations})
    flattered = [found.method for found in evaluations if found.is_optimistic(chosen)]
    optimistic = tests["method"].isin(flattered) | tests["baseline"].isin(flattered)
    return tests.assign(set=chosen.name, optimistic=optimistic)


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """An empty table has no types, and would turn the others' numbers into objects."""
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)

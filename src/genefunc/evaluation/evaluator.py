"""All of a study's accuracy figures, from one pass over each method's score table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from genefunc.evaluation.cafa import COLUMNS as CAFA_COLUMNS
from genefunc.evaluation.cafa import Cafa, information_accretion
from genefunc.evaluation.calibration import calibration
from genefunc.evaluation.categories import CROSS_VALIDATION, INDEPENDENT, categories
from genefunc.evaluation.curves import curves
from genefunc.evaluation.precision import (
    CURVE_COLUMNS,
    Confidence,
    PrecisionTally,
    is_log_odds,
    scales,
)
from genefunc.evaluation.ranking import MEASURES, measures_among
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
        has_seen = self.traits.on_training_genes in ("optimistic", "in_sample")
        return chosen.cross_validated and has_seen

    def keep(self, name: str, chosen: EvaluationSet, table: pd.DataFrame) -> None:
        optimistic = self.is_optimistic(chosen)
        labelled = table.assign(method=self.method, set=chosen.name, optimistic=optimistic)
        self.pieces[name].append(labelled[["method", "set", *table.columns, "optimistic"]])


class Evaluator:
    """Evaluates methods, in any threads, and joins the evaluations into tables.

    `terms` has the `aspect` and training `size` of each modelled term, and the first of `sets` is
    the main one. A sparse table's scores for `ruled_out` terms do not count, as none is exported.
    """

    def __init__(
        self,
        labels: Labels,
        training: Labels,
        terms: pd.DataFrame,
        sets: list[EvaluationSet],
        ruled_out: pd.Index,
        most_pooled: int | None = MAX_POOLED_GENES,
    ) -> None:
        self.terms, self.sets, self.main = terms, sets, sets[0]
        self.possible = sparse.diags_array(~labels.ontology.ids.isin(ruled_out), dtype="f4")
        self.categories, self.aspects = categories(terms), terms["aspect"].to_numpy()
        self.pooled = np.flatnonzero(labels.annotated[self.main.genes])[:most_pooled]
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
        tallied &= not table.is_sparse
        for chosen in self.sets:
            shape = len(self.terms), len(group_bounds(len(chosen.genes))), len(MEASURES)
            found.replicates[chosen.name] = np.full(shape, np.nan)
        tally, scale = PrecisionTally(), scales(table, self.terms["size"])
        pooled = np.empty((len(table.dense_terms), len(self.pooled)), np.float32)

        for block in table.blocks(self.terms.index if table.is_sparse else table.dense_terms):
            rows, ranking = self.terms.index.get_indexer(block), _ranking(table, block)
            validated = ranking if as_new is None else _ranking(as_new, block)
            for chosen in self.sets:
                scores = validated if chosen.cross_validated else ranking
                states = chosen.block(rows, self.aspects[rows])
                bounds = group_bounds(len(chosen.genes))
                replicates = found.replicates[chosen.name]
                replicates[rows] = measures_among(scores, chosen.genes, states, bounds)
                has_curves = is_default and chosen.name in SETS_WITH_CURVES
                is_tallied = tallied and chosen.name == CROSS_VALIDATION
                if has_curves or is_tallied:
                    taken = _taken(scores, chosen.genes), states.toarray()
                if has_curves:
                    found.pieces["curves"].append(curves(block, *taken, chosen.name))
                if is_tallied:
                    tally.add(scale.loc[block].to_numpy(), *taken)
                if chosen is self.main and not table.is_sparse:
                    places = table.dense_terms.get_indexer(block)
                    pooled[places] = _taken(scores, chosen.genes[self.pooled])

        precision = tally.curves()
        found.pieces["precision"].append(precision.assign(method=method))
        # The default method is judged on the probabilities that the report shows for it.
        judged = as_new if as_new is not None and self.main.cross_validated else table
        self._add_pooled(found, judged, pooled, precision if is_default else precision[:0])
        for chosen in self.sets:
            self._add_by_term(found, chosen)
        return found

    def tables(self, evaluations: Sequence[Evaluation]) -> dict[str, pd.DataFrame]:
        """`evaluations` start with the default method's."""
        no_curves = curves(self.terms.index[:0], np.zeros((0, 0), "f4"), np.zeros((0, 0)), "")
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
        terms, genes = table.dense_terms, self.main.genes[self.pooled]
        more = table.sparse_scores(self.cafa.ontology.ids)[genes] @ self.possible
        confidence = Confidence(found.traits, precision, table, self.terms["size"])
        if table.is_sparse:
            chances, states = self.cafa.stored_pairs(more)
        else:
            judged = terms if confidence.is_known else terms[:0]
            chances = np.empty((len(judged), len(self.pooled)), np.float32)
            for row, term in enumerate(judged.tolist()):
                chances[row] = confidence(term, pooled[row])
            rows = self.terms.index.get_indexer(judged)
            states = self.main.states[rows][:, self.pooled].toarray()
        found.keep("calibration", self.main, calibration(chances, states))

        for row in np.flatnonzero(is_log_odds(table, terms)).tolist():
            pooled[row] = expit(pooled[row])
        measured = self.cafa.measure(pooled, terms, confidence.has_own, more)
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


def empty_tables() -> dict[str, pd.DataFrame]:
    """The tables of a study that has nothing to be judged on."""
    intervals = [f"{measure}{end}" for measure in MEASURES for end in ("", "_low", "_high")]
    columns = {
        "metrics": ["term", "aspect", "size", "positives", *MEASURES],
        "summary": ["aspect", "size_class", "terms", *intervals],
        "cafa": CAFA_COLUMNS,
        "calibration": ["low", "high", "pairs", "predicted", "observed", "standard_error"],
        "comparisons": ["baseline", "terms", "measure", "difference", "low", "high", "p_value"],
        "improvements": ["scored", "improved", "worsened", "terms", "share_improved", "published"],
    }
    columns = {name: ["method", "set", *own, "optimistic"] for name, own in columns.items()}
    columns["curves"] = ["recall", "precision", "term", "set"]
    columns["precision"] = [*CURVE_COLUMNS, "method"]
    columns["sets"] = ["set", "description", "genes", "positives"]
    return {name: pd.DataFrame(columns=own) for name, own in columns.items()}


def _ranking(table: ScoreTable, terms: pd.Index) -> np.ndarray:
    """A term that a sparse table lacks is one that it gives to no gene."""
    return table.sparse_scores(terms).T.toarray() if table.is_sparse else table.ranking(terms)


def _taken(scores: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """Without its check of each index, numpy takes columns three times as fast."""
    return scores.take(genes, 1, mode="wrap")


def _comparisons(evaluations: Sequence[Evaluation], chosen: EvaluationSet) -> pd.DataFrame:
    tests = compare({found.method: found.replicates[chosen.name] for found in evaluations})
    flattered = [found.method for found in evaluations if found.is_optimistic(chosen)]
    optimistic = tests["method"].isin(flattered) | tests["baseline"].isin(flattered)
    return tests.assign(set=chosen.name, optimistic=optimistic)


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """An empty table has no types, and would turn the others' numbers into objects."""
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)

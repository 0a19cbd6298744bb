"""Bagged SVMs for many terms on one feature matrix."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genefunc.learners.compiled.lanes import WIDTH, table
from genefunc.learners.svm.bootstrap import Bootstraps, gene_keys
from genefunc.learners.svm.dual import DualSolver
from genefunc.learners.svm.layout import NARROW, Flattened, Layout, flatten, lay_out
from genefunc.learners.svm.median import out_of_bag_medians
from genefunc.learners.svm.newton import NewtonSolver
from genefunc.learners.svm.problem import Costs, sum_costs


class Scores(NamedTuple):
    """The bagged SVMs of some terms. A term that lacks a class has NaN throughout.

    Attributes
    ----------
    scores
        float32, terms by genes: the median over the rounds in which the gene is out of bag. A gene
        that is unlabelled or not for training is out of bag in all.
    converged
        For each term, whether all its rounds converged.
    weights
        If asked for: terms by columns and then the bias, the mean over rounds.
    """

    scores: np.ndarray
    converged: np.ndarray
    weights: np.ndarray | None


class RoundOutputs(NamedTuple):
    """As `Scores`, with an axis of rounds after that of terms, and NaN for a gene in the bag."""

    outputs: np.ndarray
    converged: np.ndarray
    weights: np.ndarray | None


class _Workspace:
    """One thread's arrays. Fresh ones for each term would cost more in page faults than its fit.

    `counts` and `outputs` have a table for each group of rounds.
    """

    def __init__(
        self, layout: Layout, flat: Flattened | None, n_training: int, n_groups: int, C: float
    ) -> None:
        rows, n_rows = layout.rows, layout.n_training_rows
        self.counts = np.zeros((n_groups, n_training + 1, WIDTH), np.uint8)
        self.costs = Costs.of(self.counts[0], n_rows, C)
        self.weights = table(len(layout.column_of_weight))
        self.outputs = table(n_groups, len(rows.dense))
        self.solver: NewtonSolver | DualSolver
        merged = n_rows <= 0.9 * n_training
        self.solver = DualSolver(flat, merged) if flat else NewtonSolver(rows, n_rows, merged)


class Bagger:
    """Fits the bagged SVM of Guan et al. (2008) to any number of terms.

    Each round minimises (|w|^2 + b^2) / 2 plus C times the hinge loss of a stratified bootstrap,
    in which a positive costs negatives / positives. A term's result is the same to the bit whatever
    the threads, the other terms, the split of rounds or the order of the rows.

    Parameters
    ----------
    X
        Genes by features, dense or sparse. For a network's kernel, its `diffusion_features`.
    gene_ids
        Distinct. With `seed`, they decide the bootstraps.
    train
        Marks the genes whose labels may be read.
    rounds
        At least two, since every training gene sits out a round.
    C
        By default SVMlight's: one over the square of the training rows' mean length.
    """

    def __init__(
        self,
        X: np.ndarray | sparse.sparray,
        gene_ids: Iterable[object],
        train: np.ndarray,
        *,
        rounds: int = 25,
        seed: int = 0,
        C: float | None = None,
        threads: int = 1,
    ) -> None:
        matrix = sparse.csr_array(X, dtype=np.float32)
        keys, train = gene_keys(gene_ids, seed), np.asarray(train, bool)
        if not matrix.shape[0] == len(keys) == len(train):
            raise ValueError("X, gene_ids and train must each have one entry for every gene")
        if len(np.unique(keys)) < len(keys):
            raise ValueError("gene_ids must be distinct")
        if not np.isfinite(matrix.data).all():
            raise ValueError("X must not hold NaN or infinity")
        if rounds < 2:
            raise ValueError(f"rounds must be at least 2 to leave every gene out, not {rounds}")
        if C is not None and not 0 < C < np.inf:
            raise ValueError(f"C must be positive, not {C}")

        # Inside, training genes come first, in the random order of their keys.
        order = np.lexsort((keys, ~train))
        self._place, self._training = np.argsort(order), order[: train.sum()]
        matrix = matrix[order]
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        lengths = np.sqrt(matrix.power(2).sum(axis=1)[: train.sum()], dtype=np.float64)
        self.C = float(C or (lengths.mean() ** -2 if lengths.any() else 1))
        self.rounds, self.threads = rounds, threads
        self.n_genes, self.n_columns = matrix.shape
        self._layout = layout = lay_out(matrix, len(self._training))
        self._flat = None
        if len(layout.column_of_weight) > NARROW + 1:
            self._flat = flatten(layout.rows, layout.n_training_rows, self.C)
            self._layout = layout._replace(rows=self._flat.rows)
        self._bootstraps = Bootstraps(keys[self._training], rounds)
        self._idle: list[_Workspace] = []

    def scores(self, labels: np.ndarray, *, weights: bool = False) -> Scores:
        """Fit `labels`: terms by genes, 1 for a positive, 0 for a negative and -1 for neither."""
        labels = self._checked(labels)
        scores = np.empty(labels.shape, np.float32)
        means = np.empty((len(labels), self.n_columns + 1), np.float32) if weights else None

        def fit(term: int, space: _Workspace) -> bool:
            each = np.empty((self.rounds, self.n_columns + 1), np.float32) if weights else None
            converged = self._fit(labels[term], range(self.rounds), space, each)
            found = space.outputs, space.counts, self._layout.row_of_gene, self.rounds
            scores[term] = out_of_bag_medians(*found)[self._place]
            if means is not None and each is not None:
                means[term] = each.mean(axis=0)
            return converged

        return Scores(scores, self._for_each_term(fit, len(labels)), means)

    def round_outputs(
        self, labels: np.ndarray, rounds: range, *, weights: bool = False
    ) -> RoundOutputs:
        """Some rounds' outputs, for `median_of_rounds`. Rounds are fitted in groups of `WIDTH`."""
        labels = self._checked(labels)
        if not set(rounds) <= set(range(self.rounds)):
            raise ValueError(f"{rounds} is not within the {self.rounds} rounds")
        shape = len(labels), len(rounds)
        outputs = np.empty((*shape, self.n_genes), np.float32)
        chosen = np.empty((*shape, self.n_columns + 1), np.float32) if weights else None

        def fit(term: int, space: _Workspace) -> bool:
            each = np.empty((self.rounds, self.n_columns + 1), np.float32) if weights else None
            converged = self._fit(labels[term], rounds, space, each)
            for at, this_round in enumerate(rounds):
                group, lane = divmod(this_round, WIDTH)
                found = space.outputs[group, :, lane][self._layout.row_of_gene]
                found[: len(self._training)][space.counts[group, :-1, lane] > 0] = np.nan
                outputs[term, at] = found[self._place]
            if chosen is not None and each is not None:
                chosen[term] = each[rounds]
            return converged

        return RoundOutputs(outputs, self._for_each_term(fit, len(labels)), chosen)

    def counts(self, labels: np.ndarray) -> np.ndarray:
        """Rounds by genes: how often one term's bootstraps draw each gene."""
        known = self._checked(np.asarray(labels)[None])[0, self._training]
        counts = np.zeros((self.n_genes, self.rounds), np.uint8)
        drawn = np.empty((len(known), WIDTH), np.uint8)
        for group in self._bootstraps.groups:
            self._bootstraps.draw(known, group, drawn)
            counts[self._training, group.start : group.stop] = drawn[:, : len(group)]
        return counts.T

    def _checked(self, labels: np.ndarray) -> np.ndarray:
        labels = np.asarray(labels)
        if labels.ndim != 2 or labels.shape[1] != self.n_genes:
            raise ValueError(f"labels must be terms by {self.n_genes} genes, not {labels.shape}")
        if labels.dtype.kind not in "bi" or labels.min(initial=0) < -1 or labels.max(initial=0) > 1:
            raise ValueError("labels must be the integers 1, 0 and -1")
        return labels.astype(np.int8, copy=False)

    def _for_each_term(self, fit: Callable[[int, _Workspace], bool], n_terms: int) -> np.ndarray:
        def run(term: int) -> bool:
            try:
                space = self._idle.pop()
            except IndexError:
                sizes = len(self._training), len(self._bootstraps.groups)
                space = _Workspace(self._layout, self._flat, *sizes, self.C)
            converged = fit(term, space)
            self._idle.append(space)
            return converged

        if self.threads == 1:
            return np.fromiter(map(run, range(n_terms)), bool)
        with ThreadPoolExecutor(self.threads) as pool:
            return np.fromiter(pool.map(run, range(n_terms)), bool)

    def _fit(
        self, labels: np.ndarray, rounds: range, space: _Workspace, weights: np.ndarray | None
    ) -> bool:
        """Leave the outputs of `rounds` in the workspace, and their weights in `weights`."""
        labels, layout = labels[self._training], self._layout
        n_negatives, n_positives = (np.count_nonzero(labels == label) for label in (0, 1))
        fittable = n_negatives > 0 and n_positives > 0
        if weights is not None:
            weights[:] = 0 if fittable else np.nan
        if not fittable:
            space.outputs[:] = np.nan
            return True
        converged, positive_cost = True, self.C * n_negatives / n_positives
        groups = zip(self._bootstraps.groups, space.counts, space.outputs, strict=True)
        for group, counts, outputs in groups:
            if set(group).isdisjoint(rounds):
                continue
            self._bootstraps.draw(labels, group, counts[:-1])
            costs = space.costs._replace(counts=counts)
            sum_costs(labels, layout.row_of_gene, positive_cost, costs)
            converged &= space.solver.solve(costs, space.weights, outputs)
            if weights is not None:
                if self._flat:
                    dense = space.weights[: len(self._flat.shares)]
                    dense[:] = self._flat.axes @ dense
                found = space.weights[:, : len(group)].T
                weights[group.start : group.stop, layout.column_of_weight] = found
        return converged

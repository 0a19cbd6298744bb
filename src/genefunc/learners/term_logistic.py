"""Logistic regression of many terms on many features, with a term in each lane."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from genefunc.learners.compiled import lanes
from genefunc.learners.compiled.lanes import (
    WIDTH,
    Lanes,
    inlined,
    kernel,
    larger,
    load,
    multiply_add,
    spread,
    step,
    store,
    table,
    where_less,
)
from genefunc.learners.compiled.matrices import SUMMED_ROWS, add_multiple, add_product
from genefunc.learners.compiled.rows import BLOCK, Rows, add_sparse, predict, predict_block
from genefunc.learners.svm.layout import lay_out, principal_axes

TOLERANCE = 1e-2
MOST_ITERATIONS = 300
LONGEST_STEP = 2.0


class _ByRow(NamedTuple):
    """Each distinct training row's `genes`, and in each lane how many of them are positive."""

    genes: np.ndarray
    positives: np.ndarray
    margins: np.ndarray
    chances: np.ndarray
    changes: np.ndarray


@inlined
def _chance(margin: Lanes) -> Lanes:
    """1 / (1 + exp(-margin)), where exp(x) is the 64th power of a series for exp(x / 64)."""
    x, odds = lanes.clip(margin, -30, 30) * (-1 / 64), spread(1)
    for k in (6, 5, 4, 3, 2, 1):
        odds = multiply_add(odds, x * (1 / k), 1)
    for _ in range(6):
        odds = odds * odds
    return 1 / (1 + odds)


@inlined
def _derivatives(by_row: _ByRow, row: int) -> tuple[Lanes, Lanes]:
    chance = load(by_row.chances, row)
    expected = lanes.element(by_row.genes, row) * chance
    return expected - load(by_row.positives, row), expected * (1 - chance)


@step
def _move(by_row: _ByRow, length: Lanes, shift: Lanes) -> tuple[Lanes, Lanes]:
    """Move the margins, and return the first and second derivatives by the bias."""
    errors = curvatures = spread(0)
    for row in range(len(by_row.genes)):
        margin = multiply_add(load(by_row.changes, row), length, load(by_row.margins, row)) + shift
        store(by_row.margins, row, margin)
        store(by_row.chances, row, _chance(margin))
        error, curvature = _derivatives(by_row, row)
        errors, curvatures = errors + error, curvatures + curvature
    return errors, larger(curvatures, 1e-20)


@step
def _add_gradient(rows: Rows, by_row: _ByRow, shift: Lanes, gradient: np.ndarray) -> None:
    """Add the loss's gradient, as it is once the bias has fallen by `shift`."""
    size, n_rows = rows.dense.shape[1], len(by_row.genes)
    for first in range(0, n_rows, SUMMED_ROWS):
        pulls = by_row.changes[: min(SUMMED_ROWS, n_rows - first)]
        for k in range(len(pulls)):
            error, curvature = _derivatives(by_row, first + k)
            store(pulls, k, error - curvature * shift)
            add_sparse(rows, first + k, load(pulls, k), gradient)
        add_product(rows.dense[first:], np.int64(1), size, pulls, gradient[:size])
    store(gradient, size - 1, spread(0))


@step
def _changes(rows: Rows, by_row: _ByRow, direction: np.ndarray) -> tuple[Lanes, ...]:
    """Fill `changes`. Return their sum and that of their squares by curvature, and their range."""
    sums = squares = spread(0)
    lowest, highest = spread(np.inf), spread(-np.inf)
    for first in range(0, len(by_row.genes), BLOCK):
        block = by_row.changes[first : first + BLOCK]
        predict_block(rows, first, direction, block)
        for k in range(len(block)):
            change = load(block, k)
            weighted = _derivatives(by_row, first + k)[1] * change
            sums, squares = sums + weighted, multiply_add(weighted, change, squares)
            lowest, highest = lanes.smaller(lowest, change), larger(highest, change)
    return sums, squares, lowest, highest


@kernel
def _descend(
    rows: Rows, by_row: _ByRow, by_weight: np.ndarray, mean_squares: np.ndarray, start: np.ndarray
) -> None:
    """Fill `by_weight[0]`, with the bias in its place.

    `start` has each lane's first bias, whether it has both classes, and the bias's first curvature.
    That times a column's mean square is a guess at its weight's curvature, which scales its step.
    """
    weights, direction, gradient, previous = by_weight[0], by_weight[1], by_weight[2], by_weight[3]
    bias, active, before = load(start, 0), load(start, 1), spread(1)
    length, moved, expected = spread(0), bias, load(start, 2)
    for _ in range(MOST_ITERATIONS):
        errors, curvatures = _move(by_row, length, moved)
        shift, size = errors / curvatures, spread(0)
        for k in range(len(weights)):
            store(gradient, k, load(weights, k))
            size = multiply_add(load(weights, k), load(weights, k), size)
        _add_gradient(rows, by_row, shift, gradient)
        steepness = descent = overlap = spread(0)
        for k in range(len(weights)):
            pull = load(gradient, k)
            scaled = pull / multiply_add(mean_squares[k], expected, 1)
            steepness = multiply_add(pull, pull, steepness)
            descent = multiply_add(pull, scaled, descent)
            overlap = multiply_add(scaled, load(previous, k), overlap)
        unsettled = where_less(TOLERANCE, lanes.magnitude(shift), active, 0)
        active = where_less(TOLERANCE**2 * (size + 1e-2), steepness, active, unsettled)
        if not lanes.less_bits(0, active):
            break
        momentum, slope, penalty = larger((descent - overlap) / before, 0), spread(0), spread(0)
        for k in range(len(weights)):
            scaled = load(gradient, k) / multiply_add(mean_squares[k], expected, 1)
            along = momentum * load(direction, k) - scaled
            store(direction, k, along * active)
            slope = multiply_add(along, load(gradient, k), slope)
            penalty = multiply_add(along, along, penalty)
        gradient, previous, before = previous, gradient, where_less(0, descent, descent, 1)

        sums, squares, lowest, highest = _changes(rows, by_row, direction)
        mean = sums / curvatures
        length = (0 - slope) / larger(penalty + larger(squares - mean * sums, 0), 1e-20)
        moved = 0 - length * mean - shift
        up = lanes.magnitude(length * highest + moved)
        down = lanes.magnitude(length * lowest + moved)
        damping = LONGEST_STEP / larger(larger(up, down), LONGEST_STEP)
        length = where_less(0, active, length * damping, 0)
        moved = where_less(0, active, moved * damping, 0)
        add_multiple(length, direction, weights, len(weights))
        bias = bias + moved
    store(weights, rows.dense.shape[1] - 1, bias)


class Logistic:
    """The learner of GenePlexus, by conjugate gradients with the terms side by side.

    For each term it minimises |w|² / 2 + Σ log(1 + exp(-y (w·x + b))), as scikit-learn does, and no
    term affects another's result. The bias takes its own Newton step. `fit_logistic` would need a
    dense matrix of features by features: 3.2 GB for 20,000 domains and partners.
    """

    def __init__(self, features: sparse.csr_array, is_training: np.ndarray) -> None:
        order, self.is_training = np.argsort(~is_training, kind="stable"), is_training
        matrix = sparse.csr_array(features, dtype=np.float32)[order]
        self._rows, row_of_gene, n_rows, columns = lay_out(matrix, is_training.sum())
        self._row_of_gene = row_of_gene[np.argsort(order)]
        self._genes = np.bincount(self._row_of_gene[is_training]).astype(np.float32)
        # Neither centring nor rotating the dense columns changes the optimum's outputs.
        dense, starts, sparse_columns, values = self._rows
        centred = dense[:, :-1] - dense[:n_rows, :-1].mean(axis=0)
        dense[:, :-1], _, along_axes = principal_axes(centred, n_rows)
        entries = slice(starts[n_rows])
        squares = np.bincount(sparse_columns[entries], np.square(values[entries]), len(columns))
        self._mean_squares = (squares / n_rows).astype(np.float32)
        self._mean_squares[: len(along_axes)] = along_axes / n_rows

    def log_odds(self, positives: np.ndarray) -> np.ndarray:
        """Genes by terms, for a boolean matrix of the same shape."""
        return lanes.by_lanes(self._log_odds, positives)

    def _log_odds(self, positives: np.ndarray) -> np.ndarray:
        rows, start = self._rows, table(3)
        genes, terms = lanes.marked(positives & self.is_training[:, None])
        sizes, n_genes = np.bincount(terms, minlength=WIDTH), self.is_training.sum()
        start[0] = np.log(np.maximum(sizes, 0.5) / np.maximum(n_genes - sizes, 0.5))
        start[1] = (sizes > 0) & (sizes < n_genes)
        start[2] = sizes * (1 - sizes / n_genes)
        tables, by_weight = table(4, len(rows.dense)), table(4, len(self._mean_squares))
        by_row = _ByRow(self._genes, *tables[:, : len(self._genes)])
        np.add.at(by_row.positives, (self._row_of_gene[genes], terms), 1)
        _descend(rows, by_row, by_weight, self._mean_squares, start)
        predict(rows, by_weight[0], tables[0])
        return tables[0][self._row_of_gene]

"""One term's SVMs, a bootstrap in each lane, on merged rows.

A row that stands for genes of both classes has two hinges. With f its output, a lane minimises

    |w|^2 / 2 + sum over rows of (positive * max(0, 1 - f) + negative * max(0, 1 + f)),

where `positive` and `negative` are the summed costs of the row's draws. In the dual, w is the sum
of the rows times their coefficients, each of which lies between -negative and positive.
"""

from typing import NamedTuple

import numpy as np

from genefunc.learners.compiled.lanes import (
    Lanes,
    clip,
    element,
    inlined,
    kernel,
    larger,
    load,
    multiply_add,
    smaller,
    store,
    table,
    where_less,
)

FIRST, OTHERS, POSITIVES = range(3)


class Costs(NamedTuple):
    """Each row's costs, kept small enough for the processor's caches.

    Most rows have one gene, a negative. A row's three `places` are that of its first gene in
    `counts`, that of its other negatives' summed draws in `others`, and that of its positives'
    cost in `positive`. The last row of `counts` holds zeros, as does the first of the other two.
    `unit` is the cost of one draw of a negative.
    """

    counts: np.ndarray
    others: np.ndarray
    positive: np.ndarray
    places: np.ndarray
    unit: np.float32

    @classmethod
    def of(cls, counts: np.ndarray, n_rows: int, unit: float) -> "Costs":
        places = np.zeros((n_rows, 3), np.uint32)
        return cls(counts, table(n_rows + 1), table(n_rows + 1), places, np.float32(unit))

    def without(self, rows: np.ndarray) -> "Costs":
        places = self.places.copy()
        places[rows] = len(self.counts) - 1, 0, 0
        return self._replace(places=places)


@kernel
def sum_costs(labels: np.ndarray, row_of_gene: np.ndarray, cost: float, costs: Costs) -> None:
    """Fill in the rest from `counts`, when a draw of a positive has that `cost`."""
    counts, others, positive, places, _ = costs
    n_rows = n_others = n_positives = 0
    for gene in range(len(labels)):
        row = np.uint64(row_of_gene[gene])
        # Rows are numbered in the order of their first genes.
        is_first = row_of_gene[gene] == n_rows
        if is_first:
            places[row, FIRST] = gene if labels[gene] == 0 else len(labels)
            places[row, OTHERS] = places[row, POSITIVES] = 0
            n_rows += 1
        if labels[gene] == 1:
            before = load(positive, places[row, POSITIVES])
            if places[row, POSITIVES] == 0:
                places[row, POSITIVES] = n_positives = n_positives + 1
            draws = load(counts, gene)
            store(positive, places[row, POSITIVES], multiply_add(draws, cost, before))
        elif not is_first:
            before = load(others, places[row, OTHERS])
            if places[row, OTHERS] == 0:
                places[row, OTHERS] = n_others = n_others + 1
            store(others, places[row, OTHERS], before + load(counts, gene))


@inlined
def place(costs: Costs, row: int, kind: int) -> int:
    return element(costs.places, 3 * row + kind)


@inlined
def row_costs(costs: Costs, row: int) -> tuple[Lanes, Lanes]:
    """The negative cost and the positive."""
    first, others = place(costs, row, FIRST), place(costs, row, OTHERS)
    draws = load(costs.counts, first) + load(costs.others, others)
    return draws * costs.unit, load(costs.positive, place(costs, row, POSITIVES))


@inlined
def hinge_loss(f: Lanes, negative: Lanes, positive: Lanes) -> Lanes:
    return multiply_add(positive, larger(1 - f, 0), negative * larger(1 + f, 0))


@inlined
def best_coefficient(old: Lanes, f: Lanes, reach: Lanes, negative: Lanes, positive: Lanes) -> Lanes:
    """The dual's maximum along one row's coefficient, where `reach` is 1 / |row|^2.

    Between the step that makes f -1 and the one that makes it 1, both hinges are at full cost.
    """
    both = clip(positive - negative, old - (1 + f) * reach, old + (1 - f) * reach)
    return clip(both, 0 - negative, positive)


@inlined
def on_margin(coefficient: Lanes, f: Lanes, negative: Lanes, positive: Lanes) -> Lanes:
    """The output, but exactly -1 or 1 where the coefficient is free, as it is at the optimum.

    With few distinct rows most genes tie there, and the solver's last digits should not rank them.
    """
    both = positive - negative
    f = where_less(0 - negative, coefficient, where_less(coefficient, both, 1, f), f)
    return where_less(both, coefficient, where_less(coefficient, positive, -1, f), f)


@inlined
def duality_gap(coefficient: Lanes, f: Lanes, negative: Lanes, positive: Lanes) -> Lanes:
    """A row's part of the gap: zero only where `coefficient` and `f` suit each other."""
    dual = smaller(2 * positive - coefficient, 2 * negative + coefficient) - coefficient * f
    return hinge_loss(f, negative, positive) - dual

"""One term's SVMs, a bootstrap in each lane, on merged rows.

A row that stands for genes of both classes has two hinges. With f its output, a lane minimises

    |w|^2 / 2 + sum over rows of (positive * max(0, 1 - f) + negative * max(0, 1 + f)),

where `positive` and `negative` are the summed costs of the row's draws. In the dual, w is the sum
of the rows times their coefficients, each of which lies between -negative and positive.
"""

from typing import NamedTuple

import numpy as np

from genefunc.learners.svm.lanes import (
    Lanes,
    clip,
    inlined,
    kernel,
    larger,
    load,
    multiply_add,
    smaller,
    spread,
    store,
    table,
    where_less,
)


class Costs(NamedTuple):
    """Few rows have a positive: row r's cost is `positive[slots[r]]`, and slot 0 holds zeros."""

    negative: np.ndarray
    positive: np.ndarray
    slots: np.ndarray

    @classmethod
    def empty(cls, n_rows: int) -> "Costs":
        return cls(table(n_rows), table(n_rows + 1), np.zeros(n_rows, np.uint32))


@kernel
def sum_costs(
    counts: np.ndarray,
    labels: np.ndarray,
    row_of_gene: np.ndarray,
    negative_cost: float,
    positive_cost: float,
    costs: Costs,
) -> None:
    negative, positive, slots = costs
    n_rows = n_slots = 0
    for gene in range(len(labels)):
        row = row_of_gene[gene]
        # Rows are numbered in the order of their first genes.
        if row == n_rows:
            store(negative, row, spread(0))
            slots[row] = 0
            n_rows += 1
        draws = load(counts, gene)
        if labels[gene] == 1:
            if slots[row] == 0:
                n_slots += 1
                slots[row] = n_slots
                store(positive, n_slots, spread(0))
            slot = slots[row]
            store(positive, slot, multiply_add(draws, positive_cost, load(positive, slot)))
        else:
            store(negative, row, multiply_add(draws, negative_cost, load(negative, row)))


@inlined
def row_costs(costs: Costs, row: int) -> tuple[Lanes, Lanes]:
    at = np.uint64(row)
    return load(costs.negative, at), load(costs.positive, costs.slots[at])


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

"""A net as a chain, along which inference costs linear time.

Nodes are decided one at a time, children first. All that matters of the past is which undecided
nodes it has forced true, so that set is the state. In a tree there are no more states than levels.
"""

from typing import NamedTuple

import numpy as np

from genefunc.bayes.net import Net, members


class TooWideError(ValueError):
    """The net has too many states for exact inference."""


class Trellis(NamedTuple):
    """States are numbered through all steps: the first is the start, and the last is the end.

    Attributes
    ----------
    nodes
        The node that each step decides.
    first_state, first_move
        Where each step's source states and moves begin, and then where the last ones end.
    source, target, is_true, weight
        For each move: its states, what it decides, and the prior probability of that. Moves
        are in the order of their sources, the false one first, and number the states they reach.
    """

    nodes: np.ndarray
    first_state: np.ndarray
    first_move: np.ndarray
    source: np.ndarray
    target: np.ndarray
    is_true: np.ndarray
    weight: np.ndarray


def build_trellis(net: Net, most_states: int = 2**21, order: list[int] | None = None) -> Trellis:
    """`order` lists the nodes, each before its ancestors."""
    nodes = order or greedy_order(net.above)
    states, first_state, first_move = {0: 0}, [0, 1], [0]
    moves: list[tuple[int, int, bool, float]] = []
    for node in nodes:
        bit, above, leak = 1 << node, net.above[node], net.leak[node]
        reached: dict[int, int] = {}
        for forced, state in states.items():
            if forced & bit:
                options = [(forced ^ bit, True, 1.0)]
            else:
                options = [(forced, False, 1 - leak), (forced | above, True, leak)]
            for after, is_true, weight in options:
                target = reached.setdefault(after, first_state[-1] + len(reached))
                moves.append((state, target, is_true, weight))
        states = reached
        first_state.append(first_state[-1] + len(reached))
        first_move.append(len(moves))
        if first_state[-1] > most_states:
            raise TooWideError(f"exact inference would need over {most_states:,} states")
    columns = (nodes, first_state, first_move, *zip(*moves, strict=True))
    return Trellis(*map(np.array, columns))


def greedy_order(above: tuple[int, ...]) -> list[int]:
    """Children first; of those that are ready, the one that leaves the fewest others open."""
    waiting = [0] * len(above)
    for ancestors in above:
        for ancestor in members(ancestors):
            waiting[ancestor] += 1
    ready = [node for node, count in enumerate(waiting) if not count]
    order: list[int] = []
    opened = 0

    def cost(node: int) -> tuple[int, int]:
        newly_opened = (above[node] & ~opened).bit_count() - (opened >> node & 1)
        return newly_opened, -(above[node] & opened).bit_count()

    while ready:
        ready.remove(node := min(ready, key=cost))
        order.append(node)
        opened |= above[node]
        for ancestor in members(above[node]):
            waiting[ancestor] -= 1
            if not waiting[ancestor]:
                ready.append(ancestor)
    return order

"""One Bayes net over a whole hierarchy (Barutcuoglu et al. 2006, section 2).

Each connected part is solved exactly if its trellis is small enough. A wider part is replaced by
a few spanning forests, each with leaks of its own and solved exactly, whose log-odds are averaged.
"""

from collections.abc import Iterator
from contextlib import suppress
from graphlib import TopologicalSorter
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genefunc.bayes.evidence import MOST_LOG_RATIO, compressed
from genefunc.bayes.inference import trellis_odds
from genefunc.bayes.labelling import best_labelling
from genefunc.bayes.net import Net, bit_set
from genefunc.bayes.repairs import Repairs
from genefunc.bayes.trellis import TooWideError, Trellis, build_trellis, greedy_order

Direction = Literal["children", "parents"]
Graph = list[list[int]]
"""Each node's parents."""

MOST_STATES = 2**16
FORESTS = 4
_MOST_NODES_TO_ORDER = 600
_SCORES_PER_BLOCK = 2**24


class Part(NamedTuple):
    terms: np.ndarray
    trellises: list[Trellis]
    is_exact: bool


class WholeNet:
    """A net that is fitted to labels, for use on any genes.

    Conditioning on parents is the mirror image of conditioning on children: a term is false if a
    parent is false. So it is the same net with edges, labels and evidence all reversed.

    Parameters
    ----------
    parents
        Terms by terms: a row marks that term's parents.
    labels
        Terms by genes: 1, 0, or -1 for unlabelled.
    """

    def __init__(
        self,
        parents: sparse.csr_array,
        labels: np.ndarray,
        condition_on: Direction = "children",
        most_states: int = MOST_STATES,
    ) -> None:
        self.repairs, self.mirrored = Repairs(parents), condition_on == "parents"
        self._marked = [bit_set(row == (not self.mirrored)) for row in labels]
        self._labelled = [bit_set(row >= 0) for row in labels]
        self._sizes = np.array([np.count_nonzero(row == 1) for row in labels])
        count, part_of = connected_components(parents, directed=False)
        groups = (np.flatnonzero(part_of == part) for part in range(count))
        self.parts = [self._part(terms, parents[terms][:, terms], most_states) for terms in groups]

    @property
    def approximated(self) -> int:
        """The number of terms in parts that are too wide for exact inference."""
        return sum(len(part.terms) for part in self.parts if not part.is_exact)

    def log_odds(self, log_ratios: np.ndarray) -> np.ndarray:
        """float32 marginals, none above a parent's."""
        if np.isnan(log_ratios).any():
            raise ValueError("log_ratios must not hold NaN")
        sign, found = -1 if self.mirrored else 1, np.empty(log_ratios.shape, np.float32)
        for terms, trellises, _ in self.parts:
            ratios = np.exp(sign * log_ratios[terms].clip(-MOST_LOG_RATIO, MOST_LOG_RATIO))
            total = sum(_log_odds(trellis, ratios) for trellis in trellises)
            found[terms] = sign * compressed(np.divide(total, len(trellises)))
        return self.repairs.midway(found)

    def labelling(self, log_ratios: np.ndarray) -> np.ndarray:
        """The most probable labels. In a wide part, what most forests agree on, with ancestors."""
        sign, found = -1 if self.mirrored else 1, np.empty(log_ratios.shape, bool)
        for terms, trellises, _ in self.parts:
            evidence = sign * log_ratios[terms]
            votes = sum(best_labelling(trellis, evidence) ^ self.mirrored for trellis in trellises)
            found[terms] = 2 * votes > len(trellises)
        return self.repairs.raised(found)

    def _part(self, terms: np.ndarray, parents: sparse.csr_array, most_states: int) -> Part:
        graph: Graph = parents.tolil().rows.tolist()
        if all(len(above) < 2 for above in graph):
            return Part(terms, [self._trellis(terms, graph, _children_first(graph))], True)
        orders = [_children_first(graph)]
        if len(graph) <= _MOST_NODES_TO_ORDER:
            orders += [greedy_order(_reach(graph)), greedy_order(_reach(_reversed(graph)))[::-1]]
        exact = []
        for order in orders:
            with suppress(TooWideError):
                exact = [self._trellis(terms, graph, order, most_states)]
                most_states = exact[0].first_state[-1]
        if exact:
            return Part(terms, exact, True)
        forests = (_forest(graph, self._sizes[terms], turn) for turn in range(FORESTS))
        return Part(terms, [self._trellis(terms, f, _children_first(f)) for f in forests], False)

    def _trellis(
        self, terms: np.ndarray, graph: Graph, order: list[int], most_states: int = 2**21
    ) -> Trellis:
        if self.mirrored:
            graph, order = _reversed(graph), order[::-1]
        marked, labelled = ([sets[t] for t in terms] for sets in (self._marked, self._labelled))
        return build_trellis(Net.fit(_reach(graph), marked, labelled), most_states, order)


def gene_blocks(n_terms: int, n_genes: int) -> Iterator[slice]:
    """Groups of genes whose scores, in float64, fit easily in memory."""
    step = max(1, _SCORES_PER_BLOCK // n_terms)
    return (slice(start, start + step) for start in range(0, n_genes, step))


def _log_odds(trellis: Trellis, ratios: np.ndarray) -> np.ndarray:
    """Where a gene's evidence conflicts by over e^700, which float64 cannot weigh, it is halved."""
    odds = trellis_odds(trellis, ratios)
    logs = np.log(odds, out=odds).astype(np.float32)
    if (lost := np.isnan(logs).any(axis=0)).any():
        logs[:, lost] = _log_odds(trellis, np.sqrt(ratios[:, lost]))
    return logs


def _forest(graph: Graph, sizes: np.ndarray, turn: int) -> Graph:
    """Each node keeps one parent. They take turns, from the smallest, which says most about it."""
    ranked = (sorted(above, key=sizes.__getitem__) for above in graph)
    return [[above[turn % len(above)]] if above else [] for above in ranked]


def _reversed(graph: Graph) -> Graph:
    children: Graph = [[] for _ in graph]
    for child, above in enumerate(graph):
        for parent in above:
            children[parent].append(child)
    return children


def _reach(graph: Graph) -> tuple[int, ...]:
    """Each node's ancestors as a bit set."""
    above = [0] * len(graph)
    for node in TopologicalSorter(dict(enumerate(graph))).static_order():
        for parent in graph[node]:
            above[node] |= 1 << parent | above[parent]
    return tuple(above)


def _children_first(graph: Graph) -> list[int]:
    """Depth first, which leaves a tree no more states than it has levels."""
    children, order, seen = _reversed(graph), [], set()
    stack = [(node, False) for node, above in enumerate(graph) if not above]
    while stack:
        node, finished = stack.pop()
        if finished:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((child, False) for child in children[node])]
    return order

"""Exact marginals of a net for all genes at once: forward and backward along its trellis."""

import numpy as np
from numba import njit

from genefunc.bayes.net import Net
from genefunc.bayes.trellis import Trellis, build_trellis

_CELLS_IN_CACHE = 2**14
_MOST_LANES = 256
_FEWEST_LANES = 8
_LANES_OUT_OF_CACHE = 48
_MOST_CELLS = 2**22
# A step changes the scale by e^40 at most, times a leak: four stay far within float64's e^709.
_STEPS_PER_RESCALING = 4
_TINY = 1e-150


def posterior_odds(net: Net, ratios: np.ndarray) -> np.ndarray:
    """Nodes by genes, in float64: the odds that each node is true, given all nodes' evidence.

    `ratios` are likelihood ratios, nodes by genes, between e^-40 and e^40.
    """
    return trellis_odds(build_trellis(net), ratios)


def trellis_odds(trellis: Trellis, ratios: np.ndarray) -> np.ndarray:
    states = trellis.first_state[-1]
    lanes = min(_MOST_LANES, _CELLS_IN_CACHE // states & -8)
    # A trellis that overflows the cache anyway is fastest with enough genes to pay for each move.
    lanes = lanes or np.clip(_MOST_CELLS // states & -8, _FEWEST_LANES, _LANES_OUT_OF_CACHE)
    return _forward_backward(trellis, np.ascontiguousarray(ratios, np.float32), int(lanes))


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _forward_backward(trellis: Trellis, ratios: np.ndarray, lanes: int) -> np.ndarray:
    """odds = sum over true moves of forward x weight x ratio x backward / the same for false."""
    nodes, first_state, first_move, source, target, is_true, weight = trellis
    odds = np.empty(ratios.shape)
    forward, backward = np.empty((2, first_state[-1], lanes))
    evidence = np.ones((len(nodes), 2, lanes))
    mass = np.empty((2, lanes))
    for start in range(0, ratios.shape[1], lanes):
        used = min(lanes, ratios.shape[1] - start)
        forward.fill(0)
        forward[0].fill(1)
        for step, node in enumerate(nodes):
            given, ratio = ratios[node, start : start + used], evidence[step, 1]
            for gene in range(used):
                ratio[gene] = given[gene]
            for move in range(first_move[step], first_move[step + 1]):
                before, after = forward[source[move]], forward[target[move]]
                factor, prior = evidence[step, int(is_true[move])], weight[move]
                for gene in range(lanes):
                    after[gene] += prior * factor[gene] * before[gene]
            if step % _STEPS_PER_RESCALING == _STEPS_PER_RESCALING - 1:
                _rescale(forward[first_state[step + 1] : first_state[step + 2]], mass[0])

        backward.fill(0)
        backward[-1].fill(1)
        for step in range(len(nodes) - 1, -1, -1):
            mass.fill(0)
            for move in range(first_move[step], first_move[step + 1]):
                past, future = forward[source[move]], backward[target[move]]
                behind, total = backward[source[move]], mass[int(is_true[move])]
                factor, prior = evidence[step, int(is_true[move])], weight[move]
                for gene in range(lanes):
                    onwards = prior * factor[gene] * future[gene]
                    behind[gene] += onwards
                    total[gene] += onwards * past[gene]
            found, false, true = odds[nodes[step], start : start + used], mass[0], mass[1]
            for gene in range(used):
                found[gene] = min(max(true[gene] / false[gene], _TINY), 1 / _TINY)
            if step % _STEPS_PER_RESCALING == 0:
                _rescale(backward[first_state[step] : first_state[step + 1]], mass[0])
    return odds


@njit(cache=True, nogil=True, error_model="numpy")
def _rescale(states: np.ndarray, scale: np.ndarray) -> None:
    """Make each gene's states sum to one, which stands in for working in logarithms."""
    scale.fill(0)
    for state in range(len(states)):
        for gene in range(len(scale)):
            scale[gene] += states[state, gene]
    for gene in range(len(scale)):
        scale[gene] = 1 / scale[gene]
    for state in range(len(states)):
        for gene in range(len(scale)):
            states[state, gene] *= scale[gene]

"""Exact marginals of a net for all genes at once: forward and backward along its trellis."""

from typing import Any

import numpy as np
from numba import njit

from genefunc.bayes.net import Net
from genefunc.bayes.trellis import Trellis, build_trellis

_CELLS_IN_CACHE = 2**16
_MOST_LANES = 512
_FEWEST_LANES = 8
_LANES_OUT_OF_CACHE = 48
_MOST_CELLS = 2**22
# A step changes the scale by e^40 at most, times a leak: four stay far within float64's e^709.
_STEPS_PER_RESCALING = 4
_TINY = 1e-150
# These kernels allocate nothing, so numba need not count references to each row.
_UNCOUNTED: Any = {"_nrt": False}


def posterior_odds(net: Net, ratios: np.ndarray) -> np.ndarray:
    """Nodes by genes, in float64: the odds that each node is true, given all nodes' evidence.

    `ratios` are likelihood ratios, nodes by genes, between e^-40 and e^40.
    """
    return trellis_odds(build_trellis(net), ratios)


def trellis_odds(trellis: Trellis, ratios: np.ndarray) -> np.ndarray:
    states = trellis.first_state[-1]
    lanes = min(_MOST_LANES, _CELLS_IN_CACHE // states & -8)
    # A trellis that overflows the cache anyway is fastest with enough genes to pay for each move.
    lanes = max(lanes, np.clip(_MOST_CELLS // states & -8, _FEWEST_LANES, _LANES_OUT_OF_CACHE))
    odds, steps = np.empty(ratios.shape), len(trellis.nodes)
    rows = _aligned(2 * states + steps + 2, int(lanes))
    buffers = np.split(rows, [states, 2 * states, 2 * states + steps])
    _forward_backward(trellis, np.ascontiguousarray(ratios, np.float32), odds, *buffers)
    return odds


def _aligned(rows: int, lanes: int) -> np.ndarray:
    """Ones, laid out so that no vector straddles two cache lines."""
    memory = np.ones(rows * lanes + 8)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + rows * lanes].reshape(rows, lanes)


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy", **_UNCOUNTED)
def _forward_backward(
    trellis: Trellis,
    ratios: np.ndarray,
    odds: np.ndarray,
    forward: np.ndarray,
    backward: np.ndarray,
    evidence: np.ndarray,
    mass: np.ndarray,
) -> None:
    """odds = sum over true moves of forward x weight x ratio x backward / the same for false."""
    nodes, first_state, first_move, source, target, is_true, weight = trellis
    lanes = forward.shape[1]
    for start in range(0, ratios.shape[1], lanes):
        used = min(lanes, ratios.shape[1] - start)
        _fill(forward[0], 1)
        for step, node in enumerate(nodes):
            given, ratio = ratios[node, start : start + used], evidence[step]
            for gene in range(used):
                ratio[gene] = given[gene]
            reached = first_state[step + 1]
            for move in range(first_move[step], first_move[step + 1]):
                before, after, prior = forward[source[move]], forward[target[move]], weight[move]
                # States are numbered as moves first reach them.
                if target[move] == reached:
                    _fill(after, 0)
                    reached += 1
                if is_true[move]:
                    for gene in range(lanes):
                        after[gene] += prior * ratio[gene] * before[gene]
                else:
                    for gene in range(lanes):
                        after[gene] += prior * before[gene]
            if step % _STEPS_PER_RESCALING == _STEPS_PER_RESCALING - 1:
                _rescale(forward[first_state[step + 1] : first_state[step + 2]], mass[0])

        _fill(backward[-1], 1)
        for step in range(len(nodes) - 1, -1, -1):
            false, true, ratio = mass[0], mass[1], evidence[step]
            _fill(false, 0)
            _fill(true, 0)
            for move in range(first_move[step], first_move[step + 1]):
                past, future, prior = forward[source[move]], backward[target[move]], weight[move]
                behind = backward[source[move]]
                # A state's false move, if it has one, comes just before its true move.
                if not is_true[move]:
                    for gene in range(lanes):
                        behind[gene] = prior * future[gene]
                        false[gene] += behind[gene] * past[gene]
                elif move > 0 and not is_true[move - 1]:
                    for gene in range(lanes):
                        onwards = prior * ratio[gene] * future[gene]
                        behind[gene] += onwards
                        true[gene] += onwards * past[gene]
                else:
                    for gene in range(lanes):
                        behind[gene] = prior * ratio[gene] * future[gene]
                        true[gene] += behind[gene] * past[gene]
            found = odds[nodes[step], start : start + used]
            for gene in range(used):
                found[gene] = min(max(true[gene] / false[gene], _TINY), 1 / _TINY)
            if step % _STEPS_PER_RESCALING == 0:
                _rescale(backward[first_state[step] : first_state[step + 1]], mass[0])


@njit(nogil=True, **_UNCOUNTED)
def _fill(row: np.ndarray, value: float) -> None:
    for gene in range(len(row)):
        row[gene] = value


@njit(nogil=True, error_model="numpy", **_UNCOUNTED)
def _rescale(states: np.ndarray, scale: np.ndarray) -> None:
    """Make each gene's states sum to one, which stands in for working in logarithms."""
    _fill(scale, 0)
    for state in range(len(states)):
        for gene in range(len(scale)):
            scale[gene] += states[state, gene]
    for gene in range(len(scale)):
        scale[gene] = 1 / scale[gene]
    for state in range(len(states)):
        for gene in range(len(scale)):
            states[state, gene] *= scale[gene]

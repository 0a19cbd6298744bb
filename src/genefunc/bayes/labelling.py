"""The most probable consistent labelling: the best path through a net's trellis."""

import numpy as np

from genefunc.bayes.trellis import Trellis

_CELLS = 2**24


def best_labelling(trellis: Trellis, log_ratios: np.ndarray) -> np.ndarray:
    """Booleans, nodes by genes, by Viterbi's algorithm."""
    labelling = np.empty(log_ratios.shape, bool)
    step = max(1, _CELLS // len(trellis.source))
    for start in range(0, log_ratios.shape[1], step):
        genes = slice(start, start + step)
        labelling[:, genes] = _viterbi(trellis, log_ratios[:, genes])
    return labelling


def _viterbi(trellis: Trellis, log_ratios: np.ndarray) -> np.ndarray:
    nodes, first_state, first_move, source, target, is_true, weight = trellis
    genes = np.arange(log_ratios.shape[1])
    # From the end backwards, because a state has at most two moves out: the first and the last.
    states = np.arange(first_state[-2])
    first, last = np.searchsorted(source, states), np.searchsorted(source, states, "right") - 1
    takes_last = np.empty((len(states), len(genes)), bool)
    ahead = np.zeros((1, len(genes)))
    for step in reversed(range(len(nodes))):
        moves, here = slice(*first_move[step : step + 2]), slice(*first_state[step : step + 2])
        gains = ahead[target[moves] - here.stop] + np.log(weight[moves, None])
        gains[is_true[moves]] += log_ratios[nodes[step]]
        one, other = gains[first[here] - moves.start], gains[last[here] - moves.start]
        takes_last[here], ahead = other > one, np.maximum(one, other)

    labelling, state = np.empty(log_ratios.shape, bool), np.zeros(len(genes), int)
    for node in nodes:
        move = first[state] + takes_last[state, genes]
        labelling[node], state = is_true[move], target[move]
    return labelling

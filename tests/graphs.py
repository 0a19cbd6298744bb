"""Random hierarchies, and what enumeration and pgmpy say of them."""

from itertools import product

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from genefunc.bayes.net import Net
from genefunc.model.ontology import Ontology


def ancestor_bits(parents):
    above = {}

    def of(node):
        if node not in above:
            above[node] = 0
            for parent in parents[node]:
                above[node] |= 1 << parent | of(parent)
        return above[node]

    return tuple(of(node) for node in range(len(parents)))


@st.composite
def parent_lists(draw, most=8):
    """Any acyclic graph, diamonds and loose nodes included, in any numbering."""
    order = draw(st.permutations(range(draw(st.integers(1, most)))))
    parents = [[] for _ in order]
    for place, node in enumerate(order[1:], 1):
        parents[node] = sorted(draw(st.sets(st.sampled_from(order[:place]), max_size=3)))
    return parents


def random_net(parents, rng):
    return Net(ancestor_bits(parents), tuple(rng.uniform(0.001, 0.6, len(parents))))


def enumerated_log_odds(parents, leak, log_ratios):
    states = np.array(list(product([False, True], repeat=len(parents))))
    logs = states @ log_ratios
    for node in range(len(parents)):
        children = [child for child, above in enumerate(parents) if node in above]
        p_true = np.where(states[:, children].any(axis=1), 1, leak[node])
        with np.errstate(divide="ignore"):
            logs += np.log(np.where(states[:, node], p_true, 1 - p_true))[:, None]
    total = np.logaddexp.reduce
    return np.array([total(logs[on]) - total(logs[~on]) for on in states.T])


def ontology_of(parents):
    """From a mapping of each term to its parents."""
    terms = pd.DataFrame({"name": "", "aspect": "P", "do_not_annotate": False}, list(parents))
    edges = [(child, parent) for child in parents for parent in parents[child]]
    return Ontology.from_edges(terms, pd.DataFrame(edges, columns=["child", "parent"]))

"""Label propagation over a weighted sum of gene graphs, after GeneMANIA (Mostafavi et al. 2008).

Positives are given as a boolean matrix of genes by terms. A term's result depends on its own
positives alone.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import nnls

from genefunc.learners.products import compact, multiply

LEARNED_SHARE = 0.25
STEPS = 3
FOLDS = 10


class Propagation:
    """Holds one symmetric, normalised graph for each dataset, all over the same genes."""

    def __init__(self, graphs: Sequence[sparse.csr_array], is_training: np.ndarray) -> None:
        self.graphs = [compact(graph) for graph in graphs]
        self.is_training = is_training
        self.degrees = np.stack([graph.sum(axis=1) for graph in graphs], axis=1)
        self.training_degrees = np.stack([graph @ is_training for graph in graphs], axis=1)
        self._overlaps: dict[int, np.ndarray] = {}

    def weights(self, positives: np.ndarray) -> np.ndarray:
        """Terms by graphs, each row summing to one.

        Over all pairs of a positive and a training gene, a non-negative ridge regression predicts
        from the pair's edges whether both are positive. A few positives make that noisy, so most
        of the weight stays evenly spread.
        """
        members = sparse.csr_array(positives.T, dtype=np.float64)
        used = np.unique(members.indices)
        among = members[:, used]
        within = np.stack(
            [((among @ graph[used][:, used]) * among).sum(axis=1) for graph in self.graphs], axis=1
        )
        genes = np.split(members.indices, members.indptr[1:-1])
        learned = np.array([self._regress(*term) for term in zip(genes, within, strict=True)])
        return LEARNED_SHARE * learned + (1 - LEARNED_SHARE) / len(self.graphs)

    def _regress(self, genes: np.ndarray, within: np.ndarray) -> np.ndarray:
        even = np.full(len(self.graphs), 1 / len(self.graphs))
        if not within.any():
            return even
        pairs = len(genes) * int(self.is_training.sum())
        means = self.training_degrees[genes].sum(axis=0, dtype=np.float64) / pairs
        gram = sum(self._overlap(gene) for gene in genes) - pairs * np.outer(means, means)
        root = np.linalg.cholesky(gram + np.diag(even * np.trace(gram)))
        weights = nnls(root.T, np.linalg.solve(root, within - means * len(genes) ** 2))[0]
        return weights / weights.sum() if weights.any() else even

    def _overlap(self, gene: int) -> np.ndarray:
        """Graphs by graphs: the dot products of a gene's edges to training genes."""
        if gene not in self._overlaps:
            spans = [slice(*graph.indptr[gene : gene + 2]) for graph in self.graphs]
            ends = [graph.indices[span] for graph, span in zip(self.graphs, spans, strict=True)]
            partners = np.unique(np.concatenate(ends))
            edges = np.zeros((len(self.graphs), len(partners)))
            for row, graph, span, end in zip(edges, self.graphs, spans, ends, strict=True):
                row[np.searchsorted(partners, end)] = graph.data[span] * self.is_training[end]
            self._overlaps[gene] = edges @ edges.T
        return self._overlaps[gene]

    def scores(self, positives: np.ndarray) -> np.ndarray:
        """Genes by terms: steps of f = y + W f / 2, towards the solution of (I + L) f = 2y.

        W is the weighted sum of the graphs, normalised again, and L = I - W.
        """
        return self._spread(positives, STEPS, slice(None))

    def cross_fitted(self, positives: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Each fold's scores from the other folds' labels. Two steps keep this affordable."""
        scores = np.empty(positives.shape, np.float32)
        for fold in np.unique(folds):
            held = folds == fold
            kept = positives & ~held[:, None]
            # The folds that hold a term's positives have fewer left to spread, and would rank last.
            to_full_size = positives.sum(axis=0) / np.maximum(kept.sum(axis=0), 1)
            scores[held] = self._spread(kept, 2, np.flatnonzero(held)) * to_full_size
        return scores

    def _spread(self, positives: np.ndarray, steps: int, wanted: np.ndarray | slice) -> np.ndarray:
        weights = self.weights(positives).T.astype(np.float32)
        degrees = multiply(sparse.csr_array(self.degrees), weights)
        scale = 1 / np.sqrt(2 * np.where(degrees > 0, degrees, 1))
        start = positives.astype(np.float32)
        # The first step starts from few genes, so it is a sparse product.
        sent = sparse.csr_array((scale * start).T)
        shares = sparse.hstack([sent * weight[:, None] for weight in weights], format="csr")
        scores = start + scale * (compact(shares) @ self._stacked).T.toarray(order="C")
        for step in range(2, steps + 1):
            rows = wanted if step == steps else slice(None)
            sent, received = scale * scores, np.zeros_like(start[rows])
            for graph, weight in zip(self.graphs, weights, strict=True):
                part = graph if isinstance(rows, slice) else graph[rows]
                received += multiply(part, sent * weight)
            scores = start[rows] + scale[rows] * received
        return scores

    @cached_property
    def _stacked(self) -> sparse.csr_array:
        return compact(sparse.vstack(self.graphs, format="csr"))

"""Label propagation over a weighted sum of gene graphs, after GeneMANIA (Mostafavi et al. 2008).

Positives are given as a boolean matrix of genes by terms. A term's result depends on its own
positives alone. The kernels read the graphs one above another, as `edges`.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import nnls

from genefunc.learners.compiled import lanes
from genefunc.learners.compiled.lanes import (
    inlined,
    kernel,
    load,
    multiply_add,
    spread,
    store,
    table,
)
from genefunc.learners.compiled.rows import Rows, sparse_output

LEARNED_SHARE = 0.25
STEPS = 3
FOLDS = 10


@inlined
def _span(edges: Rows, row: int) -> range:
    return range(np.uint64(edges.starts[row]), np.uint64(edges.starts[row + 1]))


@inlined
def _dot(edges: Rows, row: int, by_gene: np.ndarray) -> float:
    total = 0.0
    for at in _span(edges, row):
        total += edges.values[at] * by_gene[edges.columns[at]]
    return total


@kernel
def _sum_edges(edges: Rows, genes: np.ndarray, by_gene: np.ndarray, out: np.ndarray) -> None:
    """Add to `out`, by graph, the edges from `genes` times `by_gene` at their other ends."""
    for graph in range(len(out)):
        for gene in genes:
            out[graph] += _dot(edges, graph * len(by_gene) + gene, by_gene)


@kernel
def _overlap(
    edges: Rows, gene: int, is_training: np.ndarray, zeros: np.ndarray, out: np.ndarray
) -> None:
    """Graphs by graphs: the dot products of a gene's edges to training genes."""
    for graph in range(len(out)):
        for at in _span(edges, graph * len(zeros) + gene):
            zeros[edges.columns[at]] = edges.values[at] * is_training[edges.columns[at]]
        for other in range(graph + 1):
            out[graph, other] = out[other, graph] = _dot(edges, other * len(zeros) + gene, zeros)
        for at in _span(edges, graph * len(zeros) + gene):
            zeros[edges.columns[at]] = 0


@kernel
def _spread(
    edges: Rows,
    degrees: np.ndarray,
    weights: np.ndarray,
    genes: np.ndarray,
    terms: np.ndarray,
    steps: int,
    wanted: np.ndarray,
    tables: np.ndarray,
) -> None:
    """Leave the `wanted` genes' scores in `tables[0]`, for the positives (`genes`, `terms`)."""
    scores, scale, sent, n_genes = tables[0], tables[1], tables[2], len(degrees)
    for gene in range(n_genes):
        degree = spread(0)
        for graph in range(len(weights)):
            degree = multiply_add(degrees[gene, graph], load(weights, graph), degree)
        store(scale, gene, 1 / lanes.sqrt(2 * lanes.where_less(0, degree, degree, 1)))
        store(scores, gene, spread(0))
    # The first step starts from few genes, so it follows their edges alone.
    for k, gene in enumerate(genes):
        term = np.uint64(terms[k])
        for graph in range(len(weights)):
            amount = scale[gene, term] * weights[graph, term]
            for at in _span(edges, graph * n_genes + gene):
                scores[edges.columns[at], term] += amount * edges.values[at]
    for number in range(1, steps + 1):
        for gene in range(n_genes):
            store(scores, gene, load(scores, gene) * load(scale, gene))
        for k, gene in enumerate(genes):
            scores[gene, terms[k]] += 1
        if number == steps:
            break
        for gene in range(n_genes):
            store(sent, gene, load(scores, gene) * load(scale, gene))
        for gene in range(n_genes):
            received = spread(0)
            for graph in range(len(weights) if wanted[gene] or number + 1 < steps else 0):
                arrived = sparse_output(edges, graph * n_genes + gene, sent)
                received = multiply_add(arrived, load(weights, graph), received)
            store(scores, gene, received)


class Propagation:
    """Holds one symmetric, normalised graph for each dataset, all over the same genes."""

    def __init__(self, graphs: Sequence[sparse.csr_array], is_training: np.ndarray) -> None:
        self.is_training, self.n_graphs = np.array(is_training), len(graphs)
        self.edges = Rows.of_sparse(sparse.vstack(graphs, format="csr"))
        self.degrees = np.stack([graph.sum(axis=1) for graph in graphs], axis=1, dtype=np.float32)
        self.training_degrees = np.stack([graph @ is_training for graph in graphs], axis=1)
        self._overlaps: dict[int, np.ndarray] = {}

    def weights(self, positives: np.ndarray) -> np.ndarray:
        """Terms by graphs, each row summing to one.

        Over all pairs of a positive and a training gene, a non-negative ridge regression predicts
        from the pair's edges whether both are positive. A few positives make that noisy, so most
        of the weight stays evenly spread.
        """
        genes, terms = lanes.marked(positives)
        zeros = np.zeros(len(positives), np.float32)
        learned = [self._regress(genes[terms == k], zeros) for k in range(positives.shape[1])]
        return LEARNED_SHARE * np.array(learned) + (1 - LEARNED_SHARE) / self.n_graphs

    def _regress(self, genes: np.ndarray, zeros: np.ndarray) -> np.ndarray:
        even, within = np.full(self.n_graphs, 1 / self.n_graphs), np.zeros(self.n_graphs)
        zeros[genes] = 1
        _sum_edges(self.edges, genes, zeros, within)
        zeros[genes] = 0
        if not within.any():
            return even
        pairs = len(genes) * np.count_nonzero(self.is_training)
        means = self.training_degrees[genes].sum(axis=0, dtype=np.float64) / pairs
        overlaps = sum(self._overlap(gene, zeros) for gene in genes.tolist())
        gram = overlaps - pairs * np.outer(means, means)
        root = np.linalg.cholesky(gram + np.diag(even * np.trace(gram)))
        weights = nnls(root.T, np.linalg.solve(root, within - means * len(genes) ** 2))[0]
        return weights / weights.sum() if weights.any() else even

    def _overlap(self, gene: int, zeros: np.ndarray) -> np.ndarray:
        if gene not in self._overlaps:
            overlap = np.empty((self.n_graphs, self.n_graphs))
            _overlap(self.edges, gene, self.is_training, zeros, overlap)
            self._overlaps[gene] = overlap
        return self._overlaps[gene]

    def scores(self, positives: np.ndarray) -> np.ndarray:
        """Genes by terms: steps of f = y + W f / 2, towards the solution of (I + L) f = 2y.

        W is the weighted sum of the graphs, normalised again, and L = I - W.
        """
        return self._spread(positives, STEPS, np.ones(len(positives), bool))

    def cross_fitted(self, positives: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Each fold's scores from the other folds' labels. Two steps keep this affordable."""
        scores, sizes = np.empty(positives.shape, np.float32), positives.sum(axis=0)
        for fold in np.unique(folds):
            held = folds == fold
            # The folds that hold a term's positives have fewer left to spread, and would rank last.
            to_full_size = sizes / np.maximum(sizes - positives[held].sum(axis=0), 1)
            scores[held] = self._spread(positives & ~held[:, None], 2, held) * to_full_size
        return scores

    def _spread(self, positives: np.ndarray, steps: int, wanted: np.ndarray) -> np.ndarray:
        tables = table(3, len(positives))

        def of_some(some: np.ndarray) -> np.ndarray:
            weights = table(self.n_graphs)
            weights[:, : some.shape[1]] = self.weights(some).T
            _spread(self.edges, self.degrees, weights, *lanes.marked(some), steps, wanted, tables)
            return tables[0][wanted]

        return lanes.by_lanes(of_some, positives)

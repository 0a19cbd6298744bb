"""CAFA's gene-centred measures: Fmax, weighted Fmax and Smin (Jiang et al. 2016)."""

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse

from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology

THRESHOLDS = np.arange(0.001, 1, 0.001)
COLUMNS = ["aspect", "genes", "fmax", "fmax_threshold", "weighted_fmax", "smin"]


def information_accretion(labels: Labels, ontology: Ontology) -> np.ndarray:
    """For each term, log2((1 + genes with all its parents) / (1 + genes with it))."""
    matrix = labels.columns(ontology.ids)
    members = np.split(matrix.indices, matrix.indptr[1:-1])
    with_parents = np.zeros(len(members))
    for term, parents in enumerate(
        np.split(ontology.parents.indices, ontology.parents.indptr[1:-1])
    ):
        if len(parents):
            # From the smallest parent, since a general term may have most of the genes.
            held, *others = sorted((members[parent] for parent in parents), key=len)
            for other in others:
                held = held[other.take(other.searchsorted(held), mode="clip") == held]
            with_parents[term] = len(held)
    return np.log2((1 + with_parents) / (1 + np.diff(matrix.indptr))).clip(0)


class Cafa:
    """Scores predictions for some genes against all their terms but the roots, modelled or not."""

    def __init__(self, truth: Labels, genes: np.ndarray, weights: np.ndarray) -> None:
        self.ontology, self.weights = truth.ontology, weights
        self.truth = sparse.csr_array(truth.matrix)[genes]
        child, parent = self.ontology.parents.nonzero()
        # A term has more ancestors than any of its parents, so this goes from the leaves up.
        order = np.argsort(-np.diff(self.ontology.ancestors.indptr)[child], kind="stable")
        self.edges = child[order], parent[order]

    def measure(
        self,
        scores: np.ndarray,
        terms: pd.Index,
        probabilities: bool,
        more: sparse.csr_array | None = None,
    ) -> pd.DataFrame:
        """A row for each aspect, from scores that are `terms` by the chosen genes.

        `more` has further scores, as the chosen genes by all the ontology's terms.
        Scores that are not probabilities are cut at the thousandths of the true pairs' scores.
        """
        positions = self.ontology.ids.get_indexer(terms)
        more = sparse.csr_array(self.truth.shape) if more is None else more
        thresholds = THRESHOLDS
        if not probabilities:
            gene, term = self.truth[:, positions].nonzero()
            true = scores[term, gene][np.isfinite(scores[term, gene])]
            thresholds = np.unique(np.quantile(true, THRESHOLDS)) if len(true) else thresholds

        rows, aspects = [], self.ontology.terms["aspect"]
        for aspect in sorted(set(aspects.iloc[np.union1d(positions, more.indices)])):
            judged = (aspects == aspect).to_numpy() & ~self.ontology.is_root
            genes = np.flatnonzero(self.truth @ judged)
            if len(genes):
                sums = np.zeros((2, 5, len(thresholds)))
                for block in np.array_split(genes, 1 + len(genes) * len(judged) // 2**22):
                    sums += self._sums(scores, positions, more, judged, block, thresholds)
                rows.append((aspect, len(genes), *_best(sums, len(genes), thresholds)))
        return pd.DataFrame(rows, columns=COLUMNS)

    def stored_pairs(self, scores: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """The entries of `scores`, and whether each is true, as one row of terms by genes.

        The state is -1 where nothing is known of the gene in the term's aspect, and for a root.
        """
        aspects, names = pd.factorize(self.ontology.terms["aspect"])
        aspects[self.ontology.is_root] = len(names)
        is_studied = self.truth @ (aspects[:, None] == np.arange(len(names) + 1))
        is_studied[:, -1] = False
        entries = scores.tocoo()
        width = np.int64(scores.shape[1])
        true = self.truth.tocoo()
        is_true = np.isin(entries.row * width + entries.col, true.row * width + true.col)
        states = np.where(is_studied[entries.row, aspects[entries.col]], is_true, -1)
        return entries.data[None], states.astype(np.int8)[None]

    def _sums(
        self,
        scores: np.ndarray,
        positions: np.ndarray,
        more: sparse.csr_array,
        judged: np.ndarray,
        genes: np.ndarray,
        thresholds: np.ndarray,
    ) -> np.ndarray:
        row_of = np.cumsum(judged) - 1
        scored = np.flatnonzero(judged[positions])
        levels = np.zeros((judged.sum(), len(genes)), np.uint16)
        levels[row_of[positions[scored]]] = _levels(scores, scored, genes, thresholds)
        entries = more[genes][:, judged].tocoo()
        # In the scores' own precision, or a stored 0.01 would miss the threshold of 0.01.
        cuts = thresholds.astype(entries.dtype)
        levels[entries.col, entries.row] = np.searchsorted(cuts, entries.data, "right")
        inside = judged[self.edges[0]] & judged[self.edges[1]]
        _propagate(levels, row_of[self.edges[0][inside]], row_of[self.edges[1][inside]])
        truth = self.truth[genes][:, judged].toarray()
        return _sums_by_threshold(levels.T.copy(), truth, self.weights[judged], len(thresholds))


@njit(cache=True, nogil=True)
def _levels(
    scores: np.ndarray, terms: np.ndarray, genes: np.ndarray, thresholds: np.ndarray
) -> np.ndarray:
    """The number of thresholds that each score reaches."""
    padded = np.full(1024, np.nan)
    padded[: len(thresholds)] = thresholds
    levels = np.zeros((len(terms), len(genes)), np.uint16)
    for row, term in enumerate(terms):
        values, level = scores[term][genes], levels[row]
        for step in 512, 256, 128, 64, 32, 16, 8, 4, 2, 1:
            probes = padded[step - 1 :]
            for gene in range(len(genes)):
                level[gene] += step * (probes[level[gene]] <= values[gene])
    return levels


@njit(cache=True, nogil=True)
def _propagate(levels: np.ndarray, children: np.ndarray, parents: np.ndarray) -> None:
    for edge in range(len(children)):
        child, parent = levels[children[edge]], levels[parents[edge]]
        for gene in range(len(child)):
            parent[gene] = max(parent[gene], child[gene])


@njit(cache=True, nogil=True)
def _sums_by_threshold(
    levels: np.ndarray, truth: np.ndarray, weights: np.ndarray, n_thresholds: int
) -> np.ndarray:
    """Plain and weighted sums over genes of: predicted, precision, recall, missed, wrong."""
    sums = np.zeros((2, 5, n_thresholds))
    for gene in range(len(levels)):
        mass = np.zeros((2, 2, n_thresholds + 1))
        for term in range(len(weights)):
            if levels[gene, term] or truth[gene, term]:
                mass[0, int(truth[gene, term]), levels[gene, term]] += 1
                mass[1, int(truth[gene, term]), levels[gene, term]] += weights[term]
        for weighted in range(2):
            right = wrong = 0.0
            true, into = mass[weighted, 1].sum(), sums[weighted]
            for cut in range(n_thresholds - 1, -1, -1):
                right += mass[weighted, 1, cut + 1]
                wrong += mass[weighted, 0, cut + 1]
                if right + wrong > 0:
                    into[0, cut] += 1
                    into[1, cut] += right / (right + wrong)
                if true > 0:
                    into[2, cut] += right / true
                into[3, cut] += true - right
                into[4, cut] += wrong
    return sums


def _best(sums: np.ndarray, n_genes: int, thresholds: np.ndarray) -> tuple[float, ...]:
    used = sums[0, 0] > 0
    if not used.any():
        return (np.nan,) * 4
    predicted, precision, recall, missed, wrong = sums[:, :, used].transpose(1, 0, 2)
    precision, recall = precision / predicted.clip(1), recall / n_genes
    f = 2 * precision * recall / (precision + recall).clip(1e-300)
    smin = np.hypot(missed[1], wrong[1]).min() / n_genes
    return f[0].max(), thresholds[used][f[0].argmax()], f[1].max(), smin

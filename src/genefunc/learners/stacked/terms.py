"""The training labels and their ontology, as the arrays that the components work on."""

import numpy as np
from scipy import sparse

from genefunc.learners.products import compact
from genefunc.model.labels import Labels

MOST_ASPECTS = 3


class Terms:
    """Every term that a training gene has, modelled or not: small and large ones also inform.

    Attributes
    ----------
    labels, direct
        Ones, genes by terms, after and before propagation. A root alone counts for nothing.
    roots
        Terms by terms: a row averages that term's roots.
    aspects
        Marks the terms of each of the largest aspects.
    """

    def __init__(self, labels: Labels) -> None:
        ontology = labels.ontology
        self.is_root = ontology.is_root
        self.annotated = labels.annotated
        self.parents = compact(ontology.parents.tocsr())
        self.children = compact(ontology.parents.T.tocsr())
        self.ancestors = compact(ontology.ancestors.sorted_indices())
        self.direct = self.without_roots(labels.direct)
        self.labels = self.propagated(self.direct)
        self.sizes = self.labels.sum(axis=0)
        roots = self.ancestors @ sparse.diags_array(self.is_root.astype(np.float32))
        self.roots = compact((sparse.diags_array(1 / roots.sum(axis=1)) @ roots).tocsr())
        aspects = ontology.terms["aspect"]
        largest = sorted(aspects.value_counts().index[:MOST_ASPECTS])
        self.aspects = [(aspects == aspect).to_numpy(np.float32) for aspect in largest]

    def __len__(self) -> int:
        return len(self.sizes)

    def without_roots(self, direct: sparse.csr_array) -> sparse.csr_array:
        kept = sparse.csr_array(direct * ~self.is_root)
        kept.eliminate_zeros()
        return compact(kept.sorted_indices())

    def propagated(self, direct: sparse.csr_array) -> sparse.csr_array:
        return compact((direct @ self.ancestors > 0).sorted_indices())

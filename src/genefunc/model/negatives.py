"""Which genes count as lacking a term, given that GO records almost nothing but positives."""

from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from genefunc.model.labels import Labels

Policy = Literal["all", "annotated", "specific"]


class Negatives:
    """Applies a policy to some labels.

    `all` doubts no gene. `annotated` doubts the genes of which nothing is known in the term's
    aspect. `specific` also doubts those whose annotation stops at an ancestor of the term, since
    they may yet turn out to have it (Barutcuoglu et al. 2006, section 3.2.1).
    """

    def __init__(self, labels: Labels, policy: Policy) -> None:
        self.labels, self.policy = labels, policy
        ontology = labels.ontology
        self._informative = ~ontology.is_root
        self._aspects = ontology.terms["aspect"].to_numpy()

    def doubted(self, column: int) -> np.ndarray:
        """Marks the genes that are no negatives of the ontology's term number `column`."""
        if self.policy == "all":
            return np.zeros(len(self.labels.genes), bool)
        doubted = ~self.annotated[self._aspects[column]]
        if self.policy == "specific":
            above = self.labels.ontology.ancestors[[column]].indices
            doubted[self._most_specific[:, above[self._informative[above]]].indices] = True
        return doubted

    @cached_property
    def annotated(self) -> dict[str, np.ndarray]:
        """For each aspect, marks the genes that have a term below its root."""
        return {
            aspect: self.labels.direct @ (self._informative & (self._aspects == aspect))
            for aspect in set(self._aspects)
        }

    @cached_property
    def _most_specific(self) -> sparse.csc_array:
        matrix = self.labels.matrix
        return (matrix > matrix @ self.labels.ontology.parents).tocsc()

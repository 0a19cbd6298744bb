"""What evaluation and the report have to know about a method's scores."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Traits:
    """The properties of a score table.

    Attributes
    ----------
    description
        What the method is, as a phrase for the report.
    scale
        A `calibrated` probability means the same for every term. Any other `probability` lies
        between 0 and 1, and a `score` only ranks the genes.
    on_training_genes
        `cross_fitted` if a training gene's own label has no say in its score, and `optimistic` if
        it has some. `out_of_bag` is the first, unless the gene has a copy that is in the bag. An
        `in_sample` method is fitted to the very genes that it scores, so its accuracy on them
        means nothing.
    """

    description: str
    scale: Literal["calibrated", "probability", "score"]
    on_training_genes: Literal["cross_fitted", "out_of_bag", "optimistic", "in_sample"]

    @property
    def gives_probabilities(self) -> bool:
        return self.scale != "score"

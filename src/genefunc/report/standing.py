"""How to speak of a study's labels, which may be curated or be another tool's predictions."""

from dataclasses import dataclass

import pandas as pd
from scipy import sparse

from genefunc.model.labels import Labels
from genefunc.report.pairs import evidence_codes

KNOWN = "known"


@dataclass(frozen=True)
class Standing:
    """`tools` names the programs that predicted some of the labels, and is empty if none did."""

    tools: str
    has_curated: bool

    @classmethod
    def of(cls, labels: Labels) -> "Standing":
        tools = set(labels.annotations["tool"].unique())
        return cls(" and ".join(sorted(tools - {""})), "" in tools)

    @property
    def labelled(self) -> str:
        """The word for genes that have a term, and for terms that a gene has."""
        return "labelled" if self.tools else KNOWN

    @property
    def imported(self) -> str:
        """The status of a pair that only a tool gives."""
        return f"from {self.tools}"

    @property
    def accuracy(self) -> str:
        return self._agreement or "accuracy"

    @property
    def precision(self) -> str:
        return self._agreement or "precision"

    @property
    def caution(self) -> str:
        if not self.tools:
            return ""
        return (
            f"{'Some' if self.has_curated else 'The'} labels are predictions of {self.tools}. "
            f"Figures and probabilities that rest on them measure agreement with {self.tools}, "
            "and not whether a gene has the function."
        )

    @property
    def _agreement(self) -> str:
        others = " and the curated labels" if self.has_curated else ""
        return self.tools and f"agreement with {self.tools}{others}"


def curated(labels: Labels) -> sparse.csr_array:
    """Boolean, genes by the labels' terms: the propagated pairs that need no tool's row."""
    is_curated = labels.annotations["tool"] == ""
    if is_curated.all():
        return labels.matrix.tocsr()
    return labels.where(is_curated).columns(labels.ontology.ids).tocsr()


def direct_labels(annotations: pd.DataFrame) -> pd.DataFrame:
    """`evidence_codes`, with a `status`: `known` if any row is curated, or else from which tool."""
    rows = annotations.sort_values("tool").drop_duplicates(["gene", "term"])
    statuses = rows[["gene", "term"]].assign(
        status=("from " + rows["tool"].astype(str)).mask(rows["tool"] == "", KNOWN)
    )
    return evidence_codes(annotations).merge(statuses, on=["gene", "term"])


def capital(text: str) -> str:
    """Unlike `str.capitalize`, this leaves a tool's name as it is."""
    return text[:1].upper() + text[1:]

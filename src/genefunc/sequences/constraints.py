"""GO's taxon constraints: terms that exist only in a taxon, or never in it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.ontology import Ontology
from genefunc.sequences.reference import Lineage

_REGULATION = r"^(?:positive |negative )?regulation of (.+)$"


def _no_rows() -> pd.DataFrame:
    return pd.DataFrame(columns=["term", "taxon"], dtype=str)


@dataclass(frozen=True)
class Constraints:
    """A constraint holds for its term, for all terms below it, and for their regulation.

    Attributes
    ----------
    only_in, never_in
        With the columns `term` and `taxon`. A taxon is NCBI's number as text, or a union's name.
    unions
        The members of each union, which may be unions too.
    """

    only_in: pd.DataFrame = field(default_factory=_no_rows)
    never_in: pd.DataFrame = field(default_factory=_no_rows)
    unions: Mapping[str, Collection[str]] = field(default_factory=dict)

    def ruled_out(self, ontology: Ontology, lineage: Lineage) -> np.ndarray:
        """Marks the terms that the lineage's organism cannot have. An unknown one can have any."""
        if not lineage:
            return np.zeros(len(ontology.ids), bool)
        within = {str(taxon) for taxon in lineage}
        while more := {u for u, members in self.unions.items() if within & {*members}} - within:
            within |= more
        only, never = self.only_in, self.never_in
        # Nobody can be shown to lie outside a union whose members are not given.
        defined = only["taxon"].str.isdigit() | only["taxon"].isin(list(self.unions))
        broken = [
            *only["term"][defined & ~only["taxon"].isin(within)],
            *never["term"][never["taxon"].isin(within)],
        ]
        return with_dependants(ontology, ontology.ids.isin(broken))


def with_dependants(ontology: Ontology, marked: np.ndarray) -> np.ndarray:
    """Marks also what lies below a marked term, or regulates one, which GO's names tell."""
    names = ontology.terms["name"]
    first_named = pd.Series(np.arange(len(names)), names)[~names.duplicated().to_numpy()]
    targets = first_named.reindex(names.str.extract(_REGULATION)[0]).to_numpy()
    regulators = np.flatnonzero(~np.isnan(targets))
    edges = np.ones(len(regulators), bool), (regulators, targets[regulators].astype(int))
    needs = ontology.parents + sparse.csr_array(edges, shape=ontology.parents.shape)
    while (more := (needs @ marked) & ~marked).any():
        marked = marked | more
    return marked

"""Find the evidence for pairs, from whichever model made the predictions."""

from functools import cached_property

import numpy as np
import pandas as pd

from genefunc.evidence import datasets
from genefunc.evidence.bases import CARRIED, REMOVAL, basis_of
from genefunc.evidence.carried import from_references, suggested_features
from genefunc.evidence.findings import Tables, joined
from genefunc.evidence.links import from_links
from genefunc.evidence.pairs import by_term
from genefunc.evidence.removal import from_removal
from genefunc.evidence.rules import rule_tables
from genefunc.evidence.sources import FEATURES, sources_of
from genefunc.evidence.support import Support, has_support
from genefunc.evidence.traits import SharedTraits
from genefunc.fitted.stacked import read_roles
from genefunc.model.datasets import Dataset
from genefunc.results import Results


class Explainer:
    """Takes rows like those of the table `listed`, in its order. Their index numbers them."""

    def __init__(self, results: Results) -> None:
        self.results, self.basis, self.sources = results, basis_of(results), sources_of(results)

    def explain(self, pairs: pd.DataFrame) -> Tables:
        return joined([self.effects(pairs), self.traits(pairs)])

    def effects(self, pairs: pd.DataFrame) -> Tables:
        """What each source did, and who voted."""
        results, sources, is_learned = self.results, self.sources, self.is_learned(pairs)
        parts = []
        if len(learned := pairs[is_learned]) and self.basis is REMOVAL:
            parts.append(from_removal(results, learned, sources))
        elif len(learned):
            found = from_links(results, learned, sources, self.basis)
            parts.append(found.tables(learned.index.to_numpy()))
        if len(rest := pairs[~is_learned]) and "hits" in results.parts:
            parts.append(from_references(results, rest, sources, self.basis is CARRIED))
        return joined(parts)

    def traits(self, pairs: pd.DataFrame) -> Tables:
        """What the genes share with their terms' genes, and the rules that they match."""
        if not self._datasets:
            return {}
        learned = pairs[self.is_learned(pairs)]
        shared = self._traits.shared(learned["gene"], by_term(self.results, learned))
        return {"traits": shared, **rule_tables(self.results, learned)}

    @cached_property
    def features(self) -> pd.DataFrame:
        """Those that the table `traits` numbers."""
        if self._datasets:
            return self._traits.features
        if has_support(self.results):
            return suggested_features(Support(self.results))
        return pd.DataFrame(columns=list(FEATURES)).astype(FEATURES)

    def about_datasets(self) -> Tables:
        """The tables that hold for all pairs."""
        summary = pd.DataFrame(columns=list(datasets.SUMMARY)).astype(datasets.SUMMARY)
        return {
            "features": self.features,
            "datasets": datasets.dataset_summary(self.results) if self._datasets else summary,
            "coverage": datasets.coverage(self._datasets, self.results.genes.index),
        }

    def is_learned(self, pairs: pd.DataFrame) -> np.ndarray:
        """The datasets say nothing of a term that only the references teach."""
        taught = self.results.annotations.ontology.ids.isin(self.results.training.terms)
        return taught[pairs["term"]] & (self.basis is not CARRIED)

    def in_cheapest_order(self, pairs: pd.DataFrame) -> np.ndarray:
        """The pairs' places, in an order in which neighbours share most of their work."""
        if self.basis is not REMOVAL:
            return np.arange(len(pairs))
        roles = read_roles(self.results.part("stacked_weights"))
        genes = roles.originals[pairs["gene"]]
        return np.lexsort((genes, roles.ridges[genes]))

    @cached_property
    def _datasets(self) -> dict[str, Dataset]:
        return {} if self.basis is CARRIED else datasets.shared_features(self.results)

    @cached_property
    def _traits(self) -> SharedTraits:
        return SharedTraits(self._datasets, self.results.genes.index)

"""From a name to one of the study's genes or terms, or to the reason why it has none."""

from functools import cached_property

import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.report.listing import Listing
from genefunc.report.search import catalogue, exact_matches, identify, search


class Lookup(Listing):
    @cached_property
    def catalogue(self) -> pd.DataFrame:
        return catalogue(self.genes, self.terms)

    def search(self, query: str) -> pd.DataFrame:
        """Genes and terms by any words of their names or synonyms, the closest first."""
        return search(self.catalogue, query)

    def identify(self, query: str, kind: str | None = None) -> pd.Series:
        """The one gene or term that the query names, with its `kind`, `id`, `name` and `note`.

        The note says so if the query is only a synonym.
        """
        exact = exact_matches(self.catalogue, query, kind)
        if not (exact["match"] == "name").any():
            if kind != "gene" and exact.empty:
                self._refuse_absent_term(query)
            if kind != "term" and (gene := self._by_other_name(query, exact.empty)) is not None:
                return gene
        item, note = identify(self.catalogue, query, kind), ""
        if item["match"] == "synonym":
            what = "ID or symbol" if item["kind"] == "gene" else "ID or name"
            note = (
                f"No {item['kind']} of this study has the {what} '{query.strip()}'. "
                f"It is a synonym of {item['name']}."
            )
        return pd.concat([item, pd.Series({"note": note})])

    def unpredicted(self, term: pd.Series) -> GenefuncError:
        """Why the term with this `id` and `name` has no predictions."""
        results = self.results
        if term["id"] in results.ruled_out_terms:
            reason = f"it is ruled out for {results.read('taxon', 'taxon')['name'].item()}"
        elif term["id"] not in self.terms.index and not self.has_homologs:
            reason = "no gene of this study is annotated to it"
        elif term["id"] not in self.terms.index or results.is_new_genome:
            reason = "it is a root, or no gene is at all likely to have it"
        else:
            reason = (
                f"with {self.terms.at[term['id'], 'term_genes']:,} {self.standing.labelled} genes, "
                "it is a root or lies outside the limits of the study's `terms` or of "
                + results.default_method
            )
        return GenefuncError(f"{term['id']} ({term['name']}) has no predictions: {reason}.")

    def _refuse_absent_term(self, query: str) -> None:
        found = exact_matches(catalogue(self.genes[:0], self.vocabulary), query)
        # A synonym says less: `PARP1` is more likely meant as a gene, and deserves near matches.
        if len(found) and (found["match"].iloc[0] == "name" or self.search(query).empty):
            raise self.unpredicted(found.iloc[0])

    def _by_other_name(self, query: str, is_unknown: bool) -> pd.Series | None:
        """The gene that a mapping gives this name. One that the study left out is an error."""
        if "names" not in self.results.parts:
            return None
        names = self.results.read("names", "names")
        names = names[names["name"].str.lower() == query.strip().lower()]
        genes = names.loc[names["rank"] == names["rank"].min(), "gene"].unique()
        if len(genes) and (genes < 0).all():
            raise GenefuncError(
                f"'{query}' is in the gene table, but is not one of the genes of this study."
            )
        if len(genes) != 1 or not is_unknown:
            return None
        gene = self.catalogue.iloc[genes[0]]
        note = f"'{query.strip()}' is another name of {gene['name']}."
        return pd.concat([gene, pd.Series({"match": "synonym", "note": note})])

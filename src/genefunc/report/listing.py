"""The listed pairs of a finished run, and the genes and terms that they name."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.evidence.pairs import read_listed
from genefunc.evidence.stored import Explanations
from genefunc.evidence.support import Support, has_support
from genefunc.report.candidates import PER_TERM
from genefunc.report.families import Features, families, family_features
from genefunc.report.folding import in_gene_lists, with_folding
from genefunc.report.negations import negation_remarks, negations_passed_down
from genefunc.report.outcomes import CONFIRMED, outcomes
from genefunc.report.pairs import among
from genefunc.report.probabilities import by_term, default_thresholds, is_offered
from genefunc.report.standing import KNOWN, Standing, curated
from genefunc.results import Results
from genefunc.store.tables import read_table

if TYPE_CHECKING:
    from genefunc.evidence.homologs import Homologs


class Listing:
    """Its tables have genes and terms as positions, until `named` names them."""

    def __init__(self, results: Results) -> None:
        self.results, self.explanations = results, Explanations(results)
        self.has_homologs = "hits" in results.parts
        self.has_support = has_support(results)

    @cached_property
    def listed(self) -> pd.DataFrame:
        rows = read_listed(self.results)
        if "folded_into" not in rows:  # Formats 1 and 2 do not store it.
            rows = with_folding(rows, self.results)
        return self.with_outcomes(self.explanations.with_leads(rows))

    @property
    def has_beyond_sequence(self) -> bool:
        return "beyond_sequence" in self.listed

    def with_outcomes(self, rows: pd.DataFrame) -> pd.DataFrame:
        """With whether each new pair is among the `later` annotations, and its `outcome`."""
        results = self.results
        if results.later_annotations is None:
            return rows.assign(later=False)
        found = outcomes(
            rows, results.annotations, results.later_annotations, results.is_new_genome
        )
        return rows.assign(later=found == CONFIRMED, outcome=found)

    def families(self, rows: pd.DataFrame) -> pd.Series:
        """For some of `listed`, what the gene shares with other new genes of the term, if any."""
        # One term needs no other, and the report asks for nearly all of them several times.
        terms = rows["term"].unique()
        is_one = len(terms) == 1
        found = self._families(self.listed["term"] == terms[0]) if is_one else self._all_families
        return found.reindex(rows.index, fill_value="")

    @cached_property
    def resting(self) -> pd.DataFrame:
        """The pairs that were not listed because only a negated term supports them."""
        path = self.results.part("predictions") / "resting.parquet"
        if not path.exists():  # Format 1 listed them.
            return pd.DataFrame(columns=["gene", "term"], dtype=int)
        return read_table(path)

    @cached_property
    def negations(self) -> pd.DataFrame:
        """Every pair that a NOT bears on, the stated ones first."""
        rows = negations_passed_down(self.results.annotations)
        rows = pd.concat([rows, self.resting]) if len(self.resting) else rows
        is_implied = rows["term"] != rows["negated"]
        return rows.take(np.lexsort((rows["term"], rows["gene"], rows["status"], is_implied)))

    @cached_property
    def standing(self) -> Standing:
        return Standing.of(self.results.annotations)

    @cached_property
    def homologs(self) -> "Homologs":
        from genefunc.evidence.homologs import Homologs  # Late, since it loads numba.

        return Homologs(self.results)

    @cached_property
    def support(self) -> Support:
        return Support(self.results)

    @cached_property
    def thresholds(self) -> pd.Series:
        return default_thresholds(self.results, self.results.default_method)

    @cached_property
    def genes(self) -> pd.DataFrame:
        genes, labels = self.results.genes, self.results.annotations
        if self.has_homologs:
            described = self.results.read("taxon", "proteins").set_index("gene")["description"]
            genes = genes.assign(description=described.reindex(genes.index, fill_value=""))
        return genes.assign(
            symbol=self.results.symbols,
            annotations=labels.direct @ (~labels.ontology.is_root).astype(np.int32),
            negations=negation_remarks(labels),
        )

    @cached_property
    def terms(self) -> pd.DataFrame:
        """Every term that the study names. In order of `specificity`, none follows an ancestor.

        A genome with no annotations counts the reference's proteins as a term's genes.
        """
        results, ontology = self.results, self.results.annotations.ontology
        labels = results.reference if results.is_new_genome else results.annotations
        sizes = labels.sizes.reindex(ontology.ids, fill_value=0)
        order = np.lexsort((-np.diff(ontology.ancestors.indptr), sizes))
        return ontology.terms.assign(
            synonyms=self.vocabulary["synonyms"].reindex(ontology.ids, fill_value=""),
            term_genes=sizes,
            specificity=np.argsort(order),
            modelled=is_offered(results, results.default_method),
        )

    @cached_property
    def vocabulary(self) -> pd.DataFrame:
        """By ID, every term of the ontology: its `name`, `aspect`, `former_ids` and `synonyms`."""
        results = self.results
        if "vocabulary" in results.parts:
            return results.read("vocabulary", "terms").set_index("term")
        # Formats 1 and 2 have only the terms in use, and no synonyms.
        ontology = results.annotations.ontology
        if "reference" in results.parts:
            ontology = ontology.joined(results.reference.ontology)
        return ontology.terms[["name", "aspect", "former_ids"]].assign(synonyms="")

    def is_assigned(self, rows: pd.DataFrame) -> np.ndarray:
        """Marks those of `listed` that reach the export's default threshold."""
        return (
            rows["probability"].to_numpy() >= by_term(self.results, self.thresholds)[rows["term"]]
        )

    def is_in_term_list(self, rows: pd.DataFrame) -> np.ndarray:
        marked = (rows["known"] | (rows["rank"] <= PER_TERM)).to_numpy()
        return marked | self.is_assigned(rows) if self.results.is_new_genome else marked

    def is_in_gene_list(self, rows: pd.DataFrame) -> np.ndarray:
        return in_gene_lists(rows, self.results)

    def best_for_unannotated(self) -> pd.DataFrame:
        rows = self.listed[(self.listed["informativeness"] > 0) & (self.listed["folded_into"] < 0)]
        rows = rows[self.genes["annotations"].to_numpy()[rows["gene"]] == 0]
        return rows.sort_values("informativeness", ascending=False, kind="stable").drop_duplicates(
            "gene"
        )

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Some of `listed`, with names in place of positions."""
        genes = self.genes[["symbol", "annotations", "negations"]].take(rows["gene"])
        genes = genes.reset_index(names="gene")
        terms = self.terms[["name", "aspect", "term_genes"]].take(rows["term"]).reset_index()
        rows = rows.reset_index(drop=True)
        sources = pd.Index([*self.explanations.sources["source"], ""])
        named = {
            "gene": genes["gene"],
            "symbol": genes["symbol"],
            "term": terms["term"],
            "term_name": terms["name"],
            "aspect": terms["aspect"],
            "probability": rows["probability"],
            "score": rows["score"],
            "rank": rows["rank"].astype("Int32").mask(rows["known"] | ~(rows["rank"] > 0)),
            "known": rows["known"],
            "status": self.statuses(rows),
            "main_dataset": pd.Series(sources.take(rows["lead"])),
            "term_genes": terms["term_genes"],
            "gene_annotations": genes["annotations"],
        }
        if "later_labels" in self.results.parts:
            named["confirmed_later"] = rows["later"]
        if len(self.results.annotations.negations.rows):
            named["gene_negations"] = genes["negations"]
        if self.results.is_new_genome:
            named["assigned"] = self.is_assigned(rows)
        if self.has_homologs:
            best = self.homologs.best(rows)
            named |= dict(best.rename(columns={"evidence": "homolog_evidence"}).items())
        if self.has_support:
            named["support"] = self.support.in_words(rows, self.genes["symbol"])
        if "outcome" in rows:
            named["outcome"] = rows["outcome"].astype(str)
        if "beyond_sequence" in rows:
            named["beyond_sequence"] = rows["beyond_sequence"]
        return pd.DataFrame(named)

    def named_folding(self, into: np.ndarray | pd.Series) -> pd.Index:
        """The IDs for a column `folded_into`, with nothing for a claim."""
        return pd.Index([*self.terms.index, ""], dtype=str).take(into)

    def statuses(self, rows: pd.DataFrame) -> pd.Series:
        """For some of `listed`: new, known, from a tool, or what a NOT makes of the pair."""
        kinds = np.where(rows["known"], 1 + among(self._curated, rows), 0)
        plain = pd.Index(["new", self.standing.imported, KNOWN]).take(kinds)
        negated = rows[["gene", "term"]].merge(self.negations, "left", ["gene", "term"])["status"]
        return negated.astype(plain.dtype).fillna(pd.Series(plain)).set_axis(rows.index)

    def named_negations(self, **positions: int) -> pd.DataFrame:
        """Those of `negations` that have the given `gene` or `term`."""
        rows = self.negations
        for name, position in positions.items():
            rows = rows[rows[name] == position]
        ids, names = self.terms.index, pd.Index(self.terms["name"])
        return pd.DataFrame(
            {
                "gene": self.genes.index.take(rows["gene"]),
                "symbol": self.genes["symbol"].array.take(rows["gene"]),
                "term": ids.take(rows["term"]),
                "term_name": names.take(rows["term"]),
                "status": rows["status"].array,
                "negated_term": ids.take(rows["negated"]),
                "negated_name": names.take(rows["negated"]),
                "evidence": rows["evidence"].array,
            }
        )

    @cached_property
    def _curated(self) -> sparse.csr_array:
        return curated(self.results.annotations)

    @cached_property
    def _all_families(self) -> pd.Series:
        return self._families(True)

    def _families(self, marked: pd.Series | bool) -> pd.Series:
        new = self.listed.loc[~self.listed["known"] & marked, ["gene", "term"]]
        return families(new, *self._family_features)

    @cached_property
    def _family_features(self) -> Features:
        return family_features(self.results, self.homologs if self.has_homologs else None)

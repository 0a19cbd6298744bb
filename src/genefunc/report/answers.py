"""The report's answers, as DataFrames."""

from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.evidence.bases import Basis
from genefunc.report.accuracy import term_accuracy
from genefunc.report.candidates import TOPS
from genefunc.report.claims import filtered, grouped, leading
from genefunc.report.filters import Filters
from genefunc.report.lookup import Lookup
from genefunc.report.predictions import any_pair
from genefunc.report.probabilities import event_in_words
from genefunc.report.standing import direct_labels
from genefunc.results import open_results


@dataclass(frozen=True)
class GeneAnswer:
    """`predicted` and `known` have the most specific term first; `leads` are further top ranks.

    A row with an empty `folded_into` is a claim, and the others are ancestors that add little to
    the claim named there. `note` says so if the gene was found by a synonym.
    `negated` has the terms that its NOT annotations rule out, the stated ones first.
    `homologs` has its closest proteins among the references, and `description` is from the header
    of its own protein.
    """

    id: str
    symbol: str
    predicted: pd.DataFrame
    known: pd.DataFrame
    leads: pd.DataFrame
    negated: pd.DataFrame
    homologs: pd.DataFrame
    description: str
    note: str


@dataclass(frozen=True)
class TermAnswer:
    """`expected_precision` is of the top 10 and 50 new genes; `curve` is precision by recall.

    `candidates` has the new genes first, then the known ones. `negated` has the genes that a NOT
    annotation rules out. `note` says so if the term was found by a synonym.
    """

    id: str
    name: str
    candidates: pd.DataFrame
    expected_precision: dict[int, float]
    accuracy: pd.DataFrame
    curve: pd.DataFrame
    net: pd.DataFrame
    negated: pd.DataFrame
    note: str


@dataclass(frozen=True)
class Evidence:
    """Why a gene is, or is not, predicted for a term. `prediction` is a row of `candidates`.

    `datasets` has each source's `effect` and its `share` of the support, and `basis.help` says what
    these are from. `neighbours` are the genes that voted, and `annotations` has the gene's known
    term that speaks most for this one.
    If a NOT rules the pair out, `negated` has a row, and the pair has no rank or probability.
    `homologs` has the gene's closest reference proteins that have the term; `holders` counts all.
    """

    prediction: pd.Series
    negated: pd.DataFrame
    basis: Basis
    datasets: pd.DataFrame = field(default_factory=pd.DataFrame)
    neighbours: pd.DataFrame = field(default_factory=pd.DataFrame)
    annotations: pd.DataFrame = field(default_factory=pd.DataFrame)
    features: pd.DataFrame = field(default_factory=pd.DataFrame)
    rules: pd.DataFrame = field(default_factory=pd.DataFrame)
    homologs: pd.DataFrame = field(default_factory=pd.DataFrame)


def open_answers(folder: str | PathLike[str]) -> "Answers":
    """Open a finished run, to ask it about genes and terms."""
    return Answers(open_results(folder))


class Answers(Lookup):
    """Genes and terms may be given by ID, symbol, synonym or name, in any letter case.

    `filters` are `aspect`, `min_probability`, `min_genes` and `max_genes` (of a term),
    `beyond_sequence`, `unannotated` and `outcome`, as in `genefunc show`.
    """

    @property
    def event(self) -> str:
        """What every probability here is the probability of."""
        return event_in_words(self.results)

    def findings(self, **filters: Any) -> pd.DataFrame:
        """The study's top list: a gene's best claim in each aspect, and a family's in one row."""
        return grouped(self, self.leading(**filters))

    def leading(self, **filters: Any) -> pd.DataFrame:
        return leading(self, Filters(**filters))

    def gene(self, query: str, **filters: Any) -> GeneAnswer:
        """What a gene is known and predicted to do."""
        gene = self.identify(query, "gene")
        position = self.genes.index.get_loc(gene["id"])
        rows = self.listed[self.listed["gene"] == position]
        rows = filtered(self, rows[self.is_in_gene_list(rows)], Filters(**filters))
        rows = rows.iloc[np.argsort(self.terms["specificity"].to_numpy()[rows["term"]])]
        new = self.named(rows).assign(folded_into=self.named_folding(rows["folded_into"]))
        is_best = rows["informativeness"].to_numpy() > 0
        annotations = self.results.annotations.annotations
        stated = direct_labels(annotations[annotations["gene"] == gene["id"]]).set_index("term")
        known = self.terms.loc[stated.index].join(stated)
        known = known.sort_values("specificity").rename(columns={"name": "term_name"})
        homologs = pd.DataFrame()
        if self.has_homologs:
            closest = self.homologs.closest().query(f"gene == {position}")
            homologs = self.homologs.named(pd.DataFrame({"hit": closest.index}))
        return GeneAnswer(
            gene["id"],
            gene["name"],
            predicted=new[is_best].reset_index(drop=True),
            known=known[["term_name", "aspect", "term_genes", "evidence", "status"]].reset_index(),
            leads=new[~is_best].sort_values("rank", kind="stable", ignore_index=True),
            negated=self.named_negations(gene=position),
            homologs=homologs,
            description=self.genes.iloc[position].get("description", ""),
            note=gene["note"],
        )

    def term(self, query: str, **filters: Any) -> TermAnswer:
        """Which genes to test for a term, and how far to trust the list."""
        term, position = self._answerable(query)
        rows, chosen = self.listed[self.listed["term"] == position], Filters(**filters)
        passes = chosen.before_folding(self, rows) & chosen.after_folding(self, rows)
        rows = rows[self.is_in_term_list(rows) & (passes | rows["known"])]
        rows = rows.sort_values("known", kind="stable")
        expected = self._of_term("predictions", "expected", term).reindex([0]).iloc[0]
        return TermAnswer(
            term,
            self.terms.at[term, "name"],
            candidates=self.named(rows).assign(family=self.families(rows).array),
            expected_precision={top: float(expected[f"top_{top}"]) for top in TOPS},
            accuracy=self._of_term("evaluation", "metrics", term).drop(columns=["aspect", "size"]),
            curve=self._of_term("evaluation", "curves", term),
            net=self._of_term("predictions", "nets", term),
            negated=self.named_negations(term=position),
            note=self.identify(query, "term")["note"],
        )

    def evidence(self, gene: str, term: str) -> Evidence:
        """What each source did to any gene's score for a term, and which genes voted."""
        row = self.genes.index.get_loc(self.identify(gene, "gene")["id"])
        term, position = self._answerable(term, gene=row)
        negated, explanations = self.named_negations(gene=row, term=position), self.explanations
        if not self.terms.at[term, "modelled"]:
            return Evidence(negated.iloc[0], negated, explanations.basis)
        listed = self.listed
        pair = listed[(listed["term"] == position) & (listed["gene"] == row) & ~listed["known"]]
        if len(pair):
            found = explanations.of_listed(pair.index[0])
        else:
            pair = self.with_outcomes(any_pair(self.results, row, term, self.resting))
            found = explanations.of_unlisted(pair)
            pair = explanations.with_leads(pair, found["leads"])
        named = explanations.named(found, position, self.genes["symbol"])
        if self.has_homologs:
            named["homologs"] = self.homologs.named(self.homologs.supporting(pair))
        return Evidence(self.named(pair).iloc[0], negated, explanations.basis, **named)

    def predictions(self) -> pd.DataFrame:
        """Each term's top 50 new genes and each gene's best new terms, the most probable first.

        A term that only the references teach is there for the genes that list it.
        """
        new = self.listed[self.is_in_gene_list(self.listed)]
        new = new[(new["rank"] <= max(TOPS)) | (new["informativeness"] > 0)]
        ranked = new.sort_values(["probability", "rank"], ascending=[False, True], kind="stable")
        return (
            self.named(ranked)
            .drop(columns=["known", "status"])
            .assign(
                informativeness=ranked["informativeness"].to_numpy(),
                folded_into=self.named_folding(ranked["folded_into"]),
                family=self.families(ranked).array,
            )
        )

    def unannotated(self) -> pd.DataFrame:
        """The most informative prediction for each gene with no annotation, the best first."""
        return self.named(self.best_for_unannotated()).drop(columns=["known", "status"])

    def accuracy(self, on: str | None = None) -> pd.DataFrame:
        """By term, the accuracy on the main set or another, the best founded first.

        `auc_low` and `average_precision_low` are what its number of `positives` can vouch for.
        """
        table = term_accuracy(self.results, on)
        return self.terms.loc[table.index, ["name", "aspect"]].join(table).reset_index()

    def changes(self) -> dict[str, pd.DataFrame]:
        """Since the last run: `summary`, `annotations`, `confirmed`, `confirmation`, `risers`."""
        from genefunc.report.changes import changes_of

        if "previous" not in self.results.parts:
            raise GenefuncError("This results folder has had no earlier run with other results.")
        return changes_of(self.results, self.listed)

    def _answerable(self, query: str, **positions: int) -> tuple[str, int]:
        """A term that has predictions, or a NOT to show."""
        term = self.identify(query, "term")
        position = self.terms.index.get_loc(term["id"])
        is_modelled = self.terms.at[term["id"], "modelled"]
        if not is_modelled and self.named_negations(term=position, **positions).empty:
            raise self.unpredicted(term)
        return term["id"], position

    def _of_term(self, part: str, name: str, term: str) -> pd.DataFrame:
        table = self.results.read(part, name)
        return table[table["term"] == term].drop(columns="term").reset_index(drop=True)

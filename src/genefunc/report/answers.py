"""The report's answers, as DataFrames."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.report.candidates import TOPS
from genefunc.report.listing import Listing
from genefunc.report.rules import named_rules
from genefunc.report.search import catalogue, exact_matches, identify, search
from genefunc.report.standing import direct_labels
from genefunc.results import open_results
from genefunc.store.tables import read_table


@dataclass(frozen=True)
class GeneAnswer:
    """`predicted` and `known` have the most specific term first; `leads` are further top ranks.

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


@dataclass(frozen=True)
class TermAnswer:
    """`expected_precision` is of the top 10 and 50 new genes; `curve` is precision by recall.

    `negated` has the genes that a NOT annotation rules out.
    """

    id: str
    name: str
    candidates: pd.DataFrame
    expected_precision: dict[int, float]
    accuracy: pd.DataFrame
    curve: pd.DataFrame
    net: pd.DataFrame
    negated: pd.DataFrame


@dataclass(frozen=True)
class Evidence:
    """Why a gene is, or is not, predicted for a term. `prediction` is a row of `candidates`.

    If a NOT rules the pair out, `negated` has a row, and the pair has no rank or probability.
    `homologs` has the gene's closest reference proteins that have the term; `holders` counts all.
    """

    prediction: pd.Series
    datasets: pd.DataFrame
    neighbours: pd.DataFrame
    features: pd.DataFrame
    rules: pd.DataFrame
    negated: pd.DataFrame
    homologs: pd.DataFrame


def open_answers(folder: str | PathLike[str]) -> "Answers":
    """Open a finished run, to ask it about genes and terms."""
    return Answers(open_results(folder))


class Answers(Listing):
    """Genes and terms may be given by ID, symbol, synonym or name, in any letter case."""

    def search(self, query: str) -> pd.DataFrame:
        """Genes and terms whose names hold every word of the query, the closest first."""
        return search(self.catalogue, query)

    def gene(self, query: str) -> GeneAnswer:
        """What a gene is known and predicted to do."""
        gene = identify(self.catalogue, query, "gene")
        position = self.genes.index.get_loc(gene["id"])
        rows = self.listed[self.listed["gene"] == position]
        rows = rows[self.is_in_gene_list(rows)]
        rows = rows.iloc[np.argsort(self.terms["specificity"].to_numpy()[rows["term"]])]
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
            predicted=self.named(rows[rows["gain"] > 0]),
            known=known[["term_name", "aspect", "term_genes", "evidence", "status"]].reset_index(),
            leads=self.named(rows[rows["gain"] == 0].sort_values("rank", kind="stable")),
            negated=self.named_negations(gene=position),
            homologs=homologs,
            description=self.genes.iloc[position].get("description", ""),
        )

    def term(self, query: str) -> TermAnswer:
        """Which genes to test for a term, and how far to trust the list."""
        term, position = self._answerable(query)
        rows = self.listed[self.listed["term"] == position]
        expected = self._of_term("predictions", "expected", term).reindex([0]).iloc[0]
        return TermAnswer(
            term,
            self.terms.at[term, "name"],
            candidates=self.named(rows[self.is_in_term_list(rows)]),
            expected_precision={top: float(expected[f"top_{top}"]) for top in TOPS},
            accuracy=self._of_term("evaluation", "metrics", term).drop(columns=["aspect", "size"]),
            curve=self._of_term("evaluation", "curves", term),
            net=self._of_term("predictions", "nets", term),
            negated=self.named_negations(term=position),
        )

    def evidence(self, gene: str, term: str) -> Evidence:
        """The homologs, datasets, neighbours and features behind any gene's score for a term."""
        row = self.genes.index.get_loc(identify(self.catalogue, gene, "gene")["id"])
        term, position = self._answerable(term, gene=row)
        negated = self.named_negations(gene=row, term=position)
        if not self.terms.at[term, "modelled"]:
            none = pd.DataFrame()
            return Evidence(negated.iloc[0], none, none, none, none, negated, none)
        listed = self.listed
        pair = listed[(listed["term"] == position) & (listed["gene"] == row) & ~listed["known"]]
        if len(pair):
            path, wanted = self.results.part("predictions"), pair.index[0]
            kinds = ["drivers", "neighbours", "traits", "svms"]
            kinds += ["fired"] * ("time_courses" in self.results.parts)
            tables = {kind: read_table(path / f"{kind}.parquet") for kind in kinds}
            found = {kind: table[table["pair"] == wanted] for kind, table in tables.items()}
        else:
            from genefunc.report.predictions import explain_pair

            pair, found = explain_pair(self.results, row, term, self.resting)
        datasets, neighbours, features = self._named_evidence(term, found)
        rules = named_rules(self.results, position, found)
        homologs = pd.DataFrame()
        if self.has_homologs:
            homologs = self.homologs.named(self.homologs.supporting(pair))
        prediction = self.named(pair).iloc[0]
        return Evidence(prediction, datasets, neighbours, features, rules, negated, homologs)

    def predictions(self) -> pd.DataFrame:
        """Each term's top 50 new genes and each gene's best new terms, the most probable first.

        A term that only the references teach is there for the genes that list it.
        """
        new = self.listed[self.is_in_gene_list(self.listed)]
        new = new[(new["rank"] <= max(TOPS)) | (new["gain"] > 0)]
        ranked = new.sort_values(["probability", "rank"], ascending=[False, True], kind="stable")
        return self.named(ranked).drop(columns=["known", "status"])

    def unannotated(self) -> pd.DataFrame:
        """The most informative prediction for each gene with no annotation, the best first."""
        return self.named(self.best_for_unannotated()).drop(columns=["known", "status"])

    def changes(self) -> dict[str, pd.DataFrame]:
        """Since the previous run: `annotations`, `confirmed`, `confirmation` and `risers`."""
        from genefunc.report.changes import changes
        from genefunc.store.objects import read_labels

        if "previous" not in self.results.parts:
            raise GenefuncError("This results folder has had no earlier run with other results.")
        before, top = (
            read_labels(self.results.part("previous")),
            self.results.read("previous", "top"),
        )
        return changes(before, self.results.annotations, top, self.predictions())

    @cached_property
    def catalogue(self) -> pd.DataFrame:
        return catalogue(self.genes, self.terms)

    def identify(self, query: str, kind: str | None = None) -> pd.Series:
        """The one gene or term that the query names, with its `kind`, `id` and `name`."""
        is_absent = "reference" in self.results.parts and kind != "gene"
        if is_absent and exact_matches(self.catalogue, query, kind).empty:
            carried = catalogue(self.genes[:0], self.results.reference.ontology.terms)
            if len(found := exact_matches(carried, query)):
                raise self._unpredicted(found.iloc[0])
        return identify(self.catalogue, query, kind)

    def _answerable(self, query: str, **positions: int) -> tuple[str, int]:
        """A term that has predictions, or a NOT to show."""
        term = self.identify(query, "term")
        position = self.terms.index.get_loc(term["id"])
        is_modelled = self.terms.at[term["id"], "modelled"]
        if not is_modelled and self.named_negations(term=position, **positions).empty:
            raise self._unpredicted(term)
        return term["id"], position

    def _unpredicted(self, term: pd.Series) -> GenefuncError:
        results = self.results
        if term["id"] in results.ruled_out_terms:
            reason = f"it is ruled out for {results.read('taxon', 'taxon')['name'].item()}"
        elif term["id"] not in self.terms.index or results.is_new_genome:
            reason = "it is a root, or no gene is at all likely to have it"
        else:
            reason = (
                f"with {self.terms.at[term['id'], 'term_genes']:,} {self.standing.labelled} genes, "
                "it is a root or lies outside the limits of the study's `terms` or of "
                + results.default_method
            )
        return GenefuncError(f"{term['id']} ({term['name']}) has no predictions: {reason}.")

    def _of_term(self, part: str, name: str, term: str) -> pd.DataFrame:
        table = self.results.read(part, name)
        return table[table["term"] == term].drop(columns="term").reset_index(drop=True)

    def _named_evidence(self, term: str, found: dict[str, pd.DataFrame]) -> list[pd.DataFrame]:
        names = pd.Index(self.datasets)
        datasets = self._of_term("predictions", "weights", term).set_index("dataset")
        shares = found["drivers"].set_index("dataset")["percent"] / 100
        datasets.insert(0, "share", shares.reindex(datasets.index, fill_value=0))
        if len(found["svms"]):
            datasets["svm_percentile"] = found["svms"].set_index("dataset")["percentile"]
        datasets = datasets.set_index(names.take(datasets.index).rename("dataset"))

        links = found["neighbours"]
        neighbours = self.genes[["symbol"]].take(links["gene"]).reset_index(names="gene")
        neighbours["dataset"] = names.take(links["dataset"])
        neighbours["share"] = links["percent"].to_numpy() / 100

        traits = self.results.read("predictions", "features").take(found["traits"]["feature"])
        known, measured = found["traits"]["known"].to_numpy(), traits["kind"] == "matrix"
        features = traits[["dataset", "feature"]].assign(
            finding=np.where(measured, np.where(known > 0, "high", "low"), "shared"),
            known_genes_alike=np.abs(known),
            all_genes_alike=traits["genes"].astype("Int32").mask(measured),
        )
        datasets = datasets.sort_values(["share", "weight"], ascending=False).reset_index()
        return [datasets, neighbours, features.reset_index(drop=True)]

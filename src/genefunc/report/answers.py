"""The report's answers, as DataFrames."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.errors import GenefuncError
from genefunc.report.candidates import PER_TERM, TOPS
from genefunc.report.negations import negation_remarks, negations_passed_down
from genefunc.report.pairs import among
from genefunc.report.rules import named_rules
from genefunc.report.search import catalogue, identify, search
from genefunc.report.standing import KNOWN, Standing, curated, direct_labels
from genefunc.results import Results, open_results
from genefunc.store.tables import read_table


@dataclass(frozen=True)
class GeneAnswer:
    """`predicted` and `known` have the most specific term first; `leads` are further top ranks.

    `negated` has the terms that its NOT annotations rule out, the stated ones first.
    """

    id: str
    symbol: str
    predicted: pd.DataFrame
    known: pd.DataFrame
    leads: pd.DataFrame
    negated: pd.DataFrame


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
    """

    prediction: pd.Series
    datasets: pd.DataFrame
    neighbours: pd.DataFrame
    features: pd.DataFrame
    rules: pd.DataFrame
    negated: pd.DataFrame


def open_answers(folder: str | PathLike[str]) -> "Answers":
    """Open a finished run, to ask it about genes and terms."""
    return Answers(open_results(folder))


class Answers:
    """Genes and terms may be given by ID, symbol, synonym or name, in any letter case."""

    def __init__(self, results: Results) -> None:
        self.results, self.datasets = results, sorted(results.parts["datasets"])

    def search(self, query: str) -> pd.DataFrame:
        """Genes and terms whose names hold every word of the query, the closest first."""
        return search(self.catalogue, query)

    def gene(self, query: str) -> GeneAnswer:
        """What a gene is known and predicted to do."""
        gene = identify(self.catalogue, query, "gene")
        position = self.genes.index.get_loc(gene["id"])
        rows = self.listed[(self.listed["gene"] == position) & ~self.listed["known"]]
        rows = rows.iloc[np.argsort(self.terms["specificity"].to_numpy()[rows["term"]])]
        annotations = self.results.annotations.annotations
        stated = direct_labels(annotations[annotations["gene"] == gene["id"]]).set_index("term")
        known = self.terms.loc[stated.index].join(stated)
        known = known.sort_values("specificity").rename(columns={"name": "term_name"})
        return GeneAnswer(
            gene["id"],
            gene["name"],
            predicted=self.named(rows[rows["gain"] > 0]),
            known=known[["term_name", "aspect", "term_genes", "evidence", "status"]].reset_index(),
            leads=self.named(rows[rows["gain"] == 0].sort_values("rank", kind="stable")),
            negated=self._negated(gene=position),
        )

    def term(self, query: str) -> TermAnswer:
        """Which genes to test for a term, and how far to trust the list."""
        term, position = self._answerable(query)
        rows = self.listed[self.listed["term"] == position]
        expected = self._of_term("predictions", "expected", term).reindex([0]).iloc[0]
        return TermAnswer(
            term,
            self.terms.at[term, "name"],
            candidates=self.named(rows[rows["known"] | (rows["rank"] <= PER_TERM)]),
            expected_precision={top: float(expected[f"top_{top}"]) for top in TOPS},
            accuracy=self._of_term("evaluation", "metrics", term).drop(columns=["aspect", "size"]),
            curve=self._of_term("evaluation", "curves", term),
            net=self._of_term("predictions", "nets", term),
            negated=self._negated(term=position),
        )

    def evidence(self, gene: str, term: str) -> Evidence:
        """The datasets, annotated neighbours and features behind any gene's score for a term."""
        row = self.genes.index.get_loc(identify(self.catalogue, gene, "gene")["id"])
        term, position = self._answerable(term, gene=row)
        negated = self._negated(gene=row, term=position)
        if term not in self.results.table().columns:
            nothing = [pd.DataFrame()] * 4
            return Evidence(negated.iloc[0], *nothing, negated=negated)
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
        return Evidence(self.named(pair).iloc[0], datasets, neighbours, features, rules, negated)

    def predictions(self) -> pd.DataFrame:
        """Each term's top 50 new genes and each gene's best new terms, the most probable first."""
        new = self.listed[~self.listed["known"]]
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
    def listed(self) -> pd.DataFrame:
        """The pairs that the report shows, with `gene` and `term` as positions."""
        return self.results.read("predictions", "listed")

    @cached_property
    def resting(self) -> pd.DataFrame:
        """The pairs that were not listed because only a negated term supports them."""
        path = self.results.part("predictions") / "resting.parquet"
        if not path.exists():  # Format 1 listed them.
            return pd.DataFrame(columns=["gene", "term"], dtype=int)
        return read_table(path)

    @cached_property
    def negations(self) -> pd.DataFrame:
        """Every pair that a NOT bears on, with positions: the stated ones first."""
        rows = negations_passed_down(self.results.annotations)
        rows = pd.concat([rows, self.resting]) if len(self.resting) else rows
        order = np.lexsort(
            (rows["term"], rows["gene"], rows["status"], rows["term"] != rows["negated"])
        )
        return rows.take(order)

    @cached_property
    def standing(self) -> Standing:
        return Standing.of(self.results.annotations)

    @cached_property
    def genes(self) -> pd.DataFrame:
        genes, labels = self.results.genes, self.results.annotations
        roots = labels.ontology.ids.isin(labels.ontology.roots)
        return genes.assign(
            symbol=genes["symbol"].mask(genes["symbol"] == "", genes.index.to_series()),
            annotations=labels.direct @ (~roots).astype(np.int32),
            negations=negation_remarks(labels),
        )

    @cached_property
    def terms(self) -> pd.DataFrame:
        """Every term that the study names. In order of `specificity`, none follows an ancestor."""
        labels = self.results.annotations
        order = np.lexsort((-np.diff(labels.ontology.ancestors.indptr), labels.sizes))
        return labels.ontology.terms.assign(term_genes=labels.sizes, specificity=np.argsort(order))

    @cached_property
    def catalogue(self) -> pd.DataFrame:
        return catalogue(self.genes, self.terms)

    def best_for_unannotated(self) -> pd.DataFrame:
        rows = self.listed[self.listed["gain"] > 0]
        rows = rows[self.genes["annotations"].to_numpy()[rows["gene"]] == 0]
        return rows.sort_values("gain", ascending=False, kind="stable").drop_duplicates("gene")

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Some of `listed`, with names in place of positions."""
        genes = self.genes[["symbol", "annotations", "negations"]].take(rows["gene"])
        genes = genes.reset_index(names="gene")
        terms = self.terms[["name", "aspect", "term_genes"]].take(rows["term"]).reset_index()
        rows = rows.reset_index(drop=True)
        named = {
            "gene": genes["gene"],
            "symbol": genes["symbol"],
            "term": terms["term"],
            "term_name": terms["name"],
            "aspect": terms["aspect"],
            "probability": rows["probability"],
            "score": rows["score"],
            "rank": rows["rank"].astype("Int32").mask(rows["known"] | rows["score"].isna()),
            "known": rows["known"],
            "status": self.statuses(rows),
            "main_dataset": pd.Index([*self.datasets, ""]).take(rows["lead"]),
            "term_genes": terms["term_genes"],
            "gene_annotations": genes["annotations"],
        }
        if "later_labels" in self.results.parts:
            named["confirmed_later"] = rows["later"]
        if len(self.results.annotations.negations.rows):
            named["gene_negations"] = genes["negations"]
        return pd.DataFrame(named)

    def statuses(self, rows: pd.DataFrame) -> pd.Series:
        """For some of `listed`: new, known, from a tool, or what a NOT makes of the pair."""
        kinds = np.where(rows["known"], 1 + among(self._curated, rows), 0)
        plain = pd.Index(["new", self.standing.imported, KNOWN]).take(kinds)
        negated = rows[["gene", "term"]].merge(self.negations, "left", ["gene", "term"])["status"]
        return negated.astype(plain.dtype).fillna(pd.Series(plain)).set_axis(rows.index)

    @cached_property
    def _curated(self) -> sparse.csr_array:
        return curated(self.results.annotations)

    def _negated(self, **positions: int) -> pd.DataFrame:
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

    def _answerable(self, query: str, **positions: int) -> tuple[str, int]:
        """A term that has predictions, or a NOT to show."""
        term = identify(self.catalogue, query, "term")
        position = self.terms.index.get_loc(term["id"])
        is_scored = term["id"] in self.results.table().columns
        if not is_scored and self._negated(term=position, **positions).empty:
            size = f"{self.terms.at[term['id'], 'term_genes']:,} {self.standing.labelled} genes"
            raise GenefuncError(
                f"{term['id']} ({term['name']}) has no predictions: with {size}, it is a root or "
                f"outside the limits of the study's `terms` or of {self.results.default_method}."
            )
        return term["id"], position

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

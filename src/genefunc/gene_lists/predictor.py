"""Candidates for a list of genes, from what a finished run has stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.evidence.sources import ANNOTATIONS
from genefunc.fitted.views import read_views
from genefunc.gene_lists.accuracy import measures, rivals_ahead
from genefunc.gene_lists.copies import fair_scorers
from genefunc.gene_lists.explanation import cautions, explained
from genefunc.gene_lists.ranker import FEWEST_GENES, Ranker
from genefunc.gene_lists.scorers import (
    Scorer,
    annotation_scorer,
    neighbour_scorer,
    view_scorer,
)
from genefunc.gene_lists.similar import similar_terms
from genefunc.learners.stacked.copies import find_originals
from genefunc.learners.stacked.views import View
from genefunc.progress import doing
from genefunc.readers.genes.gene_list import read_gene_list
from genefunc.readers.genes.names import Names
from genefunc.readers.log import counted, examples
from genefunc.report.matching import match_names, names_of
from genefunc.report.negations import negation_remarks
from genefunc.results import Results, open_results
from genefunc.store.tables import read_matrix

Genes = str | PathLike[str] | Iterable[str | int]


@dataclass(frozen=True)
class ListAnswer:
    """What a list of genes suggests.

    Attributes
    ----------
    candidates
        Every gene that is not on the list, the best first. If the study has NOT annotations,
        `gene_negations` gives each gene's.
    effects, voters
        For each `candidate` of the first 25: what each dataset adds to its log-odds, and the list's
        genes that vote most for it.
    known
        The list's genes, each with the rank that it would have had among those, had it been hidden.
    accuracy
        Cross-validated, by the evidence used. The first row is that of `candidates`.
    datasets
        Each one's share of the support for the list's genes, and its cross-validated AUC alone.
    similar_terms
        The GO terms most like the list.
    identifiers
        Every name that was given, and what became of it.
    notes
        How the file was read, and reasons for caution.
    """

    candidates: pd.DataFrame
    effects: pd.DataFrame
    voters: pd.DataFrame
    known: pd.DataFrame
    accuracy: pd.DataFrame
    datasets: pd.DataFrame
    similar_terms: pd.DataFrame
    identifiers: pd.DataFrame
    notes: list[str]

    TABLES = (
        *("candidates", "effects", "voters", "known"),
        *("accuracy", "datasets", "similar_terms", "identifiers"),
    )


def predict(
    folder: str | PathLike[str],
    genes: Genes,
    *,
    annotations: bool = True,
    without: Sequence[str] = (),
    column: str | int | None = None,
) -> ListAnswer:
    """Take a list of genes as a new term of the run in `folder`, and rank the other genes for it.

    Parameters
    ----------
    genes
        The path of a file, or the names themselves: IDs, symbols or synonyms, in any mixture.
    annotations
        Whether the genes' known GO terms count as evidence.
    without
        The names of datasets to leave out.
    column
        The header or number of the genes' column, if the file is a table with several.
    """
    return ListPredictor(folder).predict(
        genes, annotations=annotations, without=without, column=column
    )


class ListPredictor:
    """Opens a run once, for many lists."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.results: Results = open_results(folder)
        if "reference" in self.results.parts and not self.results.parts.get("views"):
            raise GenefuncError(
                "This study has no datasets, so there is nothing to "
                "learn a list from. Add expression, domains or a network under `datasets` and run "
                "it again. To see which terms a list is enriched for, `genefunc export` writes "
                "gene sets for enrichment tools."
            )
        self.symbols = self.results.symbols

    @cached_property
    def names(self) -> Names:
        return names_of(self.results)

    @cached_property
    def _views(self) -> list[tuple[str, View]]:
        folders = sorted(self.results.paths("views").items())
        return [(dataset, view) for dataset, folder in folders for view in read_views(folder)]

    @cached_property
    def _originals(self) -> pd.Index:
        """Each gene's ID, or that of the gene of which it is a copy."""
        views = [view for _, view in self._views]
        return self.symbols.index[find_originals(views, self.results.training.labels)]

    @cached_property
    @doing("Reading the datasets")
    def scorers(self) -> list[Scorer]:
        """As for any learner, the annotations of test genes stay unseen."""
        scorers = []
        for dataset, view in self._views:
            scorers.append(view_scorer(dataset, view))
            if view.kind == "levels":
                graph = read_matrix(self.results.paths("graphs")[dataset] / "graph.parquet")
                scorers.append(neighbour_scorer(dataset, graph))
        if self.results.is_new_genome:
            return scorers
        return [*scorers, annotation_scorer(self.results.training.labels)]

    @doing("Ranking the genes")
    def predict(
        self,
        genes: Genes,
        *,
        annotations: bool = True,
        without: Sequence[str] = (),
        column: str | int | None = None,
    ) -> ListAnswer:
        """See `genefunc.predict`."""
        identifiers, notes = self._identify(genes, column)
        on_list = self.symbols.index.isin(identifiers["gene"][identifiers["status"] == "used"])
        labels = self.results.training.labels
        scorers, left_out = fair_scorers(self._chosen(annotations, without), labels, on_list)
        if not scorers:
            raise GenefuncError(" ".join(["No evidence is left.", *left_out]))
        if (distinct := self._originals[on_list].nunique()) < FEWEST_GENES:
            raise GenefuncError(
                f"By their data, the list's genes are copies of {counted(distinct, 'gene')}, and "
                f"at least {FEWEST_GENES} are needed."
            )
        ranker = Ranker.of(scorers, self._originals, np.flatnonzero(on_list))
        is_data = [scorer.dataset != ANNOTATIONS for scorer in scorers]
        rankers = {"datasets": ranker.using(is_data)} if any(is_data) else {}
        if not all(is_data):
            rankers = {" and ".join([*rankers, ANNOTATIONS]): ranker, **rankers}
        ahead = {evidence: _cross_validate(one) for evidence, one in rankers.items()}
        ahead["amount of data alone"] = rivals_ahead(ranker.folds, lambda _: self._amounts)
        rivals = int(np.sum(~on_list))
        accuracy = pd.DataFrame({"evidence": k, **measures(v, rivals)} for k, v in ahead.items())

        fit = ranker.fit()
        tables = explained(ranker, fit, self.symbols)
        known = self.symbols[on_list].reset_index()
        known["rank_when_hidden"] = next(iter(ahead.values()))[1] + 1
        if len(self.results.annotations.negations.rows):
            remarks = negation_remarks(self.results.annotations)
            for table in (tables["candidates"], known):
                table["gene_negations"] = table["gene"].map(remarks)
        return ListAnswer(
            **tables,
            known=known.sort_values("rank_when_hidden", kind="stable", ignore_index=True),
            accuracy=accuracy,
            similar_terms=similar_terms(labels, on_list, fit.log_odds),
            identifiers=identifiers,
            notes=notes + left_out + cautions(accuracy["auc"].to_numpy(), len(known)),
        )

    def _chosen(self, annotations: bool, without: Sequence[str]) -> list[Scorer]:
        unwanted = {without} if isinstance(without, str) else set(without)
        if unknown := unwanted.difference(datasets := sorted(self.results.parts["views"])):
            wrong = examples(sorted(unknown))
            raise GenefuncError(f"This study has no dataset {wrong}, only {', '.join(datasets)}.")
        unwanted |= set() if annotations else {ANNOTATIONS}
        return [scorer for scorer in self.scorers if scorer.dataset not in unwanted]

    def _identify(self, genes: Genes, column: str | int | None) -> tuple[pd.DataFrame, list[str]]:
        if isinstance(genes, str | PathLike):
            source, (listed, notes) = str(genes), read_gene_list(Path(genes), self.names, column)
        elif isinstance(genes, pd.DataFrame):
            raise GenefuncError("Give the DataFrame's column of genes, not the whole of it.")
        else:
            source, notes = "The list", []
            listed = [str(name).strip() for name in genes if not pd.isna(name)]
        identifiers = match_names(listed or [""], self.names, self.symbols)
        used, lost = np.sum(identifiers["status"] == "used"), identifiers["gene"] == ""
        if used < FEWEST_GENES:
            unknown = (
                f" It has {examples(identifiers['name'][lost])} where the study has "
                f"{examples(self.symbols.index[:3])}."
            )
            raise GenefuncError(
                f"{source} names {counted(used, 'gene')} of the study, and at least "
                f"{FEWEST_GENES} are needed.{unknown if lost.any() else ''}"
            )
        if 2 * used > len(self.symbols):
            raise GenefuncError(
                f"{source} names {used:,} of the study's {len(self.symbols):,} genes, and the "
                "limit is half. If it is a whole table of results, keep only the hits."
            )
        if 2 * identifiers["matched_as"].str.endswith("case").sum() > used:
            notes.append("Most names match only in another case: are they of this species?")
        return identifiers, notes

    @cached_property
    def _amounts(self) -> np.ndarray:
        """A control that ignores the list: it ranks first the genes of which most is known."""
        counts = [np.log1p(scorer.amounts) for scorer in self.scorers if scorer.amounts is not None]
        return np.sum(counts, axis=0)


def _cross_validate(ranker: Ranker) -> np.ndarray:
    return rivals_ahead(ranker.folds, lambda fold: ranker.fit(fold).log_odds)

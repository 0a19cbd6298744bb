"""The sets of genes on which methods are judged.

A set with no positive is left out, as is a term with no positive or no negative in a set. Where a
set is of some evidence codes, a pair with other evidence alone is not ranked.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.evaluation.categories import CROSS_VALIDATION, INDEPENDENT, NOVEL_INDEPENDENT
from genefunc.evaluation.independence import is_independent, left_out
from genefunc.model.go import EXPERIMENTAL
from genefunc.model.labels import Labels

LEAST_STUDIED_SHARE = 1 / 3


@dataclass(frozen=True)
class EvaluationSet:
    """Genes to rank, and the truth about them.

    Attributes
    ----------
    genes
        Positions among the study's genes, in a random order.
    states
        int8, modelled terms by `genes`: 1 for a positive, -1 for a gene that is not ranked.
    cross_validated
        Whether the truth is the very labels that the methods were trained on.
    unstudied
        Booleans, aspects by `genes`: where a gene is not ranked for any term of the aspect.
    """

    name: str
    description: str
    genes: np.ndarray
    states: sparse.csr_array
    cross_validated: bool = False
    unstudied: pd.DataFrame | None = None

    def block(self, rows: np.ndarray, aspects: np.ndarray) -> sparse.csr_array:
        """The states of the terms at some rows, which have these aspects."""
        if self.unstudied is None:
            return self.states[rows]
        unranked = self.unstudied.loc[aspects].to_numpy()
        return sparse.csr_array(np.where(unranked, np.int8(-1), self.states[rows].toarray()))

    @cached_property
    def positives(self) -> np.ndarray:
        return (self.states > 0).sum(axis=1)

    def among(self, marked: np.ndarray, name: str, description: str) -> "EvaluationSet":
        """The part of this set that a mask over the study's genes marks."""
        kept = marked[self.genes]
        genes, states = self.genes[kept], self.states[:, kept]
        return replace(self, name=name, description=description, genes=genes, states=states)


def evaluation_sets(
    labels: Labels,
    later: Labels | None,
    terms: pd.Index,
    is_test: np.ndarray,
    has_paralog: np.ndarray | None = None,
    origins: Collection[str] = ("unknown",),
) -> list[EvaluationSet]:
    """Every set that has a positive, the main one first: `held_out`, or `cross_validation`.

    `origins` say what the study's data were made from.
    """
    known = _states(labels, terms)
    shuffled = np.random.default_rng(0).permutation(len(labels.genes))
    everything = EvaluationSet("", "", shuffled, known[:, shuffled])
    training = replace(everything, cross_validated=True).among(
        ~is_test, "training", "All training genes, with the unannotated ones counted as negatives."
    )
    sets = [
        everything.among(is_test, "held_out", "Test genes, whose annotations no method saw."),
        training.among(
            labels.annotated,
            CROSS_VALIDATION,
            "Annotated training genes, each scored out of bag or by cross-validation.",
        ),
        training,
    ]
    sets = [candidate for candidate in sets if candidate.positives.any()]
    main = sets[0]
    sets.insert(1, _independent(main, labels, terms, origins, INDEPENDENT))
    if later is not None:
        gained = (_states(later, terms) > known).astype(np.int8)
        novel = replace(everything, states=(gained - known)[:, shuffled]).among(
            (gained.sum(axis=0) > 0) & ~is_test,
            "novel",
            "Training genes that later gained a term, judged on what they gained.",
        )
        sets[2:2] = [novel, _independent(novel, later, terms, origins, NOVEL_INDEPENDENT)]
    sets += [_least_studied(main, labels), _experimental(main, labels, terms)]
    if has_paralog is not None:
        description = f"The {_noun(main)} with no close paralog that is an annotated training gene."
        sets.append(main.among(~has_paralog, "no_paralog", description))
    return [candidate for candidate in sets if candidate.positives.any()]


def new_genome_sets(
    later: Labels, terms: pd.Index, origins: Collection[str]
) -> list[EvaluationSet]:
    """For a genome with no labels of its own, `novel` and its independent part."""
    genes = np.random.default_rng(0).permutation(np.flatnonzero(later.annotated))
    aspects = later.ontology.terms["aspect"].mask(later.ontology.is_root)
    studied = {
        name: later.direct @ (aspects == name).to_numpy() for name in aspects.dropna().unique()
    }
    novel = EvaluationSet(
        "novel",
        "Genes that have later annotations, each judged in the aspects in which it has any.",
        genes,
        _states(later, terms)[:, genes],
        unstudied=~pd.DataFrame(studied).take(genes).T,
    )
    sets = [novel, _independent(novel, later, terms, origins, NOVEL_INDEPENDENT)]
    return [candidate for candidate in sets if candidate.positives.any()]


def _states(labels: Labels, terms: pd.Index) -> sparse.csr_array:
    return sparse.csr_array(labels.columns(terms).T, dtype=np.int8)


def _noun(main: EvaluationSet) -> str:
    return "annotated training genes" if main.cross_validated else "test genes"


def _independent(
    whole: EvaluationSet, truth: Labels, terms: pd.Index, origins: Collection[str], name: str
) -> EvaluationSet:
    """A true pair that rests on related evidence alone is neither a positive nor a negative."""
    supported = _states(truth.where(is_independent(truth, origins)), terms)[:, whole.genes]
    doubted = ((whole.states > 0) > supported).astype(np.int8)
    description = (
        f"{whole.description} No true pair's evidence can have come from the study's data."
    )
    if count := doubted.sum(dtype=int):
        description = (
            f"{whole.description} Of their {whole.positives.sum():,} true pairs, {count:,} are "
            f"left out, as neither right nor wrong. They rest only on {left_out(truth, origins)}."
        )
    return replace(whole, name=name, description=description, states=whole.states - 2 * doubted)


def _least_studied(main: EvaluationSet, labels: Labels) -> EvaluationSet:
    counts = labels.direct @ (~labels.ontology.is_root).astype(int)
    most = int(np.quantile(counts[main.genes][counts[main.genes] > 0], LEAST_STUDIED_SHARE))
    description = (
        f"The third of the {_noun(main)} with the fewest directly annotated terms (at most {most})."
    )
    return main.among((counts > 0) & (counts <= most), "least_studied", description)


def _experimental(main: EvaluationSet, labels: Labels, terms: pd.Index) -> EvaluationSet:
    shown = labels.where(labels.annotations["evidence"].isin(EXPERIMENTAL))
    # A term that a gene has on other evidence alone is neither a positive nor a negative.
    states = 2 * _states(shown, terms)[:, main.genes] - main.states
    description = f"The {_noun(main)} with experimental annotations, judged on those alone."
    return replace(main, states=states).among(shown.annotated, "experimental", description)

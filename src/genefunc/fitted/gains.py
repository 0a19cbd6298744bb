"""The model of gains, stored."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from genefunc.fitted.stacked import read_roles
from genefunc.learners.calibration import Calibration
from genefunc.learners.gains.history import History, direct_within
from genefunc.learners.gains.inputs import NetInputs
from genefunc.learners.gains.model import Gains, strongest_known
from genefunc.learners.gains.nets import HIDDEN, Nets
from genefunc.learners.stacked.copies import merged
from genefunc.learners.stacked.roles import Roles
from genefunc.learners.threads import Each
from genefunc.model.labels import Labels
from genefunc.store.objects import Training, write_parts
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_matrix

_ARRAYS = ["calibration", "of_small_terms", *(f"layer{n}" for n in range(len(HIDDEN) + 1))]


def write_gains(folder: Path, gains: Gains) -> None:
    arrays = gains.calibration.parameters, gains.of_small_terms.parameters, *gains.nets.layers
    write_parts(folder, dict(zip(_ARRAYS, arrays, strict=True)))


def read_gains(folder: Path) -> Gains:
    calibration, small, *layers = (read_matrix(folder / f"{name}.parquet") for name in _ARRAYS)
    return Gains(Nets(layers), Calibration(calibration), Calibration(small))


def history_of(labels: Labels, roles: Roles) -> History:
    """That which the model learns from and scores with. Copies of a gene are pooled."""
    return History.of(merged(labels, roles.originals), roles.seed)


class StoredGains:
    """`folders` is the part `gains_model`: `gains`, `training`, `weights` and the `as_new` shards.

    Genes are rows of the study, and scores are modelled terms by genes.
    """

    def __init__(self, folders: Mapping[str, Any]) -> None:
        self.gains, self.roles = read_gains(folders["gains"]), read_roles(folders["weights"])
        self.training, self.shards = Training.read(folders["training"]), folders["as_new"]

    @cached_property
    def inputs(self) -> NetInputs:
        labels = self.training.labels
        history = history_of(labels, self.roles)
        modelled = labels.ontology.ids.get_indexer(self.training.terms)
        return NetInputs(history, modelled, self.roles.folds)

    def as_new(self, genes: np.ndarray) -> np.ndarray:
        table, terms = ScoreTable(self.shards), self.training.terms
        rows = table.genes.get_indexer(self.training.genes[genes])
        return np.array([table.columns[term].read()[rows] for term in terms.tolist()])

    def of_training_genes(self, genes: np.ndarray, as_new: np.ndarray, each: Each) -> np.ndarray:
        """An annotated copy of a gene gets that gene's scores."""
        pooled = np.where(self.roles.annotated[genes], self.roles.originals[genes], genes)
        return self.gains.table(self.inputs, pooled, as_new, each=each)

    def of_test_genes(self, genes: np.ndarray, labels: Labels, each: Each) -> np.ndarray:
        """Each is told its own annotations, which `labels` has."""
        direct = direct_within(labels, self.training.labels)[genes]
        return self.gains.table(self.inputs, genes, self.as_new(genes), direct, each)

    def without_known(self, genes: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """For pairs, whose `terms` number the modelled ones: were the gene not annotated."""
        distinct, places = np.unique(genes, return_inverse=True)
        none = sparse.csr_array((len(distinct), len(self.inputs.terms)), dtype=np.float32)
        return self.gains.table(self.inputs, distinct, self.as_new(distinct), none)[terms, places]

    def strongest_known(self, genes: np.ndarray, terms: np.ndarray, labels: Labels) -> np.ndarray:
        """For new pairs, the gene's annotation that says most for the term.

        It is a position among the terms of `labels`, which has all genes' annotations, or -1.
        """
        own = self.training.labels
        found = strongest_known(self.inputs, direct_within(labels, own), genes, terms)
        return np.append(labels.ontology.ids.get_indexer(own.ontology.ids), -1)[found]

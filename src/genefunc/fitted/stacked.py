"""The model that scores genes as new, stored."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import logit

from genefunc.fitted.views import read_all_views
from genefunc.learners.calibration import Calibration
from genefunc.learners.stacked.combiner import Combiner
from genefunc.learners.stacked.kernels import weight_table
from genefunc.learners.stacked.learners import Learners
from genefunc.learners.stacked.meta_learner import FOLDS, HIDDEN, MetaLearner
from genefunc.learners.stacked.model import Stacked
from genefunc.learners.stacked.ridge import Triangle
from genefunc.learners.stacked.roles import HALVES, Roles
from genefunc.learners.stacked.views import View
from genefunc.store.folders import verify
from genefunc.store.objects import Training, write_parts
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_matrix, read_table, reading

Folders = Mapping[str, Any]
"""The part `stacked_model`: the folders `training`, `weights` and `combiners`, a list of `ridges`,
the `views` by dataset, and the shards of the `tables` by name. One folder may serve as several."""
SUREST = 1e-3
"""A table's probabilities are kept this far from 0 and 1, whose log-odds are infinite."""


def read_stacked(folders: Folders) -> Stacked:
    """A ridge's inverse is read when a gene first needs it."""
    folder = folders["combiners"]
    combiners = [
        Combiner([read_matrix(folder / f"{name}.parquet") for name in _layer_names(fold)])
        for fold in range(FOLDS)
    ]
    calibration = Calibration(read_matrix(folder / "calibration.parquet"))
    return Stacked(read_learners(folders), MetaLearner(combiners, calibration))


def write_combiners(folder: Path, meta: MetaLearner) -> None:
    write_parts(folder, {"calibration": meta.calibration.parameters})
    for fold, combiner in enumerate(meta.combiners):
        write_parts(folder, dict(zip(_layer_names(fold), combiner.layers, strict=True)))


def _layer_names(fold: int) -> list[str]:
    return [f"fold{fold}_layer{depth}" for depth in range(len(HIDDEN) + 1)]


def read_learners(folders: Folders) -> Learners:
    training = Training.read(folders["training"])
    return Learners(
        read_all_views(folders["views"]),
        training.labels,
        training.terms,
        read_tables(folders["tables"], training.terms),
        read_roles(folders["weights"]),
        read_weights(folders["weights"]),
        lambda ridge: read_inverse(folders["ridges"][ridge], ridge),
    )


def write_weights(
    folder: Path,
    roles: Roles,
    weights: Sequence[np.ndarray],
    views: Sequence[View],
    names: list[str],
) -> None:
    """`kernel_weights` is for people. The roles go with the weights, which depend on the folds."""
    named = list(zip(names, views, strict=True))
    by_half = {f"half{half}_weights": own for half, own in enumerate(weights)}
    tables = {"roles": pd.DataFrame(asdict(roles)), "kernel_weights": weight_table(weights, named)}
    write_parts(folder, {**by_half, **tables})


def read_weights(folder: Path) -> list[np.ndarray]:
    return [read_matrix(folder / f"half{half}_weights.parquet") for half in range(HALVES)]


def read_roles(folder: Path) -> Roles:
    columns: dict[str, Any] = {
        str(name): column.to_numpy()
        for name, column in read_table(folder / "roles.parquet").items()
    }
    return Roles(**{**columns, "seed": int(columns["seed"][0])})


def write_inverse(folder: Path, ridge: int, inverse: Triangle) -> None:
    """Parquet has no fast form for 16-bit numbers. Their high and low bytes compress best apart."""
    for byte, plane in enumerate(
        inverse.below.astype("<f2", copy=False).view("u1").reshape(-1, 2).T
    ):
        packed = pa.Codec("zstd", 1).compress(np.ascontiguousarray(plane))
        (folder / f"ridge{ridge}_byte{byte}.zst").write_bytes(packed)
    write_parts(folder, {f"ridge{ridge}_diagonal": inverse.diagonal})


def read_inverse(folder: Path, ridge: int) -> Triangle:
    diagonal = read_matrix(folder / f"ridge{ridge}_diagonal.parquet")
    planes = np.empty((math.comb(len(diagonal), 2), 2), np.uint8)
    for byte, plane in enumerate(planes.T):
        with reading(path := folder / f"ridge{ridge}_byte{byte}.zst"):
            verify(path)
            plane[:] = np.frombuffer(
                pa.Codec("zstd").decompress(path.read_bytes(), len(plane)), "u1"
            )
    return Triangle(planes.view("<f2").ravel(), diagonal)


class CrossValidated(ScoreTable):
    """The scores of genes taken as new, made fair for ranking the annotated ones."""

    def __init__(self, shards: Sequence[Path], roles: Roles) -> None:
        super().__init__(shards)
        self.roles, self.numbers = roles, {term: n for n, term in enumerate(self.terms.tolist())}

    def ranking(self, terms: Sequence[str] | pd.Index, dtype: type = np.float32) -> np.ndarray:
        block = super().ranking(terms, dtype)
        for scores, term in zip(block, terms, strict=True):
            scores[:] = self.roles.cross_validated(scores, self.numbers[term])
        return block


def read_tables(shards: Mapping[str, list[Path]], terms: pd.Index) -> dict[str, np.ndarray]:
    return {name: _as_log_odds(ScoreTable(own), terms) for name, own in shards.items()}


def _as_log_odds(table: ScoreTable, terms: pd.Index) -> np.ndarray:
    """Probabilities become log-odds. Other scores stay as they are, and missing ones are zero."""
    shares = all(
        not ((scores < 0) | (scores > 1)).any()
        for scores in map(table.ranking, table.blocks(terms))
    )
    blocks = (table.ranking(some) for some in table.blocks(terms))
    if shares:
        blocks = (logit(scores.clip(SUREST, 1 - SUREST)) for scores in blocks)
    return np.concatenate([np.nan_to_num(scores).astype(np.float16) for scores in blocks])

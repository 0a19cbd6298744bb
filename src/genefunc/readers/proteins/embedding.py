"""A study's `embedding`: a model, or the ready vectors of its proteins and of the references'."""

import re

import numpy as np
import pandas as pd

from genefunc.model.inputs import LanguageModel, ReadyVectors, ReferenceInputs
from genefunc.readers.datasets import matrices
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.formats.catalogue import named_reader
from genefunc.readers.datasets.measurements import mean_rows
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.genes.names import Names
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.proteins import language_model
from genefunc.readers.reading import Reading
from genefunc.store.digests import digest, file_checksum
from genefunc.study.datasets import DatasetFile
from genefunc.study.embedding import Embedding, VectorFile

MOST_WITHOUT_A_VECTOR = 0.05


def read_model(log: FileLog) -> LanguageModel:
    language_model.require_the_extra()
    width, layers = language_model.read_configuration(log.path)
    if not language_model.weights_in(log.path):
        raise log.error("has no weights: neither model.safetensors nor pytorch_model.bin")
    files = {file.name: file for file in language_model.model_files(log.path)}
    checksum = digest({name: file_checksum(file) for name, file in files.items()})
    source = log.source
    source.format, source.summary = "ESM-2", f"{counted(layers, 'layer')} of width {width}"
    source.release = log.path.name if re.fullmatch(r"[0-9a-f]{40}", log.path.name) else ""
    source.sha256, source.origins = checksum, ["sequence"]
    return LanguageModel(files, checksum, width, layers)


def read_vectors(
    keys: Embedding,
    proteins: pd.DataFrame,
    names: Names,
    reference: ReferenceInputs,
    reading: Reading,
) -> ReadyVectors:
    assert keys.proteins
    own = _read([keys.proteins], names, proteins["protein"], reading)
    used = reference.labels.genes
    known_names = Names.of_ids(reference.proteins.index, "no reference has the protein")
    known = _read(keys.references, known_names, used.to_series(), reading, own.shape[1])
    return ReadyVectors(own, known)


def _read(
    files: list[VectorFile], names: Names, wanted: pd.Series, reading: Reading, width: int = 0
) -> np.ndarray:
    """A row for each of the `wanted` proteins, which are indexed by gene. NaN if there is none."""
    genes, values, ids = [], [], []
    for file in files:
        log = reading.open(file)
        matrix = DatasetFile.model_construct(file.model_fields_set, kind="matrix", **dict(file))
        matrix._given = file._given
        data = OpenFile(matrix, matrix, log, names, reading.open)
        grid = (named_reader(data) or matrices.read_plain)(data)
        assert isinstance(grid, Grid)
        if (width := width or len(grid.features)) != len(grid.features):
            raise log.error(
                f"its vectors have {counted(len(grid.features), 'number')}, and the study's "
                f"{width:,}. All must come from one model"
            )
        rows = wanted.index.get_indexer(names.ids)[grid.genes]
        kept = (rows >= 0) & np.isfinite(grid.values).all(axis=1)
        log.drop_rows(((rows >= 0) & ~kept).sum(), "the vector has a blank")
        genes.append(rows[kept])
        values.append(grid.values[kept])
        ids.append(np.asarray(grid.ids if grid.ids is not None else names.ids[grid.genes])[kept])
        log.source.summary = f"{counted(kept.sum(), 'vector')} of {counted(width, 'number')}"
        log.source.origins = ["sequence"]
    rows = np.concatenate(genes)
    # The isoform that stands for a gene gives its vector. Failing that, the others are averaged.
    is_own = np.concatenate(ids) == wanted.to_numpy()[rows]
    chosen = is_own | ~np.isin(rows, rows[is_own])
    vectors = np.full((len(wanted), width), np.nan, np.float32)
    if chosen.any():
        found, means = mean_rows(rows[chosen], np.concatenate(values)[chosen])
        vectors[found] = means
    if len(lacking := wanted[np.isnan(vectors[:, 0])]):
        cause = f"{len(lacking):,} of {len(wanted):,} proteins have no vector ({examples(lacking)})"
        if len(lacking) > MOST_WITHOUT_A_VECTOR * len(wanted):
            raise log.error(f"{cause}; at most {MOST_WITHOUT_A_VECTOR:.0%} may lack one")
        log.warn(f"{cause}, and count as average proteins.")
    return vectors

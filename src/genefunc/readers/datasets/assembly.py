"""Build a dataset from its files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals
from scipy import sparse

from genefunc.model.datasets import Dataset
from genefunc.model.origins import Origin
from genefunc.model.preprocess import MIN_NONZEROS
from genefunc.readers.datasets import edges
from genefunc.readers.datasets.dense import read_dense
from genefunc.readers.datasets.entries import (
    Edges,
    Grid,
    Pairs,
    has_bounds,
    kept_by_value,
    within_bounds,
)
from genefunc.readers.datasets.formats import data_format
from genefunc.readers.datasets.measurements import pivoted, prepared
from genefunc.readers.datasets.origins import describe_origins, origins_of_features
from genefunc.readers.datasets.pairs import read_gmt, read_interproscan, read_pairs
from genefunc.readers.datasets.timecourse import as_profiles, with_series
from genefunc.readers.genes.columns import open_table
from genefunc.readers.genes.names import Names
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.table import Table
from genefunc.study.datasets import DataFile, DatasetFile

_TITLES = {
    "gmt": "GMT",
    "pcl": "PCL",
    "biogrid": "BioGRID",
    "string": "STRING links",
    "interproscan": "InterProScan TSV",
    "blast": "BLAST or DIAMOND hits",
}
_EDGE_READERS = {
    "pairs": edges.read_edge_list,
    "dense": edges.read_adjacency,
    "biogrid": edges.read_biogrid,
    "string": edges.read_string,
    "blast": edges.read_blast,
}


@dataclass(frozen=True)
class Part:
    """What one file gives to its dataset."""

    content: Pairs | Edges | Grid
    directed: bool
    origins: frozenset[Origin]


def read_part(file: DataFile, dataset: DatasetFile, log: FileLog, names: Names) -> Part:
    table = open_table(file, log, names)
    kind = "matrix" if dataset.kind == "timecourse" else dataset.kind
    layout = data_format(table, file, kind, names)
    plain = {
        "dense": "a row per gene",
        "pairs": "an edge a row" if dataset.kind == "network" else "pairs",
    }
    log.source.format = _TITLES.get(layout) or f"{table.description}, {plain[layout]}"
    content: Pairs | Edges | Grid
    if kind == "matrix":
        content = _measurements(table, dataset, layout, names)
    elif dataset.kind == "sets":
        content = _memberships(table, file, layout, names)
        log.source.summary = counted(len(content.genes), "pair")
    else:
        content = _between_genes(_EDGE_READERS[layout](table, file, names), log)
        log.source.summary = counted(len(content.weights), "row")
    origins = set(file.origin or dataset.origin or _origins(content, layout, dataset.kind))
    origins |= {"sequence"} if file.orthologs else set()
    log.source.origins = sorted(origins)
    log.note(describe_origins(origins))
    return Part(content, file.directed, frozenset(origins))


def _origins(content: Pairs | Edges | Grid, layout: str, kind: str) -> set[Origin]:
    if layout in ("interproscan", "blast"):
        return {"sequence"}
    if layout == "pcl" or kind == "timecourse":
        return {"expression"}
    if isinstance(content, Pairs):
        return origins_of_features(content.features.remove_unused_categories().categories)
    return {"interactions" if layout == "biogrid" else "unknown"}


def _measurements(table: Table, file: DatasetFile, layout: str, names: Names) -> Grid:
    if layout == "pairs":
        grid = pivoted(read_pairs(table, file, names, measured=True), table.log)
    else:
        grid = read_dense(table, file, names)
    if file.kind == "timecourse":
        in_logs = file.model_copy(update={"transform": "none"})
        return prepared(as_profiles(grid, file, table.log), in_logs, table.log, None)
    # Expression Atlas leaves a cell blank where a gene is not expressed.
    is_atlas = any("Expression Atlas" in line for line in table.comments)
    return prepared(grid, file, table.log, 0 if is_atlas and file.fill is None else file.fill)


def _memberships(table: Table, file: DataFile, layout: str, names: Names) -> Pairs:
    if layout in ("dense", "pcl"):
        grid = read_dense(table, file, names, flags_first=not has_bounds(file))
        if not has_bounds(file) and np.nan_to_num(grid.values % 1).any():
            cause = (
                "holds fractions; give `kind: matrix`, or say with `at_least` or `at_most` which "
                "values count"
            )
            raise table.log.error(cause)
        return grid.pairs(within_bounds(grid.values, file))
    if layout == "gmt":
        pairs = read_gmt(table, names)
    elif layout == "interproscan":
        pairs = read_interproscan(table, file, names)
    else:
        pairs = read_pairs(table, file, names, measured=False)
    if pairs.values is None:
        if has_bounds(file):
            raise table.log.error("has no values to which `at_least` and `at_most` could apply")
        return pairs[pairs.genes >= 0]
    return pairs[kept_by_value(pairs.values, file, table.log)]


def _between_genes(found: Edges, log: FileLog) -> Edges:
    known = (found.sources >= 0) & (found.targets >= 0)
    loops = known & (found.sources == found.targets)
    log.drop_rows(loops.sum(), "the edge joins a gene to itself")
    return found[known & ~loops]


def without_terms(part: Part, are_terms: Callable[[pd.Index], np.ndarray], log: FileLog) -> Part:
    """Features that are terms of the ontology would hand a learner its labels, test genes' too."""
    found = part.content
    if isinstance(found, Edges):
        return part
    if isinstance(found, Pairs):
        found = replace(found, features=found.features.remove_unused_categories())
    names = found.features.categories if isinstance(found, Pairs) else pd.Index(found.features)
    if not (marked := are_terms(names)).any():
        return part
    why = "would give the labels away; `keep_terms: true` uses them all the same"
    if marked.all():
        raise log.error(f"its features ({examples(names)}) are terms of the ontology, and {why}")
    log.warn(
        f"Left out {marked.sum():,} of its {len(names):,} features ({examples(names[marked])}). "
        f"Terms of the ontology {why}."
    )
    if isinstance(found, Grid):
        kept = Grid(found.genes, names[~marked].tolist(), found.values[:, ~marked])
        return replace(part, content=kept)
    dropped = marked[found.features.codes]
    log.drop(pd.Series(found.features[dropped]), "the feature is a term of the ontology")
    return replace(part, content=found[~dropped])


def assemble(file: DatasetFile, parts: Sequence[Part], ids: pd.Index, log: FileLog) -> Dataset:
    """Join the parts. `ids` gives each gene's number its ID."""
    origins = sorted({origin for part in parts for origin in part.origins})
    return replace(_joined(file, parts, ids, log), origins=tuple(origins))


def _joined(file: DatasetFile, parts: Sequence[Part], ids: pd.Index, log: FileLog) -> Dataset:
    contents = [part.content for part in parts]
    if isinstance(grid := contents[0], Grid):
        order = ids[grid.genes].argsort()
        features = pd.Index(grid.features, dtype=str)
        dataset = Dataset("matrix", ids[grid.genes[order]], features, grid.values[order])
        log.source.summary = f"{counted(len(order), 'gene')} by {counted(len(features), 'column')}"
        return with_series(dataset) if file.kind == "timecourse" else dataset
    if file.kind == "sets":
        dataset = _sets([content for content in contents if isinstance(content, Pairs)], ids)
    else:
        dataset = _network(parts, ids)
    members = (dataset.values != 0).sum(axis=0)
    rare = members < MIN_NONZEROS
    if rare.all():
        noun = "set has" if file.kind == "sets" else "gene is joined to"
        raise log.error(
            f"is empty, or nearly: no {noun} {MIN_NONZEROS} or more of the study's genes"
        )
    if rare.any():
        unused = counted(rare.sum(), "set" if file.kind == "sets" else "partner")
        log.note(f"{unused} of under {MIN_NONZEROS} genes will not be used.")
    sets, links = counted(len(members), "set"), counted(members.sum() // 2, "edge")
    size = f"in {sets}" if file.kind == "sets" else f"joined by {links}"
    log.source.summary = f"{counted(len(dataset.genes), 'gene')} {size}"
    return dataset


def _sets(parts: Sequence[Pairs], ids: pd.Index) -> Dataset:
    features = union_categoricals([part.features for part in parts])
    genes, rows = _used(np.concatenate([part.genes for part in parts]), ids)
    names, columns = _used(features.codes, features.categories)
    values = _strongest(rows, columns, np.ones(len(rows), np.float32), (len(genes), len(names)))
    return Dataset("sets", genes, names, values)


def _network(parts: Sequence[Part], ids: pd.Index) -> Dataset:
    """Each edge stands in the rows of both its genes, in the column of the partner and type."""
    ends, partners, weights, types = [], [], [], []
    for part in parts:
        found = part.content
        assert isinstance(found, Edges)
        kinds = found.types
        if kinds is None:
            kinds = pd.Categorical.from_codes(np.zeros(len(found.weights), np.int8), [""])
        # Files may weigh on different scales.
        scale = found.weights.max(initial=1) if len(parts) > 1 else 1
        ends += [found.sources, found.targets]
        partners += [found.targets, found.sources]
        weights += [found.weights / scale] * 2
        for way in ("out", "in") if part.directed else ("", ""):
            types.append(
                kinds.rename_categories([f"{kind} {way}".strip() for kind in kinds.categories])
            )
    genes, rows = _used(np.concatenate(ends), ids)
    _, others = _used(np.concatenate(partners), ids)
    kinds = union_categoricals(types, sort_categories=True)
    count = len(kinds.categories)
    keys = others if count == 1 else others.astype(np.int64) * count + kinds.codes
    columns, used = (keys, np.arange(len(genes))) if count == 1 else pd.factorize(keys, sort=True)
    names = (genes[used // count] + "\t" + kinds.categories[used % count]).str.removesuffix("\t")
    values = _strongest(rows, columns, np.concatenate(weights), (len(genes), len(names)))
    return Dataset("network", genes, names.rename(None), values)


def _used(numbers: np.ndarray, names: pd.Index) -> tuple[pd.Index, np.ndarray]:
    """The names that occur, sorted, and each number's place among them."""
    used = np.flatnonzero(np.bincount(numbers, minlength=len(names)))
    used = used[names[used].argsort()]
    places = np.zeros(len(names), np.int32)
    places[used] = np.arange(len(used))
    return names[used], places[numbers]


def _strongest(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """A cell that is given several times takes its largest value."""
    # Positive floats order as their bits do, so one sort orders each row by column and value.
    packed = columns.astype(np.uint64) << np.uint64(32) | values.astype(np.float32).view(np.uint32)
    by_row = sparse.csr_array(
        (packed, (rows, np.arange(len(rows), dtype=np.int32))), (shape[0], len(rows))
    )
    packed, starts = by_row.data, by_row.indptr
    for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        packed[start:end].sort()
    columns = (packed >> np.uint64(32)).astype(np.int32)
    last = np.ones(len(packed), bool)
    last[:-1] = columns[1:] != columns[:-1]
    last[starts[1:] - 1] = True
    ends = np.concatenate([[0], np.cumsum(last, dtype=np.int32)[starts[1:] - 1]]).astype(np.int32)
    return sparse.csr_array(
        (packed[last].astype(np.uint32).view(np.float32), columns[last], ends), shape
    )

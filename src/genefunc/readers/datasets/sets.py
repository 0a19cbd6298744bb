"""Datasets of the kind `sets`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from genefunc.model.datasets import Dataset
from genefunc.readers.datasets import headers
from genefunc.readers.datasets.account import Account, find_gene_column, genes_repeat
from genefunc.readers.datasets.dense import read_dense
from genefunc.readers.datasets.entries import Grid, Pairs, kept_by_value, within_bounds
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.origins import origins_of_features
from genefunc.readers.datasets.pairs import read_pairs
from genefunc.readers.datasets.sparse_tables import check_columns, strongest, used_names
from genefunc.readers.log import counted


def read_plain(data: OpenFile) -> Pairs | Grid:
    is_dense = data.file.format == "dense" or (not data.file.format and _is_dense(data))
    data.take_for(f"{data.table.description}, {'a row per gene' if is_dense else 'pairs'}")
    return read_dense(data, flags_first=not data.file.has_bounds) if is_dense else read_pairs(data)


def _is_dense(data: OpenFile) -> bool:
    """Whether each column is a set, rather than each row a gene and a set's name."""
    table, file = data.table, data.file
    if file.columns or file.feature or file.value or file.group:
        return bool(file.columns)
    gene = find_gene_column(data)
    account = Account(data, gene=gene)
    if len(account.free) > 1:
        account.leave_out(account.identifiers(), "")
    texts, numbers = account.of_kind("text"), account.of_kind("number")
    flags = account.of_kind("binary", "yes/no", "blank")
    if not numbers and not flags:
        return False
    if texts:
        sets = flags + numbers * file.has_bounds
        return len(sets) > len(texts) + file.has_bounds and not genes_repeat(data, gene)
    if not numbers or not table.is_whole(numbers[0]) or len(account.free) > 2:
        return True
    return len(account.free) == 2 and not (
        genes_repeat(data, gene) or account.headed(headers.WEIGHT, headers.CHANCE)
    )


def finish(found: Pairs | Grid, data: OpenFile) -> Pairs:
    file, log = data.file, data.log
    if isinstance(found, Grid):
        if not file.has_bounds and np.nan_to_num(found.values % 1).any():
            raise log.error(
                "holds fractions; give `kind: matrix`, or say with `at_least` or `at_most` which "
                "values count"
            )
        pairs = found.pairs(within_bounds(found.values, file))
    elif found.values is not None:
        pairs = found[kept_by_value(found.values, file, log)]
    elif file.has_bounds and not found.is_chosen:
        raise log.error("has no values to which `at_least` and `at_most` could apply")
    else:
        pairs = found[found.genes >= 0]
    data.origins = data.origins or origins_of_features(pairs.feature_names())
    log.source.summary = counted(len(pairs.genes), "pair")
    return pairs


def join(parts: Sequence[tuple[Pairs, OpenFile]], ids: pd.Index) -> Dataset:
    """A gene is in a set if any of its rows or isoforms is."""
    features = union_categoricals([pairs.features for pairs, _ in parts])
    genes, rows = used_names(np.concatenate([pairs.genes for pairs, _ in parts]), ids)
    names, columns = used_names(features.codes, features.categories)
    values = strongest(rows, columns, np.ones(len(rows), np.float32), (len(genes), len(names)))
    log = parts[0][1].log
    check_columns(values, "set has", log)
    log.source.summary = f"{counted(len(genes), 'gene')} in {counted(len(names), 'set')}"
    return Dataset("sets", genes, names, values)

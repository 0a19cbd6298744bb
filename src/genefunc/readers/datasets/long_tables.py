"""Tables of measurements with a gene, a sample and a value in each row."""

import numpy as np
import pandas as pd

from genefunc.readers import limits
from genefunc.readers.datasets import headers
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.measurements import mean_rows, note_averaged
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.pairs import pair_columns, resolved, with_features
from genefunc.readers.datasets.value_column import value_columns
from genefunc.readers.tables.cells import exploded


def read_long(data: OpenFile) -> Grid:
    """Several values of one ID and sample give their mean."""
    table, account = data.table, pair_columns(data, is_measured=True)
    if "value" not in account.roles:
        candidates = value_columns(account)
        named = [j for j in candidates if table.find("value") == j] or candidates
        if not named:
            raise data.log.error("has 0 columns of values; name one with `value`")
        if len(named) > 1:
            readings = {f"values from {table.label(j)}": {"value": table.key_of(j)} for j in named}
            account.ask(f"the values could be in any of {account.labels(named)}", readings)
        account.take("value", named[0])
    account.close("beside the gene, the feature and the value")

    rows = with_features(exploded(table.read(account.roles), "gene", table.list_pattern), data)
    pairs = resolved(rows, data)
    rows, pairs = rows[pairs.genes >= 0], pairs[pairs.genes >= 0]
    ids = rows["gene"].array.remove_unused_categories()
    features = pairs.features.remove_unused_categories()
    shape = len(ids.categories), len(features.categories)
    if shape[0] * shape[1] > limits.MATRIX_VALUES:
        raise data.log.error(
            f"spans over {limits.MATRIX_VALUES:,} values, the limit; is it of `kind: sets`?"
        )
    keys = ids.codes.astype(np.int64) * shape[1] + features.codes
    note_averaged(keys, data.log)
    cells, means = mean_rows(keys, table.numbers(rows["value"], account.roles["value"])[:, None])
    values, genes = np.full(shape, np.nan, np.float32), np.zeros(shape[0], pairs.genes.dtype)
    values.flat[cells], genes[ids.codes] = means[:, 0], pairs.genes
    of_transcripts = headers.is_of_transcripts(table, account.roles["gene"])
    names = features.categories.tolist()
    return Grid(genes, names, values, pd.Categorical(ids.categories), None, of_transcripts)

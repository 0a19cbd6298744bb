"""Columns of text held as categories, so that work on text is done once per distinct cell."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers.tables.rows import ranges, tidy

ANY_SEPARATOR = r"[|;,]|///"
"""What usually stands between the identifiers of a list."""


def encode(cells: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct cells, and each cell's place among them."""
    encoded = cells.dictionary_encode()
    codes = encoded.indices.to_numpy()
    return encoded.dictionary, codes.astype(np.min_scalar_type(len(encoded.dictionary)))


def categorical(parts: Sequence[tuple[pa.Array, np.ndarray]]) -> pd.Categorical:
    """Join encoded blocks into one column, with tidy and sorted categories."""
    distinct, places = encode(tidy(pa.concat_arrays([cells for cells, _ in parts])))
    order = pc.sort_indices(distinct).to_numpy()
    places = np.argsort(order).astype(np.min_scalar_type(-len(order) - 1))[places]
    starts = np.cumsum([0] + [len(cells) for cells, _ in parts])
    codes = [places[start:][part] for start, (_, part) in zip(starts, parts, strict=False)]
    categories = pd.Index(distinct.take(order).to_pandas(), dtype=str)
    return pd.Categorical.from_codes(np.concatenate(codes), categories, validate=False)


def from_codes(texts: Sequence[str] | pd.Index, codes: np.ndarray) -> pd.Categorical:
    """The column `texts[codes]`, where `texts` may repeat."""
    return categorical([(pa.array(list(texts), pa.string()), codes)])


def per_cell(
    column: pd.Series, function: Callable[[str], object], dtype: type = bool
) -> np.ndarray:
    """A function's value for each cell."""
    values: np.ndarray = np.array(
        [function(text) for text in column.cat.categories.tolist()], dtype
    )
    return values[column.cat.codes.to_numpy()]


def rewritten(column: pd.Series, function: Callable[[str], str]) -> pd.Series:
    texts = [function(text) for text in column.cat.categories.tolist()]
    return pd.Series(from_codes(texts, column.cat.codes.to_numpy()), column.index)


def either(first: np.ndarray, one: pd.Series, other: pd.Series) -> pd.Series:
    """The cell of `one` in the rows marked by `first`, and else that of `other`."""
    texts = one.cat.categories.append(other.cat.categories)
    shifted = other.cat.codes.to_numpy(np.int64) + len(one.cat.categories)
    return pd.Series(from_codes(texts, np.where(first, one.cat.codes, shifted)), one.index)


def exploded(
    frame: pd.DataFrame, name: str, split: str | Callable[[str], list[str]] | None
) -> pd.DataFrame:
    """A row for each item of the lists in a column. An empty list leaves one blank cell.

    `split` is the pattern of the separator, or a function. With None, there are no lists.
    """
    if split is None:
        return frame
    texts = pa.array(frame[name].cat.categories.tolist(), pa.string())
    if isinstance(split, str):
        lists = pc.split_pattern_regex(texts, split)
    else:
        lists = pa.array([split(text) or [""] for text in texts.to_pylist()], pa.list_(pa.string()))
    items, owners = tidy(lists.flatten()), lists.value_parent_indices().to_numpy()
    if items.equals(texts):
        return frame
    kept = pc.not_equal(items, "").to_numpy(zero_copy_only=False)
    kept[lists.offsets.to_numpy()[:-1]] |= np.bincount(owners[kept], minlength=len(texts)) == 0
    counts = np.bincount(owners[kept], minlength=len(texts))
    codes = frame[name].cat.codes.to_numpy()
    places = ranges((np.cumsum(counts) - counts)[codes], counts[codes])
    longer = frame.iloc[np.repeat(np.arange(len(frame)), counts[codes])]
    return longer.assign(**{name: categorical([(items.filter(kept), places)])})


def split_list(text: str) -> list[str]:
    return [item.strip() for item in re.split(ANY_SEPARATOR, text)]


def joined(one: pd.Series, separator: str, other: pd.Series) -> pd.Series:
    """Each row's two cells, with the separator between them."""
    count = len(other.cat.categories)
    codes, pairs = pd.factorize(one.cat.codes.to_numpy(np.int64) * count + other.cat.codes)
    texts = one.cat.categories[pairs // count] + separator + other.cat.categories[pairs % count]
    return pd.Series(from_codes(texts, codes), one.index)

"""GMT: a set's name, its description and its genes in each row."""

from genefunc.readers.datasets.entries import Pairs
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.pairs import read_sets, resolved, with_features


def recognises(data: OpenFile) -> bool:
    return data.table.ragged


def read(data: OpenFile) -> Pairs:
    data.take_for("GMT")
    rows = read_sets(data.table)
    # A description that most sets share, such as their source, names none of them.
    if 2 * rows["title"].nunique() > rows["feature"].nunique():
        data.name_features(rows["feature"], rows["title"])
    return resolved(with_features(rows, data), data)

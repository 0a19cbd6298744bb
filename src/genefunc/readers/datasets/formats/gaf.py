"""A GAF as a dataset, which is of use where its ontology is not the one that is predicted."""

import re

from genefunc.readers.datasets.entries import Pairs
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.pairs import resolved, with_features
from genefunc.readers.tables.cells import per_cell

_TAXON = 12


def recognises(data: OpenFile) -> bool:
    table = data.table
    if any(line.startswith("##gff-version") for line in table.comments):
        raise data.log.error("holds gene models, which are no data; give it as the study's `genes`")
    if table.ragged or table.width < 15 or data.file.feature:
        return False
    return all(cell.lower().startswith("taxon:") for cell in table.sample[:, _TAXON])


def read(data: OpenFile) -> Pairs:
    data.take_for("GAF")
    if data.table.width <= _TAXON:
        raise data.table.too_narrow()
    if data.table.has_header and re.search(r":\d", data.table.names[4]):
        data.table.name_columns([""] * data.table.width)
    columns = {"gene": data.best_column([1, 2]), "qualifier": 3, "feature": 4}
    rows = data.table.read(columns, needed=_TAXON)
    negated = per_cell(rows["qualifier"], lambda cell: "NOT" in re.split(r"\W", cell.upper()))
    data.log.drop_rows(negated.sum(), "the annotation is negated by NOT")
    return resolved(with_features(rows[~negated], data), data)

"""The rows of an annotation file, in whichever format it has.

Each reader gives categorical columns, indexed by line: `gene` and `term`, and where the file has
them `evidence`, `qualifier`, `date`, `reference`, `aspect`, `taxon`, `symbol` and `synonyms`. Genes
and terms are as the file spells them.
"""

import numpy as np
import pandas as pd

from genefunc.readers.datasets.dense import read_grid
from genefunc.readers.datasets.pairs import read_sets
from genefunc.readers.genes.columns import gene_column, open_table
from genefunc.readers.genes.names import Names
from genefunc.readers.log import FileLog, examples
from genefunc.readers.tables.cells import from_codes
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.formats import read_format, recognise_format
from genefunc.readers.terms.gaf import is_gaf, is_gpad, read_gaf, read_gpad
from genefunc.readers.terms.own_table import read_own_table
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.readers.uniprot import is_uniprot_text, read_go_lines
from genefunc.study.sources import AnnotationFile


def read_annotation_rows(
    file: AnnotationFile, log: FileLog, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    if not file.format and is_uniprot_text(file, log):
        return read_go_lines(file, log)
    table, stated = open_table(file, log, names), file.format
    if table.ragged:
        log.source.format = "GMT"
        return read_sets(table).drop(columns="title").rename(columns={"feature": "term"})
    if stated == "gaf" or (not stated and is_gaf(table)):
        return read_gaf(table, names)
    if stated == "gpad" or (not stated and is_gpad(table)):
        return read_gpad(table, names)
    if found := recognise_format(table, stated):
        return read_format(table, found, file, names)
    if stated == "matrix" or (not stated and _is_matrix(table, vocabulary)):
        return _matrix(table, file, names, vocabulary)
    if file.header is None and any(map(vocabulary.knows, table.names)):
        table = open_table(file.model_copy(update={"header": False}), log, names)
    return read_own_table(table, file, names, vocabulary)


def _is_matrix(table: Table, vocabulary: Vocabulary) -> bool:
    """Whether the terms are across the top, and in no column."""
    top = table.top_row()[:200]
    below = table.sample[1:20, :60].ravel()
    is_headed = 2 * sum(map(vocabulary.is_named_in, top)) >= len(top)
    return is_headed and len(below) > 0 and not any(map(vocabulary.has_ids, below))


def _matrix(
    table: Table, file: AnnotationFile, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    table.log.source.format = f"{table.description}, genes by terms"
    table.take_header()
    columns = [j for j, name in enumerate(table.names) if vocabulary.has_ids(name)]
    if not columns:
        raise table.log.error(
            f"its header has no term of the ontology, only {examples(table.names)}"
        )
    gene = gene_column(table, names, file.gene, *columns)
    if others := sorted(set(table.usable) - {gene, *columns}):
        table.log.note(
            f"Did not use {examples(map(table.label, others), 8)}: not headed by a term."
        )
    grid = read_grid(table, names, gene, columns)
    if not np.isin(np.nan_to_num(grid.values), (-1, 0, 1)).all():
        raise table.log.error(
            "a matrix of labels should hold 1 where a gene has a term, and else 0 or -1"
        )
    pairs = grid.pairs(grid.values > 0)
    return pd.DataFrame({"gene": from_codes(names.ids, pairs.genes), "term": pairs.features})

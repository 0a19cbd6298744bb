"""A writer for each plain table. Each returns the number of gene-term pairs that it wrote."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.errors import GenefuncError
from genefunc.export.selection import Selection
from genefunc.output.spreadsheet import (
    MAX_ROWS,
    as_text,
    with_safe_text,
    write_cells,
    write_tsv,
    write_unquoted,
)
from genefunc.output.workbook import write_sheet
from genefunc.report.pairs import without
from genefunc.report.standing import KNOWN, curated, direct_labels

CAFA_TERMS_PER_GENE = 1500


def _pairs(selection: Selection, matrix: sparse.csr_array) -> pd.DataFrame:
    """A row for each entry, by gene and then by term."""
    entries = matrix.tocsr().sorted_indices().tocoo()
    terms = selection.ontology.terms
    columns = {
        "gene": selection.gene_names.array[entries.row],
        "symbol": selection.results.genes["symbol"].array[entries.row],
        "term": terms.index.array[entries.col],
        "name": terms["name"].array[entries.col],
        "aspect": terms["aspect"].array[entries.col],
    }
    return pd.DataFrame(columns | {"precision": entries.data.astype(np.float32)})


def _table(selection: Selection) -> pd.DataFrame:
    """The evidence code keeps predictions from counting as labels if the table is read back."""
    table = _pairs(selection, selection.candidates).assign(status="predicted", evidence="IEA")
    if selection.with_known:
        # Both are in order of gene and term.
        statuses = direct_labels(selection.labels.annotations)["status"].to_numpy()
        known = _pairs(selection, selection.labels.direct).assign(
            precision=np.nan, status=statuses, evidence=np.where(statuses == KNOWN, "", "IEA")
        )
        table = pd.concat([known, table])
    return table.sort_values(
        ["gene", "status", "precision", "term"], ascending=[True, True, False, True]
    )


def write_table(selection: Selection, path: Path) -> int:
    write_tsv(path, table := _table(selection))
    return len(table)


def write_workbook(selection: Selection, path: Path) -> int:
    if len(table := _table(selection)) > MAX_ROWS:
        raise GenefuncError(f"A sheet cannot hold {len(table):,} rows; raise --min-precision.")
    write_sheet(path, table.astype({"precision": float}).round(4), "annotations")
    return len(table)


def _gene_sets(selection: Selection) -> pd.DataFrame:
    """Enrichment tools that know no ontology need each term to hold its descendants' genes."""
    pairs = selection.closed(selection.stated) if selection.with_known else selection.candidates
    return _pairs(selection, pairs).sort_values("term", kind="stable")


def write_gmt(selection: Selection, path: Path) -> int:
    pairs = with_safe_text(_gene_sets(selection)[["term", "name", "gene"]])
    sets = pairs.groupby(["term", "name"])["gene"]
    write_cells(path, ([*key, *genes.tolist()] for key, genes in sets))
    return len(pairs)


def write_clusterprofiler(selection: Selection, path: Path) -> int:
    write_tsv(path, pairs := _gene_sets(selection)[["term", "gene", "name"]])
    return len(pairs)


def write_topgo(selection: Selection, path: Path) -> int:
    genes = (pairs := _pairs(selection, selection.stated)).groupby("gene")["term"]
    write_unquoted(path, genes.agg(lambda terms: ", ".join(terms.tolist())).reset_index())
    return len(pairs)


def write_cafa(selection: Selection, path: Path) -> int:
    """Nothing that is known of a test gene has a say, so that a CAFA evaluator can judge it."""
    of_training = sparse.diags_array(~selection.results.training.is_test, dtype=bool)
    known = selection.closed(of_training @ curated(selection.labels))
    scores = without(selection.confident, known + of_training @ selection.ruled_out)
    entries = (scores + known if selection.with_known else scores).tocsr().sorted_indices().tocoo()
    # By position, since a proteome has millions of pairs and names are slow to sort.
    order = np.lexsort((-entries.data, entries.row))
    place = np.arange(len(order)) - np.searchsorted(entries.row, entries.row)
    order = order[place < CAFA_TERMS_PER_GENE]
    genes, terms = as_text(selection.gene_names), as_text(selection.ontology.ids)
    rounded = (f"{score:.3g}" for score in entries.data[order].tolist())
    rows = zip(genes[entries.row[order]], terms[entries.col[order]], rounded, strict=True)
    write_cells(path, rows)
    return len(order)


WRITERS = {
    "tsv": write_table,
    "xlsx": write_workbook,
    "gmt": write_gmt,
    "clusterprofiler": write_clusterprofiler,
    "topgo": write_topgo,
    "cafa": write_cafa,
}

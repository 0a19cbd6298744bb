"""The genes that a user wants exported."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from genefunc.errors import GenefuncError
from genefunc.readers.genes.gene_list import names_in, read_gene_list
from genefunc.readers.log import counted, examples
from genefunc.report.matching import match_names, names_of
from genefunc.results import Results


def chosen_genes(
    results: Results, given: Sequence[str], column: str | int | None
) -> tuple[np.ndarray, list[str]]:
    """The positions of the genes that are named, or listed in files; and what became of others."""
    names, listed, notes = names_of(results), list[str](), list[str]()
    for item in given:
        # A name that is no gene's and has a file's ending is taken for a mistyped file.
        is_file = re.search(r"(?i)/|\.(txt|[ct]sv|xlsx|gmt|list|gz)$", item)
        if os.path.isfile(item) or (is_file and not names.knows([item])[0]):  # noqa: PTH113
            own, more = read_gene_list(Path(item), names, column)
            listed, notes = listed + own, notes + more
        else:
            listed += names_in([item], names)
    matches = match_names(listed or [""], names, results.symbols)
    used = matches[matches["status"] == "used"]
    if used.empty:
        raise GenefuncError(
            f"--genes names no gene of the study. It has {examples(listed[:4])} where the study "
            f"has {examples(results.genes.index[:4])}."
        )
    notes.append(f"Kept {counted(len(used), 'gene')} of the study's {len(results.genes):,}.")
    for status, rows in matches[matches["gene"] == ""].groupby("status"):
        notes.append(f"Left out {counted(len(rows), 'name')}: {status} ({examples(rows['name'])}).")
    if len(doubtful := used[used["matched_as"].str.contains("synonym|case")]):
        taken = doubtful["name"] + " as " + doubtful["symbol"]
        notes.append(
            f"Matched {counted(len(doubtful), 'name')} by a synonym or in another case "
            f"({examples(taken, 8)})."
        )
    return np.sort(results.genes.index.get_indexer(used["gene"])), notes

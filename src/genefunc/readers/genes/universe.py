"""Refuse a set of gene IDs in which one gene would count several times."""

from collections.abc import Mapping

import pandas as pd

from genefunc.readers.genes.identifiers import PROTEIN, kinds_of
from genefunc.readers.genes.isoforms import PRODUCT_ID, doubtful_isoforms
from genefunc.readers.genes.letter_case import twins
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.readings import unclear
from genefunc.study.sources import GeneTable

_MOST_TWINS = 0.1
"""About one in fifty of the fly's symbols differs from another only in case."""
_COPIES = "would give each other's labels away"
_BY_GENE = "a GFF3 or GTF file, or a table with a column of genes and one of transcripts"


def refuse_copies_in_table(symbols: pd.Series, file: GeneTable, log: FileLog) -> None:
    """`symbols` is indexed by the table's IDs."""
    ids = symbols.index
    each_a_gene = {"each ID is a gene of its own": {"as_written": True}}
    if alike := doubtful_isoforms(ids) or _products_of_one_gene(symbols):
        doubt = (
            f"its IDs ({examples(alike, 4)}) look like isoforms, and those of one gene {_COPIES}. "
            f"If they are, give as `genes` {_BY_GENE}"
        )
        raise unclear(file, log, doubt, each_a_gene)
    if len(alike_ids := twins(ids)) > max(_MOST_TWINS * len(ids), 10):
        doubt = (
            f"{counted(len(alike_ids), 'ID')} differ from another only in case "
            f"({examples(alike_ids, 4)}). If they are spellings of one gene, keep one of each"
        )
        raise unclear(file, log, doubt, each_a_gene)


def _products_of_one_gene(symbols: pd.Series) -> list[str]:
    """Some proteins or transcripts that share their symbol, if over a fifth of the IDs do."""
    shared = symbols[symbols.duplicated(keep=False) & (symbols != "")].sort_values().index
    shared = shared[shared.str.match(PRODUCT_ID.pattern) | (kinds_of(shared) == PROTEIN)]
    return shared[:4].tolist() if 5 * len(shared) > len(symbols) else []


def refuse_copies_in_data(ids: pd.Index, genes: Mapping[FileLog, pd.Index]) -> None:
    """For a study with no gene table. `genes` has the IDs of each dataset, by its log."""

    def files_with(names: list[str]) -> list[FileLog]:
        return [log for log, own in genes.items() if own.isin(names).any()]

    if alike := doubtful_isoforms(ids):
        raise files_with(alike)[0].error(
            f"its IDs ({examples(alike, 4)}) look like isoforms, and those of one gene {_COPIES}. "
            f"Give as `genes` {_BY_GENE}. If each ID is a gene, list them in a file and give "
            "`genes: {path: FILE, as_written: true}`"
        )
    if len(alike_ids := twins(ids)):
        *others, log = files_with(alike_ids[:2].tolist())
        elsewhere = f", here and in {others[0].source.location}," if others else ""
        raise log.error(
            f"{counted(len(alike_ids), 'gene ID')}{elsewhere} differ from another only in case "
            f"({examples(alike_ids, 4)}). Give a `genes` table: it joins the spellings of a gene "
            "that it lists once, and keeps apart those that it lists both"
        )

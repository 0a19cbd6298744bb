"""What the name or the cells of a plain table's column say that it holds."""

import re
from contextlib import suppress

import numpy as np

from genefunc.readers.tables.layout import name_key, words_of
from genefunc.readers.tables.table import Table

IDENTIFIER = re.compile(
    r"(ncbi|entrez|hgnc|orf|gene|tax|taxon|pubmed|pm|ids?)+[ab12]?|gweight|gorder|year|date"
    r"|chr(om)?(osome)?"
)
NAME = re.compile(r"(gene|protein|official|approved)*(symbol|name|desc|description)s?[ab12]?")
LENGTH = re.compile(r"(gene|transcript|tx|exon|cds|eff|effective)*(length|len)(bp)?|width")
POSITION = re.compile(r"(gene|tx|transcript)?(start|end|stop|strand|position|pos)(bp)?")
SUMMARY = re.compile(r"(row|grand|base)?(totals?|sum|mean|average|avg|median|sd|stdev|variance)")
"""A column that is computed from the others."""
WEIGHT = re.compile(
    r"(edge|link)?weights?|(bit|confidence)?score|confidence|value|counts?|similarity|lls"
    r"|prob(ability)?|r|rho|pcc|(pearson|spearman)?(r|cor|corr|correlation)|pearson|spearman"
)
CHANCE = re.compile(
    r"(adj(usted)?|raw|bh|[ic])?[peq](val(ue)?s?)?(adj(usted)?)?|fdr|bonferroni|expect"
)
"""P-values and their kin, of which the smallest are the surest."""
DISTANCE = re.compile(r"dist(ance)?|(mutual)?rank|mr")


def is_headed(table: Table, column: int, *patterns: re.Pattern[str]) -> bool:
    key = name_key(table.names[column])
    return any(pattern.fullmatch(key) for pattern in patterns)


def is_of_transcripts(table: Table, column: int) -> bool:
    return bool({"transcript", "tx", "isoform"} & set(words_of(table.names[column])))


def sampled_numbers(table: Table, column: int) -> np.ndarray:
    """Good enough to judge a column by, whichever its decimal mark."""
    values = []
    for cell in table.sample[:, column]:
        with suppress(ValueError):
            values.append(float(cell.replace(",", ".")))
    return np.array([value for value in values if np.isfinite(value)])


def holds_chances(table: Table, column: int) -> bool:
    """Whether a column's name says so, or its values crowd towards zero as no weights do."""
    if is_headed(table, column, CHANCE):
        return True
    values = sampled_numbers(table, column)
    is_tiny = (values > 0) & (values < 1e-8)
    return bool(is_tiny.any() and values.min() >= 0 and (values < 1e-3).mean() >= 0.25)


def holds_references(table: Table, column: int) -> bool:
    """Long whole numbers under no name of a value are references, such as PubMed's."""
    cells = [cell for cell in table.sample[:, column] if not table.is_missing(cell)]
    long = sum(bool(re.fullmatch(r"\d{7,}([,;| ]+\d+)*", cell)) for cell in cells)
    return 2 * long > len(cells) and not is_headed(table, column, WEIGHT)

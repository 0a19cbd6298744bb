"""Cells of a plain table that hold lists."""

import re
from collections import Counter
from collections.abc import Iterable

from genefunc.readers.datasets.account import Account
from genefunc.readers.readings import Readings

_ACCESSIONS = re.compile(r"([A-Za-z]+[:_]?\d{4,}([,;| ]+|$))+")


def split_accessions(cell: str) -> list[str]:
    """A cell such as `PF00069;PF00433;` can only be a list."""
    return re.split(r"[,;| ]+", cell) if _ACCESSIONS.fullmatch(cell) else [cell]


def separator_in(column: Iterable[str], of_genes: bool = False) -> str | None:
    """What seems to separate the items of lists in a column. A name may hold a comma too, but its
    parts are words that are seldom cells of their own."""
    cells = set(column)
    for separator in ";," if of_genes else ";,|":
        split = {
            cell: [item.strip() for item in cell.split(separator) if item.strip()]
            for cell in cells
            if separator in cell and not _ACCESSIONS.fullmatch(cell)
        }
        lists = {cell: items for cell, items in split.items() if len(items) > 1}
        if lists and (_are_lists_of_genes if of_genes else _are_lists)(lists, cells, separator):
            return separator
    return None


def _are_lists_of_genes(lists: dict[str, list[str]], cells: set[str], separator: str) -> bool:
    """A few such cells are probes of several genes, which are dropped and counted."""
    return 10 * sum(" " not in "".join(items) for items in lists.values()) > len(cells)


def _are_lists(lists: dict[str, list[str]], cells: set[str], separator: str) -> bool:
    counts = Counter(item for items in lists.values() for item in items)
    alone = sum(item in cells for item in counts)
    recurring = sum(count > 1 or item in cells for item, count in counts.items())
    if 2 * sum(" " not in cell for cell in lists) > len(lists):
        return recurring > 0
    return 2 * (alone if separator == "," else recurring) > len(counts)


def ask_about_lists(account: Account) -> None:
    data = account.data
    for role in () if data.file.list_separator else ("gene", "feature"):
        column = account.roles[role]
        if separator := separator_in(data.cells(column), of_genes=role == "gene"):
            readings: Readings = {
                f"each cell lists {role}s": {"list_separator": separator},
                "no cell is a list": {"list_separator": "none"},
            }
            account.ask(f"{data.table.label(column)} seems to hold lists", readings)
            return

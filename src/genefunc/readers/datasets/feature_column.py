"""Find the column of a plain table that names each row's feature."""

from collections.abc import Callable
from functools import partial

from genefunc.readers.datasets import headers
from genefunc.readers.datasets.account import Account
from genefunc.readers.datasets.headers import is_headed
from genefunc.readers.datasets.lists import separator_in
from genefunc.readers.tables.layout import names_genes, words_of
from genefunc.readers.tables.numbers import is_number
from genefunc.readers.tables.table import Table

_MOST_CANDIDATES = 30


def choose_feature(account: Account, needs_value: bool) -> None:
    """Take the one column that surely holds the features, or else ask."""
    table, data = account.table, account.data
    if not account.free:
        raise table.too_narrow()
    if (named := table.find("feature")) in account.free or len(account.free) == 1:
        account.take("feature", named if named in account.free else account.free[0])
        return
    candidates = _distinct_readings(account, _candidates(account, needs_value))
    if len(candidates) > 1:
        readings: dict[str, dict[str, object]] = {}
        for j in candidates:
            separator = not data.file.list_separator and separator_in(data.cells(j))
            keys = {"feature": table.key_of(j)} | (
                {"list_separator": separator} if separator else {}
            )
            readings[f"features from {table.label(j)}"] = dict(keys)
        account.ask(f"the features could be in any of {account.labels(candidates)}", readings)
        account.leave_out(candidates, "")
    account.take("feature", candidates[0])


def _candidates(account: Account, needs_value: bool) -> list[int]:
    table = account.table
    sparse = [
        j
        for j in account.of_kind("blank")[:_MOST_CANDIDATES]
        if not all(table.is_missing(cell) or is_number(cell) for cell in account.data.cells(j))
    ]
    texts = sorted(account.of_kind("text") + sparse)
    numbered = [
        j
        for j in account.of_kind("number")
        if table.is_whole(j) and not is_headed(table, j, headers.WEIGHT, headers.CHANCE)
    ]
    if needs_value:
        numbered = [] if texts else [j for j in numbered if j != account.free[-1]]
    return sorted(texts + numbered)[:_MOST_CANDIDATES] or account.free[:1]


def _distinct_readings(account: Account, candidates: list[int]) -> list[int]:
    """Less those that only name the gene again, or another candidate's features."""
    table, gene = account.table, account.roles["gene"]
    if len(candidates) == 1:
        return candidates
    cells = {j: account.data.cells(j) for j in (gene, *candidates)}
    is_title = partial(_is_title, table)

    def renames(j: int, other: int, is_headed_so: bool) -> bool:
        return _renames(cells[j], cells[other], is_headed_so)

    def narrow(is_other: Callable[[int], object], reason: str) -> None:
        if len(others := list(filter(is_other, candidates))) < len(candidates):
            account.leave_out(others, reason)
            candidates[:] = [j for j in candidates if j not in others]

    narrow(
        lambda j: renames(j, gene, is_title(j) or names_genes(table.names[j])),
        "with other names of the same genes",
    )
    narrow(
        lambda j: is_headed(table, j, headers.IDENTIFIER) and table.kinds[j] == "number",
        "of identifiers or names",
    )
    narrow(lambda j: headers.holds_references(table, j), "of references")
    narrow(lambda j: len(set(cells[j])) == 1, "with the same cell in each row")
    order = sorted(candidates, key=is_title)
    narrow(
        lambda j: any(renames(j, other, is_title(j)) for other in order[: order.index(j)]),
        "with other names of the same features",
    )
    return candidates


def title_column(account: Account) -> int | None:
    """A column of text that names the features in words. Of several, the wordiest."""
    table, data = account.table, account.data
    others = [j for j in table.usable if j not in account.roles.values()]
    texts = [j for j in others if table.kinds[j] in ("text", "blank")][:_MOST_CANDIDATES]
    features, found = data.cells(account.roles["feature"]) if texts else [], []
    for j in texts:
        rows = [row for row in zip(data.cells(j), features, strict=True) if row[0]]
        titles, named = [title for title, _ in rows], [feature for _, feature in rows]
        if rows and _renames(titles, named, _is_title(table, j)):
            found.append((_is_title(table, j), sum(map(len, titles)), j))
    return max(found)[-1] if found else None


def _is_title(table: Table, column: int) -> bool:
    return bool({"name", "description", "desc", "title"} & set(words_of(table.names[column])))


def _renames(cells: list[str], others: list[str], is_headed_so: bool) -> bool:
    """Each of the `others` goes with one of the `cells`, and few of those are shared."""
    count = len(set(others))
    is_single = len(set(zip(others, cells, strict=True))) <= 1.05 * count
    return is_single and len(set(cells)) >= (0.5 if is_headed_so else 0.95) * count

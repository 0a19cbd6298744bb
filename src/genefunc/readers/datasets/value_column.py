"""Find the column of a plain table whose values weigh its rows or choose among them."""

import re

import numpy as np

from genefunc.readers.datasets import headers
from genefunc.readers.datasets.account import Account
from genefunc.readers.datasets.headers import holds_chances, is_headed
from genefunc.readers.tables.numbers import is_number

ALL_ROWS = {"every row counts alike": {"weighted": False}}
_USUAL_CHANCE = 0.001


def value_columns(account: Account) -> list[int]:
    """The columns that could hold a value for each row, once those that cannot are left out."""
    table = account.table
    filled = {
        j: [cell for cell in account.data.cells(j) if not table.is_missing(cell)]
        for j in account.of_kind("blank")
    }
    account.leave_out([j for j, cells in filled.items() if not cells], "with no content")
    account.leave_out(account.identifiers(), "of identifiers or names")
    account.leave_out_where(lambda j: headers.holds_references(table, j), "of references")
    sparse = [j for j in account.of_kind("blank") if all(map(is_number, filled[j][:100]))]
    # Lists such as 0.03;0.18 make a column of weights look like text.
    listed = [j for j in account.headed(headers.WEIGHT) if _starts_with_numbers(table.sample[:, j])]
    return sorted({*account.of_kind("number", "binary", "yes/no"), *sparse, *listed})


def _starts_with_numbers(cells: np.ndarray) -> bool:
    return 2 * sum(is_number(re.split(r"[;|, ]", cell)[0]) for cell in cells) > len(cells)


def choose_value(
    account: Account, role: str, candidates: list[int], chances_first: bool = False
) -> None:
    """Take the one candidate that surely holds the values, or else ask.

    With `chances_first`, a score does not make a column of p-values beside it needless.
    """
    table, file = account.table, account.data.file
    if role in account.roles or not candidates:
        return
    if not file.weighted and not file.has_bounds:
        account.leave_out(candidates, "of values, because of `weighted: false`")
        return
    inverse = [
        j for j in candidates if holds_chances(table, j) or is_headed(table, j, headers.DISTANCE)
    ]
    plain = [j for j in candidates if j not in inverse]
    named = [j for j in plain if is_headed(table, j, headers.WEIGHT)]
    named = [j for j in named if "weight" in table.names[j].lower()] or named
    fitting = named or plain
    if inverse and file.at_most is not None:
        fitting = inverse + named
    elif inverse and (not named or (chances_first and not file.has_bounds)):
        fitting = []
    if len(fitting) == 1:
        account.take(role, fitting[0])
        return
    doubt = f"the {role}s could be in any of {account.labels(candidates)}"
    if len(candidates) == 1:
        doubt = (
            f"{account.labels(candidates)} looks like E-values, p-values or distances, of which "
            "the smallest are the best"
        )
    readings = dict(_reading(account, role, j, j in inverse) for j in (named + candidates)[:6])
    account.ask(doubt, readings if file.has_bounds else {**readings, **ALL_ROWS})


def _reading(
    account: Account, role: str, column: int, is_inverse: bool
) -> tuple[str, dict[str, object]]:
    table, key = account.table, account.table.key_of(column)
    if not is_inverse or account.data.file.at_most is not None:
        return f"{role}s from {table.label(column)}", {"value": key}
    values, limit = headers.sampled_numbers(table, column), _USUAL_CHANCE
    if len(values) and not holds_chances(table, column):
        limit = float(f"{np.median(values):.3g}")
    words = f"the rows with up to {limit:g} in {table.label(column)}"
    return words, {"value": key, "at_most": limit}

"""The record of what became of one file's content."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from genefunc.errors import InputError
from genefunc.model.inputs import Source
from genefunc.study.files import File


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def examples(items: Iterable[str], most: int = 3) -> str:
    """The first few items, safe to print whatever they hold."""
    listed = list(items)
    shown = [
        f"{item:.60}" if item.isprintable() and item else ascii(item[:60]) for item in listed[:most]
    ]
    return ", ".join(shown) + (", ..." if len(listed) > most else "")


class FileLog:
    """Collects a file's notes, warnings and drops, and words its errors."""

    def __init__(self, role: str, file: File) -> None:
        self.path = Path(file.path)
        self.source = Source(role, file.location)
        self.postscript = ""
        """Added to every error, for a choice that may be its true cause."""
        self.dropped: list[pd.DataFrame] = []
        self.rescued: list[pd.DataFrame] = []

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(self.path, cause + self.postscript, None if line is None else int(line))

    def limit(self, count: int, most: int, things: str) -> None:
        """Refuse the file once it has more of something than is read."""
        if count > most:
            raise self.error(f"has over {most:,} {things}, the limit")

    def note(self, sentence: str) -> None:
        self.source.notes.append(sentence)

    def warn(self, sentence: str) -> None:
        self.source.warnings.append(sentence)

    def rescue(self, matches: pd.DataFrame, how: str) -> None:
        """Record the `rows` whose `item` led to a `gene` only through a doubtful `name`."""
        if len(matches):
            self.rescued.append(matches.assign(role=self.source.role, how=how))
            shown = (f"{row.name} as {row.gene}" for row in matches[:4].itertuples())
            self.note(f"Matched {counted(len(matches), 'name')} {how} ({examples(shown)}).")

    def drop(self, items: pd.Series, reason: str) -> None:
        """Record that a row was left out for each of `items`."""
        if len(items):
            self.drop_counted(items.value_counts(sort=False), reason)

    def drop_rows(self, count: int, reason: str) -> None:
        """The same for rows that are not worth naming."""
        if count:
            self.drop_counted(pd.Series({"": count}), reason)

    def drop_counted(self, rows: pd.Series, reason: str) -> None:
        """The same, from the number of rows of each item."""
        rows = rows[rows > 0]
        if rows.empty:
            return
        table = pd.DataFrame({"item": rows.index.astype(str), "rows": rows.to_numpy()})
        table = table.sort_values(["rows", "item"], ascending=[False, True])
        self.dropped.append(table.assign(role=self.source.role, reason=reason))
        named = [item for item in table["item"][:5] if item]
        detail = f" ({examples(named)})" if named else ""
        self.note(f"Dropped {counted(int(rows.sum()), 'row')}: {reason}{detail}.")

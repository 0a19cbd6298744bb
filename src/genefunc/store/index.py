"""The index of a finished run. It is written last, so readers see a whole run or the one before."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genefunc.store.folders import DamagedFileError, read_json, write_json

INDEX = "results.json"


@dataclass(frozen=True)
class Index:
    """Paths are relative to the results folder.

    Attributes
    ----------
    tables
        Each method's shards, the default method first.
    parts
        The other stored folders, by name.
    publication
        The stored folder that keeps this run's labels and top predictions for later runs.
    files
        What was written outside the store, for people to open.
    """

    tables: dict[str, list[str]]
    parts: dict[str, Any]
    publication: str
    files: list[str]

    def save(self, out: Path) -> None:
        write_json(out / INDEX, vars(self))

    @classmethod
    def load(cls, out: Path) -> "Index":
        try:
            return cls(**read_json(out / INDEX))
        except TypeError as error:
            raise DamagedFileError(out / INDEX, error) from error


def read_index(out: Path) -> Index | None:
    """The last finished run's index, if a new run can build on it."""
    try:
        return Index.load(out)
    except DamagedFileError:
        return None

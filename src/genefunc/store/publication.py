"""The files that people open. Only what genefunc wrote, and nobody has changed, is replaced."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from genefunc.errors import GenefuncError
from genefunc.store.digests import file_checksum
from genefunc.store.folders import (
    STORE,
    DamagedFileError,
    atomically,
    read_json,
    read_manifest,
    write_json,
)
from genefunc.store.index import read_index
from genefunc.store.originals import COMPRESSED, checksum_of, content_of, put

LEDGER = ".genefunc-written.json"
RECORD = "provenance.yaml"
MAIN_FILES = {
    "report": ["report/index.html", "predictions.tsv"],
    "figures": ["comparison.tsv"],
    "network": ["network/edges.tsv", "network/network.graphml"],
}
"""The parts that are published, each with those of its files that are known beforehand."""


class ForeignFileError(GenefuncError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path.absolute()} was not written by genefunc, or has been edited since, and would "
            "be replaced. Move it, or choose another folder."
        )


def files_to_publish(out: Path, parts: Mapping[str, Any]) -> dict[str, Path]:
    """Each stored file that is meant for people, by its name in the results folder."""
    folders = (out / parts[part] for part in MAIN_FILES if part in parts)
    return {
        name.removesuffix(COMPRESSED): folder / name
        for folder in folders
        for name in read_manifest(folder)["files"]
        if not name.endswith(".parquet")
    }


def is_published(out: Path, publication: str) -> bool:
    """Whether the folder shows the whole of that publication. Edits by its readers may stay."""
    index, ledger = read_index(out), Ledger(out)
    return bool(
        index
        and index.publication == publication
        and ledger.is_settled
        and all(ledger.is_unchanged(name) or not ledger.may_replace(name) for name in index.files)
    )


class Ledger:
    """The record of what genefunc wrote into a folder that it shares with people.

    Attributes
    ----------
    checksums
        By file, what it may hold. That is several versions while a replacement is under way.
    is_settled
        Whether the last replacement came to its end.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.is_settled = folder, False
        self.checksums: dict[str, list[str]] = {}
        with suppress(DamagedFileError):
            saved = read_json(folder / LEDGER)
            self.checksums, self.is_settled = saved["checksums"], saved["is_settled"]

    def is_unchanged(self, name: str) -> bool:
        return self._checksum(name) in self.checksums.get(name, ())

    def may_replace(self, name: str) -> bool:
        path = self.folder / name
        if not os.path.lexists(path) or (self.is_unchanged(name) and not path.is_symlink()):
            return True
        if path.is_symlink() or not path.is_file():
            return False
        # Format 1 has no ledger, but it has the originals. A copy that ends mid-line was cut short.
        content = path.read_bytes()
        pattern = f"{STORE}/*/*/{glob.escape(name)}"
        stored = [*self.folder.glob(pattern), *self.folder.glob(pattern + COMPRESSED)]
        originals = (content_of(original) for original in stored if not original.samefile(path))
        is_cut = not content.endswith(b"\n")
        return any(one.startswith(content) if is_cut else one == content for one in originals)

    def refuse_if_foreign(self, names: Iterable[str]) -> None:
        for name in names:
            if not self.may_replace(name):
                raise ForeignFileError(self.folder / name)

    @contextmanager
    def replacing(self, files: Mapping[str, Path], former: Iterable[str] = ()) -> Iterator[None]:
        """Copy `files` into the folder, run the block, and remove those that are no longer wanted.

        An edited file stays if its original is the same as before. Otherwise nothing is touched.
        """
        new = {name: [checksum_of(source)] for name, source in files.items()}
        changed = [
            name
            for name in files
            if [self._checksum(name)] != new[name]
            and (self.checksums.get(name) != new[name] or self.may_replace(name))
        ]
        self.refuse_if_foreign(changed)
        stale = [name for name in {*self.checksums, *former} - new.keys() if self.may_replace(name)]
        with ExitStack() as renamed_at_the_end:
            for name in changed:
                scratch = renamed_at_the_end.enter_context(atomically(self.folder / name))
                put(files[name], name, scratch)
            either = {name: [*self.checksums.get(name, ()), *new[name]] for name in changed}
            self._save(self.checksums | either, is_settled=False)
        yield
        for name in stale:
            (self.folder / name).unlink(missing_ok=True)
        self._save(new, is_settled=True)

    def _checksum(self, name: str) -> str | None:
        path = self.folder / name
        return file_checksum(path) if path.is_file() else None

    def _save(self, checksums: dict[str, list[str]], is_settled: bool) -> None:
        self.checksums, self.is_settled = checksums, is_settled
        write_json(self.folder / LEDGER, {"checksums": checksums, "is_settled": is_settled})

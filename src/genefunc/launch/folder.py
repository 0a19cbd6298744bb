"""Take a results folder for one run, and mend what an earlier run left broken."""

import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from genefunc.launch.lock import Claim
from genefunc.store.digests import DIGEST_LENGTH, digest
from genefunc.store.folders import (
    FORMAT,
    STORE,
    DamagedFileError,
    added_files,
    files_in,
    is_intact,
    read_json,
    remove,
    write_json,
)
from genefunc.store.index import INDEX, read_index
from genefunc.store.plan import PLAN, Plan
from genefunc.store.publication import ForeignFileError, Ledger

DOWNLOADS = "downloads"
LOGS = "logs"
SET_ASIDE = "damaged"
VERIFIED = f"{STORE}/verified.json"
DIGEST_GLOB = "*-" + "[0-9a-f]" * DIGEST_LENGTH
"""A name as the workflow gives it: a label, a hyphen and a digest."""


def take(out: Path) -> Claim:
    """Lock the folder, unless someone else's file has the name of the index or the plan."""
    for path in (out / INDEX, out / PLAN):
        # Even a damaged one of ours starts with its format, or names stored folders.
        content = path.read_bytes() if path.is_file() else b""
        starts = tuple(b'{"format": %d, "' % number for number in range(1, FORMAT + 1))
        if content and not content.startswith(starts) and b'"store/' not in content:
            raise ForeignFileError(path)
    return Claim(out)


def protect_published_files(plan: Plan, out: Path) -> list[str]:
    """Stop before any job runs, if the run would have to replace an edited or foreign file.

    Returns a note on each file that differs from its original, and stays so.
    """
    index, ledger = read_index(out), Ledger(out)
    if not index or index.publication != plan.target.output:
        ledger.refuse_if_foreign(plan.main_files)
    return [
        f"{out / name} has been changed, and is left so. Delete it to get the original back."
        for name in (index.files if index else ())
        if not ledger.may_replace(name)
    ]


def protect_added_files(folders: Iterable[Path]) -> None:
    """For stored folders that are about to be deleted."""
    for folder in folders:
        if folder.is_dir() and not folder.is_symlink() and (added := added_files(folder)):
            raise ForeignFileError(added[0])


def stored_folders(out: Path) -> list[Path]:
    found = (out / STORE).glob(f"*/{DIGEST_GLOB}")
    return sorted(path for path in found if path.is_dir() or path.is_symlink())


def damaged_folders(out: Path, remember: bool = True) -> list[Path]:
    """The stored folders in which a file is missing or has changed.

    A folder that was found intact is read again only if the file system says that it was touched.
    """
    verified: dict[str, str] = {}
    with suppress(DamagedFileError):
        verified = read_json(out / VERIFIED)["stamps"]
    stamps = {folder: _stamp(folder) for folder in stored_folders(out)}
    intact = {
        folder.name: stamp
        for folder, stamp in stamps.items()
        if verified.get(folder.name) == stamp or is_intact(folder)
    }
    if remember and intact != verified:
        write_json(out / VERIFIED, {"stamps": intact})
    return [folder for folder in stamps if folder.name not in intact]


def _stamp(folder: Path) -> str:
    found = ((name, file.stat()) for name, file in files_in(folder).items() if file.exists())
    return digest([(name, at.st_size, at.st_mtime_ns, at.st_ctime_ns) for name, at in found])


def remove_damaged(out: Path) -> list[str]:
    """Clear the way for damaged folders to be made again. Returns a note on each."""
    notes = []
    for folder in damaged_folders(out):
        notes.append(f"{folder} was damaged, and is made again where needed.")
        try:
            protect_added_files([folder])
        except DamagedFileError:
            # Without its manifest, nothing says whether all the files in it are ours.
            (out / SET_ASIDE).mkdir(exist_ok=True)
            aside = folder.rename(out / SET_ASIDE / f"{folder.name}.{uuid.uuid4().hex[:6]}")
            notes.append(f"Its files are now in {aside}, which you may delete.")
        remove(folder)
    return notes

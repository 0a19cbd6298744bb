"""Take a results folder for one run, and mend what an earlier run left broken."""

import fcntl
from pathlib import Path
from typing import IO

from genefunc.errors import GenefuncError
from genefunc.store.folders import is_whole, remove
from genefunc.store.index import INDEX, read_index
from genefunc.store.plan import STORE, Plan

DOWNLOADS = "downloads"
LOCK = ".lock"
PUBLISHED = ["report/index.html", "predictions.tsv", "comparison.tsv", "provenance.yaml", INDEX]


def claim(out: Path) -> IO[str]:
    """Lock the folder until the returned file is closed. A killed process leaves no lock behind."""
    if not (out / LOCK).exists() and not (out / STORE / "plan.json").exists():
        _refuse_if_foreign(out)
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock = (out / LOCK).open("a")
    except OSError as error:
        raise GenefuncError(f"Cannot write to {out.absolute()}: {error.strerror}.") from None
    try:
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        lock.close()
        raise GenefuncError(
            f"Another run is using {out.absolute()}. Wait for it to end, or choose another folder."
        ) from None
    return lock


def _refuse_if_foreign(out: Path) -> None:
    for name in PUBLISHED:
        if (out / name).exists():
            raise GenefuncError(
                f"{(out / name).absolute()} was not written by genefunc, and a run would replace "
                "it. Move it, or choose another folder."
            )


def remove_damaged(out: Path) -> list[Path]:
    """Remove stored folders that have lost a file or a part of one, so that they are made again."""
    damaged = [folder for folder in stored_folders(out) if not is_whole(folder)]
    for folder in damaged:
        remove(folder)
    return damaged


def stored_folders(out: Path) -> list[Path]:
    """The folders named as the workflow names them: a label, a hyphen and a digest."""
    return sorted((out / STORE).glob("*/*-" + "[0-9a-f]" * 20))


def reopen_publication(plan: Plan, out: Path) -> None:
    """Have the results published again unless the folder shows exactly those of the plan."""
    index = read_index(out)
    is_current = index is not None and index.publication == plan.target.output
    if not (index and is_current and all((out / name).exists() for name in index.files)):
        remove(out / plan.target.output)

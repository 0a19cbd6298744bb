"""Stored folders that studies and users share: those that depend on a reference alone.

An entry is named by its content, appears whole or not at all, and never changes. So any number of
runs may fill a cache at once. Whatever goes wrong with a cache only costs the time that it saves.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from genefunc.errors import GenefuncError
from genefunc.store.folders import FORMAT, is_intact, new_folder, read_manifest, remove
from genefunc.store.plan import Plan

VARIABLE = "GENEFUNC_CACHE"


def cache_folders() -> list[Path]:
    """Those that GENEFUNC_CACHE lists, then the user's own. All are read."""
    named = filter(None, os.environ.get(VARIABLE, "").split(os.pathsep))
    own = user_cache_path() / "genefunc" / "references"
    return list(dict.fromkeys([*(Path(name).expanduser().absolute() for name in named), own]))


def pin() -> None:
    """Fix the folders for child processes, which may have another working folder or home."""
    os.environ[VARIABLE] = os.pathsep.join(map(str, cache_folders()))


def entries(pattern: str, wanted: Callable[[Path], bool] | None = None) -> Iterator[Path]:
    """The sound entries whose names match. `wanted` spares the others the reading of every file."""
    for folder in cache_folders():
        with suppress(OSError):
            yield from filter(_is_sound, filter(wanted, sorted(folder.glob(_versioned(pattern)))))


def find(name: str) -> Path | None:
    return next(entries(name), None)


def add(name: str, fill: Callable[[Path], object], facts: dict[str, Any]) -> Path | None:
    """The entry in the first cache that has it, or in which it can be made."""
    for path in (folder / _versioned(name) for folder in cache_folders()):
        with suppress(OSError):
            # In this order, since a rival's entry may appear at any moment.
            if path.exists() and not _is_sound(path):
                remove(path)
            if not path.exists():
                with new_folder(path, facts) as scratch:
                    fill(scratch)
        if _is_sound(path):
            return path
    return None


def cached_jobs(plan: Plan, out: Path) -> dict[str, Path]:
    """The entries that spare a run some jobs, by the job's name."""
    found: dict[str, Path] = {}
    for job in plan.pending(out):
        if job.is_shared and job in plan.pending(out, found) and (entry := find(job.name)):
            found[job.name] = entry
    return found


def adopt(plan: Plan, out: Path) -> None:
    """Copy into a results folder what another study has made already."""
    for name, entry in cached_jobs(plan, out).items():
        with suppress(OSError), new_folder(out / plan.jobs[name].output) as folder:
            _copy_files(entry, folder)


def share(plan: Plan, out: Path) -> None:
    """Keep for other studies what a run has made of its reference."""
    for job in plan.jobs.values():
        if job.is_shared and _is_sound(out / job.output):
            add(job.name, partial(_copy_files, out / job.output), {})


def _copy_files(source: Path, target: Path) -> None:
    """Without their modes, so that a copy of a read-only entry can be deleted."""
    for name in read_manifest(source)["files"]:
        shutil.copyfile(source / Path(name).name, target / Path(name).name)


def _versioned(name: str) -> str:
    return f"v{FORMAT}-{name}"


def _is_sound(entry: Path) -> bool:
    try:
        return is_intact(entry)
    except (OSError, GenefuncError):
        return False

"""Delete what the workflow wrote and no longer needs, and nothing else."""

from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from genefunc.errors import GenefuncError
from genefunc.launch.folder import DIGEST_GLOB, DOWNLOADS, LOGS, stored_folders
from genefunc.launch.lock import Claim
from genefunc.store.folders import STORE, UNFINISHED, added_files, is_whole, remove
from genefunc.store.index import read_index
from genefunc.store.plan import PLAN, Plan, folders_in


def prune(out: Path, dry_run: bool = False) -> dict[Path, int]:
    """Keep what the published results and the latest plan use. Returns the other paths' sizes."""
    if not (out / PLAN).exists():
        raise GenefuncError(f"{out} is not a results folder: it has no {PLAN}.")
    with nullcontext() if dry_run else Claim(out):
        sizes = _freed(_stale(out))
        if not dry_run:
            for path in sizes:
                remove(path)
    return sizes


def _stale(out: Path) -> list[Path]:
    plan = Plan.load(out)
    kept = {*plan.snapshots, *plan.results, *(job.output for job in plan.jobs.values())}
    if index := read_index(out):
        kept |= {index.publication, *folders_in([index.tables, index.parts])}
    names = {Path(folder).name for folder in kept}
    logs = [log for end in ("log", "tsv") for log in out.glob(f"{LOGS}/{DIGEST_GLOB}.{end}")]
    places = ["", "report/**/", f"{DOWNLOADS}/", f"{STORE}/", f"{STORE}/*/"]
    return [
        *(f for f in stored_folders(out) if f.name not in names and _is_all_ours(f)),
        *(log for log in sorted(logs) if log.stem not in names),
        *(path for place in places for path in out.glob(f"{place}{UNFINISHED}*")),
    ]


def _freed(paths: list[Path]) -> dict[Path, int]:
    """A file with hard links frees its space with the last of them."""
    sizes, links = dict.fromkeys(paths, 0), Counter[int]()
    for path in paths:
        for at in map(Path.stat, _files(path)):
            links[at.st_ino] += 1
            sizes[path] += at.st_size * (links[at.st_ino] == at.st_nlink)
    return sizes


def _is_all_ours(folder: Path) -> bool:
    return not folder.is_symlink() and is_whole(folder) and not added_files(folder)


def _files(path: Path) -> list[Path]:
    return [file for file in (path, *path.rglob("*")) if file.is_file()]

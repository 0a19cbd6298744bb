"""Delete what the workflow wrote and no longer needs, and nothing else."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path

from genefunc.errors import GenefuncError
from genefunc.launch.folder import stored_folders
from genefunc.launch.lock import claim
from genefunc.store.folders import MANIFEST, UNFINISHED, is_whole, read_manifest
from genefunc.store.index import read_index
from genefunc.store.plan import PLAN, STORE, Plan, folders_in


def prune(out: Path, dry_run: bool = False) -> dict[Path, int]:
    """Keep what the published results and the latest plan use. Returns the other files' sizes."""
    if not (out / PLAN).exists():
        raise GenefuncError(f"{out} is not a results folder: it has no {PLAN}.")
    with nullcontext() if dry_run else claim(out):
        stale = _stale_folders(out)
        files = [file for folder in stale for file in _written_files(out, folder) if file.is_file()]
        sizes = {file: file.stat().st_size for file in files}
        if not dry_run:
            for file in files:
                file.unlink()
            for folder in stale:
                _remove_if_empty(folder)
    return sizes


def _stale_folders(out: Path) -> list[Path]:
    plan = Plan.load(out)
    kept = {*plan.snapshots, *plan.results, *(job.output for job in plan.jobs.values())}
    if index := read_index(out):
        kept |= {index.publication, *folders_in([index.tables, index.parts])}
    stale = [f for f in stored_folders(out) if str(f.relative_to(out)) not in kept and is_whole(f)]
    places = ["", "report/**/", f"{STORE}/", f"{STORE}/*/"]
    return stale + [path for place in places for path in out.glob(f"{place}{UNFINISHED}*")]


def _written_files(out: Path, folder: Path) -> Iterator[Path]:
    if folder.name.startswith(UNFINISHED):
        yield from (folder, *folder.rglob("*"))
    else:
        names = [MANIFEST, ".snakemake_timestamp", *read_manifest(folder)["files"]]
        yield from (folder / name for name in names)
        yield from (out / "logs" / f"{folder.name}.{suffix}" for suffix in ("log", "tsv"))


def _remove_if_empty(folder: Path) -> None:
    for path in [*sorted(folder.rglob("*"), reverse=True), folder]:
        with suppress(OSError):
            path.rmdir()

"""Stored folders, which appear whole or not at all.

Each holds a manifest with its format version, its files' sizes and any facts that its writer adds.
"""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from genefunc.errors import GenefuncError

FORMAT = 1
MANIFEST = "genefunc.json"
UNFINISHED = ".genefunc-partial-"


class DamagedFileError(GenefuncError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is missing or damaged ({cause}). "
            "Delete it and run the study again: only what is missing will be made."
        )


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` if the block ends well, and vanishes if not."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(UNFINISHED + uuid.uuid4().hex)
    try:
        yield scratch
        # A job that outlived a killed run may have written the same folder meanwhile.
        if not (path.is_dir() and is_whole(path)):
            scratch.replace(path)
    finally:
        remove(scratch)


@contextmanager
def new_folder(path: Path, facts: dict[str, Any] | None = None) -> Iterator[Path]:
    """A folder to fill. `facts` go into the manifest as they stand when the block ends."""
    with atomically(path) as scratch:
        scratch.mkdir()
        yield scratch
        files = sorted(file for file in scratch.rglob("*") if file.is_file())
        sizes = {str(file.relative_to(scratch)): file.stat().st_size for file in files}
        write_json(scratch / MANIFEST, {**(facts or {}), "files": sizes})


def write_json(path: Path, content: dict[str, Any]) -> None:
    with atomically(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(json.dumps({"format": FORMAT, **content}))
        file.flush()
        os.fsync(file.fileno())


def read_json(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError) as error:
        raise DamagedFileError(path, error) from error
    if (found := content.pop("format", None)) != FORMAT:
        raise GenefuncError(
            f"{path} has format {found}, and this genefunc reads format {FORMAT}. Upgrade genefunc."
        )
    return content


def read_manifest(folder: Path) -> dict[str, Any]:
    return read_json(folder / MANIFEST)


def is_whole(folder: Path) -> bool:
    """Whether every file that was written is there, at its full length."""
    try:
        sizes = read_manifest(folder)["files"]
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (DamagedFileError, FileNotFoundError):
        return False


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)

"""Stored folders, which appear whole or not at all.

Each holds a manifest with its format version, its files' sizes and checksums, and any facts that
its writer adds. Format 1 has no checksums.
"""

import json
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from genefunc.errors import GenefuncError

FORMAT = 3
STORE = "store"
MANIFEST = "genefunc.json"
UNFINISHED = ".genefunc-partial-"
_SEAL = b', "checksum": '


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
    """A folder to fill. `facts` go into the manifest as they stand when the block ends.

    Among them may be the `checksums` of some files, which are then not read.
    """
    with atomically(path) as scratch:
        scratch.mkdir()
        yield scratch
        files = files_in(scratch)
        sizes = {name: file.stat().st_size for name, file in files.items()}
        known = (facts or {}).get("checksums", {})
        checksums = {name: known.get(name) or crc32(file) for name, file in files.items()}
        write_json(scratch / MANIFEST, {**(facts or {}), "files": sizes, "checksums": checksums})


def files_in(folder: Path) -> dict[str, Path]:
    """Every file below a folder, by its relative name."""
    return {str(f.relative_to(folder)): f for f in sorted(folder.rglob("*")) if not f.is_dir()}


def crc32(path: Path) -> int:
    """Finds accidental damage, at the speed of the disk."""
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**18):
            checksum = zlib.crc32(block, checksum)
    return checksum


def write_json(path: Path, content: dict[str, Any]) -> None:
    """The first key is the format, and the last is a checksum of all that comes before it."""
    body = json.dumps({"format": FORMAT, **content}).encode().removesuffix(b"}")
    with atomically(path) as scratch, scratch.open("wb") as file:
        file.write(_sealed(body))
        file.flush()
        os.fsync(file.fileno())


def read_json(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(text := path.read_bytes())
        found = content.pop("format")
        is_newer = found > FORMAT
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedFileError(path, error) from error
    if is_newer:
        raise GenefuncError(
            f"{path} has format {found}, and this genefunc reads up to format {FORMAT}. "
            "Upgrade genefunc. If no later one wrote the file, it is damaged: delete it."
        )
    is_sealed = content.pop("checksum", None) is not None
    if (is_sealed or found != 1) and text != _sealed(text.rpartition(_SEAL)[0]):
        raise DamagedFileError(path, "its checksum fails")
    return content


def _sealed(body: bytes) -> bytes:
    return b"%s%s%d}" % (body, _SEAL, zlib.crc32(body))


def read_manifest(folder: Path) -> dict[str, Any]:
    return read_json(folder / MANIFEST)


def is_whole(folder: Path) -> bool:
    """Whether every file that was written is there, at its full length."""
    try:
        sizes = read_manifest(folder)["files"]
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (DamagedFileError, OSError, KeyError, ValueError):
        return False


def is_intact(folder: Path) -> bool:
    """Whether every file is also unchanged. This reads them all."""
    return is_whole(folder) and all(
        crc32(folder / name) == checksum
        for name, checksum in read_manifest(folder).get("checksums", {}).items()
    )


def verify(file: Path) -> None:
    """Raise if a file is not the one that its folder's manifest describes."""
    if (file.parent / MANIFEST).exists():
        expected = read_manifest(file.parent).get("checksums", {}).get(file.name)
        if expected is not None and crc32(file) != expected:
            raise DamagedFileError(file, "its checksum fails")


def added_files(folder: Path) -> list[Path]:
    """What someone else has put into a stored folder."""
    written = {MANIFEST, ".snakemake_timestamp", *read_manifest(folder).get("files", ())}
    return [file for name, file in files_in(folder).items() if name not in written]


def remove(path: Path) -> None:
    """Of a link, only the link goes."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)

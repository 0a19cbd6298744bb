"""The stored originals of published files, which should not take their space a second time.

A large table is kept compressed. The report's data, which is compressed already and which nobody
edits, is published as hard links. If it is edited after all, its original counts as damaged.
"""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, cast

COMPRESSED = ".zst"
LINKED = "report/data/"


def compress(path: Path) -> None:
    """Replace a file by its compressed form, which is published under the first name."""
    import pyarrow as pa

    Path(f"{path}{COMPRESSED}").write_bytes(pa.Codec("zstd", 3).compress(path.read_bytes()))
    path.unlink()


def content_of(original: Path) -> bytes:
    with _opened(original) as file:
        return file.read()


def checksum_of(original: Path) -> str:
    checksum = hashlib.sha256()
    with _opened(original) as file:
        while block := file.read(2**20):
            checksum.update(block)
    return checksum.hexdigest()


def put(original: Path, name: str, target: Path) -> None:
    """Give `target` the content that is published as `name`."""
    if name.startswith(LINKED):
        with suppress(OSError):  # Not every file system has hard links.
            return os.link(original, target)
    with _opened(original) as source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)


def _opened(original: Path) -> BinaryIO:
    if original.suffix != COMPRESSED:
        return original.open("rb")
    import pyarrow as pa  # Late, since a run with nothing to do has no need of it.

    return cast("BinaryIO", pa.input_stream(original))

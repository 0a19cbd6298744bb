"""Names derived from content."""

import hashlib
import json
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

DIGEST_LENGTH = 20
SECONDS_PER_TICK = 2


def digest(*parts: Any) -> str:
    """A short name for JSON-like values, among which may be arrays, indexes and tables."""
    return _hash(json.dumps(parts, sort_keys=True, default=_describe).encode())


def file_checksum(path: Path) -> str:
    """A process reads a file again only if the file system says that it was touched."""
    at = path.stat()
    # A second change within one tick of the file system's clock would leave no trace.
    is_settled = time.time() - at.st_ctime > SECONDS_PER_TICK
    stamp = at.st_dev, at.st_ino, at.st_size, at.st_mtime_ns, at.st_ctime_ns
    return (_checksum if is_settled else _checksum.__wrapped__)(path, stamp)


@lru_cache(maxsize=2**14)
def _checksum(path: Path, _stamp: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]


def _describe(value: Any) -> Any:
    # Recognised by their attributes, since importing pandas would slow every parse of the workflow.
    if hasattr(value, "columns"):
        return [[name, column.to_numpy()] for name, column in value.items()]
    if hasattr(value, "to_numpy"):
        return value.to_numpy()
    if value.dtype == object:
        return value.tolist()
    return [value.dtype.str, value.shape, _hash(value.tobytes())]

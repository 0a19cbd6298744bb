"""Names derived from content."""

import hashlib
import json
from pathlib import Path
from typing import Any

DIGEST_LENGTH = 20


def digest(*parts: Any) -> str:
    """A short name for JSON-like values, among which may be arrays, indexes and tables."""
    return _hash(json.dumps(parts, sort_keys=True, default=_describe).encode())


def file_checksum(path: Path) -> str:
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

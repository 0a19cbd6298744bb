"""Whether a file's new release has lost so much that it is probably broken."""

from pathlib import Path

from genefunc.errors import InputError
from genefunc.readers.log import FileLog
from genefunc.readers.tables.lines import container, read_lines, read_rows
from genefunc.readers.tables.rows import hold_data, matches
from genefunc.study.files import File

MOST_LOST = 0.2
_ARRAYS = (".h5", ".hdf5", ".npy", ".npz")


def loss(file: File, old: Path, new: Path, may_be_cut: bool) -> str | None:
    """The loss in words, if it is too great. For a file that `may_be_cut`, any loss is."""
    try:
        had, unit = _size(file, old)
    except InputError:
        return None  # An old copy that is gone or unreadable has nothing to protect.
    has, _ = _size(file, new)
    counts = f"the new release has {has:,} {unit} where the pinned one has {had:,}"
    if has < (1 - MOST_LOST) * had:
        return f"{counts}, a loss of {1 - has / had:.0%}"
    if has < had and may_be_cut:
        return f"{counts}, and may be cut short, since the server stated no length"
    return None


def _size(file: File, path: Path) -> tuple[int, str]:
    """The rows of a table, the terms of an ontology, or the sequences of a FASTA file."""
    file = file.model_copy(update={"path": path})
    log = FileLog("", file)
    if path.suffix.lower() in _ARRAYS:
        return path.stat().st_size if path.exists() else 0, "bytes"
    if container(log):
        return sum(map(len, read_rows(file, log, tabs=True)[2])), "rows"
    rows = entries = 0
    for lines, _ in read_lines(file, log):
        rows += int(hold_data(lines).sum())
        entries += int(matches(lines, r"^(>|\[Term\])").sum())
    return (entries, "entries") if entries else (rows, "rows")

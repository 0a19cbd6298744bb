"""Embeddings in HDF5, npy and npz: an array for each protein, or one matrix and its rows' names."""

import math
import zipfile
import zlib
from collections.abc import Mapping

import numpy as np
import pandas as pd

from genefunc.readers import limits
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.cells import from_codes
from genefunc.readers.tables.lines import read_lines
from genefunc.study.files import File

_SIGNATURES = {b"\x89HDF\r\n\x1a\n": "HDF5", b"\x93NUMPY": "npy"}
_PICKLES = {".pkl", ".pickle", ".pt", ".pth"}
_NEVER_UNPICKLED = "holds pickled objects, which could run any code and are never loaded"

Arrays = Mapping[str, np.ndarray]


def _container(log: FileLog) -> str | None:
    with log.path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"PK") and zipfile.is_zipfile(log.path):
        with zipfile.ZipFile(log.path) as archive:
            names = archive.namelist()
        return "npz" if names and all(name.endswith(".npy") for name in names) else None
    return next((name for mark, name in _SIGNATURES.items() if start.startswith(mark)), None)


def recognises(data: OpenFile) -> bool:
    if data.log.path.suffix.lower() in _PICKLES:
        raise data.log.error(f"{_NEVER_UNPICKLED}; save the embeddings as HDF5, npz or a table")
    try:
        return _container(data.log) is not None
    except zipfile.BadZipFile:
        return False


def read(data: OpenFile) -> Grid:
    log = data.log
    if not (container := _container(log)):
        raise log.error("is not a file of HDF5, npy or npz")
    data.take_for(f"embeddings in {container}", "sequence")
    try:
        arrays = {"HDF5": _hdf5, "npy": _npy, "npz": _npz}[container](log)
    except (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, MemoryError,
            zipfile.BadZipFile, zlib.error) as error:  # fmt: skip
        if "pickle" in str(error) or "Python objects" in str(error):
            raise log.error(f"{_NEVER_UNPICKLED}; save IDs as `np.array(ids, dtype=str)`") from None
        raise log.error(f"cannot be read as {container}; it may be damaged ({error})") from None
    ids, values = _as_matrix(arrays, data) or _by_protein(arrays, log)
    # A FASTA header may have served as the name.
    cells = from_codes([(name.split() or [""])[0] for name in ids], np.arange(len(ids)))
    (genes,) = data.names.resolve([pd.Series(cells)], log)
    with np.errstate(over="ignore"):
        values = values[genes >= 0].astype(np.float32, copy=False)
    values[np.isinf(values)] = np.nan
    features = [f"dimension {j + 1}" for j in range(values.shape[1])]
    return Grid(genes[genes >= 0], features, values, cells[genes >= 0], "final")


def _hdf5(log: FileLog) -> Arrays:
    """By h5py's low level, since its objects cost far more than a protein's vector does."""
    import h5py
    from h5py import h5a, h5d, h5o, h5s, h5t

    arrays, names, size, last = {}, list[bytes](), 0, None
    with h5py.File(log.path, "r", locking=False) as file:
        h5o.visit(root := file.id, names.append)
        for name in names:
            if not isinstance(item := h5o.open(root, name), h5d.DatasetID):
                continue
            shape, made, stored = item.shape, item.get_create_plist(), item.get_type()
            log.limit(size := size + math.prod(shape or ()), limits.MATRIX_VALUES, "values")
            if made.get_external_count() or made.get_layout() == h5d.VIRTUAL:
                raise log.error(
                    "keeps its values in other files; save them in the HDF5 file itself"
                )
            if last is None or not stored.equal(last):
                last, dtype = stored.copy(), stored.dtype
                in_memory = h5t.py_create(dtype)
            if shape and dtype.kind in "fiu":
                item.read(h5s.ALL, h5s.ALL, values := np.empty(shape, dtype), in_memory)
            else:
                values = np.asarray(h5py.Dataset(item)[()])
            # bio_embeddings names each array by a digest, and notes its protein beside it.
            is_noted = h5a.exists(item, b"original_id")
            arrays[_text(h5py.Dataset(item).attrs["original_id"] if is_noted else name)] = values
    return arrays


def _npy(log: FileLog) -> Arrays:
    array = np.load(log.path, mmap_mode="r", allow_pickle=False)
    log.limit(array.size, limits.MATRIX_VALUES, "values")
    fields = array.dtype.names
    return {name: array[name] for name in fields} if fields else {"": array}


def _npz(log: FileLog) -> Arrays:
    with np.load(log.path, allow_pickle=False) as archive:
        size = sum(member.file_size for member in archive.zip.infolist())
        log.limit(size, 8 * limits.MATRIX_VALUES, "bytes unpacked")
        return {name: np.asarray(archive[name]) for name in archive.files}


def _text(name: object) -> str:
    return name.decode(errors="replace") if isinstance(name, bytes) else str(name)


def _as_matrix(arrays: Arrays, data: OpenFile) -> tuple[list[str], np.ndarray] | None:
    """The rows' names and the values, unless each protein has an array of its own."""
    log, file = data.log, data.file
    matrices = {n: a for n, a in arrays.items() if a.ndim == 2 and a.dtype.kind in "fiub"}
    lists = [a for a in arrays.values() if a.ndim == 1 and a.dtype.kind in "USOiu"]
    if not matrices or not (lists or len(arrays) == 1 or file.row_names):
        return None
    if file.member not in matrices and (file.member or len(matrices) > 1):
        readings = {f"the values of {name}": {"member": name} for name in matrices}
        raise data.unclear(f"holds the matrices {examples(matrices, 8)}", readings)
    values = matrices[file.member or next(iter(matrices))]
    if file.row_names:
        ids = _row_names(file.row_names, data.open(file.row_names))
        if len(ids) != len(values):
            raise log.error(f"has {counted(len(values), 'row')}, but `row_names` has {len(ids):,}")
        return ids, values
    # Text is the likelier name of a gene than a number is.
    lists.sort(key=lambda array: array.dtype.kind in "iu")
    if not (named := [list(map(_text, a.tolist())) for a in lists if len(a) == len(values)]):
        raise data.unclear(
            f"does not say which genes its {counted(len(values), 'row')} are",
            {"a list of their IDs in order, or the proteins' FASTA": {"row_names": "ids.txt"}},
        )
    return named[(len(named) > 1 and data.best_known(named)) or 0], values


def _row_names(file: File, log: FileLog) -> list[str]:
    lines = [line.strip() for block, _ in read_lines(file, log) for line in block.to_pylist()]
    ids = [line[1:] for line in lines if line.startswith(">")] or list(filter(None, lines))
    log.source.format, log.source.summary = "names of rows", counted(len(ids), "ID")
    return ids


def _by_protein(arrays: Arrays, log: FileLog) -> tuple[list[str], np.ndarray]:
    """An embedding with a row for each residue gives their mean, as is usual."""
    if not arrays:
        raise log.error("is empty")
    width = next(iter(arrays.values())).shape[-1:]
    for name, array in arrays.items():
        is_fit = array.dtype.kind in "fiu" and array.ndim in (1, 2) and array.size
        if not is_fit or array.shape[-1:] != width:
            raise log.error(
                f"its array {examples([name])} has the shape {array.shape} and the type "
                f"{array.dtype}, where each protein needs numbers of one length"
            )
    if any(array.ndim == 2 and len(array) > 1 for array in arrays.values()):
        log.note("Averaged each protein's embedding over its residues.")
    vectors = [a if a.ndim == 1 else a.mean(axis=0, dtype=np.float32) for a in arrays.values()]
    # The arrays may all lie in one group.
    folders = {name.rpartition("/")[0] for name in arrays}
    ids = [name.rpartition("/")[2] if len(folders) == 1 else name for name in arrays]
    return ids, np.stack(vectors)

"""Inputs given as URLs: fetched once, then pinned by checksum until a refresh is asked for."""

import hashlib
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from genefunc.errors import GenefuncError, InputError, InputErrors
from genefunc.store.digests import file_checksum
from genefunc.store.folders import atomically, read_json, write_json
from genefunc.study.files import File
from genefunc.study.schema import Study

RECORD = "downloads.json"


@dataclass(frozen=True)
class Download:
    """One fetched file. `etag` lets the server say that it has not changed since."""

    url: str
    name: str
    sha256: str
    etag: str
    pinned: bool = False

    def is_in(self, folder: Path) -> bool:
        path = folder / self.name
        return path.is_file() and file_checksum(path) == self.sha256


def fetch_inputs(study: Study, folder: Path, refresh: bool = False, pin: bool = True) -> Study:
    """The study with each URL replaced by a file in `folder`, which is made only if needed.

    Parameters
    ----------
    refresh
        Fetch the newest release of every URL. The pins move together, or not at all.
    pin
        If false, what is pinned stays so, and other files are kept only to save a later transfer.
    """
    files = {role: file for role, file in study.files().items() if isinstance(file.path, str)}
    if not files:
        return study
    folder = Path(folder).absolute()
    before = _read_record(folder)
    fetched: dict[str, Download] = {}
    errors: list[GenefuncError] = []
    for key, file in {_key(file): file for file in files.values()}.items():
        try:
            fetched[key] = _fetch(file, folder, before.get(key), refresh)
        except InputError as error:
            errors.append(error)

    if errors or not pin:
        after = before | fetched | {key: old for key, old in before.items() if old.pinned}
    else:
        after = before | {key: replace(new, pinned=True) for key, new in fetched.items()}
    if after != before:
        write_json(folder / RECORD, {"files": {key: asdict(d) for key, d in after.items()}})
    written = {download.name for download in [*before.values(), *fetched.values()]}
    for name in written - {download.name for download in after.values()}:
        (folder / name).unlink(missing_ok=True)
    if errors:
        raise InputErrors(errors)
    return study.with_paths({role: folder / after[_key(f)].name for role, f in files.items()})


def _key(file: File) -> str:
    return hashlib.sha256(str(file.path).encode()).hexdigest()[:20]


def _read_record(folder: Path) -> dict[str, Download]:
    if not (folder / RECORD).exists():
        return {}
    return {key: Download(**entry) for key, entry in read_json(folder / RECORD)["files"].items()}


def _fetch(file: File, folder: Path, known: Download | None, refresh: bool) -> Download:
    intact = known if known and known.is_in(folder) else None
    if intact and intact.pinned and not refresh:
        return intact

    from genefunc.readers.transfer import file_name, transfer

    arrived = folder / f"arrived-{_key(file)}-{os.getpid()}"
    try:
        with atomically(arrived) as scratch:
            etag = transfer(file, scratch, intact.etag if intact else "")
    except OSError as error:
        raise InputError(file.location, f"cannot be saved in {folder}: {error.strerror}") from None
    if intact and etag is None:
        arrived.unlink()
        return intact
    checksum = file_checksum(arrived)
    if known and known.pinned and not refresh and checksum != known.sha256:
        arrived.unlink()
        cause = (
            f"its pinned copy {folder / known.name} is missing or damaged, and the server now has "
            "another release. Restore the copy, or take the new release with `genefunc update`"
        )
        raise InputError(file.location, cause)
    name = f"{checksum[:12]}-{file_name(file)}"
    arrived.replace(folder / name)
    return Download(file.location, name, checksum, etag or "")

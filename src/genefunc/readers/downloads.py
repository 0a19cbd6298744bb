"""Inputs given as URLs: fetched once, read, and then pinned until a refresh is asked for."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from genefunc.errors import GenefuncError, InputError, InputErrors
from genefunc.readers.proteins.hub import fetch_model
from genefunc.store import cache
from genefunc.store.digests import file_checksum
from genefunc.store.folders import atomically, read_json, read_manifest, write_json
from genefunc.study.embedding import MODEL_ROLE
from genefunc.study.files import File
from genefunc.study.schema import Study

if TYPE_CHECKING:
    from genefunc.model.inputs import Inputs

RECORD = "downloads.json"


@dataclass(frozen=True)
class Download:
    """One fetched file. `etag` lets the server say that it has not changed since.

    `may_be_cut` is true where neither the reply nor the file's format showed where it should end.
    """

    url: str
    name: str
    sha256: str
    etag: str
    pinned: bool = False
    may_be_cut: bool = False

    def is_in(self, folder: Path) -> bool:
        path = folder / self.name
        return path.is_file() and file_checksum(path) == self.sha256


def fetch_inputs(
    study: Study,
    folder: Path,
    refresh: bool = False,
    pin: bool = True,
    accept_loss: bool = False,
    keep: Callable[["Inputs"], object] = id,
) -> Study:
    """The study with each URL replaced by a file in `folder`. The options are `fetch_files`'s.

    `keep` gets the inputs, if they had to be read before a pin could move.
    """
    if (keys := study.embedding) and keys.model and isinstance(name := keys.model.path, str):
        model = fetch_model(name, keys.revision, Path(folder), refresh, pin)
        study = study.with_paths({MODEL_ROLE: model})

    def read(paths: dict[str, Path]) -> None:
        from genefunc.readers.inputs import read_inputs

        keep(read_inputs(study.with_paths(paths)))

    of_reference = ("references.", "ontology", "taxon_constraints.") if study.references else ()
    shared = [role for role in study.files() if role.startswith(of_reference)]
    paths = fetch_files(study.files(), folder, read, refresh, pin, accept_loss, shared)
    return study.with_paths(paths) if paths else study


def fetch_files(
    files: Mapping[str, File],
    folder: Path,
    read: Callable[[dict[str, Path]], object],
    refresh: bool = False,
    pin: bool = True,
    accept_loss: bool = False,
    shared: Collection[str] = (),
) -> dict[str, Path]:
    """For each role whose file is a URL, its copy in `folder`, which is made only if needed.

    Parameters
    ----------
    read
        Reads the copies whole, or raises. The pins move after it, together or not at all.
    refresh
        Fetch the newest release of every URL.
    pin
        If false, what is pinned stays so, and other files are kept only to save a later transfer.
    accept_loss
        Take a new release however many rows it has lost.
    shared
        The roles whose copies lie in the shared cache, so that other studies need no transfer.
    """
    files = {role: file for role, file in files.items() if isinstance(file.path, str)}
    if not files:
        return {}
    folder = Path(folder).absolute()
    before = _read_record(folder)
    pins = {key: old for key, old in before.items() if old.pinned}
    fetched: dict[str, Download] = {}
    # A URL with a password or an access key is not for other users.
    public = {_key(f) for role, f in files.items() if role in shared and f.location == f.path}
    try:
        errors = []
        for key, file in {_key(file): file for file in files.values()}.items():
            try:
                cached = _link_cached(key, folder) if key in public - pins.keys() else None
                if cached and not refresh:
                    fetched[key] = cached
                else:
                    fetched[key] = _fetch(file, folder, cached or before.get(key), refresh)
            except InputError as error:
                errors.append(error)
        if errors:
            raise InputErrors(errors)
        paths = {role: folder / fetched[_key(file)].name for role, file in files.items()}
        if pin and any(key not in pins or pins[key].name != d.name for key, d in fetched.items()):
            _read_candidates(read, files, paths, is_update=bool(refresh and pins))
            if not accept_loss:
                _refuse_losses(files, folder, pins, fetched)
        if pin:
            pins |= {key: replace(new, pinned=True) for key, new in fetched.items()}
            for key in public:
                _share(key, fetched[key], folder)
    finally:
        _settle(folder, before, fetched, pins)
    return paths


def _link_cached(key: str, folder: Path) -> Download | None:
    """The release that any study fetched last."""
    entries = [(read_manifest(entry), entry) for entry in cache.entries(f"download-{key}-*")]
    if not entries:
        return None
    facts, entry = max(entries, key=lambda pair: pair[0]["time"])
    download = Download(**facts["download"])
    download = replace(download, name=Path(download.name).name)  # Another user wrote this.
    _link(entry, download, folder)
    return download


def _share(key: str, download: Download, folder: Path) -> None:
    """Move a copy that has been read into the cache, and leave a link to it."""
    if not (path := folder / download.name).is_symlink():
        facts = {"download": asdict(replace(download, pinned=False)), "time": time.time()}
        name = f"download-{key}-{download.sha256[:20]}"
        if entry := cache.add(name, lambda new: shutil.copyfile(path, new / path.name), facts):
            _link(entry, download, folder)


def _link(entry: Path, download: Download, folder: Path) -> None:
    with atomically(folder / download.name) as scratch:
        scratch.symlink_to(entry / download.name)


def _read_candidates(
    read: Callable[[dict[str, Path]], object],
    files: Mapping[str, File],
    paths: dict[str, Path],
    is_update: bool,
) -> None:
    """Errors name the URL, since a copy that cannot be read may not be kept."""
    try:
        read(paths)
    except GenefuncError as error:
        message = str(error)
        for role, path in paths.items():
            message = message.replace(str(path), files[role].location)
        kept = "\nNothing was updated: the earlier downloads stay in use." * is_update
        raise GenefuncError(message + kept) from None


def _refuse_losses(
    files: Mapping[str, File], folder: Path, old: dict[str, Download], new: dict[str, Download]
) -> None:
    from genefunc.readers.releases import loss

    errors = []
    for (key, _), file in {(_key(file), file.member): file for file in files.values()}.items():
        if key in old and old[key].name != new[key].name:
            paths = folder / old[key].name, folder / new[key].name
            if cause := loss(file, *paths, new[key].may_be_cut):
                advice = "Nothing was updated. If the loss is right, give `update` --accept-loss"
                errors.append(InputError(file.location, f"{cause}. {advice}"))
    if errors:
        raise InputErrors(errors)


def _settle(
    folder: Path,
    before: dict[str, Download],
    fetched: dict[str, Download],
    pins: dict[str, Download],
) -> None:
    """Record what is kept, and only then delete the rest."""
    after = before | fetched | pins
    if after != before:
        write_json(folder / RECORD, {"files": {key: asdict(d) for key, d in after.items()}})
    written = {download.name for download in [*before.values(), *fetched.values()]}
    for name in written - {download.name for download in after.values()}:
        (folder / name).unlink(missing_ok=True)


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
    # A cut copy has the whole file's ETag, so the server would call it up to date for ever.
    etag = intact.etag if intact and not intact.may_be_cut else ""
    try:
        with atomically(arrived) as scratch:
            reply = transfer(file, scratch, etag)
    except OSError as error:
        raise InputError(file.location, f"cannot be saved in {folder}: {error.strerror}") from None
    if reply is None:
        assert intact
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
    return Download(file.location, name, checksum, reply.etag, may_be_cut=reply.may_be_cut)

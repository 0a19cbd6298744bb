"""One reading of a study's files, which goes on after a fault so that all are found."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pandas as pd

from genefunc.errors import GenefuncError, InputError, InputErrors
from genefunc.progress import Step
from genefunc.readers import limits
from genefunc.readers.log import FileLog
from genefunc.store.digests import file_checksum
from genefunc.study.files import File
from genefunc.study.schema import Study


class Reading:
    """The logs of a study's files, and the errors met so far."""

    def __init__(self, study: Study, step: Step) -> None:
        self.step = step
        self.logs = {id(file): FileLog(role, file) for role, file in study.files().items()}
        self.errors: list[GenefuncError] = []

    def log(self, file: File) -> FileLog:
        return self.logs[id(file)]

    def open(self, file: File) -> FileLog:
        """A file's log, once the file is found to be there and of a size that can be read."""
        log = self.log(file)
        self.step.advance()
        self.step.what = f"Reading input {self.step.done} of {len(self.logs)}"
        if isinstance(file.path, str):
            raise InputError(file.location, "is a URL, which `fetch_inputs` must fetch first")
        try:
            log.limit(log.path.stat().st_size, limits.FILE_BYTES, "bytes")
            if not log.path.is_file():
                raise log.error("is a folder or a pipe, where a file is needed")
            log.source.sha256 = file_checksum(log.path)
        except FileNotFoundError:
            close = []
            with suppress(OSError):
                beside = [path.name for path in log.path.parent.iterdir()]
                close = difflib.get_close_matches(log.path.name, beside, 1, 0.8)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise log.error(f"no such file, given for {log.source.role}{hint}") from None
        except OSError as error:
            raise log.error(f"cannot be read: {error.strerror}") from None
        return log

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Keep a fault for later, and go on with the next file."""
        try:
            yield
        except InputError as error:
            self.errors.append(error)
        except InputErrors as several:
            self.errors += several.errors

    def dropped(self) -> pd.DataFrame:
        columns = {"role": str, "item": str, "reason": str, "rows": int}
        return _joined([table for log in self.logs.values() for table in log.dropped], columns)

    def rescued(self) -> pd.DataFrame:
        columns = {"role": str, "item": str, "name": str, "gene": str, "how": str, "rows": int}
        return _joined([table for log in self.logs.values() for table in log.rescued], columns)


def _joined(tables: list[pd.DataFrame], columns: dict[str, type]) -> pd.DataFrame:
    joined = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return joined.reindex(columns=list(columns)).astype(columns)

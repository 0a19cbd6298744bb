"""Fetch one URL whole, or say why it could not be."""

import gzip
import re
import zipfile
import zlib
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import requests
import urllib3
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from genefunc.errors import InputError
from genefunc.progress import Step
from genefunc.readers import limits
from genefunc.readers.tables.lines import WEB_PAGE
from genefunc.study.files import File
from genefunc.version import __version__

ATTEMPTS = 4
FIRST_WAIT_SECONDS = 1.0
TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 20
_KNOWS_ITS_END = re.compile(r"(?i)\.(gz|bz2|xz|zip|xls[xm]|parquet|pq|h5|hdf5|np[yz])$")


class Reply(NamedTuple):
    """`may_be_cut` is true if only the closing of the connection marked the end of plain text."""

    etag: str
    may_be_cut: bool


class _PassingFault(Exception):
    """A failure that another attempt may not meet."""


def file_name(file: File) -> str:
    """The URL's last part, which tells the readers the format, made safe as a file's name."""
    name = PurePosixPath(unquote(urlsplit(str(file.path)).path)).name
    return re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)[-100:] or "download"


def transfer(file: File, target: Path, etag: str) -> Reply | None:
    """Write the file to `target`. Returns None if its ETag is still `etag`."""
    retrying = Retrying(
        retry=retry_if_exception_type(_PassingFault),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT_SECONDS),
        reraise=True,
    )
    try:
        with Step(f"Fetching {file_name(file)}"):
            return retrying(_confirmed, file, target, etag)
    except _PassingFault as fault:
        cause = f"{fault}, {ATTEMPTS} times. Try later, or download the file and give its path"
        raise InputError(file.location, cause) from None


def _confirmed(file: File, target: Path, etag: str) -> Reply | None:
    """A reply that may be cut must end on a whole line, and come twice at the same size."""
    if not ((reply := _attempt(file, target, etag)) and reply.may_be_cut):
        return reply
    size = target.stat().st_size
    with target.open("rb") as saved:
        saved.seek(size - 1)
        ends_a_line = saved.read() in b"\r\n"
    if not (
        ends_a_line and (reply := _attempt(file, target, "")) and target.stat().st_size == size
    ):
        raise _PassingFault("the server stated no length, and the transfer seems cut off")
    return reply


def _attempt(file: File, target: Path, etag: str) -> Reply | None:
    # GO's server refuses Python's own user agent.
    headers = {"User-Agent": f"genefunc/{__version__}", "Accept-Encoding": "identity"}
    headers |= {"If-None-Match": etag} if etag else {}
    url = str(file.path)
    target.touch()
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            status = response.status_code
            if etag and status == HTTPStatus.NOT_MODIFIED:
                return None
            answer = f"the server answered {status} {response.reason}"
            if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS:
                raise _PassingFault(answer)
            if status != HTTPStatus.OK:
                raise InputError(file.location, f"{answer}; the file may have moved")
            is_framed = response.raw.length_remaining is not None or response.raw.chunked
            _save(response, file, target)
            knows_its_end = _check_archive(file_name(file), target)
    except requests.exceptions.SSLError:
        raise InputError(file.location, "the server's certificate could not be verified") from None
    except (requests.ConnectionError, requests.Timeout):
        raise _PassingFault("the server could not be reached") from None
    except (requests.RequestException, ValueError) as error:
        raise InputError(file.location, f"cannot be fetched ({type(error).__name__})") from None
    except (urllib3.exceptions.HTTPError, EOFError, zlib.error, gzip.BadGzipFile):
        raise _PassingFault("the transfer was cut off") from None
    return Reply(response.headers.get("ETag", ""), not (is_framed or knows_its_end))


def _save(response: requests.Response, file: File, target: Path) -> None:
    too_large = InputError(file.location, f"has over {limits.FILE_BYTES:,} bytes, the limit")
    total = response.raw.length_remaining
    if total and total > limits.FILE_BYTES:
        raise too_large
    name = file_name(file)
    with Step(f"Downloading {name}", total, "bytes") as step, target.open("wb") as saved:
        for chunk in response.raw.stream(_CHUNK_BYTES, decode_content=False):
            step.advance(saved.write(chunk))
            if saved.tell() > limits.FILE_BYTES:
                raise too_large
    with target.open("rb") as saved:
        top = saved.read(1000).decode("utf-8-sig", errors="replace").lstrip()
    if WEB_PAGE.match(top):
        raise InputError(file.location, "the server sent a web page, not the file")
    if re.match(r'(\[\s*)?\{\s*["}]', top) and not name.endswith(".json"):
        raise InputError(file.location, f"the server sent a message, not the file: {top!a:.200}")


def _check_archive(name: str, target: Path) -> bool:
    """Whether the file's format shows where it ends. Raises if it is seen to be cut short."""
    if not target.stat().st_size or (name.endswith(".zip") and not zipfile.is_zipfile(target)):
        raise EOFError
    with target.open("rb") as saved:
        is_gzip = saved.read(2) == b"\x1f\x8b"
    if is_gzip or name.endswith(".gz"):
        with gzip.open(target) as packed:
            packed.seek(limits.TEXT_CHARACTERS)
    return is_gzip or bool(_KNOWS_ITS_END.search(name))

"""The keys that say where a file is and how to read its table."""

import re
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NewType, Self

from pydantic import (
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    PlainSerializer,
    PlainValidator,
    PrivateAttr,
    ValidationInfo,
    model_validator,
)

from genefunc.study.settings import Section

Url = NewType("Url", str)
_SECRET = re.compile(
    r"(?i)([?&][\w.-]*(?:key|token|secret|password|sig|signature|credential)=)[^&#]*"
)


def path_from(folder: str | Path, text: str) -> Path:
    """`~/` is the home, but `~name` may be a file."""
    return Path(folder, Path(text).expanduser() if text.startswith("~/") else text)


def _locate(given: object, info: ValidationInfo) -> Path | Url:
    if not isinstance(given, str | Path) or not str(given).strip() or "\0" in str(given):
        raise ValueError("should be a path or a URL")
    text = str(given).strip()
    if scheme := re.match(r"([a-zA-Z]{2,})://", text):
        if scheme[1].lower() not in ("http", "https"):
            raise ValueError("only http and https URLs are fetched; download this file first")
        return Url(text)
    return path_from((info.context or {}).get("folder", ""), text).absolute()


def _listed(given: object) -> object:
    """One value stands for a list of one."""
    return given if isinstance(given, list | tuple) else [given]


def _words(given: object) -> object:
    return re.findall(r"[^\s,;]+", given) if isinstance(given, str) else _listed(given)


def _folded(given: object) -> object:
    return given.strip().lower() if isinstance(given, str) else given


def _day(given: object) -> object:
    if isinstance(given, datetime):
        return given.date()
    if isinstance(given, date):
        return given
    if parts := re.fullmatch(r"(\d{4})(\d\d)(\d\d)|(\d{4})[-/.](\d\d?)[-/.](\d\d?)", str(given)):
        return date(*(int(part) for part in parts.groups() if part))
    # Slashes leave open whether the day or the month comes first.
    for spelling in ("%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"):
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-, ]+", " ", str(given)), spelling).date()
    raise ValueError("should be a date with the year first, such as 2019-01-31")


AS_LIST = BeforeValidator(_listed)
AS_WORDS = BeforeValidator(_words)
ANY_CASE = BeforeValidator(_folded)

Location = Annotated[Path | Url, PlainValidator(_locate), PlainSerializer(str)]
Column = Annotated[int, Field(ge=1, strict=True)] | str
Columns = Annotated[list[Column], AS_LIST]
Text = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, int | float) else v)]
Day = Annotated[date, BeforeValidator(_day)]


class File(Section):
    """A file. Its path alone may stand for the whole section."""

    path: Location
    """A path, relative to the study's file, or an http(s) URL. The file may be gzipped."""
    member: str | None = None
    """The file to read from a zip archive that holds several. `*` stands for any text."""
    _given: str = PrivateAttr("")

    @model_validator(mode="wrap")
    @classmethod
    def _from_path(cls, given: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(given, File):
            return handler(given)
        keys = {"path": given} if isinstance(given, str | Path) else given
        file = handler(keys)
        file._given = str(keys["path"])
        return file

    @property
    def location(self) -> str:
        """The path or URL as the study gives it, less any password or access key."""
        if "://" not in self._given:
            return self._given
        return _SECRET.sub(r"\1hidden", re.sub(r"(?<=://)[^/]*@", "", self._given))


class TableFile(File):
    """A table in TSV, CSV, xlsx or Parquet. A column is named by its header or its number."""

    header: bool | None = None
    """Whether the first row names the columns. By default this is told from the content."""
    sheet: Text | None = None
    """The sheet of a workbook that has several."""
    where: dict[Text, Annotated[list[Text], AS_LIST]] = Field({})
    """Keep only the rows that have one of these values in each of these columns."""
    list_separator: str | None = Field(None, min_length=1)
    """What separates the items of a list in one cell, such as `","` or `" "`. In a dataset,
    `none` says that no cell is a list."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. Needed only where the numbers could be read either way."""
    missing: Annotated[list[Text], AS_LIST] = Field([])
    """Further spellings of a missing value, such as `-999`."""


class BoundedFile(TableFile):
    """A table whose rows may be chosen by a value. Each kind declares the two keys in its words."""

    if TYPE_CHECKING:
        at_least: float | None
        at_most: float | None

    @property
    def has_bounds(self) -> bool:
        return self.at_least is not None or self.at_most is not None

"""The files in each paper's package: its inputs, studies and published figures."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genefunc.errors import GenefuncError
from genefunc.paths import RESOURCES

if TYPE_CHECKING:
    from genefunc.study.schema import Study

PAPERS = Path(__file__).parent
STUDIES = RESOURCES / "studies"


def paper_names() -> list[str]:
    return sorted(file.parent.name for file in PAPERS.glob("*/published.tsv"))


@dataclass(frozen=True)
class Paper:
    """A paper, the user's folder of its input files, and one of other tools' scores to compare."""

    name: str
    data: Path
    rivals: Path | None = None

    def __post_init__(self) -> None:
        if self.name not in paper_names():
            raise GenefuncError(f"No paper is called {self.name}. Try {', '.join(paper_names())}.")
        if self.rivals and self.name != "guan2008":
            raise GenefuncError("Only guan2008 compares other tools' scores.")

    def files(self) -> list[Path]:
        """All that the reproduction reads. Names each missing input with its public source."""
        sources = [
            row
            for row in _rows(STUDIES / "sources.tsv")
            if self.name in f"{row['needed_by']} {row['optional_for']}".split()
        ]
        missing = [
            f"  {row['file']}: {row['source']}"
            for row in sources
            if self.name in row["needed_by"].split() and not (self.data / row["file"]).is_file()
        ]
        if missing:
            raise GenefuncError("\n".join([f"{self.data} lacks these inputs:", *missing]))
        studies = sorted(STUDIES.iterdir())
        return [*(self.data / row["file"] for row in sources), *studies, *self.scores]

    @property
    def scores(self) -> list[Path]:
        files = sorted(self.rivals.glob("[!.]*")) if self.rivals else []
        if self.rivals and not files:
            raise GenefuncError(f"{self.rivals} is not a folder with files of scores.")
        return files

    @property
    def folder(self) -> Path:
        return PAPERS / self.name

    @property
    def published(self) -> list[dict[str, str]]:
        """The rows of `published.tsv`: quantity, published and note."""
        return _rows(self.folder / "published.tsv")

    def study(self, file: Path | str, subfolder: str, **keys: Any) -> "Study":
        """A study file, by default the paper's own, that reads from a subfolder of the data."""
        import yaml

        from genefunc.study.load import parse_study

        path = self.folder / file
        written = yaml.safe_load(path.read_bytes())
        return parse_study(written | keys, self.data / subfolder, str(path))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", restval=""))

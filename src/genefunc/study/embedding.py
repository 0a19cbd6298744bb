"""The keys about a protein language model, or vectors that one has made."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, PlainSerializer, PlainValidator, ValidationInfo, model_validator

from genefunc.study.files import AS_LIST, Column, Columns, File, TableFile, Text, Url, path_from
from genefunc.study.settings import Section

MODEL_ROLE = "embedding.model"
_ON_THE_HUB = re.compile(r"(?:https://huggingface\.co/)?(\w[\w.-]*/\w[\w.-]*)/?")


def locate_model(given: object, folder: str | Path = "") -> Path | Url:
    """A name on the hub, unless there is a folder of that name."""
    if not isinstance(given, str | Path) or not str(given).strip() or "\0" in str(given):
        raise ValueError("should be a name on the Hugging Face hub, or a folder")
    text = str(given).strip()
    path = path_from(folder, text).absolute()
    name = _ON_THE_HUB.fullmatch(text)
    return Url(name[1]) if name and not path.exists() else path


def _locate(given: object, info: ValidationInfo) -> Path | Url:
    return locate_model(given, (info.context or {}).get("folder", ""))


class ModelFolder(File):
    """An ESM-2 model as `transformers` saves it."""

    path: Annotated[Path | Url, PlainValidator(_locate), PlainSerializer(str)]
    """Its name on the Hugging Face hub, or a folder."""


class VectorFile(TableFile):
    """A vector for each protein, in HDF5, npz, npy or a table."""

    gene: Column | None = None
    """In a table: the column of IDs. By default the first that names the proteins."""
    columns: Columns | None = None
    """In a table: the columns to use. By default, all that hold numbers."""
    row_names: File | None = None
    """For a matrix with no names: a list of its rows' IDs, or their FASTA file."""


class Embedding(Section):
    """A model, whose name or folder may stand for the whole section, or else ready vectors."""

    model: ModelFolder | None = None
    """An ESM-2 model, such as `facebook/esm2_t6_8M_UR50D`. It needs the extra `embeddings`."""
    revision: Text | None = None
    """The model's commit on the hub. By default the newest, which is pinned until `update`."""
    proteins: VectorFile | None = None
    """Vectors of the study's proteins, from any model."""
    references: Annotated[list[VectorFile], AS_LIST] = Field([], max_length=200)
    """Those of the references' proteins, from the same model."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str | Path) else given

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        ready = [self.proteins, self.references]
        if any(ready) if self.model else not all(ready):
            raise ValueError("give a `model`, or else vectors for both `proteins` and `references`")
        if self.revision and not (self.model and isinstance(self.model.path, str)):
            raise ValueError("`revision` applies only to a model on the hub")
        return self

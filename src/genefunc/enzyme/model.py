"""The model that users hold: where beliefs start, and its stored form."""

from os import PathLike
from pathlib import Path

import pandas as pd

from genefunc.enzyme.belief import Belief
from genefunc.enzyme.counts import Counts, Smoothing
from genefunc.enzyme.net import EnzymeNet
from genefunc.errors import GenefuncError
from genefunc.store.folders import MANIFEST, new_folder, read_manifest
from genefunc.store.objects import write_parts
from genefunc.store.tables import read_matrix, read_table


class EnzymeModel(EnzymeNet):
    """A Bayes net that can be asked about proteins, and saved."""

    def belief(self) -> Belief:
        """The prior, to which evidence is added piece by piece."""
        return Belief(self)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write a new folder, which `open_enzyme_model` reads."""
        if Path(folder).exists():
            raise GenefuncError(f"{folder} exists. Name another folder, or delete it first.")
        counts = self.counts
        facts = {"level": counts.level, "smoothing": self.smoothing, "factors": self.factors}
        parts = {
            "enzymes": pd.DataFrame({"ec": counts.enzymes}),
            "features": self.features.reset_index(),
            "terms": self.terms.reset_index(),
            "has": counts.has,
            "recorded": counts.recorded,
            "implied": self.implied,
        }
        with new_folder(Path(folder), {"enzyme": facts, "notes": self.notes}) as scratch:
            write_parts(scratch, parts)


def open_enzyme_model(folder: str | PathLike[str]) -> EnzymeModel:
    """Open the model that `genefunc enzyme build` or `EnzymeModel.save` wrote."""
    path = Path(folder)
    if not (path / MANIFEST).is_file() or "enzyme" not in (manifest := read_manifest(path)):
        raise GenefuncError(f"{folder} is no model. `genefunc enzyme build` makes one.")
    facts = manifest["enzyme"]
    enzymes, features, terms = (
        (table := read_table(path / f"{name}.parquet")).set_index(table.columns[0])
        for name in ("enzymes", "features", "terms")
    )
    has, recorded, implied = (
        read_matrix(path / f"{name}.parquet") for name in ("has", "recorded", "implied")
    )
    factor_of = pd.Index(facts["factors"]).get_indexer(features["factor"])
    counts = Counts(enzymes.index, has.tocsc(), recorded, factor_of, facts["level"])
    smoothing = Smoothing(*facts["smoothing"])
    return EnzymeModel(
        counts, smoothing, facts["factors"], features, terms, implied, manifest["notes"]
    )

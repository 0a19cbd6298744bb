"""Pair features as the tables of a stored folder."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.network.features import Feature
from genefunc.store.objects import write_parts
from genefunc.store.tables import read_matrix, read_table

_NAMES = ["source", "measure", "operation"]


def write_features(folder: Path, features: Sequence[Feature]) -> None:
    listing = pd.DataFrame({name: [getattr(one, name) for one in features] for name in _NAMES})
    covered = np.array([feature.covered for feature in features])
    profiles = {f"profiles_{number}": one.profiles for number, one in enumerate(features)}
    write_parts(folder, {"features": listing, "covered": covered, **profiles})


def read_features(folders: Iterable[Path]) -> list[Feature]:
    features = []
    for folder in folders:
        covered = read_matrix(folder / "covered.parquet")
        for number, names in enumerate(read_table(folder / "features.parquet").to_dict("records")):
            profiles = read_matrix(folder / f"profiles_{number}.parquet")
            features.append(Feature(**names, profiles=profiles, covered=covered[number]))
    return features

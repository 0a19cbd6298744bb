"""Tell what a data file was made from."""

from collections.abc import Iterable

import pandas as pd

from genefunc.model.accessions import origin_of
from genefunc.model.origins import Origin


def origins_of_features(features: pd.Index) -> set[Origin]:
    return set(map(origin_of, features.tolist()))


def describe_origins(origins: Iterable[str]) -> str:
    listed = sorted(origins)
    if "unknown" in listed:
        return "Its origin is unknown, so it counts as any kind of data; `origin` states it."
    return f"Its origin is {' and '.join(listed)}."

"""All that a run left out of its inputs: in reading them, and in preprocessing."""

from collections.abc import Iterator

import pandas as pd

from genefunc.model.preprocess import MIN_NONZEROS
from genefunc.readers.losses import Losses
from genefunc.results import Results
from genefunc.store.objects import read_dataset


def left_out(results: Results) -> pd.DataFrame:
    """A row for each `item` of an input's `role`, with the `reason` and its number of `rows`."""
    lost = [losses.items().assign(role=role) for role, losses in _losses(results)]
    dropped = results.read("sources", "dropped")
    return pd.concat([dropped, *lost], ignore_index=True)[dropped.columns]


def kept(results: Results) -> dict[str, str]:
    """By an input's role, what was read from it, and what of that preprocessing left."""
    texts = {source.role: source.summary for source in results.sources}
    for role, losses in _losses(results):
        # A learned network is a dataset, but was read from no file.
        if role in texts:
            texts[role] += f". {losses.in_words()}"
    return texts


def _losses(results: Results) -> Iterator[tuple[str, Losses]]:
    if results.is_new_genome:
        return
    least = results.settings.get("preprocessing", {}).get("min_nonzeros", MIN_NONZEROS)
    for name, folder in results.paths("raw_datasets").items():
        if losses := Losses(read_dataset(folder), least):
            yield f"datasets.{name}", losses

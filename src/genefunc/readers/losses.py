"""What preprocessing leaves out of a dataset, so that it can be counted and shown."""

import numpy as np
import pandas as pd

from genefunc.model.datasets import Dataset
from genefunc.model.preprocess import usable
from genefunc.readers.log import counted


class Losses:
    """It is true if anything is lost."""

    def __init__(self, dataset: Dataset, min_nonzeros: int) -> None:
        self.dataset = dataset
        self.rows, self.columns = usable(dataset, min_nonzeros)
        self.is_dense = isinstance(dataset.values, np.ndarray)
        self.noun = {"sets": "set", "network": "partner"}.get(dataset.kind, "column")
        rare = f"with under {min_nonzeros} {'links' if dataset.kind == 'network' else 'genes'}"
        self.fault = "with one value throughout" if self.is_dense else rare

    def __bool__(self) -> bool:
        return not (self.rows.all() and self.columns.all())

    def in_words(self) -> str:
        lost = f"{counted(np.sum(~self.columns), self.noun)} {self.fault}"
        if not self.rows.all():
            lost += f", and {counted(np.sum(~self.rows), 'gene')} with no other"
        return (
            f"Preprocessing for the SVMs leaves {counted(np.sum(self.rows), 'gene')} and "
            f"{counted(np.sum(self.columns), self.noun)}: it drops {lost}."
        )

    def items(self) -> pd.DataFrame:
        """Each lost gene and feature as an `item`, with the `reason` and its values as `rows`."""
        values = self.dataset.values
        filled = ~np.isnan(values) if self.is_dense else values != 0
        lost = {
            f"the gene has only {self.noun}s {self.fault}": (self.dataset.genes, self.rows, 1),
            f"a {self.noun} {self.fault}": (self.dataset.features, self.columns, 0),
        }
        return pd.concat(
            pd.DataFrame({"item": names[~kept], "rows": filled.sum(axis=axis)[~kept]}).assign(
                reason=f"in preprocessing for the SVMs: {reason}"
            )
            for reason, (names, kept, axis) in lost.items()
        )

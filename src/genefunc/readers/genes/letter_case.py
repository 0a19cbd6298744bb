"""When the case of a letter tells two genes apart: the fly's Bar is `B`, and its black `b`."""

import numpy as np
import pandas as pd

FLY = "7227"


def case_matters(ids: pd.Index, symbols: pd.Series, taxon: str | None) -> bool:
    """Whether a species' names differ by case, as its IDs and distinct symbols show.

    Elsewhere the symbols of a species all start alike, with a capital or without one.
    """
    if taxon == FLY or ids[:100].str.match(r"(FB:)?FBgn\d").any():
        return True
    names = pd.Index(symbols if len(symbols) else ids, dtype=str)
    shares = (names.str.match(start).mean() for start in ("[a-z]", "[A-Z]([a-z]|$)"))
    return bool(min(shares) >= 0.1 or len(twins(names)) > 0.005 * len(names))


def twins(names: pd.Index) -> pd.Index:
    """Those of some distinct names that differ from another only in case, side by side."""
    found = names[names.str.lower().duplicated(keep=False)].sort_values()
    return found[np.argsort(found.str.lower(), kind="stable")]


def are_accessions(names: pd.Index) -> np.ndarray:
    """Marks names such as `CG4998`, which mean the same in any case in every species."""
    return np.array(names.str.contains(r"\d{4}"), bool)


def have_initial_twins(names: pd.Index, others: pd.Index) -> np.ndarray:
    """Marks the names that are among `others` with the case of the first letter changed."""
    return (names.str[:1].str.swapcase() + names.str[1:]).isin(others)

"""Genes and terms as a program may ask for them: by ID or by name."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

import pandas as pd

from genefunc.errors import GenefuncError


def ids_of(wanted: str | Iterable[str], ids: pd.Index, names: Callable[[], pd.Series]) -> pd.Index:
    """The ID of each text: itself, or that of the one with this name, or either in another case.

    `names` gives the names by ID, and is called only if some text is not among `ids`. A synonym
    is not enough: it may be another gene's symbol, and nobody would be told.
    """
    texts = [wanted] if isinstance(wanted, str) else list(map(str, wanted))
    found = pd.Series(texts, dtype=str)
    if (others := ~found.isin(ids)).any():
        named = names().loc[lambda name: name != ""]
        every = ids.union(named.index)
        spelt = pd.Series([*every, *named], [*every, *named.index])
        exact, folded = (
            spelt.groupby(keys.to_numpy()).groups for keys in (spelt, spelt.str.casefold())
        )
        for place, text in found[others].str.strip().items():
            meant = sorted(set(exact.get(text, folded.get(text.casefold(), ()))))
            if len(meant) != 1:
                raise _unclear(text, meant, str(ids.name), list(exact))
            found[place] = meant[0]
    return pd.Index(found, name=ids.name)


def _unclear(text: str, meant: list[str], kind: str, spellings: list[str]) -> GenefuncError:
    if meant:
        return GenefuncError(f"{text!r} has several meanings. Give an ID: {', '.join(meant[:8])}.")
    close = get_close_matches(text, spellings, 3, 0.8)
    hint = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
    return GenefuncError(f"This study has no {kind} called {text!r}.{hint}")

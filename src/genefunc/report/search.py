"""Finding genes and terms, by the same rules as the report's search box."""

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError

MATCHES = ["name", "synonym", "beginning", "words"]
_LISTED = 8


def catalogue(genes: pd.DataFrame, terms: pd.DataFrame) -> pd.DataFrame:
    """Everything that can be found, with `kind`, `id`, `name` and `synonyms`."""
    of_genes = {"id": genes.index, "name": genes["symbol"], "synonyms": genes["synonyms"]}
    of_terms = {"id": terms.index, "name": terms["name"], "synonyms": terms["former_ids"]}
    parts = {"gene": pd.DataFrame(of_genes), "term": pd.DataFrame(of_terms)}
    return pd.concat(parts, names=["kind"]).reset_index("kind").reset_index(drop=True)


def search(items: pd.DataFrame, query: str, kind: str | None = None) -> pd.DataFrame:
    """The items that hold every word of the query, with their kind of `match`, the best first."""
    whole = query.strip().lower()
    items = items if kind is None else items[items["kind"] == kind]
    text = (items["id"] + "\n" + items["name"] + "\n" + items["synonyms"]).str.lower()
    for word in whole.split():
        text = text[text.str.contains(word, regex=False)]
    found = items.loc[text.index if whole else []]
    ids, names = found["id"].str.lower(), found["name"].str.lower()
    tests = [
        (ids == whole) | (names == whole),
        ("|" + found["synonyms"].str.lower() + "|").str.contains(f"|{whole}|", regex=False),
        ids.str.startswith(whole) | names.str.startswith(whole),
    ]
    closeness = np.select([test.to_numpy(bool) for test in tests], range(3), 3)
    order = np.lexsort((names.str.len(), closeness))
    return found.assign(match=np.take(MATCHES, closeness)).iloc[order].reset_index(drop=True)


def exact_matches(items: pd.DataFrame, query: str, kind: str | None = None) -> pd.DataFrame:
    """The items with this ID, or else this name, or else either in any case, or else synonym."""
    found, spelt = search(items, query, kind), query.strip()
    tests = [found["id"] == spelt, found["name"] == spelt]
    tests += [found["match"] == "name", found["match"] == "synonym"]
    return next((found[test] for test in tests if test.any()), found[:0])


def identify(items: pd.DataFrame, query: str, kind: str | None = None) -> pd.Series:
    """The one item that the query names. Part of a name gives only suggestions."""
    exact = exact_matches(items, query, kind)
    if len(exact) == 1:
        return exact.iloc[0]
    if len(exact):
        raise GenefuncError(f"'{query}' has several meanings. Give one of these IDs:{_list(exact)}")
    similar = search(items, query, kind)
    hint = f" Did you mean:{_list(similar)}" if len(similar) else ""
    raise GenefuncError(f"This study has no {kind or 'gene or term'} called '{query}'.{hint}")


def _list(items: pd.DataFrame) -> str:
    lines = [f"\n  {item.id}  {item.name}" for item in items[:_LISTED].itertuples()]
    return "".join(lines) + (f"\n  and {len(items) - _LISTED} more" if len(items) > _LISTED else "")

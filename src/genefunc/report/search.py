"""Finding genes and terms by their names, or by something near them."""

import re
from difflib import get_close_matches

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.readers.genes.identifiers import canonical

MIN_SHARE_OF_WORDS = 1 / 3
MIN_LIKENESS = 0.75
_LISTED = 8
_TERM_ID = re.compile(r"(?:\S*/)?([A-Za-z]+)[:_. ]? ?(\d{1,7})")
_WORD = r"[^\W_]+"


def catalogue(genes: pd.DataFrame, terms: pd.DataFrame) -> pd.DataFrame:
    """Everything that can be found, with `kind`, `id`, `name` and `synonyms`."""
    others = (terms["former_ids"] + "|" + terms.get("synonyms", "")).str.strip("|")
    of_genes = {"id": genes.index, "name": genes["symbol"], "synonyms": genes["synonyms"]}
    of_terms = {"id": terms.index, "name": terms["name"], "synonyms": others}
    parts = {"gene": pd.DataFrame(of_genes), "term": pd.DataFrame(of_terms)}
    items = pd.concat(parts, names=["kind"]).reset_index("kind").reset_index(drop=True)
    return items.astype(str)


def exact_matches(items: pd.DataFrame, query: str, kind: str | None = None) -> pd.DataFrame:
    """The items with this ID, or else this name, or else either in any case, or else synonym.

    An ID may be spelt another way, as in `GO_0016301`, or with another version or none.
    """
    items, spelt = _of_kind(items, kind), " ".join(query.split())
    for column in ("id", "name"):
        if len(found := items[items[column] == spelt]) and spelt:
            return found.assign(match="name")
    is_named, is_synonym = _exact(items, spelt)
    # GO's synonyms include the names of proteins, and must not hide a gene.
    tests = [is_named, is_synonym & (items["kind"] == "gene"), is_synonym]
    found = next((items[test] for test in tests if test.any()), items[:0])
    return found.assign(match="name" if is_named.any() else "synonym")


def search(items: pd.DataFrame, query: str, kind: str | None = None) -> pd.DataFrame:
    """The items that the query may mean, the best first, each with its kind of `match`.

    That is `name`, `synonym`, `beginning` or `words`; `similar` if a word has another ending or
    is misspelt; and `some words`, if no item has them all as typed.
    """
    items, whole = _of_kind(items, kind), " ".join(query.lower().split())
    ids, names = items["id"].str.lower(), items["name"].str.lower()
    own, others = ids + "\n" + names, items["synonyms"].str.lower()
    words = list(dict.fromkeys(whole.split())) or ["\n\n"]
    as_typed, in_name, anywhere = np.stack([_holders(word, own, others) for word in words], 1)
    # A rare word says more of what was meant.
    weights = np.log1p(len(items) / anywhere.sum(axis=1).clip(1)) * anywhere.any(axis=1)
    share = (weights @ in_name + weights @ anywhere) / max(2 * weights.sum(), 1e-9)
    is_named, is_synonym = _exact(items, whole)
    is_plain = as_typed.all(axis=0)
    tests = [
        ("name", is_named),
        ("synonym", is_synonym),
        ("beginning", is_plain & (ids.str.startswith(whole) | names.str.startswith(whole))),
        ("words", is_plain),
        ("similar", in_name.all(axis=0)),
        ("similar", anywhere.all(axis=0)),
    ]
    if not (is_named | is_synonym | is_plain).any():
        tests.append(("some words", share >= MIN_SHARE_OF_WORDS))
    closeness = np.select([np.asarray(test, bool) for _, test in tests], range(len(tests)), -1)
    order = np.lexsort((names.str.len(), -share, closeness))
    order = order[closeness[order] >= 0]
    matches = np.take([match for match, _ in tests], closeness[order])
    return items.iloc[order].assign(match=matches).reset_index(drop=True)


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


def _of_kind(items: pd.DataFrame, kind: str | None) -> pd.DataFrame:
    return items if kind is None else items[items["kind"] == kind]


def _exact(items: pd.DataFrame, query: str) -> tuple[pd.Series, pd.Series]:
    """Marks the items that have the query as ID or name, and those that have it as a synonym."""
    spellings = {query.lower(), canonical([query])[0].as_py().lower()}
    if term := _TERM_ID.fullmatch(query):
        spellings.add(f"{term[1].lower()}:{term[2].zfill(7)}")
    keys = [items["id"], items["name"], pd.Series(canonical(items["id"]), items.index, str)]
    is_named = pd.concat([key.str.lower().isin(spellings) for key in keys], axis=1).any(axis=1)
    pattern = rf"\|(?:{'|'.join(map(re.escape, spellings))})\|"
    is_synonym = ("|" + items["synonyms"].str.lower() + "|").str.contains(pattern)
    return is_named & bool(query), is_synonym & bool(query)


def _holders(word: str, own: pd.Series, others: pd.Series) -> np.ndarray:
    """Marks the items with the word in their own names, with one like it there, and anywhere."""
    as_typed = own.str.contains(word, regex=False)
    likes = {word, _stem(word)}
    # A symbol that only begins others, as CDK1 does CDK14, has nearer neighbours such as CDK2.
    is_known = _has_any(own, likes) if word.isalpha() else _has_any(own, {word}, r"(?:\W|$)")
    if len(word) >= 4 and re.fullmatch(_WORD, word) and not is_known.any():
        known = own.str.findall(_WORD).explode().dropna().unique().tolist()
        likes |= {*get_close_matches(word, known, _LISTED, MIN_LIKENESS)}
    in_name = as_typed | _has_any(own, likes)
    return np.array([as_typed, in_name, in_name | _has_any(others, likes)], bool)


def _stem(word: str) -> str:
    """Without the last letters, in which plurals and `apoptosis` and `apoptotic` differ."""
    if not word.isalpha() or len(word) < 4:
        return word
    return word.removesuffix("s") if len(word) < 6 else word[: max(5, len(word) - 3)]


def _has_any(texts: pd.Series, beginnings: set[str], ending: str = "") -> pd.Series:
    return texts.str.contains(rf"(?:^|\W)(?:{'|'.join(map(re.escape, beginnings))}){ending}")


def _list(items: pd.DataFrame) -> str:
    lines = []
    for item in items[:_LISTED].itertuples():
        is_aliased = item.kind == "gene" and item.match == "similar" and item.synonyms
        aliases = f" (also called {item.synonyms.replace('|', ', '):.60})" if is_aliased else ""
        lines.append(f"\n  {item.id}  {item.name}{aliases}")
    return "".join(lines) + (f"\n  and {len(items) - _LISTED} more" if len(items) > _LISTED else "")

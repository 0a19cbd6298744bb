"""The rules from time courses that speak for a prediction.

`fired` joins a `pair` to a `rule` of its term. A row of `rules` lists its `conditions` by number,
and some known genes that match it by position.
"""

import json

import numpy as np
import pandas as pd

from genefunc.learners.rules.templates import NAMES, Templates, in_words, intervals
from genefunc.model.timecourse import Courses
from genefunc.results import Results
from genefunc.store.objects import read_dataset

PER_PAIR, EXAMPLES = 3, 10
MIN_SUPPORT, MIN_ENRICHMENT = 2, 2
_FIRED = {"pair": "int32", "rule": "int32"}
_RULES = {
    **dict.fromkeys(["term", "rule", "known", "all_known", "others", "all_others"], "int32"),
    **dict.fromkeys(["conditions", "examples"], "str"),
}


def rule_tables(results: Results, pairs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`fired`, `rules`, and what is needed to draw them. Nothing, if no rules were learned."""
    if "time_courses" not in results.parts:
        return {}
    from genefunc.learners.rules.voting import inducer_of

    folders = results.paths("time_courses").items()
    courses = Courses.of({name: read_dataset(path) for name, path in folders})
    settings = json.loads(results.read("rule_settings", "rules")["json"].item())
    inducer = inducer_of(courses.values, courses.series, **settings)
    places = results.genes.index.get_indexer(courses.genes)
    rows = courses.genes.get_indexer(results.genes.index)[pairs["gene"].to_numpy(int)]
    ids, fired, rules = results.annotations.ontology.ids, [np.zeros((0, 2), int)], []
    for term, own in pairs.groupby("term").indices.items():
        own = own[rows[own] >= 0]
        states = results.training.states(ids[term])[places]
        members, others = states == 1, states == 0
        members[rows[own]] = False  # A known gene must not vouch for itself.
        found, sizes = inducer.rules(members, others), (members.sum(), others.sum())
        ranked = _ranked(found.support, found.errors, *sizes)
        matches = inducer.matches(found.conditions[ranked])
        firing = _unpacked(matches, rows[own])
        place, pair = np.nonzero(firing & (firing.cumsum(axis=0) <= PER_PAIR))
        fired.append(np.column_stack([pairs.index[own[pair]], place]))
        used = np.unique(place)
        for at, matching in zip(
            used, _unpacked(matches[used], np.flatnonzero(members)), strict=True
        ):
            conditions, known, errors = (column[ranked[at]] for column in found)
            listed = conditions[conditions > 0], places[members][matching][:EXAMPLES]
            texts = (" ".join(map(str, numbers.tolist())) for numbers in listed)
            rules.append((term, at, known, sizes[0], errors, sizes[1], *texts))
    return {
        "fired": pd.DataFrame(np.concatenate(fired), columns=list(_FIRED)).astype(_FIRED),
        "rules": pd.DataFrame(rules, columns=list(_RULES)).astype(_RULES),
        **_drawing(courses, places, settings["smooth"]),
    }


def _ranked(support: np.ndarray, errors: np.ndarray, members: int, others: int) -> np.ndarray:
    """The rules that are typical of the term, the most telling first."""
    enrichment = support / (support + errors) * (members + others) / max(members, 1)
    kept = np.flatnonzero((support >= MIN_SUPPORT) & (enrichment >= MIN_ENRICHMENT))
    return kept[np.argsort(-(support * np.log(enrichment))[kept], kind="stable")]


def _unpacked(matches: np.ndarray, genes: np.ndarray) -> np.ndarray:
    return (matches[:, genes // 64] >> (genes % 64).astype(np.uint64) & np.uint64(1)) > 0


def _drawing(courses: Courses, places: np.ndarray, smooth: bool) -> dict[str, pd.DataFrame]:
    spans = intervals(courses.series)
    conditions = [
        (
            c,
            *spans[c // 4],
            NAMES[c % 4],
            in_words(np.array([c]), spans, courses.times, courses.series),
        )
        for c in range(4 * len(spans))
        if c % 4
    ]
    values = Templates(smooth=smooth).smoothed(courses.values, courses.series)
    return {
        "conditions": pd.DataFrame(
            conditions, columns=["condition", "first", "last", "template", "words"]
        ),
        "times": pd.DataFrame({"series": courses.series, "time": courses.times}),
        "profiles": pd.DataFrame(values.round(2), dtype="float32")
        .rename(columns=str)
        .assign(gene=places),
    }

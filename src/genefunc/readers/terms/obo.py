"""Ontologies in OBO 1.0 to 1.4. Only the tags that are used need to be well formed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from genefunc.model.go import COMPLEX, COMPLEXES, PROTEIN_BINDING
from genefunc.model.ontology import Ontology
from genefunc.readers import limits
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.plain import used_lines
from genefunc.readers.tables.rows import matches
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.sources import OntologyFile

_USED_LINES = (
    r"(?i)^\s*(\[|(id|name|namespace|is_a|alt_id|is_obsolete|replaced_by|default-namespace|"
    r"data-version|date|format-version)\s*:|subset\s*:\s*(gocheck_|\w*slim)|"
    r"relationship\s*:\s*(part_of|BFO:0000050|is_a)\s|(exact_|narrow_|broad_|related_)?synonym\s*:)"
)
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_TRAILER = re.compile(r'\s(!.*|\{(?=[^{}]*=")[^{}]*+\}\s*(!.*)?)$')


@dataclass
class _Stanzas:
    header: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    namespaces: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    edges: list[tuple[str, str, int]] = field(default_factory=list)
    merged: dict[str, set[str]] = field(default_factory=dict)
    replaced: dict[str, set[str]] = field(default_factory=dict)
    obsolete: set[str] = field(default_factory=set)
    subsets: set[tuple[str, str]] = field(default_factory=set)
    kinds: dict[str, list[str]] = field(default_factory=dict)
    """Each term's children by is_a alone."""


def read_ontology(file: OntologyFile, log: FileLog) -> Vocabulary:
    stanzas = _Stanzas()
    for term, tags in _terms(file, log, stanzas.header):
        _add(stanzas, term, tags, log)
    live = sorted(stanzas.names.keys() - stanzas.obsolete)
    if not live:
        raise log.error(
            "has no live [Term]; an ontology in OBO format is needed, such as go-basic.obo"
        )
    default = stanzas.header.get("default-namespace")
    aspects = {
        term: stanzas.namespaces.get(term) or default or term.partition(":")[0] for term in live
    }
    terms = pd.DataFrame(
        {"name": [stanzas.names[term] or term for term in live], "aspect": aspects.values()}, live
    )
    subsets = _subsets(stanzas)
    barred = subsets["term"][subsets["subset"].str.startswith("gocheck_do_not_")]
    terms["do_not_annotate"] = terms.index.isin({*barred, PROTEIN_BINDING})
    current = _successors(stanzas, aspects, file.follow_replaced_by)
    former: dict[str, list[str]] = {}
    for old in sorted(current):
        former.setdefault(current[old], []).append(old)
    terms["former_ids"] = ["|".join(former.get(term, ())) for term in live]
    ontology = Ontology.from_edges(terms, _edges(stanzas, aspects, log))
    _refuse_cycles(ontology, log)

    source = log.source
    source.format = f"OBO {stanzas.header.get('format-version', '')}".strip()
    source.release = _release(stanzas.header)
    source.summary = f"{counted(len(live), 'term')} in {examples(sorted(set(aspects.values())))}"
    synonyms = {term: "|".join(names) for term, names in stanzas.synonyms.items()}
    obsolete = frozenset(stanzas.obsolete)
    return Vocabulary(ontology, current, obsolete, source.release, subsets, synonyms)


def _subsets(stanzas: _Stanzas) -> pd.DataFrame:
    """A part of a complex need not be a complex, so the complexes are found by is_a alone."""
    complexes, frontier = set[str](), {COMPLEX} & stanzas.names.keys()
    while frontier:
        complexes |= frontier
        frontier = {kind for term in frontier for kind in stanzas.kinds.get(term, ())} - complexes
    rows = stanzas.subsets | {(COMPLEXES, term) for term in complexes}
    live = sorted(row for row in rows if row[1] not in stanzas.obsolete)
    return pd.DataFrame(live, columns=["subset", "term"], dtype=str)


def _terms(
    file: OntologyFile, log: FileLog, header: dict[str, str]
) -> Iterator[tuple[str, list[tuple[str, str, int]]]]:
    """Each [Term]'s ID, and its other tags with their values and lines."""
    kind, start, term, count = "", 0, "", 0
    tags: list[tuple[str, str, int]] = []
    lines = used_lines(file, log, lambda block: matches(block, _USED_LINES))
    for number, padded in chain(lines, [(0, "[End]")]):
        if (line := padded.strip())[0] == "[":
            if kind == "[term]":
                if not term:
                    raise log.error("this [Term] has no id", start)
                log.limit(count := count + 1, limits.TERMS, "terms")
                yield term, tags
            kind, start, term, tags = line.split()[0].lower(), number, "", []
            continue
        tag, _, value = line.partition(":")
        tag, value = tag.rstrip().lower(), value.lstrip()
        if not kind:
            header[tag] = value
        elif tag != "id":
            tags.append((tag, value, number))
            if len(tags) > limits.ENTRY_LINES:
                raise log.error(f"a stanza has over {limits.ENTRY_LINES:,} tags, the limit", start)
        elif term and kind == "[term]":
            raise log.error("a second id in one stanza; a [Term] line may be missing", number)
        else:
            term = _first_word(value)


def _first_word(value: str) -> str:
    word = value.partition(" ")[0]
    return word if word[-7:].isdigit() else re.split(r"[\s!{]", word)[0]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text


def _add(stanzas: _Stanzas, term: str, tags: list[tuple[str, str, int]], log: FileLog) -> None:
    stanzas.names.setdefault(term, "")
    for tag, value, line in tags:
        if tag == "name":
            plain = value if not ("!" in value or "{" in value) else _TRAILER.sub("", value)
            stanzas.names[term] = _unescaped(plain)
            continue
        if tag.endswith("synonym"):
            # It serves only to search by, so a malformed one is no fault.
            if quoted := _QUOTED.match(value):
                stanzas.synonyms.setdefault(term, []).append(_unescaped(quoted[1]))
            continue
        word = _first_word(value.split(None, 1)[-1] if tag == "relationship" else value)
        if not word:
            raise log.error(f"{tag} has no value", line)
        if tag in ("is_a", "relationship"):
            stanzas.edges.append((term, word, line))
            if tag == "is_a" or value.startswith("is_a"):
                stanzas.kinds.setdefault(word, []).append(term)
        elif tag == "namespace":
            stanzas.namespaces[term] = word
        elif tag == "alt_id":
            stanzas.merged.setdefault(word, set()).add(term)
        elif tag == "replaced_by":
            stanzas.replaced.setdefault(term, set()).add(word)
        elif tag == "is_obsolete" and word.lower() == "true":
            stanzas.obsolete.add(term)
        elif tag == "subset":
            stanzas.subsets.add((word.lower(), term))


def _successors(stanzas: _Stanzas, live: dict[str, str], follow: bool) -> dict[str, str]:
    """Follow chains of merges and replacements for as long as each step has one choice."""
    steps = (stanzas.replaced if follow else {}) | stanzas.merged
    ends: dict[str, str | None] = {}
    for start in steps:
        term, path = start, []
        while term not in live and term not in ends and len(steps.get(term, ())) == 1:
            path.append(term)
            ends[term] = None  # A loop comes back here, and ends with no term.
            (term,) = steps[term]
        ends.update(dict.fromkeys(path, term if term in live else ends.get(term)))
    return {old: new for old, new in ends.items() if new}


def _edges(stanzas: _Stanzas, aspects: dict[str, str], log: FileLog) -> pd.DataFrame:
    prefixes = {term.partition(":")[0] for term in aspects}
    merged = _successors(stanzas, aspects, follow=False)
    kept, across, outside = [], [], []
    for child, named, line in stanzas.edges:
        if child not in aspects:
            continue
        parent = merged.get(named, named)
        if parent in aspects:
            if aspects[parent] == aspects[child]:
                kept.append((child, parent))
            else:
                across.append(f"{child} > {parent}")
        elif parent in stanzas.obsolete or (
            ":" in parent and parent.partition(":")[0] not in prefixes
        ):
            outside.append(f"{child} > {parent}")
        else:
            raise log.error(
                f"{child}'s parent {parent!r:.60} is not defined; the file may be cut short", line
            )
    log.drop(pd.Series(across), "an edge between two aspects")
    log.drop(pd.Series(outside), "an edge to an obsolete term or to another ontology")
    return pd.DataFrame(kept, columns=["child", "parent"], dtype=str)


def _refuse_cycles(ontology: Ontology, log: FileLog) -> None:
    _, groups = connected_components(ontology.parents, connection="strong")
    cyclic = (np.bincount(groups)[groups] > 1) | ontology.parents.diagonal()
    if cyclic.any():
        terms = ontology.ids[groups == groups[np.argmax(cyclic)]]
        raise log.error(f"is_a and part_of form a cycle among {examples(terms, 10)}")


def _release(header: dict[str, str]) -> str:
    if day := re.search(r"\d{4}-\d\d-\d\d", header.get("data-version", "")):
        return day[0]
    if day := re.match(r"(\d\d):(\d\d):(\d{4})", header.get("date", "")):
        return f"{day[3]}-{day[2]}-{day[1]}"
    return header.get("data-version", "")

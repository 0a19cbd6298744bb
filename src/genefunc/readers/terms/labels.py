"""From the rows of an annotation file to labels, with every other row accounted for."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.model.go import ASPECTS
from genefunc.model.labels import Labels, Negations
from genefunc.model.ontology import Ontology
from genefunc.readers.genes.names import Names, OpenNames
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.cells import ANY_SEPARATOR, exploded, from_codes, per_cell, rewritten
from genefunc.readers.tables.dates import parse_dates
from genefunc.readers.terms.annotations import read_annotation_rows
from genefunc.readers.terms.eco import GO_CODES
from genefunc.readers.terms.evidence import (
    evidence_code,
    is_negated,
    kept_by_evidence,
    kept_by_relation,
)
from genefunc.readers.terms.rescue import rescued_genes
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.sources import AnnotationFile

FEWEST_DATES = 3


def read_labels(file: AnnotationFile, log: FileLog, names: Names, vocabulary: Vocabulary) -> Labels:
    rows = read_annotations(file, log, names, vocabulary)
    return as_labels([rows], names.ids, vocabulary.ontology, log)


def as_labels(
    files: Sequence[pd.DataFrame], genes: pd.Index, ontology: Ontology, log: FileLog
) -> Labels:
    """Merge what `read_annotations` gave for some files. `log` hears of the negations."""
    rows = pd.concat(files, ignore_index=True)
    negations = Negations.of(ontology, rows[rows["negated"]])
    labels = Labels.of(genes, ontology, rows[~rows["negated"]], negations)
    _note_negations(labels, log)
    return labels


def annotated_ids(files: Sequence[AnnotationFile], vocabulary: Vocabulary) -> set[str]:
    """The IDs that some files annotate. Their faults are left for the full reading to report."""
    ids: set[str] = set()
    for file in files:
        with suppress(InputError):
            rows = read_annotation_rows(file, FileLog("", file), OpenNames(), vocabulary)
            ids.update(rows["gene"].unique())
    return ids


def read_annotations(
    file: AnnotationFile, log: FileLog, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    """The rows that the study keeps, with its own gene IDs and live terms.

    The columns are those of `Labels.annotations`, `negated`, and `taxon` if the file has one.
    """
    rows = read_annotation_rows(file, log, names, vocabulary)
    if file.has_bounds and "value" not in rows:
        raise log.error("`at_least` and `at_most` need a table's column of scores, as `value`")
    log.source.tool = file.predicted_by or log.source.tool
    blanks = {"evidence": "IEA" if log.source.tool else "", "qualifier": ""}
    for name, text in blanks.items():
        if name not in rows:
            rows[name] = from_codes([text], np.zeros(len(rows), int))
    rows = _remaining(rows, log)
    rows = _until(rows, file, log)
    rows = exploded(rows, "evidence", ANY_SEPARATOR)
    if rows["evidence"].cat.categories.isin(GO_CODES).any():
        log.note("Took the evidence codes of ECO for the codes of GO that they fall under.")
    rows = rows.assign(evidence=rewritten(rows["evidence"], evidence_code))
    rows = _remaining(rows[kept_by_evidence(rows["evidence"], file, log)], log)
    rows = _remaining(_with_live_terms(rows, vocabulary, log), log)
    aspects = rewritten(rows["term"], lambda term: vocabulary.aspects.get(term, ""))
    rows = _remaining(rows[kept_by_relation(rows["qualifier"], aspects, file, log)], log)

    (genes,) = names.resolve([rescued_genes(rows, names, log)], log)
    rows = rows[genes >= 0].assign(gene=from_codes(names.ids, genes[genes >= 0]))
    rows = rows.assign(
        negated=per_cell(rows["qualifier"], is_negated),
        tool=from_codes([log.source.tool], np.zeros(len(rows), int)),
    )
    pairs = _remaining(rows[~rows["negated"]], log)[["gene", "term"]].drop_duplicates()
    informed = pairs["gene"][~pairs["term"].isin(vocabulary.ontology.roots)]
    log.source.summary = (
        f"{counted(len(pairs), 'annotation')} of {counted(informed.nunique(), 'gene')}"
    )
    # References tell what was annotated together, where dates do not.
    cited = ["reference"] * (rows["date"].nunique() < FEWEST_DATES)
    return rows.filter(["gene", "term", "evidence", "date", "tool", "negated", "taxon", *cited])


def _remaining(rows: pd.DataFrame, log: FileLog) -> pd.DataFrame:
    if rows.empty:
        raise log.error(" ".join(["no annotation is left.", *log.source.notes[-2:]]))
    return rows


def _until(rows: pd.DataFrame, file: AnnotationFile, log: FileLog) -> pd.DataFrame:
    dates = np.full(len(rows), np.datetime64("NaT", "us"))
    try:
        if "date" in rows:
            dates = parse_dates(rows["date"], log).to_numpy()
    except InputError as error:
        if file.until:
            raise
        log.warn(f"Dates were left out, since on line {error.line} {error.cause}.")
    rows, undated = rows.assign(date=dates), np.isnat(dates)
    if not file.until:
        return rows
    if undated.all():
        raise log.error("has no dates, so `until` cannot choose among its rows")
    later = dates > np.datetime64(file.until)
    log.drop_rows(later.sum(), f"the annotation is dated after {file.until}")
    log.drop(rows["gene"][undated], "the annotation has no date")
    return _remaining(rows[~later & ~undated], log)


def _with_live_terms(rows: pd.DataFrame, vocabulary: Vocabulary, log: FileLog) -> pd.DataFrame:
    rows = exploded(rows, "term", vocabulary.ids_in)
    if moved := per_cell(rows["term"], vocabulary.current.__contains__).sum():
        log.note(f"Moved {counted(moved, 'row')} from a merged or replaced term to its successor.")
    terms = rewritten(rows["term"], vocabulary.live)
    live = per_cell(terms, vocabulary.aspects.__contains__)
    obsolete = per_cell(terms, vocabulary.obsolete.__contains__) & ~live
    # Words such as `unknown` stand for no term, but many different words are another vocabulary.
    words = [text for text in terms.cat.categories.tolist() if not any(map(str.isdigit, text))]
    blank = terms.isin(words if len(words) <= 3 else [""]).to_numpy() & ~live
    unknown, foreign = ~(live | obsolete | blank), np.zeros(len(rows), bool)
    if "aspect" in rows and unknown.any():
        lacking = [
            key for key, name in ASPECTS.items() if name not in set(vocabulary.aspects.values())
        ]
        foreign = unknown & rows["aspect"].isin(lacking).to_numpy() & live.any()
        unknown &= ~foreign
    log.drop(terms[obsolete], "the term is obsolete, with no single replacement")
    log.drop(rows["gene"][blank], "the term's cell is blank")
    log.drop(terms[foreign], "the ontology has no term of this aspect")
    log.drop(terms[unknown], "the term is not in the ontology")
    if (lost := (unknown | obsolete).sum()) > live.sum():
        raise log.error(
            f"{_lacks(lost, rows, vocabulary, log)}, which is most of them "
            f"({examples(terms[unknown | obsolete][:1000].unique())}). Give the whole ontology, of "
            "about the same date; `terms` can then choose a part of it"
        )
    if unknown.any():
        lacks = _lacks(unknown.sum(), rows, vocabulary, log)
        log.warn(f"T{lacks[1:]}. Use an ontology that is at least as new as the annotations.")
    return rows.assign(term=terms.array)[live]


def _lacks(count: int, rows: pd.DataFrame, vocabulary: Vocabulary, log: FileLog) -> str:
    newest = rows["date"].max()
    release = log.source.release or ("" if pd.isna(newest) else f"{newest:%Y-%m-%d}")
    return (
        f"the ontology (release {vocabulary.release or 'unknown'}) lacks the terms of "
        f"{counted(count, 'row')} of this file (release {release or 'unknown'})"
    )


def _note_negations(labels: Labels, log: FileLog) -> None:
    if (rows := labels.negations.rows).empty:
        return
    pairs = rows["gene"].astype(str) + " " + rows["term"].astype(str)
    log.note(f"Kept {counted(pairs.nunique(), 'pair')} with NOT as ruled out ({examples(pairs)}).")
    places, terms = pd.factorize(rows["term"].astype(str))
    positive = labels.columns(terms)[labels.genes.get_indexer(rows["gene"].astype(str)), places]
    if conflicts := sorted(set(pairs[positive])):
        log.note(
            f"Kept {counted(len(conflicts), 'annotation')} that other rows negate "
            f"({examples(conflicts)})."
        )

"""Another tool's scores: CAFA's rows of gene, term and score, or a matrix of genes by terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.datasets import headers
from genefunc.readers.datasets.dense import read_grid
from genefunc.readers.genes.columns import gene_column
from genefunc.readers.genes.faults import SEVERAL
from genefunc.readers.genes.names import OpenNames, Texts
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.cells import categorical, encode, from_codes
from genefunc.readers.tables.rows import Rows, matches, tidy
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.files import TableFile

_CAFA_LINE = r"(?i)^\s*(AUTHOR|MODEL|KEYWORDS|ACCURACY|END)(\s|$)"


@dataclass(frozen=True)
class Scores:
    """`values` are float32, genes by terms, with NaN for no score."""

    genes: pd.Index
    terms: pd.Index
    values: np.ndarray
    is_matrix: bool


class _AsWritten(OpenNames):
    """IDs come back as they were given, so two isoforms of a protein stay apart."""

    def look_up(self, names: Texts) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        genes, ranks, recased = OpenNames().look_up(texts := list(names))
        for place in np.flatnonzero((genes >= 0) | (genes == SEVERAL)):
            genes[place] = self._numbers.setdefault(texts[place], len(self._numbers))
        return genes, ranks, recased


class _ScoreTable(Table):
    """An infinite score is refused: to take it for missing would turn certainty into ignorance."""

    def parse(self, cells: pa.Array, words: bool) -> tuple[np.ndarray, np.ndarray]:
        values, bad = super().parse(cells, words)
        missing = np.flatnonzero(np.isnan(values))
        bad[missing] |= matches(cells.take(missing), r"(?i)^\s*[-+]?inf")
        return values, bad

    def number_error(self, cell: str, column: str, line: int) -> Exception:
        advice = "write it like 0.25, or leave it blank"
        return self.log.error(f"{cell!r:.60} in {column} is not a finite number: {advice}", line)


def read_scores(file: TableFile, log: FileLog, vocabulary: Vocabulary) -> Scores:
    """Rows of pairs gain the ancestors of their terms, since a list often leaves those implied."""
    table, names = _ScoreTable(file, log), _AsWritten()
    named = [j for j in table.usable[:20] if _mostly_terms(table.sample[:, j], vocabulary)]
    read = (
        _pairs(table, names, named[0], vocabulary) if named else _matrix(table, names, vocabulary)
    )
    genes, terms, values = read
    given = values.size - int(np.count_nonzero(np.isnan(values)))
    if not given:
        raise log.error("holds no score for any gene and live term of the ontology")
    log.source.format = f"{table.description}, {'gene-term pairs' if named else 'genes by terms'}"
    log.source.summary = (
        f"{counted(given, 'score')} for {counted(len(genes), 'gene')} and "
        f"{counted(len(terms), 'term')}"
    )
    return Scores(genes, terms, values, not named)


Read = tuple[pd.Index, pd.Index, np.ndarray]


def _mostly_terms(cells: np.ndarray, vocabulary: Vocabulary) -> bool:
    return 5 * sum(map(vocabulary.is_named_in, cells)) > len(cells)


def _matrix(table: Table, names: OpenNames, vocabulary: Vocabulary) -> Read:
    table.take_header()
    if not any(map(vocabulary.is_named_in, table.names)):
        raise table.log.error(
            "has no term of the ontology, in a column or in its header: it starts with "
            f"{examples(table.names, 4)} where the ontology has "
            f"{examples(vocabulary.ontology.ids[:2])}"
        )
    others = [j for j in table.usable if not vocabulary.is_named_in(table.names[j])]
    if not others:
        raise table.log.error("has no column of genes")
    gene = gene_column(table, names, None, *set(table.usable).difference(others))
    columns = np.array([j for j in table.usable if j != gene])
    live = _live(from_codes(table.names, columns), vocabulary, table.log, "column")
    grid = read_grid(table, names, gene, columns[live.codes >= 0].tolist())
    genes, terms, values = names.ids[grid.genes], pd.Index(live.dropna().astype(str)), grid.values
    if genes.has_duplicates:
        raise table.log.error(f"has several rows for {examples(genes[genes.duplicated()])}")
    if terms.has_duplicates:
        merged = terms[terms.duplicated()]
        table.log.note(f"Took the highest of several columns for {examples(merged)}.")
        first = np.flatnonzero(~terms.duplicated())
        for extra, kept in zip(
            np.flatnonzero(terms.duplicated()), first[terms[first].get_indexer(merged)], strict=True
        ):
            values[:, kept] = np.fmax(values[:, kept], values[:, extra])
        terms, values = terms[first], values[:, first]
    return genes, terms, values


def _pairs(table: Table, names: OpenNames, term: int, vocabulary: Vocabulary) -> Read:
    log, gene = table.log, gene_column(table, names, None, term)
    no_scores = headers.IDENTIFIER, headers.NAME, headers.POSITION, headers.LENGTH
    others = [j for j in table.usable if j not in (gene, term)]
    others = [j for j in others if not headers.is_headed(table, j, *no_scores)]
    flags = [j for j in others if table.kinds[j] in ("binary", "yes/no")]
    numbers = [j for j in others if table.kinds[j] == "number"] or flags
    named = table.find("weight", "combined score", "score", "confidence", "value")
    score = named if named in numbers + flags else table.find("score", "probability")
    if score is None and len(numbers) != 1:
        raise log.error(
            "needs one column of scores, or one that is headed `score`; "
            "a matrix needs its genes in rows and its terms in the header"
        )
    score = numbers[0] if score is None else score
    table.note_columns({"gene": gene, "term": term, "score": score})

    gene_cells, term_cells, parsed = [], [], list[np.ndarray]()
    for block in table.blocks():
        rows = _predictions(block, log, is_past_start=bool(parsed))
        table.refuse_short(rows, max(gene, term, score) + 1)
        found, bad = table.values(rows, [score], False)
        for at in np.flatnonzero(bad)[:1]:
            cell = rows.grid([score])[at].as_py()
            raise table.number_error(cell, table.label(score), rows.lines[at])
        gene_cells.append(encode(rows.grid([gene])))
        term_cells.append(encode(rows.grid([term])))
        parsed.append(found[:, 0].astype(np.float32))
    (genes,) = names.resolve([pd.Series(categorical(gene_cells))], log)
    live = _live(categorical(term_cells), vocabulary, log, "row")
    terms = vocabulary.ontology.with_ancestors(live.categories).ids
    if added := len(terms) - len(live.categories):
        log.note(f"Added {counted(added, 'ancestor')} of its terms, with no scores.")
    if len(names.ids) * len(terms) > limits.MATRIX_VALUES:
        raise log.error(
            f"has {len(names.ids):,} genes by {len(terms):,} terms, over the limit of "
            f"{limits.MATRIX_VALUES:,} cells; split it by aspect or by species"
        )
    kept = (genes >= 0) & (live.codes >= 0)
    cells = terms.get_indexer(live.categories).astype(np.int32)[live.codes[kept]]
    cells += genes[kept] * np.int32(len(terms))
    scores = np.concatenate(parsed)[kept]
    values = np.full((len(names.ids), len(terms)), np.nan, np.float32)
    np.fmax.at(values.reshape(-1), cells, scores)
    blank = int(np.isnan(scores).sum())
    log.drop_rows(blank, "the score is missing")
    repeats = len(scores) - blank - int(np.count_nonzero(~np.isnan(values)))
    log.drop_rows(repeats, "the pair has another row, whose score is at least as high")
    return names.ids, terms, values


def _predictions(rows: Rows, log: FileLog, is_past_start: bool) -> Rows:
    """Without the lines that frame a CAFA submission."""
    firsts = rows.grid([0])
    framing = matches(firsts, _CAFA_LINE)
    for at in np.flatnonzero(framing):
        is_model = pc.utf8_upper(tidy(firsts[at : at + 1]))[0].as_py().startswith("MODEL")
        if is_model and (is_past_start or not framing[:at].all()):
            raise log.error("starts a second MODEL; give one model at a time", rows.lines[at])
    return rows[~framing] if framing.any() else rows


def _live(cells: pd.Categorical, vocabulary: Vocabulary, log: FileLog, unit: str) -> pd.Categorical:
    """Each cell's live term, or NaN. Merged and replaced IDs lead to their successors."""
    counts = pd.Series(np.bincount(cells.codes, minlength=len(cells.categories)), cells.categories)
    written = pd.Index([[*vocabulary.ids_in(text), ""][0] for text in cells.categories], dtype=str)
    terms = written.map(vocabulary.live)
    is_live = terms.isin(vocabulary.ontology.ids) & (counts > 0).to_numpy()
    if moved := counts[is_live & (terms != written)].sum():
        log.note(f"Moved {counted(moved, unit)} from a merged or replaced term to its successor.")
    if lost := counts[~is_live].sum():
        which = (
            f"{counted(lost, unit)} whose term is obsolete or not in the ontology "
            f"({examples(counts.index[~is_live & (counts > 0)])})"
        )
        if 2 * lost > counts.sum():
            cause = f"has {which}, of {counts.sum():,} in all"
            raise log.error(f"{cause}; give the ontology that the scores were made with")
        log.warn(f"Left out {which}.")
    codes, distinct = pd.factorize(terms.where(is_live))
    return pd.Categorical.from_codes(codes.astype(np.int32)[cells.codes], distinct)

"""A search for homologs that needs no other program: spaced seeds, then Smith-Waterman in Opal."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pyopal

from genefunc.progress import track
from genefunc.sequences.alignment import GAP_EXTEND, GAP_OPEN, composition_bias, trace_back
from genefunc.sequences.search import COLUMNS, MAX_EVALUE, best_hits
from genefunc.sequences.seeds import BLOSUM62, LETTERS, SCORES, Packed, candidates

RESIDUES_PER_BATCH = 1_000_000
CANDIDATES_PER_HIT = 1.25
_LAMBDA, _K = 0.267, 0.041
"""Karlin and Altschul's parameters for BLOSUM62 with gaps of 11/1."""


def search(
    queries: Sequence[str], subjects: Sequence[str], most: int, threads: int = 1
) -> pd.DataFrame:
    """The `most` best hits of each query. They do not depend on the other queries."""
    residues = np.cumsum([len(query) for query in queries])
    count = threads * int(np.ceil(residues[-1] / RESIDUES_PER_BATCH / threads))
    firsts = np.unique(np.searchsorted(residues, np.arange(count) * residues[-1] / count))
    batches = [range(*ends) for ends in zip(firsts, [*firsts[1:], len(queries)], strict=True)]
    work = partial(_search_batch, queries, _Subjects(subjects), most)
    with ThreadPoolExecutor(threads) as pool:
        found = list(track(pool.map(work, batches), "Searching", "batches", len(batches)))
    return pd.concat(found, ignore_index=True)


class _Subjects:
    def __init__(self, sequences: Sequence[str]) -> None:
        self.packed = Packed.of(sequences, len(LETTERS))
        self.texts = self.packed.texts()
        self.residues = int(self.packed.lengths.sum())
        shares = np.bincount(self.packed.letters[::7], minlength=32)[:20] + 1
        self.background = SCORES[:, :20] @ (shares / shares.sum())


def _search_batch(
    sequences: Sequence[str], subjects: _Subjects, most: int, batch: range
) -> pd.DataFrame:
    queries = Packed.of([sequences[number] for number in batch], len(LETTERS) + 1)
    chosen = candidates(queries, subjects.packed, int(most * CANDIDATES_PER_HIT))
    rows = []
    for number, (text, (others, offsets)) in enumerate(zip(queries.texts(), chosen, strict=True)):
        if others:
            found = _align(text, subjects, others, offsets)
            rows += [(batch[number], *hit) for hit in _measured(queries, number, subjects, found)]
    return best_hits(pd.DataFrame(rows, columns=list(COLUMNS)), most)


def _align(
    query: bytes, subjects: _Subjects, others: list[int], offsets: list[int]
) -> list[tuple[int, int, int, int]]:
    """Each subject with its score and the alignment's last place in the query and in itself.

    Only the stretch of a subject around the query's offset is aligned, which tames the giants.
    """
    slack = 100 + len(query) // 2
    stretches = []
    for other, offset in zip(others, offsets, strict=True):
        first, last = max(offset - slack, 0), offset + len(query) + slack
        stretches.append((subjects.texts[other][first:last], other, first))
    # Opal's lanes stay full if the longest start first.
    stretches.sort(key=lambda stretch: -len(stretch[0]))
    database = pyopal.Database([text for text, _, _ in stretches], LETTERS)
    aligner = pyopal.Aligner(BLOSUM62, gap_open=GAP_OPEN, gap_extend=GAP_EXTEND)
    ends = aligner.align(query, database, mode="end", algorithm="sw")
    return [
        (other, end.score, end.query_end, first + end.target_end)
        for (_, other, first), end in zip(stretches, ends, strict=True)
    ]


def _measured(
    queries: Packed, number: int, subjects: _Subjects, found: list[tuple[int, int, int, int]]
) -> list[tuple[float, ...]]:
    """The columns of a query's significant hits, from the scores and ends of its alignments."""
    start, length, others = queries.starts[number], queries.lengths[number], subjects.packed
    space = _K * length * subjects.residues
    least = np.log(space / MAX_EVALUE) / _LAMBDA
    bias = composition_bias(queries.masked[start : start + length], subjects.background)
    hits: list[tuple[float, ...]] = []
    for subject, score, query_end, subject_end in found:
        if score < least:
            continue
        own = slice(start, start + query_end + 1)
        other = slice(others.starts[subject], others.starts[subject] + subject_end + 1)
        spanned, covered, identity = trace_back(queries.letters[own], others.letters[other], score)
        fair = score - max(bias[query_end + 1] - bias[query_end + 1 - spanned], 0)
        bits = (_LAMBDA * fair - np.log(_K)) / np.log(2)
        coverages = spanned / length, covered / others.lengths[subject]
        hits.append((subject, bits, identity, *coverages, space * np.exp(-_LAMBDA * max(fair, 0))))
    return hits

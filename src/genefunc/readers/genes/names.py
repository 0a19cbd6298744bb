"""Resolve any name of a gene to the study's own ID for it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.genes.faults import (
    BLANK,
    DATE,
    EMPTY,
    MISSING_OR_GENE,
    OTHER_CASE,
    OUTSIDE,
    REASONS,
    UNKNOWN,
    faults,
)
from genefunc.readers.genes.identifiers import canonical
from genefunc.readers.genes.isoforms import are_isoforms, without_isoforms, without_numbers
from genefunc.readers.genes.letter_case import are_accessions, case_matters, have_initial_twins
from genefunc.readers.genes.name_index import NameIndex, Rank
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.rows import matches

MIN_OVERLAP = 0.05
"""A file is refused if it matches a smaller share both of its own IDs and of the study's."""
_MANY_NAMES = 2_000
"""More than are looked up to tell a file's layout."""

Texts: TypeAlias = Sequence[str] | pd.Index | pd.Series


class Names:
    """The names of a study's genes.

    Parameters
    ----------
    ids
        The study's genes, sorted. A gene's number is its place here.
    entries
        The columns `name`, `gene` (a number, or OUTSIDE) and `rank`.
    taxon
        The species' NCBI taxon, if the gene table says.
    """

    is_open = False
    _last: tuple[list[str], tuple[np.ndarray, np.ndarray, np.ndarray]] | None = None

    def __init__(
        self,
        ids: pd.Index,
        entries: pd.DataFrame,
        taxon: str | None = None,
        unknown: str = REASONS[UNKNOWN],
    ) -> None:
        self.ids, self.entries, self.taxon = ids, entries, taxon
        self._reasons = REASONS | {UNKNOWN: unknown}
        keys = self._keys = canonical(entries["name"])
        named = ~matches(keys, EMPTY)
        genes, ranks = entries["gene"].to_numpy(int)[named], entries["rank"].to_numpy(int)[named]
        # An ID as it is written comes first: a table may list two isoforms as two genes.
        own = (entries["rank"] == Rank.ID).to_numpy()
        self._written = dict(
            zip(entries["name"][own].tolist(), entries["gene"][own].tolist(), strict=True)
        )
        self._exact = NameIndex(keys.filter(named), genes, ranks)
        self._folded = NameIndex(pc.utf8_lower(keys.filter(named)), genes, ranks)

    @cached_property
    def _by_isoform(self) -> NameIndex:
        """The names of isoforms, with no ending and in lower case."""
        stems = without_isoforms(self._keys)
        genes, ranks = (self.entries[column].to_numpy(int) for column in ("gene", "rank"))
        kept = np.array(pc.not_equal(stems, self._keys)) & (ranks < Rank.SYNONYM)
        return NameIndex(pc.utf8_lower(stems.filter(kept)), genes[kept], ranks[kept])

    @cached_property
    def case_matters(self) -> bool:
        """Whether two genes of the species may have names that differ only in case."""
        is_symbol = (self.entries["rank"] == Rank.SYMBOL) & (self.entries["gene"] >= 0)
        return case_matters(self.ids, self.entries["name"][is_symbol].drop_duplicates(), self.taxon)

    @classmethod
    def of_ids(cls, ids: pd.Index, unknown: str = "no dataset has the gene") -> "Names":
        """Genes with no other names. `unknown` says why a row about any other is dropped."""
        entries = pd.DataFrame({"name": ids, "gene": np.arange(len(ids)), "rank": Rank.ID.value})
        return cls(ids, entries, unknown=unknown)

    def among(self, ids: pd.Index) -> "Names":
        """The same names for a study of fewer genes."""
        numbers, genes = ids.get_indexer(self.ids), self.entries["gene"].to_numpy(int)
        numbers[numbers < 0] = OUTSIDE
        entries = self.entries.assign(gene=np.where(genes < 0, genes, numbers[genes.clip(0)]))
        return Names(ids, entries, self.taxon)

    def look_up(self, names: Texts) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each name's gene, its rank, and whether it was found only by ignoring case."""
        texts = names if isinstance(names, list) else np.asarray(names, object).tolist()
        if len(texts) < _MANY_NAMES:
            return self._look_up(texts)
        # A quantifier writes a file for each sample, and each lists the same transcripts.
        if not self._last or self._last[0] != texts:
            self._last = texts.copy(), self._look_up(texts)
        genes, ranks, recased = self._last[1]
        return genes.copy(), ranks.copy(), recased.copy()

    def _look_up(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        genes = np.array([self._written.get(text, UNKNOWN) for text in texts], int)
        ranks, recased = np.zeros(len(texts), int), np.zeros(len(texts), bool)
        if len(rest := np.flatnonzero(genes == UNKNOWN)):
            keys = canonical([texts[i] for i in rest])
            genes[rest], ranks[rest], recased[rest] = self._look_up_keys(keys)
        return genes, ranks, recased

    def _look_up_keys(self, keys: pa.Array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        exact, folded = self._exact.find(keys), self._folded.find(pc.utf8_lower(keys))
        recased = folded[1] < exact[1]
        barred = np.zeros(len(keys), bool)
        if recased.any() and self.case_matters:
            barred = recased & ~are_accessions(pd.Index(keys, dtype=str))
            recased &= ~barred
        genes, ranks = np.where(recased, folded, exact)
        is_gene = (genes >= 0) & (ranks <= Rank.SYMBOL) & ~recased
        missing = matches(keys, MISSING_OR_GENE) & ~is_gene
        if len(lost := np.flatnonzero((genes == UNKNOWN) & ~missing & ~barred)):
            found, rank = self._look_up_isoforms(keys.take(lost))
            genes[lost] = np.where(found == UNKNOWN, faults(keys.take(lost)), found)
            ranks[lost] = np.maximum(rank, Rank.MAPPED)
        genes[barred & (genes == UNKNOWN)] = OTHER_CASE
        genes[missing], ranks[missing] = BLANK, Rank.NONE
        return genes, ranks, recased & ~missing

    def _look_up_isoforms(self, keys: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """By the ID of each one's gene, or else by that of another of its isoforms."""
        stems = pc.utf8_lower(without_isoforms(keys))
        genes, ranks = self._by_isoform.find(stems)
        for shorter in (without_numbers(stems), stems):
            if len(cut := np.flatnonzero(pc.not_equal(shorter, pc.utf8_lower(keys)))):
                found, rank = self._folded.find(shorter.take(cut))
                sure = rank < Rank.SYNONYM
                genes[cut[sure]], ranks[cut[sure]] = found[sure], rank[sure]
        return genes, ranks

    def meanings(self, names: Texts) -> list[list[int]]:
        """For each name, the study's genes that have it in any case, at its best rank."""
        keys = pc.utf8_lower(canonical(names)).to_pylist()
        ranks = self.look_up(names)[1]
        own = pc.utf8_lower(self._keys).to_numpy(zero_copy_only=False)
        entries = self.entries.assign(name=own)
        entries = entries[entries["name"].isin(keys) & (entries["gene"] >= 0)]
        genes = entries.groupby(["name", "rank"])["gene"].unique()
        return [sorted(genes.get(pair, [])) for pair in zip(keys, ranks, strict=True)]

    def knows(self, names: Sequence[str]) -> np.ndarray:
        """Marks the names that are an ID or a symbol, letter for letter."""
        _, ranks, recased = self.look_up(names)
        return (ranks < Rank.SYNONYM) & ~recased

    def genes_of(self, column: pd.Series, worst: Rank = Rank.SYNONYM) -> np.ndarray:
        """The gene of each cell of a categorical column, by names of at least the given rank."""
        genes, ranks, _ = self.look_up(column.cat.categories)
        genes[(ranks > worst) & (ranks < Rank.NONE)] = UNKNOWN
        return genes.astype(np.int32)[column.cat.codes.to_numpy()]

    def resolve(self, columns: Sequence[pd.Series], log: FileLog) -> list[np.ndarray]:
        """The genes in each column. Rows with a cell that is no gene are logged as dropped."""
        texts = columns[0].cat.categories
        for column in columns[1:]:
            texts = texts.union(column.cat.categories)
        places = [
            texts.get_indexer(c.cat.categories).astype(np.int32)[c.cat.codes] for c in columns
        ]
        counts = np.sum([np.bincount(p, minlength=len(texts)) for p in places], axis=0)
        genes = self._look_up_logged(texts, counts, log)
        blamed = places[0]
        for other in places[1:]:
            blamed = np.where(genes[blamed] < 0, blamed, other)
        rows = pd.Series(np.bincount(blamed, minlength=len(texts)), texts)
        for code, reason in self._reasons.items():
            log.drop_counted(rows[genes == code], reason)
        return [genes[place] for place in places]

    def _look_up_logged(self, texts: pd.Index, counts: np.ndarray, log: FileLog) -> np.ndarray:
        genes, ranks, recased = self.look_up(texts)
        used = counts > 0
        if len(doubted := np.flatnonzero(recased & used)):
            # A file that has both `B` and `b` means two genes by them.
            twinned = have_initial_twins(texts[doubted], texts[used & ~recased & (genes >= 0)])
            genes[doubted[twinned & ~are_accessions(texts[doubted])]] = OTHER_CASE
        found, unknown = used & (genes >= 0), used & np.isin(genes, (UNKNOWN, OTHER_CASE))
        self._check_overlap(texts[unknown], found.sum(), (used & (genes == OUTSIDE)).sum(), log)
        ways = {"as synonyms": (ranks == Rank.SYNONYM) & ~recased, "by ignoring case": recased}
        for how, marked in ways.items():
            if (marked := marked & found).any():
                names = texts[marked]
                matched = {"item": names, "name": names, "gene": self.ids[genes[marked]]}
                log.rescue(pd.DataFrame(matched | {"rows": counts[marked]}), how)
        if 2 * (found & recased).sum() > found.sum():
            log.warn(
                "Most of its names match only by ignoring case. If the file is about another "
                "species, give `orthologs`."
            )
        if (dates := used & (genes == DATE)).any():
            log.warn(
                f"A spreadsheet has turned symbols into dates ({examples(texts[dates])}); they "
                "were dropped, not guessed."
            )
        repeated = pd.Series(genes[found]).duplicated(keep=False).to_numpy()
        if len(shared := texts[found][repeated]):
            merged = len(shared) - len(np.unique(genes[found][repeated]))
            kind = "isoform" if 2 * are_isoforms(shared[:1000]).mean() > 1 else "ID"
            log.note(f"Merged {counted(merged, kind)} with another {kind} of the same gene.")
        return genes.astype(np.int32)

    def _check_overlap(self, unknown: pd.Index, found: int, outside: int, log: FileLog) -> None:
        total = len(unknown) + found + outside
        if not total:
            raise log.error(
                "names no gene: their cells are blank, or hold dates or lists; see `gene` and "
                "`list_separator`"
            )
        share = found / max(min(len(unknown) + found, len(self.ids)), 1)
        if share < MIN_OVERLAP:
            raise log.error(
                f"only {found:,} of its {total:,} gene IDs are genes of the study. It has "
                f"{examples(unknown) or 'no others'} where the study has {examples(self.ids[:4])}. "
                "Name the right column with `gene`, or link the IDs with `genes`, `mappings` or "
                "`orthologs`"
            )
        if share < 0.5:
            log.warn(f"Only {found:,} of its {total:,} gene IDs are genes of the study.")


class OpenNames(Names):
    """For a study with no gene table: every ID that a dataset has is a gene, or an isoform of one.

    `annotated` gives the annotations' IDs, which say whether a word such as `NA` is a gene.
    Without it, any is.
    """

    is_open = True

    def __init__(self, annotated: Callable[[], set[str]] | None = None) -> None:
        self.taxon, self._reasons, self.annotated = None, REASONS, annotated
        self._numbers: dict[str, int] = {}

    @property
    def ids(self) -> pd.Index:
        """The IDs met so far, in the order of their numbers."""
        return pd.Index(list(self._numbers), dtype=str)

    def _look_up(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        keys = without_isoforms(canonical(texts))
        genes = faults(keys)
        for place in np.flatnonzero(matches(keys, MISSING_OR_GENE)):
            if self.annotated and keys[place].as_py() not in self.annotated():
                genes[place] = BLANK
        for place, key in zip(
            np.flatnonzero(genes == UNKNOWN), keys.filter(genes == UNKNOWN).to_pylist(), strict=True
        ):
            genes[place] = self._numbers.setdefault(key, len(self._numbers))
        return genes, np.where(genes < 0, Rank.NONE, Rank.ID), np.zeros(len(genes), bool)

    def _check_overlap(self, unknown: pd.Index, found: int, outside: int, log: FileLog) -> None:
        if found > limits.GENES:
            raise log.error(f"names over {limits.GENES:,} genes, the limit; give a `genes` table")

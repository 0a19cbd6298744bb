"""What programs that count reads write: HTSeq, STAR, featureCounts, Salmon, kallisto and others."""

from dataclasses import dataclass, replace

import numpy as np

from genefunc.readers.datasets.dense import read_columns, read_dense
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.tables.rows import tidy

_STAR_COUNTERS = ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]
_HTSEQ_COUNTERS = {"no_feature", "alignment_not_unique"}
_STRANDED_SHARE = 0.8
_FEATURECOUNTS = ["Geneid", "Chr", "Start", "End", "Strand", "Length"]


@dataclass(frozen=True)
class Abundances:
    """A table of one sample, which is known by its header and of which the TPM are read."""

    title: str
    genes: list[str]
    others: list[str]
    tpm: str = "TPM"

    def recognises(self, data: OpenFile) -> bool:
        find = data.table.find
        return None not in (find(*self.genes), *map(find, (*self.others, self.tpm)))

    def read(self, data: OpenFile) -> Grid:
        data.take_for(self.title, "expression")
        table = data.table
        genes = [j for j in map(table.find, self.genes) if j is not None] or table.usable[:1]
        grid = read_columns(data, data.best_column(genes), [table.column(self.tpm)])
        return replace(grid, scale=None if data.file.columns else "amounts", of_transcripts=True)


ABUNDANCES = {
    "salmon": Abundances("Salmon", ["Name"], ["EffectiveLength", "NumReads"]),
    "kallisto": Abundances("kallisto", ["target_id"], ["eff_length", "est_counts"]),
    "rsem": Abundances(
        "RSEM", ["gene_id", "transcript_id"], ["effective_length", "expected_count"]
    ),
    "stringtie": Abundances("StringTie", ["Gene ID", "Gene Name"], ["Reference", "Coverage"]),
    "gdc": Abundances(
        "STAR's counts from the GDC", ["gene_id", "gene_name"], ["stranded_first"], "tpm_unstranded"
    ),
}


def is_featurecounts(data: OpenFile) -> bool:
    return None not in map(data.table.find, _FEATURECOUNTS)


def read_featurecounts(data: OpenFile) -> Grid:
    """The samples follow the gene's length, and any attributes that were asked for."""
    data.take_for("featureCounts", "expression")
    table = data.table
    last = max(map(table.column, _FEATURECOUNTS))
    samples = [j for j in table.usable if j > last and table.kinds[j] != "text"]
    samples = [
        j for j in samples if table.names[j] not in ("gene_id", "gene_name", "transcript_id")
    ]
    grid = read_columns(data, data.best_column([table.column("Geneid")]), samples)
    return replace(grid, scale="counts")


def is_star(data: OpenFile) -> bool:
    """One sample's three columns have the same reads unmapped; those of merged samples do not."""
    top = data.table.top_rows(1)[0]
    return data.table.width == 4 and top[0] == _STAR_COUNTERS[0] and len(set(top[1:])) == 1


def read_star(data: OpenFile) -> Grid:
    """Of the three ways to count a sample, the one that fits how its library was made."""
    data.take_for("STAR's reads per gene", "expression")
    if data.table.width != 4:
        raise data.log.error(f"has {data.table.width} columns where STAR writes 4")
    if not data.table.has_header or is_star(data):
        data.table.start_at(["gene", "unstranded", "forward", "reverse"], 0)
    grid = read_columns(data, 0, [1, 2, 3])
    if not data.file.columns and len(grid.features) == 3:
        stranded = np.nansum(grid.values[:, 1:], axis=0)
        best = (
            int(np.argmax(stranded)) + 1 if stranded.max() > _STRANDED_SHARE * stranded.sum() else 0
        )
        data.log.note(
            f"By its totals, the library is {grid.features[best]}; `columns` overrides this."
        )
        grid = replace(grid, features=["reads"], values=grid.values[:, [best]])
    return replace(grid, scale="counts")


def has_counters(data: OpenFile) -> bool:
    """HTSeq ends its table with the reads that went to no gene, and STAR starts with them."""
    head = data.table.head
    if data.dataset.kind == "sets" or data.table.ragged:
        return False
    ends = tidy(
        head[np.r_[: min(5, len(head)), -min(5, len(head)) : 0]].grid(data.table.usable[:1])
    )
    names = {name.lstrip("_") for name in ends.to_pylist()}
    return bool(names & _HTSEQ_COUNTERS or names & set(_STAR_COUNTERS))


def read_counts(data: OpenFile) -> Grid:
    data.take_for("read counts of HTSeq or STAR", "expression")
    grid = read_dense(data, of_samples=data.dataset.kind == "matrix")
    # A table may have been normalised with its counters still in it.
    is_whole = not np.nan_to_num(grid.values % 1).any() and not (grid.values < 0).any()
    return replace(grid, scale="counts" if is_whole else None)

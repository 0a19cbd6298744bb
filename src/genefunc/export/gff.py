"""A GFF3 file again, with each gene's terms as its `Ontology_term`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.export.selection import Selection
from genefunc.readers.genes.gff import is_gff, read_gene_lines
from genefunc.readers.genes.names import Rank
from genefunc.readers.log import counted, examples
from genefunc.readers.tables.lines import read_lines
from genefunc.readers.tables.plain import open_plain
from genefunc.readers.tables.table import Table
from genefunc.report.matching import names_of
from genefunc.report.pairs import most_specific, row_of
from genefunc.results import Results
from genefunc.store.digests import file_checksum
from genefunc.store.folders import read_manifest, verify

TERMS, PREDICTED, CHANCES = "Ontology_term", "predicted_term", "predicted_probability"
"""GFF3 reserves the names that start with a capital."""


def write_gff(selection: Selection, path: Path, given: Path | None) -> int:
    """Every feature is kept. That at the top of each gene gains the gene's most specific terms."""
    table = open_plain(given) if given else _own_models(selection.results)
    if not is_gff(table) or table.separator != "\t":
        raise table.log.error("is not GFF3, which has nine columns with tabs between them")
    genes = _genes_by_line(selection.results, table)
    pairs = most_specific(selection.stated, selection.ontology).sorted_indices()
    chances = selection.candidates.multiply(pairs).tocsr().sorted_indices()
    chances.eliminate_zeros()
    ids, counts = selection.ontology.ids.to_numpy(), np.diff(pairs.indptr)

    def annotated(line: str, gene: int) -> str:
        values = chances.data[chances.indptr[gene] : chances.indptr[gene + 1]]
        own = {
            TERMS: ids[row_of(pairs, gene)].tolist(),
            PREDICTED: ids[row_of(chances, gene)].tolist(),
            CHANCES: [f"{value:.3g}" for value in values],
        }
        return _with_attributes(line, own)

    with path.open("w", encoding="utf-8") as file:
        file.write("##gff-version 3\n")
        file.writelines(f"# {sentence}\n" for sentence in selection.heading)
        for number, line in _lines(table):
            gene = genes.get(number)
            if gene is not None and (counts[gene] or f"{PREDICTED}=" in line):
                file.write(annotated(line, gene) + "\n")
            else:
                file.write(line + "\n")
    is_placed = np.isin(np.arange(len(counts)), list(genes.values()))
    if len(lost := selection.results.genes.index[~is_placed & (counts > 0)]):
        selection.remarks.append(
            f"The GFF3 lacks {counted(len(lost), 'gene')} with terms ({examples(lost)})."
        )
    return int(counts[is_placed].sum())


def _own_models(results: Results) -> Table:
    source = next((source for source in results.sources if source.role == "genes"), None)
    if not source or source.format != "GFF3":
        raise GenefuncError("The study's `genes` are not a GFF3 file: give one with --gff.")
    member = results.settings["genes"]["member"]
    if "gene_models" in results.parts:
        (name,) = read_manifest(results.part("gene_models"))["files"]
        verify(path := results.part("gene_models") / name)
        return open_plain(path, member=member)
    # Formats 1 and 2 keep no copy. A study's file most often lies beside its results.
    for path in (results.folder.parent / source.location, Path(source.location)):
        if path.is_file() and file_checksum(path) == source.sha256:
            return open_plain(path, member=member)
    raise GenefuncError(f"These results keep no copy of {source.location}: give it with --gff.")


def _genes_by_line(results: Results, table: Table) -> dict[int, int]:
    """Synonyms do not count: a gene outside the study may have another's for its ID."""
    ids: pd.Series = read_gene_lines(table)
    genes, ranks, recased = names_of(results).look_up(ids)
    if not (found := (genes >= 0) & (ranks < Rank.SYNONYM) & ~recased).any():
        raise table.log.error(
            f"has none of the study's genes: it has {examples(ids[:4])} where the study has "
            f"{examples(results.genes.index[:4])}"
        )
    return dict(zip(ids.index[found].tolist(), genes[found].tolist(), strict=True))


def _lines(table: Table) -> Iterator[tuple[int, str]]:
    """All but the version, which has to come first. A title or a total becomes a comment."""
    is_fasta = False
    for lines, numbers in read_lines(table.file, table.log):
        for number, line in zip(numbers.tolist(), lines.to_pylist(), strict=True):
            is_fasta = is_fasta or line.startswith(("##FASTA", ">"))
            if line.startswith("##gff-version") or not line.strip():
                continue
            is_feature = line.strip().count("\t") >= 7
            if is_feature and '\t"' in line:
                raise table.log.error("has quoted cells, as a spreadsheet saves them", number)
            yield number, line if is_feature or is_fasta or line[0] == "#" else f"# {line.strip()}"


def _with_attributes(line: str, own: dict[str, list[str]]) -> str:
    """The feature's own terms stay and come first, unless an earlier export predicted them."""
    cells, kept, given = line.split("\t"), [], {name: list[str]() for name in own}
    for attribute in filter(None, map(str.strip, cells[8].split(";"))):
        name, _, value = attribute.partition("=")
        if name in given:
            given[name] += filter(None, (term.strip('" ') for term in value.split(",")))
        else:
            kept.append(attribute)
    stale = set(given[PREDICTED]) - set(own[TERMS])
    terms = [term for term in given[TERMS] if term not in stale]
    own = own | {TERMS: list(dict.fromkeys(terms + own[TERMS]))}
    added = [f"{name}={','.join(values)}" for name, values in own.items() if values]
    return "\t".join([*cells[:8], ";".join(kept + added) or "."])

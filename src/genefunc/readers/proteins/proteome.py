"""From the proteins of a FASTA file to genes, each with its longest isoform and its taxon."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers.genes.faults import AMBIGUOUS
from genefunc.readers.genes.identifiers import canonical
from genefunc.readers.genes.isoforms import doubtful_isoforms, genes_of_isoforms
from genefunc.readers.genes.names import Names, Rank
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.proteins.fasta import read_fasta
from genefunc.study.sequences import ProteinFile

_IN_HEADERS = {
    "locus": [
        r"\sgene:(?P<v>\S+)\s+transcript:",  # Ensembl
        r"\[(?:GeneID=|db_xref=[^\]]*GeneID:)(?P<v>\d+)",  # NCBI
        r"\[locus_tag=(?P<v>[^\]\s]+)",
        r"\sparent=(?P<v>FBgn\d+)",
        r"\sgene=(?P<v>WBGene\d+)",
        r"\stranscript=\S+\s+locus=(?P<v>\S+)",  # Phytozome
    ],
    "symbol": [r"\s(?:GN=|gene_symbol:|\[gene=)(?P<v>[^\s\]]+)", r"^\s(?P<v>\S+) \[organism="],
    "accession": [r"\[protein_id=(?P<v>[^\]\s]+)", r"\stranscript[:=](?P<v>\S+)"],
    "number": [r"\s(?:OX|TaxID)=(?P<v>\d{1,9})\b"],
    "species": [
        r"\sOS=(?P<v>.+?)(?:\s[A-Z]{2}=|$)",
        r"\[organism=(?P<v>[^\]]+)",
        r"\s\[(?P<v>[A-Z][a-z]+ [^\]=:]+)\]$",
    ],
    "description": [
        r"\sdescription:(?P<v>.*?)(?: \[Source:|$)",
        r"\[protein=(?P<v>[^\]]+)",
        r"^\s+(?P<v>[^=]*?)(?:\s+OS=.*|\s+\[[^\]]*\])?$",
    ],
}
"""What headers say beyond the ID, and the spellings of each, the surest first."""


def read_proteins(file: ProteinFile, log: FileLog) -> pd.DataFrame:
    """Each `protein` with its `sequence` and the columns of `_IN_HEADERS`, empty if not given."""
    records = read_fasta(file, log)
    accessions = records["id"].str.replace(r"^(?:sp|tr)\|([^|]+)\|.*", r"\1", regex=True)
    headers = pa.array(records["header"].tolist(), pa.string())
    said = {name: _first_match(headers, patterns) for name, patterns in _IN_HEADERS.items()}
    return pd.DataFrame(said, records.index, dtype=str).assign(
        protein=accessions if accessions.is_unique else records["id"], sequence=records["sequence"]
    )


def _first_match(headers: pa.Array, patterns: list[str]) -> np.ndarray:
    found = (pc.extract_regex(headers, pattern) for pattern in patterns)
    first = pc.coalesce(*(pc.struct_field(matches, 0) for matches in found), "")
    return first.to_numpy(zero_copy_only=False)


def genes_of_proteins(
    proteins: pd.DataFrame, file: ProteinFile, log: FileLog
) -> tuple[pd.DataFrame, Names]:
    """The genes and their names, as `read_genes` gives them, where there is no gene table."""
    own = pd.Index(proteins["protein"]) if file.as_written else _joined_isoforms(proteins, log)
    ids = own.unique().sort_values().rename("gene")
    numbers = ids.get_indexer(own)
    ranks = dict.fromkeys(["protein", "locus", "accession"], Rank.CROSS_REFERENCE)
    # Among several species a symbol would lead to the wrong one's gene.
    ranks |= {"symbol": Rank.SYMBOL} if proteins["number"].nunique() == 1 else {}
    entries = pd.concat(
        [Names.of_ids(ids).entries]
        + [
            pd.DataFrame({"name": proteins[column].array, "gene": numbers, "rank": rank.value})
            for column, rank in ranks.items()
        ]
    )
    entries = entries[entries["name"] != ""].drop_duplicates(["name", "gene"], ignore_index=True)
    symbols = proteins["symbol"].groupby(numbers).max().array
    genes = pd.DataFrame({"symbol": symbols, "synonyms": ""}, ids, dtype=str)
    return genes, Names(ids, entries, unknown="no protein has the ID")


def _joined_isoforms(proteins: pd.DataFrame, log: FileLog) -> pd.Index:
    """Each protein's gene. If no two are of one gene, the proteins' IDs stand for the genes."""
    by_name = genes_of_isoforms(proteins["protein"])
    loci = pd.Index(canonical(proteins["locus"]), dtype=str)
    if loci[loci != ""].has_duplicates:
        return loci.where(loci != "", by_name)
    titles = proteins["description"]
    titles = titles[titles.str.contains(r" isoform X?\w{1,2}$")].str.replace(
        r",? isoform \w+$", "", regex=True
    )
    alike = doubtful_isoforms(by_name.unique()) or titles[titles.duplicated()].unique().tolist()
    if alike and by_name.is_unique and (loci == "").all():
        log.warn(
            f"Some proteins may be isoforms of one gene ({examples(alike)}), but their names do "
            "not say of which, so each counts as a gene. A GFF3 or GTF as `genes` would join them."
        )
    return by_name


def longest_of_each_gene(proteins: pd.DataFrame, names: Names, log: FileLog) -> pd.DataFrame:
    """The same columns, indexed by the sorted IDs of the genes that have a protein."""
    name = proteins["protein"]
    for column in "accession", "locus", "symbol":
        lost = names.look_up(name)[0] < 0
        genes, ranks, _ = names.look_up(proteins[column][lost])
        lost[lost] = (genes >= 0) & (ranks < Rank.SYNONYM)
        if lost.any():
            name = name.mask(lost, proteins[column])
            log.note(f"Matched {counted(lost.sum(), 'protein')} by the {column} in the header.")
    # NCBI gives identical proteins of a prokaryote one accession, which then has several genes.
    if (shared := names.look_up(name)[0] == AMBIGUOUS).any():
        copies = [names.ids[genes].tolist() for genes in names.meanings(name[shared])]
        name = pd.concat([name[~shared], pd.Series(copies, name.index[shared]).explode().dropna()])
    (genes,) = names.resolve([name.astype(str).astype("category")], log)
    found = proteins.loc[name.index[genes >= 0]].assign(gene=names.ids[genes[genes >= 0]])
    found = found.assign(length=found["sequence"].str.len())
    found = found.sort_values(["gene", "length", "protein"], ascending=[True, False, True])
    longest = found.drop_duplicates("gene").set_index("gene")
    log.source.summary = counted(len(longest), "protein")
    if len(longest) < len(found):
        log.source.summary = f"{counted(len(found), 'protein')} of {counted(len(longest), 'gene')}"
        log.note("Each gene is represented by its longest isoform.")
    return longest

"""Gene models in GFF3 or GTF: which transcripts and proteins belong to which gene."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers.log import examples
from genefunc.readers.tables.rows import tidy
from genefunc.readers.tables.table import Table, is_among

CODING = "protein_coding"
_KEYS = [
    "ID", "Parent", "Derives_from", "Name", "Alias", "Dbxref", "gene", "gene_id", "gene_name",
    "gene_synonym", "locus_tag", "transcript_id", "protein_id", "biotype", "gene_biotype",
    "gene_type", "geneID",
]  # fmt: skip
_OWN_IDS = ["ID", "gene_id", "locus_tag", "transcript_id", "protein_id"]
_GENES = r"(?i)^(.*gene|.*RNA|.*transcript|CDS|polypeptide|.*gene_segment)$"
_DATABASES = r"(?i)(GeneID|Ensembl|UniProtKB[^:]*|FlyBase|MGI|HGNC|SGD|TAIR|WormBase|ZFIN):(.+)"


def is_gff(table: Table) -> bool:
    """Whether rows have a strand, a phase and attributes in columns 7 to 9."""
    rows = [row for row in table.sample.tolist() if len(row) > 8 and row[1]]
    placed = [row for row in rows if re.fullmatch(r"[-+.?] [012.].?.?", f"{row[6]} {row[7]}")]
    return 2 * len(placed) > len(rows) and any(re.search(r"\w=|_id ", row[8]) for row in placed)


def read_gene_models(table: Table) -> pd.DataFrame:
    """A row for each name of each gene: `id`, `symbol`, `synonyms`, `reference` and `chosen`.

    The genes that code for a protein are chosen, unless `where` names other biotypes.
    """
    features = _features(table)
    is_gtf = not features["ID"].any()
    table.log.source.format = "GTF" if is_gtf else "GFF3"
    features["id"] = features["gene_id"] if is_gtf else _genes(features, table)
    features = features[features["id"] != ""]
    if features.empty:
        raise table.log.error("has no gene, transcript or CDS with an `ID` or a `gene_id`")

    is_top = (features["Parent"] == "") & (features["Derives_from"] == "")
    name = features["Name"].where(is_top, "")
    symbol = _first(features["gene_name"], features["gene"], name)
    names = [features[key] for key in _OWN_IDS] + [features["Name"].where(~is_top, "")]
    names.append(features["Dbxref"].where(is_top, "").map(_cross_references))
    rows = {
        "id": features["id"],
        "symbol": symbol,
        "synonyms": (features["Alias"] + "," + features["gene_synonym"]).where(is_top, ""),
        "reference": names[0].str.cat(names[1:], sep="|"),
    }
    rows["synonyms"] = rows["synonyms"].str.replace(",", "|")
    decoded = pd.DataFrame({key: _decoded(cells) for key, cells in rows.items()})
    return decoded.astype("category").assign(chosen=_chosen(features, table))


def read_gene_lines(table: Table) -> pd.Series:
    """By line, the gene of each feature of a GFF3 file that has no parent there."""
    features = _features(table, distinct=False)
    if not features["ID"].any():
        raise table.log.error("has no `ID` of GFF3; if it is GTF, convert it first")
    is_top = ~_above(features).isin(features["ID"][features["ID"] != ""])
    genes = _genes(features, table)[is_top | (_above(features) == features["ID"])]
    return _decoded(genes[genes != ""])


def _features(table: Table, distinct: bool = True) -> pd.DataFrame:
    """The type and attributes of genes, transcripts and their coding parts, indexed by line."""
    table.name_columns(["seqid", "source", "type", "start", "end", "score", "strand", "phase", ""])
    parts = []
    for rows in table.blocks(filtered=False):
        kinds, texts = tidy(rows.grid([2])), rows.grid([8])
        kept = pc.match_substring_regex(kinds, _GENES)
        if not pc.any(pc.equal(kinds, "transcript")).as_py():
            # In GTF an exon may be all that there is of a transcript.
            is_exon = pc.and_(pc.equal(kinds, "exon"), pc.match_substring(texts, "gene_id "))
            kept = pc.or_(kept, is_exon)
        texts = texts.filter(kept)
        found = {key: _attribute(texts, key) for key in _KEYS} | {"type": kinds.filter(kept)}
        part = pa.table(found).to_pandas().set_axis(rows.lines[kept.to_numpy(zero_copy_only=False)])
        parts.append(part.drop_duplicates() if distinct else part)
    return pd.concat(parts).drop_duplicates() if distinct else pd.concat(parts)


def _attribute(texts: pa.Array, key: str) -> pa.Array:
    if not pc.any(pc.match_substring(texts, key)).as_py():
        return pa.repeat("", len(texts))
    found = pc.extract_regex(texts, rf'(?:^|;) *{key}(?:=| +"?)(?P<value>[^;"]*)')
    return pc.utf8_trim_whitespace(pc.struct_field(found, 0).fill_null(""))


def _above(features: pd.DataFrame) -> pd.Series:
    return _first(features["Parent"], features["Derives_from"]).str.replace(",.*", "", regex=True)


def _genes(features: pd.DataFrame, table: Table) -> pd.Series:
    """The ID of the feature at the top of each one's parents."""
    above = _above(features)
    linked = (features["ID"] != "") & (above != "") & (features["ID"] != above)
    parents = dict(zip(features["ID"][linked].tolist(), above[linked].tolist(), strict=True))
    tops = _first(above, features["ID"])
    try:
        tops = pd.Series(topmost(tops.tolist(), parents), tops.index, dtype=str)
    except ValueError as error:
        raise table.log.error(str(error)) from None
    # Ensembl and NCBI put the feature's type before the ID that other files use.
    bare = features["ID"].str.replace(r"^gene(?::|-([A-Za-z]))", r"\1", regex=True)
    public = _first(features["gene_id"], features["geneID"], features["locus_tag"], bare)[~linked]
    known = dict(zip(features["ID"][~linked].tolist(), public.tolist(), strict=True))
    unnamed = _first(features["gene_id"], features["locus_tag"])
    return _first(pd.Series([top and known.get(top, top) for top in tops], tops.index), unnamed)


def topmost(ids: list[str], parents: Mapping[str, str]) -> list[str]:
    """For each ID, the one that is reached by going from parent to parent."""
    for _ in range(10):
        if not any(name in parents for name in ids):
            return ids
        ids = [parents.get(name, name) for name in ids]
    raise ValueError(f"the parents of {examples(sorted(set(ids) & set(parents)))} form a loop")


def _chosen(features: pd.DataFrame, table: Table) -> pd.Series:
    genes = features["id"]
    stated = _first(features["gene_biotype"], features["gene_type"], features["biotype"])
    stated = stated.where(stated != "").groupby(genes).transform("first")
    codes = (
        features["type"].str.lower().isin(["cds", "polypeptide"]).groupby(genes).transform("any")
    )
    # An assembler's transcripts have no CDS, and any of them may code.
    types = features["type"].groupby(genes).transform("last")
    biotypes = stated.fillna(types.where(~codes & codes.any(), CODING))
    biotypes = biotypes.where(~codes | biotypes.str.contains("pseudo"), CODING)
    if others := set(table.file.where) - {"biotype"}:
        raise table.log.error(f"`where` can choose by `biotype` alone, not by {examples(others)}")
    wanted = table.file.where.get("biotype", [CODING])
    table.log.note(f"Chose the genes whose biotype is {examples(wanted, 6)}; `where` changes this.")
    present = biotypes.unique()
    return biotypes.isin(present[is_among(present.tolist(), wanted)])


def _first(*choices: pd.Series) -> pd.Series:
    """In each row, the first cell that is not blank."""
    first, *rest = choices
    return first.where(first != "", _first(*rest)) if rest else first


def _cross_references(cell: str) -> str:
    """Those that name the gene, and not its domains or terms."""
    found = filter(None, (re.fullmatch(_DATABASES, item) for item in cell.split(",")))
    is_prefixed = re.compile(r"(?i)(MGI|HGNC):\d+").fullmatch
    return "|".join(match[0] if is_prefixed(match[0]) else match[2] for match in found)


def _decoded(cells: pd.Series) -> pd.Series:
    return cells.map(unquote) if cells.str.contains("%", regex=False).any() else cells

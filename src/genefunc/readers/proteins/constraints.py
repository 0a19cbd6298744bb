"""GO's taxon constraints, as its tables or as OBO, and the unions of taxa that they name."""

import re
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.lines import container, read_text
from genefunc.readers.tables.plain import used_lines
from genefunc.readers.tables.rows import matches
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.sequences.taxonomy import lineage
from genefunc.study.sequences import ConstraintFile

COLUMNS = ["subject", "relation", "taxon"]
"""A term is `only_in` or `never_in` a taxon, and a union is a `union_of` several."""

_TAXON = re.compile(r"(?i)(?:(?:NCBI)?Taxon[:_] ?)?(Union[:_])?(\d{1,9})(?:\.0)?")
_RELATIONS = {
    "never_in": re.compile(r"(?i)never[ _-]?in|RO:0002161"),
    "only_in": re.compile(r"(?i)only[ _-]?in|^in_taxon|RO:000216[02]"),
    "union_of": re.compile(r"^union_of"),
}
_OBO_LINE = (
    r"^\s*(?:(?:relationship|property_value):\s*(RO:000216[012]|(?:only_|never_)?in_taxon)\s+"
    r"|is_a:\s*(onlyin|neverin):|(union_of):\s*|(id):\s*)(\S+)"
)


def read_constraints(file: ConstraintFile, log: FileLog, vocabulary: Vocabulary) -> pd.DataFrame:
    start = "" if container(log) else read_text(file, log, 10_000)
    is_obo = re.search(r"(?im)^\s*(format-version:|\[Term\])", start)
    rows = _obo(file, log) if is_obo else _table(file, log, vocabulary)
    if rows.empty:
        raise log.error("holds no taxon constraint, and no union of taxa")
    taxa = rows["taxon"].map(_taxon)
    if (unfit := taxa == "").any():
        cause = f"{examples(rows['taxon'][unfit], 1)} is no taxon, such as NCBITaxon:2759"
        raise log.error(cause, rows.index[unfit][0])
    rows, is_union = rows.assign(taxon=taxa), rows["relation"] == "union_of"
    # A replacement may be broader than its obsolete term, so constraints do not follow it.
    live = is_union | rows["subject"].isin(vocabulary.ontology.ids)
    log.drop(rows["subject"][~live], "the term is not in the ontology")
    # No lineage holds such a taxon, so its terms would be ruled out for its own members.
    placed = is_union | taxa.map(lambda taxon: not taxon.isdigit() or bool(lineage(int(taxon))))
    log.drop(taxa[live & ~placed], "the taxon is not in NCBI's tree")
    counts = {
        "constraint": (live & placed & ~is_union).sum(),
        "union": rows["subject"][is_union].nunique(),
    }
    log.source.summary = " and ".join(counted(n, noun) for noun, n in counts.items() if n) or "none"
    return rows[live & placed]


def join_constraints(files: Sequence[pd.DataFrame], logs: Sequence[FileLog]) -> pd.DataFrame:
    rows = pd.concat([pd.DataFrame(columns=COLUMNS, dtype=str), *files])
    for own, log in zip(files, logs, strict=True):
        if len(vague := own[~own["taxon"].str.isdigit() & ~own["taxon"].isin(rows["subject"])]):
            log.warn(
                f"No file defines {examples(vague['taxon'].unique())}, which leaves out "
                f"{counted(len(vague), 'constraint')}. Add GO's go-taxon-groupings.obo."
            )
    return rows.astype(str).drop_duplicates().sort_values(COLUMNS, ignore_index=True)


def _taxon(text: str) -> str:
    """GO spells a union both NCBITaxon_Union:0000004 and NCBITaxon:Union_0000004."""
    if not (found := _TAXON.fullmatch(text)):
        return ""
    return f"Union_{int(found[2]):07}" if found[1] else str(int(found[2]))


def _relation(text: str) -> str:
    return next((name for name, pattern in _RELATIONS.items() if pattern.search(text)), "")


def _obo(file: ConstraintFile, log: FileLog) -> pd.DataFrame:
    log.source.format, subject, rows = "OBO", "", {}
    for number, line in used_lines(file, log, lambda lines: matches(lines, _OBO_LINE)):
        *tags, value = re.findall(_OBO_LINE, line, re.ASCII)[0]
        if (tag := "".join(tags)) == "id":
            subject = _taxon(value) or value
        elif tag != "union_of" or subject.startswith("Union"):
            rows[number] = subject, _relation(tag), value
    return pd.DataFrame(list(rows.values()), list(rows), COLUMNS, str)


def _table(file: ConstraintFile, log: FileLog, vocabulary: Vocabulary) -> pd.DataFrame:
    table = Table(file, log)
    log.source.format = table.description

    def column(pattern: str) -> int | None:
        shares = {j: matches(pa.array(table.sample[:, j]), pattern).mean() for j in table.usable}
        return next((j for j, share in shares.items() if share > 0.5), None)

    term, taxon = column(r"(?i)^GO[:_]\d"), column(r"(?i)^((NCBI)?Taxon[:_]|\d+$)")
    term = table.find("defined_class", "term") if term is None else term
    if term is None or taxon is None:
        raise log.error("needs a column of terms, and one of taxa such as NCBITaxon:2759")
    stated = None if file.relation else column(r"(?i)^((only|never)[ _]in|in_taxon)")
    columns = {"subject": term, "taxon": taxon} | ({} if stated is None else {"relation": stated})
    rows = table.read(columns).astype(str)
    relations = rows.get("relation", pd.Series(file.relation or log.path.name, rows.index))
    if not (relations := relations.map(_relation)).all():
        raise log.error(
            "does not say whether its terms are only in their taxa or never in them; give "
            "`relation: only_in_taxon` or `relation: never_in_taxon`, or put that in its name"
        )
    terms = rows["subject"].map(lambda cell: next(iter(vocabulary.ids_in(cell)), ""))
    return rows.assign(subject=terms, relation=relations)[COLUMNS]

"""Protein FASTA, with every departure from plain residues mended and counted, or refused."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.lines import container, read_lines, read_text
from genefunc.readers.uniprot import as_fasta, is_uniprot_text
from genefunc.study.files import File

_NUCLEOTIDES = (
    "holds nucleotides, where proteins are needed. Take the protein file of the genome's "
    "annotation (.faa or .pep), or translate transcripts with TransDecoder or `gffread -y`"
)
_OTHER_FORMATS = {
    r"@\S.*\n[ACGTN]+\n": f"is FASTQ and {_NUCLEOTIDES}",
    r"(?i)>.*\n[ACGTUN\s]{2000}": _NUCLEOTIDES,
    r"LOCUS  ": "is in GenBank's format, where protein FASTA is needed",
    r"##gff-version": "is GFF, where protein FASTA is needed",
}
_MENDS = [
    (r"-", "", "Removed the gaps of an alignment from {}"),
    (r"[*.]+$", "", "Removed the final stop from {}"),
    (r"[*.?]", "X", "Took an inner stop for an unknown residue in {}"),
    (r"U", "C", "Took selenocysteine for cysteine in {}"),
    (r"[OJ]", "X", "Took O or J for an unknown residue in {}"),
]


def read_fasta(file: File, log: FileLog) -> pd.DataFrame:
    """Indexed by line: each protein's `id`, the rest of its `header`, and its `sequence`."""
    start = "" if container(log) else read_text(file, log, 5000).lstrip()
    for pattern, cause in _OTHER_FORMATS.items():
        if re.match(pattern, start):
            raise log.error(cause)
    log.source.format = "FASTA"
    records = _records((as_fasta if is_uniprot_text(file, log) else read_lines)(file, log), log)
    _refuse_bad_ids(records["id"], log)
    # BioMart writes these words where a transcript has no protein.
    sequences = records["sequence"].mask(records["sequence"] == "SEQUENCEUNAVAILABLE", "")
    _refuse_nucleotides(sequences, records["id"], log)
    for pattern, replacement, sentence in _MENDS:
        if (found := sequences.str.contains(pattern)).any():
            sequences = sequences.str.replace(pattern, replacement, regex=True)
            log.note(sentence.format(counted(found.sum(), "protein")) + ".")
    if (long := sequences.str.len() > limits.PROTEIN_LENGTH).any():
        cause = f"{records['id'][long].iloc[0]} has over {limits.PROTEIN_LENGTH:,} residues"
        raise log.error(f"{cause}, the limit", long.idxmax())
    known = sequences.str.contains("[^X]")
    if not known.any():
        raise log.error("has headers, but no sequence")
    log.drop(records["id"][~known], "the protein has no sequence")
    return records.assign(sequence=sequences)[known]


def _records(blocks: Iterable[tuple[pa.Array, np.ndarray]], log: FileLog) -> pd.DataFrame:
    pieces: list[list[str]] = []
    headers, header_lines, count, residues = [], [], 0, 0
    for lines, numbers in blocks:
        # Files that were joined may each bring a byte order mark.
        lines = pc.utf8_trim(lines, " \t\xa0\ufeff\x1a")
        kept = ~np.array(pc.match_substring_regex(lines, r"^([;#]|$)"))
        lines, numbers = lines.filter(kept), numbers[kept]
        starts = np.array(pc.starts_with(lines, ">"))
        if len(lines) and not (count or starts[0]):
            cause = f"FASTA begins with > and an ID, but this is {examples([lines[0].as_py()])}"
            raise log.error(cause, numbers[0])
        body = pc.ascii_upper(pc.replace_substring_regex(lines.filter(~starts), r"\s", ""))
        _refuse_strange_letters(body, numbers[~starts], log)
        # Each block's text is cut at its headers. The first piece goes on with the last protein.
        cuts = np.r_[0, np.cumsum(~starts)[starts], len(body)]
        joined = pc.binary_join(pa.ListArray.from_arrays(cuts, body), "").to_pylist()
        if count:
            pieces[-1].append(joined[0])
        pieces += [[text] for text in joined[1:]]
        headers += lines.filter(starts).to_pylist()
        header_lines += numbers[starts].tolist()
        count, residues = len(headers), residues + sum(map(len, joined))
        log.limit(count, limits.PROTEINS, "proteins")
        log.limit(residues, limits.RESIDUES, "residues")
        if count and sum(map(len, pieces[-1])) > 2 * limits.PROTEIN_LENGTH:
            break  # It is refused for its length or its letters, whatever follows.
    if not count:
        raise log.error("is empty")
    words = pd.Series(headers, header_lines, str).str.extract(r"^>\s*(?P<id>\S*)(?P<header>.*)")
    return words.assign(sequence=pd.Series(map("".join, pieces), header_lines, str))


def _refuse_strange_letters(body: pa.Array, numbers: np.ndarray, log: FileLog) -> None:
    strange = r"[^A-Z*.?-]"
    if len(places := np.flatnonzero(pc.match_substring_regex(body, strange))):
        letters = re.findall(strange, body[places[0]].as_py())
        cause = f"{letters[0]!a} is no amino acid; a header may have lost its >"
        if ">" in letters:
            cause = "a header begins within a sequence, as when two files are joined badly"
        raise log.error(cause, numbers[places[0]])


def _refuse_bad_ids(ids: pd.Series, log: FileLog) -> None:
    if (unfit := ~ids.map(str.isprintable) | ~ids.str.len().between(1, 500)).any():
        raise log.error("this header needs a printable ID of 1 to 500 characters", unfit.idxmax())
    if (repeated := ids.duplicated()).any():
        name = ids[repeated].iloc[0]
        raise log.error(
            f"the ID {name} was already used on line {(ids == name).idxmax()}; "
            f"{counted(repeated.sum(), 'header')} in all repeat an ID. An ID ends at the first "
            "space, and each protein needs its own",
            repeated.idxmax(),
        )


def _refuse_nucleotides(sequences: pd.Series, ids: pd.Series, log: FileLog) -> None:
    """A, C, G and T are amino acids too, so a few short sequences of them prove nothing."""
    # No nucleotide, however ambiguous, is written with one of these.
    doubted = sequences[~sequences.str.contains("[EFILPQZ]") & (sequences != "")]
    lengths = doubted.str.len()
    plain = doubted.str.count("[ACGTUN*.-]") >= 0.9 * lengths
    varied = np.all([doubted.str.contains(base) for base in ("A", "C", "G", "[TU]")], axis=0)
    if 2 * plain.sum() > (sequences != "").sum():
        raise log.error(_NUCLEOTIDES)
    if (sure := plain & varied & (lengths >= 100)).any():
        raise log.error(f"{ids[sure.idxmax()]} {_NUCLEOTIDES}", sure.idxmax())

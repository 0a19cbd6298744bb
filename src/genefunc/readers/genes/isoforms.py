"""How gene finders and assemblers spell the isoforms of one gene.

Two isoforms have the same functions and nearly the same data. Taken for two genes, each would
give the other's labels away. Only spellings that mean nothing else are known here: `C01B9.1` and
`C01B9.2` are two genes of the worm, and `OSJNBa0001A01.1` is one of rice.
"""

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers.genes.identifiers import canonical, rewrite

_TRANSLATIONS = [
    (r"^(?:Gene\.\d+|[^:]+)::(.+)::g\.\d+::m\.\d+$", r"\1"),  # TransDecoder 3
    (r"^(.+)\|m\.\d+$", r"\1"),  # TransDecoder 2
    (r"^(.*\d)\.p\d{0,2}$", r"\1"),  # TransDecoder 5, Phytozome
]
"""From a protein to its transcript."""
_WORM_CLONE = r"(?:[A-Z]\d{2,3}[A-H]\d{1,2}[A-Z]{0,2}|(?:ZK|ZC|B0)\d{1,4})"
_TRANSCRIPTS = [
    (r"(?i)^(.*\d)\.t\d{1,3}(?:\.\d)?$", r"\1"),  # AUGUSTUS, BRAKER: g1.t1
    (r"(?i)^(.*\d)(?:-mRNA-|\.mRNA|[._]iso|[._]isoform)\d{1,2}$", r"\1"),  # MAKER's own
    (r"^(.*\d{3})-[RP][A-Z]{1,2}$", r"\1"),  # MAKER's renamed, FlyBase: CG4998-RA
    (r"(?i)^(.*\d{3})(?:-T\d{1,2}|_T\d{1,3}|_P0\d\d?)$", r"\1"),  # funannotate, maize
    (r"(?i)^(.*c\d+_g\d+)_i\d+$", r"\1"),  # Trinity
    (r"^(comp\d+_c\d+)_seq\d+$", r"\1"),  # Trinity until 2014
    (r"^NODE_\d+_length_\d+_cov_[\d.]+_(g\d+)_i\d+$", r"\1"),  # rnaSPAdes
    (r"^((?:MSTRG|STRG|CUFF|PB)\.\d+)\.\d+$", r"\1"),  # StringTie, Cufflinks, Iso-Seq
    (r"(?i)^(AT[CM]G\d{5}|[A-Z].*\dG\d{5,9}(?:LC)?)(?:\.\d{1,2}){1,2}$", r"\1"),  # TAIR and its kin
    (r"^(Os\d\d)t(\d{7})-\d\d$", r"\1g\2"),  # rice's RAP-DB
    (rf"^({_WORM_CLONE}\.\d+)(?:[a-z](?:\.\d+)?|\.\d+)$", r"\1"),  # WormBase: C01B9.1a
]
"""From a transcript to its gene."""
_ANY_SPELLING = "|".join(f"(?:{pattern})" for pattern, _ in _TRANSLATIONS + _TRANSCRIPTS)
_WORM_TRNA = rf"^{_WORM_CLONE}\.t\d+$"
_TRANSCRIPT_ACCESSION = r"^(ENS[A-Z]*T\d{11}|FBtr\d{7}|[NX]M_\d{6,})(\.\d+)?$"
PRODUCT_ID = re.compile(r"ENS[A-Z]*[TP]\d{11}|FB(?:tr|pp)\d{7}|[NX][MP]_\d{6}")
"""The start of an accession of a transcript or a protein."""

Ids: TypeAlias = Sequence[str] | pd.Index | pd.Series


def without_isoforms(keys: pa.Array) -> pa.Array:
    """Canonical IDs, with each isoform's replaced by its gene's."""
    spelt = pc.match_substring_regex(keys, _ANY_SPELLING)
    spelt = pc.and_not(spelt, pc.match_substring_regex(keys, _WORM_TRNA))
    return rewrite(keys, spelt, _TRANSLATIONS + _TRANSCRIPTS)


def without_numbers(keys: pa.Array) -> pa.Array:
    """`Zq00001` for `Zq00001.2`, which is an isoform or a version only if a gene has that ID."""
    return pc.replace_substring_regex(keys, r"^([A-Za-z].*\d{4})\.\d{1,2}$", r"\1")


def are_isoforms(ids: Ids) -> np.ndarray:
    """Marks the IDs of transcripts and of their proteins, as far as their spelling shows."""
    keys = canonical(ids)
    spelt = pc.not_equal(without_isoforms(keys), keys)
    return np.array(pc.or_(spelt, pc.match_substring_regex(keys, _TRANSCRIPT_ACCESSION)), bool)


def genes_of_isoforms(ids: Ids) -> pd.Index:
    """The gene of each of a genome's IDs. If no two are of one gene, all stay as written."""
    written, keys = pd.Index(ids, dtype=str), canonical(ids)
    genes = pd.Index(without_isoforms(keys), dtype=str)
    shared = genes[~written.duplicated()]
    shared = shared[shared.duplicated()]
    if shared.empty:
        return written
    return genes.where(genes.isin(shared) | (genes != pd.Index(keys, dtype=str)), written)


def doubtful_isoforms(genes: pd.Index) -> list[str]:
    """Some of a genome's gene IDs if most look like those of isoforms whose gene is not certain.

    These are transcripts' accessions, and IDs with a number after a dot that starts from 1 for
    each stem and seldom goes far. The genes of a clone or a scaffold go further.
    """
    accessions = genes[genes.str.match(_TRANSCRIPT_ACCESSION)]
    if 2 * len(accessions) > len(genes):
        return accessions[:4].tolist()
    numbered = genes[genes.str.match(r".*\d\.\d{1,2}$")]
    numbered = numbered[~numbered.str.match(rf"(?i)^(evm\.|.*-gene-|OSJN|{_WORM_CLONE}\.)")]
    if len(numbered) <= 0.8 * len(genes):
        return []
    stems = numbered.str.replace(r"\.\d+$", "", regex=True)
    sizes = stems.value_counts()
    is_from_one = numbered.str.endswith(".1").sum() >= 0.9 * len(sizes)
    if is_from_one and sizes.median() <= 3 and (sizes > 1).mean() > 0.02:
        return numbered[stems.duplicated(keep=False)].sort_values()[:4].tolist()
    return []

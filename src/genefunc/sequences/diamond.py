"""A search for homologs with DIAMOND (Buchfink et al. 2021), which must be on the PATH."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.progress import Step
from genefunc.sequences.search import MAX_EVALUE, best_hits

_FIELDS = {
    "qseqid": "query",
    "sseqid": "subject",
    "bitscore": "bits",
    "pident": "identity",
    "qcovhsp": "query_coverage",
    "scovhsp": "subject_coverage",
    "evalue": "evalue",
}
_PERCENTAGES = ["identity", "query_coverage", "subject_coverage"]


def search(
    queries: Sequence[str],
    subjects: Sequence[str],
    most: int,
    threads: int = 1,
    scratch: Path | None = None,
) -> pd.DataFrame:
    """The `most` best hits of each query. DIAMOND's files lie under `scratch` meanwhile."""
    if not shutil.which("diamond"):
        raise GenefuncError(
            "The study says `search: diamond`, but there is no `diamond` on the PATH. Install it, "
            "run with `--sdm conda`, or set `search: embedded`."
        )
    with TemporaryDirectory(dir=scratch) as name, Step("Searching with DIAMOND"):
        folder = Path(name)
        for file, sequences in ("queries.faa", queries), ("subjects.faa", subjects):
            with (folder / file).open("w", encoding="ascii") as fasta:
                fasta.writelines(f">{number}\n{text}\n" for number, text in enumerate(sequences))
        command = [
            *("diamond", "blastp", "--query", "queries.faa", "--db", "subjects.faa"),
            *("--sensitive", "--max-target-seqs", str(most), "--evalue", str(MAX_EVALUE)),
            *("--threads", str(threads), "--out", "hits.tsv", "--outfmt", "6", *_FIELDS),
            # One pass over the seeds halves a job's fixed cost, and small blocks bound its memory.
            *("--index-chunks", "1", "--block-size", "0.1"),
            # The readers refuse nucleotides. DIAMOND would also refuse a peptide such as GATTACA.
            *("--ignore-warnings", "--quiet"),
        ]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip()[-500:] or "it may have run out of memory"
            raise GenefuncError(f"DIAMOND ended with status {done.returncode}: {cause}")
        hits = pd.read_csv(folder / "hits.tsv", sep="\t", names=list(_FIELDS.values()), dtype=float)
    hits[_PERCENTAGES] /= 100
    return best_hits(hits, most)

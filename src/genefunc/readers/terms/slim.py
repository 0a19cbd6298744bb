"""A slim: a few broad terms, as an OBO file or as any list or table of their IDs or names."""

import re
from pathlib import Path

import pandas as pd

from genefunc.model.ontology import Ontology
from genefunc.readers import limits
from genefunc.readers.log import counted, examples
from genefunc.readers.tables.plain import open_log, used_lines
from genefunc.readers.tables.rows import hold_data
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.files import File


def read_slim(path: Path, ontology: Ontology) -> tuple[list[str], list[str]]:
    """The slim's terms, and notes on how it was read. `ontology` need not have them all."""
    log, lines = open_log(path, "slim"), []
    for _, line in used_lines(File(path=path), log, hold_data):
        lines.append(line.strip())
        log.limit(len(lines), limits.SLIM_LINES, "lines for a slim")
    if lines and lines[0].startswith("{"):
        raise log.error("is JSON; give the slim as OBO, or as a list of terms")
    if "[term]" in map(str.lower, lines):
        # Its other lines name parents and terms to see, which need not be of the slim.
        lines = [line[3:].split("!")[0].strip() for line in lines if line.lower().startswith("id:")]
        lines = [line for line in lines if ":" in line]

    vocabulary = Vocabulary(ontology, ontology.current_ids, frozenset())
    by_name = pd.Series(ontology.ids, ontology.terms["name"].str.lower()).to_dict()
    terms, skipped = [], []
    for line in lines:
        if vocabulary.has_ids(line):
            terms += vocabulary.ids_in(line)
        elif named := by_name.get(re.sub(r'^[\s",;]+|[\s",;]+$', "", line.lower())):
            terms.append(named)
        else:
            skipped.append(line)
    terms = list(dict.fromkeys(map(vocabulary.live, terms)))
    if not ontology.ids.isin(terms).any():
        raise log.error("names no term that a gene of the study has")
    log.limit(len(terms), limits.SLIM_TERMS, "terms for a slim")
    note = f"Found no term in {counted(len(skipped), 'line')} of {path.name} ({examples(skipped)})."
    return terms, [note] if skipped else []

"""Terms that domains or other programs suggest for a study's genes. They are never labels."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from genefunc.model.datasets import Dataset
from genefunc.readers.genes.names import Names
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.plain import used_lines
from genefunc.readers.terms.labels import read_annotations
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.files import File
from genefunc.study.sources import AnnotationFile

_MAPPING = re.compile(r'(?i)[\s"]*[\w-]+:([\w.:-]+)\s.*>.*;[\s"]*(\w+:\d+)[\s",;]*')
_EXAMPLE = "InterPro:IPR000003 Retinoid X receptor > GO:DNA binding ; GO:0003677"


def read_domain_terms(file: File, log: FileLog, vocabulary: Vocabulary) -> pd.DataFrame:
    """Each `domain` and `term` of one of GO's external2go files, such as interpro2go."""
    log.source.format, rows = "external2go", []
    for number, line in used_lines(file, log, _has_text):
        if found := _MAPPING.fullmatch(line[:5000]):
            rows.append((_accession(found[1]), vocabulary.live(found[2].upper())))
        elif not line.lstrip(' \t"').startswith("!"):
            raise log.error(f"expected a line such as `{_EXAMPLE}`", number)
        elif stated := re.search(r"(?i)version date:\s*(\d{4})[/-](\d\d)[/-](\d\d)", line):
            log.source.release = "-".join(stated.groups())
    table = pd.DataFrame(rows, columns=["domain", "term"], dtype=str)
    is_live = table["term"].isin(vocabulary.ontology.ids)
    log.drop(table["term"][~is_live], "the term is obsolete, or not in the ontology")
    if not is_live.any():
        raise log.error("gives no domain a term of the ontology")
    return table[is_live]


def terms_of_domains(
    mapping: pd.DataFrame, datasets: Mapping[str, Dataset], log: FileLog
) -> pd.DataFrame:
    """Each `gene` and `term`, and the domain that it comes `via`, from all datasets of sets."""
    parts = {}
    for name, dataset in datasets.items():
        domains = dataset.features.map(_accession)
        if dataset.kind == "sets" and domains.isin(mapping["domain"]).any():
            rows, columns = dataset.values.nonzero()
            parts[name] = pd.DataFrame({"gene": dataset.genes[rows], "domain": domains[columns]})
    if not parts:
        raise log.error(
            f"no dataset has any of its domains ({examples(mapping['domain'].unique())}); add "
            "InterProScan's output to `datasets`, with `kind: sets`"
        )
    pairs = pd.concat(parts.values()).merge(mapping).rename(columns={"domain": "via"})
    log.note(f"Looked up the domains of {' and '.join(parts)}.")
    return _distinct(pairs, log)


def has_interpro_entries(dataset: Dataset) -> bool:
    return dataset.kind == "sets" and bool(dataset.features.str.match(r"IPR\d{6}").any())


def read_predictions(
    file: AnnotationFile, log: FileLog, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    """The same columns from a program's output, whose rows count whatever their evidence code."""
    every = file.model_copy(update={"evidence": file.evidence or ["ALL"]})
    rows = read_annotations(every, log, names, vocabulary)
    log.drop(rows["gene"][rows["negated"]], "the prediction is negated by NOT")
    return _distinct(rows.loc[~rows["negated"], ["gene", "term"]].assign(via=""), log)


def _distinct(pairs: pd.DataFrame, log: FileLog) -> pd.DataFrame:
    pairs = pairs.astype(str).sort_values(["gene", "term", "via"])
    pairs = pairs.drop_duplicates(["gene", "term"], ignore_index=True)[["gene", "term", "via"]]
    genes = counted(pairs["gene"].nunique(), "gene")
    log.source.summary = f"{counted(len(pairs), 'suggested term')} for {genes}"
    return pairs


def _accession(domain: str) -> str:
    """Without a database's name before it, or a version or a description after it."""
    found = re.search(r"(?i)\b(?:IPR\d{6}|PF\d{5})\b", domain)
    return (found[0] if found else domain).upper()


def _has_text(lines: object) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(lines, r'[^\s",;]'))

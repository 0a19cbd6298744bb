"""Choose the test genes, and the terms to model."""

import hashlib

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.model.go import ASPECTS
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.readers.genes.columns import gene_column, open_table
from genefunc.readers.genes.names import Names
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.readings import unclear
from genefunc.readers.tables.cells import from_codes
from genefunc.readers.tables.layout import words_of
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.files import TableFile
from genefunc.study.schema import TermChoice

_SPLIT_WORDS = {"test", "train", "training", "validation", "split", "fold", "holdout", "held"}
_SHORT_ASPECTS = {
    short: ASPECTS[letter]
    for letter, shorts in {"P": "p bp process", "F": "f mf function", "C": "c cc component"}.items()
    for short in shorts.split()
}


def read_test_genes(file: TableFile, log: FileLog, names: Names) -> np.ndarray:
    if (marked := read_listed_genes(file, log, names)).all():
        raise log.error("lists every gene, which leaves none to train on; `where` can choose rows")
    log.source.summary = counted(marked.sum(), "test gene")
    return marked


def read_listed_genes(file: TableFile, log: FileLog, names: Names) -> np.ndarray:
    """Marks the study's genes that the file lists."""
    table = open_table(file, log, names)
    log.source.format = "list of genes"
    if len(table.head) == 1 and not table.has_header:
        cells = pd.Series(from_codes(listed := table.top_row(), np.arange(len(listed))))
    else:
        gene = gene_column(table, names, None)
        others = sorted(set(table.usable[:40]) - {gene, *map(table.column, file.where)})
        rows = table.read({"gene": gene} | {str(j): j for j in others})
        for j in others:
            _refuse_split(table, j, rows[str(j)].cat.categories.tolist())
        cells = rows["gene"]
    (genes,) = names.resolve([cells], log)
    marked = np.isin(np.arange(len(names.ids)), genes)
    log.source.summary = counted(marked.sum(), "gene")
    return marked


def _refuse_split(table: Table, column: int, values: list[str]) -> None:
    """A table may list training genes too, with a column that tells them apart."""
    words = {*words_of(table.names[column]), *map(str.lower, values)}
    is_flag = table.kinds[column] in ("binary", "yes/no")
    if 1 < len(values) <= 10 and (is_flag or words & _SPLIT_WORDS):
        key, where = str(table.key_of(column)), table.file.where
        readings = {f"rows that have {examples([text])}": [text] for text in values[:6]}
        readings["every row"] = values
        doubt = f"its {table.label(column)} may say which of its genes are meant"
        keys = {how: {"where": where | {key: kept}} for how, kept in readings.items()}
        raise unclear(table.file, table.log, doubt, keys)


def hashed_test_genes(ids: pd.Index, share: float, seed: int) -> np.ndarray:
    """Each gene's lot depends on its own ID alone, so it stays when other genes come and go."""
    digests = (hashlib.sha256(f"{seed}:{gene}".encode()).digest() for gene in ids.tolist())
    return np.array([int.from_bytes(digest[:8]) < share * 2**64 for digest in digests], bool)


def choose_terms(
    choice: TermChoice, training: Labels, vocabulary: Vocabulary, log: FileLog
) -> pd.Index:
    """The terms with enough training genes, and never a root."""
    ontology = training.ontology
    is_direct = training.direct.sum(axis=0) >= choice.min_direct
    allowed = allowed_terms(choice, ontology, vocabulary)
    sizes = training.sizes[is_direct & ontology.ids.isin(allowed)]
    wanted = named_terms(choice.only or [], vocabulary)
    terms = sizes.index[sizes.between(choice.min_genes, choice.max_genes or np.inf)]
    bounds = (
        f"{choice.min_genes} {f'to {choice.max_genes}' if choice.max_genes else 'or more'} "
        "training genes"
    )
    if terms.empty:
        largest = sizes.max() if len(sizes) else 0
        raise log.error(f"no term that `terms` allows has {bounds}; the largest has {largest}")
    if wanted and (left := sorted(wanted.difference(terms))):
        log.warn(
            f"{counted(len(left), 'term')} of `terms.only` will not be modelled "
            f"({examples(left)}): a term needs {bounds}, and cannot be a root."
        )
    return terms


def allowed_terms(choice: TermChoice, ontology: Ontology, vocabulary: Vocabulary) -> pd.Index:
    """Those that `only` and `aspects` allow, whatever their size, and never a root."""
    allowed = ~ontology.is_root
    if choice.aspects is not None:
        allowed &= ontology.terms["aspect"].isin(_aspects(choice.aspects, vocabulary)).to_numpy()
    if choice.only is not None:
        allowed &= ontology.ids.isin(named_terms(choice.only, vocabulary))
    return ontology.ids[allowed]


def named_terms(given: list[str], vocabulary: Vocabulary) -> set[str]:
    terms = {vocabulary.live(term) for text in given for term in vocabulary.ids_in(text)}
    if unknown := sorted(terms - vocabulary.aspects.keys()):
        raise InputError("terms.only", f"the ontology has no live term {examples(unknown, 10)}")
    return terms


def _aspects(given: list[str], vocabulary: Vocabulary) -> list[str]:
    known = {aspect.lower(): aspect for aspect in set(vocabulary.aspects.values())}
    wanted = [name if name in known else _SHORT_ASPECTS.get(name, name) for name in given]
    if unknown := [name for name in wanted if name not in known]:
        cause = (
            f"the ontology has no aspect {examples(unknown)}, only "
            f"{examples(sorted(known.values()), 10)}"
        )
        raise InputError("terms.aspects", cause)
    return [known[name] for name in wanted]

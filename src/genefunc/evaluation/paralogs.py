"""Close paralogs, told by their protein domains."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset

MIN_JACCARD = 0.5
_GENES_PER_BLOCK = 1000
_NAME = re.compile(r"pfam|interpro|scop|prosite|panther|domain|famil|paralog", re.IGNORECASE)
_ACCESSION = r"(?:PF|IPR|PS|SSF|SM|PTHR|TIGR|cd)\d{5,}\b"


def describes_domains(name: str, dataset: Dataset) -> bool:
    return dataset.kind == "sets" and names_domains(name, dataset.features)


def names_domains(name: str, features: pd.Index) -> bool:
    """Whether a dataset's name, or most of its features' names, say that it holds domains."""
    return bool(_NAME.search(name) or features.astype(str).str.match(_ACCESSION).mean() > 0.5)


def has_close_paralog(
    domains: Mapping[str, Dataset], genes: pd.Index, reference: np.ndarray
) -> np.ndarray:
    """Marks the genes that share half of their joint domains with another, `reference` gene."""
    blocks = [dataset.aligned(genes) != 0 for dataset in domains.values()]
    members = sparse.hstack(blocks, format="csr").astype(np.int32)
    sizes, others = np.diff(members.indptr), np.flatnonzero(reference)
    transposed = members[others].T.tocsr()
    found = np.zeros(len(genes), bool)
    for start in range(0, len(genes), _GENES_PER_BLOCK):
        shared = (members[start : start + _GENES_PER_BLOCK] @ transposed).tocoo()
        gene, other = shared.row + start, others[shared.col]
        close = shared.data >= MIN_JACCARD * (sizes[gene] + sizes[other] - shared.data)
        found[gene[close & (gene != other)]] = True
    return found

"""Small operations on tables and matrices of gene-term pairs."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.ontology import Ontology


def among(marked: sparse.sparray, pairs: pd.DataFrame) -> np.ndarray:
    """Marks the pairs, with `gene` and `term` as positions, that the matrix has."""
    if pairs.empty:
        return np.zeros(0, bool)
    return marked.tocsr().sorted_indices()[pairs["gene"].to_numpy(), pairs["term"].to_numpy()] != 0


def row_of(matrix: sparse.csr_array | sparse.csc_array, place: int) -> np.ndarray:
    """The positions that are filled in one row, or in one column of a matrix stored by columns."""
    return matrix.indices[matrix.indptr[place] : matrix.indptr[place + 1]]


def without(values: sparse.csr_array, marked: sparse.sparray) -> sparse.csr_array:
    return (values - values.multiply(marked.astype(bool))).tocsr()


def most_specific(pairs: sparse.csr_array, ontology: Ontology) -> sparse.csr_array:
    """Of genes by the ontology's terms, the entries with none of the same gene below them."""
    return without(pairs, pairs.astype(bool) @ ontology.above)


def evidence_codes(annotations: pd.DataFrame) -> pd.DataFrame:
    """A row for each directly annotated `gene` and `term`, with its `evidence` codes joined."""
    rows = annotations.drop_duplicates(["gene", "term", "evidence"])
    spaced = (rows["evidence"] + " ").astype(object).groupby([rows["gene"], rows["term"]]).sum()
    return spaced.astype(str).str.strip().reset_index()

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import StandardScaler, normalize

from genefunc.model.datasets import Dataset
from genefunc.model.preprocess import concatenate, preprocess


def dataset(kind, values, genes=None):
    values = np.asarray(values, np.float32)
    genes = pd.Index(list(genes or (f"g{n:02}" for n in range(len(values)))))
    features = pd.Index([f"f{n}" for n in range(values.shape[1])])
    return Dataset(kind, genes, features, values if kind == "matrix" else sparse.csr_array(values))


def test_measurements_are_z_scored_and_scaled_as_scikit_learn_does():
    values = np.random.default_rng(0).normal(3, [1, 10, 100], (40, 3))
    values[3, 1] = np.nan
    expected = normalize(np.nan_to_num(StandardScaler().fit_transform(values)))
    with_constant = np.column_stack([values, np.full(40, 7)])
    found = preprocess(dataset("matrix", with_constant)).values
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_rare_columns_go_and_so_do_genes_left_with_none():
    found = preprocess(dataset("sets", [[1, 1, 0], [1, 1, 0], [1, 1, 1], [0, 1, 0], [0, 0, 1]]))
    assert found.features.tolist() == ["f0", "f1"]
    assert found.genes.tolist() == ["g00", "g01", "g02", "g03"]
    np.testing.assert_allclose(found.values.toarray(), normalize([[1, 1]] * 3 + [[0, 1]]), 1e-6)


def test_datasets_stand_side_by_side_with_zeros_for_genes_that_they_lack():
    datasets = {"z": dataset("sets", [[1], [2]], "ac"), "m": dataset("matrix", [[3, 4]], "b")}
    joined = concatenate(datasets, pd.Index(list("abc")))
    assert joined.toarray().tolist() == [[0, 0, 1], [3, 4, 0], [0, 0, 2]]

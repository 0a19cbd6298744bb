"""The SVM's main loops against this machine's arithmetic limit, and its gain from a second thread.

python benchmarks/svm_kernels.py
"""

import time

import numpy as np
from numba import njit
from scipy import sparse

from genefunc.learners.svm import lanes
from genefunc.learners.svm.bagging import Bagger
from genefunc.learners.svm.matrices import add_product
from genefunc.learners.svm.rows import add_row, lay_out, predict

N_GENES = 20_000


@njit
def multiply_adds(values, repeats):
    """Three independent chains that never leave the registers."""
    a, b, c = lanes.load(values, 0), lanes.load(values, 1), lanes.load(values, 2)
    x = values[0, 0]
    for _ in range(repeats):
        a, b = lanes.multiply_add(x, x, a), lanes.multiply_add(x, x, b)
        c = lanes.multiply_add(x, x, c)
    return lanes.total(a + b + c)


@lanes.step
def _add_rows(rows, order, weights):
    for row in order:
        add_row(rows, row, lanes.spread(1e-3), weights)


@njit
def add_rows(rows, order, weights):
    _add_rows(rows, order, weights)


def fastest(function, *arguments, clock=time.process_time, repeats=10):
    times = []
    for _ in range(repeats):
        start = clock()
        function(*arguments)
        times.append(clock() - start)
    return min(times)


def features(random, n_dense, n_sparse):
    """Rows of unit length, with `n_sparse` of 15,000 sparse columns filled."""
    rare = sparse.random_array((N_GENES, 15_000), density=n_sparse / 15_000, rng=random)
    X = sparse.hstack([random.normal(size=(N_GENES, n_dense)) / 3, rare], format="csr")
    return sparse.csr_array(X / np.sqrt(X.power(2).sum(axis=1))[:, None], dtype=np.float32)


def main():
    random, flops = np.random.default_rng(0), 2 * lanes.WIDTH / 1e9
    peak = 3e6 * flops / fastest(multiply_adds, lanes.table(3), 10**6)
    print(f"{'multiply-adds in registers':40} {peak:5.1f} GFLOP/s")
    shapes = {"narrow": (28, 0), "combined": (83, 25), "network": (1, 63)}
    matrices = {name: features(random, *shape) for name, shape in shapes.items()}
    for name, X in matrices.items():
        rows, _, _, columns = lay_out(X, N_GENES)
        weights, outputs = lanes.table(len(columns)), lanes.table(N_GENES)
        if name == "narrow":
            loops = {
                "outputs": (add_product, rows.dense.ravel(), len(columns), 1, weights, outputs)
            }
        else:
            loops = {"outputs": (predict, rows, weights, outputs)}
            loops["updates in random order"] = add_rows, rows, random.permutation(N_GENES), weights
        for loop, call in loops.items():
            rate = (rows.dense.size + len(rows.values)) * flops / fastest(*call)
            print(f"{f'{name}, {loop}':40} {rate:5.1f} GFLOP/s, {rate / peak:4.0%} of that")

    labels = (random.random((24, N_GENES)) < 30 / N_GENES).astype(np.int8)
    for name, X in matrices.items():
        baggers = (Bagger(X, range(N_GENES), np.ones(N_GENES, bool), threads=n) for n in (1, 2))
        one, two = (fastest(b.scores, labels, clock=time.perf_counter, repeats=2) for b in baggers)
        print(f"{name}: two threads are {one / two:.2f} times as fast as one (needs idle cores)")


if __name__ == "__main__":
    main()

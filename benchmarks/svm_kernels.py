"""The SVM's main loops against this machine's arithmetic limit, and its gain from a second thread.

python benchmarks/svm_kernels.py

Dense products come nearest the limit. The sparse loops wait for memory: 15,000 columns of weights
for 32 lanes take 2 MB, more than a core's L2 cache. And 25 rounds use 78% of the lanes, of which
few have the same row as a support vector.
"""

import time

import numpy as np
from numba import njit
from scipy import sparse

from genefunc.learners.compiled import lanes
from genefunc.learners.compiled.rows import (
    add_sparse,
    dense_output_after,
    predict,
    prefetch_row,
    sparse_output,
)
from genefunc.learners.svm.bagging import Bagger
from genefunc.learners.svm.layout import lay_out

N_GENES = 20_000


@njit
def multiply_adds(values, repeats):
    """Independent chains that never leave the registers. Returns their number, and their sum."""
    a, b, c = lanes.load(values, 0), lanes.load(values, 1), lanes.load(values, 2)
    d, e, x = lanes.load(values, 3), lanes.load(values, 4), values[0, 0]
    for _ in range(repeats):
        a, b = lanes.multiply_add(x, x, a), lanes.multiply_add(x, x, b)
        c = lanes.multiply_add(x, x, c)
        if lanes.has_many_registers():
            d, e = lanes.multiply_add(x, x, d), lanes.multiply_add(x, x, e)
    return 3 + 2 * lanes.has_many_registers(), lanes.total(a + b + c + d + e)


@njit(_nrt=False)
def take_steps(rows, order, weights):
    """As descent does: each row's output, and then a step along it."""
    amount, total = lanes.spread(1e-6), lanes.spread(0)
    for at in range(1, len(order)):
        row = order[at]
        prefetch_row(rows, order[min(at + 2, len(order) - 1)])
        total = total + sparse_output(rows, row, weights)
        total = total + dense_output_after(rows.dense, order[at - 1], amount, row, weights)
        add_sparse(rows, row, amount, weights)
    return lanes.total(total)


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
    chains, _ = multiply_adds(lanes.table(5), 1)
    peak = chains * 1e6 * flops / fastest(multiply_adds, lanes.table(5), 10**6)
    print(f"{'multiply-adds in registers':40} {peak:5.1f} GFLOP/s")
    shapes = {"narrow": (28, 0), "combined": (83, 25), "network": (1, 63)}
    matrices = {name: features(random, *shape) for name, shape in shapes.items()}
    for name, X in matrices.items():
        rows, _, _, columns = lay_out(X, N_GENES)
        weights, outputs = lanes.table(len(columns)), lanes.table(N_GENES)
        loops = {"outputs": (1, predict, rows, weights, outputs)}
        if name != "narrow":
            order = random.permutation(N_GENES)
            loops["steps in random order"] = 2, take_steps, rows, order, weights
        for loop, (passes, *call) in loops.items():
            rate = passes * (rows.dense.size + len(rows.values)) * flops / fastest(*call)
            print(f"{f'{name}, {loop}':40} {rate:5.1f} GFLOP/s, {rate / peak:4.0%} of that")

    labels = (random.random((24, N_GENES)) < 30 / N_GENES).astype(np.int8)
    for name, X in matrices.items():
        baggers = (Bagger(X, range(N_GENES), np.ones(N_GENES, bool), threads=n) for n in (1, 2))
        one, two = (fastest(b.scores, labels, clock=time.perf_counter, repeats=2) for b in baggers)
        print(f"{name}: two threads are {one / two:.2f} times as fast as one (needs idle cores)")


if __name__ == "__main__":
    main()

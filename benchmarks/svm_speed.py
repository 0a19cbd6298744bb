"""The bagged SVMs of a study against liblinear, by class of dataset and size of term.

    python benchmarks/svm_speed.py STUDY.yaml [--time-only] [--whole-run] [--seed N]

Both sides fit the same bootstraps of a stratified sample of terms, and strata are weighted by their
share of the study. Quality is judged against `svm_reference`. Exits with 1 if it falls short.
That takes most of the time, and `--time-only` leaves it out.
"""

import argparse
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import svm_reference
import update_cost
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits
from timing import timed

from genefunc.learners.svm.bagging import Bagger
from genefunc.learners.svm.diffusion import diffusion_features
from genefunc.model.preprocess import concatenate, preprocess
from genefunc.readers.inputs import read_inputs
from genefunc.study.load import load_study

SIZES = {"3-10": 10, "11-30": 30, "31-100": 100, "101-300": 300, "over 300": np.inf}
# Merged rows put many genes exactly on the margin, where a solver's last digits would rank them.
TIE = 1e-3
QUALITY = ["correlation", "auc_change", "objective_excess"]
METHODS = ["svm", "naive_bayes"]


def problems(inputs, study):
    """For each dataset: its name, class, features, genes, fewest positives and label-free time."""
    datasets = {name: preprocess(dataset) for name, dataset in inputs.datasets.items()}
    genes, fewest = inputs.genes.index, study.naive_bayes.min_genes
    if len(datasets) > 1:
        yield "combined", "combined", concatenate(datasets, genes), genes, 0, 0.0
    for name, dataset in datasets.items():
        if dataset.kind == "network":
            raw = inputs.datasets[name]
            diffusion, seconds = timed(diffusion_features, raw.adjacency())
            print(f"{name}: the diffusion kernel's error is {diffusion.error:.3f}")
            yield name, "network", diffusion.features, raw.genes, fewest, seconds
        else:
            least = fewest if len(datasets) > 1 else 0
            yield name, dataset.kind, dataset.values, dataset.genes, least, 0.0


def out_of_bag_median(outputs, counts):
    return np.nanmedian(np.where(counts > 0, np.nan, outputs), axis=0)


def liblinear_seconds(X, labels, counts, gene_costs, C, rounds):
    """Rounds are alike, so the time of some is scaled to all."""
    if sparse.issparse(X):
        X = sparse.csr_matrix((X.data, X.indices.astype("i4"), X.indptr.astype("i4")), X.shape)
    X, outputs = X.astype(np.float64), np.zeros(counts.shape)
    start = time.process_time()
    for number, draws in enumerate(counts[:rounds]):
        bag = np.flatnonzero(draws)
        model = LinearSVC(loss="hinge", C=C, random_state=number)
        model.fit(X[bag], labels[bag], sample_weight=(draws * gene_costs / C)[bag])
        outputs[number] = model.decision_function(X)
    fitting = (time.process_time() - start) * len(counts) / len(counts[:rounds])
    return fitting + timed(out_of_bag_median, outputs, counts)[1]


def quality(X, labels, counts, gene_costs, bagger, scores):
    Z, row_of_gene = svm_reference.signed_rows(X, labels)
    found = bagger.round_outputs(labels[None], range(len(counts)), weights=True).weights[0]
    outputs, excess = [], []
    for draws, ours in zip(counts, found.astype(np.float64), strict=True):
        costs = np.bincount(row_of_gene, draws * gene_costs)
        best = svm_reference.solve(Z, costs)
        outputs.append(X @ best[:-1] + best[-1])
        excess.append(np.divide(*(svm_reference.objective(Z, costs, w) for w in (ours, best))) - 1)
    reference, known = out_of_bag_median(outputs, counts), labels >= 0
    tied = (np.where(abs(abs(s) - 1) < TIE, np.sign(s), s) for s in (scores, reference))
    ours_auc, reference_auc = (roc_auc_score(labels[known], s[known]) for s in tied)
    return {
        "correlation": np.corrcoef(scores, reference)[0, 1],
        "auc_change": ours_auc - reference_auc,
        "objective_excess": np.mean(excess),
    }


def measure(study, options):
    """A row for each sampled term; `share` is how many of the study's terms it stands for."""
    inputs, random, rows = read_inputs(study), np.random.default_rng(options.seed), []
    positives = inputs.training_labels.columns(inputs.terms).T.tocsr()
    sets = pd.Series(
        [each.tobytes() for each in np.split(positives.indices, positives.indptr[1:-1])]
    )
    positives = positives[np.flatnonzero(~sets.duplicated())]
    sizes = positives.sum(axis=1)
    strata = np.searchsorted(list(SIZES.values()), sizes)
    for name, kind, X, genes, fewest, preparing in problems(inputs, study):
        covered = inputs.genes.index.get_indexer(genes)
        train, found = ~inputs.genes["is_test"].to_numpy()[covered], positives[:, covered]
        fitted = (sizes >= fewest) & (found.sum(axis=1) >= 3)
        if not fitted.any():
            continue
        settings = {"rounds": study.svm.bootstraps, "C": study.svm.C, "seed": options.seed}
        Bagger(X, genes, train, **settings).scores(found[[fitted.argmax()]].toarray())  # Compiles.
        bagger, setup = timed(Bagger, X, genes, train, **settings)
        bagger.scores(found[[fitted.argmax()]].toarray())
        for stratum in np.unique(strata[fitted]):
            terms = random.permutation(np.flatnonzero(fitted & (strata == stratum)))
            sample = terms[: options.terms * (1 if fewest else 3)]
            for labels in np.where(train, found[sample].toarray(), -1).astype(np.int8):
                result, seconds = timed(bagger.scores, labels[None])
                ratio = (labels == 0).sum() / (labels == 1).sum()
                fit = X, labels, bagger.counts(labels), bagger.C * np.where(labels == 1, ratio, 1)
                row = {"dataset": name, "class": kind, "size": stratum}
                row["share"], row["converged"] = len(terms) / len(sample), result.converged[0]
                # liblinear would need a network's features too.
                row["ours"] = seconds + (setup + preparing) / fitted.sum()
                row["liblinear"] = liblinear_seconds(*fit, bagger.C, options.peer_rounds)
                row["liblinear"] += preparing / fitted.sum()
                judged = {} if options.time_only else quality(*fit, bagger, result.scores[0])
                rows.append(row | dict.fromkeys(QUALITY, np.nan) | judged)
        print(f"{name} is done after {time.process_time():.0f} CPU-seconds", file=sys.stderr)
    return pd.DataFrame(rows)


def summarise(rows):
    ours, peer = (rows["share"] @ rows[side] for side in ("ours", "liblinear"))
    return pd.Series(
        {
            "fits": round(rows["share"].sum()),
            "sampled": len(rows),
            "ours, ms": 1000 * ours / rows["share"].sum(),
            "liblinear, ms": 1000 * peer / rows["share"].sum(),
            "ratio": peer / ours,
            "median r": rows["correlation"].median(),
            "worst r": rows["correlation"].min(),
            "AUC change": rows["auc_change"].mean(),
            "objective, %": 100 * rows["objective_excess"].mean(),
        }
    )


def report(rows):
    groups = {f"{key}": part for by in ("dataset", "class") for key, part in rows.groupby(by)}
    for (kind, size), part in rows.groupby(["class", "size"]):
        groups[f"{kind}, {list(SIZES)[size]}"] = part
    table = pd.DataFrame({name: summarise(part) for name, part in (groups | {"all": rows}).items()})
    digits = dict(zip(table.index, [0, 0, 1, 0, 0, 5, 5, 4, 2], strict=True))
    print(table.T.round(digits).dropna(axis=1).to_string())
    ours, peer = (rows["share"] @ rows[side] for side in ("ours", "liblinear"))
    print(f"All SVMs: {ours:.0f} CPU-seconds; liblinear {peer / 3600:.2f} CPU-hours")


def equals_reference(rows):
    is_flat = (rows["correlation"] < 0.99) & (rows["objective_excess"] <= 1e-3)
    correlations = rows["correlation"][~is_flat]
    print(f"Unconverged: {(~rows['converged']).sum()}; judged by objective: {is_flat.sum()}")
    is_close = correlations.median() >= 0.999 and correlations.min() >= 0.99
    return is_close and abs(rows["auc_change"].mean()) <= 0.002 and rows["converged"].all()


def whole_run_seconds(study):
    """The CPU time of `genefunc run` and all its jobs, into an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        whole = study.model_dump(mode="json") | {"methods": METHODS}
        cost, _ = update_cost.run("whole", whole, Path(folder), "2")
    print(f"The largest process took {cost['peak_mb']:,.0f} MB")
    return cost["cpu_s"]


def parser(description):
    result = argparse.ArgumentParser(description=description.partition("\n")[0])
    result.add_argument("--seed", type=int, default=0, help="of the sample and the bootstraps")
    result.add_argument("--terms", type=int, default=1, help="a stratum; thrice that if combined")
    result.add_argument("--peer-rounds", type=int, default=5, help="rounds to time liblinear on")
    result.add_argument("--time-only", action="store_true", help="do not judge the quality")
    result.add_argument("--whole-run", action="store_true", help="also time `genefunc run`")
    return result


def main(study, options):
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        rows = measure(study, options)
    report(rows)
    is_equal = options.time_only or equals_reference(rows)
    print("Equal quality:", "not judged" if options.time_only else "yes" if is_equal else "NO")
    if options.whole_run:
        seconds, peer = whole_run_seconds(study), rows["share"] @ rows["liblinear"]
        print(f"Whole run: {seconds:.0f} CPU-seconds, 1/{peer / seconds:.0f} of liblinear's SVMs")
    sys.exit(not is_equal)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("study", type=Path)
    given = arguments.parse_args()
    main(load_study(given.study), given)

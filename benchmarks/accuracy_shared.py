"""What cross-validation says of `stacked` when a study's genes share their data.

python benchmarks/accuracy_shared.py STUDY DATASET

The study's training labels meet random coarse data, and then the dataset, with each gene once and
twice.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.evaluation.ranking import measures
from genefunc.learners.stacked.model import fit_stacked
from genefunc.learners.stacked.views import View, views_of
from genefunc.model.datasets import Dataset
from genefunc.readers.inputs import read_inputs
from genefunc.study.load import load_study

DRAWS = 3


def cross_validated(views, labels, terms):
    model, rows = fit_stacked(views, labels, terms), labels.annotated
    table = enumerate(model.table(np.arange(len(rows))))
    scores = np.array([model.roles.cross_validated(own, number)[rows] for number, own in table])
    truth = labels.columns(terms).tocsr()[rows].T.toarray("C").astype(np.int8)
    return np.nanmean(measures(scores, truth), axis=0)[:2].round(3)


def random_views(kind, count, genes, random):
    """Each gene is in one of `count` sets, or has one of `count` rows of measurements."""
    drawn = random.integers(count, size=len(genes))
    values = sparse.csr_array(np.eye(count)) if kind == "sets" else random.normal(size=(count, 8))
    columns = pd.RangeIndex(values.shape[1])
    return views_of(Dataset(kind, genes, columns, values[drawn].astype(np.float32)), genes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("dataset")
    args = parser.parse_args()
    inputs, random = read_inputs(load_study(args.study)), np.random.default_rng(0)
    labels, terms, genes = inputs.training_labels, inputs.terms, inputs.genes.index
    for kind, count in ("sets", 3), ("sets", 5), ("matrix", 5):
        draws = (random_views(kind, count, genes, random) for _ in range(DRAWS))
        print(f"{kind}, {count}: AUC", *(cross_validated(v, labels, terms)[0] for v in draws))

    views, rows = views_of(inputs.datasets[args.dataset], genes), labels.annotations
    print("once: AUC and AP", *cross_validated(views, labels, terms))
    views = [View(view.kind, view.rows[np.tile(np.arange(len(genes)), 2)]) for view in views]
    rows = pd.concat([rows, rows.assign(gene="~" + rows["gene"])], ignore_index=True)
    twice = replace(labels, genes=genes.append("~" + genes), annotations=rows)
    print("twice: AUC and AP", *cross_validated(views, twice, terms))


if __name__ == "__main__":
    main()

"""What the shortcuts for very large studies lose, when forced on a study's training genes."""

import argparse
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from accuracy_splits import Split

from genefunc.evaluation.ranking import measures
from genefunc.learners import cells
from genefunc.learners.neighbours import NEIGHBOURS, nearest
from genefunc.learners.stacked import sizes
from genefunc.learners.stacked.model import fit_stacked
from genefunc.learners.stacked.views import views_of
from genefunc.learners.svm import diffusion
from genefunc.learners.svm.bagging import Bagger
from genefunc.model.preprocess import preprocess
from genefunc.readers.inputs import read_inputs
from genefunc.study.load import load_study

# As many as 200,000 genes get.
CELLS = 200


def summed_similarity(rows):
    graph = nearest(rows)
    return sum(np.sort(row)[-NEIGHBOURS:].sum() for row in np.split(graph.data, graph.indptr[1:-1]))


def judge_cells(name, rows):
    with patch.multiple(cells, MOST_EXACT_ROWS=0, ROWS_PER_CELL=max(1, rows.shape[0] // CELLS)):
        found = summed_similarity(rows)
    print(f"{name}: cells lose {1 - found / summed_similarity(rows):.2%} of the similarity")


def judge_diffusion(name, network, inputs):
    labels, rows = inputs.labels, inputs.genes.index.get_indexer(network.genes)
    terms = inputs.terms[labels.sizes[inputs.terms] > 20][::8]
    is_training = ~inputs.genes["is_test"].to_numpy()[rows]
    states = np.where(is_training, labels.columns(terms).T.toarray()[:, rows], -1).astype(np.int8)
    for way, most in {"whole rows": len(rows), "strongest streams": 0}.items():
        with patch.object(diffusion, "MOST_EXACT_GENES", most):
            features, _ = diffusion.diffusion_features(network.adjacency())
        scores = Bagger(features, network.genes, is_training, rounds=10).scores(states).scores
        print(f"{name}, {way}: out-of-bag AUC {np.nanmean(measures(scores, states)[:, 0]):.3f}")


def judge_regions(study, inputs):
    split = Split(study, inputs, seed=3, annotated_share=1, most_terms=1000)
    views = [v for _, data in sorted(inputs.datasets.items()) for v in views_of(data, split.genes)]
    for count in (1, 2):
        with patch.object(sizes, "MOST_REFERENCE_GENES", split.labels.annotated.sum() // count + 1):
            model = fit_stacked(views, split.labels, split.terms)
        split.judge(f"regions: {count}", lambda model=model: split.of_model(model))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    study = load_study(parser.parse_args().study)
    inputs = read_inputs(study)
    inputs = replace(inputs, labels=inputs.training_labels)
    for name, dataset in sorted(inputs.datasets.items()):
        if dataset.kind == "network":
            judge_diffusion(name, dataset, inputs)
        else:
            judge_cells(name, preprocess(dataset).values)
    judge_regions(study, inputs)


if __name__ == "__main__":
    main()

"""`stacked` and the baselines on a fresh split of a study's annotated genes.

python benchmarks/accuracy_splits.py STUDY [--annotated 0.05] [--terms 600] [--ablation]
"""

import argparse
import time
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import numpy as np

from genefunc.evaluation.ranking import measures
from genefunc.learners import propagation
from genefunc.learners.neighbours import gene_graph
from genefunc.learners.stacked.components import (
    CENTROIDS,
    CHILD,
    PARENT,
    PARENT_SIZES,
    PROFILE,
    ROOT,
    TOTAL,
    company_inputs,
)
from genefunc.learners.stacked.meta_learner import fit_meta_learner
from genefunc.learners.stacked.model import Stacked, fit_stacked
from genefunc.learners.stacked.sampling import draw_examples
from genefunc.learners.stacked.views import views_of
from genefunc.learners.term_logistic import Logistic
from genefunc.model.preprocess import concatenate, preprocess
from genefunc.readers.inputs import read_inputs
from genefunc.study.load import load_study

TEST_SHARE = 0.2
BASELINES = ["even_propagation", "propagation", "logistic"]
ABLATIONS = {
    "profile": [PROFILE],
    "hierarchy": [PARENT_SIZES, PARENT, CHILD],
    "gene": [TOTAL, ROOT],
}


class Split:
    def __init__(self, study, inputs, seed, annotated_share, most_terms):
        self.inputs, random = inputs, np.random.default_rng(seed)
        self.genes, labels = self.inputs.genes.index, self.inputs.labels
        annotated = random.permutation(np.flatnonzero(labels.annotated))
        test, kept = np.split(annotated, [int(TEST_SHARE * len(annotated))])
        self.test, kept = np.sort(test), kept[: int(annotated_share * len(self.genes))]
        self.is_training = ~np.isin(np.arange(len(self.genes)), test)
        self.labels = labels.where(labels.annotations["gene"].isin(self.genes[kept]))
        sizes = self.labels.sizes.drop(self.labels.ontology.roots)
        self.terms = sizes.index[
            sizes.between(study.terms.min_genes, study.terms.max_genes or np.inf)
        ]
        truth = labels.columns(self.terms).tocsr()[self.test].T.toarray()
        self.judged = np.sort(random.permutation(np.flatnonzero(truth.any(axis=1)))[:most_terms])
        self.truth = truth[self.judged].astype(np.int8)
        print(f"{len(kept)} annotated genes, {len(test)} test genes, {len(self.judged)} terms")

    def judge(self, name, score):
        start = time.process_time()
        scores = np.ascontiguousarray(score(), np.float32)
        auc, precision, at_20 = np.nanmean(measures(scores, self.truth), axis=0)
        seconds = time.process_time() - start
        print(f"{name:20} {auc:.3f} {precision:.3f} {at_20:.3f} {seconds:4.0f} CPU-s", flush=True)

    def by_blocks(self, score):
        blocks = np.array_split(self.terms[self.judged], 1 + len(self.judged) // 64)
        positives = (self.labels.columns(block).toarray(order="C") for block in blocks)
        return np.vstack([score(some)[self.test].T for some in positives])

    def of_model(self, model):
        return model.table(self.test)[self.judged]


def judge_ablations(split, learners):
    """An input that never varies in training has no say."""
    examples = draw_examples(learners)
    views, numbers = len(learners.views), np.arange(examples.inputs.shape[1])
    company = company_inputs(views)
    by_view = {"centroids": range(CENTROIDS, CENTROIDS + views), "company": numbers[company]}
    inputs = ABLATIONS | by_view
    trials = {f"without {name}": list(columns) for name, columns in inputs.items()}
    for name, columns in {**trials, "ridge alone": [*chain(*inputs.values())]}.items():
        kept = ~np.isin(numbers, columns)
        fewer = replace(examples, inputs=examples.inputs * kept)
        meta = fit_meta_learner(fewer, company, learners.roles.groups.max() + 1, seed=0)
        split.judge(name, lambda meta=meta: split.of_model(Stacked(learners, meta)))


def judge_baselines(split, names):
    datasets = dict(sorted(split.inputs.datasets.items()))
    graphs = [gene_graph(dataset, split.genes) for dataset in datasets.values()]
    spread = propagation.Propagation(graphs, split.is_training).scores
    if "even_propagation" in names:
        with patch.object(propagation, "LEARNED_SHARE", 0):
            split.judge("even_propagation", lambda: split.by_blocks(spread))
    if "propagation" in names:
        split.judge("propagation", lambda: split.by_blocks(spread))
    if "logistic" in names:
        features = concatenate({name: preprocess(d) for name, d in datasets.items()}, split.genes)
        fit = Logistic(features, split.is_training).log_odds
        split.judge("logistic", lambda: split.by_blocks(fit))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--annotated", type=float, default=1, help="share of all genes, at most")
    parser.add_argument("--terms", type=int, help="judge a sample of this many")
    parser.add_argument("--baselines", nargs="*", default=BASELINES, choices=BASELINES)
    parser.add_argument("--ablation", action="store_true", help="leave out each component in turn")
    args = parser.parse_args()
    study = load_study(args.study)
    split = Split(study, read_inputs(study), args.seed, args.annotated, args.terms)
    datasets = sorted(split.inputs.datasets.items())
    views = [view for _, dataset in datasets for view in views_of(dataset, split.genes)]
    fitted = cache(lambda: fit_stacked(views, split.labels, split.terms))
    split.judge("stacked", lambda: split.of_model(fitted()))
    if args.baselines:
        judge_baselines(split, args.baselines)
    if args.ablation:
        judge_ablations(split, fitted().learners)


if __name__ == "__main__":
    main()

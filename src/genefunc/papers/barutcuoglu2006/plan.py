"""The yeast study as the paper ran it, the same without each third of the genes, and figures."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from genefunc.jobs.builder import PlanBuilder
from genefunc.jobs.listing import JobList
from genefunc.methods import plan_method
from genefunc.papers.barutcuoglu2006.draw import draw
from genefunc.papers.barutcuoglu2006.terms import sub_hierarchy
from genefunc.papers.barutcuoglu2006.weights import weigh_datasets
from genefunc.papers.catalogue import Paper
from genefunc.pipeline import make_plan
from genefunc.readers.inputs import read_inputs
from genefunc.readers.terms.selection import hashed_test_genes
from genefunc.steps.preprocess import plan_datasets

FOLDS = 3


def plan_paper(paper: Paper, out: Path) -> JobList:
    study = paper.study("study.yaml", "yeast")
    inputs = read_inputs(study)
    inputs = replace(inputs, terms=sub_hierarchy(inputs.labels, inputs.terms))
    main = make_plan(inputs, study, out)

    shares = np.arange(1, FOLDS) / FOLDS
    fold_of = sum(hashed_test_genes(inputs.genes.index, share, study.seed) for share in shares)
    folds = []
    for number in range(FOLDS):
        genes = inputs.genes.assign(is_test=fold_of == number)
        fold = PlanBuilder(replace(inputs, genes=genes), study)
        plan_method(fold, "hier_net")
        fold.parts["training"] = fold.training_folder
        folds.append(main.include(fold))

    weights = main.add(
        "experiment",
        weigh_datasets,
        "Find each dataset's share of the SVMs' weights",
        {"training": main.training_folder, "features": plan_datasets(main)},
        {"rounds": study.svm.bootstraps, "seed": study.seed},
        seconds=10,
        memory_mb=300,
    )
    parts = {name: main.parts[name] for name in ("genes", "training", "later_labels")}
    main.parts["figures"] = main.add(
        "figures",
        draw,
        "Draw the figures of Barutcuoglu et al. (2006)",
        {"main": {"tables": main.tables, "parts": parts}, "folds": folds, "weights": weights},
        {"published": paper.published},
        seconds=6,
        memory_mb=200,
    )
    return main

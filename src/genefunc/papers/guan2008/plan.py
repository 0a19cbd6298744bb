"""The mouse study, a small yeast study, and the figures from both."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from genefunc.bayes.subgraphs import Neighbourhoods
from genefunc.evaluation.categories import PROCESS
from genefunc.jobs.builder import PlanBuilder
from genefunc.jobs.listing import JobList
from genefunc.methods import plan_method
from genefunc.papers.catalogue import STUDIES, Paper
from genefunc.papers.guan2008 import BASELINES, MITOCHONDRION
from genefunc.papers.guan2008.draw import draw
from genefunc.papers.guan2008.rivals import plan_rivals
from genefunc.pipeline import make_plan
from genefunc.readers.inputs import read_inputs
from genefunc.steps.evaluate import plan_evaluation
from genefunc.study.schema import Study

SMALL_TERMS = 300


def plan_paper(paper: Paper, out: Path) -> JobList:
    study = paper.study(STUDIES / "mouse.yaml", "mouse", methods=["ensemble", *BASELINES])
    mouse = make_plan(read_inputs(study), study, out)
    parts = ["training", "labels", "evaluation", "dataset_svms"]
    inputs = {
        "mouse": {"tables": mouse.tables, "parts": {name: mouse.parts[name] for name in parts}},
        "yeast": mouse.include(_yeast(paper)),
        "small": _naive_bayes_on_small_terms(mouse),
        "outside": _outside_evaluation(mouse, study, paper),
    }
    mouse.parts["figures"] = mouse.add(
        "figures",
        draw,
        "Draw the figures of Guan et al. (2008)",
        inputs,
        {"published": paper.published},
        seconds=10,
        memory_mb=400,
    )
    return mouse


def _naive_bayes_on_small_terms(mouse: PlanBuilder) -> str:
    """Evaluate it where the paper found that it fails: an even sample of processes of 3 to 10."""
    labels, terms = mouse.training.labels, mouse.inputs.terms
    small = terms[(labels.ontology.terms["aspect"][terms] == PROCESS) & (labels.sizes[terms] <= 10)]
    sample = small[:: -(-len(small) // SMALL_TERMS)]
    any_size = mouse.settings.naive_bayes.model_copy(update={"min_genes": 3})
    settings = mouse.settings.model_copy(update={"naive_bayes": any_size})
    fitted = PlanBuilder(replace(mouse.inputs, terms=sample), settings)
    plan_method(fitted, "naive_bayes")
    mouse.include(fitted)
    # Among all of the study's terms, so that it is judged on the same genes as the SVM.
    judged = replace(mouse, tables=fitted.tables, traits=fitted.traits, parts=dict(mouse.parts))
    judged.store_traits()
    plan_evaluation(judged)
    return str(judged.parts["evaluation"])


def _yeast(paper: Paper) -> JobList:
    """The ensemble for mitochondrion organization, with only the terms of its own two subgraphs."""
    study = paper.study(
        STUDIES / "yeast.yaml",
        "yeast",
        annotations={"path": "sgd_2011-12-24.gaf.gz", "until": "2007-12-31"},
        terms={"min_genes": 5, "aspects": ["biological_process"]},
        evaluation={"test_genes": str(paper.folder / "yeast_withheld.txt")},
    )
    inputs = read_inputs(study)
    labels = inputs.training_labels
    ontology = labels.ontology.among(inputs.terms)
    around = Neighbourhoods(ontology, labels.sizes, study.hierarchy.max_terms)
    near = {*around.markov_blanket(MITOCHONDRION).terms, *around.descendants(MITOCHONDRION).terms}
    yeast = PlanBuilder(replace(inputs, terms=pd.Index(sorted(near), name="term")), study)
    plan_method(yeast, "ensemble")
    yeast.parts["training"] = yeast.training_folder
    return yeast


def _outside_evaluation(mouse: PlanBuilder, study: Study, paper: Paper) -> str | None:
    if not paper.scores:
        return None
    outside = plan_rivals(mouse, study, paper.scores)
    mouse.parts["rivals"] = outside.tables
    return outside.parts["evaluation"]

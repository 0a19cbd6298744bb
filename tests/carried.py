"""Results with made-up homologs and sparse scores, for the steps that come after the scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from studies import term, write_study

import genefunc
from genefunc.jobs.builder import PlanBuilder
from genefunc.jobs.runner import run_job
from genefunc.methods import plan_method
from genefunc.methods.prior import prior
from genefunc.model.labels import Labels
from genefunc.model.traits import Traits
from genefunc.readers.inputs import read_inputs
from genefunc.steps.evaluate import plan_evaluation
from genefunc.steps.evidence import plan_evidence
from genefunc.steps.predictions import plan_predictions
from genefunc.steps.publish import plan_publication
from genefunc.steps.record import plan_record
from genefunc.steps.report import plan_report
from genefunc.steps.views import plan_views
from genefunc.store.folders import new_folder
from genefunc.store.objects import label_parts, write_parts
from genefunc.store.scores import write_sparse_scores
from genefunc.study.load import load_study

RULED_OUT, THRESHOLD = [term(9), term(12)], 0.3
FORECAST = {"aspect": "biological_process", "fmax": 0.47, "low": 0.41, "high": 0.52}
FORECAST |= {"threshold": THRESHOLD, "precision": 0.44, "recall": 0.51, "tested": True}
FORECAST |= {"distance": "the nearest well-annotated species are in the same phylum"}


def homologs(labels):
    """A reference with a twin of each gene, hits, and their votes. The last gene has no hit."""
    rng, n = np.random.default_rng(0), len(labels.genes)
    rows = labels.annotations.assign(gene="P" + labels.annotations["gene"])
    rows["evidence"] = rng.choice(["IDA", "TAS"], len(rows))
    reference = Labels.of("P" + labels.genes, labels.ontology, rows)
    subjects = np.column_stack([np.arange(n - 1), rng.integers(n, size=(n - 1, 9))])
    hits = pd.DataFrame({"query": np.arange(n - 1).repeat(10), "subject": subjects.ravel()})
    hits = hits.drop_duplicates().sample(frac=1, random_state=0)
    hits["bits"] = rng.uniform(30, 100, len(hits)) * np.where(
        hits["query"] == hits["subject"], 4, 1
    )
    hits = hits.assign(identity=hits["bits"] / 400, query_coverage=rng.random(len(hits)))
    bits = sparse.csr_array((hits["bits"] ** 2, (hits["query"], hits["subject"])), (n, n))
    votes = (bits @ reference.matrix).toarray() / bits.sum(axis=1).clip(1)[:, None]
    votes[-1, reference.ontology.ids == term(2)] = 0.05
    scores = pd.DataFrame(0.97 * votes, labels.genes, reference.ontology.ids).drop(columns=term(1))
    return reference, hits, scores.where(scores >= 0.01, 0).astype(np.float32)


def run_carried(folder, curated=False, later=True):
    """A new genome, or a curated study whose terms of under 10 genes come from the homologs."""
    study = load_study(write_study(folder, methods=["logistic"], terms={"min_genes": 10}))
    inputs, out = read_inputs(study), folder / "results"
    reference, hits, scores = homologs(truth := inputs.labels)
    if not curated:
        inputs = replace(
            inputs,
            genes=inputs.genes.assign(is_test=False),
            labels=truth.where(np.zeros(len(truth.annotations), bool)),
            later_labels=truth if later else None,
            terms=inputs.terms[:0],
            datasets={},
        )
    builder = PlanBuilder(inputs, study)
    # This job only gives the shard a place in the plan.
    carried = builder.add("carried", prior, "", {})
    with new_folder(out / carried, facts := {}) as shard:
        rest = scores.drop(columns=inputs.terms)
        facts |= write_sparse_scores(shard, rest.index, rest.columns, sparse.csr_array(rest))
    if curated:
        builder.tables["logistic"] = [*plan_method(builder, "logistic"), carried]
        builder.parts["views"] = plan_views(builder)
    else:
        builder.tables["stacked"] = [carried]
        builder.traits["stacked"] = Traits("a vote", "calibrated", "cross_fitted")
    plan_record(builder, study, out)
    proteins = pd.DataFrame({"name": "n" + reference.genes, "taxon": 1, "species": "Mus musculus"})
    proteins["description"] = "a protein"
    own = pd.DataFrame({"gene": truth.genes, "description": "its header"})
    taxon = pd.DataFrame({"taxon": [6130], "name": "Acropora cervicornis"})
    parts = {
        "reference": {**label_parts(reference), "proteins": proteins},
        "taxon": {"taxon": taxon, "proteins": own, "ruled_out": pd.DataFrame({"term": RULED_OUT})},
        **({} if curated else {"forecast": {"forecast": pd.DataFrame([FORECAST])}}),
    }
    builder.parts |= {name: builder.snapshot(name, tables) for name, tables in parts.items()}
    builder.parts["hits"] = [
        builder.snapshot("hits", {"hits": half}) for half in (hits[::2], hits[1::2])
    ]
    plan_evaluation(builder)
    plan_predictions(builder)
    plan_evidence(builder)
    plan_report(builder)
    plan_publication(builder)
    for name, tables in builder.snapshots.items():
        with new_folder(out / name) as stored:
            write_parts(stored, tables)
    for job in builder.jobs.values():
        if job.output != carried:
            run_job(job, out, 1)
    return genefunc.open_answers(out), hits, scores.drop(columns=RULED_OUT)

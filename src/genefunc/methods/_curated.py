"""What references add to `stacked` in a study that has labels of its own."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from genefunc.fitted.gains import read_gains
from genefunc.fitted.views import write_views
from genefunc.jobs.builder import PlanBuilder
from genefunc.sequences.likeness import filled_in, shared_functions, shared_homologs
from genefunc.sequences.pairs import rows_of
from genefunc.sequences.small_terms import capped_by, small_term_scores
from genefunc.sequences.stored import read_hits
from genefunc.steps.homologs import plan_homologs, sequences_of
from genefunc.store.objects import Training, read_labels
from genefunc.store.scores import ScoreTable, write_sparse_scores
from genefunc.store.task import Task

SEQUENCE_VIEWS = 2


def plan_likeness(builder: PlanBuilder, carried: str) -> str:
    """A folder that holds views, and is also a shard of scores."""
    count = len(builder.inputs.genes)
    return builder.add(
        "likeness",
        compare_proteins,
        "Compare the genes by their homologs",
        {"carried": carried, "hits": plan_homologs(builder)["hits"]},
        seconds=1 + 2e-4 * count,
        memory_mb=0.04 * count,
        disk_mb=6e-3 * count,
    )


def compare_proteins(task: Task) -> None:
    table, hits = ScoreTable([task.path("carried")]), read_hits(task.paths("hits"))
    genes, carried = table.genes, table.matrix().tocsr()
    scores = filled_in(carried, np.bincount(hits["query"], minlength=len(genes)) > 0)
    write_views(task, [shared_homologs(hits, len(genes)), shared_functions(scores)])
    task.facts.update(write_sparse_scores(task.folder, genes, table.terms, scores))


def plan_small_terms(builder: PlanBuilder, carried: str, stacked: list[str], kept: str) -> str:
    """The sparse shard that follows the dense ones, `stacked`.

    The scores as new are `kept` for `all` genes, the `test_genes` or `none`.
    """
    count = len(sequences_of(builder).proteins)
    return builder.add(
        "small_terms",
        score_small_terms,
        "Score the terms that are too small to learn",
        {
            "carried": carried,
            "stacked": stacked,
            "as_new": builder.parts["stacked_as_new"],
            "gains": builder.parts["gains"],
            "reference": plan_homologs(builder)["reference"],
            "training": builder.training_folder,
        },
        {
            "fewest": builder.settings.terms.min_genes,
            "seed": builder.settings.seed,
            "kept": kept,
        },
        seconds=3 + 5e-4 * count + 1e-3 * len(builder.inputs.terms),
        memory_mb=200 + 0.05 * count,
        disk_mb=1e-3 * count,
    )


def score_small_terms(task: Task, fewest: int, seed: int, kept: str) -> None:
    training = Training.read(task.path("training"))
    ontology = read_labels(task.path("reference")).ontology
    new, listed = (ScoreTable(task.paths(name)).columns for name in ("as_new", "stacked"))
    scores: sparse.csr_array = small_term_scores(
        ScoreTable([task.path("carried")]).sparse_scores(ontology.ids),
        ontology,
        training.labels,
        training.terms,
        fewest,
        lambda term: new[term].read(),
        seed,
    )
    is_kept = training.is_test & (kept == "test_genes") | (kept == "all")
    is_open = ~is_kept[rows_of(scores)]
    log_odds = read_gains(task.path("gains")).for_small_terms(logit(scores.data[is_open]))
    scores.data[is_open] = expit(log_odds)
    scores = capped_by(scores, ontology, training.terms, lambda term: listed[term].read())
    scored = np.unique(scores.indices)
    terms = pd.Index(ontology.ids[scored])
    task.facts.update(write_sparse_scores(task.folder, training.genes, terms, scores[:, scored]))

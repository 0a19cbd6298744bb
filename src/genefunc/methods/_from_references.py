"""What the methods share that carry labels over from homologs."""

from collections.abc import Callable

import pandas as pd
from scipy import sparse

from genefunc.jobs.builder import PlanBuilder
from genefunc.model.picking import picking
from genefunc.sequences.reference import Reference
from genefunc.sequences.stored import read_hits, read_reference
from genefunc.steps.homologs import plan_homologs, sequences_of
from genefunc.store.objects import read_genes
from genefunc.store.scores import write_sparse_scores
from genefunc.store.tables import read_table
from genefunc.store.task import Task


def plan_baseline(builder: PlanBuilder, stage: Callable[[Task], None], text: str) -> list[str]:
    count = len(sequences_of(builder).proteins)
    job = builder.add(
        stage.__name__,
        stage,
        text,
        plan_homologs(builder),
        seconds=1 + 2e-4 * count,
        memory_mb=300 + 0.03 * count,
        disk_mb=3e-3 * count,
    )
    return [job]


def score_baseline(
    task: Task, score: Callable[[Reference, int, pd.DataFrame], sparse.csr_array]
) -> None:
    reference, genes = read_reference(task.path("reference")), read_genes(task.path("genes"))
    write_carried(task, reference, score(reference, len(genes), read_hits(task.paths("hits"))))


def write_carried(task: Task, reference: Reference, scores: sparse.csr_array) -> None:
    """Store the study's terms, from scores of its genes by the terms of the reference."""
    terms = pd.Index(read_table(task.path("terms") / "terms.parquet")["term"])
    columns = reference.labels.ontology.ids.get_indexer(terms)
    chosen = scores @ picking(columns, scores.shape[1])
    genes = read_genes(task.path("genes")).index
    task.facts.update(write_sparse_scores(task.folder, genes, terms, chosen))

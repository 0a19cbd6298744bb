"""`stacked` on homologs and lineages: the model that was learned on the reference, applied."""

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from genefunc.jobs.builder import PlanBuilder
from genefunc.methods._from_references import write_carried
from genefunc.model.picking import picking
from genefunc.progress import track
from genefunc.sequences.forecast import forecast
from genefunc.sequences.model import Model
from genefunc.sequences.reference import Proteins
from genefunc.sequences.stored import (
    as_constraints,
    read_embeddings,
    read_hits,
    read_lineages,
    read_reference,
)
from genefunc.steps.embeddings import embedding_mb, plan_embeddings
from genefunc.steps.homologs import lineages_of, plan_homologs, sequences_of
from genefunc.steps.reference_model import MODEL, plan_reference_model
from genefunc.store.objects import read_genes
from genefunc.store.tables import read_table, write_table
from genefunc.store.task import Task

PROTEINS_PER_BLOCK = 20_000
SECONDS_PER_PROTEIN = 2e-3


def plan_carry_over(builder: PlanBuilder) -> str:
    """A folder that is a shard of scores, and holds `forecast.parquet`."""
    given, taxon = sequences_of(builder), builder.inputs.taxon
    assert taxon
    proteins = {
        "proteins": given.proteins[["taxon", "sequence"]].reset_index(),
        "lineages": lineages_of(given, given.proteins),
        "constraints": taxon.constraints,
    }
    count = len(given.proteins)
    return builder.add(
        "carry_over",
        carry_over,
        "Score every protein from its homologs and its lineage",
        {
            **plan_homologs(builder),
            **plan_reference_model(builder),
            "embeddings": plan_embeddings(builder),
            "proteins": builder.snapshot("proteins", proteins),
        },
        seconds=5 + SECONDS_PER_PROTEIN * count,
        memory_mb=500
        + 5e-3 * len(given.reference.labels.genes)
        + 0.03 * count
        + embedding_mb(builder, count),
        disk_mb=5e-3 * count,
    )


def carry_over(task: Task) -> None:
    reference = read_reference(task.path("reference"), task.path("sequences"))
    with np.load(task.path("model") / MODEL, allow_pickle=False) as arrays:
        model = Model.from_arrays(dict(arrays))
    folder, genes = task.path("proteins"), read_genes(task.path("genes")).index
    table = read_table(folder / "proteins.parquet")
    ids, taxa = pd.Index(table["gene"]), table["taxon"].to_numpy()
    embeddings, lineages = read_embeddings(task.paths("embeddings")), read_lineages(folder)
    proteins = Proteins(ids, table["sequence"].tolist(), taxa, embeddings)
    constraints = as_constraints(read_table(folder / "constraints.parquet"))
    hits = read_hits(task.paths("hits"))
    hits["query"] = ids.get_indexer(genes)[hits["query"]]

    def predict(rows: np.ndarray) -> sparse.csr_array:
        own = hits[hits["query"].between(rows[0], rows[-1])]
        own = own.assign(query=own["query"] - rows[0]).reset_index(drop=True)
        return model.predict(reference, proteins.take(rows), own, lineages, constraints)

    blocks = np.array_split(np.arange(len(ids)), -(-len(ids) // PROTEINS_PER_BLOCK))
    with threadpool_limits(1):
        scores = sparse.vstack(
            [predict(rows) for rows in track(blocks, "Scoring", "blocks")], "csr"
        )
        expected = forecast(model, reference, proteins, lineages, scores)
    write_table(task.folder / "forecast.parquet", expected)
    write_carried(task, reference, picking(genes.get_indexer(ids), len(genes)).tocsr() @ scores)

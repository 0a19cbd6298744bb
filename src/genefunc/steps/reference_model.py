"""Learn on the reference how far each kind of homolog can be trusted. No study has a say in it."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from genefunc.jobs.builder import PlanBuilder
from genefunc.sequences.hiding import sample_of
from genefunc.sequences.reference import Proteins
from genefunc.sequences.search import HITS_PER_REFERENCE_PROTEIN
from genefunc.sequences.stored import read_hits, read_reference
from genefunc.sequences.training import fit_model
from genefunc.steps.embeddings import embedding_mb, plan_embeddings
from genefunc.steps.homologs import plan_homologs, plan_search, sequences_of, store_sequences
from genefunc.store.tables import read_table
from genefunc.store.task import Task

MODEL = "model.npz"
SECONDS_PER_SAMPLED_PROTEIN = 4e-3


def plan_reference_model(builder: PlanBuilder) -> dict[str, object]:
    """The model, and the reference that it goes with."""
    reference = sequences_of(builder).reference
    whole, used = reference.proteins, reference.labels.genes
    # Studies that leave out different taxa still share one search of the whole.
    sequences = whole["sequence"].reset_index(drop=True)
    sample = sample_of(Proteins(whole.index, sequences.tolist(), whole["taxon"].to_numpy()))
    most = HITS_PER_REFERENCE_PROTEIN
    hits = plan_search(builder, sequences[sample], sequences, most, of_reference=True)
    places = pd.DataFrame(
        {"place": used.get_indexer(whole.index), "is_sampled": sequences.index.isin(sample)}
    )
    inputs = {
        "reference": plan_homologs(builder)["reference"],
        "sequences": store_sequences(builder, np.arange(len(used)), whole["sequence"][used]),
    }
    embeddings = plan_embeddings(builder, of_reference=True)
    model = builder.add(
        "reference_model",
        learn,
        "Learn from the reference, by hiding its species",
        {
            **inputs,
            "hits": hits,
            "embeddings": embeddings,
            "places": builder.snapshot("places", {"places": places}),
        },
        seconds=5 + SECONDS_PER_SAMPLED_PROTEIN * len(sample) * (1 + bool(embeddings)),
        memory_mb=400 + 0.2 * len(sample) + 5e-3 * len(used) + embedding_mb(builder, len(used)),
        disk_mb=(6e-4 + 1e-3 * bool(embeddings)) * len(used),
        is_shared=True,
    )
    return {**inputs, "model": model}


def learn(task: Task) -> None:
    """`places` gives each searched protein's position in the reference, or -1 if left out."""
    reference = read_reference(
        task.path("reference"), task.path("sequences"), task.paths("embeddings")
    )
    table, hits = read_table(task.path("places") / "places.parquet"), read_hits(task.paths("hits"))
    places = table["place"].to_numpy()
    hits = hits.assign(query=places[hits["query"]], subject=places[hits["subject"]])
    hits = hits[(hits["query"] >= 0) & (hits["subject"] >= 0)].reset_index(drop=True)
    with threadpool_limits(1):
        model = fit_model(reference, places[table["is_sampled"] & (places >= 0)], hits)
    np.savez_compressed(task.folder / MODEL, allow_pickle=False, **model.arrays())

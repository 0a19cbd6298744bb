"""Plan the vectors of the study's proteins and of the reference's."""

import numpy as np
import pandas as pd

from genefunc.jobs.builder import PlanBuilder
from genefunc.model.inputs import LanguageModel
from genefunc.sequences.embedding.windows import PARTS
from genefunc.steps.homologs import sequences_of, store_sequences

SECONDS_PER_JOB = 300
MOST_JOBS = 200
SECONDS_PER_WEIGHT = 6e-12
"""For a residue on a CPU that multiplies bytes. Others take about four times as long."""


def plan_embeddings(builder: PlanBuilder, of_reference: bool = False) -> list[str]:
    """The folders that `read_embeddings` takes. There are none if the study has none."""
    given = sequences_of(builder)
    if (source := given.embedding) is None:
        return []
    if not isinstance(source, LanguageModel):
        vectors = source.reference if of_reference else source.proteins
        return [builder.snapshot("vectors", {"vectors": vectors})]
    known = given.reference.proteins.loc[given.reference.labels.genes]
    sequences = (known if of_reference else given.proteins)["sequence"]
    return _plan_jobs(builder, source, sequences, of_reference)


def embedding_mb(builder: PlanBuilder, proteins: int) -> float:
    """The memory that a job needs for the reference's places and that many proteins' vectors."""
    given = sequences_of(builder)
    if (source := given.embedding) is None:
        return 0
    width = PARTS * source.width if isinstance(source, LanguageModel) else source.proteins.shape[1]
    return 1.2e-2 * len(given.reference.labels.genes) + 8e-6 * width * (proteins + 2 * width)


def _plan_jobs(
    builder: PlanBuilder, model: LanguageModel, sequences: pd.Series, of_reference: bool
) -> list[str]:
    # Late, since the jobs that import this module lack PyTorch.
    from genefunc.steps.embed import embed

    weights = 10 * model.width**2 * model.layers
    seconds = SECONDS_PER_WEIGHT * weights * sequences.str.len().to_numpy()
    count = min(int(np.ceil(seconds.sum() / SECONDS_PER_JOB)), MOST_JOBS, len(sequences))
    stored, whose = builder.snapshot("model", model.files), "reference's " * of_reference
    return [
        builder.add(
            "embed",
            embed,
            f"Embed the {whose}proteins, part {number} of {count}",
            {"model": stored, "sequences": store_sequences(builder, rows, sequences.iloc[rows])},
            {"checksum": model.checksum, "width": model.width},
            label="reference" * of_reference,
            seconds=5 + seconds[rows].sum(),
            memory_mb=600 + 1e-5 * weights + 2e-5 * model.width * len(rows),
            thread_mb=50,
            disk_mb=8e-6 * model.width * len(rows),
        )
        for number, rows in enumerate(np.array_split(np.arange(len(sequences)), count), 1)
    ]

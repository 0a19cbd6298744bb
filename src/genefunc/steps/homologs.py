"""Plan the searches for homologs: of the study's proteins, and of the reference in itself."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pandas as pd

from genefunc.jobs.builder import PlanBuilder
from genefunc.model.inputs import SequenceInputs
from genefunc.sequences.search import HITS_PER_PROTEIN
from genefunc.store.objects import label_parts


@dataclass(frozen=True)
class Engine:
    """A search and its cost.

    Attributes
    ----------
    residues_per_job
        Each job reads the whole reference, so a faster search needs longer jobs to make that pay.
    start_seconds, pair_seconds
        For each residue of the reference, and for each pair of residues.
    """

    rule: str
    stage: Callable[..., None]
    residues_per_job: int
    start_seconds: float
    pair_seconds: float


def _engine(name: str | None) -> Engine:
    # Late, since the jobs that import this module lack these searches' libraries.
    module = import_module(f"genefunc.steps.search_{name}")
    if name == "diamond":
        return Engine("diamond", module.find_hits, 4_000_000, 2e-7, 3.5e-13)
    return Engine("embedded_search", module.find_hits, 2_000_000, 6e-8, 1.5e-12)


def sequences_of(builder: PlanBuilder) -> SequenceInputs:
    assert builder.inputs.sequences
    return builder.inputs.sequences


def store_sequences(builder: PlanBuilder, positions: np.ndarray, sequences: pd.Series) -> str:
    table = pd.DataFrame({"position": positions.astype(np.int32), "sequence": sequences.array})
    return builder.snapshot("sequences", {"sequences": table})


def plan_search(
    builder: PlanBuilder,
    queries: pd.Series,
    subjects: pd.Series,
    most: int,
    of_reference: bool = False,
) -> list[str]:
    """Folders of `hits.parquet`. The index of `queries` gives the hits' column `query`."""
    engine, lengths = _engine(builder.settings.search), queries.str.len().to_numpy()
    count = -(-lengths.sum() // engine.residues_per_job)
    if (size := builder.settings.proteins_per_job) and not of_reference:
        count = -(-len(queries) // size)
    stored = store_sequences(builder, np.arange(len(subjects)), subjects)
    residues, folders = subjects.str.len().sum(), []
    what = "the reference in itself" if of_reference else "for homologs"
    for number, rows in enumerate(np.array_split(np.arange(len(queries)), count), 1):
        own, total = queries.iloc[rows], lengths[rows].sum()
        folder = builder.add(
            engine.rule,
            engine.stage,
            f"Search {what}, part {number} of {count}",
            {"queries": store_sequences(builder, own.index.to_numpy(), own), "subjects": stored},
            {"most": most},
            label="reference" * of_reference,
            seconds=residues * (engine.start_seconds + engine.pair_seconds * total),
            memory_mb=400 + 1.5e-5 * (residues + total) + 1e-4 * most * len(own),
            thread_mb=100,
            disk_mb=2e-3 * len(own),
            is_shared=of_reference,
        )
        folders.append(folder)
    return folders


def plan_homologs(builder: PlanBuilder) -> dict[str, object]:
    """The inputs of a job that carries labels over. The report shows the same homologs."""
    given, parts = sequences_of(builder), builder.parts
    if "hits" not in parts:
        labels = given.reference.labels
        used = given.reference.proteins.loc[labels.genes]
        described = {
            "proteins": used.drop(columns="sequence").reset_index(drop=True),
            "lineages": lineages_of(given, used),
        }
        parts["reference"] = builder.snapshot("reference", {**label_parts(labels), **described})
        positions = builder.inputs.genes.index.get_indexer(given.proteins.index)
        queries = given.proteins["sequence"].set_axis(positions)
        parts["hits"] = plan_search(builder, queries, used["sequence"], HITS_PER_PROTEIN)
    return {
        "hits": parts["hits"],
        "reference": parts["reference"],
        "genes": builder.genes_folder,
        "terms": builder.snapshot("terms", {"terms": pd.DataFrame({"term": given.terms})}),
    }


def lineages_of(given: SequenceInputs, proteins: pd.DataFrame) -> pd.DataFrame:
    return given.lineages[given.lineages["taxon"].isin(proteins["taxon"].unique())]

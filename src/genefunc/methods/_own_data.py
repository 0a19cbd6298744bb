"""`stacked` in a new genome that has datasets, or terms that domains and other tools suggest."""

import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from genefunc.fitted.views import read_views
from genefunc.jobs.builder import PlanBuilder
from genefunc.sequences.exclusions import Exclusions
from genefunc.sequences.own_data.blend import Genome, Source, blend
from genefunc.sequences.own_data.datasets import DatasetVotes
from genefunc.sequences.own_data.suggestions import Suggestions
from genefunc.sequences.own_data.voters import MOST_VOTERS
from genefunc.sequences.stored import as_constraints, read_hits, read_lineages, read_reference
from genefunc.steps.homologs import lineages_of, plan_homologs, sequences_of
from genefunc.steps.views import plan_views
from genefunc.store.objects import write_parts
from genefunc.store.scores import ScoreTable, write_sparse_scores
from genefunc.store.tables import read_table
from genefunc.store.task import Task


def plan_own_data(builder: PlanBuilder, carried: str) -> str:
    """A shard of scores, which also holds `support.parquet` and `sources.parquet`."""
    given, taxon, genes = sequences_of(builder), builder.inputs.taxon, builder.inputs.genes.index
    if not (builder.datasets or given.suggestions):
        return carried
    assert taxon
    taxa = given.proteins["taxon"]
    organisms = {
        "taxa": pd.DataFrame({"taxon": taxa.reindex(genes, fill_value=taxa.mode()[0]).array}),
        "lineages": lineages_of(given, given.proteins),
        "constraints": taxon.constraints,
    }
    suggested = {
        name: builder.snapshot("suggestions", {"pairs": pairs})
        for name, pairs in given.suggestions.items()
    }
    homologs, voters = plan_homologs(builder), min(len(taxa), MOST_VOTERS) * bool(builder.datasets)
    builder.parts["support"] = folder = builder.add(
        "own_data",
        add_own_data,
        "Weigh the genome's own data, and add it",
        {
            "carried": carried,
            "hits": homologs["hits"],
            "reference": homologs["reference"],
            "views": plan_views(builder),
            "suggestions": suggested,
            "organisms": builder.snapshot("organisms", organisms),
        },
        seconds=5 + len(genes) * (1e-3 + 4e-7 * voters) + 2e-3 * voters,
        memory_mb=500 + 1e-5 * voters**2 + 0.04 * len(genes) + 2e-5 * builder.all_values,
        disk_mb=6e-3 * len(genes),
    )
    return folder


def add_own_data(task: Task) -> None:
    table, reference = ScoreTable([task.path("carried")]), read_reference(task.path("reference"))
    ontology, folder = reference.labels.ontology, task.path("organisms")
    constraints = as_constraints(read_table(folder / "constraints.parquet"))
    exclusions, lineages = Exclusions(ontology, constraints, reference), read_lineages(folder)
    organism_of, taxa = pd.factorize(read_table(folder / "taxa.parquet")["taxon"])
    scored = ontology.ids.get_indexer(table.terms)
    ruled_out = [sparse.csr_array(exclusions(lineages.get(t, {}))[None, scored]) for t in taxa]
    genome = Genome(
        table.genes,
        ontology.among(table.terms),
        table.matrix().tocsr(),
        read_hits(task.paths("hits")),
        sparse.vstack(ruled_out, "csr")[organism_of],
    )
    views = {name: read_views(path) for name, path in sorted(task.paths("views").items())}
    with threadpool_limits(1):
        sources: list[Source] = [DatasetVotes(genome, views)] if views else []
        for name, path in sorted(task.paths("suggestions").items()):
            sources.append(Suggestions(genome, name, read_table(path / "pairs.parquet"), ontology))
        scores, support = blend(genome, sources)
    summary = pd.concat([source.summary() for source in sources], ignore_index=True)
    write_parts(task.folder, {"support": support, "sources": summary})
    task.facts.update(write_sparse_scores(task.folder, table.genes, table.terms, scores))

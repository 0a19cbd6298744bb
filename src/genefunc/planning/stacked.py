"""The jobs of the default method."""

from typing import Any

from genefunc.learners.stacked.sizes import MOST_KEPT_VOTES, WEIGHING_GENES, Sizes
from genefunc.planning.builder import PlanBuilder
from genefunc.planning.preprocess import all_values, stored_values
from genefunc.planning.rules import plan_rules, time_courses

FITTING_SECONDS = 30
SECONDS_PER_VIEW = 0.5
SECONDS_PER_SCORE = 1.5e-6
SECONDS_PER_MULTIPLICATION = 2.5e-11


def plan_views(builder: PlanBuilder) -> dict[str, str]:
    folders = {}
    for name, raw in builder.raw_datasets.items():
        dataset = builder.inputs.datasets[name]
        values = stored_values(dataset)
        embedded = len(builder.inputs.genes) * (dataset.kind == "network")
        folders[name] = builder.add(
            "views",
            "views:embed",
            f"Embed the genes of {name}",
            {"dataset": raw, "genes": builder.genes_folder},
            label=name,
            seconds=1e-6 * values + 1e-4 * embedded,
            memory_mb=1e-4 * values + 1e-2 * embedded,
            disk_mb=8e-6 * values + 1e-3 * embedded,
        )
    return folders


def _costs(builder: PlanBuilder, tables: int) -> dict[str, Any]:
    datasets, labels = builder.inputs.datasets.values(), builder.training.labels
    genes, terms, all_terms = len(labels.genes), len(builder.inputs.terms), len(labels.sizes)
    annotated, pairs = int(labels.annotated.sum()), labels.matrix.nnz
    views = sum(1 + (dataset.kind == "network") for dataset in datasets)
    sizes = Sizes.of(annotated, all_terms, views)
    reference, values = sizes.reference, all_values(builder)
    panels = sizes.regions + (sizes.regions > 1)
    ridge = 2 * reference * (reference if sizes.with_variance else all_terms)
    per_gene = views * (4 * pairs / sizes.regions + 600 * reference) + values * reference / genes
    multiplications = genes * per_gene + (genes - annotated) * ridge + 2 * panels * reference**3
    # Three inverted kernels, the table of co-annotation, the examples, the views and the labels.
    kernels = 12e-6 * reference * (reference + all_terms * (not sizes.with_variance))
    coannotation = 4e-6 * min(terms * all_terms, MOST_KEPT_VOTES)
    shared = kernels + coannotation + 500 + 15 * views + 2e-5 * values + 1e-4 * pairs + 2e-3 * genes
    # A thread holds a block's components, or before that the kernels that it weighs.
    block = 8e-6 * sizes.genes_per_block * sizes.floats_per_gene
    thread_mb = max(block, 4e-6 * views * (reference * 256 + 4 * WEIGHING_GENES**2))
    return {
        "seconds": FITTING_SECONDS * min(1, pairs / 100_000)
        + SECONDS_PER_VIEW * views
        + SECONDS_PER_SCORE * genes * terms
        + SECONDS_PER_MULTIPLICATION * multiplications,
        "memory_mb": shared + thread_mb + tables * builder.table_mb(terms),
        "thread_mb": thread_mb,
        "disk_mb": 3 * builder.table_mb(terms),
    }


def plan_stacked(builder: PlanBuilder) -> list[str]:
    training = {"training": builder.training_folder}
    tables = {"rules": plan_rules(builder)} if time_courses(builder) else {}
    stacked = builder.add(
        "stacked",
        "stacked:stack",
        "Fit the stacked model and score every gene",
        {**training, "views": plan_views(builder), "tables": tables},
        {"seed": builder.settings.seed},
        **_costs(builder, len(tables)),
    )
    builder.parts["stacked_as_new"] = [
        builder.add(
            "stacked_as_new",
            "stacked:point_to_as_new",
            "List the scores of genes taken as unannotated",
            {**training, "stacked": stacked},
        )
    ]
    return [stacked]

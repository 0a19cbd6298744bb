"""The figures and the comparison for Guan et al. (2008)."""

from functools import partial

import numpy as np
import pandas as pd

from genefunc.bayes.subgraphs import Neighbourhoods
from genefunc.evaluation.categories import PROCESS
from genefunc.papers.candidates import rank_among, uncharacterised
from genefunc.papers.guan2008 import (
    BASELINES,
    CHROMATIN,
    MITOCHONDRION,
    PRDM14,
    YEAST_GENES,
    figures,
    tables,
)
from genefunc.papers.output import save_redrawn, save_table, write_comparison
from genefunc.results import Results
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_table
from genefunc.store.task import Task

REMARK = "The data are a rebuild of the MouseFunc task from later sources, not the 2006 files."
DRAWN_TERMS = 7
DRAWN_DATASET = "tissues"


def draw(task: Task, published: list[dict[str, str]]) -> None:
    mouse, yeast = (Results(task.out, **task.job.inputs[name]) for name in ("mouse", "yeast"))
    metrics, compared = mouse.metrics(), ["ensemble", "svm", *BASELINES]
    if folder := task.paths("outside"):
        outside = read_table(folder / "metrics.parquet")
        metrics, compared = pd.concat([metrics, outside]), [*compared, *outside["method"]]
    means = tables.category_means(metrics, compared)
    process = tables.process_terms(metrics, mouse.choices(), mouse.terms)
    with_small = tables.with_small_terms(
        process, read_table(task.path("small") / "metrics.parquet")
    )
    save = partial(save_redrawn, task.folder, remark=REMARK)

    novel = means[means["set"] == "novel"]
    rivals = novel[novel["method"] != "svm"]
    save("figure2", figures.by_size(rivals), rivals)
    save("figure3", figures.against_svm(novel), novel[novel["aspect"] == PROCESS])

    centre = CHROMATIN if CHROMATIN in process.index else process["size"].idxmax()
    ontology = mouse.training.labels.ontology.among(process.index)
    around = Neighbourhoods(ontology, process["size"], DRAWN_TERMS)
    cuts = {"hier_mb": around.markov_blanket, "hier_bfs": around.descendants}
    for name, (method, cut) in zip(["figure4", "figure5"], cuts.items(), strict=True):
        terms = tables.selected(process, method)
        save(name, figures.hierarchy(method, cut(centre), centre, terms), terms.reset_index())

    outputs, terms = _outputs(mouse, centre), tables.selected(with_small, "naive_bayes")
    title, datasets = f"{centre} on {DRAWN_DATASET}", list(mouse.parts["dataset_svms"])
    save("figure6", figures.combination(outputs, title, datasets, terms), terms.reset_index())
    save_table(task.folder, "figure6a", outputs)
    shares = tables.composition(process)
    save("figure7", figures.composition(shares), shares.reset_index())
    large = means[(means["aspect"] == PROCESS) & (means["size_class"] == tables.SIZES[-1])]
    aucs = large.pivot(index="method", columns="set", values="auc")
    save("figure8", figures.held_out_against_novel(aucs), aucs.reset_index())
    save_table(task.folder, "table1", tables.ranks(means))

    ours = tables.quantities(metrics, means, process) | _gene_ranks(mouse, yeast)
    ours |= tables.gains(process, with_small) | {"terms": len(mouse.terms)}
    write_comparison(task.folder, published, ours)


def _outputs(mouse: Results, term: str) -> pd.DataFrame:
    """The cumulative distribution of one dataset's out-of-bag outputs in each class.

    Stored outputs are rounded, which would leave gaps in a histogram.
    """
    table = ScoreTable([mouse.folder / s for s in mouse.parts["dataset_svms"][DRAWN_DATASET]])
    (outputs,) = table.read([term])
    labels = mouse.training.states(term)[mouse.training.genes.get_indexer(table.genes)]
    levels = np.unique(outputs)
    shares = {
        name: (outputs[labels == label, None] <= levels).mean(axis=0)
        for label, name in enumerate(["negatives", "positives"])
    }
    return pd.DataFrame({"output": levels, **shares})


def _gene_ranks(mouse: Results, yeast: Results) -> dict[str, float]:
    found = {"prdm14_rank": np.nan}
    if CHROMATIN in mouse.terms.index:
        lacking = ~mouse.annotations.columns([CHROMATIN]).toarray()[:, 0]
        scores = mouse.scores("ensemble", CHROMATIN)[CHROMATIN]
        found["prdm14_rank"] = rank_among(scores, PRDM14, lacking)

    scores = yeast.scores(terms=MITOCHONDRION)[MITOCHONDRION]
    candidates = {
        "rank": yeast.training.states(MITOCHONDRION) != 1,
        "rank_uncharacterised": uncharacterised(yeast),
    }
    for name, gene in YEAST_GENES.items():
        for kind, marked in candidates.items():
            found[f"{name}_{kind}"] = rank_among(scores, gene, marked)
    return found

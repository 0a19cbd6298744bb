"""The figures and the comparison for Barutcuoglu et al. (2006)."""

from functools import partial

import pandas as pd

from genefunc.papers.barutcuoglu2006 import figures, tables
from genefunc.papers.candidates import uncharacterised
from genefunc.papers.output import save_redrawn, save_table, write_comparison
from genefunc.results import Results
from genefunc.store.tables import read_table
from genefunc.store.task import Task

REMARK = (
    "Annotations are those of a 2011 file dated up to April 2004. Terms and data are stand-ins."
)


def draw(task: Task, published: list[dict[str, str]]) -> None:
    main = Results(task.out, **task.job.inputs["main"])
    folds = [Results(task.out, **fold) for fold in task.job.inputs["folds"]]
    labels, terms = tables.states(main), main.terms[["name", "size"]].rename_axis("term")
    ontology = main.training.labels.ontology.among(terms.index)
    out_of_bag, held_out = tables.aucs(main, labels), tables.held_out_aucs(folds, labels)
    by_term = terms.join(out_of_bag).join(held_out.add_prefix("test_")).reset_index()
    save = partial(save_redrawn, task.folder, remark=REMARK)

    typical = by_term["before"].sort_values().index[len(by_term) // 2]
    term, name = by_term.loc[typical, ["term", "name"]]
    outputs = main.scores("svm", term).set_axis(["output"], axis=1).assign(label=labels[typical])
    outputs = outputs[outputs["label"] >= 0].reset_index()
    save("figure2", figures.outputs(outputs, f"{name} ({term})\nThe term of median AUC"), outputs)
    gains = by_term["after"] - by_term["before"]
    save("figure3", figures.hierarchy(ontology, gains), by_term)
    panels = {"Out of bag": out_of_bag, "Test genes": held_out}
    save("figure4", figures.before_and_after(panels), by_term)
    gene, calls = tables.corrected_gene(folds, labels)
    involved = (calls["label"] == 1) | (calls["svm"] > 0) | (calls["probability"] > 0.5)
    shown = ontology.with_ancestors(calls.index[involved])
    calls = terms.join(calls).loc[shown.ids].rename_axis("term")
    save("figure5", figures.one_gene(shown, calls, gene), calls.reset_index().assign(gene=gene))
    shares = read_table(task.path("weights") / "shares.parquet")
    save_table(task.folder, "weight_shares", shares)
    later = tables.later_pairs(main)
    save("later", figures.later_annotations(later), tables.later_calls(later).reset_index())

    # A fold's own out-of-bag results choose which terms keep their SVM on its test genes.
    kept = pd.Series(
        tables.gain_keeping_svms(
            tables.held_out_aucs([fold], labels), tables.aucs(fold, tables.states(fold))
        )
        for fold in folds
    )
    ours = {
        "terms": len(terms),
        "annotated_genes": (~uncharacterised(main)).sum(),
        **tables.gains(out_of_bag),
        "mean_auc_gain_keeping_svms": tables.gain_keeping_svms(out_of_bag, out_of_bag),
        **{f"test_{name}": value for name, value in tables.gains(held_out).items()},
        "test_mean_auc_gain_keeping_svms": kept.mean(),
        "gain_depth_correlation": gains.corr(pd.Series(figures.layout(ontology)[0]), "spearman"),
        **tables.weight_shares(shares),
        **tables.later_annotations(later),
        **tables.ranks(main),
    }
    write_comparison(task.folder, published, ours)

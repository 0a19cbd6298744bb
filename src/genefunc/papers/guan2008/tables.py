"""The numbers behind the figures, from the metrics of a run."""

import numpy as np
import pandas as pd

from genefunc.evaluation.categories import PROCESS, size_class
from genefunc.papers.guan2008 import CHROMATIN

SIZES = ["3-10", "11-30", "31-100", "101-300"]
NETS = ["hier_mb", "hier_bfs"]
CORRECTIONS = [*NETS, "naive_bayes"]


def category_means(metrics: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    """Mean AUC by set, aspect, size class and method."""
    rows = metrics[metrics["method"].isin(methods) & metrics["set"].isin(["held_out", "novel"])]
    groups = rows.assign(size_class=size_class(rows["size"])).groupby(
        ["set", "aspect", "size_class", "method"], as_index=False
    )
    return groups.agg(auc=("auc", "mean"), terms=("auc", "size"))


def ranks(means: pd.DataFrame) -> pd.DataFrame:
    """Table 1: the ensemble's place by mean AUC on later annotations, in each category."""
    rivals = means[(means["set"] == "novel") & (means["method"] != "svm")]
    wide = rivals.pivot(index=["aspect", "size_class"], columns="method", values="auc")
    places = wide.rank(axis=1, ascending=False, method="min")["ensemble"].astype(int)
    return wide.round(3).assign(rank=places).reindex(SIZES, level="size_class").reset_index()


def process_terms(
    metrics: pd.DataFrame, choices: pd.DataFrame, terms: pd.DataFrame
) -> pd.DataFrame:
    """By process term: size, the chosen `method`, and AUCs as `oob_METHOD` and `novel_METHOD`.

    The method `nets` is the better of the two nets out of bag.
    """
    novel = metrics[metrics["set"] == "novel"].pivot(index="term", columns="method", values="auc")
    table = terms.loc[terms["aspect"] == PROCESS, ["name", "size"]]
    aucs = [choices.drop(columns="method").add_prefix("oob_"), novel.add_prefix("novel_")]
    table = table.assign(size_class=size_class(table["size"]), method=choices["method"]).join(aucs)
    takes_blanket = table["oob_hier_mb"] >= table["oob_hier_bfs"]
    for kind in ("oob", "novel"):
        table[f"{kind}_nets"] = table[f"{kind}_hier_mb"].where(
            takes_blanket, table[f"{kind}_hier_bfs"]
        )
    return table


def with_small_terms(process: pd.DataFrame, metrics: pd.DataFrame) -> pd.DataFrame:
    """Add the AUCs of naive Bayes on terms that are too small for the ensemble to try it."""
    aucs = metrics.pivot(index="term", columns="set", values="auc")
    return process.fillna({"oob_naive_bayes": aucs["training"], "novel_naive_bayes": aucs["novel"]})


def selected(process: pd.DataFrame, method: str) -> pd.DataFrame:
    """The terms on which the method beat the SVM out of bag, with what it gained."""
    rows = process[process[f"oob_{method}"] > process["oob_svm"] + 1e-6]
    return rows[["name", "size", "size_class", "novel_svm"]].assign(
        novel_corrected=rows[f"novel_{method}"],
        novel_gain=rows[f"novel_{method}"] - rows["novel_svm"],
        oob_gain=rows[f"oob_{method}"] - rows["oob_svm"],
    )


def composition(process: pd.DataFrame) -> pd.DataFrame:
    """Size classes by methods: the share of terms for which the ensemble takes each."""
    shares = pd.crosstab(process["size_class"], process["method"], normalize="index")
    return shares.reindex(index=SIZES, columns=["svm", *CORRECTIONS], fill_value=0)


def gains(process: pd.DataFrame, with_small: pd.DataFrame) -> dict[str, float]:
    """A term counts as improved by its out-of-bag AUC, and its gain is on later annotations."""
    found: dict[str, float] = {}
    for method in [*CORRECTIONS, "nets"]:
        chosen, by_size = selected(process, method), selected(with_small, method)
        found |= {
            f"{method}_share_improved": len(chosen) / len(process),
            f"{method}_mean_gain": chosen["novel_gain"].mean(),
            f"{method}_mean_gain_out_of_bag": chosen["oob_gain"].mean(),
            f"{method}_mean_gain_3_10": by_size.query("size <= 10")["novel_gain"].mean(),
            f"{method}_mean_gain_over_200": by_size.query("size > 200")["novel_gain"].mean(),
        }
    large = process[process["size"] > 20]
    improved = large.index.isin(selected(large, "naive_bayes").index)
    return found | {"naive_bayes_share_improved_over_20": improved.mean()}


def quantities(
    metrics: pd.DataFrame, means: pd.DataFrame, process: pd.DataFrame
) -> dict[str, float]:
    novel = metrics[metrics["set"] == "novel"].set_index(["method", "term"])
    ensemble, places = novel.loc["ensemble"], ranks(means)["rank"]
    chromatin = ensemble.reindex([CHROMATIN]).iloc[0]
    svm = process.groupby("size_class")["novel_svm"].mean()
    found = {
        "novel_terms": len(ensemble),
        "novel_auc": ensemble["auc"].mean(),
        "novel_p20r": ensemble["precision_at_20_recall"].mean(),
        "terms_above_90_precision": (ensemble["precision_at_20_recall"] > 0.9).sum(),
        "svm_novel_auc": novel.loc["svm"]["auc"].mean(),
        "svm_novel_auc_process_3_10": svm.get("3-10", np.nan),
        "svm_novel_auc_process_31_100": svm.get("31-100", np.nan),
        "chromatin_novel_auc": chromatin["auc"],
        "chromatin_novel_p20r": chromatin["precision_at_20_recall"],
    }
    for size, share in composition(process)["svm"].items():
        found[f"share_not_svm_{size.replace('-', '_')}"] = 1 - share
    for place, word in enumerate(["first", "second", "third"], 1):
        found[f"categories_{word}"] = (places == place).sum()
    return found

"""The paper's tables with their controls, from the measurements of every fold."""

import pandas as pd

from genefunc.papers.rvm_network.arms import ARMS, DEFAULT, TEST_SETS

TABLE_2 = ["m1", "kc2", "kc3", "kc4"]
TABLE_3 = ["naive_bayes", "m1", "m2", "m3", "boosting_as_m1", "boosting", "publications"]
_KEYS = ["split", "test", "against"]


def by_model(measures: pd.DataFrame) -> pd.DataFrame:
    """Means over folds, and for the paper's own measures standard deviations, by model."""

    def folds(split: str, test: str, against: str) -> pd.api.typing.DataFrameGroupBy:
        return measures[(measures[_KEYS] == [split, test, against]).all(axis=1)].groupby("model")

    kegg = folds("pairs", "kegg", "distant")
    columns = {"vectors": kegg["vectors"].mean(), "vectors_sd": kegg["vectors"].std()}
    for name in TEST_SETS:
        own = folds("pairs", name, "own")
        columns |= {
            f"{name}_error": 1 - own["recall"].mean(),
            f"{name}_error_sd": own["recall"].std(),
            f"{name}_false_positive_rate": own["false_positive_rate"].mean(),
            f"{name}_auc": own["auc"].mean(),
            f"{name}_auc_sd": own["auc"].std(),
            f"{name}_false_positive_rate_matched": folds("pairs", name, "matched")[
                "false_positive_rate"
            ].mean(),
        }
        for against in ("matched", "with_kegg", "all_genes"):
            columns[f"{name}_auc_{against}"] = folds("pairs", name, against)["auc"].mean()
        columns[f"{name}_auc_by_gene"] = folds("genes", name, "own")["auc"].mean()
    for measure in ("auc", "average_precision", "error", "f_measure", "g_mean"):
        columns[f"kegg_{measure}"] = kegg[measure].mean()
    columns["kegg_auc_by_gene"] = folds("genes", "kegg", "distant")["auc"].mean()
    columns["kegg_auc_by_gene_unshared"] = folds("genes", "kegg", "unshared")["auc"].mean()
    return pd.DataFrame(columns).loc[list(ARMS)].rename_axis("model")


def quantities(table: pd.DataFrame) -> dict[str, float]:
    """Each cell of `by_model` as MODEL_COLUMN, and the default model's as COLUMN too."""
    table = table.assign(**{f"{name}_recall": 1 - table[f"{name}_error"] for name in TEST_SETS})
    cells = {f"{model}_{column}": value for (model, column), value in table.stack().items()}
    return cells | table.loc[DEFAULT].to_dict()


def by_negatives(measures: pd.DataFrame) -> pd.DataFrame:
    kept = measures[measures["against"].isin(["own", "matched"])]
    return kept[["model", "negatives", "test", "against", "recall", "false_positive_rate", "auc"]]

"""The paper's measurements."""

import numpy as np
import pandas as pd
from scipy.special import logit

from genefunc.evaluation.curves import precision_recall
from genefunc.evaluation.ranking import measures
from genefunc.papers.candidates import rank_among, uncharacterised
from genefunc.results import Results

PAPER_RECALL = 0.07
THRESHOLDS = [0.9, 0.99]
PREDICTED = {"YMR144W": "GO:0000070", "YOR315W": "GO:0030472", "YMR299C": "GO:0000278"}
DATA_TYPES = {
    "interactions": ["interactions"],
    "microarrays": ["stress", "cell_cycle", "eisen"],
    "localisation": ["localisation"],
    "binding_sites": ["regulators"],
}


def states(results: Results) -> np.ndarray:
    return np.stack([results.training.states(term) for term in results.training.terms])


def aucs(results: Results, labels: np.ndarray) -> pd.DataFrame:
    """By term, the AUC `before` and `after` correction."""
    terms, methods = results.training.terms, {"before": "svm", "after": "hier_net"}
    found = {k: measures(results.table(m).ranking(terms), labels)[:, 0] for k, m in methods.items()}
    return pd.DataFrame(found, terms)


def held_out_aucs(folds: list[Results], labels: np.ndarray) -> pd.DataFrame:
    """Each term's mean over the folds whose test genes have a positive."""
    tables = [aucs(fold, np.where(fold.training.is_test, labels, -1)) for fold in folds]
    return pd.concat(tables).groupby(level=0).mean()


def gains(table: pd.DataFrame) -> dict[str, float]:
    gain = table["after"] - table["before"]
    return {
        "terms_improved": (gain > 0).sum(),
        "share_improved": (gain > 0).mean(),
        "mean_auc_before": table["before"].mean(),
        "mean_auc_gain": gain.mean(),
        "min_auc_gain": gain.min(),
        "max_auc_gain": gain.max(),
        "fall_in_error": (gain / (1 - table["before"]))[table["before"] < 1].mean(),
    }


def gain_keeping_svms(judged: pd.DataFrame, chosen_on: pd.DataFrame) -> float:
    """The mean gain if the terms that got worse in `chosen_on` keep their SVM."""
    improved = chosen_on["after"] > chosen_on["before"]
    return float(((judged["after"] - judged["before"]) * improved).mean())


def weight_shares(shares: pd.DataFrame) -> dict[str, float]:
    types = pd.DataFrame({kind: shares[names].sum(axis=1) for kind, names in DATA_TYPES.items()})
    found = {f"weight_share_{kind}": share for kind, share in types.mean().items()}
    return found | {"terms_led_by_microarrays": (types.idxmax(axis=1) == "microarrays").sum()}


def later_pairs(results: Results) -> pd.DataFrame:
    """Every pair of a term and an unknown gene that later gained any of the terms (section 4.2).

    A pair is `true` or not, and `direct` if the gene gained that very term. Each of the scores
    `svm`, `net` and `labelling` calls it above 0.
    """
    later, terms = results.later_annotations, results.training.terms
    assert later
    gained = later.columns(terms).toarray().T
    genes = uncharacterised(results) & gained.any(axis=0)
    pairs = pd.MultiIndex.from_product([terms, later.genes[genes]], names=["term", "gene"])
    scores = {
        name: results.table(method).ranking(terms)[:, genes].ravel()
        for name, method in {"svm": "svm", "net": "hier_net", "labelling": "hier_map"}.items()
    }
    direct = pairs.isin(pd.MultiIndex.from_frame(later.annotations[["term", "gene"]]))
    return pd.DataFrame({"true": gained[:, genes].ravel(), "direct": direct, **scores}, pairs)


def later_calls(pairs: pd.DataFrame) -> pd.DataFrame:
    """What the SVMs, the most probable labelling and the net at each threshold find of them."""
    calls = {name: pairs[name] > 0 for name in ("svm", "labelling", "net")}
    calls |= {f"net_{round(100 * p)}": pairs["net"] > logit(p) for p in THRESHOLDS}
    table = pd.DataFrame.from_dict(
        {
            name: [made.sum(), *pairs.loc[made, ["true", "direct"]].sum()]
            for name, made in calls.items()
        },
        orient="index",
        columns=["called", "true", "direct"],
    )
    return table.rename_axis("calls").assign(
        precision=table["true"] / table["called"].clip(lower=1),
        recall=table["true"] / pairs["true"].sum(),
    )


def later_annotations(pairs: pd.DataFrame) -> dict[str, float]:
    truth, svm, net = (pairs[name].to_numpy() for name in ("true", "svm", "net"))
    calls = later_calls(pairs).drop(columns="called")
    found = {f"later_{name}_{measure}": value for (name, measure), value in calls.stack().items()}
    return found | {
        "later_genes": len(pairs.index.unique("gene")),
        "later_pairs": truth.sum(),
        "later_direct_pairs": pairs["direct"].sum(),
        "later_true_pairs_gained": (truth & (net > 0) & (svm <= 0)).sum(),
        "later_true_pairs_lost": (truth & (net <= 0) & (svm > 0)).sum(),
        "later_false_pairs_gained": (~truth & (net > 0) & (svm <= 0)).sum(),
        "later_false_pairs_lost": (~truth & (net <= 0) & (svm > 0)).sum(),
        "later_net_precision_at_svm_recall": precision_at(net, truth, found["later_svm_recall"]),
        "later_svm_precision_at_net_recall": precision_at(svm, truth, found["later_net_recall"]),
        "later_net_precision_at_7_recall": precision_at(net, truth, PAPER_RECALL),
        "later_svm_precision_at_7_recall": precision_at(svm, truth, PAPER_RECALL),
    }


def precision_at(scores: np.ndarray, truth: np.ndarray, recall: float) -> float:
    """At the highest threshold that reaches the recall."""
    recalls, precisions = precision_recall(scores, truth).T
    return float(precisions[np.searchsorted(recalls, recall)])


def ranks(results: Results) -> dict[str, float]:
    """Of the paper's three mitosis genes, among the unknown genes."""
    unknown = uncharacterised(results)
    found = {"unknown_genes": float(unknown.sum())}
    for gene, term in PREDICTED.items():
        for prefix, method in {"": "hier_net", "svm_": "svm"}.items():
            scores = results.scores(method, term)[term]
            found[f"{prefix}rank_{gene}"] = rank_among(scores, gene, unknown)
            found[f"{prefix}score_{gene}"] = scores.get(gene, np.nan)
    return found


def corrected_gene(folds: list[Results], labels: np.ndarray) -> tuple[str, pd.DataFrame]:
    """The test gene with an inconsistent SVM labelling whose errors fall most, with its terms."""
    terms = folds[0].training.terms
    children, parents = folds[0].training.labels.ontology.among(terms).parents.nonzero()
    svm, net = (
        np.sum([fold.table(method).read(terms) * fold.training.is_test for fold in folds], axis=0)
        for method in ("svm", "hier_net")
    )
    before, after = (
        ((calls != labels) & (labels >= 0)).sum(axis=0) for calls in (svm > 0, net > 0.5)
    )
    inconsistent = ((svm[children] > 0) & (svm[parents] <= 0)).any(axis=0)
    gene = np.lexsort((after, after - before, ~inconsistent))[0]
    table = {"label": labels[:, gene], "svm": svm[:, gene], "probability": net[:, gene]}
    return folds[0].training.genes[gene], pd.DataFrame(table, terms)

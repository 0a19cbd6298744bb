"""What a study's datasets say for its predictions, as the tables that are stored."""

from itertools import compress

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset
from genefunc.report import models
from genefunc.report.evidence import COLUMNS as EVIDENCE_COLUMNS
from genefunc.report.evidence import Explainer, long_table, percentiles
from genefunc.report.rules import rule_tables
from genefunc.results import Results
from genefunc.store.objects import read_dataset

_NO_DATASETS = {
    **EVIDENCE_COLUMNS,
    "features": {"dataset": "str", "kind": "str", "feature": "str", "genes": "int32"},
    "weights": {"term": "str", "dataset": "int16", "weight": "float32"},
    "datasets": {"dataset": "str", "genes": "int32"},
}


def dataset_tables(results: Results, pairs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The evidence for some of the listed pairs, and what each dataset contributes in all."""
    if not models.learned_datasets(results):
        return _no_datasets() | {"coverage": pd.DataFrame({"datasets": [""] * len(results.genes)})}
    pairs = _with_training_genes(results, pairs)
    return _dataset_tables(results, pairs) | rule_tables(results, pairs)


def pair_tables(results: Results, pair: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The evidence for one pair."""
    if not models.learned_datasets(results) or _with_training_genes(results, pair).empty:
        return _no_datasets()
    explainer = Explainer(_datasets(results), models.neighbour_graphs(results), results.genes.index)
    weights = models.dataset_weights(results)
    return _explain(results, explainer, weights, pair) | rule_tables(results, pair)


def _with_training_genes(results: Results, pairs: pd.DataFrame) -> pd.DataFrame:
    """The datasets say nothing of a term that only the references teach."""
    return pairs[results.annotations.ontology.ids.isin(results.training.terms)[pairs["term"]]]


def _no_datasets() -> dict[str, pd.DataFrame]:
    return {
        name: pd.DataFrame(columns=list(kinds)).astype(kinds)
        for name, kinds in _NO_DATASETS.items()
    }


def _dataset_tables(results: Results, pairs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    datasets, graphs = _datasets(results), models.neighbour_graphs(results)
    explainer = Explainer(datasets, graphs, results.genes.index)
    weights, features = models.dataset_weights(results), explainer.features
    partner = features["feature"].str.split("\t").str[0].where(features["kind"] == "network")
    symbol = partner.map(results.genes["symbol"]).fillna("")
    long_weights = weights.set_axis(range(weights.shape[1]), axis=1).stack()
    return {
        **_explain(results, explainer, weights, pairs),
        "features": features.assign(feature=features["feature"].mask(symbol != "", symbol)),
        "weights": long_weights.rename_axis(["term", "dataset"]).reset_index(name="weight"),
        "datasets": _contributions(results, datasets, graphs).assign(
            weight=weights.mean().array, kernel_share=models.kernel_shares(results).array
        ),
        "coverage": _coverage(datasets, results.genes.index),
    }


def _datasets(results: Results) -> dict[str, Dataset]:
    folders = sorted(results.parts["datasets"].items())
    return {name: read_dataset(results.folder / folder) for name, folder in folders}


def _contributions(
    results: Results, datasets: dict[str, Dataset], graphs: dict[str, sparse.csr_array]
) -> pd.DataFrame:
    """Each dataset's size, and its accuracy alone on the main set."""
    from genefunc.evaluation.datasets import voting_accuracy
    from genefunc.evaluation.sets import evaluation_sets

    training = results.training
    main, *_ = evaluation_sets(results.annotations, None, training.terms, training.is_test)
    positives = training.labels.columns(training.terms)
    return pd.DataFrame(
        {
            "dataset": name,
            "kind": dataset.kind,
            "genes": len(dataset.genes),
            "features": len(dataset.features),
            **voting_accuracy(graphs[name], positives, main),
        }
        for name, dataset in datasets.items()
    )


def _coverage(datasets: dict[str, Dataset], genes: pd.Index) -> pd.DataFrame:
    covered = np.column_stack(
        [dataset.genes.get_indexer(genes) >= 0 for dataset in datasets.values()]
    )
    return pd.DataFrame({"datasets": [", ".join(compress(datasets, row)) for row in covered]})


def _explain(
    results: Results, explainer: Explainer, weights: pd.DataFrame, pairs: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """The tables of evidence for pairs that are in order of their terms."""
    genes, ids = pairs["gene"].to_numpy(), results.annotations.ontology.ids.tolist()
    groups = pairs.groupby("term").indices.items()
    stretches = {ids[term]: slice(rows[0], rows[-1] + 1) for term, rows in groups}
    # A known gene must not vouch for itself.
    known = pairs.loc[pairs["known"], "gene"].to_numpy()
    others = (np.setdiff1d(results.training.positives(term), known, True) for term in stretches)
    terms = zip(stretches.values(), others, weights.loc[list(stretches)].to_numpy(), strict=True)
    tables = explainer.explain(genes, terms)

    standing = np.full((len(genes), weights.shape[1]), np.nan, np.float32)
    for dataset, svm in models.dataset_svms(results).items():
        rows = svm.genes.get_indexer(results.genes.index)[genes]
        for term in stretches.keys() & svm.columns:
            at = stretches[term]
            standing[at, dataset] = percentiles(svm.columns[term].read(), rows[at])
    datasets = np.broadcast_to(np.arange(weights.shape[1]), standing.shape)
    tables["svms"] = long_table("svms", ~np.isnan(standing), datasets, standing)
    numbers = pairs.index.to_numpy(np.int32)
    return {name: table.assign(pair=numbers[table["pair"]]) for name, table in tables.items()}

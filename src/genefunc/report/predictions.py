"""The default method's predictions with their evidence, as the tables that are stored."""

from itertools import compress

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset
from genefunc.report import models
from genefunc.report.candidates import TOPS, Candidates
from genefunc.report.evidence import Explainer, long_table, percentiles
from genefunc.report.negations import resting_on_negations, ruled_out
from genefunc.report.pairs import among
from genefunc.report.probabilities import confidence_of
from genefunc.report.rules import rule_tables
from genefunc.results import Results
from genefunc.store.objects import read_dataset


def prediction_tables(results: Results) -> dict[str, pd.DataFrame]:
    """`listed` has the pairs, and the `pair` of each table of evidence is a row of it."""
    resting = resting_on_negations(results, results.default_method)
    listed = _candidates(results, resting).listed()
    datasets, graphs = _datasets(results), models.neighbour_graphs(results)
    explainer = Explainer(datasets, graphs, results.genes.index)
    weights = models.dataset_weights(results)
    new = listed[~listed["known"]]
    evidence = _explain(results, explainer, weights, new)
    features = explainer.features
    partner = features["feature"].str.split("\t").str[0].where(features["kind"] == "network")
    symbol = partner.map(results.genes["symbol"]).fillna("")
    long_weights = weights.set_axis(range(weights.shape[1]), axis=1).stack()
    return {
        "listed": _completed(results, listed, evidence["drivers"]),
        "resting": resting,
        **evidence,
        **rule_tables(results, new),
        "features": features.assign(feature=features["feature"].mask(symbol != "", symbol)),
        "weights": long_weights.rename_axis(["term", "dataset"]).reset_index(name="weight"),
        "expected": _expected_precision(results, new),
        "nets": models.chosen_nets(results),
        "datasets": _contributions(results, datasets, graphs).assign(
            weight=weights.mean().array, kernel_share=models.kernel_shares(results).array
        ),
        "coverage": _coverage(datasets, results.genes.index),
    }


def explain_pair(
    results: Results, gene: int, term: str, resting: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """What `listed` and the tables of evidence would hold for a pair that is not listed."""
    pair = _candidates(results, resting).pair(gene, term)
    explainer = Explainer(_datasets(results), models.neighbour_graphs(results), results.genes.index)
    evidence = _explain(results, explainer, models.dataset_weights(results), pair)
    return _completed(results, pair, evidence["drivers"]), evidence | rule_tables(results, pair)


def _candidates(results: Results, resting: pd.DataFrame) -> Candidates:
    labels, confidence = results.annotations, confidence_of(results, results.default_method)
    priors = results.terms["size"] / results.training.labels.annotated.sum()
    return Candidates(results.table(), labels, confidence, priors, ruled_out(labels, resting))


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


def _completed(results: Results, listed: pd.DataFrame, drivers: pd.DataFrame) -> pd.DataFrame:
    """With the `lead` dataset, or -1, and whether a new pair is among the `later` annotations."""
    lead = drivers.drop_duplicates("pair").set_index("pair")["dataset"]
    later = np.zeros(len(listed), bool)
    if results.later_annotations is not None:
        held = results.later_annotations.columns(results.annotations.ontology.ids)
        later = among(held, listed) & ~listed["known"]
    return listed.assign(lead=lead.reindex(listed.index, fill_value=-1), later=later)


def _expected_precision(results: Results, new: pd.DataFrame) -> pd.DataFrame:
    """The mean probability of each term's first new genes."""
    place = new.groupby("term").cumcount()
    means = {f"top_{n}": new[place < n].groupby("term")["probability"].mean() for n in TOPS}
    table = pd.DataFrame(means)
    table.index = results.annotations.ontology.ids.take(table.index)
    return table.reindex(results.training.terms).reset_index(names="term")

"""What the report reads of the fitted models."""

import pandas as pd
from scipy import sparse

from genefunc.results import Results
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_matrix, read_table

NET_METHODS = ["hier_mb", "hier_bfs"]
USING_DATASET_SVMS = ["ensemble", "naive_bayes"]
NET_COLUMNS = {"term": str, "method": str, "member": str, "before": float, "after": float}


def learned_datasets(results: Results) -> list[str]:
    """The datasets that were learned from, sorted. Without labels of its own a study has none."""
    is_learned = "dataset_weights" in results.parts and not results.is_new_genome
    return sorted(results.parts["datasets"]) if is_learned else []


def neighbour_graphs(results: Results) -> dict[str, sparse.csr_array]:
    """Each dataset's symmetric graph over all genes."""
    folders = results.parts["graphs"].items()
    return {name: read_matrix(results.folder / path / "graph.parquet") for name, path in folders}


def dataset_weights(results: Results) -> pd.DataFrame:
    """Terms by sorted datasets: the weights of the graphs, which sum to one for each term."""
    weights = results.read("dataset_weights", "weights")
    return weights.pivot(index="term", columns="dataset", values="weight").sort_index(axis=1)


def kernel_shares(results: Results) -> pd.Series:
    """Each dataset's share of the weight in the kernel that `stacked` learned, if it was run."""
    names = sorted(results.parts["datasets"])
    if "stacked" not in results.tables:
        return pd.Series(float("nan"), names)
    # Before format 3, the model lay in the folder of its scores.
    folder = results.parts.get("stacked_weights", results.tables["stacked"][0])
    weights = read_table(results.folder / folder / "kernel_weights.parquet")
    totals = weights.groupby("dataset")["weight"].sum().reindex(names, fill_value=0)
    return totals / totals.sum()


def dataset_svms(results: Results) -> dict[int, ScoreTable]:
    """By a dataset's position, its own SVMs, if the default method builds on them."""
    if results.default_method not in USING_DATASET_SVMS:
        return {}
    by_dataset = (results.parts["dataset_svms"][name] for name in sorted(results.parts["datasets"]))
    return {
        position: ScoreTable([results.folder / shard for shard in shards])
        for position, shards in enumerate(by_dataset)
        if shards
    }


def chosen_nets(results: Results) -> pd.DataFrame:
    """Each `member` of each term's net, with its out-of-bag AUC `before` and `after` correction."""
    shards = [(m, shard) for m in NET_METHODS for shard in results.tables.get(m, [])]
    if not shards:
        return pd.DataFrame(columns=list(NET_COLUMNS)).astype(NET_COLUMNS)
    nets = pd.concat(
        read_table(results.folder / shard / "nets.parquet").assign(method=method)
        for method, shard in shards
    )
    members = nets[nets["terms"].map(len) > 1].explode(["terms", "aucs"])
    svm = results.metrics().query("method == 'svm' and set == 'training'").set_index("term")
    members = members.assign(
        member=members["terms"], before=members["terms"].map(svm["auc"]), after=members["aucs"]
    )
    return members[list(NET_COLUMNS)].astype(NET_COLUMNS)

"""What the report reads of the fitted models."""

import pandas as pd

from genefunc.results import Results
from genefunc.store.tables import read_table

NET_METHODS = ["hier_mb", "hier_bfs"]
NET_COLUMNS = {"term": str, "method": str, "member": str, "before": float, "after": float}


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

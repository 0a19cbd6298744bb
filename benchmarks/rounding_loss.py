"""What rounding the stored scores costs in accuracy, and what it saves.

    python benchmarks/rounding_loss.py RESULTS [--every 5]

RESULTS must hold unrounded scores, as a folder of format 1 or 2 does.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc import open_results
from genefunc.evaluation.ranking import MEASURES, measures
from genefunc.evaluation.sets import evaluation_sets
from genefunc.store.rounding import BY_RANK, ON_GRID, pack, unpack
from genefunc.store.scores import ScoreTable

ROUNDINGS = {"stacked": ON_GRID, "stacked_as_new": ON_GRID}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every so many terms")
    args = parser.parse_args()
    results = open_results(args.results)
    training = results.training
    terms = training.terms[:: args.every]
    sets = evaluation_sets(results.annotations, results.later_annotations, terms, training.is_test)
    as_new = {name: shards for name, shards in results.parts.items() if name.endswith("_as_new")}
    rows = []
    for name, shards in (results.tables | as_new).items():
        table = ScoreTable([results.folder / shard for shard in shards])
        judged = [chosen for chosen in sets if chosen.cross_validated or name not in as_new]
        changes, size = {chosen.name: [] for chosen in judged}, 0
        for block in table.blocks(own := terms.intersection(table.dense_terms)):
            exact = table.ranking(block)
            packed = [pack(scores, ROUNDINGS.get(name, BY_RANK)) for scores in exact]
            size += sum(map(len, packed))
            stored = np.array([unpack(one).scores() for one in packed])
            for chosen in judged:
                states = chosen.states[terms.get_indexer(block)].toarray()
                before, after = (measures(s[:, chosen.genes], states) for s in (exact, stored))
                changes[chosen.name].append(after - before)
        row = {"table": name, "bits": 8 * size / len(own) / len(table.genes)}
        means = pd.DataFrame({s: np.nanmean(np.concatenate(c), 0) for s, c in changes.items()})
        for measure, (_, by_set) in zip(MEASURES, means.iterrows(), strict=True):
            worst = by_set.abs().idxmax()
            row[measure] = f"{by_set.iloc[0]:+.5f}, {by_set[worst]:+.5f} {worst}"
        rows.append(row)
    print("Changes in the mean over terms: on the main set, and on the set with the largest.")
    print(pd.DataFrame(rows).round(2).to_string(index=False))


if __name__ == "__main__":
    main()

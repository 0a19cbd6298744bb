"""Grow one axis of a generated study tenfold, and compare the whole runs with default methods.

Unless the axis says otherwise, a study has 20,000 genes, of which a quarter are annotated, 200,000
edges, 32 columns, and 3,000 terms, of which 100 are modelled. A total grows by less than ten where
the other data are much of the smaller run.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, replace
from pathlib import Path

import pandas as pd
from generated import Shape, write_study
from scale_jobs import by_rule, measured_jobs
from timing import GENEFUNC, cost_of, disk_mb

# The usual size, and what grows. More genes bring their own edges and annotations.
AXES = {
    "genes": (Shape(), ["genes", "edges"]),
    "terms": (Shape(genes=4000, annotated=0.75, edges=40_000, modelled=None), ["terms"]),
    "datasets": (Shape(datasets=10, modelled=30), ["datasets"]),
    "edges": (Shape(edges=10**6), ["edges"]),
    "columns": (Shape(columns=128), ["columns"]),
}
GROWTH = 10
NOTABLE_SHARE = 0.05


def run(study, folder, cores):
    """The costs by rule. The row `controller` has the rest of the CPU time, and the whole run's."""
    out, costs = folder / "results", folder / "costs.csv"
    if costs.exists():
        return pd.read_csv(costs, index_col=0)
    ran = cost_of([*GENEFUNC, "run", study, "--out", out, "--cores", cores])
    table = by_rule(measured_jobs(out))
    whole = [ran.cpu - table["cpu_s"].sum(), ran.peak_mb, ran.wall, disk_mb(out)]
    table.loc["controller", ["cpu_s", "peak_mb", "wall_s", "disk_mb"]] = whole
    table.to_csv(costs)
    return table


def run_generated(shape, folder, cores):
    folder = folder / "-".join(map(str, astuple(shape)))
    if not (folder / "study.yaml").exists():
        # In another process, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_study, folder, shape).result()
    return run(folder / "study.yaml", folder, cores)


def compare(usual, large):
    growth = large["cpu_s"] / usual["cpu_s"]
    steepest = growth[large["cpu_s"] > NOTABLE_SHARE * large["cpu_s"].sum()].idxmax()
    print(pd.concat([usual, large], axis=1).round(2).to_string(na_rep=""), flush=True)

    def change(column, total, pattern):
        first, second = (table[column].agg(total) for table in (usual, large))
        return f"{first:{pattern}} to {second:{pattern}} ({second / first:.1f})"

    return {
        "CPU s": change("cpu_s", "sum", ",.0f"),
        "wall s": change("wall_s", "sum", ",.0f"),
        "largest process, MB": change("peak_mb", "max", ",.0f"),
        "disk, MB": change("disk_mb", "sum", ",.0f"),
        "steepest rule": f"{steepest} ({growth[steepest]:.0f})",
        "most of declared memory": f"{pd.concat([usual, large])['memory_used'].max():.0%}",
        "most of declared time": f"{pd.concat([usual, large])['time_used'].max():.0%}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to work; finished runs there are reused")
    parser.add_argument("--axes", nargs="+", choices=list(AXES), default=list(AXES))
    parser.add_argument("--studies", nargs=2, type=Path, help="compare these, and no axis")
    parser.add_argument("--cores", default="2")
    args = parser.parse_args()
    rows = {}
    if args.studies:
        tables = (run(study, args.folder / study.stem, args.cores) for study in args.studies)
        rows["studies"] = compare(*tables)
    for axis in [] if args.studies else args.axes:
        usual, growing = AXES[axis]
        large = replace(usual, **{name: GROWTH * getattr(usual, name) for name in growing})
        rows[axis] = compare(*(run_generated(s, args.folder, args.cores) for s in (usual, large)))
    print(pd.DataFrame.from_dict(rows, orient="index").to_string())


if __name__ == "__main__":
    main()

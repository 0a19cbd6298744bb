"""Rules on the cell-cycle data of Spellman et al. (1998): their cost, and what they add.

python benchmarks/rules_yeast.py YEAST_FOLDER OUT [--stacked]
"""

import argparse
import time
from pathlib import Path

from timing import timed

import genefunc
from genefunc.jobs.runner import run_job
from genefunc.launch.prepare import prepare
from genefunc.study.load import parse_study


def measure(data: Path, out: Path, kind: str, **keys: object) -> None:
    study = {
        "genes": {"path": "SGD_features.tab.gz", "where": {"feature_type": "ORF"}},
        "ontology": "go_2012-01-04.obo.gz",
        "annotations": "sgd_2011-12-24.gaf.gz",
        "datasets": {"cell_cycle": {"kind": kind, "path": "spellman1998.pcl.gz"}},
        "evaluation": {"test_share": 0.2},
    }
    out.mkdir(parents=True)
    start = time.process_time()
    plan, _ = prepare(parse_study(study | keys, data, "benchmark"), out)
    for job in reversed(plan.pending(out)):
        if (seconds := timed(run_job, job, out, 1)[1]) > 2:
            print(f"{job.description}: {seconds:.0f} CPU-s")
    results = genefunc.open_results(out)
    seconds = time.process_time() - start
    print(f"{kind}, {len(results.genes)} genes, {len(results.terms)} terms: {seconds:.0f} CPU-s")
    held_out = results.metrics().query("set == 'held_out'")
    print(held_out.groupby("method")[["auc", "average_precision"]].mean().round(4), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--stacked", action="store_true", help="stacked with and without rules")
    args = parser.parse_args()
    folder, results = args.data.absolute(), args.out.absolute()
    if args.stacked:
        terms = {"min_genes": 20, "max_genes": 300, "aspects": "BP"}
        for kind in ("timecourse", "matrix"):
            measure(folder, results / kind, kind, methods=["stacked"], terms=terms)
    else:
        measure(folder, results / "rules", "timecourse", methods=["rules"])

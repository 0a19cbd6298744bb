"""Run a study with an earlier commit and with this checkout, and compare cost and accuracy.

The commit is installed by pip beside this environment's versions of the libraries. Each side first
runs its example, so that compiling is not counted. What SCRATCH holds already is not run again.
Other options go to `genefunc run`, such as `--cores 2` or `--profile slurm`.
"""

import argparse
import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pandas as pd
from scale_jobs import by_rule, cluster_seconds, measured_jobs
from timing import GENEFUNC, cost_of, disk_mb

import genefunc
from genefunc.store.plan import Plan

ROOT = Path(__file__).resolve().parents[1]
CORES = 100


def installed(commit, folder):
    """The commit's command. It needs an environment of its own, free of this checkout's plugin."""
    command = folder / "venv/bin/genefunc"
    if not command.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        subprocess.run(["git", "archive", commit, "-o", folder / "code.tar"], cwd=ROOT, check=True)
        pins = {
            f"{d.name}=={d.version}\n" for d in metadata.distributions() if d.name != "genefunc"
        }
        (folder / "pins.txt").write_text("".join(sorted(pins)))
        pip = [folder / "venv/bin/pip", "install", "--quiet", "--constraint", folder / "pins.txt"]
        subprocess.run([*pip, folder / "code.tar"], env=os.environ | {"PYTHONPATH": ""}, check=True)
    return [command]


def run(command, library, folder, args, options):
    """The results folder. The costs that only a clock outside the run can see lie beside it."""
    out, costs = folder / "results", folder / "costs.json"
    if not costs.exists():
        if out.exists():
            sys.exit(f"{out} is left from a run that did not finish. Delete it.")
        if not args.compiled:
            cost_of([*command, "run", "example", "--out", folder / "example"], PYTHONPATH=library)
        ran = cost_of([*command, "run", args.study, "--out", out, *options], PYTHONPATH=library)
        measured = {"CPU-seconds in all": ran.cpu, "wall seconds": ran.wall}
        if any(option.startswith(("--profile", "--executor", "-e")) for option in options):
            del measured["CPU-seconds in all"]  # A cluster's jobs are no children of the command.
        costs.write_text(json.dumps(measured))
    return out, json.loads(costs.read_text())


def figures(out, costs):
    jobs, metrics = measured_jobs(out), genefunc.open_results(out).metrics()
    seconds, minutes = jobs["cpu_s"], cluster_seconds(Plan.load(out), jobs["cpu_s"], CORES) / 60
    held_out = metrics[metrics["set"] == "held_out"].groupby("method", sort=False)
    return {
        **costs,
        "CPU-seconds in jobs": seconds.sum(),
        "jobs": len(jobs),
        "longest job's share": seconds.max() / seconds.sum(),
        f"minutes on {CORES} cores, estimated": minutes,
        "disk, MB": disk_mb(out),
        **held_out["average_precision"].mean().add_prefix("held-out AP of "),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("commit")
    parser.add_argument("study", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--old", type=Path, metavar="RESULTS", help="the commit's finished run")
    parser.add_argument("--compiled", action="store_true", help="do not run the examples first")
    args, options = parser.parse_known_args()
    old, new = args.scratch.absolute() / args.commit, args.scratch.absolute() / "checkout"
    sides = {
        args.commit: (args.old, {})
        if args.old
        else run(installed(args.commit, old), "", old, args, options),
        "checkout": run(GENEFUNC, ROOT / "src", new, args, options),
    }
    rules = {name: by_rule(measured_jobs(out))["cpu_s"] for name, (out, _) in sides.items()}
    print("CPU-seconds by rule:", pd.DataFrame(rules).round(1).to_string(na_rep=""), "", sep="\n")
    found = {name: figures(*side) for name, side in sides.items()}
    table = pd.DataFrame(found, index=list(found["checkout"] | found[args.commit]))
    table["ratio"] = table["checkout"] / table[args.commit]
    print(table.to_string(na_rep="", float_format=lambda x: f"{x:,.0f}" if x > 99 else f"{x:.4g}"))


if __name__ == "__main__":
    main()

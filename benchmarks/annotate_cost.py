"""What a study with references costs, beside DIAMOND's search alone on the same proteins.

Prepares the reference in a cache of its own, runs the study on it, and with --tenth runs it again
on every tenth protein. The study has one reference, in FASTA. Needs `diamond` on the PATH.
"""

import argparse
import re
from pathlib import Path

import pandas as pd
import yaml
from timing import GENEFUNC, cost_of
from xopen import xopen

from genefunc.study.load import load_study


def every(step, source, target):
    with xopen(source) as file:
        target.write_text("".join(re.split(r"(?m)^(?=>)", file.read())[1::step]))
    return target


def run(name, keys, folder, cache):
    path, out = folder / f"{name}.yaml", folder / name
    path.write_text(yaml.safe_dump(keys))
    ran = cost_of([*GENEFUNC, "run", path, "--out", out, "--cores", 1], GENEFUNC_CACHE=cache)
    (folder / f"{name}.log").write_text(ran.output)
    disk = sum(file.lstat().st_size for file in out.rglob("*"))
    cost = {"cpu_s": ran.cpu, "peak_mb": ran.peak_mb, "disk_mb": disk / 1e6}
    print(name, cost, flush=True)
    return cost


def diamond_alone(proteins, reference, folder):
    """The database is made beforehand, and not counted."""
    database = folder / "reference.dmnd"
    cost_of(["diamond", "makedb", "--in", reference, "--db", database])
    options = ["--sensitive", "-k", 250, "-e", 0.001, "--threads", 1, "--out", folder / "hits.tsv"]
    ran = cost_of(["diamond", "blastp", "--query", proteins, "--db", database, *options])
    return {"cpu_s": ran.cpu, "peak_mb": ran.peak_mb}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder to work in")
    parser.add_argument("--search", nargs="+", default=["diamond"], choices=["diamond", "embedded"])
    parser.add_argument("--tenth", action="store_true")
    parser.add_argument("--cache", type=Path, help="one that may hold the prepared reference")
    args = parser.parse_args()
    folder, study = args.folder.absolute(), load_study(args.study)
    folder.mkdir(parents=True)
    cache = (args.cache or folder / "cache").absolute()
    keys = yaml.safe_load(args.study.read_text())
    keys |= {"data_folder": str(args.study.absolute().parent), "evaluation": None}
    (reference,) = study.references.values()

    costs = {"DIAMOND alone": diamond_alone(study.proteins.path, reference.proteins.path, folder)}
    for search in args.search:
        few = every(1000, study.proteins.path, folder / "few.faa")
        runs = {"preparing": {"proteins": str(few)}, "whole": {}}
        if args.tenth:
            runs["tenth"] = {"proteins": str(every(10, study.proteins.path, folder / "tenth.faa"))}
        for name, changed in runs.items():
            chosen = keys | changed | {"search": search}
            costs[f"{search}, {name}"] = run(f"{search}_{name}", chosen, folder, cache)
    table = pd.DataFrame(costs).T
    print(table.assign(ratio=table["cpu_s"] / table["cpu_s"].iloc[0]).round(2).to_string())


if __name__ == "__main__":
    main()

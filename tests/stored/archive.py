"""Archive two small studies with their results, for every later version to open.

    PYTHONPATH=tests python tests/stored/archive.py

It writes format-N.tar.xz for the current format, and what it holds as format-N.json.
"""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pandas as pd
from proteomes import write_proteome_study
from studies import ROOT, edit_study, gene, read_rows, run_study, term, write_rows, write_study

import genefunc
from genefunc.store.folders import FORMAT

HERE = Path(__file__).resolve().parent
TERM = term(10)
N_GENES = 150


def summarise(folder):
    """What the public interface finds in a results folder, as flat mappings."""
    results, answers = genefunc.open_results(folder), genefunc.open_answers(folder)
    labels, metrics = results.labels(), results.metrics()
    new = answers.term(TERM).candidates.query("not known").set_index("gene")["probability"][:10]
    best = new.index[0]
    summary = {
        "methods": {method: place for place, method in enumerate(results.methods)},
        "labels": {name: " ".join(labels.index[labels[name]]) for name in labels},
        "candidates": new,
        "predicted": answers.gene(best).predicted.set_index("term")["probability"],
        "evidence": answers.evidence(best, TERM).datasets.set_index("dataset")["share"],
    }
    for name, rows in metrics.groupby("set"):
        summary[f"auc on {name}"] = rows.groupby("method")["auc"].mean()
    for method in results.methods:
        scores = results.scores(method).astype(float)
        summary[f"{method}, mean of each term"] = scores.mean()
        summary[f"{method}, {best}"] = scores.loc[best]
    if (proteome := folder.parents[1] / "proteome/results").exists():
        summary |= summarise_proteome(proteome)
    return {name: pd.Series(values).to_dict() for name, values in summary.items()}


def summarise_proteome(folder):
    """The same for a genome that has only references. Format 1 has none."""
    results, answers = genefunc.open_results(folder), genefunc.open_answers(folder)
    first = answers.predictions().iloc[0]
    homologs = answers.evidence(first["gene"], first["term"]).homologs
    return {
        "proteome, first prediction": first[["gene", "term", "probability"]],
        "proteome, its homologs": homologs.set_index("homolog")["identity"],
        **{f"proteome, {m}": results.scores(m).astype(float).mean() for m in results.methods},
    }


def write_study_with_later_annotations(folder):
    study = write_study(folder, n_genes=N_GENES)
    header, *pairs = read_rows(folder / "annotations.tsv")
    write_rows(folder / "later.tsv", [header, *pairs])
    write_rows(folder / "annotations.tsv", [header, *(p for n, p in enumerate(pairs) if n % 8)])
    write_rows(folder / "test_genes.txt", [(gene(g),) for g in range(0, N_GENES, 5)])
    edit_study(study, evaluation={"test_genes": "test_genes.txt", "later_annotations": "later.tsv"})
    return study


def files_naming(places, folder):
    def text(file):
        if file.suffix == ".parquet":
            return pd.read_parquet(file).to_csv().encode()
        return file.read_bytes()

    files = filter(Path.is_file, folder.rglob("*"))
    return [file for file in files if any(bytes(place) in text(file) for place in places)]


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", 0
    return member


def main(destination=HERE):
    archive, expected = (destination / f"format-{FORMAT}.{end}" for end in ("tar.xz", "json"))
    if taken := [path for path in (archive, expected) if path.exists()]:
        sys.exit(f"{taken[0]} exists. A format's archive is made once, and never replaced.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "study")
        results = run_study(write_study_with_later_annotations(folder))
        run_study(write_proteome_study(Path(scratch, "proteome")))
        if leaks := files_naming([Path(scratch), ROOT, Path(sys.prefix)], Path(scratch)):
            sys.exit(f"{leaks[0].relative_to(scratch)} names a path of this machine.")
        summary = json.dumps(summarise(results.folder), indent=1)
        with tarfile.open(packed := Path(scratch, archive.name), "w:xz") as tar:
            for name in ("study", "proteome"):
                tar.add(Path(scratch, name), name, filter=anonymous)
        shutil.copyfile(packed, archive)
    expected.write_text(summary + "\n")
    print(f"Wrote {archive}, {archive.stat().st_size / 1000:.0f} kB, and {expected.name}.")


if __name__ == "__main__":
    main()

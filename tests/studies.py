"""Small generated studies, and a way to run them without Snakemake."""

from pathlib import Path

import numpy as np
import yaml

import genefunc
from genefunc.jobs.runner import run_job
from genefunc.launch.prepare import prepare
from genefunc.study.load import load_study

ROOT = Path(__file__).resolve().parents[1]
PAPER_METHODS = ["ensemble", "hier_bfs", "hier_mb", "svm", "naive_bayes"]

# Two branches under one root; 7 and 11 close diamonds, and 12 is too small for a net.
PARENTS = {
    1: [], 2: [1], 3: [1], 4: [2], 5: [2], 6: [3], 7: [4, 5], 8: [4], 9: [6], 10: [6], 11: [5, 6],
    12: [9],
}  # fmt: skip
DIRECT_GENES = {2: 6, 3: 8, 4: 7, 5: 6, 6: 9, 7: 12, 8: 14, 9: 10, 10: 26, 11: 9, 12: 4}

# Names that a spreadsheet would not take for text, and how each is to be written.
AWKWARD_NAMES = {
    **{name: f"'{name}" for name in ['"=1+1" x', '"open', " @x", "\uff1d1", "#N/A", "#div/0!"]},
    "\x00=1+1": "' =1+1",
    "a\u2028=1\tb": "a =1 b",
}


def term(number):
    return f"GO:{number:07d}"


def gene(number):
    return f"G{number:04d}"


def write_rows(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def read_rows(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def write_study(folder, n_genes=300, data_seed=0, **keys):
    """A study whose three datasets all carry signal. Every tenth gene is a test gene."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(data_seed)
    stanzas = [
        f"[Term]\nid: {term(n)}\nname: process {n}\nnamespace: biological_process\n"
        + "".join(f"is_a: {term(parent)}\n" for parent in parents)
        for n, parents in PARENTS.items()
    ]
    (folder / "go.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    genes = {n: rng.choice(n_genes, count, replace=False) for n, count in DIRECT_GENES.items()}
    pairs = [(gene(g), term(n)) for n, chosen in genes.items() for g in chosen]
    write_rows(folder / "annotations.tsv", [("gene", "term"), *pairs])
    write_rows(folder / "test_genes.txt", [(gene(g),) for g in range(0, n_genes, 10)])

    levels = rng.normal(size=(n_genes, 6))
    domains = {(gene(g), f"D{rng.integers(20)}") for g in rng.integers(n_genes, size=n_genes)}
    edges = {tuple(sorted(pair)) for pair in rng.integers(n_genes, size=(2 * n_genes, 2))}
    for n, chosen in genes.items():
        levels[chosen] += rng.normal(size=6)
        domains |= {(gene(g), f"D{n}") for g in chosen if rng.random() < 0.6}
        edges |= {tuple(sorted(pair)) for pair in rng.choice(chosen, (len(chosen), 2))}
    rows = [(gene(g), *row.round(3)) for g, row in enumerate(levels)]
    write_rows(folder / "levels.tsv", [("gene", *(f"tissue{n}" for n in range(6))), *rows])
    write_rows(folder / "domains.tsv", [("gene", "domain"), *sorted(domains)])
    links = [(gene(a), gene(b)) for a, b in sorted(edges) if a != b]
    write_rows(folder / "links.tsv", [("gene_a", "gene_b"), *links])

    study = {
        "ontology": "go.obo",
        "annotations": "annotations.tsv",
        "datasets": {
            "domains": {"kind": "sets", "path": "domains.tsv"},
            "levels": {"kind": "matrix", "path": "levels.tsv"},
            "links": {"kind": "network", "path": "links.tsv"},
        },
        "evaluation": {"test_genes": "test_genes.txt"},
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study | keys))
    return folder / "study.yaml"


def edit_study(path, **keys):
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | keys))


def run_jobs(study, out, threads=1, rules=None):
    """Run what is pending, or only the given rules, and return each job with its facts."""
    out.mkdir(parents=True, exist_ok=True)
    plan, _ = prepare(load_study(study), out)
    jobs = [job for job in reversed(plan.pending(out)) if rules is None or job.rule in rules]
    return [(job, run_job(job, out, threads)) for job in jobs]


def run_study(study, out=None, threads=1):
    out = out or study.parent / "results"
    run_jobs(study, out, threads)
    return genefunc.open_results(out)


def assert_same_scores(first, second):
    assert first.methods == second.methods
    for method in first.methods:
        assert first.scores(method).equals(second.scores(method)), method

"""Every feature, as each interface asks for it. Commands run among breadth_inputs.py's files."""

from typing import NamedTuple

RESULTS = "r = genefunc.open_results('results')"
ANSWERS = "a = genefunc.open_answers('results')"
ENZYME = "m = genefunc.open_enzyme_model('model')"
REFERENCE = "--taxon 9606 --ontology {go} --reference {reference} {labels} --search embedded"
LANGUAGE_MODEL = "facebook/esm2_t6_8M_UR50D"
READERS = [
    "GFF3", "GTF", "GPI", "GPAD", "UniProt", "eggNOG-mapper", "InterProScan", "PANNZER",
    "Trinotate", "HMMER", "OrthoFinder", "BLAST", "MITAB", "featureCounts", "Salmon", "HDF5",
]  # fmt: skip
CORRECT = """import pandas as pd
r = genefunc.open_results('results'); X = pd.read_parquet('scores.parquet').set_index('gene')
y = r.labels()[X.columns][r.training.labels.annotated]
c = genefunc.HierarchicalCorrector(r.annotations.ontology).set_output(transform='pandas')
c.fit(X.loc[y.index], y).transform(X).to_parquet('out.parquet')"""


class Feature(NamedTuple):
    """Whatever a feature writes is called `out`, with any ending.

    Attributes
    ----------
    resumes
        Whether `out` starts as a copy of the finished results.
    sizes
        The inputs that it has. `whole` is the large study, unless its results are given.
    is_generated
        Whether its inputs are breadth_generated.py's, which need no study and no data.
    """

    name: str
    cli: str = ""
    python: str = ""
    snakemake: str = ""
    resumes: bool = False
    sizes: tuple[str, ...] = ("small", "large")
    is_generated: bool = False


def run(name: str, study: str, snakemake: bool = True, **options: object) -> Feature:
    own = f"--configfile {study} --config out=out --cores {{cores}}" if snakemake else ""
    return Feature(name, f"run {study} --out out --cores {{cores}}", snakemake=own, **options)


def export(kind: str, options: str = "") -> Feature:
    return Feature(f"export {kind}", f"export results out --format {kind} {options}")


def read(name: str) -> Feature:
    """`check` reads a whole study, in which only this file is of the full size."""
    return Feature(f"read {name}", f"check {name}.yaml --out out", is_generated=True)


def annotate(name: str, proteins: str, options: str = "") -> Feature:
    command = f"annotate {proteins} {REFERENCE} --out out --cores {{cores}} {options}"
    return Feature(name, command, is_generated=True)


FEATURES = [
    Feature("help", "--help", sizes=("small",)),
    Feature("init", "init out.yaml --organism mouse", sizes=("small",)),
    Feature("check", "check {study} --out out"),
    run("first run", "{study}", snakemake=False, sizes=("small",)),
    run("run", "{study}", sizes=("small", "whole")),
    run("rerun, no change", "{study}", resumes=True),
    run("rerun, new annotations", "updated.yaml", resumes=True, sizes=("small", "whole")),
    run("rules", "rules.yaml", snakemake=False),
    run("network", "network.yaml", snakemake=False),
    Feature(
        "reproduce",
        "reproduce brenda_bayes --data {data} --out out --cores {cores}",
        sizes=("large",),
    ),
    annotate("annotate", "genome.faa"),
    annotate("language model", "sample.faa", f"--embedding {LANGUAGE_MODEL}"),
    run("ready vectors", "vectors.yaml", snakemake=False, is_generated=True),
    *map(read, READERS),
    Feature("prune", "prune out", resumes=True),
    Feature("show gene", "show results {gene}", f"{ANSWERS}; a.gene({{gene!r}})"),
    Feature("show term", "show results {term}", f"{ANSWERS}; a.term({{term!r}})"),
    Feature(
        "show evidence",
        "show results {gene} {term}",
        f"{ANSWERS}; a.evidence({{gene!r}}, {{term!r}})",
    ),
    Feature("predictions", python=f"{ANSWERS}; a.predictions()"),
    Feature("open results", python=RESULTS),
    Feature("scores, one term", python=f"{RESULTS}; r.scores(terms={{term!r}})"),
    Feature("scores", python=f"{RESULTS}; r.scores()"),
    Feature("labels", python=f"{RESULTS}; r.labels()"),
    Feature("metrics", python=f"{RESULTS}; r.metrics()"),
    Feature("predict", "predict results genes.txt", "genefunc.predict('results', 'genes.txt')"),
    *map(export, ["tsv", "xlsx", "gmt", "clusterprofiler", "topgo", "cafa"]),
    export("gaf", "--taxon 9606"),
    Feature("export slim", "export results out.tsv --slim slim.txt"),
    Feature(
        "correct",
        "correct scores.parquet --ontology {ontology} --labels labels.tsv --out out.parquet",
        CORRECT,
    ),
    Feature(
        "net", "net results {term} --out out.xdsl", f"{RESULTS}; genefunc.bayes_net(r, {{term!r}})"
    ),
    Feature(
        "enzyme build",
        "enzyme build {enzymes} --ec2go {ec2go} --out out",
        "genefunc.build_enzyme_model({enzymes!r}, {ec2go!r}).save('out')",
    ),
    Feature(
        "enzyme ask",
        "enzyme ask model substrate={ligand}",
        f"{ENZYME}; b = m.belief().observe('substrate', {{ligand!r}})\n"
        "b.posterior(3), b.summed(0.2), b.suggest(3)",
    ),
    Feature(
        "enzyme table",
        "enzyme table model proteins.tsv --out out.tsv",
        f"{ENZYME}; genefunc.classify_proteins(m, 'proteins.tsv').to_csv('out.tsv')",
    ),
]
MAKERS = {"results": "run", "model": "enzyme build"}
"""Folders that features read, and the feature whose `out` each is."""

import pytest
from studies import gene, run_jobs, write_rows, write_study

from genefunc import ListPredictor
from genefunc.launch.prepare import prepare
from genefunc.store.index import Index
from genefunc.study.load import load_study


def lightly_run(study):
    """Only the jobs that lists need: the others would take most of these tests' time."""
    out = study.parent / "results"
    run_jobs(study, out, rules={"views", "graph"})
    inputs = prepare(load_study(study), out)[0].target.inputs
    Index(inputs["tables"], inputs["parts"], "", []).save(out)
    return out


@pytest.fixture(scope="session")
def run():
    return lightly_run


@pytest.fixture(scope="session")
def predictor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    study = write_study(folder, genes="genes.tsv", mappings=["ids.tsv"], methods=["prior"])
    symbols = {61: "=1+1", 5: "DUR1,2", 6: "TF"}
    synonyms = {1: "alpha|twin", 2: "twin", 3: "HITS"}
    rows = [(gene(n), symbols.get(n, f"Sym{n}"), synonyms.get(n, ""), n + 1) for n in range(300)]
    write_rows(folder / "genes.tsv", [("gene", "symbol", "synonyms", "entrez"), *rows])
    ensembl = [(gene(n), f"ENSG{n:011d}") for n in range(300)]
    write_rows(folder / "ids.tsv", [("gene", "ensembl"), *ensembl])
    return ListPredictor(lightly_run(study))

import pandas as pd
import pytest
from carried import run_carried
from handmade import stanza
from studies import gene, read_rows, run_study, term, write_rows, write_study

from genefunc.report.answers import Answers

HOSTILE = {
    "symbol": '=1+1<img src=x onerror="window.ran=1">',
    "term": "@SUM(A1) </script><script>window.ran=1</script> $x^$",
    "domain": "<b>D10</b>",
}
REAL_NAMES = {
    5: "protein kinase activity",
    6: "apoptotic process",
    8: "positive regulation of phosphatidylinositol-trisphosphate-dependent signal transduction",
    11: "ion channel activity",
}


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def withheld():
    """Filled with the annotations that the first run lacked and the second has."""
    return []


@pytest.fixture(scope="session")
def answers(tmp_path_factory, withheld):
    """A study with awkward names that has been run twice, with more annotations the second time."""
    folder = tmp_path_factory.mktemp("study")
    study = write_study(folder, genes="genes.tsv", methods=["ensemble"])
    genes = pd.DataFrame({"gene": map(gene, range(300))})
    genes["symbol"] = [HOSTILE["symbol"], *(f"Sym{n}" for n in range(1, 300))]
    genes["synonyms"] = ["", "alpha|twin", "twin", "Sym1", *[""] * 296]
    write_rows(folder / "genes.tsv", [genes.columns, *genes.to_numpy()])
    for name, old, new in [
        ("go.obo", "process 9\n", f"{HOSTILE['term']}\n"),
        ("go.obo", "process 10\n", 'process 10\nsynonym: "tenth \\"step\\"" EXACT []\n'),
        *(("go.obo", f"process {n}\n", f"{name}\n") for n, name in REAL_NAMES.items()),
        ("domains.tsv", "D10\n", f"{HOSTILE['domain']}\n"),
    ]:
        (folder / name).write_text((folder / name).read_text().replace(old, new))

    header, *rows = read_rows(folder / "annotations.tsv")
    withheld += [row for row in rows if row[1] == term(10)][:5]
    earlier = [*(row for row in rows if row not in withheld), (gene(7), term(12))]
    write_rows(folder / "annotations.tsv", [header, *earlier])
    run_study(study)
    write_rows(folder / "annotations.tsv", [header, *rows, (gene(1), "GO:9999999")])
    return Answers(run_study(study))


@pytest.fixture(scope="session")
def doubted(tmp_path_factory):
    """A study with a gene that looks like those of term 8 and has only NOT annotations.

    One of them is for a term that no gene has. Every third annotation rests on an interaction.
    """
    folder, pseudo = tmp_path_factory.mktemp("doubted"), gene(301)
    study = write_study(folder, methods=["logistic"])
    rows = read_rows(folder / "annotations.tsv")[1:]
    members = [name for name, of in rows if of == term(8)]
    with (folder / "domains.tsv").open("a") as file:
        file.writelines(f"{name}\tfold{n}\n" for name in [*members, pseudo] for n in range(12))
    with (folder / "go.obo").open("a") as file:
        file.write(stanza(term(13), f"is_a: {term(12)}"))
    rows = [(*row, "IDA" if n % 3 else "IPI", "") for n, row in enumerate(rows)]
    rows += [(pseudo, term(n), "IKR", "NOT") for n in (4, 13)]
    write_rows(folder / "annotations.tsv", [("gene", "term", "evidence", "qualifier"), *rows])
    return Answers(run_study(study)), pseudo


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    """A study whose labels are another tool's predictions."""
    annotations = {"path": "annotations.tsv", "predicted_by": "PANNZER"}
    folder = tmp_path_factory.mktemp("imported")
    return Answers(run_study(write_study(folder, methods=["logistic"], annotations=annotations)))


@pytest.fixture(scope="session")
def new_genome(tmp_path_factory):
    """The answers of a genome with no annotations, and the hits and scores that they are from."""
    return run_carried(tmp_path_factory.mktemp("new_genome"))

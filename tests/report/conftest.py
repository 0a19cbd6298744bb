import pandas as pd
import pytest
from studies import gene, read_rows, run_study, term, write_rows, write_study

from genefunc.report.answers import Answers

HOSTILE = {
    "symbol": '=1+1<img src=x onerror="window.ran=1">',
    "term": "@SUM(A1) </script><script>window.ran=1</script> $x^$",
    "domain": "<b>D10</b>",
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
        ("domains.tsv", "D10\n", f"{HOSTILE['domain']}\n"),
    ]:
        (folder / name).write_text((folder / name).read_text().replace(old, new))

    header, *rows = read_rows(folder / "annotations.tsv")
    withheld += [row for row in rows if row[1] == term(10)][:5]
    earlier = [*(row for row in rows if row not in withheld), (gene(7), term(12))]
    write_rows(folder / "annotations.tsv", [header, *earlier])
    run_study(study)
    write_rows(folder / "annotations.tsv", [header, *rows])
    return Answers(run_study(study))

"""Damaged files give a result or a clear error, and the order of rows changes nothing."""

import os
import random
from contextlib import suppress

import pytest
from handmade import (
    CHILD,
    IDS,
    KINASE,
    OBO,
    OTHER,
    A,
    frame,
    gaf,
    gaf_row,
    read,
    read_data,
    text,
)

from genefunc.errors import GenefuncError

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 4))
PIECES = [
    b"\t",
    b"\n",
    b'"',
    b",",
    b";",
    b" ",
    b"#",
    b"!",
    b"\0",
    b"\xff",
    b"-",
    b"|",
    b"1e999",
    b"NA",
    b"\r",
    "²".encode(),
]
NUMBERED = list(enumerate(IDS))
LINKS = [(a, b, 100 + 7 * n) for n, a in NUMBERED for b in IDS[n + 1 : n + 4]]
BIOGRID = [
    f"{kind} Interactor {end}"
    for kind in ("Entrez Gene", "Systematic Name", "Official Symbol", "Organism ID")
    for end in "AB"
]
DATA = {
    "pairs": ("sets", text(("gene", "domain"), *((gene, f"d{n % 3}") for n, gene in NUMBERED))),
    "flags": ("sets", text(("gene", "u", "v"), *((gene, n % 2, 1) for n, gene in NUMBERED))),
    "sets.gmt": ("sets", text(("s", "", *IDS[:5]), ("t", "x", *IDS[3:]))),
    "scan": (
        "sets",
        text(
            *((g, "a" * 32, 9, "Pfam", "PF1", "x", 1, 5, 0.1, "T", "d", "IPR1", "y") for g in IDS)
        ),
    ),
    "dense": (
        "matrix",
        text(("gene", "u", "v"), *((g, n / 4, n**3) for n, g in NUMBERED * 2), separator=","),
    ),
    "long": (
        "matrix",
        text(("gene", "tissue", "value"), *((g, t, n / 3) for n, g in NUMBERED for t in "uv")),
    ),
    "edges": ("network", text(("a", "b", "weight", "type"), *((*link, "binds") for link in LINKS))),
    "string": (
        "network",
        text(
            ("protein1", "protein2", "fusion", "combined_score"),
            *((*link, 900) for link in LINKS),
            separator=" ",
        ),
    ),
    "blast": (
        "network",
        text(*((a, b, 5.5, 9, 3, 0, 1, 9, 1, 9, 1e-9, bits) for a, b, bits in LINKS)),
    ),
    "biogrid": (
        "network",
        text(
            (*BIOGRID, "Experimental System", "Experimental System Type"),
            *((a, b, "-", "-", "p", "q", 1, 1, "x", "genetic") for a, b, _ in LINKS),
        ),
    ),
}
OTHERS = {
    "obo": ("go.obo", OBO),
    "gaf": ("labels.txt", gaf(gaf_row(A, CHILD, "NOT"), gaf_row("P1", KINASE, symbol="Fos"))),
    "table": (
        "labels.txt",
        text(("gene", "term", "evidence", "date"), *((g, CHILD, "IDA", "2019-01-02") for g in IDS)),
    ),
    "matrix": ("labels.txt", text(("gene", CHILD, OTHER), *((g, n % 2, 1) for n, g in NUMBERED))),
    "genes": (
        "genes.tsv",
        text(("gene", "symbol", "synonyms"), *((g, f"S{n}", f"a{n}|b") for n, g in NUMBERED)),
    ),
    "gene_info": (
        "genes.tsv",
        text(
            ("#tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs"),
            *((10090, n, f"S{n}", "-", "-", g) for n, g in NUMBERED),
        ),
    ),
    "mapping": ("map.tsv", text(("gene", "protein"), *((g, f"P{n}") for n, g in NUMBERED))),
    "tests": ("test.txt", text(*([gene] for gene in IDS[:4]))),
}


def damaged(content, rng):
    data = bytearray(content.encode())
    for _ in range(rng.choice([1, 1, 2, 5, 20])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 1, 8, 40, len(data)])
        data[start:end] = rng.choice([*PIECES, b"", data[: rng.randrange(40)]])
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*DATA, *OTHERS])
def test_damage_gives_a_result_or_a_clear_error(tmp_path, name):
    def reading(change, study):
        if name in DATA:
            return read_data(tmp_path, DATA[name][0], change(DATA[name][1]), name, study=study)
        files = dict([OTHERS["mapping"], OTHERS["tests"]]) | {
            OTHERS[name][0]: change(OTHERS[name][1])
        }
        return read(tmp_path, files, mappings="map.tsv", evaluation={"test_genes": "test.txt"})

    assert len(reading(str, {}).terms)
    rng = random.Random(name)
    for number in range(ROUNDS):
        with suppress(GenefuncError):
            inputs = reading(
                lambda content: damaged(content, rng), {"genes": None} if number % 2 else {}
            )
            for dataset in inputs.datasets.values():
                assert dataset.values.shape == (len(dataset.genes), len(dataset.features))
                assert dataset.genes.is_monotonic_increasing and dataset.features.is_unique
                assert dataset.genes.isin(inputs.genes.index).all()


@pytest.mark.parametrize("name", DATA)
def test_the_order_of_rows_changes_nothing(tmp_path, name):
    kind, content = DATA[name]
    header, *rows = content.splitlines(keepends=True)
    random.Random(0).shuffle(rows)
    first, second = (
        read_data(tmp_path, kind, c, name) for c in (content, "".join([header, *rows]))
    )
    assert frame(first).equals(frame(second))

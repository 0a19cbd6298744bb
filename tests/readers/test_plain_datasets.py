"""A table of no named format is read rightly, or each way to read it is offered and works."""

import numpy as np
import pandas as pd
import pytest
import yaml
from handmade import IDS, SYMBOLS, A, B, C, D, cells, frame, read_data, refused, said, text

from genefunc.errors import GenefuncError

OPEN = {"genes": None}
STUDIES = pytest.mark.parametrize("study", [{}, OPEN], ids=["gene table", "none"])
NUMBERED = list(enumerate(IDS))
LINKS = [(a, b, round(0.1 + n / 20, 2)) for n, a in NUMBERED for b in IDS[n + 1 : n + 4]]
WEIGHTS = {key: w for a, b, w in LINKS for key in [(a, b), (b, a)]}
MEMBERS = {(gene, f"d{n % 3}"): 1 for n, gene in NUMBERED}
SYMBOL = {gene: f"S{chr(97 + n)}" for n, gene in NUMBERED} | dict(
    zip(IDS, SYMBOLS[:10], strict=False)
)


def readings(folder, kind, content, doubt, study):
    """The inputs under each entry that the error prints."""
    with pytest.raises(GenefuncError, match=doubt) as error:
        read_data(folder, kind, content, study=study)
    entries = [line for line in str(error.value).splitlines() if line.startswith("  data:")]
    keys = [yaml.safe_load(entry)["data"] for entry in entries]
    return [
        read_data(folder, k.pop("kind"), content, k.pop("path"), study=study, **k) for k in keys
    ]


@STUDIES
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("gene1 gene2 cor pvalue", lambda a, b, w: (a, b, w, 0.001)),
        ("p.adj from to n rho", lambda a, b, w: (0.01, a, b, 24, w)),
        ("source interaction target weight", lambda a, b, w: (a, "pp", b, w)),
        ("a b source pubmed lod", lambda a, b, w: (a, b, "IntAct", 15649475, w)),
        ("", lambda a, b, w: (a, SYMBOL[a], b, SYMBOL[b], w)),
        ("", lambda a, b, w: (a, "binds", b, w)),
        ("", lambda a, b, w: (a, "binds", b, "checked", w)),
    ],
)
def test_an_edges_partner_and_weight_are_found(tmp_path, header, row, study):
    content = text(header.split(), *(row(*link) for link in LINKS))
    inputs = read_data(tmp_path, "network", content, study=study)
    assert cells(inputs) == WEIGHTS
    if "pubmed" in header:
        assert "column 3 (source)" in (notes := said(inputs, "datasets.data"))
        assert "column 4 (pubmed)" in notes


@STUDIES
@pytest.mark.parametrize("header", [("gene", "weight"), ("gene", "x"), ()])
@pytest.mark.parametrize("scale", [1, 1000])
def test_weights_never_become_genes(tmp_path, header, scale, study):
    rows = [(a, w if scale == 1 else int(w * scale)) for a, _, w in LINKS]
    with refused("data.txt: .*partners"):
        read_data(tmp_path, "network", text(header, *rows), study=study)


@STUDIES
def test_unclear_weights_are_asked_about(tmp_path, study):
    ones = dict.fromkeys(WEIGHTS, 1)
    content = text(("a", "b", "fold", "z"), *((*link, 2.5) for link in LINKS))
    found = readings(tmp_path, "network", content, "could be in any of", study)
    assert list(map(cells, found)) == [WEIGHTS, dict.fromkeys(WEIGHTS, 2.5), ones]

    content = text(*((a, b, 1e-30) for a, b, _ in LINKS), (A, IDS[-1], 5.2))
    kept, every = readings(tmp_path, "network", content, "looks like E-values", study)
    assert cells(kept) == ones and (A, IDS[-1]) in cells(every)

    content = text(("a", "b", "score"), *((a, b, f"0.01;{w}") for a, b, w in LINKS))
    found = readings(tmp_path, "network", content, "lists of weights.* line 2", study)
    assert list(map(cells, found)) == [ones, WEIGHTS]


@STUDIES
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("gene symbol domain", lambda g, d: (g, SYMBOL[g], d)),
        ("gene domain_name domain", lambda g, d: (g, f"The {d}, a fold", d)),
        ("gene database domain start end", lambda g, d: (g, "Pfam", d, int(g[-2:]), 90)),
        ("domain gene score", lambda g, d: (d, g, 20.5)),
    ],
)
def test_a_pairs_feature_is_found(tmp_path, header, row, study):
    content = text(header.split(), *(row(*pair) for pair in MEMBERS))
    assert cells(read_data(tmp_path, "sets", content, study=study)) == MEMBERS


@STUDIES
def test_unclear_features_are_asked_about(tmp_path, study):
    rows = [(g, f"d{n % 3}", 11 + n % 2) for n, g in NUMBERED]
    found = readings(tmp_path, "sets", text(("gene", "domain", "module"), *rows), "any of", study)
    assert list(map(cells, found)) == [MEMBERS, {(g, str(module)): 1 for g, _, module in rows}]

    content = text(("gene", "domain", "evalue"), *((*pair, 1e-9) for pair in MEMBERS), (A, "d1", 3))
    found = readings(tmp_path, "sets", content, "looks like E-values", study)
    assert list(map(cells, found)) == [MEMBERS, MEMBERS | {(A, "d1"): 1}]

    content = text(("gene", "domains"), *((g, f"{d},Zn_fold") for g, d in MEMBERS))
    split, whole = readings(tmp_path, "sets", content, "seems to hold lists", study)
    assert cells(split) == MEMBERS | {(g, "Zn_fold"): 1 for g in IDS}
    assert frame(whole).shape == (12, 3)


def test_names_with_commas_are_no_lists(tmp_path):
    names = ["Zinc finger, C2H2 type", "Kinase, N-terminal", "Zinc finger, N-terminal"]
    content = text(("gene", "domain"), *((g, names[n % 3]) for n, g in NUMBERED))
    assert set(frame(read_data(tmp_path, "sets", content))) == set(names)


LEVELS = pd.DataFrame(np.random.default_rng(0).random((12, 3)).round(3), IDS, ["ID1", "ID2", "ID3"])


@STUDIES
def test_a_length_or_a_total_among_samples_is_asked_about(tmp_path, study):
    table = LEVELS.assign(Length=range(12), total=LEVELS.sum(axis=1)).rename_axis("Name")
    without, every = readings(tmp_path, "matrix", table.to_csv(), "Length.*total", study)
    np.testing.assert_allclose(frame(without), LEVELS, rtol=1e-6)
    assert frame(every).shape == (12, 5)


@STUDIES
def test_samples_in_rows_are_never_averaged(tmp_path, study):
    rows = [(g, s, v, 2 * v, 3 * v) for (g, s), v in LEVELS.stack().items()]
    content = text(("Gene", "Tissue", "TPM", "pTPM", "nTPM"), *rows)
    for times, inputs in enumerate(readings(tmp_path, "matrix", content, "values could", study), 1):
        np.testing.assert_allclose(frame(inputs), times * LEVELS, rtol=1e-6)


def test_a_sample_that_is_mostly_text_is_not_dropped(tmp_path):
    table = LEVELS.assign(u=["low"] * 8 + [0.5] * 4)
    with refused("line 2: 'low' in column 5"):
        read_data(tmp_path, "matrix", table.to_csv())


@pytest.mark.parametrize(("is_long", "study"), [(False, OPEN), (True, {})])
@pytest.mark.parametrize("scale", ["counts", "tpm", "logs"])
def test_isoforms_amounts_are_summed_and_their_logs_averaged(tmp_path, scale, is_long, study):
    rng = np.random.default_rng(0)
    index = pd.Index([f"{gene}.t{n}" for gene in IDS for n in (1, 2)], name="gene")
    tpm = pd.DataFrame(rng.lognormal(3, 2, (24, 3)).round(2), index, ["u", "v", "w"])
    tpm.iloc[1] = tpm.iloc[0]
    table = {"counts": tpm.round().astype(int), "tpm": tpm, "logs": np.log2(1 + tpm)}[scale]
    sums = table.groupby(np.repeat(IDS, 2)).sum()
    expected = {"counts": np.log2(1 + sums / sums.sum() * 1e6), "tpm": np.log2(1 + sums)}
    # A row that is repeated counts once.
    table = pd.concat([table, table[:3]]).sample(frac=1, random_state=0)
    table = table.stack().rename_axis(["gene", "tissue"]).rename("level") if is_long else table
    found = frame(read_data(tmp_path, "matrix", table.to_csv(), study=study))
    np.testing.assert_allclose(found, expected.get(scale, sums / 2), rtol=1e-5)
    keys = {"join_rows": "mean", "transform": "none"}
    found = frame(read_data(tmp_path, "matrix", table.to_csv(), study=study, **keys))
    np.testing.assert_allclose(found, sums / 2, rtol=1e-5)


@STUDIES
def test_isoforms_unite_their_sets_and_have_no_edge_between_them(tmp_path, study):
    rows = [(f"{g}.t{1 + n % 2}", d) for n, (g, d) in enumerate(MEMBERS)] + [(f"{A}.t2", "d1")]
    assert cells(read_data(tmp_path, "sets", text(*rows), study=study)) == MEMBERS | {(A, "d1"): 1}
    rows = [(f"{A}.t1", f"{A}.t2"), *((f"{A}.t2", f"{g}.t1") for g in (B, C, D))]
    found = cells(read_data(tmp_path, "network", text(*rows), study=study))
    assert {partner for gene, partner in found if gene == A} == {B, C, D}


def test_totals_missing_names_and_transferrin(tmp_path):
    content = text(("TF", "d0"), *MEMBERS, ("NA", "d0"), ("Total", "d0"))
    found = frame(read_data(tmp_path, "sets", content, study=OPEN))
    assert found.index.tolist() == [*IDS, "TF"]

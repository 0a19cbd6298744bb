import gzip

import pytest
from enzymes import ENZYMES, brenda_json, brenda_text, ec2go, enzyme_dat, go
from handmade import IDS, gaf, gaf_row, refused, stanza, text, write

from genefunc import build_enzyme_model
from genefunc.model.ligands import feature_key, plain_name
from genefunc.readers import limits
from genefunc.readers.enzymes.databases import read_ec2go, read_enzymes
from genefunc.readers.tables import lines
from genefunc.readers.tables.plain import open_log


def facts(folder, content):
    (folder / "source.gz").write_bytes(gzip.compress(content.encode()))
    return set(read_enzymes(open_log(folder / "source.gz")).itertuples(index=False, name=None))


def test_all_three_sources_give_the_same_facts(tmp_path, monkeypatch):
    expected = facts(tmp_path, enzyme_dat())
    assert {fact[1:] for fact in expected if fact[0] == "1.1.1.1"} == {
        ("name", "Enzyme 1.1.1.1"), ("substrate", "ethanol"), ("substrate", "NAD+"),
        ("product", "ethanal"), ("product", "NADH"), ("metal", "zinc"),
    }  # fmt: skip
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", 25)
    for content in (brenda_text(), brenda_text().replace("\n", "\r\n"), brenda_json()):
        assert facts(tmp_path, content) == expected


def test_json_may_be_one_long_line_with_nulls(tmp_path, monkeypatch):
    expected = facts(tmp_path, enzyme_dat()) - {("1.1.1.2", "name", "Enzyme 1.1.1.2")}
    content = brenda_json().replace("\n", "").replace("[]", "null")
    content = content.replace('"Enzyme 1.1.1.2"', "null")
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", 25)
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100)
    assert facts(tmp_path, content) == expected | {("1.1.1.2", "name", "")}
    monkeypatch.setattr(limits, "JSON_CHARACTERS", 100)
    with refused("over 100 characters"):
        facts(tmp_path, content)


def test_brenda_remarks_are_no_part_of_a_name(tmp_path):
    content = """ID\t1.1.1.1
SP\t#1# 2 (R)-lactate +
\ta quinone = ? + (1<->1)-ceramide (#1# a + b = c <1>) |#1# slow <1>| {ir} <1>
NSP\t#2# more = more {} <3>
IN\t#1#
\t5,5'-dithiobis(2-nitrobenzoate) <4,
\t5>
LO\t#1# cytosol <1>
///
ID\t 1.1.1.2 (transferred to EC 1.1.1.1)
RN\told
///
"""
    assert {fact[1:] for fact in facts(tmp_path, content)} == {
        ("substrate", "(R)-lactate"), ("substrate", "quinone"), ("product", "(1<->1)-ceramide"),
        ("inhibitor", "5,5'-dithiobis(2-nitrobenzoate)"), ("localisation", "cytosol"),
    }  # fmt: skip


def test_enzyme_lists_reactions_and_breaks_lines_at_hyphens(tmp_path):
    content = "ID   1.1.1.1\nCA   (1) An X = 2-\nCA   oxo acid.\n"
    content += "CA   (2) Y = H(2)O.\nCF   Zn(2+) or FAD.\n//\n"
    names = {name for _, factor, name in facts(tmp_path, content) if factor != "name"}
    assert names == {"X", "2-oxo acid", "Y", "H2O", "zinc", "FAD"}


def test_spellings_meet_and_different_compounds_do_not():
    def keys(factor, *names):
        return {feature_key(factor, plain_name(factor, name)) for name in names}

    assert len(keys("metal", "Zn2+", "zinc", "Zn(2+)", "ZN", "Zn(II)", "Zn\xb2\u207a")) == 1
    assert len(keys("substrate", "H2O", "H\u2082O", "h2o.")) == 1
    assert len(keys("substrate", "caf\xe9stol", "cafe\u0301stol")) == 1
    assert len(keys("substrate", "D-glucose 6-phosphate", "a d-glucose-6-phosphate")) == 1
    assert len(keys("metal", "CO", "Co", "CO2")) == 3
    different = "NAD(P)H", "NADPH", "(-)-camphor", "(+)-camphor", "camphor", "Cl-", "Cl"
    assert len(keys("substrate", *different)) == len(different)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (brenda_text()[:-5], "cut short"),
        (brenda_text().replace("///\n", "", 1), r"line \d+: an entry begins"),
        (enzyme_dat()[:-3], "cut short"),
        (brenda_json()[:500], r"line \d+: is not sound JSON"),
        ('{"a": 1}', "under `data`"),
        ('{"data": {"1.1.1.1": {"reaction": [{"educts": ["A"]}]}}}', "has no reaction"),
        (ec2go(), "neither BRENDA"),
        ("", "is empty"),
    ],
    ids=range(8),
)
def test_a_damaged_source_is_refused(tmp_path, content, message):
    with refused(message):
        facts(tmp_path, content)


def test_ec2go_may_have_no_break_spaces(tmp_path):
    (tmp_path / "ec2go").write_text("EC:1 > GO:an activity ; GO:0016491".replace(" ", "\xa0"))
    assert read_ec2go(open_log(tmp_path / "ec2go")).iloc[0].tolist() == [
        "1",
        "GO:0016491",
        "an activity",
    ]


@pytest.mark.parametrize("lost", [3, 12])
def test_an_ec2go_that_is_cut_short_is_refused(tmp_path, lost):
    (tmp_path / "ec2go").write_text(ec2go()[:-lost])
    with refused("line 11: is not a line of ec2go"):
        read_ec2go(open_log(tmp_path / "ec2go"))


def test_unmapped_enzymes_are_counted_and_strays_are_not_implied(tmp_path, files):
    strays = "EC:1.1.3 > GO:one oxidase activity ; GO:0100001\nEC:1.1.3 > GO:two ; GO:0100002\n"
    (tmp_path / "ec2go").write_text(ec2go(list(ENZYMES)[1:]) + strays)
    model = build_enzyme_model(files[0], tmp_path / "ec2go")
    assert "Dropped 1 that ec2go does not map (1.1.1.1)." in model.notes
    assert model.terms.loc[["1.1.1", "1.1.3"], "go"].tolist() == [go("1.1.1"), ""]


def test_a_study_adds_its_sets_and_an_ontology_its_ancestors(tmp_path, files):
    top, dehydrogenase, oxidase = "GO:0900000", go("1.1.1.1"), go("1.1.3.2")
    obo = stanza(top) + "".join(stanza(t, f"is_a: {top}") for t in (dehydrogenase, oxidase))
    rows = [gaf_row(g, dehydrogenase) for g in IDS[:3]] + [gaf_row(g, oxidase) for g in IDS[3:6]]
    domains = text(("gene", "domain"), *((g, f"PF{n // 3}") for n, g in enumerate(IDS)))
    study = write(tmp_path, {"go.obo": obo, "labels.txt": gaf(*rows), "base.tsv": domains})
    model = build_enzyme_model(*files, ontology=tmp_path / "go.obo", study=study)
    belief = model.belief().observe("substrate", "ethanol")
    assert belief.observe("base", "PF0").best == "1.1.1.1"
    assert belief.observe("base", "pf1").best == "1.1.3.2"
    # An enzyme none of whose genes is known does not thereby lack the domain.
    having, lacking = model.beta(model.feature("base", "PF0"))
    assert (having / (having + lacking))[-1] == pytest.approx(0.5)
    below = belief.posterior()["probability"][["1.1.1.1", "1.1.3.2"]].sum()
    assert belief.summed().at[top, "probability"] == pytest.approx(below)


@pytest.mark.parametrize("content", ["ID\t1.1.1.1\nSP\ta\n" + "\tb\n" * 99, "ID   1.1.1.1\n" * 99])
def test_an_endless_record_is_refused(tmp_path, monkeypatch, content):
    monkeypatch.setattr(limits, "ENTRY_LINES", 50)
    with refused("over 50 lines in a record"):
        facts(tmp_path, content)

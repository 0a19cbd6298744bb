"""Datasets that restate the labels are refused, and each dataset's origin is recorded."""

import numpy as np
import pandas as pd
import pytest
from handmade import IDS, OBO, ROOT, read, read_data, refused, stanza, text

from genefunc.model.go import ASPECTS
from genefunc.model.inputs import study_origins
from genefunc.model.origins import related_evidence

GENES = [f"g{n:03d}" for n in range(120)]
LEAVES = [f"GO:{n:07d}" for n in range(20, 32)]
BRANCHES = [f"GO:{n:07d}" for n in range(10, 16)]
ONTOLOGY = OBO + "".join(
    [stanza(term, f"is_a: {ROOT}") for term in BRANCHES]
    + [stanza(term, f"is_a: {BRANCHES[n // 2]}") for n, term in enumerate(LEAVES)]
)
RANDOM = np.random.default_rng(0)
DIRECT = pd.DataFrame(RANDOM.random((120, 18)) < 0.12, GENES, LEAVES + BRANCHES)
PROPAGATED = pd.DataFrame(
    {b: DIRECT[[b, *LEAVES[2 * n : 2 * n + 2]]].any(axis=1) for n, b in enumerate(BRANCHES)}
)
TEST_GENES = GENES[::5]


def pairs(table):
    return text(*(pair for pair, has in table.stack().items() if has))


def reading(folder, table, kind="sets", terms=None, **keys):
    table = table.set_axis([f"set{j}x" for j in range(table.shape[1])], axis=1)
    files = {
        "genes.tsv": "\n".join(GENES),
        "go.obo": ONTOLOGY,
        "labels.txt": pairs(DIRECT),
        "base.tsv": text(*((gene, "PF00001") for gene in GENES)),
        "test.txt": "\n".join(TEST_GENES),
    }
    study = {"evaluation": {"test_genes": "test.txt"}, "terms": terms or {}}
    content = pairs(table) if kind == "sets" else table.astype(int).to_csv()
    return read_data(folder, kind, content, files=files, study=study, **keys)


RESTATED = {
    "direct": DIRECT[BRANCHES],
    "propagated": PROPAGATED,
    "half of the genes": DIRECT[:60],
    "test genes blanked": DIRECT.mul(~DIRECT.index.isin(TEST_GENES), axis=0),
    "test genes alone": PROPAGATED.loc[TEST_GENES],
    "among a few others": pd.concat([DIRECT, ~DIRECT[LEAVES]], axis=1),
}


@pytest.mark.parametrize("kind", ["sets", "matrix"])
@pytest.mark.parametrize("name", RESTATED)
def test_the_annotations_under_other_names_are_refused(tmp_path, name, kind):
    with refused(r"data.txt: restates the annotations.*set\d+x is GO:"):
        reading(tmp_path, RESTATED[name], kind)


@pytest.mark.parametrize("kind", ["sets", "matrix"])
def test_sets_that_only_predict_the_labels_pass(tmp_path, kind):
    noisy = DIRECT ^ (np.random.default_rng(1).random(DIRECT.shape) < 0.04)
    assert "data" in reading(tmp_path, noisy, kind).datasets
    assert "data" in reading(tmp_path, pd.concat([noisy, PROPAGATED], axis=1), kind).datasets


def test_keep_terms_allows_only_the_terms_that_are_not_predicted(tmp_path):
    keys = {"terms": {"only": LEAVES[:6]}, "keep_terms": True}
    assert "data" in reading(tmp_path, DIRECT[LEAVES[6:]], **keys).datasets
    with refused("restates the annotations"):
        reading(tmp_path, DIRECT[LEAVES[:6]], **keys)


@pytest.mark.parametrize(
    ("features", "keys", "expected"),
    [
        (["PF00069", "IPR000719", "Kinase (SM00220)"], {}, ["sequence"]),
        (["MP:0000600", "OMIM:603523"], {}, ["phenotypes"]),
        (["PF00069", "HP:0000118"], {}, ["phenotypes", "sequence"]),
        (["PF00069", "complex 7"], {}, ["sequence", "unknown"]),
        (["nucleolus", "bud neck"], {}, ["unknown"]),
        (["nucleolus", "bud neck"], {"origin": "Localisation"}, ["localisation"]),
    ],
)
def test_an_origin_is_told_from_the_features_or_stated(tmp_path, features, keys, expected):
    content = text(*((gene, features[n % len(features)]) for n, gene in enumerate(IDS)))
    inputs = read_data(tmp_path, "sets", content, **keys)
    assert list(inputs.datasets["data"].origins) == expected
    assert study_origins(inputs.sources) == {"sequence", *expected}


def test_evidence_is_related_to_all_that_an_origin_could_be(tmp_path):
    process, component = ASPECTS["P"], ASPECTS["C"]
    specific = {"IDA", "IPI", "IMP", "IEP", "ISS", "ISM", "ISO", "IBA"}
    domains = study_origins(read(tmp_path).sources)
    assert related_evidence(domains, process) & specific == {"ISS", "ISM", "ISO", "IBA"}
    assert related_evidence(["interactions", "expression"], process) & specific == {"IPI", "IEP"}
    assert related_evidence(["phenotypes"], process) & specific == {"IMP"}
    assert specific - related_evidence(["unknown"], process) == {"IDA"}
    assert "IDA" in related_evidence(["unknown"], component)
    assert "IDA" not in related_evidence(["localisation"], process)

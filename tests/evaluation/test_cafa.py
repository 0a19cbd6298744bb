import numpy as np
import pandas as pd
import pytest

from genefunc.evaluation.cafa import Cafa, information_accretion
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology


def random_labels(rng, n_genes=60, n_terms=30):
    ids = [f"GO:{i:07}" for i in range(n_terms)]
    aspects = ["biological_process", "molecular_function"] * (n_terms // 2)
    terms = pd.DataFrame({"name": ids, "aspect": aspects, "do_not_annotate": False}, ids)
    edges = {(ids[i], ids[p]) for i in range(2, n_terms) for p in rng.choice(range(i % 2, i, 2), 2)}
    ontology = Ontology.from_edges(terms, pd.DataFrame(sorted(edges), columns=["child", "parent"]))
    genes = pd.Index([f"g{i:02}" for i in range(n_genes)])
    rows = {"gene": rng.choice(genes, 120), "term": [*ids[2:], *rng.choice(ids[2:], 122 - n_terms)]}
    return Labels.of(genes, ontology, pd.DataFrame({**rows, "evidence": "IDA", "date": pd.NaT}))


def by_cafaeval(folder, labels, weights, scores):
    from cafaeval.evaluation import cafa_eval

    edges = labels.ontology.edges
    stanzas = [
        f"[Term]\nid: {term}\nname: {term}\nnamespace: {aspect}\n"
        + "".join(f"is_a: {parent}\n" for parent in edges.loc[edges["child"] == term, "parent"])
        for term, aspect in labels.ontology.terms["aspect"].items()
    ]
    (folder / "go.obo").write_text("\n".join(stanzas))
    (folder / "predictions").mkdir()
    plain = {"sep": "\t", "header": False}
    scores.T.stack().astype(float).to_csv(folder / "predictions/ours.tsv", **plain)
    labels.annotations[["gene", "term"]].to_csv(folder / "truth.tsv", index=False, **plain)
    pd.Series(weights, labels.ontology.ids).to_csv(folder / "ia.tsv", **plain)
    paths = [str(folder / name) for name in ("go.obo", "predictions", "truth.tsv", "ia.tsv")]
    curves, _ = cafa_eval(*paths, no_orphans=True, th_step=0.001)
    return curves.groupby("ns").agg({"f": "max", "f_w": "max", "s_w": "min"})


@pytest.mark.parametrize(("seed", "highest"), [(0, 1), (1, 1), (2, 0.02)])
def test_fmax_and_smin_equal_cafaeval(tmp_path, seed, highest):
    rng = np.random.default_rng(seed)
    labels = random_labels(rng)
    modelled = labels.ontology.ids[2:][rng.random(28) < 0.8]
    truth = labels.columns(modelled).toarray().T
    scores = highest * (0.3 * truth + 0.7 * rng.random(truth.shape) ** 3)
    scores = (scores * (rng.random(len(labels.genes)) < 0.9)).round(3).astype(np.float32)
    weights = information_accretion(labels, labels.ontology)

    ours = Cafa(labels, np.arange(len(labels.genes)), weights).measure(scores, modelled, True)

    theirs = by_cafaeval(tmp_path, labels, weights, pd.DataFrame(scores, modelled, labels.genes))
    assert ours["aspect"].tolist() == theirs.index.tolist()
    assert ours[["fmax", "weighted_fmax", "smin"]].to_numpy() == pytest.approx(theirs.to_numpy())


def test_information_accretion_follows_its_definition():
    labels = random_labels(np.random.default_rng(3))
    members, parents = labels.matrix.toarray(), labels.ontology.parents.toarray()
    expected = [
        np.log2((1 + members[:, row].all(axis=1).sum()) / (1 + members[:, term].sum()))
        for term, row in enumerate(parents)
    ]
    assert information_accretion(labels, labels.ontology)[2:] == pytest.approx(expected[2:])


def test_margins_need_not_lie_between_zero_and_one():
    labels = random_labels(np.random.default_rng(4))
    terms = labels.ontology.ids[2:]
    margins = np.where(labels.columns(terms).toarray().T, -3, -7).astype(np.float32)
    cafa = Cafa(labels, np.arange(60), information_accretion(labels, labels.ontology))
    assert cafa.measure(margins, terms, False)["fmax"].tolist() == [1, 1]

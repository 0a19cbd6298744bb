import numpy as np
import pandas as pd
import pytest
from studies import PARENTS, gene, read_rows, term, write_rows, write_study

from genefunc import HierarchicalCorrector
from genefunc.bayes import estimator
from genefunc.cli import correct
from genefunc.cli.main import main

HIERARCHY = {term(child): [term(n) for n in above] for child, above in PARENTS.items()}


class Files:
    def __init__(self, folder):
        self.folder = write_study(folder).parent
        genes = pd.Index([gene(n) for n in range(300)], name="gene")
        self.labels = pd.DataFrame(False, genes, list(HIERARCHY))
        for name, annotated in read_rows(folder / "annotations.tsv")[1:]:
            self.labels.loc[name, annotated] = True
        for child in reversed(HIERARCHY):
            for parent in HIERARCHY[child]:
                self.labels[parent] |= self.labels[child]
        noise = np.random.default_rng(0).normal(0.3, 0.12, self.labels.shape)
        self.scores = (0.25 * self.labels + noise).clip(0.01, 1).round(3)

    def pairs(self):
        return [(*pair, score) for pair, score in self.scores.stack().items()]

    def run(self, scores, *options, out="out.tsv"):
        path = self.folder / "scores.txt"
        scores.to_csv(path) if isinstance(scores, pd.DataFrame) else write_rows(path, scores)
        files = {"--ontology": "go.obo", "--labels": "annotations.tsv", "--out": out}
        given = [part for key, name in files.items() for part in (key, str(self.folder / name))]
        return main(["correct", str(path), *given, *options])

    def matrix(self, scores, *options):
        assert self.run(scores, "--format", "matrix", "--force", *options) == 0
        return pd.read_csv(self.folder / "out.tsv", sep="\t", index_col=0)


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


def test_a_matrix_and_a_cafa_submission_give_what_the_estimator_gives(files):
    known = files.labels.astype(int).mask(~files.labels.any(axis=1), -1, axis=0)
    expected = HierarchicalCorrector(HIERARCHY).fit_transform(files.scores, known)
    head = [("AUTHOR Team",), ("MODEL 1",), ("KEYWORDS sequence alignment, ortholog.",)]
    for scores in (files.scores, files.pairs(), [*head, *files.pairs()[::-1], ("END",)]):
        np.testing.assert_allclose(files.matrix(scores), expected, atol=1e-5)
    assert correct.METHODS == estimator.METHODS


def test_a_list_of_held_out_genes_makes_the_unannotated_negatives(files):
    write_rows(files.folder / "held.txt", [(name,) for name in files.scores.index[:200]])
    found = files.matrix(files.scores, "--held-out", str(files.folder / "held.txt"))
    model = HierarchicalCorrector(HIERARCHY).fit(files.scores[:200], files.labels[:200])
    np.testing.assert_allclose(found, model.predict_proba(files.scores), atol=1e-5)


@pytest.mark.parametrize("options", [[], ["--method", "net", "--labelling"]])
def test_cafa_rows_hold_every_ancestor_at_least_as_high(files, options):
    leaves = [row for row in files.pairs() if row[1] > term(6) and row[2] > 0.4]
    assert files.run(leaves, "--min-probability", "0.05", *options) == 0
    found = {(g, t): float(p) for g, t, p in read_rows(files.folder / "out.tsv")}
    assert len(found) > 500 and min(found.values()) >= 0.05 and max(found.values()) <= 1
    assert all(found[g, parent] >= p for (g, t), p in found.items() for parent in HIERARCHY[t])


@pytest.mark.parametrize("out", ["out.parquet", "out.csv", "out.csv.gz"])
def test_the_outputs_name_chooses_its_format(files, out):
    expected, path = files.matrix(files.scores, "--method", "cap"), files.folder / out
    assert files.run(files.scores, "--method", "cap", out=out) == 0
    found = (pd.read_parquet if out.endswith("parquet") else pd.read_csv)(path).set_index("gene")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_unknown_terms_and_missing_and_constant_scores_are_reported(files, capsys):
    scores = files.scores.assign(**{"GO:0999999": 0.5, term(8): 0.2})
    scores.iloc[:7, 3] = np.nan
    scores = scores.rename(index={gene(1): "P12345-2", gene(2): "P12345-3", gene(3): "=1+1"})
    found, said = files.matrix(scores, "--compare"), " ".join(capsys.readouterr().out.split())
    assert list(found) == list(HIERARCHY) and found.notna().all(axis=None)
    assert found.index[1:4].tolist() == ["P12345-2", "P12345-3", "'=1+1"]
    assert "Left out 1 column whose term is obsolete or not in the ontology (GO:0999999)" in said
    assert "7 pairs have no score" in said and f"1 term never vary ({term(8)})" in said
    assert "isotonic" in said and "uncorrected" in said


def test_a_repeated_pair_keeps_its_highest_score(files, capsys):
    repeats = [(name, annotated, 0.001) for name, annotated, _ in files.pairs()[:5]]
    assert files.matrix(files.pairs() + repeats).equals(files.matrix(files.pairs()))
    assert "Dropped 5 rows" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda f: [*f.pairs()[:50], (gene(9), term(2), "high")], "line 51: 'high'"),
        (lambda f: [*f.pairs()[:50], (gene(9), term(2))], "line 51: has 2 cells"),
        (lambda f: [*f.pairs()[:50], ("MODEL 2",), *f.pairs()], "line 51: starts a second MODEL"),
        (lambda f: [row[:2] for row in f.pairs()], "needs one column of scores"),
        (lambda f: f.scores.rename(columns=lambda t: "HP" + t[2:]), "no term of the ontology"),
        (lambda f: f.scores.rename(index={gene(1): gene(2)}), f"several rows for {gene(2)}"),
        (lambda f: f.scores.join(f.scores.add_suffix("1")).assign(x=0.5), "give the ontology"),
        (lambda f: f.scores.rename(index="X{}".format), "gene IDs"),
        (lambda f: f.scores.replace(0.3, np.inf), "is not a finite number"),
        (lambda f: f.scores * np.nan, "holds no score"),
        (lambda f: 1 - f.scores, "Higher must mean likelier"),
    ],
)
def test_bad_scores_are_explained_and_nothing_is_written(files, capsys, spoil, cause):
    assert files.run(spoil(files)) == 1
    assert cause in capsys.readouterr().err and not (files.folder / "out.tsv").exists()


def test_no_file_is_replaced_unasked_and_no_input_ever(files, capsys):
    (files.folder / "out.tsv").write_text("mine")
    assert files.run(files.scores) == files.run(files.scores, "--force", out="go.obo") == 1
    assert (files.folder / "out.tsv").read_text() == "mine"
    assert "is one of the inputs" in capsys.readouterr().err

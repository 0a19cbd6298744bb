from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from studies import gene, read_rows, term, write_rows, write_study

import genefunc
from genefunc.cli.main import main
from genefunc.errors import GenefuncError
from genefunc.evidence.sources import ANNOTATIONS
from genefunc.gene_lists.ranker import Ranker


@pytest.fixture(scope="module")
def module(predictor):
    """The genes of a term, which all three datasets mark."""
    labels = predictor.results.labels()
    return labels.index[labels[term(10)]].tolist()


def test_half_a_module_finds_the_rest(predictor, module):
    answer = predictor.predict(module[::2], annotations=False)
    assert len(answer.candidates) == 300 - 13
    assert answer.candidates["gene"][:13].isin(module[1::2]).sum() >= 6  # Chance gives 0.6.
    assert answer.candidates["score"].is_monotonic_decreasing
    assert answer.accuracy["evidence"].tolist() == ["datasets", "amount of data alone"]
    assert answer.accuracy["auc"][0] > 0.85
    assert sorted(answer.datasets["dataset"]) == ["domains", "levels", "links"]
    assert answer.datasets["share"].sum() == pytest.approx(1)
    best = answer.similar_terms.iloc[0]
    training = ~predictor.results.genes["is_test"]
    counts = [training[module].sum(), training[module[::2]].sum()]
    assert best[["term", "term_genes", "shared"]].tolist() == [term(10), *counts]
    assert best["auc_of_others"] > 0.85


def test_the_dataset_that_marks_a_list_is_named_unless_it_was_copied(predictor):
    rows = read_rows(predictor.results.folder.parent / "domains.tsv")
    family = [name for name, domain in rows if domain == "D15"]
    part = family[: 2 * len(family) // 3]
    answer = predictor.predict(part)
    assert answer.datasets["dataset"][0] == "domains"
    assert answer.datasets["auc_alone"][0] > 0.95
    rest = answer.candidates.set_index("gene").loc[family[len(part) :]]
    assert rest["rank"].max() <= 15 and "domains" in rest["main_dataset"].tolist()
    leads = answer.effects.drop_duplicates("candidate").set_index("candidate")["dataset"]
    assert leads.equals(answer.candidates.set_index("gene")["main_dataset"][:25])
    voters = answer.voters[answer.voters["candidate"].isin(rest.index)]
    assert len(voters) and set(voters["gene"]) <= set(part)
    for blind in predictor.predict(family), predictor.predict(part, without=["domains"]):
        assert sorted(blind.datasets["dataset"]) == [ANNOTATIONS, "levels", "links"]


def test_unknown_or_no_datasets_are_refused(predictor, module):
    with pytest.raises(GenefuncError, match="no dataset link, only domains, levels, links"):
        predictor.predict(module, without="link")
    with pytest.raises(GenefuncError, match="No evidence is left"):
        predictor.predict(module, without=["domains", "levels", "links"])


def test_random_lists_score_as_chance(predictor):
    rng = np.random.default_rng(0)
    answers = [predictor.predict(map(gene, rng.choice(300, 30, replace=False))) for _ in range(12)]
    assert np.mean([a.accuracy["auc"][0] for a in answers]) == pytest.approx(0.5, abs=0.05)
    assert sum("by chance" in "".join(a.notes) for a in answers) >= 10


def test_a_hidden_fold_is_as_if_never_listed(predictor, module):
    genes = predictor.symbols.index
    ranker = Ranker.of(predictor.scorers, genes, genes.get_indexer(module))
    scores = ranker.scores.copy()
    scores[:, 2] = np.nan
    blind = replace(ranker, folds=np.where(ranker.folds == 2, -1, ranker.folds), scores=scores)
    assert np.array_equal(ranker.fit(2).log_odds, blind.fit(2).log_odds)
    lists = (ranker.folds[:, None] == [0, 2]).astype(np.float32)
    for scorer in predictor.scorers:
        assert np.allclose(scorer.scores(lists)[:, :1], scorer.scores(lists[:, :1]), atol=1e-5)


def test_a_copy_of_a_term_is_not_judged_by_that_term(predictor, module):
    answer = predictor.predict(module)
    assert term(10) in answer.notes[0]
    assert answer.accuracy.equals(predictor.predict(module, annotations=False).accuracy)
    assert ANNOTATIONS in predictor.predict(module[::2]).datasets["dataset"].tolist()


def test_order_and_spelling_change_nothing(predictor, module):
    symbols = predictor.symbols[module[:3]]
    first, second = predictor.predict(module[:3]), predictor.predict([*symbols[::-1], np.nan])
    assert first.candidates.equals(second.candidates) and first.accuracy.equals(second.accuracy)
    assert first.candidates["score"].notna().all()


def test_annotations_of_test_genes_are_no_evidence(predictor, module, run, tmp_path):
    study = write_study(tmp_path, methods=["prior"])
    added = [(gene(number), term(10)) for number in range(0, 300, 10)]
    write_rows(tmp_path / "annotations.tsv", read_rows(tmp_path / "annotations.tsv") + added)
    changed = genefunc.predict(run(study), module[::2]).candidates
    assert changed["score"].equals(predictor.predict(module[::2]).candidates["score"])


def test_the_command_prints_and_saves_but_leaves_the_run_alone(predictor, module, tmp_path, capsys):
    folder, out = predictor.results.folder, tmp_path / "out"
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    (listed := tmp_path / "hits.txt").write_text("\n".join([*module[::2], "twin", "\x1bc"]))
    command = ["predict", str(folder), str(listed), "--out", str(out)]
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert "13 used, 1 ambiguous" in printed and "Sym1 (G0001), Sym2 (G0002)" in printed
    assert "process 10" in printed and "\x1b" not in printed
    saved = pd.read_csv(out / "candidates.tsv", sep="\t")
    assert saved["gene"].tolist() == predictor.predict(module[::2]).candidates["gene"].tolist()
    assert "'=1+1" in saved["symbol"].tolist()
    assert main(command) == 1 and "--force" in capsys.readouterr().err
    assert before == {path: path.stat().st_mtime_ns for path in folder.rglob("*")}

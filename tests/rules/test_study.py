import shutil

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from studies import gene, read_rows, run_jobs, run_study, term, write_rows, write_study

from genefunc.errors import GenefuncError
from genefunc.launch.prepare import prepare
from genefunc.report.answers import Answers
from genefunc.report.text import describe
from genefunc.study.load import load_study

PROCESS = term(10)


def course_study(folder, **keys):
    """The genes of PROCESS rise early. The last 20 genes have no profile."""
    datasets = {
        "domains": {"kind": "sets", "path": "domains.tsv"},
        "serum": {"kind": "timecourse", "path": "serum.tsv"},
    }
    study = write_study(folder, datasets=datasets, genes="levels.tsv", **keys)
    members = {g for g, t in read_rows(folder / "annotations.tsv") if t == PROCESS} | {gene(1)}
    noise = np.random.default_rng(0).normal(0, 0.2, (280, 6)).cumsum(axis=1)
    rise = np.array([0, 1, 2, 3, 2, 1])
    rows = [(gene(g), *(row + rise * (gene(g) in members)).round(2)) for g, row in enumerate(noise)]
    write_rows(folder / "serum.tsv", [("gene", "0h", "1h", "2h", "4h", "8h", "24h"), *rows])
    return study


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_study(course_study(tmp_path_factory.mktemp("course"), methods=["rules"]))


def test_rules_find_the_process_and_abstain_without_a_profile(results):
    scores = results.scores("rules")[PROCESS]
    assert roc_auc_score(results.labels()[PROCESS][:280], scores[:280]) > 0.95
    assert (scores[280:] == 0.5).all()


def test_the_evidence_gives_rules_in_words(results):
    answers = Answers(results)
    rules = answers.evidence(gene(1), PROCESS).rules
    assert len(rules) == 3 and rules["rule"].str.contains("increasing from").any()
    assert (rules["known_genes_matching"] > rules["other_genes_matching"]).all()
    assert rules["rule"][0] in describe(answers, [gene(1), PROCESS], 5)
    assert answers.evidence(gene(290), PROCESS).rules.empty


def test_a_known_gene_does_not_vouch_for_itself(results):
    positives = results.training.positives(PROCESS)
    rules = Answers(results).evidence(gene(positives[0]), PROCESS).rules
    assert rules["known_genes_matching"].max() == (positives < 280).sum() - 1


def test_only_changed_terms_are_learned_again(tmp_path):
    study = course_study(tmp_path, methods=["rules"])
    run_jobs(study, tmp_path / "out", rules={"vote"})
    rows = read_rows(tmp_path / "annotations.tsv")
    new = next(gene(g) for g in range(1, 280) if g % 10 and gene(g) not in dict(rows))
    write_rows(tmp_path / "annotations.tsv", [*rows, (new, term(2)), (gene(10), term(3))])
    ((_, facts),) = run_jobs(study, tmp_path / "out", rules={"vote"})
    assert (facts["computed"], facts["reused"]) == (1, 10)


def test_stacked_takes_the_rules_as_a_component(tmp_path):
    plan, _ = prepare(load_study(course_study(tmp_path, methods=["stacked"])), tmp_path / "out")
    (stacked,) = (job for job in plan.jobs.values() if job.rule == "stacked")
    assert stacked.inputs["model"]["tables"] == {"rules": plan.target.inputs["tables"]["rules"]}
    assert list(plan.tables) == ["stacked", "rules"]


def test_rules_need_a_time_course(tmp_path):
    with pytest.raises(GenefuncError, match="kind: timecourse"):
        prepare(load_study(write_study(tmp_path, methods=["rules"])), tmp_path / "out")


@pytest.mark.browser
def test_the_report_draws_the_rules(results):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        index = (results.folder / "report/index.html").as_uri()
        page.goto(f"{index}#/why/{gene(1)}/{PROCESS}")
        drawings = page.get_by_label("profiles that match the rule")
        drawings.first.wait_for()
        assert drawings.count() == 3
        assert drawings.first.locator("path[stroke-width='1']").count() == 10
        rule = Answers(results).evidence(gene(1), PROCESS).rules["rule"][0]
        assert f"If {rule}, then" in page.inner_text("#view")

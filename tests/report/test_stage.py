import pandas as pd
from studies import run_jobs, run_study, write_study

import genefunc
from genefunc.steps import report


def test_rows_cut_from_the_spreadsheet_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MAX_ROWS", 10)
    out = tmp_path / "results"
    done = run_jobs(write_study(tmp_path, methods=["logistic"]), out)
    (facts,) = (facts for job, facts in done if job.rule == "report")
    whole = genefunc.open_answers(out).predictions()
    kept = pd.read_csv(out / "predictions.tsv", sep="\t")
    assert kept["gene"].tolist() == whole["gene"][:10].tolist()
    assert f"lacks the {len(whole) - 10:,} least probable rows" in facts["warning"]


def test_threads_change_no_measure(tmp_path):
    study = write_study(tmp_path, methods=["logistic", "propagation", "degree", "prior"])
    one, three = (run_study(study, tmp_path / str(threads), threads) for threads in (1, 3))
    for table in ("metrics", "summary", "comparisons", "cafa", "curves"):
        pd.testing.assert_frame_equal(
            one.read("evaluation", table), three.read("evaluation", table)
        )

import pytest
from slurm import on_slurm
from studies import assert_same_scores, edit_study, run_study, term, write_study

from genefunc import open_results

pytestmark = pytest.mark.cluster


def test_one_job_per_term_and_bootstrap_survives_a_killed_controller(tmp_path):
    study = write_study(tmp_path / "Ann's $data", methods=["svm"], svm={"bootstraps": 2})
    datasets = {"levels": {"kind": "matrix", "path": "levels.tsv"}}
    edit_study(study, datasets=datasets, terms={"only": [term(7), term(10)]})
    packed = run_study(study)
    edit_study(study, terms_per_job=1, bootstraps_per_job=1)
    script = """
        "$@" &
        until squeue --format %k | grep -q svm_rounds; do kill -0 $!; sleep 0.3; done
        kill -KILL $!
        "$@"
    """
    _, jobs = on_slurm(script, study, tmp_path)
    done = {job["Comment"] for job in jobs if job["JobState"] == "COMPLETED"}
    assert sum(comment.startswith("rule_svm_rounds") for comment in done) == 4
    assert_same_scores(open_results(tmp_path / "my results"), packed)

import pytest
from commands import jobs_done
from slurm import on_slurm

from genefunc import open_results

pytestmark = pytest.mark.cluster


def test_the_example_survives_a_cancelled_job_and_equals_the_local_run(request, tmp_path):
    # Each cluster job costs seconds, so the other methods are left to the run under conda.
    script = """
        "$@" --config methods=stacked,svm &
        until scontrol show job 1 2>&1 | grep -q =RUNNING; do kill -0 $!; sleep 0.3; done
        scancel 1
        wait $!
    """
    output, (cancelled, *jobs) = on_slurm(script, "example", tmp_path)
    # Asked for late, so that the cluster's long waits start at once.
    example_results = request.getfixturevalue("example_results")
    results = open_results(tmp_path / "my results")
    assert results.methods == ["stacked", "svm"]
    for method in results.methods:
        assert results.scores(method).equals(example_results.scores(method)), method
    states = {(job["JobState"], job["Partition"], job["Account"]) for job in jobs}
    assert states == {("COMPLETED", "other", "my-lab")}
    assert len(jobs_done(output)) == len(jobs)
    assert cancelled["JobState"] == "CANCELLED"
    (retry,) = (job for job in jobs if job["Comment"] == cancelled["Comment"])
    megabytes = [int(job["MinMemoryNode"].removesuffix("M")) for job in (cancelled, retry)]
    assert megabytes[1] == 2 * megabytes[0]
    assert retry["TimeLimit"] > cancelled["TimeLimit"]

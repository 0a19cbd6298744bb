import pytest
from commands import jobs_done
from slurm import on_slurm
from studies import assert_same_scores

from genefunc import open_results

pytestmark = pytest.mark.cluster


def test_the_example_survives_a_cancelled_job_and_equals_the_local_run(request, tmp_path):
    script = """
        "$@" &
        until scontrol show job 1 2>&1 | grep -q =RUNNING; do kill -0 $!; sleep 0.3; done
        scancel 1
        wait $!
    """
    output, (cancelled, *jobs) = on_slurm(script, "example", tmp_path)
    # Asked for late, so that the cluster's long waits start at once.
    example_results = request.getfixturevalue("example_results")
    assert_same_scores(open_results(tmp_path / "my results"), example_results)
    states = {(job["JobState"], job["Partition"], job["Account"]) for job in jobs}
    assert states == {("COMPLETED", "other", "my-lab")}
    assert len(jobs_done(output)) == len(jobs)
    assert cancelled["JobState"] == "CANCELLED"
    (retry,) = (job for job in jobs if job["Comment"] == cancelled["Comment"])
    megabytes = [int(job["MinMemoryNode"].removesuffix("M")) for job in (cancelled, retry)]
    assert megabytes[1] == 2 * megabytes[0]
    assert retry["TimeLimit"] > cancelled["TimeLimit"]

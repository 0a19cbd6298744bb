"""The parts of the launcher that need no Snakemake process."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from genefunc.errors import GenefuncError
from genefunc.launch import container, machine
from genefunc.launch.command import snakemake_command
from genefunc.launch.demands import Demands
from genefunc.paths import JOB_SCRIPT, PACKAGE, PROFILES
from genefunc.store.plan import Job, Plan


def command_line(*options):
    return " ".join(snakemake_command({"study": Path("/s.yaml")}, Path("/out"), options))


def test_site_options_join_the_users_default_resources():
    line = command_line(
        *("--profile", "slurm", "--account", "007", "--qos=long", "--partition", "a-b"),
        *("--default-resources", "constraint=avx2"),
    )
    assert f"--profile {PROFILES / 'slurm'}" in line
    assert "constraint=avx2 slurm_account='007' slurm_partition='a-b' qos='long'" in line
    assert "--cores" not in line


def test_paths_start_at_the_current_folder():
    assert f"--report {Path.cwd() / 'r.html'}" in command_line("--report", "r.html")


@pytest.mark.parametrize("option", [["-c4"], ["--cores=4"], ["-j", "4"]])
def test_all_cores_are_used_unless_the_user_chooses(option):
    assert "--cores all" in command_line()
    assert "--cores all" not in command_line(*option)


def test_jobs_in_an_image_see_the_results_and_the_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {"APPTAINER_BIND": "/mine:/data"})
    monkeypatch.setattr("shutil.which", bool)
    assert container.image(is_optional=True) is None
    with pytest.raises(GenefuncError, match="apptainer build"):
        container.image(is_optional=False)
    (image := tmp_path / "genefunc.sif").touch()
    assert container.image(is_optional=False) == str(image)
    container.show_to_jobs([Path("out"), image / "cannot be made"])
    mounted = {"/mine:/data", *map(str, [tmp_path / "out", PACKAGE, JOB_SCRIPT])}
    assert set(os.environ["APPTAINER_BIND"].split(",")) == mounted


def demands(is_cluster):
    def job(name, seconds, *needs):
        inputs = {need: f"store/svm/{need}" for need in needs}
        return Job("svm", name, "", "", "", inputs, {}, seconds, seconds, 0, seconds)

    jobs = [job("short", 60), job("long", 900), job("after", 3000, "short")]
    snakemake = SimpleNamespace(is_cluster=is_cluster, cores=64)
    return Demands(Plan("", {job.name: job for job in jobs}, []), snakemake)


SHORT, LONG = SimpleNamespace(job="short"), SimpleNamespace(job="long")


def test_memory_and_time_grow_with_the_job_and_the_attempt():
    for demand in (
        lambda job, attempt: demands(True).memory_mb(job, 1, attempt),
        demands(True).minutes,
    ):
        assert demand(SHORT, 1) < demand(LONG, 1) == demand(LONG, 2) / 2


def test_cluster_jobs_get_threads_only_if_they_still_last_minutes():
    assert [demands(True).threads(job) for job in (SHORT, LONG)] == [1, 8]
    assert [demands(False).threads(job) for job in (SHORT, LONG)] == [1, 8]


def test_threads_declare_their_memory_and_do_not_crowd_a_node():
    asked = [demands(False).memory_mb(LONG, threads, 1) for threads in (1, 3)]
    assert asked == [1.5 * 900, 1.5 * 2700]
    assert demands(True).threads(SimpleNamespace(job="after")) == 2


def test_the_longest_chain_starts_first():
    assert demands(False).priority(SHORT) > demands(False).priority(LONG)


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("0::/job/step", "job/memory.max"),
        ("4:memory:/job/step", "memory/job/memory.limit_in_bytes"),
    ],
)
def test_memory_is_limited_by_any_enclosing_control_group(tmp_path, line, file):
    for name, text in {"proc/self/cgroup": line, f"sys/fs/cgroup/{file}": "5000000"}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text + "\n")
    assert machine.usable_memory_mb(tmp_path) == 5


def test_caches_go_with_the_results_if_the_home_is_read_only(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    assert tmp_path / "home" in machine.cache_variables(tmp_path / "out")["NUMBA_CACHE_DIR"].parents
    monkeypatch.setattr(machine, "has_user_cache", lambda: False)
    assert tmp_path / "out" in machine.cache_variables(tmp_path / "out")["NUMBA_CACHE_DIR"].parents

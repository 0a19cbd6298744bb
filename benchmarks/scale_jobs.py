"""A finished run's jobs: what they took, what they asked for, and an estimate for a cluster."""

import argparse
import heapq
import re
from pathlib import Path
from types import SimpleNamespace

import pandas as pd

from genefunc.launch.demands import Demands
from genefunc.launch.folder import LOGS
from genefunc.store.plan import Plan

# Two threads in one job gave about 1.7 times the speed of one.
SERIAL_SHARE = 0.18
LATENCY_SECONDS = 30
_USED = re.compile(r"(?:Threads: (\d+)\. )?CPU time: ([\d.]+) s\. Peak memory: (\d+) MB")


def demands_of(plan, is_cluster):
    return Demands(plan, SimpleNamespace(is_cluster=is_cluster))


def measured_jobs(out):
    """A row for each job, with the shares that it used of the memory and time that it declared."""
    plan, rows = Plan.load(out), {}
    demands = demands_of(plan, is_cluster=False)
    for name, job in plan.jobs.items():
        if not (log := out / LOGS / f"{name}.log").exists():
            continue  # The shared cache had its folder.
        # The logs of 0.1.0 do not give the threads.
        threads, seconds, peak = (float(x or 1) for x in _USED.findall(log.read_text())[-1])
        wildcards = SimpleNamespace(job=name)
        rows[name] = {
            "rule": job.rule,
            "cpu_s": seconds,
            "estimated_s": job.seconds,
            "peak_mb": peak,
            "memory_used": peak / demands.memory_mb(wildcards, threads, 1),
            "time_used": seconds / 60 / demands.minutes(wildcards, 1),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def by_rule(jobs):
    sums = {name: "sum" if name.endswith("_s") else "max" for name in jobs.columns.drop("rule")}
    table = jobs.groupby("rule").agg(sums).assign(jobs=jobs["rule"].value_counts())
    return table.sort_values("cpu_s", ascending=False)


def cluster_seconds(plan, cpu_seconds, cores, latency=LATENCY_SECONDS):
    """Start each job when its inputs and enough cores are there, the longest chain first."""
    demands, ends, free = demands_of(plan, is_cluster=True), {}, [0.0] * cores
    for name in sorted(plan.jobs, key=lambda name: -demands.priority(SimpleNamespace(job=name))):
        job, threads = plan.jobs[name], demands.threads(SimpleNamespace(job=name))
        taken = [heapq.heappop(free) for _ in range(threads)]
        start = max(*taken, *(ends.get(folder, 0) for folder in job.input_folders), 0)
        work = cpu_seconds.get(name, 0) * (SERIAL_SHARE + (1 - SERIAL_SHARE) / threads)
        ends[job.output] = start + latency + work
        for _ in taken:
            heapq.heappush(free, ends[job.output])
    return max(ends.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--cores", type=int, nargs="+", default=[100, 1000])
    parser.add_argument(
        "--latency", type=float, default=LATENCY_SECONDS, help="seconds to queue and start a job"
    )
    args = parser.parse_args()
    jobs, plan = measured_jobs(args.results), Plan.load(args.results)
    print(by_rule(jobs).round(2).to_string())
    print(f"{len(jobs)} jobs took {jobs['cpu_s'].sum():,.0f} CPU seconds.")
    for cores in args.cores:
        minutes = cluster_seconds(plan, jobs["cpu_s"], cores, args.latency) / 60
        print(f"Estimate for {cores:,} cores: {minutes:.1f} minutes.")


if __name__ == "__main__":
    main()

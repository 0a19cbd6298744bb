"""The entry point of every rule: look the job up in the plan, and call its stage."""

import argparse
import sys
from pathlib import Path

from genefunc.errors import GenefuncError
from genefunc.stages.runner import run_job
from genefunc.store.plan import Plan

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--out", type=Path, required=True, help="the results folder")
parser.add_argument("--job", required=True, help="the job's name in the plan")
parser.add_argument("--threads", type=int, default=1)
args = parser.parse_args()

try:
    job = Plan.load(args.out).jobs[args.job]
    print(f"{job.description}, with {sys.executable}", flush=True)
    facts = run_job(job, args.out, args.threads)
except GenefuncError as error:
    sys.exit(f"error: {error}")
print("Done.", *(f"{name}: {facts[name]}" for name in ("computed", "reused") if name in facts))

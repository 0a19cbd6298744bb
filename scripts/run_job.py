"""The entry point of every rule: look the job up in the plan, and call its stage."""

import argparse
import gc
import importlib
import os
import resource
import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("stage", help="module:function, within the genefunc package")
parser.add_argument("folder", type=Path, help="the job's output, as RESULTS/store/RULE/JOB")
parser.add_argument("--library", required=True, help="the folder that holds the genefunc package")
parser.add_argument("--threads", type=int, default=1)
args = parser.parse_args()

# Imports make many objects and no garbage.
gc.set_threshold(100_000)

# The very code that planned the job, without the launcher's other packages beside it.
spec = PathFinder.find_spec("genefunc", [args.library])
assert spec and spec.loader
sys.modules["genefunc"] = module_from_spec(spec)
spec.loader.exec_module(sys.modules["genefunc"])

# A job that is cancelled or runs out of time removes its unfinished folder.
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, lambda *_: sys.exit("error: The job was cancelled, or timed out."))

out, forced_rules = args.folder.parents[2], os.environ.get("GENEFUNC_FORCED", "").split()
try:
    lock = importlib.import_module("genefunc.launch.lock").join(out)
    runner = importlib.import_module("genefunc.jobs.runner")
    runner.main(args.stage, out, args.folder.name, args.threads, forced_rules)
except importlib.import_module("genefunc.errors").GenefuncError as error:
    sys.exit(f"error: {error}")

used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
peak_bytes = sum(one.ru_maxrss for one in used) * (1 if sys.platform == "darwin" else 1024)
seconds = sum(one.ru_utime + one.ru_stime for one in used)
print(
    f"Threads: {args.threads}. CPU time: {seconds:.1f} s. Peak memory: {peak_bytes / 1e6:.0f} MB."
)

# All is written, and unloading the libraries would add a tenth to a short job.
sys.stdout.flush()
os._exit(0)

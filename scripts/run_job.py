"""The entry point of every rule: look the job up in the plan, and call its stage."""

import argparse
import gc
import importlib
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("stage", help="module:function, within the genefunc package")
parser.add_argument("folder", help="the job's output, as RESULTS/store/RULE/JOB")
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

process = importlib.import_module("genefunc.launch.process")
process.hand_over(args.stage, args.folder, args.threads)
process.run_here(args.stage, args.folder, args.threads)

"""Runs on a real SLURM, whose node has no network and cannot write to the home or the package."""

import os
import re

from commands import GENEFUNC, call
from studies import ROOT


def on_slurm(script, study, folder):
    """Run a shell script in which "$@" runs the study. Returns its output and SLURM's jobs."""
    (home := folder / "home").mkdir()
    # This SLURM has no database in which Snakemake could look the account up.
    (home / "sacctmgr").write_text("#!/bin/sh\necho my-lab\n")
    (home / "sacctmgr").chmod(0o755)
    output = call(
        *(ROOT / "scripts/private_slurm.sh", "--read-only", home, "--read-only", ROOT),
        *("bash", "-ec", f"{script}\nscontrol --oneliner show job > jobs.txt", "-"),
        *(*GENEFUNC, "run", study, "--out", "my results", "--partition", "other"),
        *("--profile", "slurm", "--profile", "private-slurm", "--account", "my-lab"),
        cwd=folder,
        HOME=home,
        PATH=f"{home}:{os.environ['PATH']}",
        XDG_CACHE_HOME=None,
    )
    lines = (folder / "jobs.txt").read_text().splitlines()
    return output, [dict(re.findall(r"(\w+)=(\S+)", line)) for line in lines]

"""Solve each environment in envs/ for linux-64, and write every package's build beside it.

Snakemake prefers that file to the YAML on that platform. An environment that needs more than
conda-forge says `# No lock`, and is solved where it is used. Needs micromamba.
"""

import json
import subprocess
from pathlib import Path

PLATFORM = "linux-64"

for environment in (Path(__file__).resolve().parents[1] / "envs").glob("*.yaml"):
    if "# No lock" in environment.read_text():
        continue
    options = ["--dry-run", "--json", "--yes", "--name", "pins", "--platform", PLATFORM]
    solved = subprocess.check_output(["micromamba", "create", *options, "--file", environment])
    packages = json.loads(solved)["actions"]["LINK"]
    # By channel, not by URL, so that a site's mirror is used.
    pins = sorted(f"conda-forge::{p['name']}=={p['version']}={p['build']}" for p in packages)
    lines = [f"# Written by scripts/pin_envs.py from {environment.name}.", *pins, ""]
    environment.with_suffix(f".{PLATFORM}.pin.txt").write_text("\n".join(lines))

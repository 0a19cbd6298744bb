# The entry in a clone: the example of config.yaml, or else the study given as --configfile.

import sys

sys.path.insert(0, str(Path(workflow.basedir, "src")))

if not workflow.overwrite_configfiles:
    config.setdefault("study", str(Path(workflow.basedir, "config.yaml")))


include: "workflow/Snakefile"


# Snakemake takes no default target from an included file.
workflow.default_target = "all"

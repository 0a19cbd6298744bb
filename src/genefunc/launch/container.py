"""Jobs in the Apptainer image that envs/genefunc.def describes."""

import os
import shlex
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from genefunc.errors import GenefuncError
from genefunc.paths import JOB_SCRIPT, PACKAGE

VARIABLE = "GENEFUNC_IMAGE"
PYTHON = "/opt/genefunc/bin/python"
"""Where the recipe puts it."""


def image_path() -> Path:
    return Path(os.environ.get(VARIABLE) or "genefunc.sif").expanduser().absolute()


def image(is_optional: bool) -> str | None:
    """As Snakemake's `container` takes it. An outer workflow may want images for its own rules."""
    if not (path := image_path()).exists():
        if is_optional:
            return None
        raise GenefuncError(
            f"There is no image at {path}. In a clone, build it with `apptainer build "
            f"genefunc.sif envs/genefunc.def`; or name yours in ${VARIABLE}."
        )
    if shlex.quote(str(path)) != str(path):
        raise GenefuncError(f"Snakemake cannot pass {path} to Apptainer. Use a plainer path.")
    return str(path)


def show_to_jobs(folders: Iterable[Path]) -> None:
    """Mount those of the folders that can be had here, and the very code that planned the jobs."""
    wanted = [folder.absolute() for folder in folders]
    for folder in wanted:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
    there = [*filter(os.path.isdir, wanted), PACKAGE, JOB_SCRIPT]
    paths = {str(path) for own in there for path in (own, own.resolve())}
    if awkward := [path for path in paths if {",", ":"} & set(path)]:
        raise GenefuncError(f"Apptainer cannot mount {awkward[0]}, which has a comma or a colon.")
    name = "APPTAINER_BIND" if shutil.which("apptainer") else "SINGULARITY_BIND"
    given = filter(None, os.environ.get(name, "").split(","))
    os.environ[name] = ",".join(dict.fromkeys([*given, *sorted(paths)]))

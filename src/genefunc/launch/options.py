"""Snakemake's own options, as far as the launcher has to know them."""

from collections.abc import Iterable

LOOKING = (
    *("-n", "--dry", "--lint", "--report", "-l", "--list", "-S", "--summary", "-D", "--detailed-"),
    *("--dag", "--rulegraph", "--filegraph", "--d3dag", "--conda-create-envs-only", "--unlock"),
)
AFTER_THE_RUN = "--report-after-run"


def only_looks(options: Iterable[str]) -> bool:
    """Whether the command runs no job, so that it may go beside a run and must change nothing.

    Snakemake parses a workflow before it tells it what for.
    """
    given = list(options)
    return AFTER_THE_RUN not in given and any(option.startswith(LOOKING) for option in given)

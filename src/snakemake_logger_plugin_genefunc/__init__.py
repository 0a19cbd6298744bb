"""`--logger genefunc`. Snakemake finds a logger plugin by the name of its package."""

from genefunc.launch.console import Console as LogHandler

__all__ = ["LogHandler"]

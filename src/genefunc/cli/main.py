"""The `genefunc` command."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from genefunc.errors import GenefuncError
from genefunc.version import __version__

COMMANDS = [
    "annotate",
    "init",
    "check",
    "run",
    "update",
    "show",
    "predict",
    "export",
    "correct",
    "net",
    "enzyme",
    "reproduce",
    "prune",
]
"""Modules of this package with HELP, add_arguments and run. They import the rest within `run`."""
OBJECTS_PER_COLLECTION = 100_000


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "genefunc", description="Predict gene functions for a whole genome from mixed data."
    )
    parser.add_argument("--version", action="version", version=f"genefunc {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"genefunc.cli.{name}")
        command = commands.add_parser(
            name, help=module.HELP, description=module.HELP, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        # Imports make many objects and no garbage. Searching them takes a fifth of a short command.
        gc.set_threshold(OBJECTS_PER_COLLECTION)
        atexit.register(gc.freeze)
    parser = build_parser()
    args, unknown = parser.parse_known_args(arguments)
    if "snakemake_options" in args:
        args.snakemake_options = unknown
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    try:
        status: int = args.run(args)
    except GenefuncError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would fail again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


if __name__ == "__main__":
    sys.exit(main())

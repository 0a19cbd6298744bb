"""genefunc update"""

import argparse
import sys

from genefunc.cli import run as run_command

HELP = "Fetch the newest release of each input that is a URL, then run."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    run_command.add_arguments(parser)
    parser.add_argument(
        "--accept-loss",
        action="store_true",
        help="take a new release even if it has lost over a fifth of its rows",
    )


def run(args: argparse.Namespace) -> int:
    from genefunc.launch.folder import take
    from genefunc.launch.options import only_looks
    from genefunc.launch.prepare import refresh

    study = run_command.load(args)
    if not only_looks(args.snakemake_options):
        with take(args.out):
            for note in refresh(study, args.out, args.accept_loss):
                print(note, file=sys.stderr)
    return run_command.run(args)

"""genefunc net"""

import argparse
from pathlib import Path

from genefunc.cli.files import add_force, refuse_if_taken, writing

HELP = "Write the Bayes net that corrected a term, as a file for GeNIe."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the results folder")
    parser.add_argument("term", help="a term's ID")
    parser.add_argument(
        "--method",
        choices=["hier_mb", "hier_bfs"],
        default="hier_mb",
        help="whose Bayes net (default: hier_mb)",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="the file to write (default: TERM.xdsl)"
    )
    add_force(parser)


def run(args: argparse.Namespace) -> int:
    from genefunc.progress import Step

    with Step("Making the Bayes net"):
        from pgmpy.readwrite import XDSLWriter

        from genefunc.bayes.export import node_name
        from genefunc.export.net import bayes_net
        from genefunc.results import open_results

        model = bayes_net(open_results(args.folder), args.term, args.method)
    name = node_name(args.term.upper())
    refuse_if_taken(path := args.out or Path(f"{name}.xdsl"), args.force)
    with writing(path) as scratch:
        XDSLWriter(model, network_id=f"{args.method}_{name}").write(scratch)
    print(f"Wrote {path}")
    return 0
